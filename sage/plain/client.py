"""The client of a session, from "Messages" and "When the client has the difference" in docs/protocol.md.

It learns from any request and its answer, so it can also follow a session that another client held.
"""

from io import BytesIO

from .ids import ID_BYTES, SUM_BYTES, Mixer, Sum, by_id, read_sums
from .layouts import Trees, leaves_of
from .messages import MAGIC, Kind, Message, Terms, name_of, read_piece
from .nodes import Node, read_nodes, write_nodes
from .notation import has_more, read_exactly, read_varint, varint
from .scheme import Scheme


class Client:
    """`theirs` starts as our own IDs, and is mended until it has the server's sums."""

    def __init__(self, scheme: Scheme, items: list[bytes], offer: Message) -> None:
        head = MAGIC + varint(1) + scheme.descriptor()
        assert offer.kind == Kind.OFFER and offer.body.startswith(head), "an offer of other namespaces than ours"
        self.scheme, self.ours = scheme, by_id(items, scheme)
        self.theirs = set(self.ours)
        self.first_mixer = self.mixer = Mixer(scheme.namespace, scheme.key)
        self.terms = Terms(0, 0, 0, 0)
        self.first_cells: list[Sum] = []
        # The server's sums less those of `theirs`. No node here has a descendant here.
        self.leaves: list[Sum] = []
        self.nodes: dict[Node, Sum] = {}
        # The list of pieces that is coming, and what the finished lists held that we lack.
        self.incoming: list[bytes] = []
        self.is_copy = self.is_followed = False
        self.received: dict[bytes, bytes] = {}

    def learn(self, request: Message, answer: Message) -> None:
        asked, reader = BytesIO(request.body), BytesIO(answer.body)
        price = read_varint(asked) if request.kind in (Kind.MORE, Kind.RESTART, Kind.DESCEND) else 0
        match request.kind, answer.kind:
            case Kind.START, Kind.CELLS:
                self.terms = Terms(*(read_varint(reader) for _ in range(4)))
                asked.seek(8)
                count = min(read_varint(asked), max(8, min(self.terms.items, self.terms.cells)))
                self.first_cells = self.take_cells(reader, count)[:8]
            case Kind.MORE, Kind.CELLS:
                self.take_cells(reader, read_varint(asked))
            case Kind.RESTART, Kind.CELLS:
                self.mixer, self.leaves, self.nodes = Mixer(self.scheme.namespace, asked.read(32)), [], {}
                self.take_cells(reader, read_varint(asked))
            case Kind.DESCEND, Kind.NODES:
                levels = read_varint(asked)
                for node in read_nodes(asked):
                    self.take_node(reader, node, levels)
            case _, Kind.ITEMS if price or request.kind in (Kind.FETCH, Kind.PICK, Kind.NEXT):
                self.is_copy |= price > 0
                self.take_piece(reader.read())
            case _:
                assert (request.kind, answer.kind) == (Kind.GIVE, Kind.TAKEN), f"an unexpected {answer.kind.name}"
        assert not has_more(reader), "bytes to spare"
        self.peel()

    def take_cells(self, reader: BytesIO, count: int) -> list[Sum]:
        cells, start = read_sums(reader, count, self.scheme.namespace), len(self.leaves)
        expected = self.mixer.cells(self.theirs, start, start + count)
        split = leaves_of([Sum()] * start + [a + -b for a, b in zip(cells, expected, strict=True)], Trees())
        self.leaves = [a + b for a, b in zip(self.leaves + [Sum()] * count, split, strict=True)]
        return cells

    def take_node(self, reader: BytesIO, node: Node, levels: int) -> None:
        mixer, form = self.first_mixer, read_varint(reader)
        expected = node.among(self.theirs, mixer)
        self.nodes.pop(node, None)
        if form:
            listed = [read_exactly(reader, ID_BYTES) for _ in range(form - 1)]
            assert listed == node.among(set(listed), mixer), "IDs out of order, or outside their node"
            for id in {*listed} ^ {*expected}:
                self.mend(id)
        else:
            sums = read_sums(reader, 2**levels, self.scheme.namespace)
            for each, total in zip(node.descendants(levels), sums, strict=True):
                self.nodes[each] = total + -mixer.sum(each.among(expected, mixer))

    def take_piece(self, piece: bytes) -> None:
        items, self.is_followed = read_piece(piece)
        self.incoming += items
        if self.is_followed:
            return
        came = by_id(self.incoming, self.scheme)
        assert len(came) == len(self.incoming) and not came.keys() & self.received.keys(), "an item came twice"
        if self.is_copy:
            assert len(came) == self.terms.items and self.first_mixer.cells(came, 0, 8) == self.first_cells, (
                "a bad copy"
            )
            self.theirs, self.leaves, self.nodes = set(came), [Sum()], {}
        assert came.keys() <= self.theirs, "an item that the sums do not show"
        self.received |= {id: item for id, item in came.items() if id not in self.ours}
        self.incoming = []

    def places(self, id: bytes) -> tuple[list[int], list[Node]]:
        leaves = Trees().leaves(self.mixer.schedule_seed(id), len(self.leaves))
        return leaves, [node for node in self.nodes if node.holds(id, self.first_mixer)]

    def mend(self, id: bytes) -> None:
        """Adds an ID that only the server has to `theirs`, or removes one that only we have."""
        assert (id in self.theirs) == (id in self.ours), "an ID came out twice"
        self.theirs ^= {id}
        leaves, nodes = self.places(id)
        for j in leaves:
            self.leaves[j] += self.mixer.alone(id) if id in self.ours else -self.mixer.alone(id)
        for node in nodes:
            self.nodes[node] += self.first_mixer.alone(id) if id in self.ours else -self.first_mixer.alone(id)

    def find_pure(self) -> tuple[bytes, Sum] | None:
        for j, leaf in enumerate(self.leaves):
            if (id := self.mixer.pure_id(leaf)) and j in self.places(id)[0]:
                return id, leaf
        for node, total in self.nodes.items():
            if (id := self.first_mixer.pure_id(total)) and node.holds(id, self.first_mixer):
                return id, total
        return None

    def peel(self) -> None:
        while pure := self.find_pure():
            id, leaf = pure
            assert (leaf.tally % 256 == 255) == (id in self.ours), "an ID on the wrong side"
            self.mend(id)

    def is_decoded(self) -> bool:
        return bool(self.leaves) and all(total == Sum() for total in [*self.leaves, *self.nodes.values()])

    def difference(self) -> tuple[list[bytes], list[bytes]]:
        """What only we have, and what only the server has."""
        assert self.is_decoded() and self.received.keys() == self.theirs - self.ours.keys(), "an unfinished session"
        return sorted(item for id, item in self.ours.items() if id not in self.theirs), sorted(self.received.values())

    # What to ask for is a client's own affair, and this one keeps it simple.

    def request(self, price: int = 0) -> Message | None:
        """The next request, or None once the difference is known."""
        m = len(self.leaves)
        if self.is_followed:
            return Message(Kind.NEXT)
        if m == 0:
            return Message(Kind.START, name_of(self.scheme) + varint(8))
        if self.is_decoded():
            wanted, depth = self.theirs - self.ours.keys(), min(32, self.terms.items.bit_length() + 9)
            nodes = {Node.of_id(id, depth, self.first_mixer) for id in wanted}
            return Message(Kind.FETCH, write_nodes(nodes)) if wanted and not self.received else None
        if 2 * m * SUM_BYTES > self.terms.items * ID_BYTES:
            return descend(price, 0, [Node(0, 0)])
        if stuck := [node for node, total in self.nodes.items() if total != Sum()]:
            return descend(price, min(3, *(32 - node.depth for node in stuck)), stuck)
        stuck = [Node.of_leaf(j, m) for j, leaf in enumerate(self.leaves) if j % 8 < 2 and leaf != Sum()]
        if self.mixer is self.first_mixer and 0 < len(stuck) <= m // 16:
            return descend(price, 3, stuck)
        return Message(Kind.MORE, varint(price) + varint(m))


def descend(price: int, levels: int, nodes: list[Node]) -> Message:
    return Message(Kind.DESCEND, varint(price) + varint(levels) + write_nodes(nodes))
