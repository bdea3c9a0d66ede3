//! Vector art as a form. PDF has all that SVG has but filters, whose groups become images.

use pdf_writer::types::{
    BlendMode, ColorSpaceOperand, LineCapStyle, LineJoinStyle, MaskType, PaintType, TilingType,
};
use pdf_writer::{Name, Rect, Ref};
use tiny_skia::{Pixmap, Transform};
use usvg::{
    ClipPath, FillRule, Group, ImageKind, ImageRendering, LineCap, LineJoin, Mask, Node,
    NonZeroRect, Paint, PaintOrder, Path, Pattern, Stroke,
};

use super::file::{Compositing, File};
use super::gradient::Gradient;
use super::image::{self, Image};
use super::stream::{Stream, levels, matrix};
use crate::assets::{Motif, straight};
use crate::colour::Tint;
use crate::layout::Filter;

/// The longest side of the image that a filtered group becomes.
const LARGEST_IMAGE: f32 = 4096.0;

/// Adds a motif to the file. What must become pixels gets `density` to each of the motif's.
/// Also says whether anything did.
pub fn form(file: &mut File, motif: &Motif, density: f64) -> (Ref, bool) {
    let root = motif.tree().root();
    let mut writer = Writer {
        file,
        density: density as f32,
        blends: blends(root),
        has_made_pixels: false,
    };
    let mut stream = Stream::new();
    writer.children(&mut stream, root);
    let (width, height) = motif.size();
    let bounds = Rect::new(0.0, 0.0, width as f32, height as f32);
    let compositing = if writer.blends {
        Compositing::Isolated
    } else {
        Compositing::Direct
    };
    (
        writer.file.form(stream, bounds, compositing),
        writer.has_made_pixels,
    )
}

struct Writer<'f> {
    file: &'f mut File,
    /// Pixels to a unit of the group that is being written.
    density: f32,
    /// Whether anything in the motif has a blend mode, so that it matters what is isolated.
    blends: bool,
    has_made_pixels: bool,
}

impl Writer<'_> {
    fn children(&mut self, stream: &mut Stream, group: &Group) {
        for node in group.children() {
            stream.apart(|stream| match node {
                Node::Group(inner) if needs_pixels(inner) => self.as_pixels(stream, node, inner),
                Node::Group(inner) => self.group(stream, inner),
                Node::Path(path) if path.is_visible() => self.path(stream, path),
                Node::Image(image) if image.is_visible() => self.image(stream, image),
                _ => {}
            });
        }
    }

    fn group(&mut self, stream: &mut Stream, group: &Group) {
        let Some(bounds) = group.layer_bounding_box().map(rect_of) else {
            return;
        };
        let outer_density = self.density;
        self.density *= magnification(group.transform());
        stream.transform(group.transform());
        let is_clip_masked = group
            .clip_path()
            .is_some_and(|clip| self.clip(stream, clip, bounds));
        let is_composited = is_clip_masked || group.mask().is_some() || group.opacity().get() < 1.0;
        if is_composited || (self.blends && group.should_isolate()) {
            let mut inner = Stream::new();
            self.children(&mut inner, group);
            let mut form = self.file.form(inner, bounds, Compositing::Isolated);
            if let Some(mask) = group.mask() {
                form = self.masked(form, mask, bounds);
            }
            self.file.set_opacity(stream, group.opacity().get());
            self.file.set_blend_mode(stream, blend_mode(group));
            stream.draw(form);
        } else {
            self.children(stream, group);
        }
        self.density = outer_density;
    }

    /// True if that took a soft mask, since PDF clips to one path and SVG to a union of any.
    fn clip(&mut self, stream: &mut Stream, clip: &ClipPath, bounds: Rect) -> bool {
        if clip.clip_path().is_none()
            && let Some((outline, rule)) = only_path(clip.root(), clip.transform())
        {
            clip_to(stream, &outline, rule);
            return false;
        }
        let mut mask = Stream::new();
        if let Some(outer) = clip.clip_path() {
            self.clip(&mut mask, outer, bounds);
        }
        let mut shapes = Stream::new();
        shapes.transform(clip.transform());
        self.children(&mut shapes, clip.root());
        mask.draw(self.file.form(shapes, bounds, Compositing::Isolated));
        self.file.set_mask(stream, mask, bounds, MaskType::Alpha);
        true
    }

    /// A form that shows `form` through a mask.
    fn masked(&mut self, mut form: Ref, mask: &Mask, bounds: Rect) -> Ref {
        if let Some(outer) = mask.mask() {
            form = self.masked(form, outer, bounds);
        }
        let mut shapes = Stream::new();
        self.children(&mut shapes, mask.root());
        let kind = match mask.kind() {
            usvg::MaskType::Luminance => MaskType::Luminosity,
            usvg::MaskType::Alpha => MaskType::Alpha,
        };
        let mut stream = Stream::new();
        self.file
            .set_mask(&mut stream, shapes, rect_of(mask.rect()), kind);
        stream.draw(form);
        self.file.form(stream, bounds, Compositing::Isolated)
    }

    fn path(&mut self, stream: &mut Stream, path: &Path) {
        let mut steps = [Self::fill, Self::stroke];
        if path.paint_order() == PaintOrder::StrokeAndFill {
            steps.reverse();
        }
        stream.apart(|stream| steps[0](self, stream, path));
        steps[1](self, stream, path);
    }

    fn fill(&mut self, stream: &mut Stream, path: &Path) {
        if let Some(fill) = path.fill() {
            self.file.set_opacity(stream, fill.opacity().get());
            self.paint(stream, path.data(), fill.rule(), fill.paint());
        }
    }

    fn stroke(&mut self, stream: &mut Stream, path: &Path) {
        let Some(stroke) = path.stroke() else {
            return;
        };
        self.file.set_opacity(stream, stroke.opacity().get());
        if let Paint::Color(colour) = stroke.paint() {
            let [red, green, blue] = levels(Tint([colour.red, colour.green, colour.blue]));
            set_pen(stream, stroke);
            stream.content.set_stroke_rgb(red, green, blue);
            stream.path(path.data());
            stream.content.stroke();
        } else if let Some(outline) = outline_of(path, stroke, self.density) {
            self.paint(stream, &outline, FillRule::NonZero, stroke.paint());
        }
    }

    fn paint(
        &mut self,
        stream: &mut Stream,
        outline: &tiny_skia::Path,
        rule: FillRule,
        paint: &Paint,
    ) {
        let Some(bounds) = outline.bounds().to_non_zero_rect().map(rect_of) else {
            return;
        };
        let gradient = match paint {
            Paint::Color(colour) => {
                stream.set_fill(Tint([colour.red, colour.green, colour.blue]));
                return fill_path(stream, outline, rule);
            }
            Paint::Pattern(pattern) => {
                // A pattern lies in the space of the form that uses it, whatever its transforms.
                let mut inner = Stream::new();
                let name = inner.name("Pattern", self.pattern(pattern));
                inner
                    .content
                    .set_fill_color_space(ColorSpaceOperand::Pattern);
                inner.content.set_fill_pattern(None, Name(name.as_bytes()));
                fill_path(&mut inner, outline, rule);
                return stream.draw(self.file.form(inner, bounds, Compositing::Isolated));
            }
            Paint::LinearGradient(gradient) => Gradient::Linear(gradient),
            Paint::RadialGradient(gradient) => Gradient::Radial(gradient),
        };
        clip_to(stream, outline, rule);
        gradient.paint(self.file, stream, bounds);
    }

    fn pattern(&mut self, pattern: &Pattern) -> Ref {
        let mut cell = Stream::new();
        self.children(&mut cell, pattern.root());
        let (bytes, resources) = cell.finish();
        let area = pattern.rect();
        let id = self.file.new_id();
        let mut tiling = self.file.pdf.tiling_pattern(id, &bytes);
        tiling.filter(pdf_writer::Filter::FlateDecode);
        tiling
            .paint_type(PaintType::Colored)
            .tiling_type(TilingType::NoDistortion);
        tiling.bbox(Rect::new(0.0, 0.0, area.width(), area.height()));
        tiling.x_step(area.width()).y_step(area.height());
        tiling.matrix(matrix(
            pattern.transform().pre_translate(area.x(), area.y()),
        ));
        resources.write(tiling.resources());
        id
    }

    /// Every image of a motif is a PNG.
    fn image(&mut self, stream: &mut Stream, image: &usvg::Image) {
        if let ImageKind::PNG(file) = image.kind()
            && let Ok(pixels) = ::image::load_from_memory(file)
        {
            let filter = match image.rendering_mode() {
                ImageRendering::OptimizeSpeed
                | ImageRendering::CrispEdges
                | ImageRendering::Pixelated => Filter::Nearest,
                _ => Filter::Smooth,
            };
            let id = Image::new(pixels.into_rgba8()).add_to(self.file, filter);
            image::draw(stream, id, image.size().width(), image.size().height());
        }
    }

    fn as_pixels(&mut self, stream: &mut Stream, node: &Node, group: &Group) {
        let Some((pixmap, area)) = drawn(node, group, self.density) else {
            return;
        };
        self.has_made_pixels = true;
        let id = Image::new(straight(&pixmap)).add_to(self.file, Filter::Smooth);
        self.file.set_blend_mode(stream, blend_mode(group));
        stream.transform(Transform::from_translate(area.x(), area.y()));
        image::draw(stream, id, area.width(), area.height());
    }
}

/// A group's pixels, and what they cover in its parent.
fn drawn(node: &Node, group: &Group, density: f32) -> Option<(Pixmap, NonZeroRect)> {
    let area = group.layer_bounding_box()?.transform(group.transform())?;
    let density = density.min(LARGEST_IMAGE / area.width().max(area.height()));
    let width = (area.width() * density).ceil();
    let height = (area.height() * density).ceil();
    let mut pixmap = Pixmap::new(width as u32, height as u32)?;
    // resvg moves a node by its place in the whole tree, which is undone here.
    let place = node.abs_layer_bounding_box()?;
    let transform = Transform::from_scale(density, density)
        .pre_translate(place.x() - area.x(), place.y() - area.y());
    resvg::render_node(node, transform, &mut pixmap.as_mut())?;
    Some((
        pixmap,
        NonZeroRect::from_xywh(area.x(), area.y(), width / density, height / density)?,
    ))
}

fn groups_in(group: &Group) -> impl Iterator<Item = &Group> {
    group.children().iter().filter_map(|node| match node {
        Node::Group(inner) => Some(&**inner),
        _ => None,
    })
}

fn blends(group: &Group) -> bool {
    group.blend_mode() != usvg::BlendMode::Normal || groups_in(group).any(blends)
}

/// Whether it has a filter, or a member that is added to the others, which PDF cannot do.
fn needs_pixels(group: &Group) -> bool {
    !group.filters().is_empty()
        || groups_in(group).any(|inner| inner.blend_mode() == usvg::BlendMode::PlusLighter)
}

fn blend_mode(group: &Group) -> BlendMode {
    use usvg::BlendMode as Svg;
    match group.blend_mode() {
        Svg::Normal | Svg::PlusLighter => BlendMode::Normal,
        Svg::Multiply => BlendMode::Multiply,
        Svg::Screen => BlendMode::Screen,
        Svg::Overlay => BlendMode::Overlay,
        Svg::Darken => BlendMode::Darken,
        Svg::Lighten => BlendMode::Lighten,
        Svg::ColorDodge => BlendMode::ColorDodge,
        Svg::ColorBurn => BlendMode::ColorBurn,
        Svg::HardLight => BlendMode::HardLight,
        Svg::SoftLight => BlendMode::SoftLight,
        Svg::Difference => BlendMode::Difference,
        Svg::Exclusion => BlendMode::Exclusion,
        Svg::Hue => BlendMode::Hue,
        Svg::Saturation => BlendMode::Saturation,
        Svg::Color => BlendMode::Color,
        Svg::Luminosity => BlendMode::Luminosity,
    }
}

/// The one path that a clip consists of, if that is all.
fn only_path(group: &Group, outer: Transform) -> Option<(tiny_skia::Path, FillRule)> {
    let transform = outer.pre_concat(group.transform());
    match group.children() {
        [Node::Path(path)] if path.is_visible() => Some((
            path.data().clone().transform(transform)?,
            path.fill()?.rule(),
        )),
        [Node::Group(inner)] if inner.clip_path().is_none() => only_path(inner, transform),
        _ => None,
    }
}

fn fill_path(stream: &mut Stream, outline: &tiny_skia::Path, rule: FillRule) {
    stream.path(outline);
    match rule {
        FillRule::NonZero => stream.content.fill_nonzero(),
        FillRule::EvenOdd => stream.content.fill_even_odd(),
    };
}

fn clip_to(stream: &mut Stream, outline: &tiny_skia::Path, rule: FillRule) {
    stream.path(outline);
    match rule {
        FillRule::NonZero => stream.content.clip_nonzero(),
        FillRule::EvenOdd => stream.content.clip_even_odd(),
    };
    stream.content.end_path();
}

fn set_pen(stream: &mut Stream, stroke: &Stroke) {
    let content = &mut stream.content;
    content.set_line_width(stroke.width().get());
    content.set_miter_limit(stroke.miterlimit().get());
    content.set_line_cap(match stroke.linecap() {
        LineCap::Butt => LineCapStyle::ButtCap,
        LineCap::Round => LineCapStyle::RoundCap,
        LineCap::Square => LineCapStyle::ProjectingSquareCap,
    });
    content.set_line_join(match stroke.linejoin() {
        LineJoin::Miter | LineJoin::MiterClip => LineJoinStyle::MiterJoin,
        LineJoin::Round => LineJoinStyle::RoundJoin,
        LineJoin::Bevel => LineJoinStyle::BevelJoin,
    });
    if let Some(dashes) = stroke.dasharray() {
        // PDF has no negative phase.
        let phase = stroke.dashoffset().rem_euclid(dashes.iter().sum());
        content.set_dash_pattern(dashes.iter().copied(), phase);
    }
}

/// The area that a stroke covers.
fn outline_of(path: &Path, stroke: &Stroke, density: f32) -> Option<tiny_skia::Path> {
    let pen = stroke.to_tiny_skia();
    match &pen.dash {
        Some(dash) => path.data().dash(dash, density)?.stroke(&pen, density),
        None => path.data().stroke(&pen, density),
    }
}

/// The most that a transform stretches either axis.
fn magnification(transform: Transform) -> f32 {
    let across = tiny_skia::Point::from_xy(transform.sx, transform.ky);
    let down = tiny_skia::Point::from_xy(transform.kx, transform.sy);
    across.length().max(down.length())
}

fn rect_of(rect: NonZeroRect) -> Rect {
    Rect::new(rect.left(), rect.top(), rect.right(), rect.bottom())
}
