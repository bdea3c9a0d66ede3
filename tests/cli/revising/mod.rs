//! Revising an approved layout changes what was asked for, and nothing else.

mod art;
mod maps;
mod places;
mod refill;
mod sequences;
mod touch_ups;

use serde_json::Value;

use crate::support::{Folder, Run, placements};

const HEAD: &str = "width = 400\nheight = 400\noutput = 'a.json'\n";
const LAYERS: &str = "
    [[layer]]
    name = 'trees'
    sprites = 'art/tree.png'
    size = 36
    count = 16
    gap = 3
    [[layer]]
    name = 'rocks'
    sprites = 'art/rock.png'
    size = 16
    count = 70
    gap = 2
";

/// A folder whose `scene.toml` writes `a.json`.
struct Job {
    folder: Folder,
}

impl Job {
    /// With the scene placed once.
    #[track_caller]
    fn new(scene: &str) -> Self {
        let job = Self {
            folder: Folder::with_art(),
        };
        job.rewrite(scene);
        job.folder.run("place scene.toml").exits(0);
        job
    }

    fn rewrite(&self, scene: &str) {
        self.folder.write("scene.toml", format!("{HEAD}{scene}"));
    }

    fn layout(&self) -> Value {
        self.folder.json("a.json")
    }

    fn edit(&self, edit: impl FnOnce(&mut Vec<Value>)) -> Value {
        let mut layout = self.layout();
        edit(layout["placements"].as_array_mut().unwrap());
        self.folder.write("a.json", layout.to_string());
        layout
    }

    fn try_to_revise(&self, flags: &str) -> Run {
        let line = format!("place scene.toml --keep a.json --report json {flags}");
        self.folder.run(&line)
    }

    /// The revision must succeed and pass `check`, and the same again must change nothing.
    #[track_caller]
    fn revise(&self, flags: &str) -> Run {
        let run = self.try_to_revise(flags).exits(0);
        self.folder.run("check a.json").exits(0);
        let once = self.folder.text("a.json");
        self.try_to_revise(flags).exits(0);
        assert_eq!(self.folder.text("a.json"), once, "{flags}");
        run
    }
}

fn of_layer<'l>(layout: &'l Value, layer: &str) -> Vec<&'l Value> {
    let all = placements(layout).iter();
    all.filter(|one| one["layer"] == layer).collect()
}

/// The placements of `layout` that `other` does not have just so.
fn only_in<'l>(layout: &'l Value, other: &Value) -> Vec<&'l Value> {
    let all = placements(layout).iter();
    all.filter(|one| !placements(other).contains(one)).collect()
}

fn number(value: &Value) -> f64 {
    value.as_f64().unwrap()
}

/// An obstacle that runs from left to right.
fn road(y: u32) -> String {
    format!(
        "[[obstacle]]\nname = 'road'\npath = {{ width = 40, points = [[0, {y}], [400, {y}]] }}\n"
    )
}
