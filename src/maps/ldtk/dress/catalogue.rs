//! The definitions that a project gets, each with a uid and an identifier that no other has.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use serde_json::Value;

use super::Draft;
use crate::error::{Error, Result};
use crate::export::names::UniqueNames;
use crate::files::paths;
use crate::maps::ldtk::document::model::Uid;
use crate::maps::ldtk::generated::{Additions, Kind, Look};

pub struct Catalogue {
    kinds: Vec<Kind>,
    /// The index of what each kind of the draft has become, by its address.
    successors: BTreeMap<*const Kind, usize>,
    /// By their paths, since kinds may share a picture.
    tilesets: BTreeMap<String, Value>,
    /// One for each of the draft's dressings.
    pub layers: Vec<Value>,
    pub next_uid: Uid,
}

impl Catalogue {
    pub fn of(draft: &Draft) -> Result<Self> {
        let mut catalogue = Self {
            kinds: Vec::new(),
            successors: BTreeMap::new(),
            tilesets: BTreeMap::new(),
            layers: draft
                .dressings
                .iter()
                .map(|own| own.definition.clone())
                .collect(),
            next_uid: 0,
        };
        catalogue.choose_kinds(draft);
        for kind in &catalogue.kinds {
            if let Some(tileset) = &kind.tileset {
                let entry = catalogue.tilesets.entry(tileset["relPath"].to_string());
                let tileset = entry.or_insert_with(|| tileset.clone());
                if tileset["identifier"] == "" {
                    tileset["identifier"] = draft
                        .identifier(&format!("beans_{}", kind.look.name()))
                        .into();
                }
            }
        }
        catalogue.give_uids(draft)?;
        catalogue.give_names(draft);
        catalogue.link(draft);
        Ok(catalogue)
    }

    /// What a kind that is in use has become.
    pub fn kind(&self, of_draft: &Arc<Kind>) -> &Kind {
        &self.kinds[self.successors[&Arc::as_ptr(of_draft)]]
    }

    pub fn entities(&self) -> Vec<Value> {
        by_uid(self.kinds.iter().map(|kind| &kind.definition))
    }

    pub fn tilesets(&self) -> Vec<Value> {
        by_uid(self.tilesets.values())
    }

    /// A kind stays while an entity uses it, the user's part refers to it, or it holds an edit.
    fn choose_kinds(&mut self, draft: &Draft) {
        let sheets = draft.dressings.iter().flat_map(|own| own.sheets.values());
        let members = sheets.flat_map(|sheet| &sheet.members);
        let mut seen = BTreeSet::new();
        let mut used: Vec<_> = members.filter_map(|member| member.kind.as_ref()).collect();
        used.retain(|kind| seen.insert(Arc::as_ptr(kind)));
        let used_looks: BTreeSet<_> = used.iter().map(|kind| key(&kind.look)).collect();

        let mentioned = draft
            .replaced
            .kinds
            .iter()
            .filter(|kind| is_mentioned(kind, draft));
        let needed = draft.kinds.iter();
        let needed =
            needed.filter(|kind| used_looks.contains(&key(&kind.look)) || kind.is_edited());
        let mut by_look: BTreeMap<String, Vec<usize>> = BTreeMap::new();
        for kind in mentioned.chain(needed) {
            let alike = by_look.entry(key(&kind.look)).or_default();
            let same = alike
                .iter()
                .find(|&&index| self.kinds[index].checksum() == kind.checksum());
            let index = same.copied().unwrap_or_else(|| self.add(kind));
            alike.push(index);
            self.successors.insert(Arc::as_ptr(kind), index);
        }
        for kind in used {
            let alike = by_look
                .entry(key(&kind.look))
                .or_insert_with(|| vec![self.add(kind)]);
            self.successors.entry(Arc::as_ptr(kind)).or_insert(alike[0]);
        }
    }

    fn add(&mut self, kind: &Kind) -> usize {
        self.kinds.push(kind.clone());
        self.kinds.len() - 1
    }

    /// Each keeps the uid that it had if that is free, which makes a second run give the same bytes.
    fn give_uids(&mut self, draft: &Draft) -> Result<()> {
        let mut uids: Vec<&mut Value> = Vec::new();
        for kind in &mut self.kinds {
            let members = kind.definition.as_object_mut().into_iter().flatten();
            for (name, value) in members {
                match (name.as_str(), value) {
                    ("uid", uid) => uids.push(uid),
                    ("fieldDefs", Value::Array(fields)) => {
                        uids.extend(fields.iter_mut().map(|field| &mut field["uid"]));
                    }
                    _ => {}
                }
            }
        }
        let others = self.tilesets.values_mut().chain(&mut self.layers);
        uids.extend(others.map(|definition| &mut definition["uid"]));

        let mut taken: BTreeSet<u64> = draft.user_part.uids.iter().map(|&uid| uid.into()).collect();
        uids.retain(|uid| !uid.as_u64().is_some_and(|uid| taken.insert(uid)));
        let past_taken = taken.last().map_or(0, |last| last.saturating_add(1));
        let first = past_taken.max(draft.project.settings.next_uid.into());
        let next = i32::try_from(first.saturating_add(uids.len() as u64));
        let exhausted = |_| Error::content(draft.project.path(), "it has no uids left to give out");
        self.next_uid = next.map_err(exhausted)?.cast_unsigned();
        for (uid, number) in uids.into_iter().zip(first..) {
            *uid = number.into();
        }
        Ok(())
    }

    fn give_names(&mut self, draft: &Draft) {
        let definitions = &draft.project.settings.defs;
        let is_own = |uid| !draft.replaced.uids.contains(&uid);
        let layers = draft.user_layers().map(|own| &*own.identifier);
        make_unique(self.layers.iter_mut(), layers.collect());
        let tilesets = definitions.tilesets.iter().filter(|own| is_own(own.uid));
        make_unique(
            self.tilesets.values_mut(),
            tilesets.map(|own| &*own.identifier).collect(),
        );

        let entities = definitions.entities.iter().filter(|own| is_own(own.uid));
        let entities: Vec<_> = entities.map(|own| &*own.identifier).collect();
        let mut names = UniqueNames::reserving(&entities);
        // A name that the user gave, or uses, is fixed. Of the others, the oldest kind chooses first.
        let is_fixed = |kind: &Kind| kind.name() != kind.given_name || is_mentioned(kind, draft);
        let mut kinds: Vec<_> = self.kinds.iter_mut().collect();
        kinds.sort_by_key(|kind| (!is_fixed(kind), Additions::uid_in(&kind.definition)));
        for kind in kinds {
            let name = if is_fixed(kind) {
                names.claim(kind.name())
            } else {
                kind.given_name = names.claim(&draft.identifier(&kind.look.name()));
                kind.given_name.clone()
            };
            kind.definition["identifier"] = name.into();
        }
    }

    /// Points each kind at its tileset, and gives it its record.
    fn link(&mut self, draft: &Draft) {
        for kind in &mut self.kinds {
            kind.definition["doc"] = kind.doc(paths::folder(draft.project.path())).into();
            if let Some(tileset) = &kind.tileset {
                let uid = &self.tilesets[&tileset["relPath"].to_string()]["uid"];
                kind.definition["tilesetId"] = uid.clone();
                kind.definition["tileRect"]["tilesetUid"] = uid.clone();
            }
        }
    }
}

fn key(look: &Look) -> String {
    format!("{look:?}")
}

fn is_mentioned(kind: &Kind, draft: &Draft) -> bool {
    let mut uids = kind
        .tileset
        .iter()
        .chain([&kind.definition])
        .filter_map(Additions::uid_in);
    uids.any(|uid| draft.replaced.uids.contains(&uid) && draft.user_part.mentioned.contains(&uid))
}

fn make_unique<'v>(definitions: impl Iterator<Item = &'v mut Value>, taken: Vec<&str>) {
    let mut names = UniqueNames::reserving(&taken);
    let mut definitions: Vec<_> = definitions.collect();
    definitions.sort_by_key(|definition| Additions::uid_in(definition));
    for definition in definitions {
        let name = names.claim(definition["identifier"].as_str().unwrap_or_default());
        definition["identifier"] = name.into();
    }
}

fn by_uid<'v>(definitions: impl Iterator<Item = &'v Value>) -> Vec<Value> {
    let mut definitions: Vec<_> = definitions.cloned().collect();
    definitions.sort_by_key(Additions::uid_in);
    definitions
}
