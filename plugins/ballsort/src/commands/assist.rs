//! The `assist` command, which guides a player through a level with hidden balls.

use std::fmt::Write;

use puzzlepipe_api::text::{count, printable, quoted};
use puzzlepipe_api::{
    Call, Command, Game, Meter, OptionValues, Outcome, PluginOption, Request, RunError,
};

use super::answers::{Answer, HELP, Mistake, learn, pour_along};
use super::attempt::Attempt;
use crate::hidden::Advice;
use crate::options::RULE;
use crate::{Rule, Tubes};

const LEVEL: PluginOption = PluginOption::number(
    "level",
    1,
    u32::MAX as u64,
    "The number of the level in its pack",
);

pub(crate) const ASSIST: Command = Command::new(
    "assist",
    "Guide a player through a Ball Sort level with hidden balls",
    &[RULE, LEVEL],
    run,
)
.with_operands(
    "PATH",
    "A Ball Sort file or screenshot of the level's start",
)
.with_examples(&["packs/ballsort.json"])
.as_alternative();

/// What the player is asked after the moves that were shown.
enum Prompt {
    Colour { tube: usize },
    Restart,
    Nothing,
}

fn steps(position: &Tubes, moves: &str) -> String {
    let mut position = position.clone();
    let mut text = String::new();
    for (step, _) in position.parse_moves(moves).unwrap_or_default() {
        let filled = |position: &Tubes| position.tube(step.to - 1).map_or(0, <[u8]>::len);
        let (described, before) = (position.describe(&step), filled(&position));
        _ = position.play(&step);
        let layers = Some(filled(&position) - before)
            .filter(|&layers| layers > 1)
            .map(|layers| format!(" ({layers} layers)"));
        _ = writeln!(
            text,
            "  {}{}",
            printable(&described),
            layers.unwrap_or_default()
        );
    }
    text
}

/// Returns the text for the player and the next question. The advised moves are played in
/// `attempt`.
fn lead(attempt: &mut Attempt, position: &Tubes, outcome: &Outcome) -> (String, Prompt) {
    if let (Some(solution), Some(length)) = (&outcome.solution, outcome.length) {
        let text = format!(
            "Every colour is known. This wins in {}:\n{}",
            count(length, "move"),
            steps(position, solution)
        );
        let text = if length == 0 {
            "The level is won.\n".to_owned()
        } else {
            text
        };
        let way_on = if attempt.knows_more() {
            "Press Enter to end, or type the moves that you made instead, or `undo` if a colour was wrong.\n"
        } else {
            "Press Enter to end, or type the moves that you made instead.\n"
        };
        return (text + way_on, Prompt::Nothing);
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
    _ = attempt.play(&advice.moves);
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

/// Reads the level that the user has chosen. If the file has several, prints which one is used.
fn chosen_level(call: &Call) -> Result<Option<Tubes>, RunError> {
    if call.operands.len() != 1 {
        return Err(RunError::Usage(
            "name one file or screenshot with the level".to_owned(),
        ));
    }
    let Some(packs) = call.console.read_verified(call.operands.clone())? else {
        return Ok(None);
    };
    let levels: Vec<_> = packs.iter().flat_map(|pack| &pack.levels).collect();
    let number = call.options.number(&LEVEL).unwrap_or(1) as usize;
    let level = levels.get(number - 1).ok_or_else(|| {
        RunError::Usage(format!(
            "there is no level {number}; the file has {}",
            count(levels.len(), "level")
        ))
    })?;
    let start = level
        .puzzle
        .as_ref()
        .and_then(|puzzle| puzzle.get::<Tubes>());
    let start = start.ok_or(RunError::Usage(
        "the file has no Ball Sort level".to_owned(),
    ))?;
    if level.has_unknown_rule {
        call.console.print("The level has a key that looks as if it changes the rules. The advice assumes the usual rules.\n")?;
    }
    if levels.len() > 1 {
        let title = level
            .title
            .as_deref()
            .map(|title| format!(", {}", quoted(title)))
            .unwrap_or_default();
        call.console.print(&format!(
            "This is level {number} of {}{title}. `--level N` takes another.\n",
            levels.len()
        ))?;
    }
    let under_rule = call
        .options
        .choice(&RULE)
        .and_then(|rule| start.played_by(Rule::named(rule)?));
    Ok(Some(under_rule.unwrap_or(start.clone())))
}

fn run(call: &Call) -> Result<(), RunError> {
    let Some(start) = chosen_level(call)? else {
        return Ok(());
    };
    call.console
        .print("Type `help` for what you can answer.\n")?;
    let budget = call.budget(Tubes::INFO.default_states);
    // The last attempt is the current state. `undo` returns to the earlier ones.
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
        let mut as_drawn = attempt.clone();
        let (text, question) = lead(&mut attempt, &position, &outcome);
        call.console.print(&format!(
            "\nTry {}\n{}{text}",
            attempt.tries,
            call.console.draw(&position.draw(None))
        ))?;
        loop {
            let Some(line) = call.console.read_line("> ")? else {
                return Ok(());
            };
            let taken = match (Answer::of(line.trim()), &question) {
                (Answer::Help, _) => {
                    call.console.print(HELP)?;
                    continue;
                }
                (Answer::Undo, _) if history.len() == 1 => Err(Mistake::NothingToUndo),
                (Answer::Undo, _) => {
                    history.pop();
                    break;
                }
                (Answer::Quit, _) | (Answer::Nothing, Prompt::Nothing) => return Ok(()),
                (Answer::Restart, _) | (Answer::Nothing, Prompt::Restart) => {
                    as_drawn.restart();
                    history.push(as_drawn);
                    break;
                }
                (Answer::Moves(moves), _) => {
                    let mut next = as_drawn.clone();
                    next.play(moves).map(|()| next).map_err(Mistake::from)
                }
                (Answer::Along(layers), _) => pour_along(attempt.clone(), layers),
                (Answer::Colours(names), &Prompt::Colour { tube }) => {
                    learn(attempt.clone(), tube, names)
                }
                _ => Err(Mistake::Unexpected),
            };
            match taken.map(|next| history.push(next)) {
                Ok(()) => break,
                Err(mistake) => call.console.print(&format!("error: {mistake}\n"))?,
            }
        }
    }
    Ok(())
}
