"""The server of a session, from "Messages" in docs/protocol.md."""

from io import BytesIO

from .ids import ID_BYTES, SUM_BYTES, Mixer, by_id, write_sums
from .messages import MAGIC, Kind, Message, Terms, name_of, read_piece, write_pieces
from .nodes import Node, read_nodes
from .notation import has_more, read_exactly, read_varint, string, varint
from .scheme import Scheme


class Server:
    def __init__(self, scheme: Scheme, items: list[bytes], hint: bytes = b"", accepts: bool = False) -> None:
        self.scheme, self.items, self.hint, self.accepts = scheme, by_id(items, scheme), hint, accepts
        self.terms = Terms(len(self.items), max(map(len, items), default=0), cells=2**24, restarts=2)
        self.first_mixer = self.mixer = Mixer(scheme.namespace, scheme.key)
        self.position = 0
        self.pieces: list[bytes] = []
        self.given: list[bytes] = []

    def offer(self) -> Message:
        flags = b"\x01" if self.accepts else b""
        return Message(Kind.OFFER, MAGIC + varint(1) + self.scheme.descriptor() + string(self.hint) + flags)

    def answer(self, request: Message) -> Message:
        """The answer to any request but Done."""
        reader = BytesIO(request.body)
        if request.kind in (Kind.MORE, Kind.RESTART, Kind.DESCEND) and self.copies_at(read_varint(reader)):
            self.pieces = write_pieces(self.items.values())
            return self.next_piece()
        match request.kind:
            case Kind.START:
                assert reader.read(8) == name_of(self.scheme), "another namespace"
                count = min(read_varint(reader), max(8, min(self.terms.items, self.terms.cells)))
                answer = Message(Kind.CELLS, b"".join(map(varint, self.terms)) + self.cells(count))
            case Kind.MORE:
                answer = Message(Kind.CELLS, self.cells(read_varint(reader)))
            case Kind.RESTART:
                self.mixer, self.position = Mixer(self.scheme.namespace, read_exactly(reader, 32)), 0
                answer = Message(Kind.CELLS, self.cells(read_varint(reader)))
            case Kind.DESCEND:
                levels = read_varint(reader)
                answer = Message(Kind.NODES, b"".join(self.descend(node, levels) for node in read_nodes(reader)))
            case Kind.FETCH:
                self.pieces = write_pieces(self.items[id] for node in read_nodes(reader) for id in self.under(node))
                answer = self.next_piece()
            case Kind.PICK:
                wanted = {read_exactly(reader, ID_BYTES) for _ in range(read_varint(reader))}
                if has_more(reader) or not wanted:
                    wanted |= {id for node in read_nodes(reader) for id in self.under(node)}
                self.pieces = write_pieces(item for id, item in self.items.items() if id in wanted)
                answer = self.next_piece()
            case Kind.NEXT:
                answer = self.next_piece()
            case Kind.GIVE if self.accepts:
                self.given += read_piece(reader.read())[0]
                answer = Message(Kind.TAKEN)
            case _:
                raise AssertionError(f"an unexpected {request.kind.name}")
        assert not has_more(reader), "bytes to spare"
        return answer

    def copies_at(self, price: int) -> bool:
        return sum(map(len, write_pieces(self.items.values()))) <= price

    def next_piece(self) -> Message:
        return Message(Kind.ITEMS, self.pieces.pop(0))

    def cells(self, count: int) -> bytes:
        self.position += count
        return write_sums(self.mixer.cells(self.items, self.position - count, self.position))

    def under(self, node: Node) -> list[bytes]:
        return node.among(self.items, self.first_mixer)

    def descend(self, node: Node, levels: int) -> bytes:
        ids, mixer = self.under(node), self.first_mixer
        if levels == 0 or len(ids) * ID_BYTES <= 2**levels * SUM_BYTES:
            return varint(len(ids) + 1) + b"".join(ids)
        return varint(0) + write_sums([mixer.sum(each.among(ids, mixer)) for each in node.descendants(levels)])
