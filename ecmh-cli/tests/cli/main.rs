//! The `ecmh` binary, run as a user runs it.

mod bad_peers;
mod columns;
#[cfg(unix)]
mod commands;
#[cfg(unix)]
mod directories;
mod drand;
mod habits;
mod inputs;
mod items;
#[cfg(unix)]
mod manual;
mod namespaces;
#[cfg(unix)]
mod outputs;
#[cfg(target_os = "linux")]
mod processes;
mod repair;
#[cfg(target_os = "linux")]
mod rereading;
mod serving;
mod sessions;
mod sketches;
mod stored;
mod tables;

use std::{
    fs,
    io::{BufRead, BufReader},
    path::PathBuf,
    process::{Child, ChildStderr, Command, Stdio},
    time::Duration,
};

use sha2::{Digest, Sha256};
use tempfile::TempDir;

const ECMH: &str = env!("CARGO_BIN_EXE_ecmh");
/// The hash of Bitcoin's first block.
const BEACON: &str = "000000000019d6689c085ae165831e934ff763ae46a2a6c172b3f1b60a8ce26f";
const OTHER_BEACON: &str = "fe290beca10872ef2fb164d2aa4442de4566183ec51c56ff3cd603d930e54fdd";

fn sha256(bytes: impl AsRef<[u8]>) -> String {
    const_hex::encode(Sha256::digest(bytes))
}

/// One line of 64 hex digits for each number.
fn ids(numbers: impl IntoIterator<Item = u32>) -> String {
    numbers.into_iter().map(|number| sha256(number.to_le_bytes()) + "\n").collect()
}

/// What `diff` prints for two lists of lines.
fn expected(left: &str, right: &str) -> String {
    let [left, right] = [left, right].map(|text| std::collections::BTreeSet::from_iter(text.lines()));
    let marked = left.difference(&right).map(|line| ('<', line)).chain(right.difference(&left).map(|line| ('>', line)));
    marked.map(|(mark, line)| format!("{mark} {line}\n")).collect()
}

fn utf16(text: &str, order: fn(u16) -> [u8; 2]) -> Vec<u8> {
    format!("\u{feff}{text}").encode_utf16().flat_map(order).collect()
}

/// A directory to work in.
struct Place(TempDir);

impl Place {
    fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    fn with(files: &[(&str, &str)]) -> Self {
        let place = Self::new();
        files.iter().for_each(|(name, content)| place.write(name, content));
        place
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
    }

    /// Writes a sketch of any items, under any hint.
    fn forge(&self, name: &str, hint: &str, items: &[&[u8]]) {
        let namespace = ecmh::Namespace::new(BEACON.parse().unwrap()).unwrap();
        let mut sketch = ecmh::Sketch::for_differences(&namespace, 10).unwrap();
        sketch.insert_all(items);
        sketch.set_hint(hint.as_bytes()).unwrap();
        self.write(name, sketch.to_bytes().unwrap());
    }

    fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    /// The words of `line` are arguments, with `BEACON` and `ECMH` written out. All that follows `--exec` is one.
    fn command(&self, line: &str) -> Command {
        let line = line.replace("BEACON", BEACON);
        let (words, exec) = line.split_once(" --exec ").map_or((&*line, None), |(words, exec)| (words, Some(exec)));
        let mut command = Command::new(ECMH);
        command.current_dir(self.0.path()).args(words.split_whitespace().map(|word| word.replace("ECMH", ECMH)));
        command.args(exec.iter().flat_map(|exec| ["--exec".into(), exec.replace("ecmh ", &format!("'{ECMH}' "))]));
        command
    }

    fn run(&self, line: &str) -> Ran {
        self.feed(line, "")
    }

    fn feed(&self, line: &str, input: impl Into<Vec<u8>>) -> Ran {
        Ran::of(line, self.command(line), input.into())
    }

    /// Starts `ecmh serve` on a free port of the loopback interface.
    fn serve(&self, arguments: &str) -> Serving {
        Serving::start(self.command(&format!("serve {arguments} --listen 127.0.0.1:0 --public")))
    }
}

struct Serving {
    child: Child,
    log: BufReader<ChildStderr>,
    address: String,
}

impl Serving {
    fn start(mut command: Command) -> Self {
        let mut child = command.stdin(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let mut serving = Serving { log: BufReader::new(child.stderr.take().unwrap()), child, address: String::new() };
        serving.address = serving.next_line().strip_prefix("listening on ").unwrap().trim().into();
        serving
    }

    /// The next line of the log that reports a failure.
    fn next_failure(&mut self) -> String {
        std::iter::repeat_with(|| self.next_line()).find(|line| !line.starts_with("client ")).unwrap()
    }

    fn next_line(&mut self) -> String {
        let mut line = String::new();
        self.log.read_line(&mut line).unwrap();
        line
    }
}

impl Drop for Serving {
    fn drop(&mut self) {
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}

struct Ran {
    line: String,
    status: Option<i32>,
    stdout: Vec<u8>,
    stderr: String,
}

impl Ran {
    fn of(line: &str, command: Command, input: Vec<u8>) -> Self {
        let mut command = assert_cmd::Command::from_std(command);
        let output = command.write_stdin(input).timeout(Duration::from_secs(120)).output().unwrap();
        let stderr = String::from_utf8(output.stderr).unwrap();
        Self { line: line.into(), status: output.status.code(), stdout: output.stdout, stderr }
    }

    #[track_caller]
    fn bytes(&self) -> &[u8] {
        assert_eq!(self.status, Some(0), "ecmh {}: {}", self.line, self.stderr);
        &self.stdout
    }

    #[track_caller]
    fn text(&self) -> &str {
        str::from_utf8(self.bytes()).unwrap()
    }

    #[track_caller]
    fn json(&self) -> serde_json::Value {
        serde_json::from_slice(self.bytes()).unwrap()
    }

    /// A figure of `--stats`.
    #[track_caller]
    fn stat(&self, name: &str) -> u64 {
        let value = self.stderr.lines().find_map(|line| line.strip_prefix(name)?.strip_prefix(": "));
        value.unwrap_or_else(|| panic!("no {name} in {}", self.stderr)).parse().unwrap()
    }

    /// Checks the status, that nothing was printed, and that the message has all these parts.
    #[track_caller]
    fn fails(&self, status: i32, parts: &[&str]) {
        let named = parts.iter().all(|part| self.stderr.contains(part));
        let as_expected = self.status == Some(status) && self.stdout.is_empty() && named;
        assert!(as_expected, "ecmh {} gave {:?}: {}", self.line, self.status, self.stderr);
    }
}

#[test]
fn help_and_completions_name_every_command() {
    let place = Place::new();
    for line in ["--help", "completions bash", "completions fish", "completions powershell", "completions zsh"] {
        let ran = place.run(line);
        for command in ["sketch", "diff", "serve", "sync", "merge", "digest", "namespace", "verify", "inspect"] {
            assert!(ran.text().contains(command), "{line} lacks {command}");
        }
    }
    assert!(place.run("sketch --help").text().contains("2^52"));
    assert!(!place.run("digest --help").text().contains("--inline"));
}

#[test]
fn bad_usage_exits_with_2() {
    let place = Place::with(&[("a", "x\n")]);
    for (line, part) in [
        ("sketch a -o s", "--cells"),
        ("sketch a --cells 0 -o s", "--cells"),
        ("sketch a --cells 5 --diffs 5 -o s", "--diffs"),
        ("sketch a --cells 5 -o s --beacon 12", "64"),
        ("sketch a --cells 5 -o s --inline 99999", "inline"),
        ("sketch missing --cells 5 -o s", "missing"),
        ("inspect .", "cannot read"),
        ("diff - -", "once"),
        ("diff a a --format raw", "--width"),
        ("diff a a --format hex --width 4", "--width"),
        ("diff a a --threads 0", "--threads"),
        ("digest a", "--beacon"),
        ("serve - --stdio", "standard input"),
        ("serve a --public --listen nonsense", "HOST:PORT"),
        ("serve a --stdio --redraw 5", "--redraw"),
        ("serve missing", "missing"),
        ("sync a", "ADDR"),
        ("diff a a --delimiter ; --format hex", "--delimiter"),
        ("diff a a --delimiter ;;", "one ASCII character"),
        ("sync a nonsense", "HOST:PORT"),
        ("sync a --timeout 0 --exec true", "seconds"),
        ("inspect a", "sketch"),
    ] {
        place.run(line).fails(2, &[part]);
    }
    assert!(!place.path("s").exists());
    let output = place.command("diff a a").env("ECMH_BACKEND", "abacus").output().unwrap();
    assert_eq!(output.status.code(), Some(2));
}
