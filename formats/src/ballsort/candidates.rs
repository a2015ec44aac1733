//! The values that each open key of a layout could have.

use itertools::Itertools;
use puzzlepipe_api::Game;
use puzzlepipe_api::keys::{SOLUTION, is_one_of};
use puzzlepipe_ballsort::{Rule, Tubes};
use puzzlepipe_document::{Path, Setting, Step};

use super::layout::TubesLayout;
use super::listed::{Listed, is_blank, looks_blank};
use super::moves::Moves;

const MAX_KEYS: usize = 4;

/// A level, as evidence about its file.
pub(super) struct Sample<'a> {
    pub listed: Listed<'a>,
    /// Each value that has the shape of moves, and the path to it.
    pub moves: Vec<(Path, Moves)>,
}

/// The samples of a file. `None` is a level that can't be read at all.
pub(super) type Samples<'a> = [Option<Sample<'a>>];

pub(super) fn levels<'s, 'a>(
    samples: &'s Samples<'a>,
) -> impl Iterator<Item = &'s Listed<'a>> + Clone {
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

pub(super) fn is_solution_key(path: &Path) -> bool {
    matches!(path.0.last(), Some(Step::Key(key)) if is_one_of(key, SOLUTION))
}

/// The candidate paths of the stored solution. A key that is known to hold solutions excludes all
/// others.
pub(super) fn solutions<'s>(layout: &TubesLayout, samples: &'s Samples) -> Vec<&'s Path> {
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
pub(super) fn completions(open: &TubesLayout, samples: &Samples) -> Vec<TubesLayout> {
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
pub(super) fn with_moves(layouts: Vec<TubesLayout>, paths: &[&Path]) -> Vec<TubesLayout> {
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
