//! Godot scenes of meshes, as text. `make test-clients` draws them.

use beans::{Layer, Scene};

use crate::support::{Folder, positions};

fn lines_of<'s>(scene: &'s str, start: &str) -> Vec<&'s str> {
    scene
        .lines()
        .filter(|line| line.starts_with(start))
        .collect()
}

#[test]
fn an_instance_has_its_pose_and_its_tint() {
    let folder = Folder::with_art();
    let options = "--count 1 --rotate 90 --scale 2 --pivot 0,0 --tint red";
    folder
        .run(&format!("place art/rock.png {options} -o a.json"))
        .exits(0);
    folder.run("render a.json --multimesh -o a.tscn").exits(0);
    let (x, y) = positions(&folder.json("a.json"))[0];
    let expected = format!(
        "size = Vector2(32, -24)\ncenter_offset = Vector3(16, 12, 0)\n\n\
         [sub_resource type=\"MultiMesh\" id=\"mesh1\"]\n\
         use_colors = true\ninstance_count = 1\nmesh = SubResource(\"quad1\")\n\
         buffer = PackedFloat32Array(0, -2, 0, {x}, 2, 0, 0, {y}, 1, 0, 0, 1)"
    );
    let scene = folder.text("a.tscn").replace("-0,", "0,");
    assert!(scene.contains(&expected), "{scene}");
    assert!(scene.contains("path=\"art/rock.png\""));
}

#[test]
fn tints_share_a_mesh_unless_they_are_no_plain_product() {
    let folder = Folder::with_art();
    for (input, meshes) in [("art/rock.png", 1), ("", 2), ("art/rock.png --border 2", 2)] {
        let options = "--count 30 --tint red --tint blue --multimesh";
        folder
            .run(&format!("place {input} {options} -o a.tscn"))
            .exits(0);
        let scene = folder.text("a.tscn");
        assert_eq!(lines_of(&scene, "multimesh").len(), meshes, "{input}");
        assert!(!scene.contains("Sprite2D"));
    }
}

#[test]
fn instances_zones_and_properties_are_kept() {
    let folder = Folder::with_art();
    folder.write("chest.tscn", "");
    let scene = r#"
        multimesh = true
        zone = [{ name = "all", rect = { x = 0, y = 0, width = 9000, height = 9000 } }]
        [[layer]]
        name = "cover"
        sprites = ["art/rock.png", "art/bush.png"]
        each = 2
        properties = { sways = true }
        instance = { rock = "chest.tscn" }
    "#;
    folder.write("a.toml", scene);
    folder.run("place a.toml -o a.tscn").exits(0);
    let scene = folder.text("a.tscn");
    let mesh = "metadata/sprite = \"bush\"\n\
                metadata/zones = PackedStringArray(\"all\", \"all\")\nmetadata/sways = true";
    assert!(scene.contains(mesh), "{scene}");
    assert_eq!(lines_of(&scene, "[node name=\"rock_").len(), 2);
    assert_eq!(lines_of(&scene, "multimesh").len(), 1);
}

#[test]
fn a_changed_buffer_is_a_hand_edit() {
    let folder = Folder::with_art();
    let place = "place art --count 9 --multimesh -o a.tscn";
    folder.run(place).exits(0);
    folder.write(
        "a.tscn",
        folder.text("a.tscn").replacen("Array(1,", "Array(3,", 1),
    );
    folder.run(place).exits(2).says("changed by hand");
}

#[test]
fn it_needs_a_scene_and_refuses_bodies() {
    let run = Folder::new().run("place --count 3 --multimesh -o a.json");
    run.exits(0).says("does nothing without a .tscn");
    let run = Folder::new().run("place --count 3 --multimesh --bodies -o a.tscn");
    run.exits(2).says("only one of multimesh and bodies");
    let builder = Scene::builder().multimesh(true).bodies(true);
    let error = builder
        .layer(Layer::new("a").count(1))
        .build()
        .err()
        .unwrap();
    assert!(
        error.to_string().contains("multimesh and bodies"),
        "{error}"
    );
}
