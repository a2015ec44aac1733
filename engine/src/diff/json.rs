//! A diff for scripts.

use std::borrow::Cow;
use std::io::{self, Write};

use puzzlepipe_api::text::PathText;
use puzzlepipe_api::{Level, Outcome, Pack};
use serde::Serialize;

use super::{Change, Diff, PackDiff};
use crate::report::json::write_value;

const VERSION: u32 = 1;

#[derive(Serialize)]
struct Whole<'a> {
    version: u32,
    changes: Vec<ChangeEntry<'a>>,
    packs: Vec<PackEntry<'a>>,
}

#[derive(Serialize)]
struct ChangeEntry<'a> {
    old: Option<u32>,
    new: Option<u32>,
    fields: &'a [&'a str],
    /// The index of the change's pack in `packs`, from 0.
    pack: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    old_outcome: Option<&'a Outcome>,
    #[serde(skip_serializing_if = "Option::is_none")]
    new_outcome: Option<&'a Outcome>,
}

#[derive(Serialize)]
struct PackEntry<'a> {
    old: Option<Cow<'a, str>>,
    new: Option<Cow<'a, str>>,
    fields: &'a [&'a str],
}

fn change_entry<'a>(change: &'a Change, pack: usize) -> ChangeEntry<'a> {
    let outcome = |level: Option<&'a Level>| level?.outcome.as_deref();
    ChangeEntry {
        old: change.old.map(|level| level.index),
        new: change.new.map(|level| level.index),
        fields: &change.fields,
        pack,
        old_outcome: outcome(change.old),
        new_outcome: outcome(change.new),
    }
}

fn pack_entry<'a>(pack: &'a PackDiff) -> PackEntry<'a> {
    let path = |pack: &'a Pack| pack.source.path().portable().into();
    PackEntry {
        old: pack.old.map(path),
        new: pack.new.map(path),
        fields: &pack.fields,
    }
}

pub(super) fn write(diff: &Diff, out: &mut dyn Write) -> io::Result<()> {
    let packs = diff.0.iter().enumerate();
    let changes = packs.flat_map(|(place, pack)| {
        pack.changes
            .iter()
            .map(move |change| change_entry(change, place))
    });
    let whole = Whole {
        version: VERSION,
        changes: changes.collect(),
        packs: diff.0.iter().map(pack_entry).collect(),
    };
    write_value(&whole, out)
}
