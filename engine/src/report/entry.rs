//! How every form of report names a diagnostic or a level.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::path::Path;

use puzzlepipe_api::text::printable;
use puzzlepipe_api::{Diagnostic, Level, Location, Pack, Picture, codes};

/// The levels that this run or shard handles.
pub(super) fn levels(pack: &Pack) -> impl Iterator<Item = &Level> + Clone {
    pack.levels.iter().filter(|level| !level.elsewhere)
}

pub(super) fn entries(pack: &Pack) -> impl Iterator<Item = Finding<'_>> {
    let own = pack
        .all_diagnostics()
        .filter(|(level, _)| level.is_none_or(|level| !level.elsewhere));
    own.map(move |(level, diagnostic)| Finding {
        pack,
        level,
        diagnostic,
    })
}

/// A level's number and title, such as `12 Kahlua`.
pub(crate) fn level_name(level: &Level) -> String {
    let title = level.title.as_deref().unwrap_or_default();
    format!(
        "{} {}",
        level.index,
        printable(&title[..title.floor_char_boundary(200)])
    )
    .trim_end()
    .to_owned()
}

/// For a level that a player has lost, the solution from before the losing move.
pub(super) fn way_back(level: &Level) -> Option<&str> {
    level.outcome.as_ref()?.instead.as_deref()
}

/// The counts of outcomes, such as `58 optimal, 2 solved`. Empty if no level has an outcome.
pub(super) fn outcome_counts(pack: &Pack) -> String {
    let mut counts = BTreeMap::new();
    for outcome in levels(pack).filter_map(|level| level.outcome.as_ref()) {
        *counts.entry(outcome.status).or_insert(0) += 1;
    }
    // The summary counts these levels as undecided.
    counts.remove(&puzzlepipe_api::Status::Unknown);
    counts
        .iter()
        .map(|(&status, &count)| match levels(pack).count() {
            // For levels that a generator has dealt, this share is the answer.
            all if status == puzzlepipe_api::Status::Unsolvable && all >= 100 => {
                let percent = 100.0 * f64::from(count) / all as f64;
                let decimals = (1.0 - percent.log10().floor()).max(0.0) as usize;
                format!("{count} {status} ({percent:.decimals$}%)")
            }
            _ => format!("{count} {status}"),
        })
        .collect::<Vec<_>>()
        .join(", ")
}

/// A diagnostic with its pack and its level.
#[derive(Clone, Copy)]
pub(super) struct Finding<'a> {
    pub pack: &'a Pack,
    pub level: Option<&'a Level>,
    pub diagnostic: &'a Diagnostic,
}

impl<'a> Finding<'a> {
    pub fn location(&self) -> Option<Location> {
        self.diagnostic.location(&self.pack.source)
    }

    /// The file that `location` is in.
    pub fn path<'b>(&self, location: Option<&'b Location>) -> &'b Path
    where
        'a: 'b,
    {
        location
            .and_then(|location| location.file.as_deref())
            .map_or(self.pack.source.path(), Path::new)
    }

    /// The position that the diagnostic is about.
    pub fn picture(&self) -> Option<Picture> {
        let level = self.level?;
        let puzzle = level.puzzle.as_ref()?;
        let (moves, played) = match (self.diagnostic.shows_move, way_back(level)) {
            (Some(played), _) => (level.solution.as_deref()?, played),
            _ if !self.diagnostic.is(&codes::UNSOLVABLE) => return None,
            (None, Some(instead)) => (instead, 0),
            (None, None) => return puzzle.game().has_par.then(|| puzzle.draw_dead()),
        };
        Some(puzzle.frames(moves, played as usize).next()?.picture)
    }

    /// The lines below the message, as plain text.
    pub fn detail(&self) -> Option<Cow<'a, str>> {
        self.diagnostic
            .detail()
            .map(Cow::from)
            .or_else(|| Some(self.picture()?.to_string().into()))
    }

    /// The message with its level in front.
    pub fn sentence(&self) -> String {
        let message = printable(&self.diagnostic.message);
        self.level.map_or(message.to_string(), |level| {
            format!("level {}: {message}", level_name(level))
        })
    }

    /// The sentence, and the detail below it.
    pub fn paragraph(&self) -> String {
        self.sentence()
            + &self
                .detail()
                .map(|detail| format!("\n{detail}"))
                .unwrap_or_default()
    }
}
