"""Both ends of a session, against each other."""

import pytest

import ecmh
from ecmh import Difference, LiveSet
from ecmh.session import Client, Framing, Offer, Server, abort


def finish(client: Client, server: Server) -> Difference[bytes, bytes] | None:
    request = client.request
    while (answer := server.receive(request)) is not None:
        request = client.receive(answer)
    return client.difference


@pytest.mark.parametrize("guess", [None, 300])
def test_a_client_learns_the_difference_and_pushes(guess: int | None, namespace: ecmh.Namespace) -> None:
    both, ours, theirs = [b"%d" % i for i in range(5000)], [b"ours" * i for i in range(1, 99)], [b"theirs" * 99]
    served = LiveSet(both + theirs, namespace=namespace)
    server = Server(served, hint=b"example", accept_bytes=1 << 20)
    served.add("too late")
    offer = Offer(server.offer)
    assert (offer.hint, offer.accepts_items) == (b"example", True)
    client = Client(LiveSet(both + ours, namespace=namespace), offer, differences=guess, push=True)
    assert finish(client, server) == Difference(ours, theirs)
    assert (server.take_items(), client.namespace) == (ours, namespace)
    assert client.cells > len(ours)


def test_a_client_uses_only_its_own_namespaces(namespace: ecmh.Namespace) -> None:
    offer = Offer(Server(LiveSet(namespace=namespace)).offer)
    with pytest.raises(ecmh.MismatchError, match="beacon values differ"):
        Client(LiveSet(), offer)
    assert offer.new_set().namespaces == [namespace]


def test_an_error_is_passed_on(namespace: ecmh.Namespace) -> None:
    live = LiveSet(["ash"], namespace=namespace)
    server = Server(live)
    client = Client(live, Offer(server.offer))
    with pytest.raises(ecmh.CorruptError) as caught:
        server.receive(b"GET / HTTP/1.1")
    with pytest.raises(ecmh.CorruptError, match="the peer gave up"):
        client.receive(abort(caught.value))
    with pytest.raises(ecmh.CorruptError, match="no message starts with"):
        Framing.client().missing(b"S")


def test_the_applications_own_errors_stay_private() -> None:
    assert b"secret" not in abort(FileNotFoundError("secret.db"))


def test_limits_hold(namespace: ecmh.Namespace) -> None:
    server = Server(LiveSet(map(str, range(5000)), namespace=namespace))
    client = Client(LiveSet(namespace=namespace), Offer(server.offer), limits=ecmh.Limits(bytes=1000))
    with pytest.raises(ecmh.LimitError) as caught:
        finish(client, server)
    assert caught.value.limit == "bytes"
