//! The `assist` command, which advises a player through a round, one line at a time.

mod clues;
mod mistake;
mod request;
mod session;

use std::path::Path;
use std::time::Duration;

use puzzlepipe_api::text::printable;
use puzzlepipe_api::{Call, Command, OptionValues, PluginOption, RunError};

use self::request::PlayerInput;
use self::session::Session;
use crate::Round;
use crate::options::{DEFAULT_STATES, OBJECTIVE};

/// The time for one search. It leaves enough of a second to compute the bounds if the search is cut
/// short.
const DEFAULT_TIME: Duration = Duration::from_millis(700);

const LEVEL: PluginOption =
    PluginOption::number("level", 1, 8, "The game's level, which gives its real odds");

pub(crate) const ASSIST: Command = Command::new(
    "assist",
    "Get advice through a round of Voltorb Flip",
    &[LEVEL, OBJECTIVE],
    run,
)
.with_operands(
    "BOARD",
    "A file with a board, or the clues themselves [default: type them]",
)
.with_examples(&[
    "--level 1 6/1 6/2 5/0 3/2 5/1 5/1 5/2 5/0 7/1 3/2",
    "packs/rounds.voltorb --objective coins",
]);

/// Whether a lone operand is meant as a file. Clues have no letter but `v`.
fn is_file(operand: &Path, call: &Call) -> bool {
    let text = operand.as_os_str().to_string_lossy();
    let has_letters = text.contains(|c: char| c.is_alphabetic() && !"vV".contains(c));
    call.context.host.kind(operand).is_ok() || (has_letters && !text.contains('\n'))
}

fn first_board(call: &Call) -> Result<Option<Round>, RunError> {
    let source = match &call.operands[..] {
        [] => return Ok(None),
        [only] if *only == *"-" => return Ok(None),
        [path] if is_file(path, call) => call.context.host.read_source(path)?,
        words => clues::typed(
            words
                .iter()
                .map(|word| word.as_os_str().to_string_lossy())
                .collect::<Vec<_>>()
                .join(" "),
        ),
    };
    clues::read_round(source, call.console)
        .map(Some)
        .map_err(|mistake| RunError::Usage(mistake.to_string()))
}

fn run(call: &Call) -> Result<(), RunError> {
    let mut budget = call.budget(DEFAULT_STATES);
    if call.context.settings.max_states.is_none() {
        budget.states = None;
        budget.time.get_or_insert(DEFAULT_TIME);
    }
    let mut session = Session::new(call, budget, call.options.choice(&OBJECTIVE));
    if let Some(round) = first_board(call)? {
        session.start(round);
    }
    if let Some(level) = call.options.number(&LEVEL) {
        session.set_level(Some(level as u8));
    }
    let mut reply = session.show();
    while !call.context.is_interrupted() {
        call.console.print(&reply)?;
        let Some(line) = call.console.read_line("> ")? else {
            break;
        };
        let request = request::parse(line.trim(), session.wants_clues());
        if matches!(request, Ok(PlayerInput::Quit)) {
            break;
        }
        let answer = request.and_then(|request| session.answer(request, line.trim()));
        reply = answer
            .unwrap_or_else(|mistake| format!("error: {}\n", printable(&mistake.to_string())));
    }
    Ok(())
}
