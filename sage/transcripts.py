"""Follows the sessions of binary127 in ecmh/tests/data/sessions/, in both roles. `reference.py` runs it."""

from io import BytesIO
from pathlib import Path

from plain.client import Client
from plain.messages import COMPRESSED, Kind, Message, read_piece
from plain.server import Server


def features_of(request: Message, answer: Message) -> set[str]:
    """The parts of the protocol that an exchange uses."""
    features = {request.kind.name.lower()}
    if answer.kind == Kind.NODES:
        features.add("list" if answer.body[0] else "sums")
    if answer.kind == Kind.ITEMS and request.kind not in (Kind.FETCH, Kind.PICK, Kind.NEXT):
        features.add("copy")
    if answer.kind == Kind.ITEMS and answer.body[0] & COMPRESSED:
        features.add("compressed")
    return features


def meaning(answer: Message) -> object:
    """How a piece is packed is its writer's choice."""
    return sorted(read_piece(answer.body)[0]) if answer.kind == Kind.ITEMS else answer


def follow(file: Path, server: Server, items: list[bytes]) -> set[str]:
    """The server must give the recorded answers, and a client with these items must find the difference from them."""
    offer, *exchanges, done = (Message.read(BytesIO(bytes.fromhex(word))) for word in file.read_text().split()[1::2])
    assert (offer, done) == (server.offer(), Message(Kind.DONE)), file
    client, features = Client(server.scheme, items, offer), set()
    for request, answer in zip(exchanges[::2], exchanges[1::2], strict=True):
        assert meaning(server.answer(request)) == meaning(answer), f"{file}: {request.kind.name}"
        client.learn(request, answer)
        features |= features_of(request, answer)
    ours, theirs = {*items}, {*server.items.values()}
    assert client.difference() == (sorted(ours - theirs), sorted(theirs - ours)), file
    assert sorted(server.given) == (client.difference()[0] if server.accepts else []), file
    return features
