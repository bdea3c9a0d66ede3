//! The scenes in `examples/`, whose outputs are the README's gallery.

use crate::support::{Folder, Run, binary, repo};

/// Runs an example in a scratch copy, and expects its committed outputs.
fn is_current(name: &str, scene: &str) {
    let folder = Folder::new();
    folder.copy(&repo(&format!("examples/{name}")), ".");
    let run = folder.run(&format!("place {scene}.toml --verify-outputs"));
    assert_eq!(
        run.code,
        Some(0),
        "if layouts were meant to change, run `make gallery`\n{}",
        run.stderr
    );
    assert!(!run.stderr.contains("warning"), "{}", run.stderr);
}

#[test]
fn the_glade_is_current() {
    is_current("glade", "scene");
}

#[test]
fn the_fabric_is_current() {
    is_current("fabric", "scene");
}

#[test]
fn the_platforms_are_current() {
    is_current("platforms", "scene");
}

#[test]
fn the_shape_is_current() {
    is_current("shape", "scene");
}

#[test]
fn the_citrus_is_current() {
    is_current("citrus", "scene");
}

#[test]
fn the_packed_fabric_is_current() {
    is_current("fabric", "packed");
}

#[test]
fn the_packed_shape_is_current() {
    is_current("shape", "packed");
}

#[test]
fn the_village_is_current() {
    is_current("village", "scene");
}

#[test]
fn the_cave_is_current() {
    is_current("cave", "scene");
}

#[test]
fn the_wreath_is_current() {
    is_current("wreath", "scene");
}

#[test]
#[cfg(unix)]
fn the_camps_pass_their_own_gate() {
    let folder = Folder::new();
    folder.copy(&repo("examples/camps"), "camps");
    folder.copy(&repo("examples/village/art"), "village/art");
    let script = format!(
        "beans() {{ \"$BEANS\" \"$@\"; }}\n{}",
        folder.text("camps/ci.sh")
    );
    let mut shell = assert_cmd::Command::new("sh");
    shell.args(["-c", &script]).env("BEANS", binary());
    let run = Run::of(shell.current_dir(folder.path("camps"))).exits(0);
    assert!(!run.stderr.contains("warning"), "{}", run.stderr);
}
