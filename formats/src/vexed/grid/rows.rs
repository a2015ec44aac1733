//! Splitting the rows of one drawing into cells. All rows of a drawing are spaced alike.

use super::grammar::{close_cells, spaced_cells};
use crate::grammar::parse;

/// Whether `labels` count up, as 1 2 3 or a b c do.
fn count_up<'a>(labels: impl Iterator<Item = &'a str>) -> bool {
    let labels: Vec<&str> = labels.collect();
    let number = |label: &str| match label.to_ascii_lowercase().as_bytes() {
        [letter @ b'a'..=b'z'] => Some(u32::from(letter - b'a')),
        _ => label.parse().ok(),
    };
    let first = labels
        .first()
        .and_then(|label| number(label))
        .filter(|&first| first <= 1);
    first.is_some_and(|first| {
        labels
            .iter()
            .zip(first..)
            .all(|(label, wanted)| number(label) == Some(wanted))
    })
}

/// The cells of rows that have gaps, without the numbers of rows and columns that our own drawings
/// have.
fn spaced<'a>(rows: &[&'a str]) -> Option<Vec<Vec<&'a str>>> {
    let mut cells: Vec<Vec<&str>> = rows
        .iter()
        .map(|row| parse(spaced_cells, row))
        .collect::<Option<_>>()?;
    let (header, body) = cells.split_first()?;
    let is_labelled = !body.is_empty()
        && body.iter().all(|row| row.len() == header.len() + 1)
        && count_up(header.iter().copied())
        && count_up(body.iter().map(|row| row[0]));
    if is_labelled {
        return Some(body.iter().map(|row| row[1..].to_vec()).collect());
    }
    // Where spaces are the free cells, rows have different counts of other ones.
    let is_even = cells.iter().all(|row| row.len() == header.len());
    let names_free_cells = cells
        .iter()
        .flatten()
        .any(|cell| [".", "~", "0"].contains(cell));
    (header.len() > 1
        && (names_free_cells
            || (is_even && rows.len() > 1 && !rows.iter().any(|row| row.trim().contains("   ")))))
    .then(|| std::mem::take(&mut cells))
}

/// The cells of rows that have a character for each, perhaps with a space after every one.
fn close<'a>(rows: &[&'a str]) -> Vec<Vec<&'a str>> {
    let indent = rows
        .iter()
        .map(|row| row.chars().take_while(|c| c.is_whitespace()).count())
        .min()
        .unwrap_or(0);
    let unindented = |row: &&'a str| {
        &row[row
            .char_indices()
            .nth(indent)
            .map_or(row.len(), |(at, _)| at)..]
    };
    let mut cells: Vec<Vec<&str>> = rows
        .iter()
        .map(unindented)
        .map(|row| parse(close_cells, row).unwrap_or_default())
        .collect();
    if rows.len() > 1
        && cells
            .iter()
            .all(|row| row.iter().skip(1).step_by(2).all(|cell| *cell == " "))
    {
        cells = cells
            .into_iter()
            .map(|row| row.into_iter().step_by(2).collect())
            .collect();
    }
    // Editors drop the spaces at the end of a line.
    if cells.iter().flatten().any(|cell| *cell == " ") {
        let width = cells.iter().map(Vec::len).max().unwrap_or(0);
        cells.iter_mut().for_each(|row| row.resize(width, " "));
    }
    cells
}

/// `cells` as rows of text, spaced as the cells of the row `like` are.
pub(in crate::vexed) fn joined_like(cells: &[Vec<String>], like: &[&str]) -> Vec<String> {
    let gap = |row: &&str, own: &Vec<&str>| {
        let [first, second] =
            [own.first()?, own.get(1)?].map(|cell| puzzlepipe_api::Span::of(cell, row).range());
        row.get(first.end..second.start)
            .filter(|gap| !gap.contains(['[', ']', '"']))
            .map(String::from)
    };
    let gap = like
        .iter()
        .zip(&self::cells(like))
        .rev()
        .find_map(|(row, own)| gap(row, own))
        .unwrap_or_default();
    cells.iter().map(|row| row.join(&gap)).collect()
}

pub(in crate::vexed) fn cells<'a>(rows: &[&'a str]) -> Vec<Vec<&'a str>> {
    spaced(rows).unwrap_or_else(|| close(rows))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(rows: &str) -> String {
        cells(&rows.split('/').collect::<Vec<_>>())
            .iter()
            .map(|row| row.concat())
            .collect::<Vec<_>>()
            .join("/")
    }

    #[test]
    fn labels_and_gaps_are_no_cells() {
        assert_eq!(read("   1  2  3/1 [a] .  a/2  #  #  #"), "a.a/###");
        assert_eq!(read("  a   a/  # # #"), "a a/###");
        assert_eq!(read("1,0,1/9,9,9"), "101/999");
    }

    #[test]
    fn spaces_in_close_rows_are_free_cells() {
        assert_eq!(read("  a/ a#/####"), "  a / a# /####");
    }
}
