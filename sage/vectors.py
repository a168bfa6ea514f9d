"""Writes ecmh/tests/data/vectors/, and verifies the library's own certificates.

Arguments, if any, name the fields and families to do.
"""

import json
import sys
from hashlib import sha256
from itertools import product
from typing import Any
from unittest import TestCase

from sage.all__sagemath_schemes import next_prime

from curves import Edwards, Model
from selection import InvalidError, Selection, verify
from specs import DATA, Element, Family, Field, family, field, read

BEACON = bytes.fromhex("000000000019d6689c085ae165831e934ff763ae46a2a6c172b3f1b60a8ce26f")

# The answers of the study "Ephemeral ECMH" for that value: index, constant and order.
STUDY = {
    "binary127": (30, 0x3F7429AC6D20832A04B59C81FCA467F1, 170141183460469231740667449115163136166),
    "binary109": (198, 0x1E1BCB88CFF3A0C93B95B34E0144, 649037107316853446841338343703138),
    "binary122": (4, 0x073208601DC41CCE0BA7E2DE087B50B0, 5316911983139663491901038023168447322),
    "binary122-gls": (60, 0x06841A7AEF27B902, 5316911983139663487007228746545986402),
    "edwards127": (104, 0x18E7AD12A74DE3C218133EA15C75F8C2, 170141183460469231747400041983995444716),
    "twisted128": (6, 0xEDDD67C85F84D4963C49F51EDEC05420, 340282366920938463436077772791108737092),
    "weier107": (519, 0x06BEB73F4F8778CAF14D57FB6175, 162259276829213350707235122428473),
}


def hashes(purpose: str, n: int) -> list[bytes]:
    """Inputs that look random."""
    return [sha256(f"{purpose} {i}".encode()).digest() for i in range(n)]


def edges(k: Field) -> list[bytes]:
    """Strings of an element's length, at the ends of the range of each coefficient and just past them."""
    top = 2**k.bits if k.p == 2 else k.p
    values = [n for n in (0, 1, top - 1, top, 256**k.width - 1) if n < 256**k.width]
    coefficients = [n.to_bytes(k.width, "little") for n in dict.fromkeys(values)]
    return [b"".join(parts) for parts in product(coefficients, repeat=k.parts)]


def field_vectors(k: Field) -> dict[str, Any]:
    """Each operation on edge values and on hashed ones. Of two square roots, either will do."""

    def text(x: Element) -> str:
        return k.encode(x).hex()

    inputs = edges(k) + [digest[: k.size] for digest in hashes(k.name, 8)]
    elements = list(dict.fromkeys(map(k.from_hash, inputs)))
    return {
        "reading": [
            {"bytes": s.hex(), "canonical": k.decode(s) is not None, "x": text(k.from_hash(s))} for s in inputs
        ],
        "arithmetic": [
            {
                "x": text(x),
                "y": text(y),
                "sum": text(x + y),
                "difference": text(x - y),
                "product": text(x * y),
                "square": text(x**2),
                "inverse": text(1 / x) if x else None,
                "root": min(text(x.sqrt()), text(-x.sqrt())) if x.is_square() else None,
            }
            for x, y in zip(elements, reversed(elements), strict=True)
        ],
    }


def group_vectors(model: Model, r: int, codec: str) -> dict[str, Any]:
    """Sums, decodings and images, in one encoding."""

    def text(point: Element) -> str:
        return model.encode(point, codec).hex()

    k, zero = model.k, model.curve(0)
    p, q, s = (model.try_and_increment(digest[:16]) for digest in hashes("point", 3))
    pairs = [(p, q), (q, s), (p, p), (p, -p), (p, zero), (zero, p), (zero, zero)]
    if isinstance(model, Edwards):
        multiples = (r * model.try_and_increment(digest[:16]) for digest in hashes("torsion", 64))
        t = next(point for point in multiples if 2 * point)
        pairs += [(p, t), (p, 2 * t), (t, t), (t, 2 * t), (2 * t, 2 * t), (p, 2 * t - p)]

    length = len(model.encode(zero))
    strings = edges(k) + [k.encode(k.from_hash(digest)) for digest in hashes("encoding", 8)]
    numbers = [int.from_bytes(string, "little") ^ flag << 8 * length - 1 for string in strings for flag in (0, 1)]
    strings = [n.to_bytes(length, "little") for n in dict.fromkeys(numbers)]

    # The edges hold u = 0 and u = ±1, where the odd maps have their exceptional cases.
    draws = [string.ljust(16, b"\0") for string in edges(k)] + [digest[:16] for digest in hashes("draw", 16)]
    return {
        "sums": [{"p": text(p), "q": text(q), "sum": text(p + q), "difference": text(p - q)} for p, q in pairs],
        "decoding": [{"bytes": string.hex(), "valid": model.decode(string, codec) is not None} for string in strings],
        "maps": [
            {"draw": draw.hex()} | {name: text(image(draw)) for name, image in model.maps().items()} for draw in draws
        ],
    }


def select(family: Family, domain: str) -> tuple[Model, dict[str, Any]]:
    """Selects a curve. Our certificate must verify, and must not with another prime for r."""
    selection = Selection(family, BEACON, domain.encode())
    index, r, certificate = selection.prove()
    assert verify(certificate) == (index, r)
    forged = certificate[:-32].replace(r.to_bytes(16, "little"), int(next_prime(r)).to_bytes(16, "little"))
    with TestCase().assertRaisesRegex(InvalidError, "the order"):
        verify(forged + sha256(forged).digest())

    constant = family.field.encode(selection.constant(index))
    if not domain:
        if family.name in STUDY:
            assert (index, int.from_bytes(constant, "little"), selection.h * r) == STUDY[family.name]
        if (theirs := DATA / "v1" / f"{family.name}.cert").exists():
            assert verify(theirs.read_bytes()) == (index, r)
    model = selection.candidate(index)
    assert model is not None
    return model, {
        "beacon": BEACON.hex(),
        "domain": domain,
        "index": index,
        "constant": constant.hex(),
        "cofactor": selection.h,
        "r": str(r),
        "certificate": certificate.hex(),
    }


def family_vectors(family: Family) -> dict[str, Any]:
    """The group of `BEACON`. A domain only changes the seed, so the quick binary families alone try one."""
    model, plain = select(family, "")
    return {
        "selections": [plain, select(family, "sage ∩ rust")[1]] if family.model == "binary" else [plain],
        "constant": family.field.encode(model.constant).hex(),
        "codecs": {codec: group_vectors(model, int(plain["r"]), codec) for codec in model.codecs},
    }


def write(name: str, vectors: dict[str, Any]) -> None:
    """Writes one file."""
    (DATA / "vectors" / f"{name}.json").write_text(json.dumps(vectors, indent=1) + "\n", encoding="utf-8")
    print("wrote", name, flush=True)


def main() -> None:
    """Writes the vectors of every field and family."""
    for name in sys.argv[1:] or [*read("fields"), *read("families")]:
        write(name, field_vectors(field(name)) if name in read("fields") else family_vectors(family(name)))


if __name__ == "__main__":
    main()
