//! The fields that a scene lists, and those that options name.

use std::collections::BTreeMap;
use std::path::Path;

use super::lookup::{FIELD_PREFIX, Found, look_up};
use super::shapes;
use crate::assets::Stencil;
use crate::error::{Error, Result, nearest, unknown};
use crate::field::{Field, Figures, Levels, Linear, Mask, Noise, Radial, contour};
use crate::files::{Reads, composed};
use crate::geometry::{Collider, Point, Rect};
use crate::layout::Setup;
use crate::limits;
use crate::maps::Map;
use crate::spec::{self, FieldSpec, Origin, Spanned};

const INVERT_PREFIX: &str = "invert:";
const DEFAULT_OCTAVES: u8 = 2;
/// As a region, a field is the part where it has this value or more.
const REGION_LEVEL: f64 = 0.5;

/// Finds fields by what the user calls them.
pub struct Fields<'r> {
    map: Option<&'r Map>,
    reads: &'r Reads,
    listed: BTreeMap<String, &'r Spanned<FieldSpec>>,
    made: BTreeMap<String, Field>,
    /// What is being made, each for the one before it.
    under_way: Vec<String>,
    /// About the images.
    pub warnings: Vec<String>,
}

impl<'r> Fields<'r> {
    /// Makes every field that is listed, so that a mistake in an unused one shows too.
    pub fn new(
        specs: &'r [Spanned<FieldSpec>],
        setup: &Setup,
        map: Option<&'r Map>,
        reads: &'r Reads,
    ) -> Result<Self> {
        if let Some(excess) = specs.get(limits::FIELDS) {
            let reason = format!("this is past the limit of {} fields", limits::FIELDS);
            return Err(excess.error(reason));
        }
        let mut listed = BTreeMap::new();
        for spec in specs {
            let name = spec.value.name.get();
            let name = name.ok_or_else(|| spec.error("this needs a name"))?;
            if listed.insert(name.value.clone(), spec).is_some() {
                return Err(name.error(format!("there is already a field `{}`", name.value)));
            }
        }
        let mut fields = Self {
            map,
            reads,
            listed,
            made: BTreeMap::new(),
            under_way: Vec::new(),
            warnings: Vec::new(),
        };
        for name in specs.iter().filter_map(|spec| spec.value.name.get()) {
            fields.find(name, setup)?;
        }
        Ok(fields)
    }

    pub fn named(&self) -> BTreeMap<String, Field> {
        self.made.clone()
    }

    /// The field that an option of the setup's layer at `index` names.
    pub fn for_layer(
        &mut self,
        given: &Spanned<String>,
        index: usize,
        setup: &Setup,
    ) -> Result<Field> {
        let field = self.find(given, setup)?;
        match field.last_layer().map(usize::from) {
            Some(other) if other >= index => Err(given.error(format!(
                "`{}` measures from layer `{}`, which must come earlier in the scene than this one",
                given.value, setup.layers[other].name
            ))),
            _ => Ok(field),
        }
    }

    /// The field that a name, an image or a short form stands for.
    pub fn find(&mut self, given: &Spanned<String>, setup: &Setup) -> Result<Field> {
        let name = composed(&given.value);
        if let Some(field) = self.made.get(&name) {
            return Ok(field.clone());
        }
        self.refuse_circle(&name, &given.origin)?;
        self.under_way.push(name.clone());
        let field = self.make(&name, given, setup);
        self.under_way.pop();
        let field = field?;

        if field.last_layer().is_none() && field.peak() == 0.0 {
            let listed = self.listed.get(&name);
            let origin = listed.map_or(&given.origin, |spec| last_step(spec));
            return Err(origin.error(format!("field `{name}` is zero everywhere")));
        }
        // The path of an image depends on where it is written, so only names are remembered.
        if self.listed.contains_key(&name) {
            self.made.insert(name, field.clone());
        }
        Ok(field)
    }

    /// Whether this is a field's name or a short form, where a region could be meant too.
    pub fn is_meant_by(&self, given: &Spanned<String>, setup: &Setup) -> bool {
        let name = composed(&given.value);
        setup.area_named(&name).is_none()
            && (self.listed.contains_key(&name)
                || name.starts_with(INVERT_PREFIX)
                || !matches!(FieldSpec::from_short_form(given), Ok(None)))
    }

    /// The shapes of a field as a region.
    pub fn region(&mut self, given: &Spanned<String>, setup: &Setup) -> Result<Vec<Collider>> {
        let name = &given.value;
        let field = self.find(given, setup)?;
        if let Some(layer) = field.last_layer() {
            return Err(given.error(format!(
                "a region is fixed before anything is placed, but `{name}` measures from layer \
                 `{}`; use it as a density, or use near or gap-to",
                setup.layers[usize::from(layer)].name
            )));
        }
        match contour(&field, REGION_LEVEL) {
            Some(rings) if rings.is_empty() => Ok(Vec::new()),
            Some(rings) => Ok(vec![Collider::Outline { rings }]),
            None => Err(given.error(format!(
                "the outline of `{name}` is too intricate for a region; use it as a density"
            ))),
        }
    }

    /// The `error` of a region that was not found, or a better one if a field was meant.
    pub fn explain_region(&self, region: &Spanned<String>, error: Error) -> Error {
        let name = composed(&region.value);
        if !self.listed.contains_key(&name) {
            return error;
        }
        region.error(format!(
            "`{name}` is a field; as a region, write `{FIELD_PREFIX}{name}`"
        ))
    }

    fn refuse_circle(&self, name: &str, origin: &Origin) -> Result<()> {
        if let Some(first) = self.under_way.iter().position(|other| other == name) {
            let mut reason = format!("field `{name}` names itself");
            let between = &self.under_way[first + 1..];
            if !between.is_empty() {
                reason += &format!(", through `{}`", between.join("` and `"));
            }
            return Err(origin.error(reason));
        }
        check_source_count(self.under_way.len(), origin)
    }

    fn make(&mut self, name: &str, given: &Spanned<String>, setup: &Setup) -> Result<Field> {
        let origin = &given.origin;
        if let Some(&spec) = self.listed.get(name) {
            return self.of_spec(&spec.value, &spec.origin, setup);
        }
        if let Some(rest) = given.value.strip_prefix(INVERT_PREFIX) {
            let field = self.find(&Spanned::new(rest.into(), origin.clone()), setup)?;
            return Ok(field.levelled(Levels::INVERTED));
        }
        if let Some(rest) = given.value.strip_prefix(FIELD_PREFIX) {
            return self.find(&Spanned::new(rest.into(), origin.clone()), setup);
        }
        if let Some(spec) = FieldSpec::from_short_form(given)? {
            return self.of_spec(&spec, origin, setup);
        }
        let stencil = Stencil::parse(&given.path(self.reads), self.reads);
        let stencil = stencil.map_err(|error| given.blame(error))?;
        if stencil.may_be_image(self.reads) {
            return self.image(given, setup);
        }
        Err(given.error(self.describe_unknown(name, setup)))
    }

    fn describe_unknown(&self, name: &str, setup: &Setup) -> String {
        if setup.area_named(name).is_some() || setup.layer_named(name).is_some() {
            return format!("`{name}` is no field; for one around it, write `distance:{name}:200`");
        }
        let known = || self.listed.keys().map(String::as_str);
        let mut reason = unknown("field", name, known());
        if nearest(name, known()).is_none() {
            reason += "; name a [[field]] or an image, or write noise:SIZE, distance:REGION:OVER, \
                       linear:ANGLE or radial";
        }
        reason
    }

    fn of_spec(&mut self, spec: &FieldSpec, origin: &Origin, setup: &Setup) -> Result<Field> {
        const SOURCES: &str = "one of noise, distance, linear, radial and image";
        let sources = spec.sources();
        if let [_, .., last] = sources[..] {
            let reason = format!("give only {SOURCES}; `times` multiplies fields");
            return Err(last.error(reason));
        }
        let mut field = if let Some(given) = spec.noise.get() {
            noise(&given.value, &spec.name.or(String::new()), setup)
        } else if let Some(given) = spec.distance.get() {
            self.distance(&given.value, setup)?
        } else if let Some(angle) = spec.linear.value() {
            let canvas = setup.canvas.size();
            Field::linear(Linear::new(angle, canvas), canvas)
        } else if let Some(given) = spec.radial.get() {
            radial(given, setup)?
        } else if let Some(file) = spec.image.get() {
            self.image(file, setup)?
        } else {
            return Err(origin.error(format!("this needs {SOURCES}")));
        };
        if let Some((black, white)) = spec.levels.value() {
            field = field.levelled(Levels(black, white));
        }
        for factor in spec.times.items() {
            field = field.times(self.find(factor, setup)?);
            check_source_count(field.source_count(), &factor.origin)?;
        }
        Ok(field)
    }

    fn image(&mut self, file: &Spanned<impl AsRef<Path>>, setup: &Setup) -> Result<Field> {
        let canvas = setup.canvas.size();
        let stencil = Stencil::parse(&file.path(self.reads), self.reads);
        let stencil = stencil.map_err(|error| file.blame(error))?;
        let image = stencil.read(self.reads);
        let image = image.map_err(|error| file.blame(error))?;
        image.check_proportions(canvas, &mut self.warnings);
        let mask = Mask::new(image.densities(&mut self.warnings), false, canvas);
        Ok(Field::image(mask, canvas))
    }

    /// The region only steers, so it is not added to the setup.
    fn distance(&mut self, given: &spec::Distance, setup: &Setup) -> Result<Field> {
        let spec::Distance { to, over } = given;
        let canvas = setup.canvas.size();
        let name = composed(&to.value);
        if let Some(layer) = setup.layer_named(&name) {
            return Ok(Field::distance_to_layer(layer as u16, *over, canvas));
        }
        let found = look_up(to, setup, self.map, self.reads).map_err(|error| {
            match nearest(&name, setup.layers.iter().map(|layer| &*layer.name)) {
                Some(meant) => to.error(unknown("layer", &name, [meant])),
                None => self.explain_region(to, error),
            }
        });
        let shapes = match found? {
            Found::Area(area) => area.shapes.clone(),
            Found::Selection(_, shapes) => shapes,
            Found::Missing(_) => Vec::new(),
            Found::Field(field) => self.region(&field, setup)?,
            Found::Image(stencil) => {
                let whole = Rect::new(Point::ZERO, canvas);
                let shape = shapes::over_canvas(&stencil, whole, self.reads, &mut self.warnings);
                Vec::from_iter(shape.map_err(|error| to.blame(error))?)
            }
        };
        let figures = Figures::of_region(&shapes, setup.canvas.topology());
        Ok(Field::distance(figures, *over, canvas))
    }
}

/// The line that has the last word on a field's values.
fn last_step(spec: &Spanned<FieldSpec>) -> &Origin {
    let steps = [spec.value.times.origin(), spec.value.levels.origin()];
    let mut steps = steps.into_iter().flatten().chain(spec.value.sources());
    steps.next().unwrap_or(&spec.origin)
}

fn check_source_count(count: usize, origin: &Origin) -> Result<()> {
    if count <= limits::FIELD_SOURCES {
        return Ok(());
    }
    Err(origin.error(format!(
        "this is past the limit of {} fields in one",
        limits::FIELD_SOURCES
    )))
}

fn noise(given: &spec::Noise, name: &str, setup: &Setup) -> Field {
    let seeds = [&setup.seed, given.seed.as_deref().unwrap_or(name)];
    let octaves = given.octaves.unwrap_or(DEFAULT_OCTAVES);
    let noise = Noise::new(&seeds, given.size, octaves, setup.canvas.topology());
    Field::noise(noise, setup.canvas.size())
}

fn radial(given: &Spanned<spec::Radial>, setup: &Setup) -> Result<Field> {
    let canvas = setup.canvas.size();
    let x = given.value.x.unwrap_or(canvas.x / 2.0);
    let y = given.value.y.unwrap_or(canvas.y / 2.0);
    let to_nearest_edge = x.min(canvas.x - x).min(y).min(canvas.y - y);
    let radius = given.value.radius.unwrap_or(to_nearest_edge);
    if radius <= 0.0 {
        return Err(given.error("a centre that is not within the canvas needs a radius"));
    }
    let radial = Radial {
        center: Point::new(x, y),
        radius,
        topology: setup.canvas.topology(),
    };
    Ok(Field::radial(radial, canvas))
}
