//! Reads the levels of a `tubes` file.

use puzzlepipe_api::{AnyLayout, Diagnostic, Pack, Puzzle, ReadOptions, Source};
use puzzlepipe_document::Fit;
use puzzlepipe_document::layout::question;

use super::paragraph::{Paragraph, puzzles};
use crate::ballsort::candidates::Sample;
use crate::ballsort::layout::{TubesLayout, explain};
use crate::ballsort::listed::{Listed, Places, looks_blank};
use crate::ballsort::propose::{MAX_SAMPLES, propose};

/// One of these keys, or this first line, shows that a text is in our own format, whatever its name.
pub(super) const NATIVE_KEYS: [&str; 4] = ["title", "par", "solution", "rule"];
pub(super) const HEADER: &str = "# puzzlepipe tubes";

/// A layout for text has no paths.
fn erased(layout: &TubesLayout) -> AnyLayout {
    let mut any = layout.to_any();
    any.table.shift_remove("solution");
    any
}

/// Whether `level` could be a drawing: one of its columns is free throughout.
fn may_be_upright(level: &Listed) -> bool {
    let is_free = |column: &Places| column.iter().flatten().all(|symbol| looks_blank(symbol));
    level.stated.empty.or(level.stated.total).is_none()
        && level.tubes.len() > 1
        && level.columns().iter().any(is_free)
}

/// Chooses the layout for `source`. If the user must choose one, adds the error `ambiguous` to
/// `pack` and returns `None`.
fn choose(
    source: &Source,
    options: &ReadOptions,
    pack: &mut Pack,
) -> Result<Option<TubesLayout>, Diagnostic> {
    if let Some(settled) = options
        .settled
        .as_ref()
        .and_then(AnyLayout::get::<TubesLayout>)
    {
        return Ok(Some(settled.clone()));
    }
    let first = || puzzles(source).take(MAX_SAMPLES);
    let samples = || {
        first()
            .map(|puzzle| puzzle.sample(source))
            .collect::<Vec<_>>()
    };
    // Other tools list tubes in the same way but may mean another order or rule, so a native file
    // needs one of our keys.
    let has_own_key =
        |puzzle: Paragraph| puzzle.keys.iter().any(|(key, _)| NATIVE_KEYS.contains(key));
    let mut open = TubesLayout::default().and_flags(options);
    let is_marked = source.extension() == "tubes" || source.text().lines().next() == Some(HEADER);
    open.paths.is_native = !options.is_declared && (is_marked || first().any(has_own_key));
    let mut ways = vec![(open.clone(), samples())];
    let is_axis_open = open.upright.is_none()
        && open.top_first.is_none()
        && open.empty.is_none()
        && open.capacity.is_none();
    if is_axis_open
        && ways[0]
            .1
            .iter()
            .flatten()
            .all(|sample| may_be_upright(&sample.listed))
    {
        ways.push((
            TubesLayout {
                upright: Some(true),
                ..open
            },
            samples(),
        ));
    }
    let mut layouts = propose(&ways)?;
    // If only the columns make a puzzle, it is still unknown which way up they are.
    let is_turned = is_axis_open && layouts.iter().all(|layout| layout.upright == Some(true));
    if layouts.is_empty() || (layouts.len() == 1 && !is_turned) {
        return Ok(layouts.pop());
    }
    let puzzles_of = |place: usize| {
        let read = |sample: &Option<Sample>| {
            layouts[place]
                .puzzle_of(&sample.as_ref()?.listed)
                .ok()
                .map(Puzzle::new)
        };
        ways[0].1.iter().map(read).collect()
    };
    question::ask(
        pack,
        layouts.iter().map(erased).collect(),
        if is_turned { &["upright"] } else { &[] },
        explain,
        &puzzles_of,
    );
    Ok(None)
}

pub(super) fn read(source: &Source, options: &ReadOptions, pack: &mut Pack) {
    pack.layout.is_foreign = true;
    let layout = match choose(source, options, pack) {
        Ok(Some(layout)) => layout,
        Ok(None) => return,
        Err(error) => return pack.reject(error),
    };
    pack.layout.is_foreign = !layout.paths.is_native;
    pack.layout.used = Some(erased(&layout));
    let is_one_of_several = puzzles(source).nth(1).is_some();
    for puzzle in puzzles(source) {
        puzzle.push(is_one_of_several, source, &layout, pack);
        if pack.cutoff().is_some() {
            break;
        }
    }
}

/// How well each of the first puzzles of a file fits.
pub(super) fn fits(source: &Source) -> impl Iterator<Item = Fit> {
    let first = puzzles(source).take(8);
    first.map(|puzzle| puzzle.fit())
}

/// How well the best of the first puzzles fits.
pub(super) fn best_fit(source: &Source) -> Fit {
    fits(source).max().unwrap_or(Fit::No)
}

/// Whether the file has puzzles, and the first of them are all valid.
pub(super) fn starts_valid(source: &Source) -> bool {
    let mut fits = fits(source).peekable();
    fits.peek().is_some() && fits.all(|fit| fit == Fit::Valid)
}
