"""The frozen files, read and written again."""

import hashlib
import importlib
import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

import pytest

import ecmh
from ecmh._native import TableSketch
from ecmh.session import Client, Offer, Server

DATA = Path(__file__).parents[3] / "ecmh/tests/data"
LISTS = {folder: json.loads((DATA / folder / "cases.json").read_text()) for folder in ["v1", "v2", "sessions"]}
HASHINGS: list[Any] = ["sha256", "projected-gf2_127", "projected-fp127", "projected-fp130"]
FAMILIES = {family.name: family for family in ecmh.families()}
all_families = pytest.mark.skipif(len(FAMILIES) == 1, reason="this build has one family")


class Case:
    """The inputs of a frozen file. It skips the test if this build lacks their family or hashing."""

    def __init__(self, folder: str, name: str) -> None:
        self.inputs = inputs = LISTS[folder]["defaults"] | LISTS[folder]["cases"][name]
        if len(FAMILIES) == 1 and (inputs["family"] not in FAMILIES or inputs["mode"] > 1):
            pytest.skip("this build has one family")
        common = {hashlib.sha256(i.to_bytes(4, "little")).digest() for i in range(inputs["common"])}
        server, client, self.removed = (
            {bytes.fromhex(LISTS[folder]["items"][item]) for item in inputs.get(role, [])}
            for role in ["server", "client", "removed"]
        )
        self.server, self.client, self.hint = server | common, client | common, inputs["hint"].encode()
        self.certificate = (DATA / "v1" / f"{inputs['certificate'] or inputs['family']}.cert").read_bytes()
        self.namespace = ecmh.Namespace.from_certificate(self.certificate, family=inputs["family"])
        key = inputs["key"] and bytes.fromhex(inputs["key"])
        self.settings = ecmh.Settings(
            inputs["inline"], "walk" if folder == "v1" else "trees", HASHINGS[inputs["mode"]], key
        )
        self.lines = [line.split() for line in (DATA / folder / f"{name}.txt").read_text().splitlines()]

    def recorded(self, label: str) -> list[bytes]:
        return [bytes.fromhex(line[1]) for line in self.lines if line[0] == label]


@pytest.mark.parametrize(
    ("version", "name"), [(version, name) for version in ["v1", "v2"] for name in LISTS[version]["cases"]]
)
def test_sketch(version: str, name: str) -> None:
    case = Case(version, name)
    namespace, settings = case.namespace, case.settings
    assert (namespace.beacon.hex(), namespace.domain) == (case.inputs["beacon"], case.inputs["domain"])
    assert namespace.certificate() == case.certificate

    def build(items: set[bytes]) -> ecmh.Sketch:
        return ecmh.Sketch.build(
            items, cells=case.inputs["cells"], namespace=namespace, settings=settings, hint=case.hint
        )

    def symbols(items: set[bytes]) -> set[bytes | ecmh.LongItem]:
        return {ecmh.LongItem(hashlib.sha256(it).digest()) if len(it) > settings.inline else it for it in items}

    file = (DATA / version / f"{name}.sketch").read_bytes()
    stored = ecmh.Sketch.from_bytes(file, family=namespace.family, settings=settings)
    difference = stored.diff(build(case.client))
    assert set(difference.left) == symbols(case.server - case.client)
    assert set(difference.right) == symbols(case.client - case.server | case.removed)
    assert bytes(stored) == file
    assert case.removed or bytes(build(case.server)) == file

    if version == "v1":
        digest = ecmh.Digest(case.server, namespace=namespace)
        digest.subtract(case.removed)
        assert [bytes(digest)] == case.recorded("digest")


@pytest.mark.parametrize("name", LISTS["sessions"]["cases"])
def test_session(name: str) -> None:
    case, items_kind = Case("sessions", name), 0x92
    requests, (offer, *answers), push = case.recorded("client"), case.recorded("server"), case.inputs["push"]
    served, own = (
        ecmh.LiveSet(items, namespace=case.namespace, settings=case.settings) for items in [case.server, case.client]
    )

    server = Server(
        served, hint=case.hint, accept_bytes=1000 if push else None, limits=ecmh.Limits(cells=1 << 24, restarts=2)
    )
    assert server.offer == offer
    for request, recorded in zip(requests, [*answers, None], strict=True):
        answer = server.receive(request)
        # How items are packed is not promised.
        assert answer == recorded or answer and recorded and answer[0] == recorded[0] == items_kind
    assert server.take_items() == (sorted(case.client - case.server) if push else [])

    # No client of the library would restart so soon.
    if not case.inputs["restart"]:
        client = Client(own, Offer(offer), differences=case.inputs["guess"], push=push)
        assert [client.request, *map(client.receive, answers)] == requests
        assert client.difference == ecmh.Difference(
            sorted(case.client - case.server), sorted(case.server - case.client)
        )


@pytest.mark.parametrize("name", ["projected-gf2_127", "keyed"])
def test_a_header_chooses_no_projection_and_no_key(name: str) -> None:
    with pytest.raises(ecmh.MismatchError, match="hash modes|schedule keys"):
        ecmh.Sketch.from_bytes((DATA / "v2" / f"{name}.sketch").read_bytes())


@all_families
def test_a_weak_family_is_taken_only_by_name() -> None:
    sketch, certificate = (DATA / "v2/binary109.sketch").read_bytes(), (DATA / "v1/binary109.cert").read_bytes()
    weak = ecmh.Namespace.from_certificate(certificate, family="binary109")
    assert FAMILIES["binary109"].is_weak
    assert ecmh.Sketch.from_bytes(sketch, namespace=weak).namespace == weak
    live = ecmh.LiveSet(namespace=weak)
    offer = Offer(Server(live).offer)
    assert offer.new_set(family="binary109").namespaces == [weak]
    takes: list[Callable[[], object]] = [
        lambda: ecmh.Sketch.from_bytes(sketch),
        lambda: ecmh.Namespace.from_certificate(certificate),
        offer.new_set,
    ]
    for take in takes:
        with pytest.raises(ecmh.MismatchError, match='weaker than the default.*family="binary109"'):
            take()

    # A server cannot steer a client by putting the weak one first.
    live = ecmh.LiveSet()
    live.open(weak)
    assert Offer(Server(live).offer).new_set().namespaces == live.namespaces[:1]


@all_families
def test_a_fixed_family_needs_no_beacon() -> None:
    assert ecmh.Namespace(family="ristretto255").beacon == bytes(32)


def test_a_table_sketch_is_what_the_manual_says(monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.syspath_prepend(DATA.parents[2] / "sage")
    group, layouts, notation, namespace, scheme = (
        importlib.import_module(f"plain.{name}") for name in ["group", "layouts", "notation", "namespace", "scheme"]
    )
    certificate, items = (DATA / "v1/binary127.cert").read_bytes(), [b"ash", b"", b"ash", b"x" * 200, b"ash"]
    plain = scheme.Scheme(namespace.Namespace.verified(certificate), layouts.Trees())
    counts, sums, points = [0] * 20, [0] * 20, [None] * 20
    for item in items:
        salted = notation.h("item", plain.namespace.seed(), item, 0)
        for leaf in plain.layout.leaves(salted, 20):
            counts[leaf] += 1
            sums[leaf] += notation.number(item[:8].ljust(8, b"\0") + salted)
            points[leaf] = group.add(points[leaf], plain.namespace.map(salted))
    cells = b"".join(notation.le(count, 8) + notation.le(total, 48) for count, total in zip(counts, sums, strict=True))
    head = b"\x89ECMHbag\x01" + plain.descriptor() + notation.string(b"hint") + notation.varint(20)
    file = notation.sealed(head + cells + b"".join(map(group.encode, points)))

    empty = TableSketch._empty(None, 20, ecmh.Namespace.from_certificate(certificate), b"hint")
    assert bytes(empty._with_items(items)) == file == (DATA / "v2/multiset.bag").read_bytes()
