"""Tries most of cargo-mutants' mutants on one build, since a build for each would take hours.

Each function is given a copy of its body for each of its mutants, behind a switch that the variable MUTANT sets. The
mutants that are caught here, or do not compile, are printed for `cargo mutants --iterate` to pass over. The others,
and those that cannot be switched, are left to it.

Usage, in a copy of the checkout that nothing else uses: screen.py CONFIG
"""

import json
import os
import re
import resource
import signal
import subprocess
import sys
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

# With no mutant chosen, it reports those that a test reaches.
SWITCH = """
#[doc(hidden)]
pub fn is_mutant(number: usize) -> bool {
    use std::{io::Write, sync::{Once, OnceLock}};
    static CHOSEN: OnceLock<Option<usize>> = OnceLock::new();
    static REACHED: [Once; 4096] = [const { Once::new() }; 4096];
    let chosen = *CHOSEN.get_or_init(|| std::env::var("MUTANT").ok()?.parse().ok());
    if chosen.is_none() {
        REACHED[number].call_once(|| writeln!(std::io::stderr(), "reached {number}").unwrap());
    }
    chosen == Some(number)
}

// Gives iterators of two types one type.
type Maybe<I> = core::iter::Flatten<core::option::IntoIter<I>>;
type Either<A, B> = core::iter::Chain<Maybe<A>, Maybe<B>>;
fn either<A: Iterator, B: Iterator<Item = A::Item>>(a: Option<A>, b: Option<B>) -> Either<A, B> {
    a.into_iter().flatten().chain(b.into_iter().flatten())
}
"""
# rustfmt ends a signature's last line with the brace.
SIGNATURE = re.compile(r"^[ \w()]*\bfn .*?\{$", re.MULTILINE | re.DOTALL)
MEMORY = 4 << 30
# Tests that take more seconds than this are left to cargo-mutants.
SLOW = 3


@dataclass(frozen=True)
class Mutant:
    number: int
    name: str
    file: Path
    # What is put around its function's body, each at its offset.
    insertions: tuple[tuple[int, str], ...]


@dataclass
class Test:
    command: list[str]
    folder: Path
    seconds: float = 0
    reaches: frozenset[int] = frozenset()
    catches: int = 0

    def run(self, limit: int, **env: str) -> subprocess.CompletedProcess[bytes]:
        """The limit is on CPU time, so that a busy machine catches no mutant."""
        limits = ["prlimit", f"--cpu={limit}:{limit + 1}", f"--as={MEMORY}", "--core=0"]
        command = [*limits, *self.command]
        return subprocess.run(command, cwd=self.folder, env=os.environ | env, capture_output=True, check=False)

    def fails_with(self, mutant: Mutant) -> bool:
        limit = int(2 + 4 * self.seconds)
        return mutant.number in self.reaches and self.run(limit, MUTANT=str(mutant.number)).returncode != 0


def output(*command: str) -> str:
    return subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout


def switched(number: int, listed: dict[str, Any], source: str) -> Mutant | None:
    """A listed mutant as a branch of its function, unless it is evaluated at compile time."""
    if listed["function"] is None:
        return None
    starts = [0] + [match.end() for match in re.finditer("\n", source)]
    spans = listed["function"]["span"], listed["span"]
    first, last, start, end = (starts[s[e]["line"] - 1] + s[e]["column"] - 1 for s in spans for e in ("start", "end"))
    signature = SIGNATURE.search(source, source.rfind("\n", 0, first) + 1)
    if signature is None or "const fn" in signature[0] or start < signature.end():
        return None
    body = "{" + source[signature.end() : start] + f" {listed['replacement']} " + source[end:last]
    switch = f"\nif crate::is_mutant({number})"
    if "-> impl Iterator" in signature[0]:
        opening = f"{switch} {{ crate::either(Some({body}), None) }} else {{ crate::either(None, Some({{"
        insertions = [(signature.end(), opening), (last - 1, "})) }")]
    else:
        insertions = [(signature.end(), f"{switch} {{ return {body}; }}")]
    return Mutant(number, listed["name"], Path(listed["file"]), tuple(insertions))


def write(file: Path, source: str, mutants: list[Mutant]) -> dict[int, Mutant]:
    """Puts the branches in a file, and says which mutant each of their lines belongs to."""
    text, done = "", 0
    owners: dict[int, Mutant] = {}
    insertions = [(offset, insertion, mutant) for mutant in mutants for offset, insertion in mutant.insertions]
    for offset, insertion, mutant in sorted(insertions, key=lambda entry: entry[0]):
        text += source[done:offset]
        done, first = offset, text.count("\n") + 2
        text += insertion
        owners |= dict.fromkeys(range(first, text.count("\n") + 2), mutant)
    file.write_text(text + source[done:])
    return owners


def build(sources: dict[Path, str], mutants: list[Mutant], arguments: list[str]) -> tuple[list[Mutant], list[Any]]:
    """The mutants that compile, and Cargo's descriptions of the programs that test them."""
    while True:
        owners = {file: write(file, text, [m for m in mutants if m.file == file]) for file, text in sources.items()}
        command = ["cargo", "test", "--no-run", "--message-format=json", *arguments]
        cargo = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=False)
        messages = [json.loads(line) for line in cargo.stdout.splitlines()]
        if cargo.returncode == 0:
            return mutants, [
                message for message in messages if message.get("executable") and message["profile"]["test"]
            ]
        errors = [
            m["message"] for m in messages if m["reason"] == "compiler-message" and m["message"]["level"] == "error"
        ]
        spans = [span for error in errors for span in error["spans"] if span["is_primary"]]
        faulty = {owners.get(Path(span["file_name"]), {}).get(span["line_start"]) for span in spans} - {None}
        if not faulty:
            sys.exit("".join(error["rendered"] for error in errors) + "the build fails, and no mutant is at fault")
        mutants = [mutant for mutant in mutants if mutant not in faulty]


def quick_tests(program: Any, filters: list[str]) -> Iterator[Test]:
    for name in re.findall(r"^(.*): test$", output(program["executable"], "--list", *filters), re.MULTILINE):
        test = Test([program["executable"], "--exact", name], Path(program["manifest_path"]).parent)
        before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
        result = test.run(SLOW)
        test.seconds = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before
        test.reaches = frozenset(map(int, re.findall(rb"reached (\d+)", result.stderr)))
        if result.returncode == 0:
            yield test
        elif result.returncode != -signal.SIGXCPU:
            sys.exit(f"{result.stdout.decode()}{name} fails with no mutant")


def screen(mutants: list[Mutant], tests: list[Test]) -> None:
    """Stops at the first test that fails. Those that have caught most for their time go first."""
    for mutant in mutants:
        tests.sort(key=lambda test: test.seconds / (1 + test.catches))
        catcher = next((test for test in tests if test.fails_with(mutant)), None)
        if catcher:
            catcher.catches += 1
            print(mutant.name, flush=True)
        print(f"caught by {catcher.command[-1]}" if catcher else "SURVIVED", mutant.name, sep="\t", file=sys.stderr)


def main(path: str) -> None:
    config = tomllib.loads(Path(path).read_text())
    listed = json.loads(output("cargo", "mutants", "--list", "--json", "--workspace", "--config", path))
    root = Path(*Path(listed[0]["file"]).parts[:2], "lib.rs")
    originals = {file: file.read_text() for file in {root, *(Path(entry["file"]) for entry in listed)}}
    branches = (switched(number, entry, originals[Path(entry["file"])]) for number, entry in enumerate(listed))
    mutants = [mutant for mutant in branches if mutant]
    try:
        arguments = ["--package", listed[0]["package"], *config["additional_cargo_args"]]
        viable, programs = build(originals | {root: originals[root] + SWITCH}, mutants, arguments)
    finally:
        for file, text in originals.items():
            file.write_text(text)
    print(*(mutant.name for mutant in mutants if mutant not in viable), sep="\n")
    left = len(listed) - len(mutants)
    print(
        f"{len(listed)} mutants: {len(mutants) - len(viable)} do not compile, {left} are not switched", file=sys.stderr
    )
    filters = config["additional_cargo_test_args"][1:]
    screen(viable, [test for program in programs for test in quick_tests(program, filters)])


if __name__ == "__main__":
    main(sys.argv[1])
