//! Parsing the lines that a player types into `assist`.

use super::mistake::Mistake;
use crate::options::OBJECTIVES;
use crate::{Clue, Place};

pub(super) const HELP: &str = "\
  6/1 6/2 5/0 …   the clues: rows, then columns, on one line or several; or paste a grid
  2               the advised card was a 2 (1, 2, 3, or v for a Voltorb)
  1 4 2           the card at row 1, column 4 was a 2
  row 2 6/1       correct a clue; likewise `column 3 5/0`
  level 3         set the level; `level none` unsets it
  objective NAME  safest, win, coins, keep-level or eight
  undo            take back the last change
  continue        keep playing this board after a Voltorb
  next            end the round, and start the next at the level the game would give
  quit            leave
";

pub(super) enum PlayerInput {
    /// A card and its value. Without a card, the advised card is meant.
    Flip(Option<usize>, u8),
    Clue(usize, Clue),
    Level(Option<u8>),
    Objective(&'static str),
    Undo,
    Continue,
    Next,
    Help,
    Quit,
    /// A line that does not affect the round, such as the title of a pasted board.
    Nothing,
    /// Part of a board.
    Clues,
}

fn value(word: &str) -> Option<u8> {
    if ["v", "voltorb"].contains(&word) {
        Some(0)
    } else {
        word.parse().ok().filter(|&value| value <= 3)
    }
}

fn flip(words: &[&str]) -> Result<PlayerInput, Mistake> {
    let place = |row: &str, column: &str| {
        Place {
            row: row.parse().ok()?,
            column: column.parse().ok()?,
        }
        .card()
    };
    let request = match *words {
        [word] if word.len() == 3 && word.is_ascii() => {
            return flip(&[&word[..1], &word[1..2], &word[2..]]);
        }
        [face] => value(face).map(|value| PlayerInput::Flip(None, value)),
        [row, column, face] => place(row, column)
            .zip(value(face))
            .map(|(card, value)| PlayerInput::Flip(Some(card), value)),
        _ => None,
    };
    request.ok_or(Mistake::Flip)
}

fn clue(first_line: usize, words: &[&str]) -> Result<PlayerInput, Mistake> {
    match words
        .iter()
        .map(|word| word.parse().ok())
        .collect::<Option<Vec<u8>>>()
        .as_deref()
    {
        Some(&[number @ 1..=5, points @ ..=15, voltorbs @ ..=5]) => Ok(PlayerInput::Clue(
            first_line + usize::from(number) - 1,
            Clue { points, voltorbs },
        )),
        _ => Err(Mistake::Clue),
    }
}

/// Reads one line. While clues are being typed, numbers are clues and not flips.
pub(super) fn parse(line: &str, wants_clues: bool) -> Result<PlayerInput, Mistake> {
    let line = line.split('#').next().unwrap_or_default().to_lowercase();
    let words: Vec<&str> = line
        .split(|c: char| c.is_whitespace() || ",/:=\u{feff}".contains(c))
        .filter(|word| !word.is_empty())
        .collect();
    Ok(match words[..] {
        [] | ["title" | "solution", ..] => PlayerInput::Nothing,
        ["undo" | "u"] => PlayerInput::Undo,
        ["continue" | "c"] | ["go", "on"] => PlayerInput::Continue,
        ["next" | "n" | "new"] => PlayerInput::Next,
        ["help" | "h" | "?"] => PlayerInput::Help,
        ["quit" | "q" | "exit"] => PlayerInput::Quit,
        ["level", "none"] => PlayerInput::Level(None),
        ["level", number] => PlayerInput::Level(Some(
            number
                .parse()
                .ok()
                .filter(|level| (1..=8).contains(level))
                .ok_or(Mistake::Level)?,
        )),
        ["objective", name] => {
            let known = OBJECTIVES.iter().find(|known| **known == name);
            PlayerInput::Objective(known.ok_or(Mistake::Objective(name.to_owned()))?)
        }
        ["row", ref rest @ ..] => clue(0, rest)?,
        ["column" | "col", ref rest @ ..] => clue(5, rest)?,
        ["flip", ref rest @ ..] => flip(rest)?,
        [word, ..]
            if word != "voltorb" && word.contains(|c: char| c.is_alphabetic() && c != 'v') =>
        {
            return Err(Mistake::Command(word.to_owned()));
        }
        _ if wants_clues
            || words.len() > 3
            || line.contains(['.', '?'])
            || words[0].len() >= 25 =>
        {
            PlayerInput::Clues
        }
        _ => flip(&words)?,
    })
}
