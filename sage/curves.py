"""The curve models of docs/curves.md, and the points of docs/certificates.md.

Every point is held on one of Sage's own elliptic curves, so every sum is Sage's.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from functools import cached_property
from hashlib import sha256
from itertools import count

from sage.all__sagemath_schemes import EllipticCurve, PolynomialRing, pari

from specs import Element, Field, Point


def draws(first: bytes) -> Iterator[bytes]:
    """D₀, D₁, …"""
    yield first
    for k in count(1):
        digest = sha256(b"ecmh/draw" + first + k.to_bytes(4, "little")).digest()
        yield from (digest[:16], digest[16:])


def bit(draw: bytes) -> int:
    """The bit of a draw that serves as a sign."""
    return draw[15] >> 7


def trial_sequence(k: Field) -> Iterator[Element]:
    """Where the constant Z of a map is looked for."""
    for n in count():
        yield from (k.adjoined + n, -k.adjoined - n)


class Model(ABC):
    """A curve with its encodings and maps."""

    cofactor: int
    codecs: tuple[str, ...] = ("x",)

    def __init__(self, k: Field, constant: Element, coefficients: list[Element]) -> None:
        self.k, self.constant = k, constant
        self.curve = EllipticCurve(k.gf, coefficients)

    @abstractmethod
    def encode(self, point: Point, codec: str = "x") -> bytes:
        """The encoding of a member of the group."""

    @abstractmethod
    def candidates(self, element: Element, codec: str) -> list[Point]:
        """The members of the group, the identity apart, whose encodings can hold this element."""

    @abstractmethod
    def lift(self, draw: bytes) -> Point | None:
        """One round of try-and-increment."""

    @abstractmethod
    def own_maps(self) -> dict[str, Callable[[bytes], Point]]:
        """The model's maps of a first draw, try-and-increment apart."""

    def named(self, coordinate: Element) -> Point | None:
        """The point, up to sign, that a coordinate names in a certificate."""
        return next(iter(self.candidates(coordinate, "x")), None)

    def name(self, point: Point) -> Element:
        """The coordinate that names a point in a certificate."""
        return point[0]

    def decode(self, data: bytes, codec: str = "x") -> Point | None:
        """The member with exactly this encoding."""
        points = [self.curve(0), *self.candidates(self.k.from_hash(data), codec)]
        return next((point for point in points if self.encode(point, codec) == data), None)

    def maps(self) -> dict[str, Callable[[bytes], Point]]:
        """Every map that applies."""
        return self.own_maps() | {"try-and-increment": self.try_and_increment}

    def try_and_increment(self, draw: bytes) -> Point:
        """The point of the first draw that lifts."""
        return next(point for point in map(self.lift, draws(draw)) if point is not None)

    def flagged(self, element: Element, flag: int) -> bytes:
        """An element with a flag."""
        data = bytearray(self.k.encode(element) + bytes(self.k.bits % 8 == 0))
        data[-1] |= int(flag) << 7
        return bytes(data)

    def above(self, x: Element) -> list[Point]:
        """The points of `curve` with this abscissa."""
        return [self.curve(x, self.k.gf(y)) for y in pari.ellordinate(self.curve, x)]

    def signed_root(self, square: Element, sign: int) -> Element:
        """The square root with this sign, or zero."""
        root = square.sqrt()
        return root if self.k.sign(root) == sign else -root


class Binary(Model):
    """y² + xy = x³ + a·x² + B."""

    cofactor = 2
    codecs = ("x", "w")

    def __init__(self, k: Field, constant: Element) -> None:
        self.a, self.b = next(x for x in k.basis if x.trace()), constant.sqrt()
        super().__init__(k, constant, [1, self.a, 0, 0, constant])

    def encode(self, point: Point, codec: str = "x") -> bytes:
        if not point:
            return self.flagged(0, 0)
        x, y = point.xy()
        return self.flagged(x, y.trace()) if codec == "x" else self.flagged((x + y / x + 1 + self.a).sqrt(), 1)

    def candidates(self, element: Element, codec: str) -> list[Point]:
        if codec == "x":
            return self.above(element) if element.trace() else []
        w, d = element, element**2 + element + self.a
        abscissas = [d * f for f in self.k.roots(self.b / d**2, 1, 1)]
        return [self.curve(x, x * (w**2 + 1 + self.a + x)) for x in abscissas if x.trace()]

    def lift(self, draw: bytes) -> Point | None:
        x = self.k.from_hash(draw)
        return self.decode(self.flagged(x if x.trace() else x + self.a, bit(draw)))

    def own_maps(self) -> dict[str, Callable[[bytes], Point]]:
        return {"pornin": self.pornin, "pornin-sum": self.pornin_sum}

    def pornin(self, draw: bytes) -> Point:
        """Pornin's map."""
        a, c, z = self.a, self.k.from_hash(draw), self.k.basis[1]
        if c.trace() == 0:
            c += a
        if (c / z).trace() == 1:
            c += a * z
        m = next(m for m in (c, c + z**2, c + c**2 / z**2) if (self.b / m).trace() == 0)
        (w,) = (w for w in self.k.roots(m.sqrt() + a, 1, 1) if (a * w).trace() == bit(draw))
        (point,) = self.candidates(w, "w")
        return point

    def pornin_sum(self, draw: bytes) -> Point:
        """The sum of two of its images."""
        stream = draws(draw)
        return self.pornin(next(stream)) + self.pornin(next(stream))


class Weierstrass(Model):
    """y² = x³ − 3x + b."""

    cofactor = 1

    def __init__(self, k: Field, b: Element) -> None:
        self.b, self.g = b, PolynomialRing(k.gf, "x")([b, -3, 0, 1])
        super().__init__(k, b, [-3, b])

    def encode(self, point: Point, codec: str = "x") -> bytes:
        return self.flagged(point[0], self.k.sign(point[1])) if point else b"\xff" * len(self.flagged(0, 0))

    def candidates(self, element: Element, codec: str) -> list[Point]:
        return self.above(element)

    def lift(self, draw: bytes) -> Point | None:
        return self.decode(self.flagged(self.k.from_hash(draw), bit(draw)))

    def own_maps(self) -> dict[str, Callable[[bytes], Point]]:
        return {"swu": self.swu}

    @cached_property
    def z(self) -> Element:
        """The map's constant."""
        non_squares = (z for z in trial_sequence(self.k) if not z.is_square() and z != -1)
        return next(z for z in non_squares if (self.g - z).is_irreducible() and self.g(-self.b / (3 * z)).is_square())

    def swu(self, draw: bytes) -> Point:
        """The simplified SWU map."""
        u = self.k.from_hash(draw)
        t = self.z * u**2
        x = self.b / 3 * (1 + 1 / (t**2 + t)) if t**2 + t else -self.b / (3 * self.z)
        if not self.g(x).is_square():
            x *= t
        return self.curve(x, self.signed_root(self.g(x), self.k.sign(u)))


class Edwards(Model):
    """a·x² + y² = 1 + d·x²y², held as Y² = X³ + J·K·X² + K²·X, where X = K·s and x = K·X/Y."""

    cofactor = 4
    a = 1

    def __init__(self, k: Field, d: Element) -> None:
        self.d, self.J, self.K = d, 2 * (self.a + d) / (self.a - d), 4 / (self.a - d)
        super().__init__(k, d, [0, self.J * self.K, 0, self.K**2, 0])

    def xy(self, point: Point) -> tuple[Element, Element]:
        """A point's coordinates on the Edwards curve."""
        if not point:
            return self.k.gf(0), self.k.gf(1)
        s = point[0] / self.K
        x, y = (self.K * point[0] / point[1] if s else s), (s - 1) / (s + 1)
        assert self.a * x**2 + y**2 == 1 + self.d * x**2 * y**2
        return x, y

    def at(self, s: Element) -> list[Point]:
        """The points with a Montgomery abscissa."""
        return self.above(self.K * s)

    def encode(self, point: Point, codec: str = "x") -> bytes:
        x, y = self.xy(point)
        return self.flagged((1 + y) / (1 - y), self.k.sign(x)) if point else self.flagged(0, 1)

    def candidates(self, element: Element, codec: str) -> list[Point]:
        return self.at(element)

    def lift(self, draw: bytes) -> Point | None:
        return self.decode(self.flagged(self.k.from_hash(draw), bit(draw)))

    def own_maps(self) -> dict[str, Callable[[bytes], Point]]:
        return {"elligator2": self.elligator}

    def named(self, coordinate: Element) -> Point | None:
        return None if coordinate == 1 else next(iter(self.at((1 + coordinate) / (1 - coordinate))), None)

    def name(self, point: Point) -> Element:
        return self.xy(point)[1]

    def elligator(self, draw: bytes) -> Point:
        """Elligator 2. G(s) is a square just when s has points."""
        t = next(z for z in trial_sequence(self.k) if not z.is_square()) * self.k.from_hash(draw) ** 2
        if t == -1:
            return self.curve(0)
        s = -self.J / (1 + t)
        points, sign = (self.at(s), 1) if self.at(s) else (self.at(t * s), 0)
        (point,) = (point for point in points if self.k.sign(self.xy(point)[0]) == sign)
        return point


class Twisted(Edwards):
    """The same with a = −1, whose encodings take it modulo (0, −1)."""

    a = -1

    def encode(self, point: Point, codec: str = "x") -> bytes:
        x, y = self.xy(point)
        return self.k.encode(-x if self.k.sign(y or x) else x)

    def candidates(self, element: Element, codec: str) -> list[Point]:
        ordinates = self.k.roots(self.a * element**2 - 1, 0, 1 - self.d * element**2)
        return [point for y in ordinates if y != 1 for point in self.at((1 + y) / (1 - y))]

    def lift(self, draw: bytes) -> Point | None:
        return self.decode(self.k.encode(self.k.from_hash(draw)))


MODELS: dict[str, type[Binary | Weierstrass | Edwards]] = {
    "binary": Binary,
    "weierstrass": Weierstrass,
    "edwards": Edwards,
    "twisted": Twisted,
}
