"""The field, the curve and the map of binary127, from docs/curves.md."""

from functools import cache
from typing import TypeAlias

from .notation import le, number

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


def point_of(b: int, w: int) -> Point:
    """The point with this w, where b = √B."""
    d = square(w) ^ w ^ 1
    e = divide(b, square(d))
    assert e & 1 == 0, "no point has this w"
    x = multiply(d, half_trace(e))
    if x & 1 == 0:
        x ^= d
    return x, multiply(x, square(w) ^ x)


@cache
def decode(constant: int, data: bytes) -> Point:
    assert len(data) == 16 and (data[15] >> 7 or not any(data)), "a bad encoding"
    return point_of(square_root(constant), element(data)) if any(data) else None


@cache
def pornin(constant: int, digest: bytes) -> Point:
    b, z_squared = square_root(constant), 0b100
    c = element(digest) & ~0b11 | 0b01
    m = next(m for m in (c, c ^ z_squared, c ^ divide(square(c), z_squared)) if divide(b, m) & 1 == 0)
    return point_of(b, half_trace(square_root(m) ^ 1) & ~1 | digest[15] >> 7)
