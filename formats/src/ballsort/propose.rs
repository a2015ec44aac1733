//! Completing a layout by elimination.
//!
//! Each open key gets every value that it could have, and each complete layout is tried on the levels.
//! One layout eliminates another if it reads no level worse and some level better. What is left is not
//! ranked.

use itertools::Itertools;
use puzzlepipe_api::keys::{SOLUTION, is_one_of};
use puzzlepipe_api::text::quoted;
use puzzlepipe_api::{Diagnostic, Game, Puzzle, Verdict, codes};
use puzzlepipe_ballsort::{Rule, Tubes};
use puzzlepipe_document::{Path, Setting, Step};

use super::layout::TubesLayout;
use super::listed::{Listed, is_blank, looks_blank};
use super::moves::{Moves, notation};

/// How many levels are used to choose the layout, which is then applied to all.
pub(super) const MAX_SAMPLES: usize = 1000;
/// How many levels have their moves replayed, and under how many keys.
const MAX_REPLAYED: usize = 100;
const MAX_KEYS: usize = 4;

/// A level, as evidence about its file.
pub(super) struct Sample<'a> {
    pub listed: Listed<'a>,
    /// Each value that has the shape of moves, and the path to it.
    pub moves: Vec<(Path, Moves)>,
}

/// The samples of a file. `None` is a level that can't be read at all.
type Samples<'a> = [Option<Sample<'a>>];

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
    fn new(layout: TubesLayout, samples: &Samples) -> Self {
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

    fn count(&self, min: Soundness) -> usize {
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

fn levels<'s, 'a>(samples: &'s Samples<'a>) -> impl Iterator<Item = &'s Listed<'a>> + Clone {
    samples.iter().flatten().map(|sample| &sample.listed)
}

/// Whether `symbol` is placed like padding: it fills all tubes up to one length, or it marks the
/// empty tubes.
fn could_pad(level: &Listed, symbol: &str) -> bool {
    let is_whole = |tube: &Vec<_>| {
        let padding = tube
            .iter()
            .filter(|place: &&Option<std::borrow::Cow<str>>| place.as_deref() == Some(symbol))
            .count();
        !tube.is_empty() && [0, tube.len()].contains(&padding)
    };
    let fills_up = level.is_rectangle()
        && level
            .stated
            .capacity
            .is_none_or(|capacity| capacity as usize <= level.longest());
    let has_no_other_padding = level.tubes.iter().flatten().all(Option::is_some);
    level.has_only_at_one_end(symbol)
        && (is_blank(symbol)
            || fills_up
            || (has_no_other_padding && level.tubes.iter().all(is_whole)))
}

/// The values that `padding` could have.
fn paddings(layout: &TubesLayout, samples: &Samples) -> Vec<Option<String>> {
    let symbols = levels(samples)
        .flat_map(|level| level.tubes.iter().flatten().flatten())
        .map(|symbol| &**symbol);
    let symbols = symbols
        .unique()
        .filter(|symbol| looks_blank(symbol))
        .take(8)
        .collect_vec();
    if layout.padding.is_some() || symbols.is_empty() {
        return vec![layout.padding.clone()];
    }
    // Our writers state `empty: 0` for a puzzle whose colour could be taken for padding.
    let says_unpadded =
        layout.paths.is_native && levels(samples).any(|level| level.stated.empty == Some(0));
    let pads_most = |symbol: &&str| {
        let having = levels(samples).filter(|level| level.has(symbol));
        let is_allowed = !(says_unpadded || (*symbol == "0" && layout.is_zero_a_colour));
        is_allowed
            && 2 * having
                .clone()
                .filter(|level| could_pad(level, symbol) || layout.upright == Some(true))
                .count()
                > having.count()
    };
    let mut possible = symbols.into_iter().filter(pads_most).collect_vec();
    if possible.iter().any(|symbol| is_blank(symbol)) {
        possible.retain(|symbol| is_blank(symbol));
    } else {
        // The first value is used if no level is valid. A whole tube of one symbol is then more
        // likely to be an empty tube.
        let marks_a_tube = possible
            .iter()
            .any(|symbol| levels(samples).any(|level| level.has_tube_of(symbol)));
        possible.insert(if marks_a_tube { possible.len() } else { 0 }, "");
    }
    possible
        .into_iter()
        .map(|symbol| Some(symbol.to_owned()))
        .collect()
}

/// The tubes of one level under each padding and order that gives every colour the right count.
pub(super) fn readings_of(open: &TubesLayout, listed: &Listed) -> Vec<Tubes> {
    let sample = [Some(Sample {
        listed: listed.clone(),
        moves: Vec::new(),
    })];
    let with = |(padding, top_first)| TubesLayout {
        padding,
        top_first: Some(Setting::Fixed(top_first)),
        ..open.clone()
    };
    let layouts = paddings(open, &sample)
        .into_iter()
        .cartesian_product([false, true])
        .map(with);
    layouts
        .flat_map(|layout| layout.listed_tubes(listed).unwrap_or_default())
        .filter(|tubes| tubes.fault().is_none())
        .collect()
}

/// The heights that all levels could share, if some level could have several.
fn capacities(layout: &TubesLayout, samples: &Samples) -> Vec<Option<Setting<u32>>> {
    let unstated = levels(samples)
        .filter(|level| layout.capacity.is_none() && level.stated.capacity.is_none());
    let valid_heights = |all: Vec<Tubes>| {
        all.iter()
            .filter(|tubes| tubes.fault().is_none())
            .map(Tubes::height)
            .collect_vec()
    };
    let of_levels = unstated
        .flat_map(|level| layout.listed_tubes(level))
        .map(valid_heights)
        .filter(|heights| !heights.is_empty())
        .collect_vec();
    let several = of_levels
        .iter()
        .find(|heights| heights.len() > 1)
        .into_iter()
        .flatten();
    let shared = several.filter(|height| of_levels.iter().all(|heights| heights.contains(height)));
    let shared = shared
        .map(|&height| Some(Setting::Fallback(height as u32)))
        .collect_vec();
    if shared.is_empty() {
        vec![layout.capacity.clone()]
    } else {
        shared
    }
}

/// The candidates for a setting that has a `usual` and an `other` value. In a native file the usual
/// value is the default, so it is left unset.
fn either<T: Clone>(
    given: &Option<Setting<T>>,
    is_stated: bool,
    is_native: bool,
    usual: T,
    other: T,
) -> Vec<Option<Setting<T>>> {
    if given.is_some() || is_stated {
        return vec![given.clone()];
    }
    vec![
        (!is_native).then_some(Setting::Fallback(usual)),
        Some(Setting::Fallback(other)),
    ]
}

fn is_solution_key(path: &Path) -> bool {
    matches!(path.0.last(), Some(Step::Key(key)) if is_one_of(key, SOLUTION))
}

/// The candidate paths of the stored solution. A key that is known to hold solutions excludes all
/// others.
fn solutions<'s>(layout: &TubesLayout, samples: &'s Samples) -> Vec<&'s Path> {
    let is_plain = |path: &&Path| {
        let mut plain_keys = layout
            .plain_keys
            .iter()
            .flat_map(|keys| keys.split([',', '|']));
        matches!(path.0.last(), Some(Step::Key(key)) if plain_keys.any(|plain| plain.trim().eq_ignore_ascii_case(key)))
    };
    let all = samples
        .iter()
        .flatten()
        .flat_map(|sample| &sample.moves)
        .map(|(path, _)| path);
    let all = all.unique().filter(|path| !is_plain(path)).collect_vec();
    let known = all
        .iter()
        .copied()
        .filter(|path| is_solution_key(path))
        .collect_vec();
    if known.is_empty() { all } else { known }
        .into_iter()
        .take(MAX_KEYS)
        .collect()
}

/// Every combination of one of `layouts` with one of its possible `values`.
fn vary<T>(
    layouts: Vec<TubesLayout>,
    values: impl Fn(&TubesLayout) -> Vec<T>,
    set: impl Fn(&mut TubesLayout, T),
) -> Vec<TubesLayout> {
    let mut all = Vec::new();
    for layout in layouts {
        for value in values(&layout) {
            let mut varied = layout.clone();
            set(&mut varied, value);
            all.push(varied);
        }
    }
    all
}

/// Every way to complete `open`, apart from the keys for stored moves.
fn completions(open: &TubesLayout, samples: &Samples) -> Vec<TubesLayout> {
    let is_native = open.paths.is_native;
    let states_order = levels(samples).all(|level| level.stated.is_top_first.is_some());
    let states_rule = levels(samples).all(|level| level.stated.rule.is_some());
    let orders = |layout: &TubesLayout| {
        either(
            &layout.top_first,
            states_order || layout.upright == Some(true),
            is_native,
            false,
            true,
        )
    };
    let all = vary(
        vec![open.clone()],
        |layout| paddings(layout, samples),
        |layout, padding| layout.padding = padding,
    );
    let all = vary(all, orders, |layout, order| layout.top_first = order);
    let all = vary(
        all,
        |layout| capacities(layout, samples),
        |layout, capacity| layout.capacity = capacity,
    );
    vary(
        all,
        |layout| {
            either(
                &layout.rule,
                states_rule,
                is_native,
                Rule::Ball,
                Rule::Water,
            )
        },
        |layout, rule| layout.rule = rule,
    )
}

/// Every combination of one of `layouts`, one of `paths` for the solution, and a number for the
/// first tube.
fn with_moves(layouts: Vec<TubesLayout>, paths: &[&Path]) -> Vec<TubesLayout> {
    let all = vary(
        layouts,
        |_| paths.to_vec(),
        |layout, path| _ = layout.paths.solution.get_or_insert(path.clone().into()),
    );
    vary(
        all,
        |layout| layout.count_from.map_or(vec![1, 0], |given| vec![given]),
        |layout, first| layout.count_from = Some(first),
    )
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
