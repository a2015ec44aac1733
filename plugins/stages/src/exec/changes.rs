//! Replaces the levels that were sent to a program with the levels that it returned.

use puzzlepipe_api::{Diagnostic, Level};

use crate::verify::verify;

/// A level that the program was sent, and the diagnostics that it gave for it.
pub(super) struct Sent {
    pub level: Level,
    pub diagnostics: Vec<Diagnostic>,
}

/// For each new level, the index of the old level that it is a version of. Levels are paired by puzzle,
/// then by title, and then by their position after a level that is paired.
fn originals(old: &[&Level], new: &[&Level]) -> Vec<Option<usize>> {
    let mut pairing = crate::Pairing::new(old, new)
        .by(|level| Some(level.puzzle.as_ref()?.fingerprint()))
        .by(|level| level.title.as_ref());
    let mut next = 0;
    for original in &mut pairing.originals {
        if original.is_none() && pairing.is_taken.get(next) == Some(&false) {
            pairing.is_taken[next] = true;
            *original = Some(next);
        }
        next = original.map_or(next, |place| place + 1);
    }
    pairing.originals
}

/// Checks a level that no earlier stage has seen as it is now.
fn check(level: &mut Level) {
    let Some(puzzle) = level.playable() else {
        return;
    };
    if level.outcome.is_none()
        && let Some(outcome) = puzzle.prune()
    {
        level.conclude(outcome);
    }
    verify(level, &puzzle);
}

/// `old` with the values of `new`. A changed value is no longer in the file, so it loses its span.
fn continued(mut old: Level, new: Level) -> Level {
    let fingerprint = |level: &Level| level.puzzle.as_ref().map(|puzzle| puzzle.fingerprint());
    let has_new_puzzle = fingerprint(&old) != fingerprint(&new);
    let has_new_answer =
        old.solution != new.solution || old.shorter != new.shorter || old.par != new.par;
    let spans = &mut old.spans;
    spans.title.take_if(|_| old.title != new.title);
    spans.solution.take_if(|_| old.solution != new.solution);
    spans.shorter.take_if(|_| old.shorter != new.shorter);
    spans.par.take_if(|_| old.par != new.par);
    if has_new_puzzle {
        spans.puzzle = None;
        spans.level = None;
        old.outcome = None;
        old.analysis = None;
        old.diagnostics.clear();
    }
    old.title = new.title;
    old.puzzle = new.puzzle;
    old.solution = new.solution;
    old.shorter = new.shorter;
    old.par = new.par;
    old.extra = new.extra;
    if has_new_puzzle || has_new_answer {
        check(&mut old);
    }
    old
}

/// The levels of the program's pack. A version of an old level keeps its number. An added level is
/// numbered after `last_index`, and belongs to another shard if `added_elsewhere`.
pub(super) fn apply(
    sent: Vec<Sent>,
    new: Vec<Level>,
    mut last_index: u32,
    added_elsewhere: bool,
) -> Vec<Level> {
    let old: Vec<&Level> = sent.iter().map(|sent| &sent.level).collect();
    let originals = originals(&old, &Vec::from_iter(&new));
    let mut sent: Vec<Option<Sent>> = sent.into_iter().map(Some).collect();
    let mut levels = Vec::with_capacity(new.len());
    for (new, original) in new.into_iter().zip(originals) {
        let mut level = if let Some(old) = original.and_then(|place| sent[place].take()) {
            let mut level = continued(old.level, new);
            level.diagnostics.extend(old.diagnostics);
            level
        } else {
            last_index += 1;
            let mut level = continued(Level::default(), new);
            level.index = last_index;
            level.elsewhere = added_elsewhere;
            level
        };
        level.rank = 0;
        levels.push(level);
    }
    levels
}

#[cfg(test)]
mod tests {
    use super::*;

    fn pairs(old: &str, new: &str) -> Vec<Option<usize>> {
        let titled = |title: char| {
            let mut level = Level::default();
            level.title = Some(title.to_string());
            level
        };
        let old: Vec<Level> = old.chars().map(titled).collect();
        let new: Vec<Level> = new.chars().map(titled).collect();
        originals(&old.iter().collect::<Vec<_>>(), &Vec::from_iter(&new))
    }

    #[test]
    fn a_changed_level_takes_the_place_of_the_one_that_is_gone() {
        assert_eq!(pairs("abc", "axc"), [Some(0), Some(1), Some(2)]);
        assert_eq!(pairs("abc", "xyz"), [Some(0), Some(1), Some(2)]);
    }

    #[test]
    fn an_added_level_takes_no_place() {
        assert_eq!(pairs("ab", "axb"), [Some(0), None, Some(1)]);
        assert_eq!(pairs("abc", "cbx"), [Some(2), Some(1), None]);
    }
}
