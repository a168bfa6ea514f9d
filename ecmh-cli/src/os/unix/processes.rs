//! Running a shell command, and ending all that it started.
//!
//! A process group of its own would make that one call. But only the terminal's foreground group may read from it, so
//! ssh could not ask for a password. The command therefore stays in our group, and is found by descent.

use std::{
    collections::BTreeSet,
    io,
    process::{Child, Command},
    sync::{
        Mutex,
        atomic::{AtomicBool, Ordering::Relaxed},
        mpsc::Sender,
    },
    thread,
    time::Duration,
};

use nix::{
    sys::{
        signal::{Signal, kill},
        wait::{WaitPidFlag, waitpid},
    },
    unistd::Pid,
};
use signal_hook::{
    consts::{SIGHUP, SIGINT, SIGTERM},
    iterator::Signals,
    low_level::emulate_default_handler,
};

/// The system's shell, about to run a command.
pub fn shell(command: &str) -> Command {
    let mut shell = Command::new("/bin/sh");
    shell.args(["-c", command]);
    shell
}

/// The same, but a pipeline fails if any of its commands does.
///
/// POSIX has had `pipefail` only since 2024. Where `sh` is an older dash, bash stands in for it. Its options
/// make it read no start-up file, and treat braces, `echo` and `set -e` as dash does. With `--posix` beside `xpg_echo`,
/// `echo -n` would print its flag.
pub fn strict_shell(command: &str) -> Command {
    let mut shell = shell(
        r#"for shell in /bin/sh 'bash --norc -p +B -O xpg_echo -O inherit_errexit'; do
            $shell -o pipefail -c : 2>/dev/null && exec $shell -o pipefail -c "$0"
        done
        exec /bin/sh -c "$0""#,
    );
    shell.arg(command);
    shell
}

/// Those of this process, once it has started one. Whoever holds the lock is ending them.
static DESCENDANTS: Mutex<Option<Descendants>> = Mutex::new(None);

/// Whether SIGHUP has a meaning other than the end.
static HEARS_HANGUPS: AtomicBool = AtomicBool::new(false);

/// Starts a child. It and all that it starts are ended by [`end_descendants`], or by a signal that ends this process.
pub fn start(command: &mut Command) -> io::Result<Child> {
    let mut descendants = DESCENDANTS.lock().expect("no thread panics");
    if descendants.is_none() {
        *descendants = Some(Descendants::watch()?);
    }
    command.spawn()
}

pub fn end_descendants() {
    DESCENDANTS.lock().expect("no thread panics").iter().for_each(Descendants::end_all);
}

/// Sends a message at each SIGHUP. To be called before any child is started.
pub fn on_hangup(sender: Sender<()>) -> io::Result<()> {
    let mut signals = Signals::new([SIGHUP])?;
    HEARS_HANGUPS.store(true, Relaxed);
    crate::os::spawn(Box::new(move || signals.forever().for_each(|_| _ = sender.send(()))))
}

/// Whether a signal would end this process, as it does not under `nohup` or in a script's background. Safe code cannot
/// ask, but a child inherits what is ignored.
fn is_fatal(signal: i32) -> bool {
    shell(&format!("kill -{signal} $$")).status().is_ok_and(|exit| !exit.success())
}

/// The processes that descend from this one, through children that it starts from now on.
struct Descendants {
    /// A shell can leave us children of its own, for `<(COMMAND)`.
    inherited: BTreeSet<Pid>,
}

impl Descendants {
    fn watch() -> io::Result<Self> {
        // A process whose parent has ended then becomes our child, and cannot slip away.
        #[cfg(target_os = "linux")]
        nix::sys::prctl::set_child_subreaper(true)?;
        let ends = [SIGTERM, SIGINT].into_iter().chain((!HEARS_HANGUPS.load(Relaxed)).then_some(SIGHUP));
        let mut signals = Signals::new(ends.filter(|&signal| signal == SIGTERM || is_fatal(signal)))?;
        crate::os::spawn(Box::new(move || {
            let signal = signals.forever().next().expect("nothing closes it");
            // The lock is kept, so that no other thread takes the end of a child for a failure of its own.
            let descendants = DESCENDANTS.lock().expect("no thread panics");
            descendants.iter().for_each(Self::end_all);
            let _ = emulate_default_handler(signal);
        }))?;
        let children = parents().into_iter().filter(|&(_, parent)| parent == Pid::this());
        Ok(Self { inherited: children.map(|(child, _)| child).collect() })
    }

    /// Each is first asked to go, which lets ssh restore the terminal. One that we may not signal is given up on.
    fn end_all(&self) {
        let mut doomed = BTreeSet::new();
        for round in 0..100 {
            let asked = doomed.clone();
            self.update(&mut doomed);
            if doomed.is_empty() {
                return;
            }
            for &process in &doomed {
                if round >= 25 {
                    let _ = kill(process, Signal::SIGKILL);
                } else if !asked.contains(&process) {
                    let _ = kill(process, Signal::SIGTERM);
                }
            }
            thread::sleep(Duration::from_millis(20));
            doomed
                .retain(|&process| !waitpid(process, Some(WaitPidFlag::WNOHANG)).is_ok_and(|end| end.pid().is_some()));
        }
    }

    /// Drops the processes that have gone, and adds our new children and all the descendants of those that are known.
    fn update(&self, known: &mut BTreeSet<Pid>) {
        let parents = parents();
        known.retain(|process| parents.iter().any(|(listed, _)| listed == process));
        loop {
            let before = known.len();
            for &(process, parent) in &parents {
                if known.contains(&parent) || parent == Pid::this() && !self.inherited.contains(&process) {
                    known.insert(process);
                }
            }
            if known.len() == before {
                return;
            }
        }
    }
}

/// Each process that can be seen, with its parent.
#[cfg(target_os = "linux")]
fn parents() -> Vec<(Pid, Pid)> {
    let read = |entry: std::fs::DirEntry| {
        let process = entry.file_name().to_str()?.parse().ok()?;
        let stat = std::fs::read(entry.path().join("stat")).ok()?;
        // The name can hold any bytes, and ends at the last parenthesis. The state and the parent follow.
        let fields = str::from_utf8(stat.rsplit(|&byte| byte == b')').next()?).ok()?;
        Some((Pid::from_raw(process), Pid::from_raw(fields.split_whitespace().nth(1)?.parse().ok()?)))
    };
    std::fs::read_dir("/proc").into_iter().flatten().flatten().filter_map(read).collect()
}

/// Each process that can be seen, with its parent.
#[cfg(not(target_os = "linux"))]
fn parents() -> Vec<(Pid, Pid)> {
    let ps =
        Command::new("/bin/ps").args(["-A", "-o", "pid=", "-o", "ppid="]).stdout(std::process::Stdio::piped()).spawn();
    let Ok((ps, Ok(output))) = ps.map(|ps| (ps.id(), ps.wait_with_output())) else { return Vec::new() };
    let read = |line: &str| {
        let mut numbers = line.split_whitespace().map(|number| number.parse().ok().map(Pid::from_raw));
        Some((numbers.next()??, numbers.next()??)).filter(|(process, _)| process.as_raw() as u32 != ps)
    };
    String::from_utf8_lossy(&output.stdout).lines().filter_map(read).collect()
}
