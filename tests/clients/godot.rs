//! Godot loads our scenes, and draws them like our own PNG.

use image::RgbaImage;
use serde_json::Value;

use crate::screen::{assert_alike, run, run_on_screen};
use crate::support::{Folder, placements, repo};

const PROJECT: &str = "config_version=5
[display]
window/size/viewport_width=400
window/size/viewport_height=300
";
const CHEST: &str = "[gd_scene format=3]\n\n[node name=\"Chest\" type=\"Marker2D\"]\n";

/// A layer of each kind of art. They are not turned, so every pixel must match.
const UPRIGHT: &str = r##"
    wrap = "both"
    [[layer]]
    name = "plants"
    sprites = ["art/tree.png", "maple.aseprite", "stones.aseprite", "new.atlas#bush"]
    each = 4
    flip = "both"
    tint = ["white", "gold", "#80c0ff"]
    collider = "box"
    alpha-threshold = 1
"##;
const TURNED: &str = r#"
    wrap = "both"
    [[layer]]
    name = "plants"
    sprites = ["art/tree.png", "art/bush.png", "art/rock.png"]
    each = 6
    rotate = "0..360"
    scale = "0.8..1.3"
    flip = "both"
    pivot = "0.4,0.55"
    instance = { rock = "chest.tscn" }
"#;

/// A project whose `a.tscn` was made from this scene, and which Godot has run.
struct Project {
    folder: Folder,
    place: String,
}

impl Project {
    fn new(scene: &str, flags: &str) -> Self {
        let folder = Folder::with_art();
        folder.copy(&repo("fixtures/aseprite"), ".");
        folder.copy(&repo("fixtures/atlases"), ".");
        folder.copy(&repo("tests/clients/inspect.gd"), "inspect.gd");
        folder.write("project.godot", PROJECT);
        folder.write("chest.tscn", CHEST);
        folder.write("a.toml", scene);
        let place = format!("place a.toml --width 400 --height 300 --background olive {flags}");
        folder.run(&format!("{place} -o a.tscn -o a.json")).exits(0);
        run(&folder, "godot --headless --import");
        let drivers = "--rendering-driver opengl3 --audio-driver Dummy";
        run_on_screen(&folder, &format!("godot {drivers} --script inspect.gd"));
        Self { folder, place }
    }

    /// Ours and Godot's. A sprite that a scene stands in for is in neither.
    fn pictures(&self) -> [RgbaImage; 2] {
        let mut layout = self.folder.json("a.json");
        let drawn = layout["placements"].as_array_mut().unwrap();
        drawn.retain(|placement| placement["sprite"] != "rock");
        self.folder.write("drawn.json", layout.to_string());
        self.folder.run("render drawn.json -o a.png").exits(0);
        ["a.png", "seen.png"].map(|name| self.folder.picture(name))
    }

    /// The node of each placement that has one. Each must have that placement's transform.
    fn nodes(&self) -> Vec<Value> {
        let seen = self.folder.json("seen.json");
        let layout = self.folder.json("a.json");
        let mut nodes = Vec::new();
        for (index, placement) in placements(&layout).iter().enumerate() {
            let name = format!("{}_{index}", placement["sprite"].as_str().unwrap());
            let mut all = seen.as_array().unwrap().iter();
            let Some(node) = all.find(|node| node["name"] == name) else {
                continue;
            };
            for (at, expected) in transform(placement).into_iter().enumerate() {
                let found = node["transform"][at].as_f64().unwrap();
                assert!((found - expected).abs() < 1e-3, "{node} for {placement}");
            }
            nodes.push(node.clone());
        }
        nodes
    }

    fn assert_unchanged_by_saving(&self) {
        self.folder
            .write("a.tscn", self.folder.text("resaved.tscn"));
        let verify = format!("{} -o a.tscn --verify-outputs", self.place);
        self.folder.run(&verify).exits(0);
    }
}

/// Its two axes and its origin.
fn transform(placement: &Value) -> [f64; 6] {
    let number = |key: &str| placement[key].as_f64().unwrap();
    let [across, down] = ["flip_x", "flip_y"].map(|flip| match placement[flip].as_bool() {
        Some(true) => -number("scale"),
        _ => number("scale"),
    });
    let (sin, cos) = libm::sincos(number("rotation").to_radians());
    [
        across * cos,
        across * sin,
        -down * sin,
        down * cos,
        number("x"),
        number("y"),
    ]
}

fn count(nodes: &[Value], key: &str, value: impl Into<Value>) -> usize {
    let value = value.into();
    nodes.iter().filter(|node| node[key] == value).count()
}

#[test]
#[ignore = "needs Godot 4"]
fn upright_sprites_have_our_pixels_as_nodes_and_as_meshes() {
    // Crowns of maples overlap, and meshes are not y-sorted.
    let flat = UPRIGHT.replace("\"maple.aseprite\", ", "");
    for (scene, flags) in [(UPRIGHT, ""), (&flat, "--multimesh")] {
        let project = Project::new(scene, flags);
        assert_alike(&project.pictures(), 0.05, 2);
        project.assert_unchanged_by_saving();
    }
}

#[test]
#[ignore = "needs Godot 4"]
fn sprites_and_instances_have_their_transforms() {
    let project = Project::new(TURNED, "");
    let nodes = project.nodes();
    assert_eq!(count(&nodes, "class", "Sprite2D"), 12);
    assert_eq!(count(&nodes, "scene", "res://chest.tscn"), 6);
    assert_alike(&project.pictures(), 0.2, 60);
}

#[test]
#[ignore = "needs Godot 4"]
fn bodies_have_their_transforms_and_block() {
    let project = Project::new(TURNED, "--bodies");
    let nodes = project.nodes();
    assert_eq!(count(&nodes, "class", "StaticBody2D"), 12);
    assert_eq!(count(&nodes, "blocks_its_pivot", true), 12);
    assert_alike(&project.pictures(), 0.2, 60);
}

#[test]
#[ignore = "needs Godot 4"]
fn meshes_are_turned_scaled_and_flipped_beside_instances() {
    let project = Project::new(TURNED, "--multimesh");
    let nodes = project.nodes();
    assert_eq!([nodes.len(), count(&nodes, "class", "Marker2D")], [6, 6]);
    assert_alike(&project.pictures(), 0.2, 60);
}
