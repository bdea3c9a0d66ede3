//! The text that names a part of a map, such as `Ground`, `terrain:Grass` or `class:Wall[solid]`.

use super::outline::Aspect;
use crate::maps::tiled::document::number;

/// One way to read a selector.
#[derive(Clone)]
pub struct Selector<'s> {
    pub subject: Subject<'s>,
    pub conditions: Vec<Condition<'s>>,
}

/// What a selector names, before its conditions narrow it.
#[derive(Clone, Copy)]
pub enum Subject<'s> {
    Anything,
    Layer(&'s str),
    Object(&'s str),
    Class(&'s str),
    Terrain(&'s str),
    Collision(&'s str),
    Solid(&'s str),
}

/// `[property]` or `[property=value]`.
#[derive(Clone, Copy)]
pub struct Condition<'s> {
    pub property: &'s str,
    value: Option<&'s str>,
}

impl<'s> Selector<'s> {
    /// What `text` may mean. A name may itself have a colon or brackets, so the plainest is first.
    pub fn readings(text: &'s str) -> Vec<Self> {
        let mut readings = Vec::new();
        for (head, conditions) in [(text, Vec::new()), split_conditions(text)] {
            for subject in subjects(head) {
                let conditions = conditions.clone();
                readings.push(Self {
                    subject,
                    conditions,
                });
            }
        }
        readings
    }

    pub fn aspect(&self) -> Aspect<'s> {
        match self.subject {
            Subject::Terrain(name) => Aspect::Terrain(name),
            Subject::Collision(_) => Aspect::Collision,
            Subject::Solid(_) => Aspect::Solid,
            _ => Aspect::Body,
        }
    }
}

impl Condition<'_> {
    /// Whether the property may have this value. Without one of its own, all but `false` will do.
    pub fn accepts(&self, value: &str) -> bool {
        match self.value {
            Some(wanted) => {
                value == wanted || number(value).is_some_and(|n| Some(n) == number(wanted))
            }
            None => value != "false",
        }
    }
}

/// What `head` may mean, the likeliest first.
fn subjects(head: &str) -> impl Iterator<Item = Subject<'_>> {
    let plain = match head {
        "" => Subject::Anything,
        _ => Subject::Layer(head),
    };
    [Some(plain), prefixed(head), Some(Subject::Object(head))]
        .into_iter()
        .flatten()
}

/// The subject of `kind:name`.
fn prefixed(head: &str) -> Option<Subject<'_>> {
    let (kind, name) = head.split_once(':')?;
    let name = name.trim();
    match kind.trim().to_lowercase().as_str() {
        "layer" => Some(Subject::Layer(name)),
        "class" | "type" => Some(Subject::Class(name)),
        "terrain" => Some(Subject::Terrain(name)),
        "collision" => Some(Subject::Collision(name)),
        "solid" => Some(Subject::Solid(name)),
        _ => None,
    }
}

/// Splits the trailing `[name=value]` and `[name]` from a selector.
fn split_conditions(text: &str) -> (&str, Vec<Condition<'_>>) {
    let mut head = text.trim();
    let mut conditions = Vec::new();
    while let Some((before, condition)) = head
        .strip_suffix(']')
        .and_then(|head| head.rsplit_once('['))
    {
        let (property, value) = match condition.split_once('=') {
            Some((name, value)) => (name, Some(value.trim().trim_matches(['"', '\'']))),
            None => (condition, None),
        };
        let property = property.trim();
        conditions.push(Condition { property, value });
        head = before.trim_end();
    }
    (head, conditions)
}
