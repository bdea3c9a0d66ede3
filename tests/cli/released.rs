//! This build against a released one, which `BEANS_RELEASED` names. `make test-released` builds that and runs this.

use std::env;
use std::path::PathBuf;

use serde_json::Value;

use crate::handmade::Dice;
use crate::random_scenes::{folder_for_scenes, scene};
use crate::support::{Folder, Run, binary};

/// One build, in a folder of its own.
struct Build {
    binary: PathBuf,
    folder: Folder,
}

/// What a program can read of one run.
#[derive(Debug, PartialEq)]
struct Answer {
    code: Option<i32>,
    report: Value,
}

impl Build {
    fn new(binary: PathBuf) -> Self {
        Self {
            binary,
            folder: folder_for_scenes(),
        }
    }

    fn answer(&self, line: &str) -> Answer {
        let mut command = assert_cmd::Command::new(&self.binary);
        command
            .current_dir(self.folder.path(""))
            .args(line.split(' '))
            .args(["--report", "json"]);
        let run = Run::of(&mut command);
        let mut report = run.json();
        remove_what_may_change(
            &mut report,
            self.folder.text("scene.toml").contains("\nmask ="),
        );
        Answer {
            code: run.code,
            report,
        }
    }

    fn bytes(&self, name: &str) -> Vec<u8> {
        std::fs::read(self.folder.path(name)).unwrap()
    }
}

/// Warnings and messages are for people, 1.0 knew no paper and nudged nothing, and a release may do its work in fewer steps.
/// 1.0 gave a wrong coverage under a mask.
fn remove_what_may_change(report: &mut Value, has_mask: bool) {
    report["warnings"].take();
    report["paper"].take();
    for fault in report["faults"].as_array_mut().into_iter().flatten() {
        fault["message"].take();
    }
    for layer in report["layers"].as_array_mut().into_iter().flatten() {
        layer["stats"].take();
        layer["nudged"].take();
        layer["packed_may_fit"].take();
        if has_mask {
            layer["coverage"].take();
        }
    }
}

/// `fix --drop` notes what a layer has lost, which 1.0 did not.
fn without_missing(file: Vec<u8>) -> Vec<u8> {
    let Ok(text) = std::str::from_utf8(&file) else {
        return file;
    };
    let mut parts = text.split(", \"missing\": ");
    let first = parts.next().unwrap_or_default();
    let rest = parts.map(|part| part.trim_start_matches(|letter: char| letter.is_ascii_digit()));
    std::iter::once(first)
        .chain(rest)
        .collect::<String>()
        .into_bytes()
}

/// Runs one command in both builds, which must answer alike and write the same `outputs`.
fn assert_alike([this, released]: &[Build; 2], line: &str, outputs: &[&str], scene: &str) {
    assert_eq!(this.answer(line), released.answer(line), "{line}\n{scene}");
    for output in outputs {
        assert!(
            without_missing(this.bytes(output)) == released.bytes(output),
            "{output} differs after {line}\n{scene}"
        );
    }
}

#[test]
#[ignore = "needs a released build"]
fn random_scenes_give_the_bytes_that_they_gave() {
    let count: u64 = env::var("BEANS_SCENES").unwrap().parse().unwrap();
    let first = env::var("BEANS_FIRST_SCENE").map_or(0, |first| first.parse().unwrap());
    let builds = [binary(), env::var_os("BEANS_RELEASED").unwrap().into()].map(Build::new);
    let write = |name: &str, text: &str| {
        builds
            .iter()
            .for_each(|build| build.folder.write(name, text))
    };
    for seed in first..count {
        let scene = scene(seed);
        write("scene.toml", &scene);
        assert_alike(
            &builds,
            "place scene.toml --partial -o a.json -o a.png",
            &["a.json", "a.png"],
            &scene,
        );

        let mut layout = builds[0].folder.json("a.json");
        Dice::new(seed).disturb(&mut layout, 3.0);
        write("disturbed.json", &layout.to_string());
        assert_alike(&builds, "check disturbed.json", &[], &scene);
        assert_alike(
            &builds,
            "query disturbed.json --ray=-50,10,700,400 --radius 6",
            &[],
            &scene,
        );
        assert_alike(
            &builds,
            "fix disturbed.json --drop --partial -o fixed.json",
            &["fixed.json"],
            &scene,
        );
        assert_alike(
            &builds,
            "place scene.toml --keep disturbed.json --partial -o kept.json",
            &["kept.json"],
            &scene,
        );
    }
}
