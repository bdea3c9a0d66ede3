//! A PNG file for each sprite, for formats that refer to their art rather than hold it.

use std::collections::{BTreeMap, BTreeSet};
use std::io::Read;
use std::path::{Path, PathBuf};

use image::RgbaImage;

use super::png;
use crate::assets::read_image;
use crate::colour::Tint;
use crate::error::{Error, Result};
use crate::files::{Reads, Sink, paths};
use crate::layout::{Background, Layout, Placement};
use crate::render::{Art, Look};

/// An image as an export refers to it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SpriteFile {
    /// Relative to the output, with forward slashes.
    pub path: String,
    /// The file's own size. It is the sprite's, except for a bean, whose file is finer.
    pub width: u32,
    pub height: u32,
}

/// The files of all sprites in use, in all their tints.
pub struct SpriteFiles<'a> {
    art: Art<'a>,
    files: BTreeMap<Look, SpriteFile>,
}

impl<'a> SpriteFiles<'a> {
    /// Keeps a sprite's own file where that is a plain PNG. Beans, frames of sheets, tinted sprites and other formats
    /// are written to a folder beside `output`.
    pub fn new(layout: &'a Layout, output: &Path, reads: &Reads, sink: &mut Sink) -> Result<Self> {
        let art = Art::new(layout);
        let mut files = BTreeMap::new();
        let mut homeless = Vec::new();
        for look in art.looks() {
            let sprite = art.sprite(look);
            match &sprite.image {
                Some(image)
                    if sprite.frame.is_none()
                        && look.tint == Tint::NONE
                        && can_refer(output, image, reads)? =>
                {
                    files.insert(
                        look,
                        SpriteFile::new(output, image, (sprite.width, sprite.height)),
                    );
                }
                _ => homeless.push(look),
            }
        }
        let mut taken = BTreeSet::from([BACKGROUND.to_owned()]);
        for (look, image) in
            art.convert(homeless, reads, |_, pixels| Encoded::new(&pixels, output))?
        {
            let name = look_name(&art, look, &mut taken);
            files.insert(look, image.save(output, &name, reads, sink)?);
        }
        Ok(Self { art, files })
    }

    /// The file of one of the layout's placements.
    pub fn of(&self, placement: &Placement) -> &SpriteFile {
        &self.files[&self.art.look(placement)]
    }
}

const BACKGROUND: &str = "background";

/// The file of the background, if that is an image.
pub fn background(
    layout: &Layout,
    output: &Path,
    reads: &Reads,
    sink: &mut Sink,
) -> Result<Option<SpriteFile>> {
    let Background::Image(path) = &layout.setup.picture.background else {
        return Ok(None);
    };
    let pixels = read_image(path, reads)?;
    if can_refer(output, path, reads)? {
        return Ok(Some(SpriteFile::new(output, path, pixels.dimensions())));
    }
    Encoded::new(&pixels, output)?
        .save(output, BACKGROUND, reads, sink)
        .map(Some)
}

impl SpriteFile {
    fn new(output: &Path, image: &Path, (width, height): (u32, u32)) -> Self {
        Self {
            path: paths::relative(paths::folder(output), image),
            width,
            height,
        }
    }
}

/// An image as the bytes of a PNG file.
pub(super) struct Encoded {
    pub bytes: Vec<u8>,
    size: (u32, u32),
}

impl Encoded {
    pub fn new(pixels: &RgbaImage, output: &Path) -> Result<Self> {
        let bytes = png::of_image(pixels).map_err(|source| Error::Write {
            path: output.into(),
            source,
        })?;
        Ok(Self {
            bytes,
            size: pixels.dimensions(),
        })
    }

    fn save(
        &self,
        output: &Path,
        name: &str,
        reads: &Reads,
        sink: &mut Sink,
    ) -> Result<SpriteFile> {
        let path = sprite_folder(output).join(format!("{name}.png"));
        refuse_input(&path, reads)?;
        sink.file(&path, |out| out.write_all(&self.bytes))?;
        Ok(SpriteFile::new(output, &path, self.size))
    }
}

fn sprite_folder(output: &Path) -> PathBuf {
    let mut name = output.file_stem().unwrap_or_default().to_owned();
    name.push("_sprites");
    output.with_file_name(name)
}

/// Whether `output` can use this image where it is. Godot loads nothing from outside its project.
fn can_refer(output: &Path, image: &Path, reads: &Reads) -> Result<bool> {
    let scene = Some(paths::absolute(output)).filter(|_| paths::extension(output) == "tscn");
    let project = scene
        .iter()
        .flat_map(|scene| scene.ancestors())
        .find(|folder| folder.join("project.godot").is_file());
    let is_within = |project| {
        paths::absolute(image).starts_with(project)
            || paths::real(image).starts_with(paths::real(project))
    };
    Ok(project.is_none_or(is_within) && is_plain_png(image, reads)?)
}

/// Whether every program will read this file as we do: a PNG by name and content, with no EXIF to turn it.
fn is_plain_png(path: &Path, reads: &Reads) -> Result<bool> {
    const HEAD: u64 = 1 << 16;
    let mut head = Vec::new();
    reads
        .open(path)?
        .take(HEAD)
        .read_to_end(&mut head)
        .map_err(|source| Error::Read {
            path: path.into(),
            source,
        })?;
    Ok(paths::extension(path) == "png"
        && head.starts_with(b"\x89PNG")
        && !head.windows(4).any(|name| name == b"eXIf"))
}

/// A plain name for a look, such as `oak-ff8800`, that is not yet `taken`.
pub(super) fn look_name(art: &Art, look: Look, taken: &mut BTreeSet<String>) -> String {
    let tint = if look.tint == Tint::NONE {
        String::new()
    } else {
        look.tint.to_string().replace('#', "-")
    };
    unique(plain_name(&art.sprite(look).name) + &tint, taken)
}

/// A short form of a user's name that any file system, and Godot's node paths, can hold.
pub(super) fn plain_name(name: &str) -> String {
    const LONGEST: usize = 48;
    let plain = |c: char| {
        if c.is_alphanumeric() || c == '-' {
            c
        } else {
            '_'
        }
    };
    let name: String = name.chars().take(LONGEST).map(plain).collect();
    // Windows keeps these for devices, whatever the extension.
    let stem = name
        .trim_end_matches(|c: char| c.is_ascii_digit())
        .to_lowercase();
    let is_reserved =
        name.is_empty() || ["con", "prn", "aux", "nul", "com", "lpt"].contains(&stem.as_str());
    if is_reserved {
        format!("_{name}")
    } else {
        name
    }
}

/// `name`, numbered if it is taken in any letter case.
pub(super) fn unique(name: String, taken: &mut BTreeSet<String>) -> String {
    let (mut candidate, mut number) = (name.clone(), 1);
    while !taken.insert(candidate.to_lowercase()) {
        number += 1;
        candidate = format!("{name}_{number}");
    }
    candidate
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn file_names_are_plain_and_differ_in_more_than_case() {
        let mut taken = BTreeSet::new();
        let names = ["../Oak", ".._oak", "___oak_2", "COM1", "", "дуб"]
            .map(|name| unique(plain_name(name), &mut taken));
        assert_eq!(
            names,
            ["___Oak", "___oak_2", "___oak_2_2", "_COM1", "_", "дуб"]
        );
    }
}

/// Refuses to write over a file that the run has read.
pub fn refuse_input(output: &Path, reads: &Reads) -> Result<()> {
    if reads.contains(output) {
        return Err(Error::refused(
            output,
            "it is also an input; choose another name with -o",
        ));
    }
    Ok(())
}
