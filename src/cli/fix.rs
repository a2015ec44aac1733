//! `fix`: mends solutions and pars where they stand, and changes no other byte.

use std::fmt::Write;
use std::sync::Arc;

use puzzlepipe_api::text::{count, printable};
use puzzlepipe_api::{
    Context, Field, Format, Level, Mend, Output, Pack, Registry, Run, Source, Stage, Verdict, codes,
    interrupted,
};
use puzzlepipe_stages::{Parse, PruneCheck, Solve, Validate, Verify};

use super::args::{Inputs, Judging, Searching};
use super::finish::Plan;
use super::terminal::remark;
use super::{App, Exit, commands};
use crate::report::Report;
use crate::{Error, output};

#[derive(clap::Args)]
#[group(id = "fix")]
pub(super) struct Args {
    /// Also take shorter solutions and pars
    #[arg(long)]
    shorten: bool,
    /// Also add missing solutions and pars
    #[arg(long)]
    fill: bool,
    /// Show the changes, and write nothing
    #[arg(long)]
    diff: bool,
    #[command(flatten)]
    inputs: Inputs,
    #[command(flatten)]
    searching: Searching,
}

#[derive(Clone, Copy)]
struct Wishes {
    shorten: bool,
    fill: bool,
}

/// The length of `solution` if it wins, else the solution without its illegal moves if that does.
fn replay(level: &Level, solution: Option<&str>) -> Option<Result<u32, Option<String>>> {
    match level.puzzle.as_ref()?.replay(solution?) {
        Verdict::Wins(length) => Some(Ok(length)),
        Verdict::Fails { repaired, .. } => Some(Err(repaired)),
        _ => None,
    }
}

impl Wishes {
    /// Whether mending `level` may need a search. A stored solution that wins within the par proves both right,
    /// and one that only has a stray move is kept as its author's.
    fn need_search(self, level: &Level, format: &dyn Format) -> bool {
        let stored = match replay(level, level.solution.as_deref()) {
            Some(Err(Some(repaired))) => replay(level, Some(&repaired)),
            stored => stored,
        };
        let is_doubtful = match stored {
            Some(Ok(length)) => level.par.is_some_and(|par| par < length),
            Some(Err(_)) => true,
            None => level.par.is_some() || self.fill,
        };
        let lacks_par =
            self.fill && level.effective_par().is_none() && format.info().holds.contains(&Field::Par);
        self.shorten
            || is_doubtful
            || lacks_par
            || matches!(replay(level, level.shorter.as_deref()), Some(Err(_)))
    }

    fn mend(self, level: &Level, format: &dyn Format) -> Mend {
        let outcome = level.outcome.as_deref();
        let found = outcome.and_then(|outcome| outcome.solution.clone().zip(outcome.length));
        let better = |solution: Option<&str>| match (replay(level, solution)?, found.clone()) {
            (Ok(length), found) => {
                found.filter(|found| self.shorten && found.1 < length).map(|found| found.0)
            }
            (Err(repaired), found) => found.map(|found| found.0).or(repaired),
        };
        let holds_solutions = format.info().holds.contains(&Field::Solution);
        let mut mend = Mend::default();
        (mend.solution, mend.shorter) = (better(level.solution.as_deref()), better(level.shorter.as_deref()));
        if let Some((solution, length)) = found.clone() {
            if self.fill && level.solution.is_none() && holds_solutions && !solution.is_empty() {
                mend.solution = Some(solution);
            }
            let is_unreachable = |par| outcome.and_then(|outcome| outcome.lower_bound) > Some(par);
            mend.par = match level.par {
                Some(par) => (is_unreachable(par) || self.shorten && length < par).then_some(length),
                None => (self.fill && !holds_solutions).then_some(length),
            };
        }
        mend
    }
}

/// A mended file, and what was done to it.
struct Mended {
    bytes: Vec<u8>,
    pack: Pack,
    log: String,
    levels: usize,
}

fn with_mend(level: &Level, mend: &Mend) -> Level {
    let mut level = level.clone();
    level.solution = mend.solution.clone().or(level.solution);
    level.shorter = mend.shorter.as_deref().map(Box::from).or(level.shorter);
    level.par = mend.par.or(level.par);
    level
}

/// The file with its mends, read back to make sure of them; `None` if it needs none.
fn mend_pack(
    pack: &Pack,
    wishes: Wishes,
    reader: &Parse,
    registry: &Registry,
) -> Result<Option<Mended>, String> {
    let Some(format) = pack.format.as_ref().and_then(|name| registry.format(name).ok()) else {
        return Ok(None);
    };
    let playable = |level: &Level| {
        level.puzzle.as_ref().is_some_and(|puzzle| puzzle.game().has_par && puzzle.fault().is_none())
    };
    let mends: Vec<_> = pack
        .levels
        .iter()
        .map(|level| if playable(level) { wishes.mend(level, format) } else { Mend::default() })
        .collect();
    let changed = || pack.levels.iter().zip(&mends).filter(|(_, mend)| **mend != Mend::default());
    if changed().next().is_none() {
        return Ok(None);
    }
    let mut wanted = pack.clone();
    wanted.levels = pack.levels.iter().zip(&mends).map(|(level, mend)| with_mend(level, mend)).collect();
    let bytes = if pack.source.binary().is_some() {
        let mut out = Output::default();
        format.write(&wanted, &mut out);
        out.bytes().filter(|_| !pack.damaged)
    } else {
        let edits: Option<Vec<_>> =
            changed().map(|(level, mend)| format.edit(&pack.source, level, mend)).collect();
        edits.and_then(|edits| pack.source.edited(edits.concat()))
    };
    let bytes = bytes.ok_or("it has no place for the new values; convert it first")?;
    let again = reader.read(Arc::new(Source::new(pack.source.path(), bytes.clone())), registry);
    let values = |level: &Level| {
        (level.title.clone(), level.solution.clone(), level.shorter.clone(), level.effective_par())
    };
    if !again.levels.iter().map(values).eq(wanted.levels.iter().map(values)) {
        return Err("it would not read back with just the new values".to_owned());
    }
    let mut log = String::new();
    for (level, mend) in changed() {
        let moves = mend
            .solution
            .as_ref()
            .or(mend.shorter.as_ref())
            .and_then(|solution| replay(level, Some(solution))?.ok());
        let parts = [
            moves.map(|moves| format!("solution of {}", count(moves, "move"))),
            mend.par.map(|par| format!("par {par}")),
        ];
        let (path, title) =
            (pack.source.path().to_string_lossy(), level.title.as_deref().unwrap_or_default());
        let line = format!(
            "{path}: level {} {title}: new {}",
            level.index,
            parts.into_iter().flatten().collect::<Vec<_>>().join(" and ")
        );
        _ = writeln!(log, "{}", printable(&line));
    }
    Ok(Some(Mended { bytes, pack: again, log, levels: changed().count() }))
}

fn diff(old: &Source, new: &Source) -> String {
    let path = printable(&old.path().to_string_lossy()).into_owned();
    if old.binary().is_some() {
        return format!("Binary file {path} differs\n");
    }
    let diff =
        similar::TextDiff::from_lines(old.text(), new.text()).unified_diff().header(&path, &path).to_string();
    let is_harmful = |c: char| !"\t\n".contains(c) && puzzlepipe_api::text::is_control(c);
    diff.split("\r\n")
        .map(|part| part.replace('\r', "\n").replace(is_harmful, "\u{fffd}"))
        .collect::<Vec<_>>()
        .join("\r\n")
}

pub(super) fn run(args: Args, app: &App) -> Result<Exit, Error> {
    if args.inputs.paths.iter().any(|path| output::is_stdout(path)) && !args.diff {
        return Err(Error::usage(
            "`fix` edits files in place, so it can't take standard input; `--diff` can",
        ));
    }
    let (wishes, reader) = (Wishes { shorten: args.shorten, fill: args.fill }, args.inputs.stage());
    let pipeline = commands::reading(&args.inputs, args.searching, &Judging::default(), app)?
        .then(PruneCheck::default())?;
    let progress = app.terminal.progress();
    let context = Context::new(app.registry, &pipeline.settings, &progress);
    let mut run: Run = pipeline.run_stages(&progress)?;
    if let Some(failure) = run.failures.pop() {
        return Err(failure.into());
    }
    for pack in &mut run.packs {
        if let Some(format) = pack.format.as_ref().and_then(|name| app.registry.format(name).ok()) {
            let has_par = pack.game.is_some_and(|game| game.has_par);
            pack.levels
                .iter_mut()
                .for_each(|level| level.elsewhere = !has_par || !wishes.need_search(level, format));
        }
    }
    Solve::default().run(&mut run, context)?;

    let (mut files, mut said, mut levels) = (Vec::new(), String::new(), 0);
    for pack in &mut run.packs {
        pack.levels.iter_mut().for_each(|level| level.elsewhere = false);
        match mend_pack(pack, wishes, &reader, app.registry) {
            Ok(Some(mut mended)) => {
                said += &if args.diff { diff(&pack.source, &mended.pack.source) } else { mended.log };
                levels += mended.levels;
                files.push((pack.source.path().to_owned(), mended.bytes));
                for (new, old) in mended.pack.levels.iter_mut().zip(&mut pack.levels) {
                    old.outcome.take().into_iter().for_each(|outcome| new.conclude(*outcome));
                }
                *pack = mended.pack;
            }
            Ok(None) => {}
            Err(cause) => {
                pack.diagnostics.push(codes::NOT_WRITTEN.says(format!("the file was not mended: {cause}")))
            }
        }
    }
    if interrupted() {
        return Ok(Exit::Interrupted);
    }
    if args.diff {
        output::print(&said)?;
        remark(format!("{} in {} would be mended", count(levels, "level"), count(files.len(), "file")));
    } else {
        output::write_all(files.iter().map(|(path, bytes)| (&**path, &**bytes)))?;
        output::print(&format!(
            "{said}Mended {} in {}.\n",
            count(levels, "level"),
            count(files.len(), "file")
        ))?;
    }

    // What is left is judged as `check` would judge it.
    Validate::default().run(&mut run, context)?;
    Verify::default().run(&mut run, context)?;
    let exit = Plan { pack_to_stdout: args.diff, ..Plan::default() }
        .report(&Report::new(&run.packs, app.registry), app)?;
    Ok(if args.diff && levels > 0 { Exit::Errors } else { exit })
}
