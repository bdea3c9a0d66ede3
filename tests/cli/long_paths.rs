//! Regions that take more memory than there is.
#![cfg(target_os = "linux")]

use crate::support::Folder;

/// A scene whose layer has this rule for a road, drawn in far finer steps than its width.
fn folder_with_road(rule: &str) -> Folder {
    let points: Vec<String> = (0..6000)
        .map(|step| format!("[{}, {}]", f64::from(step) / 100.0, 100 + step % 7))
        .collect();
    let folder = Folder::new();
    let road = format!("path = {{ width = 8, points = [{}] }}", points.join(", "));
    let scene =
        format!("[[zone]]\nname = \"road\"\n{road}\n[[layer]]\ncount = 2\n{rule} = \"road\"");
    folder.write("scene.toml", scene);
    folder
}

#[test]
fn a_path_that_is_too_fine_to_merge_is_refused_by_name() {
    for rule in ["inside", "ground"] {
        folder_with_road(rule)
            .run_in_a_gigabyte("place scene.toml -o a.json")
            .exits(2)
            .says("the 5999 shapes of `road`")
            .says("fewer points");
    }
}

#[test]
fn such_a_path_can_be_avoided_and_is_refused_in_a_layout_too() {
    let folder = folder_with_road("avoid");
    folder
        .run_in_a_gigabyte("place scene.toml -o a.json")
        .exits(0);
    folder.write(
        "a.json",
        folder.text("a.json").replace("\"avoid\"", "\"inside\""),
    );
    folder
        .run_in_a_gigabyte("check a.json")
        .exits(2)
        .says("a.json: merging");
}
