//! A Godot 4 scene: y-sorted sprites, obstacles as static bodies and zones as areas.

mod shapes;

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::{self, Write as _};
use std::io::{self, Write};
use std::path::Path;

use super::sprite_files::{self, SpriteFile, SpriteFiles, plain_name, unique};
use crate::error::Result;
use crate::files::{Reads, Sink};
use crate::geometry::{Point, Rect, rounded};
use crate::layout::{Area, Background, Filter, Layout};
use crate::render::{Appearance, appearances, depths};
use shapes::{Part, Shapes};

/// Godot's `z_index` goes no further, less one step for the background.
const DEEPEST: f64 = 4095.0;

/// Writes the scene. With `bodies`, each sprite is a static body that has its collider.
pub fn save(
    layout: &Layout,
    output: &Path,
    bodies: bool,
    reads: &Reads,
    sink: &mut Sink,
) -> Result<()> {
    let files = SpriteFiles::new(layout, output, reads, sink)?;
    let background = sprite_files::background(layout, output, reads, sink)?;
    let in_use = layout
        .placements
        .iter()
        .map(|placement| files.of(placement))
        .chain(&background);
    let mut textures = BTreeMap::new();
    for file in in_use {
        let id = textures.len() + 1;
        textures.entry(file.path.as_str()).or_insert(id);
    }
    let scene = Scene {
        layout,
        files: &files,
        background: background.as_ref(),
        textures,
        bodies,
    };
    sink.file(output, |out| {
        scene.write(
            &plain_name(&output.file_stem().unwrap_or_default().to_string_lossy()),
            out,
        )
    })
}

struct Scene<'a> {
    layout: &'a Layout,
    files: &'a SpriteFiles<'a>,
    background: Option<&'a SpriteFile>,
    /// The resource id of each file.
    textures: BTreeMap<&'a str, usize>,
    bodies: bool,
}

impl Scene<'_> {
    fn write(&self, name: &str, out: &mut dyn Write) -> io::Result<()> {
        let setup = &self.layout.setup;
        writeln!(out, "[gd_scene format=3]\n")?;
        for (path, id) in &self.textures {
            writeln!(
                out,
                r#"[ext_resource type="Texture2D" path={} id="{id}"]"#,
                Quoted(path)
            )?;
        }

        // Resources must come before the first node.
        let mut shapes = Shapes::default();
        let bodied = setup.sprites.iter().filter(|_| self.bodies);
        let colliders: Vec<_> = bodied
            .map(|sprite| shapes.parts([&sprite.collider], -sprite.pivot))
            .collect();
        let shifts = setup.canvas.topology().shifts();
        let [obstacles, zones] = [&setup.obstacles, &setup.zones].map(|areas| {
            let canvas = Rect::new(Point::ZERO, setup.canvas.size());
            let parts = |area: &Area| {
                let copies = shifts.iter().flat_map(|&shift| {
                    let shows =
                        move |bounds: Rect| bounds.shifted(shift).intersection(canvas).area() > 0.0;
                    shapes.parts(
                        area.shapes
                            .iter()
                            .filter(|shape| shift == Point::ZERO || shows(shape.bounds())),
                        shift,
                    )
                });
                copies.collect()
            };
            areas
                .iter()
                .zip(areas.iter().map(parts).collect::<Vec<_>>())
        });
        shapes.write(out)?;

        // Linear with mipmaps, for the textures that were imported with any.
        let filter = if setup.picture.filter == Filter::Nearest {
            1
        } else {
            4
        };
        writeln!(
            out,
            "\n[node name={} type=\"Node2D\"]\ny_sort_enabled = true",
            Quoted(name)
        )?;
        writeln!(
            out,
            "texture_filter = {filter}\nmetadata/seed = {}",
            Quoted(&setup.seed)
        )?;

        let z_indices = self.z_indices();
        self.write_background(z_indices.iter().copied().fold(0.0, f64::min) - 1.0, out)?;
        let mut taken = BTreeSet::from(["background", "obstacles", "zones"].map(String::from));
        let mut members = vec![Vec::new(); setup.layers.len()];
        for appearance in appearances(self.layout) {
            members[usize::from(appearance.placement(self.layout).layer)].push(appearance);
        }
        for ((layer, z_index), members) in setup.layers.iter().zip(z_indices).zip(members) {
            let parent = unique(plain_name(&layer.name), &mut taken);
            node(&parent, "Node2D", ".", out)?;
            writeln!(
                out,
                "y_sort_enabled = true\nz_index = {z_index}\nmetadata/layer = {}",
                Quoted(&layer.name)
            )?;
            let mut names = BTreeSet::new();
            for appearance in members {
                let sprite = appearance.placement(self.layout).sprite;
                let name = format!(
                    "{}_{}",
                    plain_name(&setup.sprites[usize::from(sprite)].name),
                    appearance.index
                );
                let name = unique(
                    if appearance.is_copy() {
                        name + "_copy"
                    } else {
                        name
                    },
                    &mut names,
                );
                self.write_sprite(
                    appearance,
                    &name,
                    &parent,
                    colliders.get(usize::from(sprite)),
                    out,
                )?;
            }
        }
        write_areas("Obstacles", "StaticBody2D", obstacles, out)?;
        write_areas("Zones", "Area2D", zones, out)
    }

    /// Each layer's own `z` if Godot can take them all, or else just their order.
    fn z_indices(&self) -> Vec<f64> {
        let own: Vec<f64> = self
            .layout
            .setup
            .layers
            .iter()
            .map(|layer| layer.z + 0.0)
            .collect();
        if own.iter().all(|z| z.fract() == 0.0 && z.abs() <= DEEPEST) {
            return own;
        }
        depths(self.layout)
            .into_iter()
            .map(|depth| f64::from(depth).min(DEEPEST))
            .collect()
    }

    fn write_background(&self, z_index: f64, out: &mut dyn Write) -> io::Result<()> {
        let size = self.layout.setup.canvas.size();
        if let Some(file) = self.background {
            node("Background", "Sprite2D", ".", out)?;
            let scale = Point::new(
                size.x / f64::from(file.width),
                size.y / f64::from(file.height),
            );
            writeln!(out, "z_index = {z_index}\nscale = {}", Vector(scale))?;
            self.write_texture(file, Point::ZERO, out)?;
        } else if let Background::Colour(colour) = self.layout.setup.picture.background {
            node("Background", "Polygon2D", ".", out)?;
            let [red, green, blue, alpha] = colour.0.map(|channel| f32::from(channel) / 255.0);
            writeln!(
                out,
                "z_index = {z_index}\ncolor = Color({red}, {green}, {blue}, {alpha})"
            )?;
            shapes::write_polygon(&Rect::new(Point::ZERO, size).corners(), out)?;
        }
        Ok(())
    }

    fn write_sprite(
        &self,
        appearance: Appearance,
        name: &str,
        parent: &str,
        collider: Option<&Vec<Part>>,
        out: &mut dyn Write,
    ) -> io::Result<()> {
        let (placement, pose) = (
            appearance.placement(self.layout),
            appearance.pose(self.layout),
        );
        let (sprite, file) = (
            self.layout.setup.sprite(placement),
            self.files.of(placement),
        );
        let density = f64::from(file.width) / f64::from(sprite.width);
        node(
            name,
            if collider.is_some() {
                "StaticBody2D"
            } else {
                "Sprite2D"
            },
            parent,
            out,
        )?;
        writeln!(out, "position = {}", Vector(pose.at))?;
        if pose.rotation != 0.0 {
            writeln!(out, "rotation = {}", pose.rotation.to_radians() as f32)?;
        }
        // Unlike `flip_h`, a negative scale mirrors about the pivot and takes the collider along.
        let size = if collider.is_some() {
            pose.scale
        } else {
            pose.scale / density
        };
        let scale =
            Point::from([pose.flip_x, pose.flip_y].map(|flip| if flip { -size } else { size }));
        if scale != Point::new(1.0, 1.0) {
            writeln!(out, "scale = {}", Vector(scale))?;
        }
        writeln!(out, "metadata/sprite = {}", Quoted(&sprite.name))?;
        let zones: Vec<_> = self
            .layout
            .zones_of(appearance.index as usize)
            .map(|zone| Quoted(zone).to_string())
            .collect();
        if !zones.is_empty() {
            writeln!(
                out,
                "metadata/zones = PackedStringArray({})",
                zones.join(", ")
            )?;
        }
        let Some(parts) = collider else {
            return self.write_texture(file, sprite.pivot * density, out);
        };
        let body = format!("{parent}/{name}");
        node("Sprite", "Sprite2D", &body, out)?;
        if density != 1.0 {
            writeln!(out, "scale = {}", Vector(Point::new(1.0, 1.0) / density))?;
        }
        self.write_texture(file, sprite.pivot * density, out)?;
        shapes::write_parts(parts, &body, out)
    }

    fn write_texture(
        &self,
        file: &SpriteFile,
        pivot: Point,
        out: &mut dyn Write,
    ) -> io::Result<()> {
        let id = self.textures[file.path.as_str()];
        writeln!(
            out,
            "texture = ExtResource(\"{id}\")\ncentered = false\noffset = {}",
            Vector(-pivot)
        )
    }
}

fn write_areas<'a>(
    group: &str,
    kind: &str,
    areas: impl Iterator<Item = (&'a Area, Vec<Part>)>,
    out: &mut dyn Write,
) -> io::Result<()> {
    let mut taken = BTreeSet::new();
    for (area, parts) in areas {
        if taken.is_empty() {
            node(group, "Node2D", ".", out)?;
        }
        let name = unique(plain_name(&area.name), &mut taken);
        node(&name, kind, group, out)?;
        writeln!(out, "metadata/name = {}", Quoted(&area.name))?;
        shapes::write_parts(&parts, &format!("{group}/{name}"), out)?;
    }
    Ok(())
}

fn node(name: &str, kind: &str, parent: &str, out: &mut dyn Write) -> io::Result<()> {
    writeln!(
        out,
        "\n[node name={} type=\"{kind}\" parent={}]",
        Quoted(name),
        Quoted(parent)
    )
}

struct Vector(Point);

impl fmt::Display for Vector {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Vector2({}, {})", short(self.0.x), short(self.0.y))
    }
}

/// As Godot will hold it, without the noise of arithmetic.
fn short(value: f64) -> f32 {
    rounded(value, 1e9) as f32
}

/// Text as a string of Godot's.
struct Quoted<'a>(&'a str);

impl fmt::Display for Quoted<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_char('"')?;
        for c in self.0.chars() {
            match c {
                '"' | '\\' => write!(f, "\\{c}")?,
                '\0'..' ' => write!(f, "\\u{:04x}", u32::from(c))?,
                _ => f.write_char(c)?,
            }
        }
        f.write_char('"')
    }
}
