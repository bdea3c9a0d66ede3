//! Runs that cannot write, or are stopped. Earlier files survive whole, and nothing is left lying about.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use crate::support::Folder;

/// Every file and folder under a folder, with the bytes of each file.
type Snapshot = BTreeMap<PathBuf, Option<Vec<u8>>>;

fn snapshot(folder: &Path) -> Snapshot {
    let mut all = Snapshot::new();
    for path in fs::read_dir(folder)
        .unwrap()
        .map(|entry| entry.unwrap().path())
    {
        if path.is_dir() {
            all.extend(snapshot(&path));
        }
        all.insert(
            path.clone(),
            path.is_file().then(|| fs::read(path).unwrap()),
        );
    }
    all
}

/// A folder with the outputs of an earlier run.
fn used_folder() -> Folder {
    let folder = Folder::new();
    folder
        .run("place --count 5 --width 99 --height 99")
        .exits(0);
    folder
}

#[track_caller]
fn assert_unchanged_by(folder: &Folder, run: impl FnOnce()) {
    let before = snapshot(&folder.path(""));
    run();
    let after = snapshot(&folder.path(""));
    assert!(before == after, "{:?}", after.keys());
}

#[test]
fn one_bad_output_among_several_changes_nothing() {
    let folder = used_folder();
    folder.write("folder.csv/kept.txt", "kept");
    let too_long = format!("{}.csv", "x".repeat(300));
    let cases = [
        ("folder.csv", 3),
        ("beans.json/under.csv", 3),
        (&too_long, 3),
        ("beans.pgn", 2),
        ("bare", 2),
    ];
    for (bad, code) in cases {
        let line =
            format!("place --count 20 -o beans.png -o new/deep/a.tscn -o {bad} -o beans.json");
        assert_unchanged_by(&folder, || drop(folder.run(&line).exits(code).says(bad)));
    }
}

#[test]
fn an_output_that_is_an_input_is_refused() {
    let folder = Folder::with_art();
    folder
        .run("place art/rock.png --count 3 --background art/tree.png -o rocks.json")
        .exits(0);
    for line in [
        "place art/rock.png --count 3 -o art/../art/rock.png",
        "place --count 3 --background art/rock.png -o art/rock.png",
        "place --count 3 --mask art/rock.png -o art/rock.png",
        "render rocks.json -o art/rock.png",
        "render rocks.json -o art/tree.png",
    ] {
        assert_unchanged_by(&folder, || {
            drop(folder.run(line).exits(2).says("also an input"))
        });
    }
}

#[test]
fn missing_art_is_named_and_nothing_is_written() {
    let folder = Folder::with_art();
    folder.run("place art/rock.png --count 3").exits(0);
    fs::remove_file(folder.path("art/rock.png")).unwrap();
    for output in ["beans.png", "a.svg", "a.tscn"] {
        let line = format!("render beans.json -o first.csv -o {output}");
        assert_unchanged_by(&folder, || {
            drop(folder.run(&line).exits(2).says("rock.png"))
        });
    }
}

#[cfg(unix)]
mod unix {
    use std::os::unix::fs::{MetadataExt, PermissionsExt, symlink};
    use std::os::unix::process::{CommandExt, ExitStatusExt};
    use std::process::{Child, Command, Stdio};
    use std::time::Duration;

    use super::*;

    const BEANS: &str = env!("CARGO_BIN_EXE_beans");

    /// Starts a run whose picture takes long to write, and waits until part of it is on the disk.
    fn caught_in_mid_write(folder: &Folder) -> Child {
        let line = "place --count 900 --zoom 30 --compression small -o beans.json -o new/a.csv -o beans.png";
        let mut command = Command::new(BEANS);
        let mut child = command
            .args(line.split(' '))
            .current_dir(folder.path(""))
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        let staged = || {
            let names = fs::read_dir(folder.path(""))
                .unwrap()
                .map(|entry| entry.unwrap().file_name());
            names
                .filter(|name| name.to_string_lossy().ends_with(".tmp"))
                .count()
        };
        // The lock, the layout and the picture.
        while staged() < 3 {
            assert_eq!(child.try_wait().unwrap(), None, "the run ended by itself");
            std::thread::sleep(Duration::from_millis(2));
        }
        child
    }

    #[test]
    fn ctrl_c_or_a_cancelled_job_leaves_the_folder_as_it_was() {
        let folder = used_folder();
        for signal in ["INT", "TERM"] {
            assert_unchanged_by(&folder, || {
                let mut child = caught_in_mid_write(&folder);
                Command::new("sh")
                    .args(["-c", &format!("kill -{signal} {}", child.id())])
                    .status()
                    .unwrap();
                // As a shell shows it.
                let status = child.wait().unwrap();
                assert_eq!(
                    status.signal().map(|signal| 128 + signal).or(status.code()),
                    Some(130)
                );
            });
        }
    }

    #[test]
    fn a_kill_in_mid_write_leaves_earlier_files_whole_and_the_next_run_working() {
        let folder = used_folder();
        let before = snapshot(&folder.path(""));
        let mut child = caught_in_mid_write(&folder);
        child.kill().unwrap();
        child.wait().unwrap();
        let after = snapshot(&folder.path(""));
        assert!(before.iter().all(|(path, bytes)| after[path] == *bytes));
        folder
            .run("place --count 7 -o beans.json -o new/a.csv")
            .exits(0);
        let is_temporary = |path: &&std::path::PathBuf| path.extension() == Some("tmp".as_ref());
        assert!(after.keys().any(|path| is_temporary(&path)));
        assert_eq!(snapshot(&folder.path("")).keys().find(is_temporary), None);
    }

    #[test]
    fn a_full_disk_changes_nothing() {
        let folder = used_folder();
        // A limit on the size of files makes a write fail part-way, as a full disk does.
        let script = "trap '' XFSZ; ulimit -f 40; exec \"$0\" place --count 50 --size 90 -o beans.json -o beans.png";
        assert_unchanged_by(&folder, || {
            let mut command = assert_cmd::Command::new("sh");
            let run = command
                .args(["-c", script, BEANS])
                .current_dir(folder.path(""))
                .assert()
                .code(3);
            assert!(
                String::from_utf8_lossy(&run.get_output().stderr)
                    .contains("cannot write beans.png")
            );
        });
    }

    #[test]
    fn a_folder_or_file_without_permission_changes_nothing() {
        const NOBODY: u32 = 65_534;
        let folder = used_folder();
        folder.write("locked/old.csv", "old");
        // The copy is for a user who may not look into the build folder.
        Command::new("cp")
            .arg(BEANS)
            .arg(folder.path("beans"))
            .status()
            .unwrap();
        for (name, mode) in [
            ("", 0o777),
            ("beans.json", 0o666),
            ("beans.png", 0o444),
            ("locked", 0o555),
        ] {
            fs::set_permissions(folder.path(name), fs::Permissions::from_mode(mode)).unwrap();
        }
        for output in ["locked/new.csv", "beans.png"] {
            let mut command = Command::new(folder.path("beans"));
            command
                .args(["place", "--count", "9", "-o", "beans.json", "-o", output])
                .current_dir(folder.path(""));
            // Permissions do not bind root.
            if folder.path("").metadata().unwrap().uid() == 0 {
                command.uid(NOBODY).gid(NOBODY);
            }
            assert_unchanged_by(&folder, || {
                let run = command.output().unwrap();
                assert_eq!(run.status.code(), Some(3));
                assert!(
                    String::from_utf8_lossy(&run.stderr)
                        .contains(&format!("cannot write {output}"))
                );
            });
        }
        fs::set_permissions(folder.path("locked"), fs::Permissions::from_mode(0o755)).unwrap();
    }

    #[test]
    fn a_pipe_is_not_replaced() {
        let folder = used_folder();
        Command::new("mkfifo")
            .arg(folder.path("pipe.csv"))
            .status()
            .unwrap();
        assert_unchanged_by(&folder, || {
            drop(
                folder
                    .run("place -o beans.png -o pipe.csv")
                    .exits(3)
                    .says("not a file"),
            )
        });
    }

    #[test]
    fn a_link_to_the_scene_is_refused() {
        let folder = Folder::new();
        folder.write("scene.toml", "[[layer]]\ncount = 3\n");
        symlink("scene.toml", folder.path("link.json")).unwrap();
        assert_unchanged_by(&folder, || {
            drop(
                folder
                    .run("place scene.toml -o link.json")
                    .exits(2)
                    .says("also an input"),
            )
        });
    }
}
