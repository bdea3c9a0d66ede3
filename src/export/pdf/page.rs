//! A layout as the page of a PDF.

use std::collections::{BTreeMap, BTreeSet};

use pdf_writer::types::ColorSpaceOperand;
use pdf_writer::{Name, Ref, TextStr};
use tiny_skia::Transform;

use super::file::{Compositing, File};
use super::image::{self, Image};
use super::motif;
use super::stream::Stream;
use crate::assets::{Artwork, Motif, read_picture, skia_transform};
use crate::colour::{Colour, Tint};
use crate::error::{Error, Result};
use crate::export::cut_lines::{self, CUT_CONTOUR};
use crate::files::Reads;
use crate::geometry::{Point, Rect, rounded};
use crate::layout::{Background, Layout, Setup};
use crate::render::{Appearance, Art, BorderKey, Borders, Variant, appearances_in};

const POINTS_IN_INCH: f64 = 72.0;
/// The resolution of a picture that has no size on paper.
const DEFAULT_DPI: f64 = 300.0;
/// The longest side that readers take.
const MOST_INCHES: f64 = 200.0;
/// How a cut line shows where there is no such ink: cyan, magenta, yellow and black.
const CUT_LINE_INKS: [f32; 4] = [0.0, 1.0, 0.0, 0.0];

/// Refuses a page that is too large.
pub fn check_size(setup: &Setup) -> Result<()> {
    let Point { x, y } = inches(setup).map(|side| rounded(side, 100.0));
    if x.max(y) > MOST_INCHES {
        let what = format!("a PDF page of {x} x {y} in");
        return Err(Error::limit(
            what,
            "200 in a side; print it smaller with --print-width",
        ));
    }
    Ok(())
}

fn inches(setup: &Setup) -> Point {
    let page = setup.page();
    page.inches().unwrap_or(page.pixels() / DEFAULT_DPI)
}

/// The file's bytes, and warnings.
pub fn document(layout: &Layout, cut_lines: bool, reads: &Reads) -> Result<(Vec<u8>, Vec<String>)> {
    let setup = &layout.setup;
    let view = setup.page().view();
    let size = inches(setup) * POINTS_IN_INCH;
    let mut page = Page {
        layout,
        file: File::new(),
        stream: Stream::new(),
        // On a page, y runs up.
        scale: Point::new(size.x / view.size().x, -size.y / view.size().y),
        origin: Point::new(view.min.x, view.max.y),
        cut_layer: None,
    };
    let art = Art::new(layout);
    let appearances = appearances_in(layout, view);
    let borders = art.borders(reads)?;
    let (forms, warnings) = page.add_art(&art, reads)?;
    page.enter_canvas();
    page.draw_background(reads)?;
    page.draw_sprites(&appearances, &art, &forms, &borders);
    if cut_lines {
        page.draw_cut_lines(&appearances, &borders);
    }
    Ok((page.finish(), warnings))
}

struct Page<'a> {
    layout: &'a Layout,
    file: File,
    stream: Stream,
    /// Points to a pixel of the canvas.
    scale: Point,
    /// The point of the canvas that is at the page's bottom left.
    origin: Point,
    /// The optional content group of the cut lines.
    cut_layer: Option<Ref>,
}

/// Art that is ready to be added to the file.
enum Prepared {
    Image(Image),
    Vector(Motif),
}

impl Page<'_> {
    /// A form for each variant, in the pixels of its sprite.
    fn add_art(
        &mut self,
        art: &Art,
        reads: &Reads,
    ) -> Result<(BTreeMap<Variant, Ref>, Vec<String>)> {
        let prepared = art.convert(art.variants(), reads, |_, artwork| {
            Ok(match artwork {
                Artwork::Pixels(pixels) => Prepared::Image(Image::new(pixels)),
                Artwork::Vector(motif) => Prepared::Vector(motif),
            })
        })?;
        let mut forms = BTreeMap::new();
        let mut warnings = BTreeSet::new();
        for (variant, prepared) in prepared {
            let form = match prepared {
                Prepared::Image(image) => self.image_form(&image, art.sprite(variant).rect()),
                Prepared::Vector(motif) => {
                    let (form, has_pixels) =
                        motif::form(&mut self.file, &motif, art.density(variant));
                    if has_pixels {
                        let reason = "PDF has no filters, such as a blur or a shadow, so the parts that have one become pixels";
                        warnings.insert(Error::content(motif.path(), reason).to_string());
                    }
                    form
                }
            };
            forms.insert(variant, form);
        }
        Ok((forms, warnings.into_iter().collect()))
    }

    /// A form that shows an image over a rectangle from the origin.
    fn image_form(&mut self, image: &Image, area: Rect) -> Ref {
        let id = image.add_to(&mut self.file, self.layout.setup.picture.filter);
        let mut stream = Stream::new();
        image::draw(&mut stream, id, area.max.x as f32, area.max.y as f32);
        self.file.form(stream, rectangle(area), Compositing::Direct)
    }

    /// From here on, lengths are pixels of the canvas.
    fn enter_canvas(&mut self) {
        let corner = self.on_page(Point::ZERO);
        let scale = Transform::from_scale(self.scale.x as f32, self.scale.y as f32);
        self.stream
            .transform(scale.post_translate(corner.x as f32, corner.y as f32));
    }

    fn on_page(&self, point: Point) -> Point {
        // Adding zero turns a negative one into it.
        (point - self.origin).times(self.scale) + Point::ZERO
    }

    fn draw_background(&mut self, reads: &Reads) -> Result<()> {
        let setup = &self.layout.setup;
        match &setup.picture.background {
            Background::Transparent | Background::Map(_) => {}
            &Background::Colour(Colour([rgb @ .., alpha])) => self.stream.apart(|stream| {
                self.file.set_opacity(stream, f32::from(alpha) / 255.0);
                stream.set_fill(Tint(rgb));
                stream.rectangle(rectangle(setup.page().view()));
                stream.content.fill_nonzero();
            }),
            Background::Image(path) => {
                let image = Image::new(read_picture(path, reads)?);
                let form = self.image_form(&image, Rect::new(Point::ZERO, setup.canvas.size()));
                for pose in setup.page().backdrops() {
                    self.stream.apart(|stream| {
                        stream.transform(skia_transform(pose.transform(Point::ZERO)));
                        stream.draw(form);
                    });
                }
            }
        }
        Ok(())
    }

    fn draw_sprites(
        &mut self,
        appearances: &[Appearance],
        art: &Art,
        forms: &BTreeMap<Variant, Ref>,
        borders: &Borders,
    ) {
        let setup = &self.layout.setup;
        let mut border_forms = BTreeMap::new();
        for (&key, outline) in borders {
            let mut stream = Stream::new();
            stream.set_fill(outline.colour);
            stream.path(&outline.path);
            stream.content.fill_nonzero();
            let bounds = rectangle(setup.sprites[usize::from(key.sprite)].rect());
            border_forms.insert(key, self.file.form(stream, bounds, Compositing::Direct));
        }
        for appearance in appearances {
            let placement = appearance.placement(self.layout);
            let sprite = setup.sprite(placement);
            self.stream.apart(|stream| {
                stream.transform(skia_transform(
                    appearance.pose(self.layout).transform(sprite.pivot),
                ));
                if let Some(&border) =
                    BorderKey::of(placement, sprite).and_then(|key| border_forms.get(&key))
                {
                    stream.draw(border);
                }
                stream.draw(forms[&art.variant(placement)]);
            });
        }
    }

    /// In a layer and an ink of their own, which overprints so that it leaves no gap in the art.
    fn draw_cut_lines(&mut self, appearances: &[Appearance], borders: &Borders) {
        let [layer, ink, overprint] = [(); 3].map(|()| self.file.new_id());
        let pdf = &mut self.file.pdf;
        pdf.indirect(layer)
            .dict()
            .pair(Name(b"Type"), Name(b"OCG"))
            .pair(Name(b"Name"), TextStr(CUT_CONTOUR));
        pdf.ext_graphics(overprint).overprint(true);
        write_ink(pdf.color_space(ink));
        self.cut_layer = Some(layer);

        let stream = &mut self.stream;
        let layer = stream.name("Properties", layer);
        let ink = stream.name("ColorSpace", ink);
        stream
            .content
            .begin_marked_content_with_properties(Name(b"OC"))
            .properties_named(Name(layer.as_bytes()));
        stream.set_state(overprint);
        stream
            .content
            .set_stroke_color_space(ColorSpaceOperand::Named(Name(ink.as_bytes())));
        stream.content.set_stroke_color([1.0]);
        stream
            .content
            .set_line_width((cut_lines::POINTS_WIDE / self.scale.x) as f32);
        for path in cut_lines::paths(self.layout, appearances, borders) {
            stream.path(&path);
            stream.content.stroke();
        }
        stream.content.end_marked_content();
    }

    fn finish(mut self) -> Vec<u8> {
        let page = self.layout.setup.page();
        let [view, trim] = [page.view(), page.trim()].map(|area| {
            rectangle(Rect::enclosing(
                area.corners().map(|corner| self.on_page(corner)),
            ))
        });
        let [catalog, pages, only_page, contents, info] = [(); 5].map(|()| self.file.new_id());
        let (bytes, resources) = self.stream.finish();
        let mut pdf = self.file.pdf;
        pdf.stream(contents, &bytes)
            .filter(pdf_writer::Filter::FlateDecode);
        resources.write(
            pdf.page(only_page)
                .parent(pages)
                .media_box(view)
                .bleed_box(view)
                .trim_box(trim)
                .contents(contents)
                .resources(),
        );
        pdf.pages(pages).kids([only_page]).count(1);
        pdf.document_info(info).producer(TextStr("beans"));
        write_catalog(pdf.catalog(catalog), pages, self.cut_layer);
        pdf.finish()
    }
}

fn write_ink(space: pdf_writer::writers::ColorSpace) {
    let mut ink = space.separation(Name(CUT_CONTOUR.as_bytes()));
    ink.alternate_color_space().device_cmyk();
    ink.tint_exponential()
        .domain([0.0, 1.0])
        .c0([0.0; 4])
        .c1(CUT_LINE_INKS)
        .n(1.0);
}

fn write_catalog(mut catalog: pdf_writer::writers::Catalog, pages: Ref, layer: Option<Ref>) {
    catalog.pages(pages);
    if let Some(layer) = layer {
        let mut layers = catalog.insert(Name(b"OCProperties")).dict();
        layers.insert(Name(b"OCGs")).array().item(layer);
        layers
            .insert(Name(b"D"))
            .dict()
            .insert(Name(b"Order"))
            .array()
            .item(layer);
    }
}

fn rectangle(Rect { min, max }: Rect) -> pdf_writer::Rect {
    pdf_writer::Rect::new(min.x as f32, min.y as f32, max.x as f32, max.y as f32)
}
