//! `assist`: leads a player through a level with hidden balls.

use std::fmt::Write;

use puzzlepipe_api::text::{count, list, misspelling_of, printable, quoted};
use puzzlepipe_api::{
    Call, Command, Diagnostic, Game, Meter, OptionValues, Outcome, Request, RunError,
};

use super::attempt::Attempt;
use crate::hidden::{Advice, lacking};
use crate::options::RULE;
use crate::{HIDDEN, Rule, Tubes};

pub(crate) const ASSIST: Command = Command::new(
    "assist",
    "Get led through a Ball Sort level with hidden balls",
    &[RULE],
    run,
)
.with_operands(
    "PATH",
    "A Ball Sort file or screenshot of the level's start",
)
.with_examples(&["packs/ballsort.json"])
.as_alternative();

/// Why an answer was not taken.
#[derive(Debug, thiserror::Error)]
enum Mistake {
    #[error("{} fits {}; type more of it", quoted(.0), .1)]
    Ambiguous(String, String),
    #[error("{} is not among the hidden balls, which are {}", quoted(.0), .1)]
    NotHidden(String, String),
    #[error("{} is close to {}; type that, or `new {}` for another colour", quoted(.0), quoted(.1), printable(.0))]
    Typo(String, String),
    #[error("that is more colours than the tube has hidden balls on top")]
    TooMany,
    #[error("there is nothing to undo")]
    NothingToUndo,
    #[error("type the colour, or `undo`, `restart` or `quit`")]
    NoColour,
    #[error("{}", printable(.0))]
    Invalid(Box<str>),
}

/// What the player is asked after the moves that were shown.
enum Prompt {
    Colour { tube: usize },
    Restart,
    Nothing,
}

/// The name of the colour that a player means by `typed`: a name, or its start.
fn colour_meant(typed: &str, position: &Tubes) -> Result<String, Mistake> {
    let lacking = lacking(position);
    let is_lacking = |colour: &u8| {
        lacking
            .as_ref()
            .is_none_or(|lacking| lacking[usize::from(*colour)] > 0)
    };
    let known = || (0..position.colours() as u8).filter(|&colour| position.name(colour) != HIDDEN);
    let names = || {
        known()
            .filter(is_lacking)
            .map(|colour| position.name(colour))
    };
    let has_unseen = lacking
        .as_ref()
        .is_none_or(|lacking| lacking.len() > position.colours());
    let not_hidden = || {
        let unseen = has_unseen.then_some("colours not yet seen");
        Mistake::NotHidden(typed.to_owned(), list(names().chain(unseen), 30))
    };
    let new = typed.strip_prefix("new ").map(str::trim);
    let lower = new.unwrap_or(typed).to_lowercase();
    let same = known().find(|&colour| position.name(colour) == typed);
    if let Some(colour) =
        same.or(known().find(|&colour| position.name(colour).to_lowercase() == lower))
    {
        return is_lacking(&colour)
            .then(|| position.name(colour).to_owned())
            .ok_or_else(not_hidden);
    }
    let starting: Vec<&str> = names()
        .filter(|name| new.is_none() && name.to_lowercase().starts_with(&lower))
        .collect();
    let slip = misspelling_of(typed, names()).filter(|_| new.is_none() && typed.len() > 2);
    match (&starting[..], slip) {
        _ if lower.is_empty() || lower == HIDDEN => Err(Mistake::NoColour),
        ([only], _) => Ok((*only).to_owned()),
        ([_, ..], _) => Err(Mistake::Ambiguous(typed.to_owned(), list(starting, 30))),
        _ if !has_unseen => Err(not_hidden()),
        (_, Some(meant)) => Err(Mistake::Typo(typed.to_owned(), meant.to_owned())),
        _ => Ok(new.unwrap_or(typed).to_owned()),
    }
}

/// `attempt` with the colours on top of `tube`, which a player lists from the top.
fn learn(mut attempt: Attempt, tube: usize, answer: &str) -> Result<Attempt, Mistake> {
    let invalid = |error: Diagnostic| Mistake::Invalid(error.message);
    let mut balls = attempt.hidden_on_top(tube).into_iter();
    for typed in answer.split(',') {
        let name = colour_meant(typed.trim(), &attempt.position().map_err(invalid)?)?;
        attempt.learn(balls.next().ok_or(Mistake::TooMany)?, &name);
    }
    attempt.position().map_err(invalid)?;
    Ok(attempt)
}

fn steps(position: &Tubes, moves: &str) -> String {
    let mut position = position.clone();
    let mut text = String::new();
    for (step, _) in position.parse_moves(moves).unwrap_or_default() {
        _ = writeln!(text, "  {}", printable(&position.describe(&step)));
        _ = position.play(&step);
    }
    text
}

/// What to tell the player, and what to ask then. The advised moves are made in `attempt`.
fn lead(attempt: &mut Attempt, position: &Tubes, outcome: &Outcome) -> (String, Prompt) {
    if let (Some(solution), Some(length)) = (&outcome.solution, outcome.length) {
        let text = format!(
            "Every colour is known. This wins in {}:\n{}",
            count(length, "move"),
            steps(position, solution)
        );
        let text = text
            + if attempt.knows_more() {
                "Press Enter to end, or type `undo` if a colour was wrong.\n"
            } else {
                ""
            };
        return (text, Prompt::Nothing);
    }
    let Some(advice) = outcome.advice::<Advice>() else {
        return match outcome.stopped_by {
            Some(stop) => (format!("There is no advice: {stop}.\n"), Prompt::Nothing),
            None if attempt.is_at_start() => {
                let text = "With these colours the level can't be won. If one is wrong, type `undo`; else `quit`.\n";
                (text.to_owned(), Prompt::Restart)
            }
            None => {
                let text = "This try is lost. Restart the level in your game and press Enter; every colour is remembered.\n";
                (text.to_owned(), Prompt::Restart)
            }
        };
    };
    let moves = steps(position, &advice.moves);
    let Some(tube) = advice.uncovers else {
        return (
            format!(
                "Only luck is left:\n{moves}If that has not won, restart the level and press Enter.\n"
            ),
            Prompt::Restart,
        );
    };
    attempt.play(&advice.moves);
    let chance = match advice.win {
        Some(0.0) => {
            "This try looks lost, but what you uncover will help after a restart.\n".to_owned()
        }
        Some(chance) => format!(
            "The chance to finish is about {:.0}% (an estimate).\n",
            (100.0 * chance).clamp(1.0, 99.0)
        ),
        None => String::new(),
    };
    (
        format!("{chance}{moves}What colour is now on top of tube {tube}?\n"),
        Prompt::Colour { tube },
    )
}

fn first_level(call: &Call) -> Result<Option<Tubes>, RunError> {
    if call.operands.len() != 1 {
        return Err(RunError::Usage(
            "name one file or screenshot with the level".to_owned(),
        ));
    }
    let Some(packs) = call.console.read_verified(call.operands.clone())? else {
        return Ok(None);
    };
    let mut puzzles = packs
        .iter()
        .flat_map(|pack| &pack.levels)
        .filter_map(|level| level.puzzle.as_ref());
    let start = puzzles.find_map(|puzzle| puzzle.get::<Tubes>());
    let start = start.ok_or(RunError::Usage(
        "the file has no Ball Sort level".to_owned(),
    ))?;
    let under_rule = call
        .options
        .choice(&RULE)
        .and_then(|rule| start.played_by(Rule::named(rule)?));
    Ok(Some(under_rule.unwrap_or(start.clone())))
}

fn run(call: &Call) -> Result<(), RunError> {
    let Some(start) = first_level(call)? else {
        return Ok(());
    };
    let budget = call.budget(Tubes::INFO.default_states);
    // The last is the present. The others are what `undo` goes back to.
    let mut history = vec![Attempt::new(start)];
    while let Some(mut attempt) = history
        .last()
        .cloned()
        .filter(|_| !call.context.is_interrupted())
    {
        let position = attempt
            .position()
            .map_err(|error| RunError::Usage(error.message.into()))?;
        let outcome = position.solve(
            &Request::default(),
            &mut Meter::on(call.context.host, &budget),
        );
        let (text, question) = lead(&mut attempt, &position, &outcome);
        call.console.print(&format!(
            "\nTry {}\n{}{text}",
            attempt.tries,
            call.console.draw(&position.draw(None))
        ))?;
        loop {
            let is_over = matches!(question, Prompt::Nothing) && history.len() == 1;
            let Some(line) = (!is_over)
                .then(|| call.console.read_line("> "))
                .transpose()?
                .flatten()
            else {
                return Ok(());
            };
            let taken = match (&*line.trim().to_lowercase(), &question) {
                ("undo", _) if history.len() == 1 => Err(Mistake::NothingToUndo),
                ("undo", _) => {
                    history.pop();
                    break;
                }
                ("quit", _) | ("", Prompt::Nothing) => return Ok(()),
                ("restart", _) | ("", Prompt::Restart) => {
                    attempt.restart();
                    history.push(attempt);
                    break;
                }
                (_, &Prompt::Colour { tube }) => {
                    learn(attempt.clone(), tube, line.trim()).map(|next| history.push(next))
                }
                _ => Err(Mistake::NoColour),
            };
            match taken {
                Ok(()) => break,
                Err(mistake) => call.console.print(&format!("error: {mistake}\n"))?,
            }
        }
    }
    Ok(())
}
