"""Version 1 of every format on binary127, in plain Python, from the manual alone.

It follows docs/formats.md, groups.md, curves.md, certificates.md and protocol.md. It is for reading, and for checking a
port. It takes its curve from a certificate, which it verifies, so it counts no points. Run as a program, it reproduces
the files of binary127 in ecmh/tests/data/v1/.
"""

import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cache, reduce
from hashlib import sha256
from io import BytesIO
from itertools import count, islice, takewhile
from math import isqrt
from pathlib import Path
from typing import Any, TypeAlias

ROOT = Path(__file__).resolve().parent.parent

# Bytes.


def le(n: int, length: int) -> bytes:
    return n.to_bytes(length, "little")


def number(data: bytes) -> int:
    return int.from_bytes(data, "little")


def varint(n: int) -> bytes:
    return bytes([n]) if n < 128 else bytes([n % 128 + 128]) + varint(n // 128)


def read_varint(reader: BytesIO) -> int:
    (byte,) = reader.read(1)
    return byte if byte < 128 else byte - 128 + 128 * read_varint(reader)


def string(data: bytes) -> bytes:
    return varint(len(data)) + data


def zigzag(n: int) -> int:
    return 2 * n if n >= 0 else -2 * n - 1


def sealed(body: bytes) -> bytes:
    return body + sha256(body).digest()


def h(tag: str, salt: bytes, data: bytes, kind: int) -> bytes:
    return sha256(sha256(b"ephemeral-ecmh/" + tag.encode()).digest() + salt + data + bytes([kind])).digest()


def tagged(tag: str, message: bytes) -> bytes:
    return sha256(2 * sha256(b"ephemeral-ecmh/" + tag.encode()).digest() + message).digest()


# The field. An element is an integer, addition is XOR, and the trace is bit 0.

Q = 2**127
MODULUS = Q | 1 << 63 | 1


def reduced(x: int) -> int:
    while high := x >> 127:
        x = x % Q ^ high << 63 ^ high
    return x


def multiply(x: int, y: int) -> int:
    product = 0
    for k in range(127):
        if y >> k & 1:
            product ^= x << k
    return reduced(product)


def square(x: int) -> int:
    """Squaring spreads the bits apart."""
    return reduced(int(f"{x:b}", 4))


def square_root(x: int) -> int:
    for _ in range(126):
        x = square(x)
    return x


def divide(x: int, y: int) -> int:
    """x/y for y ≠ 0, by Euclid's algorithm. Throughout, s·y = u and t·y = v."""
    u, s, v, t = y, 1, MODULUS, 0
    while u > 1:
        if u < v:
            u, s, v, t = v, t, u, s
        shift = u.bit_length() - v.bit_length()
        u, s = u ^ v << shift, s ^ t << shift
    return multiply(x, s)


def half_trace(x: int) -> int:
    """A root of w² + w = x, if Tr(x) = 0. The other is w + 1."""
    w = x
    for _ in range(63):
        w = square(square(w)) ^ x
    return w


def element(data: bytes) -> int:
    return number(data[:16]) % Q


# The group, on y² + xy = x³ + x² + B. None is the identity.

Point: TypeAlias = tuple[int, int] | None


def add(p: Point, q: Point) -> Point:
    if p is None or q is None:
        return p or q
    (x1, y1), (x2, y2) = p, q
    if x1 == x2 and y1 != y2:
        return None
    slope = x1 ^ divide(y1, x1) if p == q else divide(y1 ^ y2, x1 ^ x2)
    x3 = square(slope) ^ slope ^ x1 ^ x2 ^ 1
    return x3, multiply(slope, x1 ^ x3) ^ x3 ^ y1


def negate(p: Point) -> Point:
    return p and (p[0], p[0] ^ p[1])


def times(n: int, p: Point) -> Point:
    total = None
    for bit in f"{n:b}":
        total = add(add(total, total), p if bit == "1" else None)
    return total


def encode(p: Point) -> bytes:
    return le(square_root(p[0] ^ divide(p[1], p[0])) | Q if p else 0, 16)


@cache
def pornin(constant: int, digest: bytes) -> Point:
    b, z_squared = square_root(constant), 0b100
    c = element(digest) & ~0b11 | 0b01
    m = next(m for m in (c, c ^ z_squared, c ^ divide(square(c), z_squared)) if divide(b, m) & 1 == 0)
    d = square_root(m)
    w = half_trace(d ^ 1) & ~1 | digest[15] >> 7
    x = multiply(d, half_trace(divide(b, m)))
    if x & 1 == 0:
        x ^= d
    return x, multiply(x, square(w) ^ x)


# Certificates. A failed assertion refuses one.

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


# The schedule.


def xoroshiro128pp(state: bytes) -> Iterator[int]:
    def rotate(x: int, n: int) -> int:
        return (x << n | x >> 64 - n) % 2**64

    s0, s1 = number(state[:8]), number(state[8:])
    while True:
        yield (rotate((s0 + s1) % 2**64, 17) + s0) % 2**64
        s1 ^= s0
        s0, s1 = rotate(s0, 49) ^ s1 ^ (s1 << 21) % 2**64, rotate(s1, 28)


def schedule(seed: bytes) -> Iterator[int]:
    i, outputs = 0, xoroshiro128pp(seed[16:])
    while i < 2**30:
        yield i
        m = max(divmod(next(outputs), 2**32)) + 1
        i += 1 + int((i + 1.5) * (4294967296 / m - 1))


# Cells.

LONG = 0x8020


@dataclass(frozen=True)
class Cell:
    """Four sums. The bytes are a little-endian integer, which pads them with zeros."""

    count: int = 0
    labels: int = 0
    data: int = 0
    point: Point = None

    def __add__(self, other: "Cell") -> "Cell":
        labels = (self.labels + other.labels) % 2**16
        return Cell(self.count + other.count, labels, self.data ^ other.data, add(self.point, other.point))

    def __neg__(self) -> "Cell":
        return Cell(-self.count, -self.labels % 2**16, self.data, negate(self.point))

    def fits(self, label: int) -> bool:
        return self.labels == self.count * label % 2**16

    def write(self, expected: int, usual: int) -> bytes:
        if self == Cell():
            return varint(0)
        z, length = zigzag(self.count - expected), (self.data.bit_length() + 7) // 8
        if self.fits(usual) and length <= usual % 2**15:
            return varint(2 * z + 1) + le(self.data, usual % 2**15) + encode(self.point)
        sums = le(self.labels, 2) + string(le(self.data, length))
        return varint(2 * z + 2) + sums + encode(self.point)


def expected(n: int, j: int) -> int:
    return -expected(-n, j) if n < 0 else n * 8 * (j + 1) // (2 * j + 3) ** 2 if j else n


def project(mode: int, seed: bytes, item: bytes) -> bytes:
    name, bits, p = {1: (b"gf2_127", 127, 0), 2: (b"fp127", 127, Q - 1), 3: (b"fp130", 130, 2**130 - 5)}[mode]

    def read(data: bytes) -> int:
        return number(data) % (1 << bits) % (p or Q)

    def u(k: int) -> bytes:
        m1, m2 = read(item[:16]), read(item[16:])
        return le((m1 * k + m2) * k % p if p else multiply(multiply(m1, k) ^ m2, k), 17)[:16]

    keys = filter(None, (read(h("projection", seed, name, i)) for i in range(256)))
    return u(next(keys)) + u(next(keys))


@dataclass(frozen=True)
class Scheme:
    """A namespace and settings."""

    namespace: Namespace
    inline: int = 128
    mode: int = 0
    key: bytes = b""

    def symbol(self, item: bytes) -> tuple[bytes, int]:
        """An item's bytes in a cell, and its label."""
        return (item, len(item)) if len(item) <= self.inline else (sha256(item).digest(), LONG)

    def hash(self, item: bytes) -> bytes:
        (data, label), seed = self.symbol(item), self.namespace.seed()
        return project(self.mode, seed, data) if self.mode and label == 32 else h("item", seed, data, label >> 15)

    def indices(self, item: bytes, end: int) -> list[int]:
        seed = h("schedule", self.key, self.hash(item), 0) if self.key else self.hash(item)
        return list(takewhile(lambda i: i < end, schedule(seed)))

    def run(self, items: list[bytes], start: int, length: int, removed: Iterable[bytes] = ()) -> bytes:
        cells = [Cell()] * (start + length)
        for item, inserted in [(item, True) for item in items] + [(item, False) for item in removed]:
            data, label = self.symbol(item)
            alone = Cell(1, label, number(data), self.namespace.map(self.hash(item)))
            for i in self.indices(item, len(cells)):
                cells[i] += alone if inserted else -alone
        n, sample = cells[0].count, next((cell for cell in cells[start:] if cell.count % 2), cells[start])
        usual = next(filter(sample.fits, [*range(self.inline + 1), LONG]), 0)
        written = (cells[j].write(expected(n, j), usual) for j in range(start, len(cells)))
        return varint(length) + varint(zigzag(n)) + varint(usual) + b"".join(written)

    def descriptor(self) -> bytes:
        namespace = string(b"binary127") + self.namespace.beacon + string(self.namespace.domain) + string(b"")
        key_check = h("key-check", self.key, self.namespace.seed(), 0)[:8] if self.key else b""
        return namespace + varint(self.inline) + bytes([self.mode, 0]) + string(key_check)

    def sketch(self, items: list[bytes], length: int, hint: bytes = b"", removed: Iterable[bytes] = ()) -> bytes:
        rest = self.descriptor() + string(hint) + self.run(items, 0, length, removed)
        return sealed(b"\x89ECMHskt\x01" + le(17 + len(rest) + 32, 8) + rest)

    def block(self, items: list[bytes], start: int, length: int) -> bytes:
        return (varint(start) if start else b"\x89ECMHstr\x01" + self.descriptor()) + self.run(items, start, length)


# Sessions.

OFFER, CELLS, ITEMS, START, MORE, RESTART, FETCH, DONE = 0x90, 0x91, 0x92, 0xA0, 0xA1, 0xA2, 0xA3, 0xA4


def session(
    scheme: Scheme, server: list[bytes], client: list[bytes], hint: bytes, plan: Iterable[tuple[int, int]]
) -> Iterator[tuple[int, bytes]]:
    """Each kind and body. The plan is the client's own affair: the kind of each request for cells, and how many."""
    yield OFFER, b"\x89ECMHses\x01" + varint(1) + scheme.descriptor() + string(hint)
    secret, restarts, position = bytes(32), count(), 0
    for kind, length in plan:
        if kind == RESTART:
            key = sha256(b"ephemeral-ecmh/restart" + secret + le(next(restarts), 4)).digest()
            scheme, position = replace(scheme, key=key), 0
        yield kind, {START: scheme.descriptor(), MORE: b"", RESTART: scheme.key}[kind] + varint(length)
        yield CELLS, scheme.run(server, position, length)
        position += length
    if long := sorted((sha256(item).digest(), item) for item in {*server} - {*client} if len(item) > scheme.inline):
        yield FETCH, b"".join(digest for digest, _ in long)
        yield ITEMS, b"".join(string(item) for _, item in long)
    yield DONE, b""


# The frozen files.

V1 = ROOT / "ecmh/tests/data/v1"


def plan_of(transcript: list[str], scheme: Scheme) -> Iterator[tuple[int, int]]:
    before_number = {START: len(scheme.descriptor()), MORE: 0, RESTART: 32}
    for message in (bytes.fromhex(line.split()[1]) for line in transcript if line.startswith("client")):
        if (kind := message[0]) in before_number:
            yield kind, read_varint(BytesIO(message[5 + before_number[kind] :]))


def check_case(name: str, case: dict[str, Any], items: dict[str, str]) -> None:
    namespace = Namespace.verified((V1 / f"{case['certificate'] or 'binary127'}.cert").read_bytes())
    assert (namespace.beacon.hex(), namespace.domain.decode()) == (case["beacon"], case["domain"]), name
    scheme = Scheme(namespace, case["inline"], case["mode"], bytes.fromhex(case["key"] or ""))
    server, client, removed = ([bytes.fromhex(items[i]) for i in case[key]] for key in ("server", "client", "removed"))
    common = [sha256(le(i, 4)).digest() for i in range(case["common"])]
    server, client, cells, hint = server + common, client + common, case["cells"], case["hint"].encode()
    assert scheme.sketch(server, cells, hint, removed) == (V1 / f"{name}.sketch").read_bytes(), f"{name}.sketch"

    transcript = (V1 / f"{name}.txt").read_text().splitlines()
    found = [("digest", namespace.digest(server, removed))]
    found += [("block", scheme.block(server, 0, 3)), ("block", scheme.block(server, 3, cells - 3))]
    for kind, body in session(scheme, server, client, hint, plan_of(transcript, scheme)):
        found.append(("server" if kind < START else "client", bytes([kind]) + le(len(body), 4) + body))
    assert [f"{label} {data.hex()}" for label, data in found] == transcript, f"{name}.txt"


def check_steps() -> None:
    lines = (line.partition("=") for line in (V1 / "steps.txt").read_text().splitlines())
    given = {name.strip(): value.strip() for name, _, value in lines}
    namespace = Namespace.verified((V1 / "binary127.cert").read_bytes())
    plain, keyed = Scheme(namespace), Scheme(namespace, key=bytes.fromhex(given["key"]))
    found = {"family": "binary127", "beacon": namespace.beacon.hex(), "key": keyed.key.hex()}
    for i in range(5):
        item = bytes.fromhex(given[f"item.{i}"])
        found[f"item.{i}"] = item.hex()
        found[f"item.{i}.hash"] = plain.hash(item).hex()
        found[f"item.{i}.point"] = encode(namespace.map(plain.hash(item))).hex()
        found[f"item.{i}.cells"] = str(plain.indices(item, 1000))
        found[f"item.{i}.keyed-cells"] = str(keyed.indices(item, 1000))
        found[f"item.{i}.digest"] = namespace.digest([item]).hex()
    assert found == given, "steps.txt"


def main() -> None:
    listed = json.loads((V1 / "cases.json").read_bytes())
    cases = {name: listed["defaults"] | case for name, case in listed["cases"].items()}
    names = [name for name, case in cases.items() if case["family"] == "binary127"]
    for name in names:
        check_case(name, cases[name], listed["items"])
    check_steps()
    print(f"reproduced steps.txt, and the files of {len(names)} cases")


if __name__ == "__main__":
    main()
