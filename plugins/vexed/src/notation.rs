//! Boards and moves as text.

use std::fmt::{self, Write};

use nom::character::complete::{digit1, satisfy};
use nom::{IResult, Parser};
use puzzlepipe_api::text::{count, quoted};
use puzzlepipe_api::{Diagnostic, Span, codes};

use crate::{Board, MAX_SIDE, Tile};

/// A way to write a board on one line, with `/` between the rows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Notation {
    /// `~` is free and a number is that many walls.
    Palm,
    /// `.` is free and `X` is a wall.
    Android,
}

fn too_large(what: &str, span: Span) -> Diagnostic {
    codes::LIMIT_EXCEEDED
        .says(format!(
            "the board has more {what} than the limit of {MAX_SIDE}"
        ))
        .at(span)
}

impl Notation {
    /// Parses one tile and the number of times that it repeats.
    #[inline(always)]
    fn run(self, input: &str) -> Option<(&str, (Tile, usize))> {
        let &letter = input.as_bytes().first()?;
        let tile = match self {
            Self::Palm if letter.is_ascii_digit() => {
                let walls: IResult<&str, &str> = digit1(input);
                return walls.ok().map(|(rest, digits)| {
                    (rest, (Tile::WALL, digits.parse().unwrap_or(usize::MAX)))
                });
            }
            Self::Palm if letter == b'~' => Some(Tile::FREE),
            Self::Palm => Tile::of_letter(letter).filter(|tile| tile.colour().is_some()),
            Self::Android => Tile::of_letter(letter),
        };
        Some((input.get(1..)?, (tile?, 1)))
    }

    fn bad_character(self, rest: &str, text: &str) -> Diagnostic {
        let bad = &rest[..rest.ceil_char_boundary(1)];
        let allowed = match self {
            Self::Palm => "`~`, `a` to `z` and numbers of walls",
            Self::Android => "`.`, `X` and `a` to `z`",
        };
        codes::SYNTAX
            .says(format!(
                "{} can't be in a board, which has {allowed}",
                quoted(bad)
            ))
            .at(Span::of(bad, text))
    }

    /// Reads a board, with a warning if a row had to be filled with wall. Spans count from the
    /// start of `text`.
    pub fn read(self, text: &str) -> Result<(Board, Option<Diagnostic>), Diagnostic> {
        let mut grid = [[Tile::WALL; MAX_SIDE]; MAX_SIDE];
        let mut rows = Vec::with_capacity(MAX_SIDE);
        for (y, row) in text
            .strip_suffix('/')
            .unwrap_or(text)
            .split('/')
            .enumerate()
        {
            let span = Span::of(row, text);
            let tiles = grid.get_mut(y).ok_or_else(|| too_large("rows", span))?;
            let mut rest = row;
            let mut width = 0_usize;
            while !rest.is_empty() {
                let (after, (tile, times)) = self
                    .run(rest)
                    .ok_or_else(|| self.bad_character(rest, text))?;
                let end = width.saturating_add(times);
                if end > MAX_SIDE {
                    return Err(too_large("columns", span));
                }
                // The grid starts as all wall, and only walls repeat.
                if times == 1 {
                    tiles[width] = tile;
                }
                rest = after;
                width = end;
            }
            rows.push((width, span));
        }
        let width = rows.iter().map(|row| row.0).max().unwrap_or(0);
        if width == 0 {
            return Err(codes::SYNTAX.says("the board is empty"));
        }
        let ragged =
            rows.iter()
                .zip(1..)
                .find(|(row, _)| row.0 < width)
                .map(|(&(short, span), number)| {
                    let message = format!(
                        "row {number} has {}, not {width}; the rest is read as wall",
                        count(short, "cell")
                    );
                    codes::RAGGED_ROW.says(message).at(span)
                });
        Ok((
            Board::of_rows(width, grid[..rows.len()].iter().map(|row| &row[..width])),
            ragged,
        ))
    }

    /// Writes a board.
    pub fn write(self, board: &Board) -> String {
        let mut text = String::with_capacity((board.width() + 1) * board.height());
        for row in board.rows() {
            for run in row.chunk_by(|a, b| *a == Tile::WALL && a == b) {
                match (self, run[0]) {
                    (Self::Palm, Tile::WALL) => _ = write!(text, "{}", run.len()),
                    (Self::Palm, Tile::FREE) => text.push('~'),
                    _ => text.extend(run.iter().map(|tile| tile.letter())),
                }
            }
            text.push('/');
        }
        text.pop();
        text
    }
}

/// Where a block slides.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    /// Towards column 0.
    Left,
    /// Away from column 0.
    Right,
}

impl fmt::Display for Direction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if *self == Self::Left { "left" } else { "right" })
    }
}

/// A slide of the block in one cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Move {
    pub(crate) x: u8,
    pub(crate) y: u8,
    pub(crate) direction: Direction,
}

impl Move {
    /// The same move on a board that was shifted; `None` if no letter names its cell there.
    pub fn shifted(self, right: isize, down: isize) -> Option<Self> {
        let shift = |at: u8, by: isize| {
            u8::try_from(isize::from(at) + by)
                .ok()
                .filter(|&at| at < 26)
        };
        Some(Self {
            x: shift(self.x, right)?,
            y: shift(self.y, down)?,
            ..self
        })
    }
}

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (column, row) = if self.direction == Direction::Left {
            (b'A', b'a')
        } else {
            (b'a', b'A')
        };
        write!(
            f,
            "{}{}",
            char::from(column + self.x),
            char::from(row + self.y)
        )
    }
}

/// Writes moves in Palm notation.
pub fn write_moves(moves: &[Move]) -> String {
    moves.iter().map(Move::to_string).collect()
}

fn letter(input: &str) -> IResult<&str, char> {
    satisfy(|c| c.is_ascii_alphabetic()).parse(input)
}

/// Reads moves in Palm notation. Spans count from the start of `text`.
pub fn parse_moves(text: &str) -> Result<Vec<(Move, Span)>, Diagnostic> {
    let mut moves = Vec::with_capacity(text.len() / 2);
    let mut rest = text.trim_start();
    while !rest.is_empty() {
        let pair = &rest[..rest.char_indices().nth(2).map_or(rest.len(), |(at, _)| at)];
        let span = Span::of(pair, text);
        let error = |cause: &str| {
            codes::SYNTAX
                .says(format!(
                    "move {} of the solution ({}) {cause}",
                    moves.len() + 1,
                    quoted(pair)
                ))
                .at(span)
        };
        let Ok((after, (column, row))) = (letter, letter).parse(rest) else {
            let odd = matches!(letter(rest), Ok(("", _)));
            return Err(error(if odd {
                "is half a move: the length is odd"
            } else {
                "is not a pair of letters"
            }));
        };
        let direction = match (column.is_ascii_uppercase(), row.is_ascii_uppercase()) {
            (true, false) => Direction::Left,
            (false, true) => Direction::Right,
            _ => {
                return Err(error(
                    "needs one capital: the column to go left, or the row to go right",
                ));
            }
        };
        let index = |letter: char| letter.to_ascii_lowercase() as u8 - b'a';
        moves.push((
            Move {
                x: index(column),
                y: index(row),
                direction,
            },
            span,
        ));
        rest = after.trim_start();
    }
    Ok(moves)
}
