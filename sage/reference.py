"""Reproduces the frozen files of binary127 in ecmh/tests/data/ with the package `plain`, and decodes each."""

import json
from collections.abc import Iterator
from dataclasses import replace
from hashlib import sha256
from pathlib import Path
from typing import Any

from plain.decoder import decode
from plain.group import encode
from plain.layouts import Layout, Trees, Walk, paths
from plain.multiset import multiset_sketch
from plain.namespace import ROOT, Namespace
from plain.notation import le
from plain.scheme import Scheme
from plain.server import Server
from transcripts import follow

DATA = ROOT / "ecmh/tests/data"


def folder_of(layout: Layout) -> Path:
    return DATA / f"v{layout.version}"


def certified(name: str) -> Namespace:
    return Namespace.verified((DATA / f"v1/{name}.cert").read_bytes())


def cases_in(folder: Path, layout: Layout) -> Iterator[tuple[Path, Scheme, dict[str, Any]]]:
    """Each case of binary127, with its sets spelt out."""
    listed = json.loads((folder / "cases.json").read_bytes())
    for name, changes in listed["cases"].items():
        if (case := listed["defaults"] | changes)["family"] != "binary127":
            continue
        namespace = certified(case["certificate"] or "binary127")
        assert (namespace.beacon.hex(), namespace.domain.decode()) == (case["beacon"], case["domain"]), name
        common = [sha256(le(i, 4)).digest() for i in range(case["common"])]
        for key, shared in (("server", common), ("client", common), ("removed", [])):
            case[key] = [bytes.fromhex(listed["items"][item]) for item in case.get(key, [])] + shared
        scheme = Scheme(namespace, layout, case["inline"], case["mode"], bytes.fromhex(case["key"] or ""))
        yield folder / name, scheme, case


def check_case(file: Path, scheme: Scheme, case: dict[str, Any]) -> None:
    server, client, removed, cells, hint = (case[key] for key in ("server", "client", "removed", "cells", "hint"))
    namespace, layout, hint = scheme.namespace, scheme.layout, hint.encode()
    assert scheme.sketch(server, cells, hint, removed) == file.with_suffix(".sketch").read_bytes(), f"{file}.sketch"

    transcript = file.with_suffix(".txt").read_text().splitlines()
    found = [("block", scheme.block(server, 0, min(cells, 3)))]
    if cells > 3:
        found.append(("block", scheme.block(server, 3, cells - 3)))
    if layout.version == 1:
        found.insert(0, ("digest", namespace.digest(server, removed)))
        transcript = [line for line in transcript if not line.startswith(("server", "client"))]
    assert [f"{label} {data.hex()}" for label, data in found] == transcript, f"{file}.txt"

    signs = {scheme.symbol(item): 1 for item in {*server} - {*client}}
    signs |= {scheme.symbol(item): -1 for item in {*client, *removed} - {*server}}
    pairs = zip(scheme.cells(server, cells, removed), scheme.cells(client, cells), strict=True)
    assert decode([theirs + -ours for theirs, ours in pairs], scheme) == signs, f"the difference of {file}"


def steps_of(item: bytes, public: Scheme, keyed: Scheme) -> dict[str, str]:
    """What steps.txt says of an item, by the ending of each line's name."""
    symbol, layout = public.symbol(item), public.layout
    steps = {"": item.hex(), ".hash": public.hash(symbol).hex(), ".point": encode(public.alone(symbol).point).hex()}
    if layout.version == 1:
        steps[".digest"] = public.namespace.digest([item]).hex()
    for prefix, scheme in ((".", public), (".keyed-", keyed)):
        seed = scheme.schedule_seed(symbol)
        if layout.version == 1:
            steps[f"{prefix}cells"] = str(layout.indices(seed, 1000))
        else:
            steps[f"{prefix}seed"] = seed.hex()
            steps[f"{prefix}paths"] = str(paths(seed))
            steps[f"{prefix}cells"] = str(layout.indices(seed, 10_000))
            steps[f"{prefix}leaves"] = str(layout.leaves(seed, 100))
    return steps


def check_steps(layout: Layout) -> None:
    file = folder_of(layout) / "steps.txt"
    lines = (line.partition("=") for line in file.read_text().splitlines())
    given = {name.strip(): value.strip() for name, _, value in lines}
    public = Scheme(certified("binary127"), layout)
    keyed = replace(public, key=bytes.fromhex(given["key"]))
    found = {"family": "binary127", "beacon": public.namespace.beacon.hex(), "key": keyed.key.hex()}
    for i in range(5):
        for ending, value in steps_of(bytes.fromhex(given[f"item.{i}"]), public, keyed).items():
            found[f"item.{i}{ending}"] = value
    assert found == given, file


def check_multiset() -> None:
    items = [b"ash", b"ash", b"ash", b"", b"x" * 200]
    assert multiset_sketch(certified("binary127"), items, 20, b"hint") == (DATA / "v2/multiset.bag").read_bytes()
    print("reproduced the sketch of a multiset")


def check_sessions() -> None:
    features: set[str] = set()
    for file, scheme, case in (cases := list(cases_in(DATA / "sessions", Trees()))):
        server = Server(scheme, case["server"], case["hint"].encode(), accepts=case["push"])
        features |= follow(file.with_suffix(".txt"), server, case["client"])
    assert features >= {"more", "restart", "sums", "list", "fetch", "pick", "copy", "compressed", "give"}, features
    print(f"protocol 2: followed {len(cases)} sessions in both roles")


def main() -> None:
    for layout in (Walk(), Trees()):
        for file, scheme, case in (cases := list(cases_in(folder_of(layout), layout))):
            check_case(file, scheme, case)
        check_steps(layout)
        print(f"version {layout.version}: reproduced steps.txt, and reproduced and decoded {len(cases)} cases")
    check_multiset()
    check_sessions()


if __name__ == "__main__":
    main()
