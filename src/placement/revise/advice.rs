//! What a user should know about what was kept, and the option that would keep more.

use std::collections::BTreeSet;

use super::draft::Draft;
use super::request::Revision;
use super::sift::{Cause, Losses};
use crate::geometry::rounded;
use crate::layout::{Layout, Setup};
use crate::placement::plan::Plan;

/// A sprite whose image has another size now, in a layer that gives it none.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct Resampled {
    pub sprite: String,
    pub layer: u16,
}

pub struct Adviser<'a> {
    pub setup: &'a Setup,
    pub plans: &'a [Plan],
    pub draft: &'a Draft,
    pub losses: &'a Losses,
    pub restyled: &'a BTreeSet<u16>,
    pub resampled: &'a BTreeSet<Resampled>,
    pub earlier: &'a Layout,
    pub revision: &'a Revision,
}

impl Adviser<'_> {
    pub fn warnings(&self) -> Vec<String> {
        let mut warnings = Vec::from_iter(self.other_canvas());
        for Resampled { sprite, .. } in self.resampled {
            warnings.push(format!(
                "the image of `{sprite}` has another size now, and so have its kept sprites; \
                 give the layer a size to prevent that"
            ));
        }
        for layer in 0..self.plans.len() as u16 {
            warnings.extend(self.new_settings(layer));
            warnings.extend(self.heavy_loss(layer));
        }
        warnings.extend(self.orphans());
        warnings
    }

    fn name(&self, layer: u16) -> &str {
        &self.setup.layers[usize::from(layer)].name
    }

    fn other_canvas(&self) -> Option<String> {
        let old = self.earlier.setup.canvas;
        let new = self.setup.canvas;
        (old.size() != new.size()).then(|| {
            format!(
                "the kept layout is {} x {} but the canvas is {} x {}; \
                 kept sprites stay where they were from its top left corner",
                old.width, old.height, new.width, new.height
            )
        })
    }

    fn new_settings(&self, layer: u16) -> Option<String> {
        let history = &self.setup.layers[usize::from(layer)].history;
        let is_answered = self.revision.redone.contains(&layer)
            || !history.swapped.is_empty()
            || !history.resized.is_empty()
            || self.draft.count_of(layer) == 0;
        let name = self.name(layer);
        (self.restyled.contains(&layer) && !is_answered).then(|| {
            format!(
                "layer `{name}` has new settings, but kept sprites keep their place, scale and turn; \
                 --redo {name} places it anew, and --resize {name}=F scales it where it stands"
            )
        })
    }

    /// For a layer that loses most of its sprites, or all of one kind, without being asked to.
    fn heavy_loss(&self, layer: u16) -> Option<String> {
        let losses = self
            .losses
            .of(layer)
            .filter(|(cause, _)| **cause != Cause::Redone);
        let lost: u64 = losses.clone().map(|(_, count)| count).sum();
        let total = lost + self.draft.count_of(layer);
        let is_heavy = 2 * lost > total;
        let telling = losses.filter(|(cause, _)| is_heavy || matches!(cause, Cause::ArtGone(_)));
        let (cause, count) = telling.max_by_key(|&(_, count)| count)?;
        let part = if count < lost {
            format!(", {count}")
        } else {
            String::new()
        };
        Some(format!(
            "layer `{}` drops {lost} of its {total} kept sprites{part} because {}; {}",
            self.name(layer),
            self.reason(cause),
            self.remedy(layer, cause)
        ))
    }

    fn reason(&self, cause: &Cause) -> String {
        match cause {
            Cause::ArtGone(sprite) => format!("the scene no longer has `{sprite}`"),
            Cause::Crowded(other) => {
                format!("they are too close to sprites of `{}`", self.name(*other))
            }
            Cause::Stranded(host) => {
                format!("their sprites of `{}` have gone or moved", self.name(*host))
            }
            Cause::Region(region) => format!("they break its rule about `{region}`"),
            Cause::Canvas => "they no longer fit the canvas".into(),
            Cause::Snap => "they are off its snap".into(),
            Cause::Route(route) => format!("they close the route `{route}`"),
            Cause::Redone => "it is redone".into(),
        }
    }

    fn remedy(&self, layer: u16, cause: &Cause) -> String {
        let name = self.name(layer);
        let is_resampled = self.resampled.iter().any(|one| one.layer == layer);
        match cause {
            Cause::ArtGone(old) => {
                let new = self.newcomer(layer).unwrap_or("NEW");
                format!("--swap {old}={new} keeps their places")
            }
            Cause::Route(_) => format!("list `{name}` in the route's `ignore` to keep them"),
            Cause::Stranded(host)
                if self.revision.redone.contains(host) && !self.revision.settles =>
            {
                "they grow again by the new ones, and --settle keeps those that are close to one"
                    .into()
            }
            _ if is_resampled => "a `size`, or --resize, keeps them as large as they were".into(),
            _ if !self.revision.settles => "--settle nudges them instead".into(),
            _ => "there is no room nearby, so only `\"pinned\": true` with --trust-pins keeps them"
                .into(),
        }
    }

    /// A sprite that the layer lists, and the earlier layout did not have.
    fn newcomer(&self, layer: u16) -> Option<&str> {
        let members = self.plans[usize::from(layer)].members.iter();
        let mut sprites = members.map(|member| &self.setup.sprites[usize::from(member.sprite)]);
        let known = &self.earlier.setup.sprites;
        let new = sprites.find(|sprite| !known.iter().any(|old| old.shares_art_with(sprite)));
        new.map(|sprite| sprite.name.as_str())
    }

    fn orphans(&self) -> Vec<String> {
        let earlier = self.earlier;
        let today = &self.setup.layers[..self.plans.len()];
        let mut warnings = Vec::new();
        for (index, layer) in (0..).zip(&earlier.setup.layers) {
            if today.iter().any(|own| own.name == layer.name) {
                continue;
            }
            let own = earlier.placements.iter().filter(|one| one.layer == index);
            let lost = own.filter(|one| !one.is_pinned() || earlier.setup.is_scene_pin(one));
            let (count, name) = (lost.count(), &layer.name);
            if count > 0 {
                warnings.push(format!(
                    "{count} sprites were dropped with the layer `{name}`, which the scene no longer has; \
                     to keep them, give a layer that name"
                ));
            }
        }
        warnings
    }
}

pub fn resized_before(sprite: &str, applied: f64, factor: f64) -> String {
    format!(
        "`{sprite}` was resized by {applied} before; a factor counts from the size as placed, \
         so {factor} makes it {} times as large as it is now",
        rounded(factor / applied, 1e3)
    )
}
