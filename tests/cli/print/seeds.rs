//! A range of seeds, and its contact sheet.

use image::imageops::crop_imm;

use crate::support::Folder;

const PLACE: &str = "place --width 200 --height 100 --count 9 --background linen";

#[test]
fn each_seed_gives_what_a_run_of_its_own_gives() {
    let folder = Folder::new();
    let place = format!("{PLACE} --inside field:noise:80 --min-ratio 0.3");
    let run = folder.run(&format!(
        "{place} --seeds 9..12 -o {{seed}}/a.json -o {{seed}}/a.png -o sheet.png --report json"
    ));
    assert_eq!(run.exits(0).json()["seeds"][3]["seed"], "12");
    let sheet = folder.picture("sheet.png");
    for (index, seed) in (0..).zip(9..=12) {
        folder.run(&format!("{place} --seed {seed}")).exits(0);
        assert_eq!(
            folder.text(&format!("{seed}/a.json")),
            folder.text("beans.json")
        );
        let picture = folder.picture("beans.png");
        assert!(folder.picture(&format!("{seed}/a.png")) == picture);

        let (left, top) = (16 + index % 2 * 216, 16 + index / 2 * 138);
        assert!(crop_imm(&sheet, left, top, 200, 100).to_image() == picture);
        let label = crop_imm(&sheet, left, top + 100, 200, 30).to_image();
        assert!(label.pixels().filter(|pixel| pixel[0] < 100).count() > 200);
    }
}

#[test]
fn a_seed_that_falls_short_is_shown_but_not_written() {
    let folder = Folder::new();
    folder
        .run("place --width 90 --height 90 --count 99 --seeds 1..2")
        .exits(1)
        .says("fell short");
    assert!(!folder.path("beans-1.json").exists());
    let sheet = folder.picture("beans.png");
    assert!(
        sheet
            .pixels()
            .any(|pixel| pixel.0 == [0xd0, 0x10, 0x20, 0xff])
    );
}

#[test]
fn a_seed_flag_picks_one_of_a_scenes_seeds_and_colourways_get_a_sheet_each() {
    let folder = Folder::new();
    folder.write(
        "scene.toml",
        "width = 60\nheight = 60\nseeds = '1..2'\noutput = ['{seed}.json', '{colourway}.png']
        [[colourway]]\nname = 'dark'\nbackground = 'black'",
    );
    folder.run("place scene.toml").exits(0);
    assert!(folder.picture("dark.png").width() > 120);
    folder.run("place scene.toml --verify-outputs").exits(0);
    folder.run("place scene.toml --seed 7").exits(0);
    assert_eq!(folder.json("7.json")["seed"], "7");
    assert_eq!(folder.picture("dark.png").width(), 60);
}

#[test]
fn what_several_seeds_cannot_do_is_refused_before_anything_is_written() {
    for (options, message) in [
        (
            "--seeds 1..3 -o {seed}.png -o all.json",
            "put {seed} in its name",
        ),
        ("--seeds 1..3 -o -", "stdout holds one layout"),
        ("--seeds 1..3 --seed 2", "only one of seed and seeds"),
        ("--seeds 3..1", "runs backwards"),
        ("--seeds 12", "such as 1..12"),
        ("--seeds 0..5000", "1000 seeds"),
    ] {
        let folder = Folder::new();
        folder
            .run(&format!("{PLACE} {options}"))
            .exits(2)
            .says(message);
        assert_eq!(std::fs::read_dir(folder.path("")).unwrap().count(), 0);
    }
}
