//! The maps in `fixtures/maps/1.0`, which release 1.0 made from `village.toml`. Never rewrite them.

use super::{replace, tree, with_maps};

const DRESSED: [(&str, &str); 2] = [
    ("village.tmx", "1.0/dressed.tmx"),
    ("village.tmj", "1.0/dressed.tmj"),
];

/// A map's text without the one property that 1.0 did not write.
fn without_baseline(text: &str) -> String {
    let name = text.find("\"beans.baseline\"").unwrap();
    let (before, after) = text.split_at(name);
    let (start, end) = if text.starts_with('{') {
        (before.rfind(',').unwrap(), after.find("}\"}").unwrap() + 3)
    } else {
        (before.rfind('\n').unwrap(), after.find('\n').unwrap())
    };
    [&before[..start], &after[end..]].concat()
}

#[test]
fn an_untouched_map_is_up_to_date_and_gains_only_its_baseline() {
    for (source, dressed) in DRESSED {
        for options in [
            format!("--map {source}"),
            format!("--map {dressed}"),
            format!("--map {source} --keep {dressed}"),
            format!("--map {dressed} --keep {dressed}"),
        ] {
            let folder = with_maps();
            let before = folder.text(dressed);
            let place = format!("place village.toml {options} -o {dressed}");
            folder.run(&format!("{place} --verify-outputs")).exits(0);
            folder.run(&place).exits(0);
            assert_eq!(without_baseline(&folder.text(dressed)), before);
        }
    }
    let folder = with_maps();
    let before = folder.text("1.0/new.tmx");
    folder
        .run("place village.toml --width 160 --height 80 --background land.png -o 1.0/new.tmx")
        .exits(0);
    assert_eq!(without_baseline(&folder.text("1.0/new.tmx")), before);
}

#[test]
fn an_untouched_map_is_replaced_after_its_source_or_its_scene_has_changed() {
    for (file, old, new) in [
        ("village.tmx", "5,5,6,6", "6,5,6,6"),
        (
            "village.tmx",
            r#"<object id="2" name="gate" x="150" y="70"><point/></object>"#,
            "",
        ),
        ("village.toml", "radius = 8", "radius = 9"),
        ("village.toml", "rock.png", "ring.png"),
    ] {
        let folder = with_maps();
        tree::save(
            &folder,
            "1.0/dressed.tmx",
            &tree::load(&folder, "1.0/dressed.tmx"),
        );
        replace(&folder, file, old, new);
        folder
            .run("place village.toml --map village.tmx -o 1.0/dressed.tmx")
            .exits(0);
    }
}

#[test]
fn edits_to_the_users_part_that_1_0_missed_are_named() {
    for has_source_changed in [false, true] {
        for (old, new, named) in [
            ("Keep out", "Welcome", "`text`"),
            (r#"value="3""#, r#"value="7""#, "property `speed`"),
            ("village.lua", "town.lua", "property `script`"),
        ] {
            let folder = with_maps();
            if has_source_changed {
                replace(&folder, "village.tmx", "5,5,6,6", "6,5,6,6");
            }
            replace(&folder, "1.0/dressed.tmx", old, new);
            folder
                .run("place village.toml --map village.tmx -o 1.0/dressed.tmx")
                .exits(2)
                .says(named);
        }
    }
}

#[test]
fn pins_and_later_edits_are_kept_whole() {
    let name = "1.0/pinned.tmx";
    let folder = with_maps();
    let place = format!("place village.toml --map {name} -o {name}");
    folder.run(&place).exits(2).says("pinned");
    replace(
        &folder,
        name,
        r#"id="10" name="rock""#,
        r#"id="10" name="Old rock""#,
    );
    replace(
        &folder,
        name,
        r#"<object id="1" name="" type="""#,
        r#"<object id="1" name="foot" type="""#,
    );
    let before = tree::load(&folder, name);
    folder
        .run(&place)
        .exits(2)
        .says("`name` of object 10")
        .says("collision shapes");
    folder
        .run(&format!("{place} --keep {name}"))
        .exits(0)
        .says("kept 4");
    folder.write(name, without_baseline(&folder.text(name)));
    assert_eq!(tree::load(&folder, name), before);
}

#[test]
fn a_changed_shape_of_the_scene_is_named() {
    let folder = with_maps();
    replace(
        &folder,
        "1.0/dressed.tmx",
        r#"x="12" y="12""#,
        r#"x="15" y="12""#,
    );
    let place = "place village.toml --map village.tmx -o 1.0/dressed.tmx";
    folder.run(place).exits(2).says("layer `beans obstacles`");
}
