//! Editing new values into a file, and making sure that it reads back with just those.

use std::sync::Arc;

use puzzlepipe_api::text::{PathText, count, printable};
use puzzlepipe_api::{Edit, Format, Level, Mend, Output, Pack, Source};
use puzzlepipe_stages::Reader;

/// Why a file is left as it is.
#[derive(Debug, thiserror::Error)]
pub enum Unmended {
    /// Its format can't hold them.
    #[error("it has no place for the new values")]
    NoPlace,
    /// The edits would change more.
    #[error("it would not read back with just the new values")]
    ReadsOtherwise,
    /// Somebody else has written it.
    #[error("it was changed while `fix` was searching, and that change is kept")]
    Changed,
}

impl Unmended {
    /// What to do on the command line.
    pub fn way_out(&self) -> &'static str {
        match self {
            Self::NoPlace | Self::ReadsOtherwise => {
                "`convert --solve` writes the pack anew, with found solutions."
            }
            Self::Changed => "Run `fix` again.",
        }
    }
}

/// A file with its new values.
pub struct Mended {
    /// The whole file.
    pub bytes: Vec<u8>,
    /// What was replaced in its text. A binary file has no edits, and is written anew.
    pub edits: Vec<Edit>,
    /// The pack that it now holds.
    pub pack: Pack,
    /// A line for each level that was mended.
    pub log: Vec<String>,
}

fn with_mend(level: &Level, mend: &Mend) -> Level {
    let mut level = level.clone();
    level.solution = mend.solution.clone().or(level.solution);
    level.shorter = mend.shorter.as_deref().map(Box::from).or(level.shorter);
    level.par = mend.par.or(level.par);
    level
}

fn has_same_values(one: &Level, other: &Level) -> bool {
    one.title == other.title
        && one.solution == other.solution
        && one.shorter == other.shorter
        && one.effective_par() == other.effective_par()
}

fn log_line(pack: &Pack, level: &Level, mend: &Mend) -> String {
    let solution = mend.solution.as_ref().or(mend.shorter.as_ref());
    let moves = level
        .puzzle
        .as_ref()
        .zip(solution)
        .and_then(|(puzzle, solution)| puzzle.count_moves(solution).ok());
    let values = [
        moves.map(|moves| format!("solution of {}", count(moves, "move"))),
        mend.par.map(|par| format!("par {par}")),
    ];
    let values = values
        .into_iter()
        .flatten()
        .collect::<Vec<_>>()
        .join(" and ");
    let title = level.title.as_deref().unwrap_or_default();
    let line = format!(
        "{}: level {} {title}: new {values}",
        pack.source.path().shown(),
        level.index
    );
    format!("{}\n", printable(&line))
}

impl Mended {
    /// `pack` with one of `mends` for each level; `None` if they change nothing.
    pub fn new(
        pack: &Pack,
        mends: &[Mend],
        format: &dyn Format,
        reader: &Reader,
    ) -> Result<Option<Self>, Unmended> {
        let changed: Vec<_> = pack
            .levels
            .iter()
            .zip(mends)
            .filter(|(_, mend)| **mend != Mend::default())
            .collect();
        if changed.is_empty() {
            return Ok(None);
        }
        let wanted = || {
            pack.levels
                .iter()
                .zip(mends)
                .map(|(level, mend)| with_mend(level, mend))
        };
        let mut edits = Vec::new();
        let bytes = if pack.source.binary().is_some() {
            let mut whole = pack.clone();
            whole.levels = wanted().collect();
            let mut out = Output::default();
            format.write(&whole, &mut out);
            out.bytes().filter(|_| !pack.damaged)
        } else {
            for (level, mend) in &changed {
                edits.extend(
                    format
                        .edit(&pack.source, level, mend)
                        .ok_or(Unmended::NoPlace)?,
                );
            }
            pack.source.edited(edits.clone())
        };
        let bytes = bytes.ok_or(Unmended::NoPlace)?;
        let again = reader.read(Arc::new(Source::new(pack.source.path(), bytes.clone())));
        let is_as_wanted = again.levels.len() == pack.levels.len()
            && again
                .levels
                .iter()
                .zip(wanted())
                .all(|(read, wanted)| has_same_values(read, &wanted));
        if !is_as_wanted {
            return Err(Unmended::ReadsOtherwise);
        }
        let log = changed
            .iter()
            .map(|(level, mend)| log_line(pack, level, mend))
            .collect();
        Ok(Some(Self {
            bytes,
            edits,
            pack: again,
            log,
        }))
    }
}
