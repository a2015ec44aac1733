//! Parsing the lines that a player types into `assist`.

use puzzlepipe_api::text::{list, misspelling_of, printable, quoted};

use super::attempt::{Attempt, Impossible};
use crate::hidden::lacking;
use crate::{HIDDEN, Tubes};

pub(super) const HELP: &str = "\
red          the colour that was uncovered, or its first letters; separate several by commas, from the top
new gold     a colour not yet seen, if it could be taken for a known one
more red     one more ball of a colour that has filled a tube already
1>3 2>4      the moves that you made since the last drawing, in place of the advised ones
along        the last pour took a hidden layer along; `along 2` for two
undo         take back the last answer
restart      begin the level again, with every colour remembered
quit         leave
";

/// One line that the player has typed.
pub(super) enum Answer<'a> {
    Nothing,
    Help,
    Undo,
    Restart,
    Quit,
    Moves(&'a str),
    /// The last pour took this many hidden layers along.
    Along(u8),
    Colours(&'a str),
}

impl<'a> Answer<'a> {
    pub fn of(line: &'a str) -> Self {
        let lower = line.to_lowercase();
        match lower.split_whitespace().collect::<Vec<_>>()[..] {
            [] => Self::Nothing,
            ["help" | "--help" | "?"] => Self::Help,
            ["undo"] => Self::Undo,
            ["restart"] => Self::Restart,
            ["quit" | "exit"] => Self::Quit,
            ["along"] => Self::Along(1),
            ["along", layers] => layers.parse().map_or(Self::Help, Self::Along),
            _ if line.contains('>') => Self::Moves(line),
            _ => Self::Colours(line),
        }
    }
}

/// Why an answer was rejected.
#[derive(Debug, thiserror::Error)]
pub(super) enum Mistake {
    #[error("{} fits {}; type more of it", quoted(.0), .1)]
    Ambiguous(String, String),
    #[error("{} is not among the hidden balls, which are {}", quoted(.0), .1)]
    NotHidden(String, String),
    #[error("{} is close to {}; type that, or `new {}` for another colour", quoted(.0), quoted(.1), printable(.0))]
    Typo(String, String),
    #[error(
        "a whole tube of {} has been seen already. Type `undo` if one of those was wrong, `more {}` if that colour fills several tubes, or `new` and a name for another colour",
        quoted(.0), printable(.0)
    )]
    Complete(String),
    #[error("that is more colours than the tube has hidden balls on top")]
    TooMany,
    #[error("there is nothing to undo")]
    NothingToUndo,
    #[error("that is not a valid answer here; `help` lists what you can type")]
    Unexpected,
    #[error("{}", printable(&.0.to_string()))]
    Impossible(#[from] Impossible),
}

/// Whether the balls of a colour that have been seen fill whole tubes.
fn is_complete(name: &str, position: &Tubes) -> bool {
    let balls = position
        .colour_named(name)
        .map(|colour| position.counts()[usize::from(colour)]);
    !position.is_uneven() && balls.is_some_and(|balls| balls.is_multiple_of(position.height()))
}

/// The name in `names` that equals `typed`, or else the only one that starts with `typed`.
fn named<'a>(typed: &str, names: &[&'a str]) -> Result<Option<&'a str>, Mistake> {
    let lower = typed.to_lowercase();
    let fitting = |fits: &dyn Fn(&str) -> bool| {
        names
            .iter()
            .copied()
            .filter(|name| fits(name))
            .collect::<Vec<_>>()
    };
    let tries = [
        fitting(&|name| name == typed),
        fitting(&|name| name.to_lowercase() == lower),
        fitting(&|name| name.to_lowercase().starts_with(&lower)),
    ];
    match tries
        .iter()
        .find(|found| !found.is_empty())
        .map(Vec::as_slice)
    {
        None => Ok(None),
        Some([only]) => Ok(Some(only)),
        Some(several) => Err(Mistake::Ambiguous(
            typed.to_owned(),
            list(several.iter().copied(), 30),
        )),
    }
}

/// The name of the colour that a player means by `typed`.
fn colour_meant(typed: &str, position: &Tubes) -> Result<String, Mistake> {
    let known: Vec<&str> = (0..position.colours() as u8)
        .map(|colour| position.name(colour))
        .filter(|&name| name != HIDDEN)
        .collect();
    let is_spelled_out = |name: &str, typed: &str| name.to_lowercase() == typed.to_lowercase();
    let has_unseen = lacking(position).is_none_or(|lacking| lacking.len() > position.colours());
    let open: Vec<&str> = known
        .iter()
        .copied()
        .filter(|name| !is_complete(name, position))
        .collect();
    let not_hidden = || Mistake::NotHidden(typed.to_owned(), list(open.iter().copied(), 30));

    let (new, meant) = match typed
        .split_once(' ')
        .map(|(first, rest)| (first, rest.trim()))
    {
        _ if typed.is_empty() => return Err(Mistake::Unexpected),
        Some(("more", name)) => return Ok(named(name, &known)?.ok_or_else(not_hidden)?.to_owned()),
        Some(("new", name)) => (
            name,
            known
                .iter()
                .copied()
                .find(|known| is_spelled_out(known, name)),
        ),
        _ => {
            // A prefix means a colour that still has hidden balls, if such a colour matches.
            let is_known = known.iter().any(|name| is_spelled_out(name, typed));
            let meant = match named(typed, &open).map(|open| open.filter(|_| !is_known)) {
                Ok(Some(open)) => Some(open),
                Err(mistake) if !is_known => return Err(mistake),
                _ => named(typed, &known)?,
            };
            let slip = misspelling_of(typed, known.iter().copied())
                .filter(|_| meant.is_none() && typed.len() > 2 && has_unseen);
            if let Some(slip) = slip {
                return Err(Mistake::Typo(typed.to_owned(), slip.to_owned()));
            }
            (typed, meant)
        }
    };
    match meant {
        Some(name) if is_complete(name, position) => Err(Mistake::Complete(name.to_owned())),
        Some(name) => Ok(name.to_owned()),
        None if !has_unseen => Err(not_hidden()),
        // `1 3` is a move in another notation.
        None if new == HIDDEN
            || (!new.contains(char::is_alphabetic) && new.parse::<u32>().is_err()) =>
        {
            Err(Mistake::Unexpected)
        }
        None => Ok(new.to_owned()),
    }
}

/// Records in `attempt` the colours on top of `tube`, which the player lists from the top.
pub(super) fn learn(mut attempt: Attempt, tube: usize, answer: &str) -> Result<Attempt, Mistake> {
    let mut balls = attempt.hidden_on_top(tube).into_iter();
    for typed in answer.split(',') {
        let name = colour_meant(
            typed.trim(),
            &attempt.position().map_err(Impossible::Invalid)?,
        )?;
        attempt.learn(balls.next().ok_or(Mistake::TooMany)?, &name);
    }
    attempt.shows_runs |= answer.contains(',');
    attempt.position().map_err(Impossible::Invalid)?;
    Ok(attempt)
}

/// Records in `attempt` that its last pour also took this many hidden layers.
pub(super) fn pour_along(mut attempt: Attempt, layers: u8) -> Result<Attempt, Mistake> {
    for _ in 0..layers {
        let position = attempt.position().map_err(Impossible::Invalid)?;
        if let Some(name) = attempt
            .last_poured()
            .filter(|name| is_complete(name, &position))
        {
            return Err(Mistake::Complete(name.to_owned()));
        }
        attempt.pour_one_more()?;
    }
    Ok(attempt)
}
