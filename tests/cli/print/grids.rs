//! Rows, columns and the order of a grid's sprites.

use std::collections::BTreeMap;

use serde_json::Value;

use crate::support::{Folder, placements, position};

const THREE: &str = "art/tree.png art/rock.png art/bush.png --size 30 --strategy grid";

/// Each row from the top, as the initials of its sprites from the left.
fn rows(layout: &Value) -> Vec<String> {
    let mut rows = BTreeMap::<i64, BTreeMap<i64, char>>::new();
    for placement in placements(layout) {
        let (x, y) = position(placement);
        let initial = placement["sprite"]
            .as_str()
            .unwrap()
            .chars()
            .next()
            .unwrap();
        let row = rows.entry((y / 100.0) as i64).or_default();
        row.insert(x as i64, initial);
    }
    rows.values().map(|row| row.values().collect()).collect()
}

#[test]
fn sprites_alternate_as_they_are_listed() {
    let folder = Folder::with_art();
    let grid = "--width 500 --height 300 --rows 3 --columns 5 --order alternate";
    for more in [
        "",
        "--scale 0.7..1.2 --rotate 0..360",
        "--lattice brick",
        "--wrap",
    ] {
        let layout = folder.place(&format!("{THREE} {grid} {more}"));
        assert_eq!(rows(&layout), ["trbtr", "rbtrb", "btrbt"], "{more}");
    }
    let weighted = "art/tree.png:2 art/rock.png --size 30 --strategy grid";
    assert_eq!(
        rows(&folder.place(&format!("{weighted} {grid}")))[0],
        "ttrtt"
    );
}

#[test]
fn one_side_of_a_grid_holds_for_any_count_and_lattice() {
    let folder = Folder::new();
    let lengths = |options: &str| {
        let options = format!("--width 600 --height 600 --strategy grid {options}");
        Vec::from_iter(rows(&folder.place(&options)).iter().map(String::len))
    };
    assert_eq!(lengths("--rows 2 --count 18"), [9, 9]);
    assert_eq!(lengths("--columns 2 --count 12"), [2; 6]);
    assert_eq!(lengths("--rows 1 --fill --size 50"), [12]);
    assert_eq!(
        lengths("--rows 3 --columns 8 --lattice half-drop --wrap=x"),
        [4; 6]
    );
}

#[test]
fn sprites_alternate_along_a_line() {
    let folder = Folder::with_art();
    folder.write(
        "scene.toml",
        "[[zone]]
        name = 'line'
        path = { points = [[20, 150], [620, 150]], width = 2 }
        [[layer]]
        sprites = ['art/rock.png', 'art/bush.png']
        size = 30
        strategy = 'grid'
        order = 'alternate'
        along = 'line'
        count = 6",
    );
    assert_eq!(rows(&folder.place("scene.toml")), ["rbrbrb"]);
}

#[test]
fn a_grid_that_would_show_its_seam_is_warned_of() {
    let folder = Folder::with_art();
    let run = |options: &str| {
        folder
            .run(&format!("place {THREE} {options} -o -"))
            .exits(0)
    };
    run("--repeat half-drop --rows 3 --columns 4").says("breaks at the seam");
    run("--wrap --rows 4 --columns 4 --order alternate").says("multiples of 3");
    let seamless = run("--repeat half-drop --rows 6 --columns 3 --order alternate");
    assert!(!seamless.stderr.contains("warning"), "{}", seamless.stderr);
}

#[test]
fn what_a_grid_cannot_do_is_refused_by_name() {
    for (options, message) in [
        ("--rows 3", "needs the grid strategy"),
        ("--strategy grid --order alternate --mix", "both deal"),
        ("--order alternate", "needs the grid strategy"),
        (
            "--strategy grid --rows 2 --columns 2 --count 9",
            "together say how many",
        ),
        (
            "--strategy grid --order alternate --each 2",
            "a count in place of `each`",
        ),
    ] {
        let command = format!("place {options}");
        Folder::new().run(&command).exits(2).says(message);
    }
}
