//! `assist`: a companion for a round of Voltorb Flip, one line at a time.

mod request;

use std::fmt::Write;
use std::io::{self, BufRead, IsTerminal, Read};
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use puzzlepipe_api::text::{count, list, printable};
use puzzlepipe_api::{Budget, Game, Meter, Outcome, Registry, RunError, Source, Status, interrupted};
use puzzlepipe_stages::{Reader, Seconds, check_choice};
use puzzlepipe_voltorb::{Advice, Career, Objective, Place, Round};

use self::request::{HELP, Request};
use crate::cli::app::App;
use crate::cli::flags::Limits;
use crate::disk::stdout as output;
use crate::exit::Exit;
use puzzlepipe_engine::Error;
use puzzlepipe_engine::report::text::Style;

/// Leaves time within a second for the bounds that follow a search that was cut short.
const DEFAULT_TIME: Duration = Duration::from_millis(700);

#[derive(clap::Args)]
#[group(id = "assist")]
pub(in crate::cli) struct Args {
    /// A file with a board, or the clues themselves [default: type them]
    board: Vec<String>,
    /// The game's level, which gives its real odds
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(1..=8))]
    level: Option<u8>,
    /// safest, win, coins, keep-level or eight [default: win where a level is given]
    #[arg(long, value_name = "NAME")]
    objective: Option<String>,
    #[command(flatten)]
    limits: Limits,
}

/// All that `undo` takes back.
#[derive(Clone, Copy, Default)]
struct State {
    round: Option<Round>,
    level: Option<u8>,
    career: Career,
    /// Whether advice goes on although a Voltorb is face up.
    continuing: bool,
}

struct Session<'a> {
    state: State,
    history: Vec<State>,
    /// The lines of a board that is being typed.
    typed: Vec<String>,
    advised: Option<usize>,
    objective: Option<String>,
    budget: Budget,
    style: Style,
    registry: &'a Registry,
}

/// The first board in `source`, or why there is none.
fn read_round(source: Source, registry: &Registry) -> Result<Round, String> {
    let pack = Reader::new(registry).read(Arc::new(source));
    let round = pack.levels.first().and_then(|level| level.puzzle.as_ref()?.get::<Round>().copied());
    let fault = pack.findings().find(|(level, finding)| {
        level.is_none_or(|level| level.index == 1) && finding.severity == puzzlepipe_api::Severity::Error
    });
    match (round, fault.map(|(_, fault)| fault.clone()).or_else(|| round?.fault())) {
        (Some(round), None) => Ok(round),
        (_, fault) => {
            Err(fault.map_or("this is no Voltorb Flip board".to_owned(), |fault| fault.message.into()))
        }
    }
}

fn describe(round: &Round, outcome: &Outcome) -> String {
    let coins = count(round.coins(), "coin");
    let Some(advice) = Advice::of(outcome) else {
        return match outcome.status {
            Status::Won if round.is_lost() => "Every 2 and 3 is flipped. `next` starts the next round.".to_owned(),
            Status::Won => format!("You won! Every 2 and 3 is flipped, for {coins}. `next` starts the next round."),
            Status::Lost => "A Voltorb: the round is lost. `next` starts the next round, `continue` goes on here, `undo` takes it back.".to_owned(),
            Status::Impossible => {
                let fault = outcome.explanation.as_deref().unwrap_or_default();
                format!("Impossible: {fault}. Correct a clue, as in `row 2 6/1`, or `undo`.")
            }
            _ => "No answer within the budget; raise `--time-limit`.".to_owned(),
        };
    };
    let known = (0..25).filter(|&card| round.flipped[card].is_none()).filter_map(|card| {
        let value = [2, 3].into_iter().find(|&value| advice.cards[card][value] == 1.0)?;
        Some(format!("{value} at {}", Place::of(card)).replace(',', ""))
    });
    let known = Some(list(known, 25))
        .filter(|known| !known.is_empty())
        .map(|known| format!("Known 2s and 3s still to flip: {known}\n"));
    format!("{}Advice: {advice}", known.unwrap_or_default())
}

impl Session<'_> {
    /// The grid and the advice, or else what is needed for them.
    fn show(&mut self) -> String {
        self.advised = None;
        let level = self.state.level.map_or("No level".to_owned(), |level| format!("Level {level}"));
        let Some(round) = self.state.round.map(|round| Round { level: self.state.level, ..round }) else {
            return format!(
                "{level}. Type the clues, rows then columns (6/1 6/2 …), or paste a board. `help` lists the commands.\n"
            );
        };
        let objective = Objective::choose(self.objective.as_deref(), round.level);
        let outcome = match round.is_lost() && !self.state.continuing {
            true => Outcome::new(Status::Lost),
            false => round.advise(objective, &mut Meter::new(&self.budget)),
        };
        let advice = Advice::of(&outcome);
        self.advised = advice.as_ref().and_then(|advice| advice.flip.card());
        let picture = round.draw_advice(&outcome).unwrap_or_else(|| round.draw(None));
        let mut text = format!(
            "\n{level}, {}\n{}{}\n",
            count(round.coins(), "coin"),
            self.style.picture(&picture),
            describe(&round, &outcome)
        );
        if let Some(advice) = advice.filter(|_| objective != Objective::Win) {
            // It shares the second with the advice, unless that took no search.
            let time =
                self.budget.time.map(|time| if objective == Objective::Safest { time / 2 } else { time / 8 });
            let to_win = Advice::of(
                &round.advise(Objective::Win, &mut Meter::new(&Budget { time, ..self.budget.clone() })),
            );
            if let Some(to_win) = to_win.filter(|to_win| to_win.boards == advice.boards) {
                _ = writeln!(text, "With best play: {}", to_win.prospect().unwrap_or_default());
            }
        }
        text
    }

    fn start(&mut self, round: Round) {
        self.state = State {
            round: Some(round),
            level: round.level.or(self.state.level),
            continuing: false,
            ..self.state
        };
    }

    /// Adds a line to the board being typed, and says whether that is now whole.
    fn add_clues(&mut self, line: &str) -> Result<bool, String> {
        self.typed.push(line.split('#').next().unwrap_or_default().to_owned());
        let numbers =
            |line: &String| line.split(|c: char| !c.is_ascii_digit()).filter(|word| !word.is_empty()).count();
        let is_grid = self
            .typed
            .iter()
            .any(|line| line.contains(['.', '?', 'v', 'V']) && !line.contains('-') || numbers(line) == 7);
        let read = read_round(
            Source::new("typed.voltorb", self.typed.join(if is_grid { "\n" } else { " " })),
            self.registry,
        );
        let is_unfinished = if is_grid {
            self.typed.len() < 6
        } else {
            self.typed.iter().map(numbers).sum::<usize>() < 20 && !line.contains('-')
        };
        if read.is_err() && is_unfinished {
            return Ok(false);
        }
        self.typed.clear();
        self.start(read?);
        Ok(true)
    }

    /// Carries out a request, and gives the reply.
    fn answer(&mut self, request: Request, line: &str) -> Result<String, String> {
        let before = self.state;
        let round = self.state.round.ok_or("there is no board yet: type its clues first");
        match request {
            Request::Nothing | Request::Quit => return Ok(String::new()),
            Request::Help => return Ok(HELP.to_owned()),
            Request::Clues if !self.add_clues(line)? => return Ok(String::new()),
            Request::Clues => {}
            Request::Undo if self.typed.pop().is_some() => {
                return Ok("The last line of clues is taken back.\n".to_owned());
            }
            Request::Undo => {
                self.state = self.history.pop().ok_or("there is nothing to undo")?;
                return Ok(self.show());
            }
            Request::Objective(name) => {
                self.objective = Some(name);
                return Ok(self.show());
            }
            Request::Flip(card, value) => {
                let mut round = round?;
                self.state.continuing |= round.is_lost();
                round.flipped
                    [card.or(self.advised).ok_or("no card is advised; give its row and column too")?] =
                    Some(value);
                self.state.round = Some(round);
            }
            Request::Clue(line, clue) => {
                let mut round = round?;
                round.clues[line] = clue;
                self.state.round = Some(round);
            }
            Request::Level(level) => self.state.level = level,
            Request::Continue => self.state.continuing = round?.is_lost(),
            Request::Next => {
                let (round, State { level, career, .. }) = (round?, &mut self.state);
                *level = level.map(|level| career.next_level(level, round.ending(), round.safe_flips()));
                self.state.round = None;
                self.typed.clear();
            }
        }
        self.history.push(before);
        Ok(self.show())
    }
}

fn first_board(words: &[String], registry: &Registry) -> Result<Round, Error> {
    let source = match words {
        [path]
            if Path::new(path).exists()
                || path.contains(|c: char| c.is_alphabetic() && !"vV".contains(c))
                    && !path.contains('\n') =>
        {
            Source::new(path, std::fs::read(path).map_err(RunError::reading(path))?)
        }
        _ => Source::new("typed.voltorb", words.join(" ")),
    };
    read_round(source, registry).map_err(Error::usage)
}

pub(in crate::cli) fn run(mut args: Args, app: &App) -> Result<Exit, Error> {
    check_choice("objective", args.objective.as_deref(), &app.registry)
        .map_err(|error| Error::usage(error.message))?;
    args.limits.time_limit =
        args.limits.time_limit.or(args.limits.max_states.is_none().then_some(Seconds(DEFAULT_TIME)));
    let mut session = Session {
        state: State::default(),
        history: Vec::new(),
        typed: Vec::new(),
        advised: None,
        objective: args.objective,
        budget: args.limits.budget(),
        style: Style { colour: app.terminal.colour_out, ..Style::default() },
        registry: &app.registry,
    };
    if !args.board.is_empty() && args.board != ["-"] {
        session.start(first_board(&args.board, &app.registry)?);
    }
    session.state.level = args.level.or(session.state.level);
    let prompt = if io::stdin().is_terminal() { "> " } else { "" };
    let mut reply = session.show();
    while !interrupted() {
        output::print(&(reply + prompt))?;
        let mut line = Vec::new();
        if io::stdin()
            .lock()
            .take(1 << 16)
            .read_until(b'\n', &mut line)
            .map_err(RunError::reading("standard input"))?
            == 0
        {
            break;
        }
        let line = String::from_utf8_lossy(&line);
        let request = request::parse(line.trim(), session.state.round.is_none() || !session.typed.is_empty());
        if matches!(request, Ok(Request::Quit)) {
            break;
        }
        reply = request
            .and_then(|request| session.answer(request, line.trim()))
            .unwrap_or_else(|fault| format!("error: {}\n", printable(&fault)));
    }
    Ok(Exit::Clean)
}
