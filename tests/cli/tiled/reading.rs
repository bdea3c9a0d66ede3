//! Maps whose meaning lies partly outside their own text, and what a run says about them.

use super::{replace, with_maps};
use crate::support::{Folder, positions};

/// A map of 4 x 2 cells of 40 pixels.
fn map(content: &str) -> String {
    format!(r#"<map width="4" height="2" tilewidth="40" tileheight="40">{content}</map>"#)
}

const WALL: &str =
    r#"<objectgroup name="NAME"><object id="1" width="80" height="80"/></objectgroup>"#;
const PLACE: &str = "place --size 8 --count 20 --map level.tmx";

#[test]
fn a_layer_that_sounds_like_an_obstacle_is_named_until_it_is_avoided() {
    let folder = Folder::new();
    for name in ["Collisions", "wall_colliders"] {
        folder.write("level.tmx", map(&WALL.replace("NAME", name)));
        let advice = format!("add --avoid \"{name}\"");
        folder.run(&format!("{PLACE} -o -")).exits(0).says(&advice);
        let run = folder.run(&format!("{PLACE} --avoid {name} -o -")).exits(0);
        assert!(!run.stderr.contains("warning"), "{}", run.stderr);
        assert!(positions(&run.json()).iter().all(|&(x, _)| x > 80.0));
    }
    for name in ["Collision", "walls", "NoCollision"] {
        folder.write("level.tmx", map(&WALL.replace("NAME", name)));
        assert!(
            !folder
                .run(&format!("{PLACE} -o -"))
                .stderr
                .contains("warning")
        );
    }
}

#[test]
fn a_region_that_scrolls_unlike_the_sprites_is_named_until_they_match() {
    let folder = Folder::new();
    let hills = WALL.replace("NAME", "hills");
    folder.write(
        "level.tmx",
        map(&format!(
            r#"<group name="far" parallaxx="0.5">{hills}</group>"#
        )),
    );
    let is_quiet = |options: &str| {
        let run = folder.run(&format!("{PLACE} {options}")).exits(0);
        !run.stderr.contains("warning")
    };
    assert!(is_quiet("-o -"));
    assert!(is_quiet("--inside hills --above hills -o other.tmx"));
    folder
        .run(&format!("{PLACE} --inside hills -o level.tmx"))
        .exits(0)
        .says("`hills` of level.tmx has a parallax of 0.5, 1");
    replace(
        &folder,
        "level.tmx",
        r#"name="beans" draw"#,
        r#"name="beans" parallaxx="0.5" draw"#,
    );
    for _ in 0..2 {
        assert!(is_quiet("--inside hills -o level.tmx"));
    }
}

#[test]
fn the_ids_of_tiles_that_were_removed_stay_the_users() {
    let folder = with_maps();
    replace(&folder, "village.tmx", r#"gid="23""#, r#"gid="27""#);
    folder
        .run("place village.toml --map village.tmx -o out.tmx")
        .exits(0);
    let text = folder.text("out.tmx");
    assert!(text.contains(r#"gid="27""#) && text.contains(r#"firstgid="28""#));
}

#[cfg(unix)]
#[test]
fn a_linked_folder_is_left_the_way_that_it_was_entered() {
    let folder = with_maps();
    let tileset = r#"<tileset tilewidth="40" tileheight="40"><image source="land.png"/></tileset>"#;
    let content = r#"<tileset firstgid="1" source="../land.tsx"/>
        <layer name="collision" width="4" height="2"><data encoding="csv">1,1,0,0,1,1,0,0</data></layer>"#;
    folder.write("land.tsx", tileset);
    folder.write("store/deep/level.tmx", map(content));
    std::os::unix::fs::symlink("store/deep", folder.path("link")).unwrap();

    let place = "place art/rock.png --size 8 --count 9 --map link/level.tmx";
    let layout = folder
        .run(&format!("{place} -o link/out.tmx -o out.tmx -o -"))
        .exits(0)
        .json();
    assert!(positions(&layout).iter().all(|&(x, _)| x > 80.0));
    assert!(
        folder
            .text("link/out.tmx")
            .contains(r#"source="../art/rock.png""#)
    );
    assert!(folder.text("out.tmx").contains(r#"source="land.tsx""#));
    folder
        .run(&format!("{place} --keep link/out.tmx -o link/out.tmx"))
        .exits(0)
        .says("kept 9");

    // beans 1.0 wrote the way from the link's target.
    replace(&folder, "link/level.tmx", "../land.tsx", "../../land.tsx");
    folder.run(&format!("{place} -o -")).exits(0);
}

#[test]
fn a_map_of_very_many_sprites_is_read_back() {
    let folder = Folder::new();
    let place = "place --strategy grid --size 4 --width 4000 --height 4000 --count 210000";
    folder.run(&format!("{place} -o big.tmx")).exits(0);
    folder
        .run(&format!("{place} --keep big.tmx -o big.csv"))
        .exits(0)
        .says("kept 210000");
}
