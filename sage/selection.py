"""Curve selection and certificates, from docs/curves.md and docs/certificates.md.

Points are counted by PARI and primes are proved, so the library's counter and primality test play no part.
"""

from collections.abc import Iterator
from hashlib import sha256
from io import BytesIO
from math import isqrt

import leb128
from sage.all__sagemath_schemes import ZZ, Mod, pari

from curves import MODELS, Binary, Edwards, Model, Weierstrass
from specs import SPECS, Element, Family, Point, family

HEAD = b"\x89ECMHcrt\x01"
MAX_CANDIDATES = 2**16
# The torsion that is tried before counting. It changes the witnesses, and not the choice.
SIEVE = (3, 5, 7)


class InvalidError(Exception):
    """A certificate fails a check."""


def require(condition: object, failure: str) -> None:
    """One check of the verifier."""
    if not condition:
        raise InvalidError(failure)


def tagged(tag: str, message: bytes) -> bytes:
    """SHA-256 under a tag."""
    return sha256(2 * sha256(tag.encode()).digest() + message).digest()


def u32(n: int) -> bytes:
    """Four bytes, little-endian."""
    return n.to_bytes(4, "little")


class Selection:
    """The candidates of one family, beacon value and domain."""

    def __init__(self, family: Family, beacon: bytes, domain: bytes) -> None:
        self.family, self.k, self.h = family, family.field, MODELS[family.model].cofactor
        self.seed = tagged("ephemeral-ecmh/domain", beacon + domain) if domain else beacon
        self.head = HEAD + bytes([len(family.name)]) + family.name.encode() + beacon + bytes([len(domain)]) + domain
        q, width = self.k.q, isqrt(4 * self.k.q)
        self.r_min, self.r_max = -(-(q + 1 - width) // self.h), (q + 1 + width) // self.h
        descent = SPECS / "descent" / f"{self.k.name}.txt"
        lines = descent.read_text(encoding="utf-8").splitlines() if descent.exists() else []
        self.excluded = {int(line) for line in lines if not line.startswith("#")}

    def constant(self, index: int) -> Element:
        """What a candidate's hash gives: B, β, b or d."""
        digest = tagged("ephemeral-ecmh/curve/" + self.family.tag, self.seed + bytes(32) + u32(index))
        return self.k.from_hash(digest[: self.k.width] if self.family.gls else digest)

    def candidate(self, index: int) -> Model | None:
        """A candidate's curve, unless it is skipped."""
        k, c, kind = self.k, self.constant(index), MODELS[self.family.model]
        if kind is Binary:
            # An element of GF(2^61) that lies in GF(4) lies in GF(2).
            skipped = c == 0 or (k.parts == 2 and c**4 == c)
            return None if skipped else Binary(k, c**4 if self.family.gls else c)
        if c in (0, 2, -2) if kind is Weierstrass else c == -1 or c.is_square():
            return None
        model = kind(k, c)
        j = model.curve.j_invariant()
        return None if k.parts == 2 and j**k.p == j else model

    def is_admissible(self, r: int) -> bool:
        """The five conditions."""
        if not self.r_min <= r <= self.r_max or not ZZ(r).is_prime() or r == self.k.q or r in self.excluded:
            return False
        return bool(Mod(self.k.q, r).multiplicative_order() > 2**20)

    def hashed_points(self, model: Model, index: int) -> Iterator[Point]:
        """The points that both sides derive from the seed."""
        for k in range(256):
            digest = tagged("ephemeral-ecmh/point/" + self.family.tag, self.seed + u32(index) + u32(k))
            if (point := model.named(self.k.from_hash(digest))) is not None:
                yield point

    def refutes(self, model: Model, label: int, point: Point) -> bool:
        """Whether a row of the table of witnesses holds, for a point that a coordinate named."""
        if label % 2:
            allowed = 3 <= label < self.r_min
        elif isinstance(model, Binary):
            m = label // 2
            allowed = self.r_min <= m <= self.r_max and (m in self.excluded or not ZZ(m).is_prime())
        else:
            allowed = label == 8 and 4 * point if isinstance(model, Edwards) else label == 2
        return bool(allowed and not label * point)

    def sieve(self, model: Model) -> Iterator[tuple[int, Point]]:
        """Witnesses of small order."""
        even = () if isinstance(model, Binary) else (2 * self.h,)
        for label in (*even, *SIEVE):
            abscissas = self.k.roots(*pari.elldivpol(model.curve, label).Vecrev())
            points = [point for x in abscissas for point in model.above(x)]
            for point in sorted(points, key=lambda point: self.k.encode(model.name(point))):
                if self.refutes(model, label, point):
                    yield label, point

    def witness(self, model: Model, index: int, order: int) -> tuple[int, Point]:
        """A witness against a curve that has been counted.

        Its label differs from the library's on purpose. It is the whole order for a binary curve, and otherwise the
        greatest prime factor that is allowed.
        """
        points = self.hashed_points(model, index)
        if isinstance(model, Binary):
            return order, next(points)
        label = max(int(p) for p in ZZ(order).prime_divisors() if p < self.r_min)
        cofactor = ZZ(order).prime_to_m_part(label)
        point = next(multiple for point in points if (multiple := cofactor * point))
        while label * point:
            point *= label
        return label, point

    def prove(self) -> tuple[int, int, bytes]:
        """The index and r of the selected curve, and its certificate."""
        witnesses = b""
        for index in range(MAX_CANDIDATES):
            if (model := self.candidate(index)) is None:
                continue
            if (found := next(self.sieve(model), None)) is None:
                order = int(pari.ellcard(model.curve))
                if order % self.h == 0 and self.is_admissible(r := order // self.h):
                    body = self.head + u32(index) + r.to_bytes(16, "little") + witnesses
                    return index, r, body + sha256(body).digest()
                found = self.witness(model, index, order)
            witnesses += leb128.u.encode(found[0]) + self.k.encode(model.name(found[1]))
        raise LookupError(f"no candidate of {self.family.name} is admissible")


def verify(certificate: bytes) -> tuple[int, int]:
    """The index and r that a certificate proves."""
    body, digest = certificate[:-32], certificate[-32:]
    stream = BytesIO(body)
    require(stream.read(len(HEAD)) == HEAD and sha256(body).digest() == digest, "the magic, version or hash")
    name, beacon, domain = stream.read(ord(stream.read(1))), stream.read(32), stream.read(ord(stream.read(1)))
    selection = Selection(family(name.decode()), beacon, domain)

    index, r = (int.from_bytes(stream.read(n), "little") for n in (4, 16))
    chosen = selection.candidate(index) if index < MAX_CANDIDATES else None
    if chosen is None or not selection.is_admissible(r):
        raise InvalidError("the index or r")
    multiples = (selection.h * point for point in selection.hashed_points(chosen, index))
    generator = next(filter(None, multiples), None)
    require(generator is not None and not r * generator, "the order")

    for earlier in range(index):
        if (model := selection.candidate(earlier)) is not None:
            label, length = leb128.u.decode_reader(stream)
            require(label < 2**128 and length == len(leb128.u.encode(label)), f"label {earlier}")
            coordinate = selection.k.decode(stream.read(selection.k.size))
            point = None if coordinate is None else model.named(coordinate)
            require(point is not None and selection.refutes(model, label, point), f"witness {earlier}")
    require(not stream.read(), "the length")
    return index, r
