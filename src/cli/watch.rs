//! `--watch`: running a command again when something that it has read is saved.

use std::io::{self, IsTerminal};
use std::path::Path;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use crossterm::cursor::MoveTo;
use crossterm::terminal::{Clear, ClearType};
use notify::{Event, Watcher};
use puzzlepipe_api::{Cancel, Host};

use super::terminal::Terminal;
use crate::disk::Disk;
use crate::exit::Exit;

/// An editor saves in several steps. They are assumed to be over after this much quiet.
const CALM: Duration = Duration::from_millis(100);

/// A folder that is never quiet is still checked after this many events.
const MAX_EVENTS: usize = 200;

#[derive(Debug, thiserror::Error)]
enum WatchError {
    #[error("can't watch for changes: {0}")]
    Watch(#[from] notify::Error),
    #[error("can't make a cache for `--watch`: {0}")]
    Cache(#[from] io::Error),
    #[error("`--watch` needs files to watch, and the command has read none")]
    Nothing,
}

/// Returns once something that `disk` has read is different, or at a signal.
fn wait_for_change(disk: &Disk, terminal: Terminal) -> Result<(), WatchError> {
    let (sender, events) = mpsc::channel();
    let mut watcher = notify::recommended_watcher(move |event: notify::Result<Event>| {
        if !event.is_ok_and(|event| event.kind.is_access()) {
            _ = sender.send(());
        }
    })?;
    let folders = disk.folders_to_watch();
    if folders.is_empty() {
        return Err(WatchError::Nothing);
    }
    for (folder, mode) in folders {
        watcher.watch(&folder, mode)?;
    }
    terminal.remark("Watching for changes. Ctrl-C ends.");
    // A file may have been saved during the run, before there was a watcher.
    let mut unseen_events = 1;
    while !disk.cancel().is_interrupted() {
        match events.recv_timeout(CALM) {
            Ok(()) if unseen_events < MAX_EVENTS => unseen_events += 1,
            Err(RecvTimeoutError::Disconnected) => break,
            _ if std::mem::take(&mut unseen_events) > 0 && disk.is_outdated() => break,
            _ => {}
        }
    }
    Ok(())
}

fn repeat(
    terminal: Terminal,
    cancel: &Cancel,
    run_once: impl Fn(&Path) -> Disk,
) -> Result<(), WatchError> {
    let cache = tempfile::Builder::new().prefix("puzzlepipe-").tempdir()?;
    while !cancel.is_interrupted() {
        if io::stdout().is_terminal() {
            _ = crossterm::execute!(io::stdout(), Clear(ClearType::All), MoveTo(0, 0));
        }
        let disk = run_once(cache.path());
        if !cancel.is_interrupted() {
            wait_for_change(&disk, terminal)?;
        }
    }
    Ok(())
}

/// Calls `run_once` with a cache that all its runs share, until a signal comes.
pub(super) fn run(terminal: Terminal, cancel: &Cancel, run_once: impl Fn(&Path) -> Disk) -> Exit {
    match repeat(terminal, cancel, run_once) {
        Ok(()) => Exit::Interrupted,
        Err(error) => {
            terminal.error(error);
            Exit::CouldNotRun
        }
    }
}
