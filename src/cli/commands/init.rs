//! `init`: a starter project.

use std::path::{Path, PathBuf};

use puzzlepipe_engine::{Error, config};

use crate::cli::app::App;
use crate::disk::{Transaction, stdout};
use crate::exit::Exit;

const STARTER: &str = include_str!("../../../assets/starter.toml");

/// Writes a config, its schema, and sample packs unless there is a `packs` folder already. It
/// replaces nothing.
pub(in crate::cli) fn run(folder: &Path, app: &App) -> Result<Exit, Error> {
    let place = |name: &str| {
        if folder == "." {
            PathBuf::from(name)
        } else {
            folder.join(name)
        }
    };
    let is_taken = |name: &str| place(name).symlink_metadata().is_ok();
    if is_taken(config::DEFAULT_NAME) {
        let path = place(config::DEFAULT_NAME);
        return Err(Error::usage(format!(
            "{} exists already, and was left as it is",
            path.display()
        )));
    }
    let schema = format!("{:#}\n", config::schema(&app.registry));
    let mut files = vec![(place(config::DEFAULT_NAME), STARTER)];
    if !is_taken(config::SCHEMA_NAME) {
        files.push((place(config::SCHEMA_NAME), &schema));
    }
    if !is_taken("packs") {
        let samples = app.registry.games().iter().filter_map(|game| game.sample);
        files.extend(samples.map(|sample| (place("packs").join(sample.name), sample.text)));
    }
    let mut transaction = Transaction::new(&app.disk);
    for (path, text) in &files {
        transaction.create(path, text.as_bytes())?;
    }
    transaction.commit()?;
    if !app.terminal.is_quiet {
        let written: String = files
            .iter()
            .map(|(path, _)| format!("wrote {}\n", path.display()))
            .collect();
        let config = if folder == "." {
            String::new()
        } else {
            format!(" {}", files[0].0.display())
        };
        stdout::print(&format!("{written}Next: puzzlepipe run{config}\n"))?;
    }
    Ok(Exit::Clean)
}
