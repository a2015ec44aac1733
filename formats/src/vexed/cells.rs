//! Converts a board's cells, from a drawing or a JSON list, to a board. The main question is which
//! symbol is the wall.

use puzzlepipe_api::text::quoted;
use puzzlepipe_api::{Diagnostic, EditError, Meaning, PluginOption, Puzzle, Scope, codes};
use puzzlepipe_vexed::{Board, Notation, Tile};

use puzzlepipe_document::Fit;

pub(super) const WALL: PluginOption =
    PluginOption::text("wall", "The symbol of a wall, if it is not # or X").of(Scope::Reading);

/// How many boards are inspected to find the wall symbol of a file.
pub(super) const MAX_SAMPLES: usize = 200;
const WALLS: [&str; 2] = ["#", "X"];
const FREE: [&str; 5] = [".", "~", " ", "", "0"];
/// These symbols are free cells only if a board has no other free cells. Otherwise they may be
/// ledges.
const DASHES: [&str; 2] = ["-", "_"];

fn is_number(symbol: &str) -> bool {
    symbol.parse::<i16>().is_ok()
}

fn is_letter(symbol: &str) -> bool {
    matches!(symbol.as_bytes(), [letter] if letter.is_ascii_alphabetic())
}

/// The symbols that are walls.
fn walls(rows: &[Vec<&str>], wall: Option<&str>) -> Result<Vec<String>, Diagnostic> {
    if let Some(given) = wall {
        return Ok(vec![given.to_owned(), "#".to_owned()]);
    }
    let cells = || rows.iter().flatten().copied();
    let bottom = rows.last().map_or(&[][..], |row| &row[..]);
    let floor = bottom
        .first()
        .filter(|first| !FREE.contains(first) && bottom.iter().all(|cell| cell == *first));
    let as_wall =
        |symbol: &str| Meaning::under(&WALL, symbol, format!("{} is the wall", quoted(symbol)));
    match floor {
        _ if cells().any(|cell| WALLS.contains(&cell)) => Ok(WALLS.map(String::from).to_vec()),
        Some(digit) if cells().all(|cell| is_number(cell) || FREE.contains(&cell)) => Ok(vec![(*digit).to_owned()]),
        _ if cells().all(is_number) => {
            let digits: std::collections::BTreeSet<&str> = cells().filter(|cell| !FREE.contains(cell)).collect();
            let message = "no digit fills the bottom row, so any could be the wall; name it with `--wall`";
            Err(codes::AMBIGUOUS.says(message).with_meanings(digits.into_iter().map(as_wall)))
        }
        Some(symbol) if bottom.len() > 2 && rows.len() > 1 => Err(codes::AMBIGUOUS.says(format!(
            "{} fills the bottom row, and may be the wall; say so with `--wall {symbol}`, or pass `--wall '#'` if it is a block",
            quoted(symbol)
        )).with_meanings([as_wall(symbol), Meaning::under(&WALL, "#", format!("{} is a block", quoted(symbol)))])),
        _ => Ok(Vec::new()),
    }
}

/// The wall symbol of all `boards`, if it is not a usual one. It is taken from the floor of most
/// boards, so it also applies to a board without a complete floor.
pub(super) fn wall_of_file(boards: &[Vec<Vec<String>>], wall: Option<&str>) -> Option<String> {
    let mut floors: Vec<String> = Vec::new();
    for rows in boards {
        let rows: Vec<Vec<&str>> = rows
            .iter()
            .map(|row| row.iter().map(String::as_str).collect())
            .collect();
        floors.extend(
            walls(&rows, wall)
                .ok()
                .and_then(|walls| walls.into_iter().next()),
        );
    }
    floors.sort();
    let most = floors
        .chunk_by(|one, other| one == other)
        .max_by_key(|same| same.len())?;
    Some(most[0].clone()).filter(|wall| 2 * most.len() > floors.len() && !WALLS.contains(&&**wall))
}

/// The cells of `board`, in the symbols that the rows `like` use for the board `old`.
pub(super) fn spelled_like(board: &Board, like: &[Vec<&str>], old: &Board) -> Vec<Vec<String>> {
    let symbol_at =
        |(x, y, tile): (usize, usize, Tile)| Some((tile, (*like.get(y)?.get(x)?).to_owned()));
    let used: Vec<(Tile, String)> = old.cells().filter_map(symbol_at).collect();
    let symbol_of = |wanted: Tile| {
        used.iter()
            .find(|(tile, _)| *tile == wanted)
            .map(|(_, symbol)| symbol.clone())
    };
    let wall = symbol_of(Tile::WALL).unwrap_or("#".to_owned());
    let free = symbol_of(Tile::FREE).unwrap_or(".".to_owned());
    let block = used
        .iter()
        .find(|(tile, _)| tile.colour().is_some())
        .map_or("a", |(_, symbol)| symbol);
    let colours: Vec<String> = match block {
        _ if is_number(block) => (1..=28)
            .map(|number| number.to_string())
            .filter(|number| *number != wall)
            .collect(),
        _ if block.starts_with(char::is_uppercase) => ('A'..='Z').map(String::from).collect(),
        _ => ('a'..='z').map(String::from).collect(),
    };
    let cell = |tile: Tile| match tile.colour() {
        Some(colour) => colours[usize::from(colour)].clone(),
        None if tile == Tile::WALL => wall.clone(),
        None => free.clone(),
    };
    (0..board.height())
        .map(|y| (0..board.width()).map(|x| cell(board.at(x, y))).collect())
        .collect()
}

/// `board` as it is read back from `cells`, which may give its colours other letters.
pub(super) fn read_back(cells: &[Vec<String>], wall: Option<&str>) -> Result<Puzzle, EditError> {
    let rows: Vec<Vec<&str>> = cells
        .iter()
        .map(|row| row.iter().map(String::as_str).collect())
        .collect();
    read(&rows, wall)
        .map(|(board, _)| Puzzle::new(board))
        .map_err(|error| EditError::Misfit(error.message))
}

/// A letter for each symbol of a block. Small letters stay as they are, and capitals become small
/// where they can.
fn letters(mut blocks: Vec<&str>) -> Result<Vec<(&str, char)>, Diagnostic> {
    blocks.sort_by_key(|symbol| {
        (
            !symbol.starts_with(char::is_lowercase),
            !is_letter(symbol),
            symbol.len(),
            *symbol,
        )
    });
    blocks.dedup();
    let mut letters: Vec<(&str, char)> = Vec::new();
    for symbol in blocks {
        let own = symbol
            .chars()
            .next()
            .filter(|_| is_letter(symbol))
            .map(|letter| letter.to_ascii_lowercase());
        let unused = own
            .into_iter()
            .chain('a'..='z')
            .find(|letter| letters.iter().all(|(_, taken)| taken != letter));
        letters.push((
            symbol,
            unused.ok_or(
                codes::LIMIT_EXCEEDED.says("the board has more colours than the limit of 26"),
            )?,
        ));
    }
    Ok(letters)
}

/// The board with these cells, and a warning if a row had to be filled with wall.
pub(super) fn read(
    rows: &[Vec<&str>],
    wall: Option<&str>,
) -> Result<(Board, Option<Diagnostic>), Diagnostic> {
    let walls = walls(rows, wall)?;
    let is_wall = |cell: &str| walls.iter().any(|wall| wall == cell);
    let cells = || rows.iter().flatten().copied();
    let free = if cells().any(|cell| FREE.contains(&cell)) || !cells().any(is_wall) {
        &FREE[..]
    } else {
        &DASHES[..]
    };
    let blocks: Vec<&str> = cells()
        .filter(|cell| !is_wall(cell) && !free.contains(cell))
        .collect();
    let is_mixed = blocks.iter().any(|symbol| is_letter(symbol))
        && blocks.iter().any(|symbol| is_number(symbol));
    if is_mixed
        && wall.is_none()
        && rows[0]
            .iter()
            .all(|cell| is_number(cell) || free.contains(cell))
    {
        return Err(codes::AMBIGUOUS.says("the first row has only digits, and other rows have letters; if it is a title, write `title:` before it"));
    }
    if let Some(odd) = blocks
        .iter()
        .find(|symbol| !is_letter(symbol) && symbol.parse::<u8>().is_err())
    {
        let advice = if wall.is_some() {
            ""
        } else {
            "; if it is a wall, name it with `--wall`"
        };
        return Err(codes::SYNTAX.says(format!(
            "{} is no wall, free cell, letter or digit{advice}",
            quoted(odd)
        )));
    }
    let letters = letters(blocks)?;
    let letter = |cell: &&str| match letters.iter().find(|(symbol, _)| symbol == cell) {
        Some((_, letter)) => *letter,
        None if is_wall(cell) => Tile::WALL.letter(),
        None => Tile::FREE.letter(),
    };
    let text: Vec<String> = rows
        .iter()
        .map(|row| row.iter().map(letter).collect())
        .collect();
    // The spans would refer to a generated text that the user never saw.
    let unplaced = |mut diagnostic: Diagnostic| {
        diagnostic.span = None;
        diagnostic
    };
    let (board, ragged) = Notation::Android.read(&text.join("/")).map_err(unplaced)?;
    Ok((board, ragged.map(unplaced)))
}

/// How well the result fits as a board. A valid board has room to move, and a partner for each
/// block.
pub(super) fn fit(read: &Result<(Board, Option<Diagnostic>), Diagnostic>) -> Fit {
    let Ok((board, ragged)) = read else {
        return Fit::No;
    };
    let mut counts = [0; 26];
    for colour in board.blocks().filter_map(|(_, _, tile)| tile.colour()) {
        counts[usize::from(colour)] += 1;
    }
    let blocks: usize = counts.iter().sum();
    let lone = counts.iter().filter(|&&count| count == 1).count();
    let has = |wanted: Tile| board.cells().any(|(_, _, tile)| tile == wanted);
    let floating = board
        .blocks()
        .filter(|&(x, y, _)| board.at(x, y + 1) == Tile::FREE)
        .count();
    if blocks < 2 || !has(Tile::FREE) {
        Fit::No
    } else if lone == 0 && ragged.is_none() && 2 * floating <= blocks {
        Fit::Valid
    } else if (has(Tile::WALL) && board.height() > 1) || 2 * lone < blocks {
        Fit::Near
    } else {
        Fit::No
    }
}

#[cfg(test)]
mod tests {

    use super::*;

    fn board(rows: &str, wall: Option<&str>) -> String {
        let rows: Vec<Vec<&str>> = rows
            .split('/')
            .map(|row| row.split_inclusive(|_| true).collect())
            .collect();
        match read(&rows, wall) {
            Ok((board, _)) => Notation::Android.write(&board),
            Err(error) => error.code.into_owned(),
        }
    }

    #[test]
    fn the_wall_is_a_mark_or_the_digit_of_the_bottom_row() {
        for (rows, wanted) in [
            ("B~B/#X#", "b.b/XXX"),
            ("707/999", "a.a/XXX"),
            ("1.1/###", "a.a/XXX"),
            ("707/909", "ambiguous"),
            ("a.a/WWW", "ambiguous"),
            ("a.a/#*#", "syntax"),
        ] {
            assert_eq!(board(rows, None), wanted, "{rows}");
        }
        assert_eq!(board("X.X/*W*", Some("*")), "x.x/XwX");
    }

    #[test]
    fn a_capital_and_a_small_letter_are_two_colours() {
        assert_eq!(board("aA.Aa/#####", None), "ab.ba/XXXXX");
    }
}
