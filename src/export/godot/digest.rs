//! Checksums of what a scene means, which stay the same when Godot merely saves it.
//!
//! Godot then adds ids, reorders resources and properties, makes paths start from the project,
//! leaves out default values and respells strings. Some versions also keep only six digits.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use flate2::Crc;

use super::statements::{Quotes, Section, Statement, Token, tokens};
use super::syntax::ROOT;
use crate::export::godot_project::project_of;
use crate::export::unescape::unescaped;
use crate::files::paths;

/// The property of the root that holds [`Digest::checksums`]. The editor hides it.
pub const CHECKSUMS_KEY: &str = "metadata/_beans";

/// The defaults of those properties that we write whatever their value.
const DEFAULTS: [(&str, &str); 9] = [
    ("z_index", "0"),
    ("position", "Vector2(0, 0)"),
    ("offset", "Vector2(0, 0)"),
    ("rotation", "0"),
    ("scale", "Vector2(1, 1)"),
    ("color", "Color(1, 1, 1, 1)"),
    ("center_offset", "Vector3(0, 0, 0)"),
    ("radius", "10"),
    ("height", "30"),
];
/// Godot takes a number this small for zero.
const NEGLIGIBLE: f32 = 1e-5;

/// What was found in a scene file.
#[derive(Default)]
pub struct Digest {
    pub is_scene: bool,
    pub uid: Option<String>,
    /// Whether Godot has saved it, which shows in its paths.
    pub is_resaved: bool,
    /// The checksums that it had when we wrote it, if it says.
    pub recorded: Option<String>,
    /// The root, and each of its children with all under it: a name and a checksum.
    branches: Vec<(String, Crc)>,
}

impl Digest {
    /// Such as `.:0a1b2c3d trees:4e5f6a7b`.
    pub fn checksums(&self) -> String {
        let all: Vec<String> = self
            .branches
            .iter()
            .map(|(name, checksum)| format!("{name}:{:08x}", checksum.sum()))
            .collect();
        all.join(" ")
    }
}

/// A node as the file has it.
#[derive(Default)]
pub struct Node {
    /// From the root, which is [`ROOT`].
    pub path: String,
    pub attributes: BTreeMap<String, String>,
    /// Each value in one spelling. Defaults are left out.
    pub properties: BTreeMap<String, String>,
}

/// The section that the properties being read belong to.
enum Open {
    Nothing,
    /// It stands for its class and its properties wherever its id is used.
    Resource {
        id: String,
        content: Node,
    },
    Node(Node),
}

/// Digests the text that is written to it, so that no scene is held in memory.
pub struct Digester<'v> {
    /// The scene's folder, and its project's.
    folder: PathBuf,
    project: Option<PathBuf>,
    visit: &'v mut dyn FnMut(&Node),
    digest: Digest,
    defaults: BTreeMap<&'static str, String>,
    /// What `ExtResource` and `SubResource` stand for, by that word and the id.
    resources: BTreeMap<String, String>,
    open: Open,
    statement: Vec<u8>,
    quotes: Quotes,
}

impl<'v> Digester<'v> {
    /// For the text of the scene at `scene`. `visit` sees each node.
    pub fn new(scene: &Path, visit: &'v mut dyn FnMut(&Node)) -> Self {
        let mut digester = Self {
            folder: paths::absolute(paths::folder(scene)),
            project: project_of(scene),
            visit,
            digest: Digest::default(),
            defaults: BTreeMap::new(),
            resources: BTreeMap::new(),
            open: Open::Nothing,
            statement: Vec::new(),
            quotes: Quotes::default(),
        };
        for (key, value) in DEFAULTS {
            digester.defaults.insert(key, digester.normalised(value));
        }
        digester
    }

    pub fn finish(mut self) -> Digest {
        self.end_statement();
        self.close_section();
        self.digest
    }

    fn end_statement(&mut self) {
        let bytes = std::mem::take(&mut self.statement);
        let text = String::from_utf8_lossy(&bytes);
        let text = text.trim_start_matches('\u{feff}').trim();
        if text.is_empty() {
            return;
        }
        match Statement::parse(text) {
            Statement::Section(section) => self.open_section(&section),
            Statement::Property { key, value } => self.add_property(key, value),
        }
    }

    fn open_section(&mut self, section: &Section) {
        self.close_section();
        let id = section.get("id").unwrap_or_default();
        match section.kind {
            "gd_scene" => {
                self.digest.is_scene = true;
                self.digest.uid = section.get("uid");
            }
            "ext_resource" => {
                let file = self.file(&section.get("path").unwrap_or_default());
                self.resources.insert(format!("ExtResource {id}"), file);
            }
            "sub_resource" => {
                let content = node(section);
                self.open = Open::Resource { id, content };
            }
            _ => {
                let mut node = node(section);
                if let Some(id) = node.attributes.get_mut("instance")
                    && let Some(scene) = self.resources.get(&format!("ExtResource {id}"))
                {
                    id.clone_from(scene);
                }
                self.open = Open::Node(node);
            }
        }
    }

    /// A resource's path from the scene.
    fn file(&mut self, written: &str) -> String {
        let Some(in_project) = written.strip_prefix("res://") else {
            return written.into();
        };
        self.digest.is_resaved = true;
        match &self.project {
            Some(project) => paths::relative(&self.folder, &project.join(in_project)),
            None => written.into(),
        }
    }

    fn add_property(&mut self, key: &str, value: &str) {
        if key == CHECKSUMS_KEY {
            self.digest.recorded = Some(unescaped(value.trim_matches('"')));
            return;
        }
        let value = self.normalised(value);
        if let Open::Node(node) | Open::Resource { content: node, .. } = &mut self.open
            && self.defaults.get(key) != Some(&value)
        {
            node.properties.insert(key.into(), value);
        }
    }

    /// A value in one spelling, with what its resources stand for in place of their ids.
    fn normalised(&self, value: &str) -> String {
        let mut parts: Vec<String> = Vec::new();
        for token in tokens(value) {
            parts.push(match token {
                Token::Word(word) => normalised_number(word).unwrap_or_else(|| word.into()),
                Token::String(raw) => unescaped(raw),
            });
        }
        let value = parts.join(" ");
        self.resources.get(&value).cloned().unwrap_or(value)
    }

    fn close_section(&mut self) {
        match std::mem::replace(&mut self.open, Open::Nothing) {
            Open::Nothing => {}
            Open::Resource { id, content } => {
                let meaning = meaning(&content);
                self.resources.insert(format!("SubResource {id}"), meaning);
            }
            Open::Node(node) => {
                (self.visit)(&node);
                let branches = &mut self.digest.branches;
                let branch = node.path.split('/').next().unwrap_or_default();
                if branches.last().is_none_or(|(name, _)| name != branch) {
                    branches.push((branch.into(), Crc::new()));
                }
                if let Some((_, checksum)) = branches.last_mut() {
                    checksum.update(meaning(&node).as_bytes());
                }
            }
        }
    }
}

impl Write for Digester<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        for &byte in bytes {
            let is_in_string = self.quotes.is_open_after(byte);
            if byte == b'\n' && !is_in_string {
                self.end_statement();
            } else {
                self.statement.push(byte);
            }
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// The start of a node. Any other section, such as a signal's connection, counts as the root's.
fn node(section: &Section) -> Node {
    let path = match (section.get("parent"), section.get("name")) {
        (Some(parent), Some(name)) if parent == ROOT => name,
        (Some(parent), Some(name)) => format!("{parent}/{name}"),
        _ => ROOT.into(),
    };
    let mut attributes = BTreeMap::new();
    for &(key, _) in &section.attributes {
        if !["id", "unique_id"].contains(&key) {
            attributes.insert(key.into(), section.get(key).unwrap_or_default());
        }
    }
    Node {
        path,
        attributes,
        properties: BTreeMap::new(),
    }
}

/// All that a node says, as text. Stored checksums depend on its exact form.
fn meaning(node: &Node) -> String {
    let mut text = String::new();
    for (key, value) in node.attributes.iter().chain(&node.properties) {
        text.extend([key, "=", value, "\n"]);
    }
    // A checkout may have changed the line ends within a string.
    text.replace('\r', "")
}

/// To six significant digits, if `word` is a number.
fn normalised_number(word: &str) -> Option<String> {
    let number: f32 = word.parse().ok()?;
    let number = if number.abs() < NEGLIGIBLE {
        0.0
    } else {
        number
    };
    Some(format!("{number:.5e}"))
}
