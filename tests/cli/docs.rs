//! The manual stays true: its commands run and print what it shows, and its links lead somewhere.

use std::fs;
use std::path::PathBuf;
use std::process::{Command, Output};

use serde_json::json;

use crate::support::{Folder, binary, repo};

fn pages() -> Vec<PathBuf> {
    let docs = fs::read_dir(repo("docs"))
        .unwrap()
        .map(|entry| entry.unwrap().path());
    docs.filter(|path| path.extension().is_some_and(|ext| ext == "md"))
        .chain([repo("README.md")])
        .collect()
}

/// The fenced blocks of a page that are in this language.
pub fn blocks(page: &str, language: &str) -> Vec<String> {
    let fenced = page.split("```").skip(1).step_by(2);
    fenced
        .filter_map(|block| {
            block
                .strip_prefix(language)?
                .strip_prefix('\n')
                .map(String::from)
        })
        .collect()
}

#[test]
fn every_link_leads_to_a_file() {
    for page in pages() {
        let text = fs::read_to_string(&page).unwrap();
        let targets = text
            .split("](")
            .skip(1)
            .filter_map(|rest| rest.split([')', '#']).next());
        for target in targets.filter(|target| !target.contains("://")) {
            assert!(
                page.with_file_name(target).exists(),
                "{}: {target}",
                page.display()
            );
        }
    }
}

#[test]
fn the_scene_in_the_manual_runs() {
    let folder = Folder::with_art();
    folder.write(
        "scene.toml",
        &blocks(&fs::read_to_string(repo("docs/scenes.md")).unwrap(), "toml")[0],
    );
    folder
        .run("place scene.toml")
        .exits(0)
        .says("stones: placed 150 of 150");
}

/// A project with the files that the manual speaks of. `meadow.json` has one sprite dragged onto another.
fn project() -> Folder {
    let folder = Folder::with_art();
    folder.copy(&repo("fixtures/sprites"), "game/art/trees");
    folder.copy(&repo("fixtures/maps"), ".");
    folder.copy(&repo("examples/citrus/motifs.svg"), "motifs.svg");
    folder.write(
        "level.tmx",
        folder
            .text("level.tmx")
            .replace("\"40\"", "\"400\"")
            .replace("\"80\"", "\"800\""),
    );
    folder.run("init levels").exits(0);
    folder.run("place levels/scene.toml").exits(0);
    let mut layout = folder.place("levels/scene.toml");
    (layout["placements"][1]["x"], layout["placements"][1]["y"]) = (json!(700), json!(625));
    folder.write("meadow.json", layout.to_string());
    folder
}

fn shell(folder: &Folder, script: &str) -> Output {
    let script = format!("beans() {{ \"$BEANS\" \"$@\"; }}\nexec 2>&1\n{script}");
    Command::new("sh")
        .args(["-ec", &script])
        .env("BEANS", binary())
        .current_dir(folder.path(""))
        .output()
        .unwrap()
}

#[test]
#[cfg(unix)]
fn the_commands_in_the_manual_run_and_print_what_it_shows() {
    let mut ran = 0;
    for page in pages() {
        let text = fs::read_to_string(&page)
            .unwrap()
            .replace("cargo run --release --", "beans");
        for block in blocks(&text, "sh")
            .iter()
            .filter(|block| block.lines().any(|line| line.starts_with("beans ")))
        {
            let script: Vec<_> = block
                .lines()
                .filter(|line| !line.starts_with("make ") && !line.starts_with("beans studio"))
                .collect();
            let output = shell(&project(), &script.join("\n"));
            assert!(
                output.status.success(),
                "{block}\n{}",
                String::from_utf8_lossy(&output.stdout)
            );
            ran += 1;
        }
        for block in blocks(&text, "console") {
            let (command, shown) = block.strip_prefix("$ ").unwrap().split_once('\n').unwrap();
            assert_eq!(
                String::from_utf8(shell(&project(), command).stdout).unwrap(),
                shown
            );
            ran += 1;
        }
    }
    assert!(ran >= 10, "{ran}");
}
