//! Completing a layout by elimination.
//!
//! Each open key gets every value that it could have, and each complete layout is tried on the levels.
//! One layout eliminates another if it reads no level worse and some level better. What is left is not
//! ranked.

use itertools::Itertools;
use puzzlepipe_api::text::quoted;
use puzzlepipe_api::{Diagnostic, Game, Puzzle, Verdict, codes};
use puzzlepipe_ballsort::{Rule, Tubes};
use puzzlepipe_document::{Path, Setting};

use super::candidates::{
    Sample, Samples, completions, is_solution_key, levels, solutions, with_moves,
};
use super::layout::TubesLayout;
use super::moves::{Moves, notation};

/// How many levels are used to choose the layout, which is then applied to all.
pub(super) const MAX_SAMPLES: usize = 1000;
/// How many levels have their moves replayed, and under how many keys.
const MAX_REPLAYED: usize = 100;

/// How well a layout reads one level.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Soundness {
    Broken,
    /// The colours have the right counts, but there is no free place, or a stated count is contradicted.
    Incomplete,
    Valid,
    /// The level is valid, and its stored moves win.
    Won,
}

/// A complete layout, and the result of reading the samples with it.
struct Trial {
    layout: TubesLayout,
    puzzles: Vec<Option<Tubes>>,
    soundness: Vec<Soundness>,
    /// How many stored solutions were replayed.
    replayed: usize,
}

impl Trial {
    pub(super) fn new(layout: TubesLayout, samples: &Samples) -> Self {
        let usual = Path::key("solution");
        let solution = layout
            .paths
            .solution
            .as_ref()
            .and_then(|paths| paths.0.first())
            .unwrap_or(&usual);
        let mut replayed = 0;
        let read = |sample: &Option<Sample>| {
            let Some(sample) = sample else {
                return (None, Soundness::Broken);
            };
            let tubes = match layout.puzzle_of(&sample.listed) {
                Ok(tubes) if tubes.fault().is_none() && tubes.colours() > 0 => tubes,
                Err(error) if error.is(&codes::AMBIGUOUS) => return (None, Soundness::Incomplete),
                _ => return (None, Soundness::Broken),
            };
            let moves = sample
                .moves
                .iter()
                .find(|(path, _)| path == solution && replayed < MAX_REPLAYED);
            replayed += usize::from(moves.is_some());
            let replay = |(_, moves): &(Path, Moves)| {
                Puzzle::new(tubes.clone()).replay(&notation(moves, layout.count_from.unwrap_or(1)))
            };
            let soundness = match moves.map(replay) {
                Some(Verdict::Wins(_)) => Soundness::Won,
                _ if tubes.free_places() == 0 && sample.listed.stated.empty != Some(0) => {
                    Soundness::Incomplete
                }
                _ => Soundness::Valid,
            };
            (Some(tubes), soundness)
        };
        let (puzzles, soundness) = samples.iter().map(read).unzip();
        Self {
            layout,
            puzzles,
            soundness,
            replayed,
        }
    }

    pub(super) fn count(&self, min: Soundness) -> usize {
        self.soundness.iter().filter(|&&level| level >= min).count()
    }

    fn wins_most(&self) -> bool {
        self.replayed > 0 && 2 * self.count(Soundness::Won) >= self.replayed
    }

    fn eliminates(&self, other: &Self) -> bool {
        self.soundness != other.soundness
            && self
                .soundness
                .iter()
                .zip(&other.soundness)
                .all(|(own, other)| own >= other)
    }

    fn means_the_same_as(&self, other: &Self) -> bool {
        (&self.layout.top_first, &self.layout.rule, &self.puzzles)
            == (&other.layout.top_first, &other.layout.rule, &other.puzzles)
    }
}

/// The trials of `open` under which most stored moves win. If there are none, returns all trials,
/// ignoring moves, and the path of the solutions that should have won.
fn trials(open: &TubesLayout, samples: &Samples) -> (Vec<Trial>, Option<Path>) {
    let layouts = completions(open, samples);
    let paths = solutions(open, samples);
    let mut winning = Vec::new();
    let mut has_lost = false;
    for layout in with_moves(layouts.clone(), &paths) {
        let trial = Trial::new(layout, samples);
        has_lost |= trial.replayed > 0;
        // A native file that is valid as written has no other reading.
        if open.paths.is_native
            && winning.is_empty()
            && trial.wins_most()
            && is_plain(&trial.layout)
            && trial.count(Soundness::Valid) == samples.len()
        {
            return (vec![trial], None);
        }
        winning.extend(trial.wins_most().then_some(trial));
    }
    if !winning.is_empty() {
        return (winning, None);
    }
    let is_mapped = open.paths.solution.is_some();
    let stored = paths
        .first()
        .filter(|path| is_mapped || is_solution_key(path));
    let names_tube_0 = samples
        .iter()
        .flatten()
        .flat_map(|sample| &sample.moves)
        .any(|(path, moves)| Some(&path) == stored && moves.concat().contains(&0));
    let mut all: Vec<Trial> = Vec::new();
    for mut layout in layouts {
        if let Some(&path) = stored {
            layout.paths.solution.get_or_insert(path.clone().into());
            layout.count_from.get_or_insert(u32::from(
                !names_tube_0 || (open.paths.is_native && *path == Path::key("solution")),
            ));
        }
        let mut trial = Trial::new(layout, samples);
        trial
            .soundness
            .iter_mut()
            .for_each(|level| *level = Soundness::Valid.min(*level));
        if open.paths.is_native
            && is_plain(&trial.layout)
            && trial.count(Soundness::Valid) == samples.len()
            && open.capacity == trial.layout.capacity
        {
            return (vec![trial], None);
        }
        all.push(trial);
    }
    (
        all,
        stored
            .filter(|_| has_lost && !is_mapped && !open.paths.is_native)
            .map(|&path| path.clone()),
    )
}

/// Whether a layout for a native file uses only the defaults, and nothing that was inferred.
fn is_plain(layout: &TubesLayout) -> bool {
    !matches!(layout.top_first, Some(Setting::Fallback(_)))
        && layout.padding.as_deref().is_none_or(str::is_empty)
}

/// Keeps only the trials for which `is_usual` holds, unless those read fewer than half as many
/// levels as the best trial.
fn prefer(trials: &mut Vec<Trial>, is_usual: impl Fn(&TubesLayout) -> bool) {
    let most = trials
        .iter()
        .map(|trial| trial.count(Soundness::Valid))
        .max()
        .unwrap_or(0);
    if trials
        .iter()
        .any(|trial| is_usual(&trial.layout) && 2 * trial.count(Soundness::Valid) >= most)
    {
        trials.retain(|trial| is_usual(&trial.layout));
    }
}

fn losing_moves(path: &Path) -> Diagnostic {
    let message = format!(
        "most of the moves at {} win under no reading, so the game may have other rules than puzzlepipe knows",
        quoted(&path.to_string())
    );
    codes::AMBIGUOUS.says(message).with_help(format!(
        "Check the order and the rule that you gave. If the moves are solutions with mistakes, put `solution = \"{}\"` into a layout. \
         If they are no solutions, name their key in `--plain-keys`.",
        puzzlepipe_api::text::printable(&path.to_string())
    ))
}

/// Records each key for which some level states a different value than the layout gives the other
/// levels.
fn note_stated_otherwise(layout: &mut TubesLayout, samples: &Samples) {
    fn differs<T: Copy + PartialEq>(
        setting: &Option<Setting<T>>,
        usual: Option<T>,
        mut stated: impl Iterator<Item = T>,
    ) -> bool {
        matches!(setting, None | Some(Setting::Fallback(_)))
            && stated.any(|value| Some(value) != Setting::resolve(setting, None).or(usual))
    }
    let stated = || levels(samples).map(|level| &level.stated);
    let keys = [
        (
            "top-first",
            differs(
                &layout.top_first,
                Some(false),
                stated().filter_map(|stated| stated.is_top_first),
            ),
        ),
        (
            "rule",
            differs(
                &layout.rule,
                Some(Rule::Ball),
                stated().filter_map(|stated| stated.rule),
            ),
        ),
        (
            "capacity",
            differs(
                &layout.capacity,
                None,
                stated().filter_map(|stated| stated.capacity.or(stated.heights.first().map(|_| 0))),
            ),
        ),
    ];
    layout.stated_otherwise = keys
        .into_iter()
        .filter(|(_, differs)| *differs)
        .map(|(key, _)| key)
        .collect();
}

/// The complete layouts that survive elimination. Each of `ways` is an open layout, with the
/// samples that it reads.
pub(super) fn propose(
    ways: &[(TubesLayout, Vec<Option<Sample>>)],
) -> Result<Vec<TubesLayout>, Diagnostic> {
    let Some((open, samples)) = ways.first() else {
        return Ok(Vec::new());
    };
    let (all, lost): (Vec<_>, Vec<_>) = ways
        .iter()
        .map(|(open, samples)| trials(open, samples))
        .unzip();
    let mut trials = all.into_iter().flatten().collect_vec();
    if trials.iter().any(|trial| trial.count(Soundness::Won) > 0) {
        trials.retain(|trial| trial.count(Soundness::Won) > 0);
    } else if let Some(path) = lost.iter().flatten().next() {
        return Err(losing_moves(path));
    }
    if open.paths.is_native {
        prefer(&mut trials, |layout| layout.top_first == open.top_first);
        prefer(&mut trials, |layout| layout.rule == open.rule);
    }

    let mut left: Vec<&Trial> = Vec::new();
    for trial in trials
        .iter()
        .filter(|trial| !trials.iter().any(|other| other.eliminates(trial)))
    {
        left.extend(
            (!left.iter().any(|earlier| earlier.means_the_same_as(trial))).then_some(trial),
        );
    }
    let mut layouts = left.iter().map(|trial| trial.layout.clone()).collect_vec();
    // If no level is valid, the levels' own errors are more useful than a question.
    if left.iter().all(|trial| trial.count(Soundness::Valid) == 0) {
        layouts.truncate(1);
        for layout in &mut layouts {
            layout.rule = open.rule.clone();
            layout.capacity = open.capacity.clone();
            if left
                .iter()
                .any(|other| other.layout.top_first != layout.top_first)
            {
                layout.top_first = open.top_first.clone();
            }
        }
    }
    layouts
        .iter_mut()
        .for_each(|layout| note_stated_otherwise(layout, samples));
    Ok(layouts)
}
