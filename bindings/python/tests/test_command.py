"""Exchanges with the `ecmh` command, in both directions."""

import socket
import subprocess
from pathlib import Path
from typing import Any

import pytest

import ecmh

OURS, THEIRS = [f"line {i}" for i in range(2000)], [f"line {i}" for i in range(1, 2001)]


@pytest.fixture
def file(tmp_path: Path) -> Path:
    (tmp_path / "theirs.txt").write_text("\n".join(THEIRS + THEIRS[:1]))
    return tmp_path / "theirs.txt"


@pytest.fixture
def readme(examples: list[str]) -> dict[str, Any]:
    """What the README defines for sessions over streams."""
    scope: dict[str, Any] = {"ecmh": ecmh}
    exec(next(example for example in examples if "def serve" in example), scope)
    return scope


def run(*arguments: str | Path) -> bytes:
    return subprocess.run(arguments, check=True, stdout=subprocess.PIPE).stdout


def test_sketches_and_digests(command: Path, file: Path) -> None:
    written = run(command, "sketch", file, "--diffs", "20", "-o", "-")
    theirs = ecmh.Sketch.from_bytes(written)
    assert theirs.diff_items(OURS) == ecmh.Difference([b"line 2000"], [b"line 0"])
    assert bytes(ecmh.Sketch.build(THEIRS, differences=20, namespace=theirs.namespace, hint=b"lines")) == written

    ours = file.with_name("ours.sketch")
    ours.write_bytes(bytes(ecmh.Sketch.build(OURS, differences=20, namespace=theirs.namespace)))
    assert run(command, "diff", ours, file) == b"< line 0\n> line 2000\n"
    digest = ecmh.Digest(THEIRS + THEIRS[:1], namespace=theirs.namespace)
    assert run(command, "digest", file, "--namespace", ours).decode() == digest.hex() + "\n"


@pytest.mark.parametrize("flag", ["--multiset", "--format=csv", "--key=line 1"])
def test_items_that_the_command_rewrote_are_refused(flag: str, command: Path, file: Path) -> None:
    theirs = ecmh.Sketch.from_bytes(run(command, "sketch", file, flag, "--diffs", "20", "-o", "-"))
    with pytest.raises(ecmh.MismatchError, match="rewrote"):
        theirs.diff_items(OURS)


def test_the_command_serves(command: Path, file: Path, readme: dict[str, Any]) -> None:
    near, far = socket.socketpair()
    with (
        near,
        far,
        subprocess.Popen([command, "serve", "--stdio", file], stdin=far.fileno(), stdout=far.fileno()) as it,
    ):
        near.settimeout(60)
        assert readme["sync"](near, OURS) == ecmh.Difference([b"line 0"], [b"line 2000"])
    assert it.returncode == 0


def test_the_command_syncs(command: Path, file: Path, readme: dict[str, Any]) -> None:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.settimeout(60)
        address = f"127.0.0.1:{listener.getsockname()[1]}"
        with subprocess.Popen([command, "sync", file, address], stdout=subprocess.PIPE) as client:
            with listener.accept()[0] as connection:
                readme["serve"](connection, ecmh.LiveSet(OURS))
            assert client.communicate()[0] == b"< line 2000\n> line 0\n"
    assert client.returncode == 0
