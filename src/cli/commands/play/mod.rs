//! `play`: levels in the terminal, by keys.

mod screen;
mod session;
mod table;

use std::io::{self, IsTerminal};
use std::time::Duration;

use crossterm::event::{KeyCode, KeyModifiers};
use puzzlepipe_api::{Budget, Cancel, Host, Level, RunError};
use puzzlepipe_engine::Error;
use puzzlepipe_engine::report::Report;
use puzzlepipe_engine::report::Style;
use puzzlepipe_stages::{MemoryCap, Pick};

use self::screen::Screen;
use self::session::Session;
use crate::cli::app::App;
use crate::cli::flags::{Inputs, Limits};
use crate::cli::reports::print_aside;
use crate::disk::stdout;
use crate::exit::Exit;

/// How long a hint or a warning may keep a player waiting, unless a budget is named.
const SEARCH_TIME: Duration = Duration::from_secs(2);

#[derive(clap::Args)]
pub(in crate::cli) struct Args {
    /// Warn as soon as the level can no longer be won
    #[arg(long)]
    warn: bool,

    #[command(flatten)]
    inputs: Inputs,
    #[command(flatten)]
    limits: Limits,
}

/// Handles keys until the player quits or wins.
fn take_keys(session: &mut Session, style: Style, cancel: &Cancel) -> io::Result<Exit> {
    let screen = Screen::open()?;
    while !session.is_over() {
        screen.draw(&session.screen(style).unwrap_or_default())?;
        let Some(key) = screen.key(cancel)? else {
            return Ok(Exit::Interrupted);
        };
        match key.code {
            KeyCode::Char('c') if key.modifiers.contains(KeyModifiers::CONTROL) => {
                return Ok(Exit::Interrupted);
            }
            KeyCode::Char('q') => break,
            _ => _ = session.press(key),
        }
    }
    Ok(Exit::Clean)
}

fn is_for_playing(level: &Level) -> bool {
    let puzzle = level.puzzle.as_ref();
    puzzle.is_some_and(|puzzle| puzzle.is_open_to_play() && puzzle.fault().is_none())
}

pub(in crate::cli) fn run(args: Args, app: &App) -> Result<Exit, Error> {
    let mut job = args
        .inputs
        .job_or_nearest(app)?
        .then_all(app.stage_if_asked::<Pick>());
    args.limits.apply(&mut job);
    let mut run = puzzlepipe_engine::run(&job, &app.registry, &app.disk, &())?.completed()?;
    // This reports the levels that break their game's rules.
    run.packs
        .iter_mut()
        .flat_map(|pack| &mut pack.levels)
        .for_each(|level| _ = level.playable());
    let levels: Vec<&Level> = run
        .packs
        .iter()
        .flat_map(|pack| &pack.levels)
        .filter(|level| is_for_playing(level))
        .collect();
    let exit = print_aside(&Report::new(&run.packs, &app.registry, &app.disk), app)?;
    if levels.is_empty() && exit == Exit::Clean {
        return Err(Error::usage(
            "`play` is for games of moves with nothing hidden; `assist` guides you through the others",
        ));
    } else if levels.is_empty() {
        return Ok(exit);
    }
    if !io::stdout().is_terminal() {
        return Err(Error::usage(
            "`play` needs a terminal; in a script, `solve --after MOVES` plays moves",
        ));
    }

    let settings = &job.flags;
    let budget = Budget {
        states: settings.max_states,
        time: settings
            .time_limit
            .or(settings.max_states.is_none().then_some(SEARCH_TIME)),
        memory: MemoryCap::new(job.memory_cap(), &app.disk).for_searches(&run.packs),
    };
    let mut session = Session::new(levels, budget, &app.disk, args.warn);
    let exit = take_keys(
        &mut session,
        Style {
            colour: app.terminal.colour_out,
            ..Style::default()
        },
        app.disk.cancel(),
    );
    stdout::print(&session.record())?;
    Ok(exit.map_err(RunError::reading("the terminal"))?)
}
