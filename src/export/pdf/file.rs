//! The objects of a PDF, as they are added.

use std::collections::BTreeMap;

use pdf_writer::types::{BlendMode, MaskType};
use pdf_writer::{Filter, Pdf, Rect, Ref};

use super::stream::Stream;

pub struct File {
    pub pdf: Pdf,
    next: Ref,
    /// The graphics state of each opacity so far, by its bits.
    opacities: BTreeMap<u32, Ref>,
}

/// How a form is composited.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Compositing {
    /// Shape by shape, as if it were written out in its place.
    Direct,
    /// As a whole, and blending only within itself.
    Isolated,
}

impl File {
    pub fn new() -> Self {
        Self {
            pdf: Pdf::new(),
            next: Ref::new(1),
            opacities: BTreeMap::new(),
        }
    }

    pub fn new_id(&mut self) -> Ref {
        self.next.bump()
    }

    /// A drawing that streams can refer to. What lies outside `bounds` is cut off.
    pub fn form(&mut self, stream: Stream, bounds: Rect, compositing: Compositing) -> Ref {
        let id = self.new_id();
        let (bytes, resources) = stream.finish();
        let mut form = self.pdf.form_xobject(id, &bytes);
        form.filter(Filter::FlateDecode);
        form.bbox(bounds);
        resources.write(form.resources());
        if compositing == Compositing::Isolated {
            form.group()
                .transparency()
                .isolated(true)
                .color_space()
                .device_rgb();
        }
        id
    }

    pub fn set_opacity(&mut self, stream: &mut Stream, opacity: f32) {
        if opacity < 1.0 {
            let state = *self.opacities.entry(opacity.to_bits()).or_insert_with(|| {
                let id = self.next.bump();
                self.pdf
                    .ext_graphics(id)
                    .non_stroking_alpha(opacity)
                    .stroking_alpha(opacity);
                id
            });
            stream.set_state(state);
        }
    }

    pub fn set_blend_mode(&mut self, stream: &mut Stream, mode: BlendMode) {
        if mode != BlendMode::Normal {
            let id = self.new_id();
            self.pdf.ext_graphics(id).blend_mode(mode);
            stream.set_state(id);
        }
    }

    /// What `stream` draws next shows only as far as `mask` is opaque, or light.
    pub fn set_mask(&mut self, stream: &mut Stream, mask: Stream, bounds: Rect, kind: MaskType) {
        let form = self.form(mask, bounds, Compositing::Isolated);
        let id = self.new_id();
        self.pdf
            .ext_graphics(id)
            .soft_mask()
            .subtype(kind)
            .group(form);
        stream.set_state(id);
    }
}
