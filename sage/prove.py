"""Proves every operation of every description against the affine law, and fails to prove those of broken.toml.

The proof is by induction over what the library can compute. Its invariant gives coordinates their meaning:

- The addend of P is `prepare(P)`.
- The points of P are `add(identity, prepare(P))`, with coordinate i multiplied by s^wᵢ for any s ≠ 0.

In each case of laws.py, an operation on such operands must return the same for the true result, or the true answer.
As `normalise` takes a point back to P, the meaning is the right one. The weights wᵢ are found by trial.
"""

import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import product
from pathlib import Path
from typing import Any, TypeAlias

from laws import LAWS, Affine, Case, UnprovedError
from specs import PACKAGE, Element, evaluate, read

Values: TypeAlias = list[Element]

# The descriptions of the fixed curves lie in the generator.
BUILT_IN = PACKAGE.parent / "codegen" / "src" / "curve" / "formulas"

OPERANDS = {
    "identity": (),
    "is_identity": ("point",),
    "negate": ("point",),
    "negate_addend": ("addend",),
    "add": ("point", "addend"),
    "sum": ("point", "point"),
    "double": ("point",),
    "equals": ("point", "addend"),
    "prepare": ("affine",),
    "normalise": ("point",),
    "co_z_double": ("point",),
    "co_z_add": ("addend", "addend"),
}
# What stands in for an operation that a description leaves out.
DEFAULTS = {"add": "sum", "double": "sum", "negate_addend": "negate"}


@contextmanager
def proving(operation: str, case: Case) -> Iterator[None]:
    """Says where a proof failed."""
    try:
        yield
    except UnprovedError as error:
        raise UnprovedError(f"[{operation}] where {case.name}: {error}") from None


def require(condition: bool, failure: str) -> None:
    """One step of a proof."""
    if not condition:
        raise UnprovedError(failure)


class Description:
    """A description, run on symbols."""

    def __init__(self, spec: dict[str, Any]) -> None:
        self.spec, self.law = spec, LAWS[spec["model"]]()
        point = spec["point"].replace(",", " ").split()
        addend = spec.get("addend", spec["point"]).replace(",", " ").split()
        self.names = {"point": point, "addend": addend, "affine": list(self.law.affine(self.law.identity))}
        self.law.enter(next(self.law.points()))
        self.weights = next(filter(self.is_scaling, product((1, 2, 3), repeat=len(point))), (1,) * len(point))

    def run(self, operation: str, *operands: Values) -> Values:
        """The result of an operation, or of the first of its exceptions that applies."""
        if operation not in self.spec:
            return self.run(DEFAULTS[operation], *operands * (2 if operation == "double" else 1))
        table, scope = self.spec[operation], self.law.parameters()
        suffixes = ("1", "2") if len(operands) == 2 else ("",) * len(operands)
        for shape, suffix, values in zip(OPERANDS[operation], suffixes, operands, strict=True):
            scope |= {name + suffix: value for name, value in zip(self.names[shape], values, strict=True)}

        def values_of(text: str) -> Values:
            return [self.law.field(evaluate(expression, scope)) for expression in text.split(",")]

        def result_of(table: dict[str, Any]) -> Values:
            for step in filter(str.strip, table.get("steps", "").splitlines()):
                name, expression = step.split("=")
                (scope[name.strip()],) = values_of(expression)
            return values_of(table["result"])

        if "invert" in table:
            (value,) = values_of(table["invert"])
            scope["inverse"] = self.law.field(0) if self.law.is_zero(value) else self.law.divide(1, value)
        general = result_of(table)
        for exception in table.get("exceptions", []):
            if self.law.all_zero(values_of(exception["zero"])):
                return self.run("double", operands[0]) if exception["result"] == "double" else result_of(exception)
        return general

    def addend(self, p: Affine) -> Values:
        """The addend of P."""
        return self.run("prepare", list(self.law.affine(p).values()))

    def point(self, p: Affine, s: Element = 1, weights: tuple[int, ...] = ()) -> Values:
        """A point of P."""
        unscaled = self.run("add", self.run("identity"), self.addend(p))
        return [value * s**weight for value, weight in zip(unscaled, weights or self.weights, strict=True)]

    def same(self, actual: Values, expected: Values) -> bool:
        """Whether values are equal, apart from any that may hold anything."""
        junk = self.law.ring(self.law.junk)
        pairs = zip(actual, expected, strict=True)
        return all(junk in y.numerator().variables() or self.law.is_zero(x - y) for x, y in pairs)

    def is_scaling(self, weights: tuple[int, ...]) -> bool:
        """Whether `normalise` undoes a scaling with these weights."""
        point = self.point(self.law.p, self.law.s1, weights)
        return self.same(self.run("normalise", point), list(self.law.affine(self.law.p).values()))

    def require_point(self, actual: Values, p: Affine) -> None:
        """Proves that these are the coordinates of a point of P."""
        law, unscaled = self.law, self.point(p)
        # The ratio of two coordinates is s if their weights differ by one. A constant 1 has weight zero.
        triples = [(0, law.field(1), law.field(1)), *zip(self.weights, actual, unscaled, strict=True)]
        for (low, x1, y1), (high, x2, y2) in product(triples, repeat=2):
            if high == low + 1 and law.is_unit(y1) and law.is_unit(y2):
                require(law.is_unit(x1) and law.is_unit(x2), "the result may be degenerate")
                s = x2 * y1 / (x1 * y2)
                require(all(law.is_zero(x - s**weight * y) for weight, x, y in triples), "the result is wrong")
                return
        raise UnprovedError("no coordinate shows the scale")

    def prove(self) -> int:
        """Proves every operation in every case, and returns the number of cases."""
        law, cases = self.law, 0
        for case in law.points():
            law.enter(case)
            cases += 1
            p, minus = self.point(case.p, law.s1), law.negate(case.p)
            with proving("normalise", case):
                require(self.same(self.run("normalise", p), list(law.affine(case.p).values())), "the result is wrong")
            with proving("is_identity", case):
                require(law.all_zero(self.run("is_identity", p)) == case.equal, "the answer is wrong")
            with proving("negate", case):
                self.require_point(self.run("negate", p), minus)
            with proving("negate_addend", case):
                actual = self.run("negate_addend", self.addend(case.p))
                require(self.same(actual, self.addend(minus)), "the result is wrong")
        for case in law.cases():
            law.enter(case)
            cases += 1
            p, total = self.point(case.p, law.s1), law.add(case.p, case.q)
            with proving("identity", case):
                self.require_point(self.run("identity"), law.identity)
            with proving("add", case):
                self.require_point(self.run("add", p, self.addend(case.q)), total)
            with proving("sum", case):
                self.require_point(self.run("sum", p, self.point(case.q, law.s2)), total)
            with proving("equals", case):
                require(law.all_zero(self.run("equals", p, self.addend(case.q))) == case.equal, "the answer is wrong")
            if case.p == case.q:
                with proving("double", case):
                    self.require_point(self.run("double", p), total)
            if "co_z_add" in self.spec and case.p and case.q and total:
                self.prove_co_z(case, p, total)
        return cases

    def prove_co_z(self, case: Case, p: Values, total: Affine) -> None:
        """Proves that a co-Z operation returns the sum, and then P at the same Z. Z = 0 is left to its caller."""
        addends = [self.addend(case.p), self.addend(case.q)]
        operation, operands = ("co_z_double", [p]) if case.equal else ("co_z_add", addends)
        with proving(operation, case):
            x, y, z, *first = self.run(operation, *operands)
            self.require_point([x, y, z], total)
            self.require_point([*first, z], case.p)


def described(spec: dict[str, Any], specs: dict[str, dict[str, Any]]) -> Description:
    """A description, with whatever it takes from the one that it is `like`."""
    return Description(specs[Path(spec["like"]).name] | spec if "like" in spec else spec)


def main() -> None:
    """Proves the descriptions, and then shows that the prover can fail."""
    built_in = {path.stem: tomllib.loads(path.read_text(encoding="utf-8")) for path in sorted(BUILT_IN.glob("*.toml"))}
    common = built_in.pop("common")
    specs = read("formulas") | {name: doublings | common for name, doublings in built_in.items()}
    for name, spec in specs.items():
        # A description that is `like` another may only change the encoding.
        if any(key in OPERANDS for key in spec):
            description = described(spec, specs)
            print(f"{name}: proved in {description.prove()} cases, with weights {description.weights}", flush=True)

    for broken in tomllib.loads(Path(__file__).with_name("broken.toml").read_text(encoding="utf-8"))["broken"]:
        name, expected = broken["like"], broken["failure"]
        changes = {key: specs[name][key] | table for key, table in broken.items() if key in OPERANDS}
        try:
            outcome = f"a proof in {Description(specs[name] | changes).prove()} cases"
        except UnprovedError as error:
            outcome = str(error)
        assert outcome == expected, f"a broken {name} gave {outcome!r}, not {expected!r}"
        print(f"{name}, broken: {outcome}", flush=True)


if __name__ == "__main__":
    main()
