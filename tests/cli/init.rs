//! `beans init`.

use crate::support::{Folder, placements};

#[test]
fn the_command_that_init_prints_draws_the_starter_without_a_warning() {
    let folder = Folder::new();
    let init = folder.run("init new/meadow").exits(0);
    let next = init
        .stderr
        .lines()
        .find_map(|line| line.strip_prefix("next: beans "))
        .unwrap();
    let place = folder.run(next).exits(0);
    assert!(!place.stderr.contains("warning"), "{}", place.stderr);
    assert_eq!(
        folder.picture("new/meadow/meadow.png").dimensions(),
        (960, 640)
    );

    let layout = folder.json("new/meadow/meadow.json");
    assert!(placements(&layout).len() > 500);
    let art = std::fs::read_dir(folder.path("new/meadow/art")).unwrap();
    assert_eq!(
        layout["sprites"].as_array().unwrap().len(),
        art.count(),
        "every sprite is used"
    );
}

#[test]
fn the_starter_passes_on_other_seeds() {
    let folder = Folder::new();
    folder
        .run("init")
        .exits(0)
        .says("next: beans place scene.toml");
    for seed in 1..=4 {
        folder
            .run(&format!("place scene.toml --seed {seed} -o other.json"))
            .exits(0);
    }
}

#[test]
fn a_file_in_the_way_is_named_and_nothing_is_written() {
    for (taken, other) in [
        ("scene.toml", "art/rock.png"),
        ("art/rock.png", "scene.toml"),
    ] {
        let folder = Folder::new();
        folder.write(taken, "mine");
        folder
            .run("init")
            .exits(2)
            .says(taken)
            .says("already exists");
        assert_eq!(folder.text(taken), "mine");
        assert!(!folder.path(other).exists() && !folder.path("art/birch.png").exists());
    }
}

#[test]
fn other_files_in_the_folder_are_no_hindrance() {
    let folder = Folder::new();
    folder.write("art/mine.png", "mine");
    assert_eq!(folder.run("init . -q").exits(0).stderr, "");
    assert_eq!(folder.text("art/mine.png"), "mine");
}

#[test]
fn a_failed_write_exits_3_and_leaves_no_half_starter() {
    let folder = Folder::new();
    folder.write("art", "a file where the folder should go");
    folder.run("init").exits(3).says("cannot write art");
    assert!(!folder.path("scene.toml").exists());
}

#[cfg(unix)]
#[test]
fn a_dangling_link_is_not_written_through() {
    let folder = Folder::new();
    std::os::unix::fs::symlink("elsewhere.toml", folder.path("scene.toml")).unwrap();
    folder.run("init").exits(2).says("scene.toml");
    assert!(!folder.path("elsewhere.toml").exists());
}

#[cfg(unix)]
#[test]
fn the_next_command_can_be_pasted_whatever_the_folder_is_called() {
    let folder = Folder::new();
    folder
        .run_args(&["init", "Ann's map"])
        .exits(0)
        .says(r"beans place 'Ann'\''s map/scene.toml'");
    folder
        .run("init -- -x")
        .exits(0)
        .says("beans place ./-x/scene.toml");
}
