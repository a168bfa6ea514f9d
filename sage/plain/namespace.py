"""A curve and its certificate, from docs/curves.md and docs/certificates.md.

The curve is taken from a certificate, so no points are counted. A failed assertion refuses a certificate.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache, reduce
from io import BytesIO
from itertools import count, islice
from math import isqrt
from pathlib import Path

from .group import Point, Q, add, divide, element, encode, half_trace, multiply, negate, pornin, square, times
from .notation import h, le, number, read_varint, sealed, tagged, varint

ROOT = Path(__file__).resolve().parents[2]
R_MIN, R_MAX = (Q + 2 - isqrt(4 * Q)) // 2, (Q + 1 + isqrt(4 * Q)) // 2
DESCENT = (ROOT / "ecmh/specs/descent/gf2_127.txt").read_text().splitlines()


def is_prime(r: int) -> bool:
    """For r above 2^10."""
    hashes = (tagged("primality", le(r, 16) + le(k, 4)) for k in count())
    values = (number(half) % 2 ** r.bit_length() for digest in hashes for half in (digest[:16], digest[16:]))
    bases = islice((base for base in values if 0 < base < r), 96)
    twos = ((r - 1) & (1 - r)).bit_length() - 1
    odd = (r - 1) >> twos
    return all(r % d for d in range(2, 2**10)) and all(
        pow(base, odd, r) == 1 or any(pow(base, odd << k, r) == r - 1 for k in range(twos)) for base in bases
    )


def is_excluded(m: int) -> bool:
    return not is_prime(m) or str(m) in DESCENT


def has_high_embedding_degree(r: int) -> bool:
    power = 1
    return all((power := power * Q % r) != 1 for _ in range(2**20))


def named_point(constant: int, x: int) -> Point:
    """A point with this abscissa, or None if it names none."""
    if x & 1 == 0 or (e := divide(constant, square(x))) & 1:
        return None
    return x, multiply(x, half_trace(x ^ 1 ^ e))


@dataclass(frozen=True)
class Namespace:
    beacon: bytes
    domain: bytes
    index: int
    r: int
    witnesses: tuple[tuple[int, int], ...]

    @staticmethod
    @cache
    def verified(file: bytes) -> "Namespace":
        reader = BytesIO(file[:-32])
        assert reader.read(19) == b"\x89ECMHcrt\x01\x09binary127"
        beacon, domain = reader.read(32), reader.read(number(reader.read(1)))
        index, r, witnesses = number(reader.read(4)), number(reader.read(16)), []
        while reader.tell() < len(file) - 32:
            witnesses.append((read_varint(reader), element(reader.read(16))))
        self = Namespace(beacon, domain, index, r, tuple(witnesses))
        assert self.certificate() == file, "the final hash, and the shortest form of everything"

        constant = self.candidate(index)
        assert index < 2**16 and constant != 0
        assert R_MIN <= r <= R_MAX and not is_excluded(r) and has_high_embedding_degree(r)
        hashes = (tagged("point/gf2", self.seed() + le(index, 4) + le(k, 4)) for k in range(256))
        q = times(2, next(filter(None, (named_point(constant, element(digest)) for digest in hashes))))
        assert q and times(r + 1, q) == q

        for earlier, (label, x) in zip(filter(None, map(self.candidate, range(index))), witnesses, strict=True):
            m = label // 2
            assert 3 <= label < R_MIN if label % 2 else R_MIN <= m <= R_MAX and is_excluded(m)
            p = named_point(earlier, x)
            assert p and times(label, p) is None
        return self

    def seed(self) -> bytes:
        return tagged("domain", self.beacon + self.domain) if self.domain else self.beacon

    def candidate(self, j: int) -> int:
        return element(tagged("curve/gf2", self.seed() + bytes(32) + le(j, 4)))

    def certificate(self) -> bytes:
        header = b"\x89ECMHcrt\x01\x09binary127" + self.beacon + le(len(self.domain), 1) + self.domain
        witnesses = b"".join(varint(label) + le(x, 16) for label, x in self.witnesses)
        return sealed(header + le(self.index, 4) + le(self.r, 16) + witnesses)

    def map(self, digest: bytes) -> Point:
        return pornin(self.candidate(self.index), digest)

    def digest(self, items: Iterable[bytes], removed: Iterable[bytes] = ()) -> bytes:
        def total(items: Iterable[bytes]) -> Point:
            return reduce(add, (self.map(h("digest", self.seed(), item, 0)) for item in items), None)

        return encode(add(total(items), negate(total(removed))))
