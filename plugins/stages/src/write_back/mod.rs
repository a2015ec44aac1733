//! Writing levels into the text of a file, so that every byte stays which was not asked to change.
//!
//! The file is changed in steps, and read again after each: levels are added as copies of a neighbour,
//! removed, and put in order, and then each is given its values. What is read last must be what was
//! wanted, so no edit can leave a file that means something else.

mod newcomers;

use std::borrow::Cow;
use std::sync::Arc;

use puzzlepipe_api::{
    Assumption, Claim, Edit, EditError, Field, Format, Level, Mend, Metadata, Pack, Registry,
    Slots, Source,
};

use crate::Reader;

/// A level that the file is to hold.
pub struct Wanted<'a> {
    /// Its values.
    pub level: Cow<'a, Level>,
    /// Its place in the file as it is, from 0; `None` for a new one.
    pub home: Option<usize>,
}

/// Why levels can't be written into a file.
#[derive(Debug, thiserror::Error)]
pub enum WriteBackError {
    /// The editor has refused.
    #[error(transparent)]
    Edit(#[from] EditError),
    /// The same for one level, by its place among those that were wanted.
    #[error("{cause}, for level {}", place + 1)]
    Level {
        /// From 0.
        place: usize,
        /// The editor's refusal.
        cause: EditError,
    },
    /// A solution or a length would rest on a guess.
    #[error("{0}")]
    Untold(String),
    /// The edits overlap, or the file's encoding lacks a character.
    #[error("its text or its encoding can't hold the new values")]
    Unencodable,
    /// The result was not what was wanted.
    #[error("it would not read back with just the new values")]
    ReadsOtherwise,
}

/// A file with its new levels.
pub struct WrittenBack {
    /// The file.
    pub bytes: Vec<u8>,
    /// The edits of the last step, in the order of their places. If no level was added, removed or
    /// moved, they are all.
    pub edits: Vec<Edit>,
    /// The pack that it holds.
    pub pack: Pack,
    /// What the user should know about the new levels.
    pub remarks: Vec<String>,
}

/// A file on its way.
struct Steps<'a> {
    format: &'a dyn Format,
    /// It reads as the file was first read, even once the evidence for that is gone.
    reader: Reader<'a>,
    pack: Cow<'a, Pack>,
}

impl Steps<'_> {
    /// Makes `edits`, after which the file must have this many levels.
    fn make(&mut self, edits: Vec<Edit>, levels: usize) -> Result<(), WriteBackError> {
        if edits.is_empty() {
            return Ok(());
        }
        let source = &self.pack.source;
        let bytes = source.edited(edits).ok_or(WriteBackError::Unencodable)?;
        let pack = self
            .reader
            .read(Arc::new(Source::new(source.path(), bytes)));
        if pack.levels.len() != levels || pack.damaged && !self.pack.damaged {
            return Err(WriteBackError::ReadsOtherwise);
        }
        self.pack = Cow::Owned(pack);
        Ok(())
    }

    /// Leaves a level in each place of `wanted`. A new one is a copy of the level at `like`.
    fn arrange(&mut self, wanted: &[Wanted], like: usize) -> Result<(), WriteBackError> {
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
        let homes: Vec<usize> = wanted
            .iter()
            .filter_map(|wanted| wanted.home.or_else(|| copies.next()))
            .collect();
        let mut is_kept = vec![false; old_count + new_count];
        homes.iter().for_each(|&home| is_kept[home] = true);
        if is_kept.contains(&false) {
            let edits = self.format.editor(&self.pack).remove(&is_kept)?;
            self.make(edits, wanted.len())?;
        }

        if !homes.is_sorted() {
            let mut kept = homes.clone();
            kept.sort_unstable();
            let order: Vec<usize> = homes
                .iter()
                .map(|home| kept.partition_point(|other| other < home))
                .collect();
            let slots =
                Slots::of(&self.pack).ok_or_else(|| EditError::no_place("another order"))?;
            let edits = slots.reordering(&order);
            self.make(edits, wanted.len())?;
        }
        Ok(())
    }

    /// What turns `old`, which stands at `place`, into the level that is wanted there.
    fn mend(&self, old: &Level, wanted: &Wanted, place: usize) -> Mend {
        if wanted.level.puzzle.is_none() {
            return Mend::default();
        }
        let mut mend = Mend::between(old, &wanted.level, self.format.info().holds);
        let is_idle = |(field, text): &(Field, String)| match field {
            // Its key gives it that title, and the key belongs to the place.
            Field::Title => text.is_empty() && old.spans.title.is_none(),
            // Its solution says as much.
            Field::Par => {
                old.spans.par.is_none()
                    && wanted.level.par == wanted.level.solution_length()
                    && self.format.info().holds.contains(&Field::Solution)
            }
            _ => false,
        };
        mend.fields.retain(|field| !is_idle(field));
        mend.has_moved = wanted.home != Some(place);
        mend
    }

    /// Gives each level its values, and gives the edits that did so.
    fn give_values(&mut self, wanted: &[Wanted]) -> Result<Vec<Edit>, WriteBackError> {
        let pairs = self.pack.levels.iter().zip(wanted).enumerate();
        let mends = pairs.map(|(place, (old, wanted))| (place, self.mend(old, wanted, place)));
        let mends: Vec<(usize, Mend)> = mends.filter(|(_, mend)| !mend.is_empty()).collect();
        if mends.is_empty() {
            return Ok(Vec::new());
        }
        let editor = self.format.editor(&self.pack);
        let mut edits = Vec::new();
        for (place, mend) in &mends {
            if wanted[*place].home.is_some() {
                check_is_told(mend, &wanted[*place].level)?;
            }
            edits.extend(
                editor
                    .edit(&self.pack.levels[*place], mend)
                    .map_err(|cause| WriteBackError::Level {
                        place: *place,
                        cause,
                    })?,
            );
        }
        drop(editor);
        edits.sort_by_key(|edit| (edit.span.range().start, edit.span.range().end));
        self.make(edits.clone(), wanted.len())?;

        // A key that counts a puzzle's tubes follows the puzzle, so only those that were set are compared.
        let has_keys = |(place, mend): &(usize, Mend)| {
            let read = &self.pack.levels[*place];
            mend.keys.iter().all(|extra| {
                read.key(&extra.key)
                    .is_some_and(|read| is_same_value(&read.to_text(), &extra.to_text()))
            }) && mend.removed_keys.iter().all(|key| read.key(key).is_none())
        };
        if mends.iter().all(has_keys) {
            Ok(edits)
        } else {
            Err(WriteBackError::ReadsOtherwise)
        }
    }

    fn give_metadata(&mut self, wanted: &Metadata) -> Result<(), WriteBackError> {
        for (at, (field, text)) in wanted.fields().into_iter().enumerate() {
            let is_new = |text: &&str| {
                self.format.info().holds.contains(&field)
                    && self.pack.metadata.fields()[at].1 != Some(text)
            };
            if let Some(text) = text.filter(is_new) {
                let edits = self.format.editor(&self.pack).edit_pack(field, text)?;
                self.make(edits, self.pack.levels.len())?;
                if self.pack.metadata.fields()[at].1 != Some(text) {
                    return Err(WriteBackError::ReadsOtherwise);
                }
            }
        }
        Ok(())
    }

    fn holds(&self, wanted: &[Wanted]) -> bool {
        let is_held = |(place, (read, wanted)): (usize, (&Level, &Wanted))| {
            let mend = self.mend(read, wanted, place);
            mend.fields.is_empty()
                && mend.puzzle.is_none()
                && (wanted.level.damaged || !read.damaged)
        };
        self.pack.levels.len() == wanted.len()
            && self.pack.levels.iter().zip(wanted).enumerate().all(is_held)
    }
}

/// A file that writes `3.0` goes on doing so.
fn is_same_value(one: &str, other: &str) -> bool {
    one == other || one.parse::<f64>().is_ok_and(|one| other.parse() == Ok(one))
}

/// Fails if `mend` would write an answer that holds only under what was assumed.
fn check_is_told(mend: &Mend, level: &Level) -> Result<(), WriteBackError> {
    let has_answer = mend.fields.iter().any(|(field, _)| *field != Field::Title)
        || mend
            .keys
            .iter()
            .any(|extra| Claim::of_key(&extra.key) == Some(Claim::Fewest));
    Assumption::explain(&level.assumptions())
        .filter(|_| has_answer)
        .map_or(Ok(()), |untold| Err(WriteBackError::Untold(untold)))
}

/// The file of `mould`, which is a pack as it was read, with `wanted` for its levels.
pub fn write_back(
    mould: &Pack,
    mut wanted: Vec<Wanted>,
    metadata: Option<&Metadata>,
    registry: &Registry,
) -> Result<WrittenBack, WriteBackError> {
    let format = registry
        .format(mould.format.as_deref().unwrap_or_default())
        .ok()
        .filter(|format| !format.traits().is_lossy);
    let is_one_text = mould.source.binary().is_none() && mould.source.parts().is_empty();
    let format = format
        .filter(|_| is_one_text)
        .ok_or_else(|| EditError::no_place("the new values"))?;
    let reader = Reader {
        options: mould.read_options.over(&mould.layout.options()),
        ..Reader::like(mould, registry)
    };

    for wanted in &mut wanted {
        let home = wanted.home.and_then(|home| mould.levels.get(home));
        if home.is_some_and(|home| {
            home.spans.title.is_none() && home.title.is_some() && home.title == wanted.level.title
        }) {
            wanted.level.to_mut().title = None;
        }
    }
    let newcomers = newcomers::adapt(&mut wanted, mould, format)?;
    let mut steps = Steps {
        format,
        reader,
        pack: Cow::Borrowed(mould),
    };
    steps.arrange(&wanted, newcomers.like)?;
    if let Some(metadata) = metadata {
        steps.give_metadata(metadata)?;
    }
    let edits = steps.give_values(&wanted)?;
    if !steps.holds(&wanted) {
        return Err(WriteBackError::ReadsOtherwise);
    }
    let pack = steps.pack.into_owned();
    let bytes = pack
        .source
        .bytes()
        .ok_or(WriteBackError::Unencodable)?
        .into_owned();
    Ok(WrittenBack {
        bytes,
        edits,
        remarks: newcomers.remarks(&wanted, mould, &pack),
        pack,
    })
}
