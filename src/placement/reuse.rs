//! The layers of one run, kept so that the next need not place again those that are unchanged.

use super::plan::Plan;
use super::report::LayerReport;
use super::revise::Kept;
use super::terms::Terms;
use crate::layout::{Layer, Picture, Placement, Setup};

/// What placing one layer gave, or one with the children of its groups.
pub struct Step {
    pub added: Vec<Placement>,
    pub reports: Vec<(u16, LayerReport)>,
    pub warnings: Vec<String>,
}

#[derive(Default)]
pub struct Reusable {
    /// What the steps were taken from. With none, no step is kept.
    basis: Option<Basis>,
    /// In the order of placing, from the first and with none left out.
    steps: Vec<Step>,
    is_closed: bool,
}

/// All that placing reads.
struct Basis {
    setup: Setup,
    plans: Vec<Plan>,
    terms: Vec<Terms>,
    kept: Vec<Placement>,
}

impl Reusable {
    /// Begins a run, and forgets every step that it would take differently.
    pub(super) fn begin(&mut self, kept: &Kept, terms: &[Terms]) {
        let basis = Basis {
            setup: Setup {
                picture: Picture::default(),
                ..kept.setup.clone()
            },
            plans: kept.plans.clone(),
            terms: terms.to_vec(),
            kept: kept.draft.placements.clone(),
        };
        let former = self.basis.take();
        let unchanged = former.map_or(0, |former| basis.layers_shared_with(&former));
        let is_unchanged = |step: &&Step| {
            let mut layers = step.reports.iter().map(|&(layer, _)| usize::from(layer));
            layers.all(|layer| layer < unchanged)
        };
        let valid = self.steps.iter().take_while(is_unchanged).count();
        self.steps.truncate(valid);
        self.basis = Some(basis);
        self.is_closed = false;
    }

    pub(super) fn steps(&self) -> &[Step] {
        &self.steps
    }

    pub(super) fn keep(&mut self, step: impl FnOnce() -> Step) {
        if self.basis.is_some() && !self.is_closed {
            self.steps.push(step());
        }
    }

    /// Keeps no more of this run. For a step that does more than add sprites.
    pub(super) fn close(&mut self) {
        self.is_closed = true;
    }
}

impl Basis {
    /// How many layers, from the first, come out the same from both.
    fn layers_shared_with(&self, other: &Self) -> usize {
        let [own, others] = [&self.setup, &other.setup];
        let has_same_world = own.seed == others.seed
            && own.canvas == others.canvas
            && own.obstacles == others.obstacles
            && own.confinements == others.confinements
            && self.kept == other.kept;
        let looks_ahead = self.looks_ahead() || other.looks_ahead();
        if !has_same_world || (looks_ahead && rules_of(own) != rules_of(others)) {
            return 0;
        }
        let layers = 0..self.plans.len().min(other.plans.len());
        layers
            .take_while(|&index| self.has_same_layer(other, index))
            .count()
    }

    /// Whether a layer can depend on the rules of a later one.
    fn looks_ahead(&self) -> bool {
        !self.kept.is_empty() || !self.setup.routes.is_empty() || self.setup.has_groups()
    }

    fn has_same_layer(&self, other: &Self, index: usize) -> bool {
        let [own, others] = [&self.setup, &other.setup];
        let layer = &own.layers[index];
        let mut regions = layer.regions().chain(layer.gap_to.keys());
        let members = self.plans[index].members.iter();
        let mut sprites = members.map(|member| usize::from(member.sprite));
        *layer == others.layers[index]
            && self.plans[index] == other.plans[index]
            && self.terms[index] == other.terms[index]
            && regions.all(|name| own.area_named(name) == others.area_named(name))
            && sprites.all(|sprite| own.sprites.get(sprite) == others.sprites.get(sprite))
    }
}

/// The setup without what only records how each layer was placed.
fn rules_of(setup: &Setup) -> Setup {
    let mut rules = setup.clone();
    for layer in &mut rules.layers {
        *layer = Layer {
            requested: 0,
            required: 0,
            recipe: String::new(),
            ..std::mem::take(layer)
        };
    }
    rules
}
