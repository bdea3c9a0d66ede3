//! The text that names a part of a map, such as `Ground`, `terrain:Grass` or `class:Wall[solid]`.

use super::outline::Aspect;
use crate::maps::shapes::{Condition, split_conditions};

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
    Top(&'s str),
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
            Subject::Top(_) => Aspect::Top,
            _ => Aspect::Body,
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
        "top" => Some(Subject::Top(name)),
        _ => None,
    }
}
