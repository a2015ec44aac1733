//! Writes levels into the text of a file, and keeps every byte that was not asked to change.
//!
//! The file is changed in steps, and read again after each with the layout that it had. Levels are added
//! as copies of a neighbour, removed, and put in order, and then each is given its values. What is read
//! last must be what was wanted, so no edit can leave a file that means something else.

use std::borrow::Cow;
use std::sync::Arc;

use itertools::Itertools;
use puzzlepipe_api::{
    Change, Edit, Extra, Field, Format, Level, Metadata, Output, Pack, Registry, Scope, Source,
};

use super::{Base, Plan, WriteError, new_levels};
use crate::Reader;

/// A level that the file is to hold.
pub(super) struct Wanted<'a> {
    pub level: Cow<'a, Level>,
    /// The level's index in the file as it was read, or `None` for a new level.
    pub home: Option<usize>,
}

/// A file that is being edited step by step.
struct Steps<'a> {
    format: &'a dyn Format,
    reader: Reader<'a>,
    pack: Cow<'a, Pack>,
    /// Whether the game has rules to choose from.
    has_rules: bool,
}

/// Whether two values are equal, ignoring their spelling. A file that writes `3.0` continues to do
/// so.
fn is_same_value(one: &Extra, other: &Extra) -> bool {
    one.value.get() == other.value.get() || {
        let [one, other] = [one, other].map(Extra::to_text);
        one == other || one.parse::<f64>().is_ok_and(|one| other.parse() == Ok(one))
    }
}

impl Steps<'_> {
    /// Makes `edits`, after which the file must have this many levels.
    fn make(&mut self, edits: Vec<Edit>, levels: usize) -> Result<(), WriteError> {
        if edits.is_empty() {
            return Ok(());
        }
        let source = &self.pack.source;
        let bytes = source.edited(edits).ok_or(WriteError::Unencodable)?;
        let pack = self
            .reader
            .read(Arc::new(Source::new(source.path(), bytes)));
        if pack.levels.len() != levels || (pack.damaged && !self.pack.damaged) {
            return Err(WriteError::ReadsOtherwise);
        }
        self.pack = Cow::Owned(pack);
        Ok(())
    }

    /// Adds, removes and reorders levels to match `wanted`. A new level starts as a copy of the
    /// level at index `like`.
    fn arrange(&mut self, wanted: &[Wanted], like: usize) -> Result<(), WriteError> {
        let old_count = self.pack.levels.len();
        // A file of one level may have no list to add to.
        if let ([_], [Wanted { home: None, .. }]) = (&self.pack.levels[..], wanted) {
            return Ok(());
        }
        let new_count = wanted.iter().filter(|wanted| wanted.home.is_none()).count();
        if new_count > 0 {
            let edits = self
                .format
                .editor(&self.pack)
                .append(&self.pack.levels[like], new_count)?;
            self.make(edits, old_count + new_count)?;
        }

        let mut copies = old_count..;
        let homes = wanted
            .iter()
            .filter_map(|wanted| wanted.home.or_else(|| copies.next()))
            .collect_vec();
        let mut is_kept = vec![false; old_count + new_count];
        homes.iter().for_each(|&home| is_kept[home] = true);
        if is_kept.contains(&false) {
            let edits = self.format.editor(&self.pack).remove(&is_kept)?;
            self.make(edits, wanted.len())?;
        }

        if !homes.is_sorted() {
            let kept = homes.iter().copied().sorted_unstable().collect_vec();
            let order = homes
                .iter()
                .map(|home| kept.partition_point(|other| other < home))
                .collect_vec();
            let edits = self.format.editor(&self.pack).reorder(&order)?;
            self.make(edits, wanted.len())?;
        }
        Ok(())
    }

    /// What turns `old` into the level that is wanted in its place.
    fn change(&self, old: &Level, wanted: &Wanted) -> Change {
        if wanted.level.puzzle.is_none() {
            return Change::default();
        }
        let holds = self.format.info().holds;
        let mut change = Change::between(old, &wanted.level, holds);
        // A title that comes from the level's key can't be removed, since the key belongs to the
        // position.
        change.fields.retain(|(field, text)| {
            *field != Field::Title || !text.is_empty() || old.spans.title.is_some()
        });
        change.keys.retain(|extra| {
            old.key(&extra.key)
                .is_none_or(|old| !is_same_value(old, extra))
        });
        change
    }

    /// Gives each level its values, and returns the edits that did so.
    fn give_values(&mut self, wanted: &mut [Wanted]) -> Result<Vec<Edit>, WriteError> {
        let mut changes = Vec::new();
        for (place, (old, wanted)) in self.pack.levels.iter().zip(wanted.iter_mut()).enumerate() {
            // A new solution implies a par of its length, so no par is added.
            let level = &wanted.level;
            let is_implied = old.spans.par.is_none()
                && level.solution != old.solution
                && level.key_name(Field::Par).is_none();
            if level.par.is_some()
                && is_implied
                && level.par == level.solution_length()
                && self.format.info().holds.contains(&Field::Solution)
            {
                wanted.level.to_mut().par = None;
            }
            let mut change = self.change(old, wanted);
            change.has_moved = wanted.home != Some(place) && wanted.level.puzzle.is_some();
            change.needs_rule = self.has_rules
                && (wanted.home.is_none()
                    || change
                        .fields
                        .iter()
                        .any(|(field, _)| *field != Field::Title));
            changes.extend((!change.is_empty()).then_some((place, change)));
        }
        if changes.is_empty() {
            return Ok(Vec::new());
        }
        let editor = self.format.editor(&self.pack);
        let mut edits = Vec::new();
        for (place, change) in changes {
            edits.extend(
                editor
                    .edit(&self.pack.levels[place], &change)
                    .map_err(|cause| WriteError::Level { place, cause })?,
            );
        }
        drop(editor);
        edits.sort_by_key(|edit| (edit.span.range().start, edit.span.range().end));
        self.make(edits.clone(), wanted.len())?;
        Ok(edits)
    }

    fn give_metadata(&mut self, wanted: &Metadata) -> Result<(), WriteError> {
        for (at, (field, text)) in wanted.fields().into_iter().enumerate() {
            let is_new = |text: &&str| {
                self.format.info().holds.contains(&field)
                    && self.pack.metadata.fields()[at].1 != Some(text)
            };
            if let Some(text) = text.filter(is_new) {
                let edits = self.format.editor(&self.pack).edit_pack(field, text)?;
                self.make(edits, self.pack.levels.len())?;
                if self.pack.metadata.fields()[at].1 != Some(text) {
                    return Err(WriteError::ReadsOtherwise);
                }
            }
        }
        Ok(())
    }

    /// Whether every level is as wanted, including those that were not edited. The `derived` keys
    /// are ignored, since the editor updates them.
    fn holds(&self, wanted: &[Wanted], derived: &[String]) -> bool {
        let is_held = |(read, wanted): (&Level, &Wanted)| {
            let mut change = self.change(read, wanted);
            change.keys.retain(|extra| !derived.contains(&extra.key));
            change.removed_keys.retain(|key| !derived.contains(key));
            change.is_empty() && (wanted.level.damaged || !read.damaged)
        };
        self.pack.levels.iter().zip(wanted).all(is_held)
    }
}

/// The pack that the edited text holds, and the edits if one step has made them all.
pub(super) fn edit(
    plan: &Plan,
    base: &Base,
    registry: &Registry,
    out: &mut Output,
) -> Result<(Pack, Option<Vec<Edit>>), WriteError> {
    let file = base.file;
    let mut wanted = plan
        .pack
        .levels
        .iter()
        .zip(&base.homes)
        .map(|(level, &home)| Wanted {
            level: Cow::Borrowed(level),
            home,
        })
        .collect_vec();
    for wanted in &mut wanted {
        // A title that is derived from a level's position does not move with the level.
        let home = wanted.home.and_then(|home| file.levels.get(home));
        if home.is_some_and(|home| {
            home.spans.title.is_none() && home.title.is_some() && home.title == wanted.level.title
        }) {
            wanted.level.to_mut().title = None;
        }
    }
    let model = new_levels::adapt(&mut wanted, base, plan.format, out)?;
    let options = file
        .game
        .and_then(|game| registry.game(game.name).ok())
        .map_or(&[][..], |game| game.options);
    let has_rules = options.iter().any(|option| option.scope == Scope::Playing);
    let mut steps = Steps {
        format: plan.format,
        reader: Reader::like(file, registry),
        pack: Cow::Borrowed(file),
        has_rules,
    };
    steps.arrange(&wanted, model.place)?;
    steps.give_metadata(&plan.pack.metadata)?;
    let is_one_step = matches!(steps.pack, Cow::Borrowed(_));
    let edits = steps.give_values(&mut wanted)?;
    if !steps.holds(&wanted, &model.derived_keys) {
        return Err(WriteError::ReadsOtherwise);
    }

    let old_path = file.source.path();
    let stem = plan.path.file_stem().filter(|&stem| {
        plan.path.extension() == old_path.extension() && Some(stem) != old_path.file_stem()
    });
    let Some(stem) = stem else {
        return Ok((steps.pack.into_owned(), is_one_step.then_some(edits)));
    };
    let renaming = plan
        .format
        .editor(&steps.pack)
        .rename_file(&stem.to_string_lossy());
    steps.make(renaming, wanted.len())?;
    let mut pack = steps.pack.into_owned();
    pack.source = Arc::new(Source::new(
        plan.path,
        pack.source.bytes().ok_or(WriteError::Unencodable)?,
    ));
    Ok((pack, None))
}
