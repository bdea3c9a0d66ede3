//! A layout as the resources and nodes of a scene.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::digest::CHECKSUMS_KEY;
use super::multimesh::MultiMesh;
use super::shapes::{CollisionNode, ShapeResources, write_collision};
use super::syntax::{
    BACKGROUND, OBSTACLES, Quoted, ROOT, Vector, ZONES, write_node, write_polygon, write_properties,
};
use crate::error::Result;
use crate::export::names::{UniqueNames, plain_name};
use crate::export::sprite_files::{SpriteFile, SpriteFiles};
use crate::files::paths;
use crate::geometry::{Point, Pose, Rect};
use crate::layout::{Area, Background, Canvas, Filter, Layout, Placement, Setup, Stack};
use crate::render::{Appearance, appearances, depths};

/// Godot's `z_index` goes no further, less one step for the background.
const MOST_Z_INDEX: f64 = 4095.0;
/// Values of `texture_filter`. Mipmaps are used only for the textures that were imported with any.
const NEAREST: u8 = 1;
const LINEAR_WITH_MIPMAPS: u8 = 4;

/// What a scene's file says of it, besides its layout.
pub struct Identity {
    /// Of the root.
    pub name: String,
    /// What Godot calls it, and other scenes refer to it by.
    pub uid: Option<String>,
    pub checksums: String,
}

pub struct Scene<'a> {
    layout: &'a Layout,
    files: &'a SpriteFiles<'a>,
    background: Option<&'a SpriteFile>,
    /// The resource id of each file.
    textures: BTreeMap<&'a str, usize>,
    /// The resource id and the written path of each scene that stands in for a sprite.
    instances: BTreeMap<&'a Path, (usize, String)>,
    shapes: ShapeResources,
    /// The collider of each sprite; empty unless sprites are bodies.
    colliders: Vec<Vec<CollisionNode>>,
    /// Those of each layer; empty unless they draw the sprites.
    meshes: BTreeMap<u16, Vec<MultiMesh<'a>>>,
    obstacles: Vec<AreaNodes<'a>>,
    zones: Vec<AreaNodes<'a>>,
}

/// An obstacle or a zone, with its repeats.
struct AreaNodes<'a> {
    name: &'a str,
    collision: Vec<CollisionNode>,
}

impl<'a> Scene<'a> {
    pub fn new(
        layout: &'a Layout,
        files: &'a SpriteFiles<'a>,
        background: Option<&'a SpriteFile>,
        folder: &Path,
    ) -> Self {
        let setup = &layout.setup;
        let mut textures = BTreeMap::new();
        let mut instances = BTreeMap::new();
        for scene in layout
            .placements
            .iter()
            .filter_map(|placed| instance_of(setup, placed))
        {
            let id = instances.len() + 1;
            instances
                .entry(scene)
                .or_insert_with(|| (id, paths::godot_relative(folder, scene)));
        }
        let drawn = layout
            .placements
            .iter()
            .filter(|placed| instance_of(setup, placed).is_none());
        let in_use = drawn.map(|placed| files.of(placed));
        for file in in_use.chain(background) {
            let id = textures.len() + 1;
            textures.entry(file.path.as_str()).or_insert(id);
        }
        Self {
            layout,
            files,
            background,
            textures,
            instances,
            shapes: ShapeResources::default(),
            colliders: Vec::new(),
            meshes: BTreeMap::new(),
            obstacles: Vec::new(),
            zones: Vec::new(),
        }
    }

    /// Makes each sprite a static body.
    pub fn add_bodies(&mut self) -> Result<()> {
        for sprite in &self.layout.setup.sprites {
            let collider = self.shapes.add(&sprite.collider, -sprite.pivot)?;
            self.colliders.push(collider);
        }
        Ok(())
    }

    /// Makes each sprite an instance of a mesh, in the colour that it has in the `tinted` layout.
    pub fn gather_in_meshes(&mut self, tinted: &Layout) {
        let is_drawn = |placed: &Placement| instance_of(&tinted.setup, placed).is_none();
        for mesh in MultiMesh::all(tinted, self.layout, self.files, is_drawn) {
            self.meshes.entry(mesh.sample.layer).or_default().push(mesh);
        }
    }

    /// Adds the obstacles and the zones.
    pub fn add_areas(&mut self) -> Result<()> {
        let setup = &self.layout.setup;
        self.obstacles = area_nodes(&setup.obstacles, &setup.canvas, &mut self.shapes)?;
        self.zones = area_nodes(&setup.zones, &setup.canvas, &mut self.shapes)?;
        Ok(())
    }

    /// Writes the whole file.
    pub fn write(&self, identity: &Identity, out: &mut dyn Write) -> io::Result<()> {
        match &identity.uid {
            Some(uid) => writeln!(out, "[gd_scene format=3 uid={}]\n", Quoted(uid))?,
            None => writeln!(out, "[gd_scene format=3]\n")?,
        }
        // Resources must come before the first node.
        for (path, id) in &self.textures {
            let path = Quoted(path);
            writeln!(
                out,
                r#"[ext_resource type="Texture2D" path={path} id="{id}"]"#
            )?;
        }
        for (id, path) in self.instances.values() {
            let path = Quoted(path);
            writeln!(
                out,
                r#"[ext_resource type="PackedScene" path={path} id="scene{id}"]"#
            )?;
        }
        self.shapes.write(out)?;
        for mesh in self.meshes.values().flatten() {
            mesh.write_resources(self.layout, out)?;
        }

        self.write_root(identity, out)?;
        let z_indices = self.z_indices();
        let behind_all = z_indices.iter().copied().fold(0.0, f64::min) - 1.0;
        self.write_background(behind_all, out)?;
        self.write_layers(&z_indices, out)?;
        write_areas(OBSTACLES, "StaticBody2D", &self.obstacles, out)?;
        write_areas(ZONES, "Area2D", &self.zones, out)
    }

    fn write_root(&self, identity: &Identity, out: &mut dyn Write) -> io::Result<()> {
        let setup = &self.layout.setup;
        let filter = match setup.picture.filter {
            Filter::Nearest => NEAREST,
            Filter::Smooth => LINEAR_WITH_MIPMAPS,
        };
        writeln!(
            out,
            "\n[node name={} type=\"Node2D\"]",
            Quoted(&identity.name)
        )?;
        writeln!(out, "y_sort_enabled = true")?;
        writeln!(out, "texture_filter = {filter}")?;
        writeln!(out, "metadata/seed = {}", Quoted(&setup.seed))?;
        writeln!(out, "{CHECKSUMS_KEY} = {}", Quoted(&identity.checksums))
    }

    /// Each layer's own `z` if Godot can take them all, or else just their order.
    fn z_indices(&self) -> Vec<f64> {
        let layers = &self.layout.setup.layers;
        // Adding zero turns a negative zero into a plain one.
        let own: Vec<f64> = layers.iter().map(|layer| layer.z + 0.0).collect();
        // A layer that is stacked as placed needs an index to itself.
        let are_all_sorted = layers.iter().all(|layer| layer.stack == Stack::Y);
        if are_all_sorted && own.iter().copied().all(is_z_index) {
            return own;
        }
        depths(self.layout)
            .into_iter()
            .map(|depth| f64::from(depth).min(MOST_Z_INDEX))
            .collect()
    }

    fn write_background(&self, z_index: f64, out: &mut dyn Write) -> io::Result<()> {
        let size = self.layout.setup.canvas.size();
        if let Some(file) = self.background {
            let scale = Point::new(
                size.x / f64::from(file.width),
                size.y / f64::from(file.height),
            );
            write_node(BACKGROUND, "Sprite2D", ROOT, out)?;
            writeln!(out, "z_index = {z_index}")?;
            writeln!(out, "scale = {}", Vector(scale))?;
            self.write_texture(file, Point::ZERO, out)?;
        } else if let Background::Colour(colour) = self.layout.setup.picture.background {
            let [red, green, blue, alpha] = colour.0.map(|channel| f32::from(channel) / 255.0);
            write_node(BACKGROUND, "Polygon2D", ROOT, out)?;
            writeln!(out, "z_index = {z_index}")?;
            writeln!(out, "color = Color({red}, {green}, {blue}, {alpha})")?;
            write_polygon(&Rect::new(Point::ZERO, size).corners(), out)?;
        }
        Ok(())
    }

    fn write_layers(&self, z_indices: &[f64], out: &mut dyn Write) -> io::Result<()> {
        let layers = &self.layout.setup.layers;
        let mut members = vec![Vec::new(); layers.len()];
        for appearance in appearances(self.layout) {
            let placement = appearance.placement(self.layout);
            if self.meshes.is_empty() || instance_of(&self.layout.setup, placement).is_some() {
                members[usize::from(placement.layer)].push(appearance);
            }
        }
        let mut layer_names = UniqueNames::reserving(&[BACKGROUND, OBSTACLES, ZONES]);
        for (index, layer) in layers.iter().enumerate() {
            let parent = layer_names.claim(&plain_name(&layer.name));
            write_node(&parent, "Node2D", ROOT, out)?;
            if layer.stack == Stack::Y {
                writeln!(out, "y_sort_enabled = true")?;
            }
            writeln!(out, "z_index = {}", z_indices[index])?;
            writeln!(out, "metadata/layer = {}", Quoted(&layer.name))?;
            let mut sprite_names = UniqueNames::default();
            for mesh in self.meshes.get(&(index as u16)).into_iter().flatten() {
                let name = plain_name(&self.layout.setup.sprite(mesh.sample).name);
                self.write_mesh(mesh, &sprite_names.claim(&name), &parent, out)?;
            }
            for &appearance in &members[index] {
                let name = sprite_names.claim(&self.node_name(appearance));
                self.write_sprite(appearance, &name, &parent, out)?;
            }
        }
        Ok(())
    }

    /// Such as `oak_12`, or `oak_12_copy` across a seam.
    fn node_name(&self, appearance: Appearance) -> String {
        let sprite = self.layout.setup.sprite(appearance.placement(self.layout));
        let suffix = if appearance.is_copy() { "_copy" } else { "" };
        format!("{}_{}{suffix}", plain_name(&sprite.name), appearance.index)
    }

    fn write_mesh(
        &self,
        mesh: &MultiMesh,
        name: &str,
        parent: &str,
        out: &mut dyn Write,
    ) -> io::Result<()> {
        let setup = &self.layout.setup;
        let texture = self.textures[self.files.of(mesh.sample).path.as_str()];
        write_node(name, "MultiMeshInstance2D", parent, out)?;
        writeln!(out, "multimesh = SubResource(\"mesh{}\")", mesh.id)?;
        writeln!(out, "texture = ExtResource(\"{texture}\")")?;
        let sprite = Quoted(&setup.sprite(mesh.sample).name);
        writeln!(out, "metadata/sprite = {sprite}")?;
        mesh.write_zones(self.layout, out)?;
        write_properties(&setup.layer(mesh.sample).properties, out)
    }

    fn write_sprite(
        &self,
        appearance: Appearance,
        name: &str,
        parent: &str,
        out: &mut dyn Write,
    ) -> io::Result<()> {
        let placement = appearance.placement(self.layout);
        let sprite = self.layout.setup.sprite(placement);
        let file = self.files.of(placement);
        let mut pose = appearance.pose(self.layout);
        if let Some(scene) = instance_of(&self.layout.setup, placement) {
            let (name, parent) = (Quoted(name), Quoted(parent));
            let (id, _) = self.instances[scene];
            writeln!(
                out,
                "\n[node name={name} parent={parent} instance=ExtResource(\"scene{id}\")]"
            )?;
            write_pose(pose, out)?;
            return self.write_metadata(appearance, out);
        }
        // Pixels of the file to one of the sprite.
        let density = f64::from(file.width) / f64::from(sprite.width);

        let Some(collider) = self.colliders.get(usize::from(placement.sprite)) else {
            pose.scale /= density;
            write_node(name, "Sprite2D", parent, out)?;
            write_pose(pose, out)?;
            self.write_metadata(appearance, out)?;
            return self.write_texture(file, sprite.pivot * density, out);
        };
        write_node(name, "StaticBody2D", parent, out)?;
        write_pose(pose, out)?;
        self.write_metadata(appearance, out)?;
        let body = format!("{parent}/{name}");
        write_node("Sprite", "Sprite2D", &body, out)?;
        write_scale(Point::new(1.0, 1.0) / density, out)?;
        self.write_texture(file, sprite.pivot * density, out)?;
        write_collision(collider, &body, out)
    }

    fn write_metadata(&self, appearance: Appearance, out: &mut dyn Write) -> io::Result<()> {
        let sprite = self.layout.setup.sprite(appearance.placement(self.layout));
        writeln!(out, "metadata/sprite = {}", Quoted(&sprite.name))?;
        let zones = self.layout.zones_of(appearance.index as usize);
        let zones: Vec<String> = zones.map(|zone| Quoted(zone).to_string()).collect();
        if !zones.is_empty() {
            let zones = zones.join(", ");
            writeln!(out, "metadata/zones = PackedStringArray({zones})")?;
        }
        let layer = self.layout.setup.layer(appearance.placement(self.layout));
        write_properties(&layer.properties, out)?;
        Ok(())
    }

    /// `pivot` is in the file's pixels.
    fn write_texture(
        &self,
        file: &SpriteFile,
        pivot: Point,
        out: &mut dyn Write,
    ) -> io::Result<()> {
        let id = self.textures[file.path.as_str()];
        writeln!(out, "texture = ExtResource(\"{id}\")")?;
        writeln!(out, "centered = false")?;
        writeln!(out, "offset = {}", Vector(-pivot))
    }
}

fn instance_of<'s>(setup: &'s Setup, placement: &Placement) -> Option<&'s Path> {
    let instances = &setup.layer(placement).instances;
    instances
        .get(&setup.sprite(placement).name)
        .map(PathBuf::as_path)
}

fn is_z_index(z: f64) -> bool {
    z.fract() == 0.0 && z.abs() <= MOST_Z_INDEX
}

fn write_pose(pose: Pose, out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "position = {}", Vector(pose.at))?;
    if pose.rotation != 0.0 {
        writeln!(out, "rotation = {}", pose.rotation.to_radians() as f32)?;
    }
    // Unlike `flip_h`, a negative scale mirrors about the pivot and takes the collider along.
    write_scale(pose.signed_scale(), out)
}

fn write_scale(scale: Point, out: &mut dyn Write) -> io::Result<()> {
    if scale != Point::new(1.0, 1.0) {
        writeln!(out, "scale = {}", Vector(scale))?;
    }
    Ok(())
}

/// The shapes of each area, with those of their repeats that reach the canvas.
fn area_nodes<'a>(
    areas: &'a [Area],
    canvas: &Canvas,
    resources: &mut ShapeResources,
) -> Result<Vec<AreaNodes<'a>>> {
    let shifts = canvas.topology().shifts();
    let canvas = Rect::new(Point::ZERO, canvas.size());
    let mut nodes = Vec::with_capacity(areas.len());
    for area in areas {
        let mut collision = Vec::new();
        for &shift in &shifts {
            for shape in &area.shapes {
                let on_canvas = shape.bounds().shifted(shift).intersection(canvas);
                if shift == Point::ZERO || on_canvas.area() > 0.0 {
                    collision.extend(resources.add(shape, shift)?);
                }
            }
        }
        let name = &area.name;
        nodes.push(AreaNodes { name, collision });
    }
    Ok(nodes)
}

fn write_areas(
    group: &str,
    class: &str,
    areas: &[AreaNodes],
    out: &mut dyn Write,
) -> io::Result<()> {
    if areas.is_empty() {
        return Ok(());
    }
    write_node(group, "Node2D", ROOT, out)?;
    let mut names = UniqueNames::default();
    for area in areas {
        let name = names.claim(&plain_name(area.name));
        write_node(&name, class, group, out)?;
        writeln!(out, "metadata/name = {}", Quoted(area.name))?;
        write_collision(&area.collision, &format!("{group}/{name}"), out)?;
    }
    Ok(())
}
