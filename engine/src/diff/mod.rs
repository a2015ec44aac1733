//! Comparing two versions of some packs.

mod fields;
mod json;
mod markdown;
mod pairs;
mod text;
pub mod wording;

use std::io::{self, Write};

use puzzlepipe_api::{Level, Pack, Registry};
use rayon::prelude::*;
use schemars::JsonSchema;
use serde::Deserialize;

use self::fields::Comparable;
use crate::report::Style;

/// The form of a diff.
#[derive(Clone, Copy, Debug, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Form {
    /// For people
    Text,
    /// For scripts
    Json,
    /// For a pull request
    Markdown,
}

/// A level that was added, removed or changed.
pub struct Change<'a> {
    /// The old version, or `None` if it was added.
    pub old: Option<&'a Level>,
    /// The new version, or `None` if it was removed.
    pub new: Option<&'a Level>,
    /// The fields that differ between the two versions.
    pub fields: Vec<&'static str>,
}

impl Change<'_> {
    /// Whether the puzzle changed, so that the shortest solution may differ.
    pub fn is_of_puzzle(&self) -> bool {
        self.old.is_none() || self.new.is_none() || self.fields.contains(&"puzzle")
    }

    fn has_moved(&self) -> bool {
        self.fields.contains(&"number")
    }
}

/// A pack that was added, removed or changed.
pub struct PackDiff<'a> {
    /// The old version, or `None` if it was added.
    pub old: Option<&'a Pack>,
    /// The new version, or `None` if it was removed.
    pub new: Option<&'a Pack>,
    /// What differs besides the levels.
    pub fields: Vec<&'static str>,
    /// The levels that differ.
    pub changes: Vec<Change<'a>>,
}

impl<'a> PackDiff<'a> {
    fn new(old: Option<&'a Pack>, new: Option<&'a Pack>, registry: &Registry) -> Self {
        let levels = |pack: Option<&'a Pack>| pack.map_or(&[][..], |pack| &pack.levels);
        let both = old
            .zip(new)
            .map(|(old, new)| (old, new, Comparable::of(old, new, registry)));
        let change = |(old_place, new_place): pairs::Pair| {
            let old = old_place.map(|place| &levels(old)[place]);
            let new = new_place.map(|place| &levels(new)[place]);
            let Some(((old_level, new_level), (old_pack, new_pack, comparable))) =
                old.zip(new).zip(both.as_ref())
            else {
                return Some(Change {
                    old,
                    new,
                    fields: Vec::new(),
                });
            };
            let fields = comparable.of_levels((old_level, old_pack), (new_level, new_pack));
            (!fields.is_empty()).then_some(Change { old, new, fields })
        };
        let changes = pairs::of_levels(levels(old), levels(new))
            .into_par_iter()
            .filter_map(change)
            .collect();
        let fields = both.map(|(old, new, comparable)| comparable.of_packs(old, new));
        Self {
            old,
            new,
            fields: fields.unwrap_or_default(),
            changes,
        }
    }

    fn is_empty(&self) -> bool {
        self.old.is_some()
            && self.new.is_some()
            && self.fields.is_empty()
            && self.changes.is_empty()
    }
}

/// The packs that differ.
pub struct Diff<'a>(pub Vec<PackDiff<'a>>);

impl<'a> Diff<'a> {
    /// Compares two lists of packs. If they `are_files`, each list has at most one pack, and those
    /// two are compared whatever their names.
    pub fn new(old: &'a [Pack], new: &'a [Pack], are_files: bool, registry: &Registry) -> Self {
        let compare = |(old_place, new_place): pairs::Pair| {
            PackDiff::new(
                old_place.map(|place| &old[place]),
                new_place.map(|place| &new[place]),
                registry,
            )
        };
        let packs = pairs::of_packs(old, new, are_files)
            .into_iter()
            .map(compare);
        Self(packs.filter(|pack| !pack.is_empty()).collect())
    }

    /// The changes of all packs.
    pub fn changes(&self) -> impl Iterator<Item = &Change<'a>> + Clone {
        self.0.iter().flat_map(|pack| &pack.changes)
    }

    /// Renders the diff.
    pub fn write(&self, form: Form, style: Style, out: &mut dyn Write) -> io::Result<()> {
        match form {
            Form::Text => text::write(self, style, out),
            Form::Json => json::write(self, out),
            Form::Markdown => markdown::write(self, out),
        }
    }
}
