//! Editing new values into a file, and making sure that it reads back with just those.

use std::collections::BTreeMap;
use std::sync::Arc;

use puzzlepipe_api::text::{PathText, count, printable};
use puzzlepipe_api::{
    Diagnostic, Edit, Fingerprint, Format, Level, Mend, Options, Output, Pack, PluginOption,
    Puzzle, Registry, Scope, Source, Span, Verdict,
};

use crate::Reader;

/// Why a file is left as it is.
#[derive(Debug, thiserror::Error)]
pub(super) enum Unmended {
    #[error("it has no place for the new values")]
    NoPlace,
    #[error("it would not read back with just the new values")]
    ReadsOtherwise,
    #[error("it was changed while `fix` was searching, and that change is kept")]
    Changed,
}

impl Unmended {
    pub fn help(&self) -> &'static str {
        match self {
            Self::NoPlace | Self::ReadsOtherwise => {
                "`convert --solve` writes the pack anew, with found solutions."
            }
            Self::Changed => "Run `fix` again.",
        }
    }
}

/// A file with its new values.
pub(super) struct Rewritten {
    pub bytes: Vec<u8>,
    /// In the order of their places. A binary file has none, and is written anew.
    pub edits: Vec<Edit>,
    /// A line for each level that was mended.
    pub log: Vec<String>,
    /// By the number of the level.
    mends: BTreeMap<u32, Mend>,
    /// The pack that the file held, with the new values and with what its reader said of the old.
    wanted: Pack,
    /// The pack that the file now holds.
    read_back: Pack,
}

fn identity(puzzle: &Puzzle) -> Fingerprint {
    puzzle.normalized().fingerprint()
}

/// The option of play that turns the puzzle in the file into the one that was `played`.
fn option_between(
    in_file: &Puzzle,
    played: &Puzzle,
    options: &[PluginOption],
) -> Option<(&'static str, &'static str)> {
    let of_play = options
        .iter()
        .filter(|option| option.scope == Scope::Playing);
    let mut choices =
        of_play.flat_map(|option| option.choices().iter().map(move |&choice| (option, choice)));
    let (option, choice) = choices.find(|(option, choice)| {
        let changed = in_file.under(option, &Options::new().with(option.name, *choice));
        changed.is_some_and(|changed| identity(&changed) == identity(played))
    })?;
    Some((option.name, choice))
}

/// Makes each level of `in_file` state the rule that it was `played` by, if its values depend on
/// that. Otherwise the file would pass only where the same option is given.
fn state_rules(
    played: &Pack,
    in_file: &mut Pack,
    mends: &mut BTreeMap<u32, Mend>,
    registry: &Registry,
) {
    let game = played.game.and_then(|game| registry.game(game.name).ok());
    for level in &played.levels {
        let own = in_file
            .levels
            .get_mut((level.index as usize).wrapping_sub(1));
        let (Some(game), Some(played), Some(own)) =
            (game, &level.puzzle, own.and_then(|own| own.puzzle.as_mut()))
        else {
            continue;
        };
        let wins = |puzzle: &Puzzle| {
            let verdict = level
                .solution
                .as_ref()
                .map(|solution| puzzle.replay(solution));
            matches!(verdict, Some(Verdict::Wins(_)))
        };
        let depends_on_rule = || mends.contains_key(&level.index) || wins(played) && !wins(own);
        if identity(own) != identity(played)
            && depends_on_rule()
            && let Some(stated) = option_between(own, played, game.options)
        {
            mends.entry(level.index).or_default().stated.push(stated);
            *own = played.clone();
        }
    }
}

fn apply(mend: &Mend, level: &mut Level) {
    level.solution = mend.solution.clone().or(level.solution.take());
    level.shorter = mend
        .shorter
        .as_deref()
        .map(Box::from)
        .or(level.shorter.take());
    level.par = mend.par.or(level.par);
}

fn has_same_values(one: &Level, other: &Level) -> bool {
    one.title == other.title
        && one.solution == other.solution
        && one.shorter == other.shorter
        && one.effective_par() == other.effective_par()
        && one.puzzle.as_ref().map(identity) == other.puzzle.as_ref().map(identity)
}

fn log_line(source: &Source, level: &Level, mend: &Mend) -> String {
    let solution = mend.solution.as_ref().or(mend.shorter.as_ref());
    let moves = level
        .puzzle
        .as_ref()
        .zip(solution)
        .and_then(|(puzzle, solution)| puzzle.count_moves(solution).ok());
    let mut values =
        Vec::from_iter(moves.map(|moves| format!("solution of {}", count(moves, "move"))));
    values.extend(mend.par.map(|par| format!("par {par}")));
    values.extend(
        mend.stated
            .iter()
            .map(|(option, choice)| format!("{option} {choice}")),
    );
    let title = printable(level.title.as_deref().unwrap_or_default());
    format!(
        "{}: level {} {title}: new {}",
        source.path().shown(),
        level.index,
        values.join(" and ")
    )
}

/// Moves places in the old text to where they are after some edits.
struct Shifts {
    /// Where each edit ends in the old text, and in the new.
    ends: Vec<(usize, usize)>,
}

impl Shifts {
    fn of(edits: &[Edit]) -> Self {
        let mut ends = vec![(0, 0)];
        for edit in edits {
            let (old_end, new_end) = ends[ends.len() - 1];
            let range = edit.span.range();
            ends.push((range.end, new_end + range.start - old_end + edit.text.len()));
        }
        Self { ends }
    }

    fn apply(&self, diagnostic: &mut Diagnostic) {
        diagnostic.span = diagnostic.span.map(|span| {
            let range = span.range();
            let last_before = self
                .ends
                .partition_point(|(old_end, _)| *old_end <= range.start)
                - 1;
            let (old_end, new_end) = self.ends[last_before];
            let start = new_end + range.start - old_end;
            Span::new(start..start + range.len())
        });
    }
}

impl Rewritten {
    /// The file of `pack`, of whose levels some may have been left out or changed since it was read.
    pub fn new(
        pack: &Pack,
        mut mends: BTreeMap<u32, Mend>,
        format: &dyn Format,
        registry: &Registry,
    ) -> Result<Self, Unmended> {
        if format.traits().is_lossy || !format.traits().writes {
            return Err(Unmended::NoPlace);
        }
        let source = &pack.source;
        let reader = Reader::like(pack, registry);
        let mut wanted = reader.read(source.clone());
        state_rules(pack, &mut wanted, &mut mends, registry);
        let is_text = source.binary().is_none();
        let mut edits = Vec::new();
        let mut log = Vec::new();
        for level in &mut wanted.levels {
            let Some(mend) = mends.get(&level.index) else {
                continue;
            };
            if is_text {
                edits.extend(format.edit(source, level, mend).ok_or(Unmended::NoPlace)?);
            }
            apply(mend, level);
            log.push(log_line(source, level, mend));
        }
        edits.sort_by_key(|edit| edit.span.range().start);
        let bytes = if is_text {
            source.edited(edits.clone())
        } else {
            let mut out = Output::default();
            format.write(&wanted, &mut out);
            out.bytes().filter(|_| !wanted.damaged)
        };
        let bytes = bytes.ok_or(Unmended::NoPlace)?;
        let read_back = reader.read(Arc::new(Source::new(source.path(), bytes.clone())));
        let mut pairs = read_back.levels.iter().zip(&wanted.levels);
        if read_back.levels.len() != wanted.levels.len()
            || !pairs.all(|(read, wanted)| has_same_values(read, wanted))
        {
            return Err(Unmended::ReadsOtherwise);
        }
        Ok(Self {
            bytes,
            edits,
            log,
            mends,
            wanted,
            read_back,
        })
    }

    /// Makes `pack` that of the new file, with all that the stages have found so far.
    pub fn pass_on_to(&self, pack: &mut Pack) {
        let shifts = Shifts::of(&self.edits);
        pack.source = self.read_back.source.clone();
        pack.diagnostics
            .iter_mut()
            .for_each(|diagnostic| shifts.apply(diagnostic));
        for level in &mut pack.levels {
            let place = (level.index as usize).wrapping_sub(1);
            let Some((before, after)) = self
                .wanted
                .levels
                .get(place)
                .zip(self.read_back.levels.get(place))
            else {
                continue;
            };
            level.spans = after.spans;
            if let Some(mend) = self.mends.get(&level.index) {
                apply(mend, level);
                let is_still_said = |old: &Diagnostic| {
                    after
                        .diagnostics
                        .iter()
                        .any(|new| new.message == old.message)
                };
                let is_cured =
                    |old: &Diagnostic| before.diagnostics.contains(old) && !is_still_said(old);
                level
                    .diagnostics
                    .retain(|old| !old.is_about_answer() && !is_cured(old));
            }
            level
                .diagnostics
                .iter_mut()
                .for_each(|diagnostic| shifts.apply(diagnostic));
        }
    }
}
