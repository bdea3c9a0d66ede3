//! Signals that arrive while beans waits for an input.
#![cfg(unix)]

use std::fs::{self, File};
use std::io::{BufRead, BufReader, Write};
use std::os::unix::process::ExitStatusExt;
use std::path::PathBuf;
use std::process::{Command, ExitStatus, Stdio};

use crate::support::{Folder, binary, repo};

/// A sprite that keeps its reader waiting.
fn pipe(folder: &Folder) -> PathBuf {
    let pipe = folder.path("pipe.png");
    let made = Command::new("mkfifo").arg(&pipe).status();
    assert!(made.unwrap().success());
    pipe
}

/// Sends `signal` to a run that `launcher` starts, and lets it read its sprite if it is to survive.
fn signalled(folder: &Folder, launcher: &str, signal: &str, survives: bool) -> ExitStatus {
    let pipe = pipe(folder);
    let mut child = Command::new(launcher)
        .arg(binary())
        .args(["place", "pipe.png", "--count", "3", "-o", "out.json"])
        .current_dir(folder.path(""))
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    // This returns once beans has opened the other end.
    let mut input = File::options().write(true).open(&pipe).unwrap();
    let kill = format!("kill -{signal} {}", child.id());
    assert!(
        Command::new("sh")
            .args(["-c", &kill])
            .status()
            .unwrap()
            .success()
    );
    if survives {
        let sprite = fs::read(repo("fixtures/sprites/rock.png")).unwrap();
        input.write_all(&sprite).unwrap();
        drop(input);
    }
    child.wait().unwrap()
}

#[test]
fn ctrl_c_ends_the_run_by_its_signal_so_that_a_shell_loop_ends_too() {
    let folder = Folder::new();
    assert_eq!(signalled(&folder, "env", "INT", false).signal(), Some(2));
    assert!(!folder.path("out.json").exists());
}

#[test]
fn a_run_under_nohup_survives_a_hang_up() {
    let folder = Folder::new();
    assert_eq!(signalled(&folder, "nohup", "HUP", true).code(), Some(0));
    assert!(folder.path("out.json").exists());
}

#[test]
#[cfg(target_os = "linux")]
fn a_terminal_shows_what_a_long_run_is_doing_and_ctrl_c_ends_it() {
    let folder = Folder::new();
    pipe(&folder);
    // The limit ends a run that shows nothing, which would wait for ever.
    let line = "timeout --foreground 60 \"$BEANS\" place pipe.png -o out.json";
    let mut terminal = Command::new("script")
        .args(["--quiet", "--return", "--command", line, "/dev/null"])
        .env("BEANS", binary())
        .env("TERM", "xterm")
        .current_dir(folder.path(""))
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let mut frames = BufReader::new(terminal.stdout.take().unwrap()).split(b'\r');
    assert!(frames.any(|frame| String::from_utf8_lossy(&frame.unwrap()).contains("reading")));
    terminal.stdin.as_ref().unwrap().write_all(b"\x03").unwrap();
    assert_eq!(terminal.wait().unwrap().code(), Some(128 + 2));
}
