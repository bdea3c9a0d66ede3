//! A PNG file for each sprite, for formats that refer to their art rather than hold it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use image::RgbaImage;

use super::names::{UniqueNames, variant_name};
use super::{godot_project, png, png_chunks};
use crate::assets::{Colours, hides_first_frame, read_image, read_picture};
use crate::colour::Tint;
use crate::error::{Error, Result};
use crate::files::{Reads, Sink, paths};
use crate::layout::{Background, Layout, Placement};
use crate::limits;
use crate::render::{Art, Variant};

const BACKGROUND: &str = "background";

/// An image as an export refers to it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SpriteFile {
    /// Relative to the output, with forward slashes.
    pub path: String,
    /// The file's own size. It is the sprite's, except for a bean or vector art, whose file may be finer.
    pub width: u32,
    pub height: u32,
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

/// The files of all sprites in use, in all their tints.
pub struct SpriteFiles<'a> {
    art: Art<'a>,
    files: BTreeMap<Variant, SpriteFile>,
}

impl<'a> SpriteFiles<'a> {
    /// Keeps a sprite's own file where that is a plain PNG. Beans, frames of sheets, tinted sprites
    /// and other formats are written to a folder beside `output`.
    pub fn new(layout: &'a Layout, output: &Path, reads: &Reads, sink: &mut Sink) -> Result<Self> {
        Self::named("", &|_| true, layout, output, reads, sink)
    }

    /// [`SpriteFiles::new`], where the name of each file that is written starts with `prefix`.
    /// A variant that is not wanted has none.
    pub fn named(
        prefix: &str,
        is_wanted: &dyn Fn(Variant) -> bool,
        layout: &'a Layout,
        output: &Path,
        reads: &Reads,
        sink: &mut Sink,
    ) -> Result<Self> {
        let art = Art::new(layout);
        let mut files = BTreeMap::new();
        let mut to_write = Vec::new();
        for variant in art
            .variants()
            .into_iter()
            .filter(|&variant| is_wanted(variant))
        {
            match own_file(layout, &art, variant, output, reads)? {
                Some(file) => drop(files.insert(variant, file)),
                None => to_write.push(variant),
            }
        }
        let images = art.flatten(to_write, reads, |pixels| Encoded::new(&pixels, output))?;
        let mut names = UniqueNames::reserving(&[BACKGROUND]);
        for (variant, image) in images {
            let name = names.claim(&format!("{prefix}{}", variant_name(&art, variant)));
            files.insert(variant, image.save(output, &name, reads, sink)?);
        }
        Ok(Self { art, files })
    }

    /// The file of one of the layout's placements.
    pub fn of(&self, placement: &Placement) -> &SpriteFile {
        &self.files[&self.art.variant(placement)]
    }
}

/// The sprite's own file, if that shows just this variant.
pub fn own_file(
    layout: &Layout,
    art: &Art,
    variant: Variant,
    output: &Path,
    reads: &Reads,
) -> Result<Option<SpriteFile>> {
    let sprite = art.sprite(variant);
    if let Some(image) = &sprite.image
        && sprite.frame.is_none()
        && sprite.cutout.is_plain()
        && variant.tint == Tint::NONE
        && layout.setup.picture.recolour.is_empty()
        && can_refer(output, image, reads)?
    {
        let size = (sprite.width, sprite.height);
        return Ok(Some(SpriteFile::new(output, image, size)));
    }
    Ok(None)
}

/// Writes `NAME.png` to the folder beside `output`.
pub fn write_picture(
    pixels: &RgbaImage,
    output: &Path,
    name: &str,
    reads: &Reads,
    sink: &mut Sink,
) -> Result<SpriteFile> {
    Encoded::new(pixels, output)?.save(output, name, reads, sink)
}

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
    let pixels = read_picture(path, reads)?;
    if can_refer(output, path, reads)? {
        return Ok(Some(SpriteFile::new(output, path, pixels.dimensions())));
    }
    write_picture(&pixels, output, BACKGROUND, reads, sink).map(Some)
}

/// Where the files that are written for `output` go.
pub fn sprite_folder(output: &Path) -> PathBuf {
    let mut name = output.file_stem().unwrap_or_default().to_owned();
    name.push("_sprites");
    output.with_file_name(name)
}

/// Refuses to write over a file that the run has read.
pub fn refuse_input(output: &Path, reads: &Reads) -> Result<()> {
    if reads.contains(output) {
        let reason = "it is also an input; choose another name with -o";
        return Err(Error::refused(output, reason));
    }
    Ok(())
}

/// An image as the bytes of a PNG file.
struct Encoded {
    bytes: Vec<u8>,
    size: (u32, u32),
}

impl Encoded {
    fn new(pixels: &RgbaImage, output: &Path) -> Result<Self> {
        Ok(Self {
            bytes: png::of_image(pixels).map_err(|error| Error::write(output, error))?,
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
        if sink.protects_edits() && self.would_replace_an_edit(&path) {
            let reason = "it was changed or put there by hand, and would be lost; \
                          move it out of that folder and use it as a sprite, or pass --force";
            return Err(Error::refused(path, reason));
        }
        sink.file(&path, |out| out.write_all(&self.bytes))?;
        Ok(SpriteFile::new(output, &path, self.size))
    }

    /// Whether `path` holds a picture that is not ours. One that an optimiser has rewritten still
    /// has our pixels.
    fn would_replace_an_edit(&self, path: &Path) -> bool {
        let disk = Reads::default();
        let is_foreign = disk.is_file(path)
            && disk
                .bytes(path, limits::IMAGE_BYTES)
                .is_ok_and(|file| !png_chunks::is_our_encoding(&file));
        is_foreign && read_image(path, &disk).is_ok_and(|theirs| !self.shows(&theirs))
    }

    /// Whether it looks the same as `other`. The colour of a transparent pixel does not show.
    fn shows(&self, other: &RgbaImage) -> bool {
        let Ok(own) = image::load_from_memory(&self.bytes) else {
            return false;
        };
        let own = own.into_rgba8();
        let mut pairs = own.pixels().zip(other.pixels());
        self.size == other.dimensions() && pairs.all(|(a, b)| a == b || a[3] | b[3] == 0)
    }
}

/// Whether the program that opens `output` will find this image where it is, and see what we see.
fn can_refer(output: &Path, image: &Path, reads: &Reads) -> Result<bool> {
    let is_godot_scene = paths::extension(output) == "tscn";
    if !reads.assets().is_disk() || (is_godot_scene && !godot_project::can_load(output, image)) {
        return Ok(false);
    }
    // Editors go by a file's name, ignore its EXIF and its profile, and show an animation's
    // default image.
    let file = reads.bytes(image, limits::IMAGE_BYTES)?;
    Ok(paths::extension(image) == "png"
        && png_chunks::is_png_without_exif(&file)
        && !hides_first_frame(&file)
        && !Colours::of(&file).are_converted())
}
