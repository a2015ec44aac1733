//! Giving a new level the colours of the file that it goes into.

use itertools::Itertools;
use puzzlepipe_api::text::count;
use puzzlepipe_api::{EditError, Level, Puzzle};
use puzzlepipe_ballsort::{HIDDEN, MAX_COLOURS, Tubes};

fn colours_of<'a>(puzzles: impl Iterator<Item = &'a Tubes>) -> Vec<&'a str> {
    let names = puzzles.flat_map(|tubes| tubes.named().concat());
    names
        .filter(|name| *name != HIDDEN)
        .unique()
        .take(10 * MAX_COLOURS)
        .collect()
}

/// The colours of a file or a folder.
pub(super) fn palette(levels: &[Level]) -> Vec<String> {
    let mut names = colours_of(
        levels
            .iter()
            .filter_map(|level| level.puzzle.as_ref().and_then(Puzzle::get)),
    );
    // Names have no order but that of the file.
    names.sort_by_key(|name| (name.parse::<i32>().ok(), name.parse::<char>().ok()));
    names.into_iter().map(String::from).collect()
}

/// The puzzle of `level` in the colours of `palette`, since a game can't be expected to draw any other.
/// A native file takes any name.
pub(super) fn recoloured(
    level: &Level,
    palette: &[String],
    is_native: bool,
) -> Result<Tubes, EditError> {
    let tubes: &Tubes = level
        .puzzle
        .as_ref()
        .and_then(Puzzle::get)
        .ok_or_else(|| EditError::no_place("these tubes"))?;
    let mut own = colours_of(std::iter::once(tubes));
    // Sorting by name maps a colour in the same way in every level.
    own.sort_by_key(|name| (name.parse::<i32>().ok(), *name));
    let mut names = palette.to_vec();
    // If a game numbers its colours from 0 or 1 without a gap, more colours continue that sequence.
    let numbers: Option<Vec<i64>> = names.iter().map(|name| name.parse().ok()).collect();
    if let Some(numbers @ [0 | 1, .., last]) = numbers.as_deref().filter(|_| !is_native)
        && numbers
            .windows(2)
            .all(|pair| pair[0].checked_add(1) == Some(pair[1]))
    {
        names.extend(
            (1..=own.len().saturating_sub(names.len()) as i64)
                .map(|more| last.saturating_add(more).to_string()),
        );
    }
    let is_short = own.len() > names.len();
    if own
        .iter()
        .all(|name| names.iter().any(|known| known == name))
        || (is_short && is_native)
    {
        return Ok(tubes.clone());
    }
    if is_short {
        let message = format!(
            "the level has {}, and the file has only {}",
            count(own.len(), "colour"),
            names.len()
        );
        return Err(EditError::Misfit(message.into()));
    }
    let rename = |name: &str| {
        own.iter()
            .position(|own| *own == name)
            .map_or(HIDDEN, |at| &*names[at])
    };
    tubes
        .recoloured(rename)
        .map_err(|error| EditError::Misfit(error.message))
}
