//! `init`: a project for the packs in a folder.

mod ci;
mod packs;
mod questions;

use std::io;
use std::path::{Path, PathBuf};

use puzzlepipe_api::text::{PathText, count, printable};
use puzzlepipe_api::{Host, MAX_FILE_BYTES, RunError};
use puzzlepipe_engine::{Error, config, job};

use puzzlepipe_stages::{Decide, Emit, Solve};

use self::ci::{Forge, Repository};
use self::packs::Packs;
use crate::cli::app::App;
use crate::disk::{Boundary, Transaction, stdout};
use crate::exit::Exit;

const STARTER: &str = include_str!("../../../../assets/starter.toml");
const EMIT: &str = include_str!("../../../../assets/emit.toml");

#[derive(clap::Args)]
pub(in crate::cli) struct Args {
    /// Where the project is
    #[arg(default_value = ".")]
    folder: PathBuf,
    /// Also write a CI job for this host; the config may exist already
    #[arg(long, value_name = "HOST")]
    ci: Option<Forge>,
    /// Let the config check the packs against the limits of this device, such as palm
    #[arg(long, value_name = "DEVICE")]
    target: Option<String>,
}

/// The files to write, and the messages to print.
#[derive(Default)]
struct Setup {
    files: Vec<(PathBuf, String)>,
    /// A `.gitignore` that needs more lines, and its new bytes.
    ignore: Option<(PathBuf, Vec<u8>)>,
    facts: Vec<String>,
    advice: Vec<String>,
}

fn is_taken(path: &Path) -> bool {
    path.symlink_metadata().is_ok()
}

fn refuse_to_replace(path: &Path) -> Result<(), Error> {
    if is_taken(path) {
        let path = path.shown();
        return Err(Error::usage(format!(
            "{path} exists already, and was left as it is"
        )));
    }
    Ok(())
}

/// `text` with each of `folders` that it lacks; `None` if it has them all.
fn ignoring(mut text: Vec<u8>, folders: &[&str]) -> Option<Vec<u8>> {
    let lines = String::from_utf8_lossy(&text).into_owned();
    let is_listed = |folder: &str| {
        lines
            .lines()
            .any(|line| line.trim().trim_matches('/') == folder)
    };
    let end = if lines.contains("\r\n") { "\r\n" } else { "\n" };
    let missing = folders.iter().filter(|folder| !is_listed(folder));
    let added: String = missing.map(|folder| format!("/{folder}/{end}")).collect();
    if !lines.is_empty() && !lines.ends_with('\n') {
        text.extend(end.bytes());
    }
    text.extend(added.bytes());
    (!added.is_empty()).then_some(text)
}

impl Setup {
    fn add_project(&mut self, folder: &Path, target: Option<&str>, app: &App) -> Result<(), Error> {
        let mut packs = Packs::find(folder, app)?;
        // A folder that exists may be the user's own.
        let out = if is_taken(&folder.join("out")) {
            "puzzlepipe-out"
        } else {
            "out"
        };
        let mut samples = Vec::new();
        if packs.inputs.is_empty() {
            packs.inputs.push("packs".to_owned());
            let games = app.registry.games().iter();
            samples.extend(games.filter_map(|game| game.sample));
        } else {
            self.facts
                .push(format!("found {}", count(packs.count, "pack")));
        }
        self.facts.append(&mut packs.left_out);
        let mut emit = format!("{}\n", EMIT.replace("{out}", out));
        if packs.have_namesakes {
            emit.clear();
            self.advice.push(
                "The config has no `emit` stage, since two packs would get one file name"
                    .to_owned(),
            );
        }
        // A JSON list of strings is TOML too.
        let inputs = serde_json::Value::from(packs.inputs).to_string();
        let exclude = serde_json::Value::from(packs.exclude).to_string();
        let starter = STARTER
            .replace(
                "{target}\n",
                &target
                    .map(|device| format!("target = {}\n", serde_json::Value::from(device)))
                    .unwrap_or_default(),
            )
            .replace("{emit}\n", &emit)
            .replace("{exclude}", &exclude)
            .replacen("{inputs}", &inputs, 1)
            + &packs.layouts;
        if packs.is_ambiguous {
            self.advice.push("Some files do not say how they are meant. Complete their layouts at the end of the config".to_owned());
        } else if !packs.layouts.is_empty() {
            self.advice.push("Some packs have a shape of their own. Check their layouts at the end of the config".to_owned());
        }
        self.files.push((folder.join(job::CONFIG_NAME), starter));
        let schema = folder.join(job::SCHEMA_NAME);
        if !is_taken(&schema) {
            let text = format!("{:#}\n", config::schema(&app.registry));
            self.files.push((schema, text));
        }
        for sample in samples {
            let path = folder.join("packs").join(sample.name);
            self.files.push((path, sample.text.to_owned()));
        }

        let ignore = folder.join(".gitignore");
        Boundary::around(folder).check(&ignore)?;
        let old = match app.disk.read(&ignore, MAX_FILE_BYTES) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Vec::new(),
            read => read.map_err(RunError::reading(&ignore))?,
        };
        self.ignore = ignoring(old, &[".puzzlepipe-cache", out]).map(|text| (ignore, text));
        Ok(())
    }

    fn write(&self, project: &Boundary, app: &App) -> Result<(), RunError> {
        let mut transaction = Transaction::new(&app.disk);
        for (path, text) in &self.files {
            project.check(path)?;
            transaction.create(path, text.as_bytes())?;
        }
        if let Some((path, bytes)) = &self.ignore {
            transaction.update(path, bytes)?;
        }
        transaction.commit()
    }

    fn story(self) -> String {
        let files = self.files.iter().map(|file| &file.0);
        let written = files
            .chain(self.ignore.iter().map(|file| &file.0))
            .map(|path| format!("wrote {}", path.shown()));
        let lines = self.facts.into_iter().chain(written).chain(self.advice);
        lines
            .map(|line| format!("{}\n", printable(&line)))
            .collect()
    }
}

/// If the packs of a new config have diagnostics already, the advice to put those into a baseline.
fn offer_baseline(config: &Path, app: &App) -> Option<String> {
    let mut job = crate::cli::config::read_config(config, None, app).ok()?;
    // Only the checks that take little time.
    job.stages.retain(|stage| !stage.is::<Emit>());
    *job.stages.iter_mut().find(|stage| stage.is::<Solve>())? = job::StageTable::of::<Decide>();
    job.cache = None;
    let summary = puzzlepipe_engine::run(&job, &app.registry, &app.disk, &())
        .ok()?
        .report()
        .summary;
    (summary.errors + summary.warnings > 0).then(|| {
        format!(
            "The packs have {} and {} already. To fail only on new ones, remove the `#` before `baseline` in the config, and run `puzzlepipe run --update-baseline`",
            count(summary.errors, "error"),
            count(summary.warnings, "warning")
        )
    })
}

/// Runs `init`, which replaces no file, and only appends to `.gitignore`.
pub(in crate::cli) fn run(args: &Args, app: &App) -> Result<Exit, Error> {
    let is_here = args.folder == *".";
    let folder = if is_here { Path::new("") } else { &args.folder };
    let argument = |path: &Path| {
        if is_here {
            String::new()
        } else {
            format!(" {}", path.shown())
        }
    };
    let config = folder.join(job::CONFIG_NAME);
    let mut setup = Setup::default();
    let mut is_new = false;
    if args.ci.is_none() || !is_taken(&config) {
        refuse_to_replace(&config)?;
        let devices: Vec<_> = app
            .registry
            .formats()
            .filter_map(|format| format.device())
            .collect();
        if let Some(target) = args
            .target
            .as_deref()
            .filter(|target| !devices.contains(target))
        {
            return Err(Error::usage(puzzlepipe_api::text::unknown(
                "device", target, devices,
            )));
        }
        setup.add_project(folder, args.target.as_deref(), app)?;
        is_new = true;
    }
    let repository = Repository::around(folder, &app.disk);
    if let Some(forge) = args.ci {
        let job = repository.job(forge);
        refuse_to_replace(&job.path)?;
        setup.files.push((job.path, job.text));
        setup.advice.extend(job.advice);
    } else if let Some(forge) = repository.forge() {
        setup.advice.push(format!(
            "To check the packs on every change: puzzlepipe init --ci {}{}",
            forge.name(),
            argument(folder)
        ));
    }
    setup.write(&Boundary::around(folder), app)?;
    if !app.terminal.is_quiet {
        setup
            .advice
            .extend(is_new.then(|| offer_baseline(&config, app)).flatten());
        let next = format!("Next: puzzlepipe run{}", argument(&config));
        setup.advice.push(next);
        stdout::print(&setup.story())?;
    }
    Ok(Exit::Clean)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_missing_lines_are_added_with_the_line_ends_of_the_file() {
        let added = ignoring(b"\xe9t\xe9\r\nout/".to_vec(), &["cache", "out"]);
        assert_eq!(added.unwrap(), b"\xe9t\xe9\r\nout/\r\n/cache/\r\n");
        assert_eq!(ignoring(b"/out\n".to_vec(), &["out"]), None);
    }
}
