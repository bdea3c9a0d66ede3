use std::path::Path;

use proptest::prelude::*;

use crate::error::{Error, Result};
use crate::files::Text;
use crate::layout::Layout;

const SAVED: &str = include_str!("../../../fixtures/layouts/every-field.json");

fn parse(text: &str) -> Result<Layout> {
    Layout::parse(&Text::decode(Path::new("a.json"), text.into()))
}

fn written(layout: &Layout) -> String {
    let mut bytes = Vec::new();
    layout.write_json(Path::new(""), &mut bytes).unwrap();
    String::from_utf8(bytes).unwrap()
}

#[test]
fn every_field_known_or_not_is_written_back_as_it_was() {
    assert_eq!(written(&parse(SAVED).unwrap()), SAVED);
}

#[test]
fn key_order_spacing_and_unicode_form_change_nothing() {
    // serde_json would respell these two numbers.
    let saved = SAVED
        .replace("123456789012345678901234567890", "1")
        .replace("1.50", "1.5");
    let mut sorted: serde_json::Value = serde_json::from_str(&saved).unwrap();
    sorted.sort_all_objects();
    let variants = [
        sorted.to_string(),
        format!("{sorted:#}").replace('\n', "\r\n"),
        saved.replacen('ê', "e\\u0302", 1),
        saved
            .replace("\"width\": 400", "\"width\": 4.0e2")
            .replace("#a03c2e", "rgb(160 60 46)"),
        saved.replace(
            "\"flip_x\": true",
            "\"flip_x\": true, \"tint\": null, \"pinned\": false, \"zones\": []",
        ),
    ];
    for variant in variants {
        assert_eq!(written(&parse(&variant).unwrap()), saved);
    }
}

#[test]
fn lines_keep_their_tags_and_fields_across_many_chunks() {
    let start = SAVED.find("    {\"layer\": \"beans\", \"sprite\"").unwrap();
    let line = SAVED[start..].lines().next().unwrap();
    let lines = (0..40_000).map(|loot| line.replace("3}", &format!("{loot}}}")) + "\n");
    let long = SAVED[..start].replace("\"placed\": 2", "\"placed\": 40002")
        + &lines.collect::<String>()
        + &SAVED[start..];
    assert!(written(&parse(&long).unwrap()) == long);
}

#[test]
fn kept_placements_carry_their_fields_to_their_new_places() {
    let earlier = parse(SAVED).unwrap();
    let mut layout = Layout::new(
        earlier.setup.clone(),
        vec![earlier.placements[1], earlier.placements[1]],
    );
    layout.inherit(&earlier, &[1]);
    let text = written(&layout);
    let loot = text
        .lines()
        .filter(|line| line.contains("\"rotation\""))
        .map(|line| line.contains("my_loot"));
    assert_eq!(loot.collect::<Vec<_>>(), [true, false]);
    assert!(text.contains("my_editor"));
}

#[test]
fn the_view_shows_names_rather_than_indices() {
    let layout = parse(SAVED).unwrap();
    let bean = layout.placements().nth(1).unwrap();
    assert_eq!(
        (bean.layer, bean.sprite, bean.x, bean.pinned),
        ("beans", "bean", 110.25, true)
    );
    assert_eq!((bean.tint, bean.zones), (Some([160, 60, 46]), vec!["camp"]));
    assert_eq!(layout.placement(3), None);
}

#[test]
fn each_mistake_is_named_with_its_line() {
    let cases = [
        ("\"version\": 1", "\"version\": 3", 3, "from a newer beans"),
        (
            "\"sprite\": \"chêne\"",
            "\"sprite\": \"chene\"",
            30,
            "unknown sprite `chene`; did you mean `chêne`?",
        ),
        ("[\"road\"]", "[\"raod\"]", 13, "did you mean `road`?"),
        (
            "\"x\": 250",
            "\"x\": 1e999",
            32,
            "a number from -10000000 to 10000000",
        ),
        ("\"x\": 250", "\"x\": NaN", 32, "expected a number"),
        (
            "\"x\": 250",
            "\"x\": 250, \"x\": 3",
            32,
            "`x` is given twice",
        ),
        ("\"x\": 250, ", "", 32, "`x` is missing"),
        (
            "\"scale\": 1.08",
            "\"scale\": 0",
            30,
            "expected a number from",
        ),
        ("\"scale\": 1.08", "\"scale\": 1e6", 30, "past the limit"),
        ("\"width\": 400", "\"width\": 400.5", 5, "whole number"),
        (
            "\"width\": 400",
            "\"widht\": 400",
            5,
            "is `widht` meant to be it?",
        ),
        (
            "\"radius\": 10, \"my_mask\"",
            "\"radius\": 0, \"my_mask\"",
            8,
            "has no size",
        ),
        ("\"capsule\"", "\"capsul\"", 16, "did you mean `capsule`?"),
        (
            "\"name\": \"field\"",
            "\"name\": \"camp\"",
            26,
            "used twice",
        ),
        ("[140, 180], ", "", 21, "three points"),
        ("3333}", "3333},", 32, "no comma"),
        (
            "\"flip_x\": true},\n",
            "\"flip_x\": true},\n<<<<<<< HEAD\n",
            31,
            "merge conflict",
        ),
        (
            "\"sprites\": [\n",
            "\"sprites\": [\n<<<<<<< HEAD\n",
            8,
            "merge conflict",
        ),
    ];
    for (right, wrong, line, words) in cases {
        match parse(&SAVED.replacen(right, wrong, 1)) {
            Err(Error::Mistake { place, reason }) => {
                assert!(place.line == line && reason.contains(words), "{reason}")
            }
            other => panic!("{wrong} gave {other:?}"),
        }
    }
}

#[test]
fn a_newer_version_is_named_even_if_its_placements_are_strange() {
    let newer = r#"{"placements": [[1, 2]], "format": "beans-layout", "version": 7}"#;
    assert!(parse(newer).unwrap_err().to_string().contains("version 7"));
}

#[test]
fn a_file_cut_anywhere_is_called_truncated() {
    for (end, _) in SAVED.trim_end().char_indices().skip(1) {
        let message = parse(&SAVED[..end]).unwrap_err().to_string();
        assert!(message.contains("truncated"), "{message}");
    }
}

#[test]
fn deep_nesting_does_not_exhaust_the_stack() {
    let deep = SAVED.replace(
        "{\"gold\": 3}",
        &("[".repeat(200_000) + &"]".repeat(200_000)),
    );
    assert!(written(&parse(&deep).unwrap()) == deep);
}

proptest! {
    #[test]
    fn a_damaged_file_is_refused_or_reads_back_the_same(
        at in 0..SAVED.len(), cut in 0..6usize, noise in r#"[-0-9e.,:"\[\]{}\\é ]{0,3}"#
    ) {
        let start = SAVED.floor_char_boundary(at);
        let end = SAVED.floor_char_boundary(at + cut);
        if let Ok(layout) = parse(&[&SAVED[..start], &noise, &SAVED[end..]].concat()) {
            let text = written(&layout);
            prop_assert_eq!(written(&parse(&text).unwrap()), text);
        }
    }
}
