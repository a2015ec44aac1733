//! The commands that read no pack.

use std::fmt::Write;
use std::path::{Path, PathBuf};

use puzzlepipe_api::{OptionKind, PluginOption, Registry, RunError};
use puzzlepipe_engine::{Error, config, report};

use crate::cli::app::App;
use crate::cli::config::{find_config, read_config};
use crate::disk::{Distrust, Transaction, stdout};
use crate::exit::Exit;

#[derive(Clone, Copy, clap::ValueEnum)]
pub(in crate::cli) enum SchemaOf {
    Config,
    Pack,
    Report,
}

fn print(text: &str) -> Result<Exit, Error> {
    stdout::print(text)?;
    Ok(Exit::Clean)
}

fn add_row(name: &str, about: impl std::fmt::Display, text: &mut String) {
    _ = writeln!(text, "  {name:<22} {about}");
}

fn add_options(options: &[PluginOption], text: &mut String) {
    for option in options {
        let value = match option.kind {
            OptionKind::Switch => String::new(),
            OptionKind::Choice(choices) => format!(" {}", choices.join("|")),
            OptionKind::Text => " TEXT".to_owned(),
            _ => " N".to_owned(),
        };
        add_row("", format!("  --{}{value}", option.name), text);
    }
}

pub(in crate::cli) fn list(config: Option<PathBuf>, app: &App) -> Result<Exit, Error> {
    // `list` runs and reads nothing, but the config itself may be a link to some other file.
    let registry_of =
        |path: PathBuf, distrust| read_config(&path, distrust, app)?.registry(&app.registry);
    let of_config = match config {
        Some(named) => Some(registry_of(named, None)?),
        None => {
            let found = find_config().and_then(|found| {
                found
                    .map(|path| registry_of(path, Some(Distrust::NotNamed)))
                    .transpose()
            });
            // The list may be just what someone needs to repair a broken config.
            found
                .inspect_err(|error| app.terminal.warn(error))
                .ok()
                .flatten()
        }
    };
    list_all(of_config.as_ref().unwrap_or(&app.registry))
}

fn list_all(registry: &Registry) -> Result<Exit, Error> {
    let mut text = "Formats\n".to_owned();
    for format in registry.formats() {
        add_row(
            format.name(),
            format!("{} (.{})", format.about(), format.extensions().join(", .")),
            &mut text,
        );
        add_options(format.options(), &mut text);
        if let Some(device) = format.device() {
            add_row("", format!("  --target {device}"), &mut text);
        }
    }
    text += "\nGames\n";
    for game in registry.games() {
        add_row(game.info.name, game.info.about, &mut text);
        add_options(game.options, &mut text);
    }
    text += "\nStages\n";
    for stage in registry.stages() {
        add_row(stage.info.name, stage.info.about, &mut text);
    }
    text += "\nDiagnostic codes\n";
    for code in registry.codes() {
        add_row(
            code.name,
            format!("{:<8} {}", code.severity.to_string(), code.summary),
            &mut text,
        );
    }
    print(&text)
}

pub(in crate::cli) fn explain(name: &str, registry: &Registry) -> Result<Exit, Error> {
    let code = registry.code(name).map_err(Error::usage)?;
    print(&format!(
        "{} ({}): {}\n\n{}\n\n{}\n",
        code.name, code.severity, code.summary, code.explanation, code.help
    ))
}

pub(in crate::cli) fn schema(of: SchemaOf, registry: &Registry) -> Result<Exit, Error> {
    let schema = match of {
        SchemaOf::Config => config::schema(registry),
        SchemaOf::Pack => puzzlepipe_engine::model_schema(registry).to_value(),
        SchemaOf::Report => report::json::schema(),
    };
    print(&format!("{schema:#}\n"))
}

pub(in crate::cli) fn completions(
    shell: clap_complete::Shell,
    mut command: clap::Command,
) -> Result<Exit, Error> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut command, "puzzlepipe", &mut script);
    print(&String::from_utf8_lossy(&script))
}

/// Adds the manual pages of a command and of those below it, each with its file's name.
fn add_pages(command: &clap::Command, pages: &mut Vec<(String, Vec<u8>)>) -> std::io::Result<()> {
    let manual = clap_mangen::Man::new(command.clone());
    let mut page = Vec::new();
    manual.render(&mut page)?;
    pages.push((manual.get_filename(), page));
    command
        .get_subcommands()
        .try_for_each(|below| add_pages(below, pages))
}

pub(in crate::cli) fn man(folder: &Path, command: clap::Command, app: &App) -> Result<Exit, Error> {
    let mut command = command.disable_help_subcommand(true);
    command.build();
    let mut pages = Vec::new();
    add_pages(&command, &mut pages).map_err(RunError::writing(folder))?;
    let pages: Vec<_> = pages
        .into_iter()
        .map(|(name, page)| (folder.join(name), page))
        .collect();
    let mut transaction = Transaction::new(&app.disk);
    for (path, page) in &pages {
        transaction.create(path, page)?;
    }
    transaction.commit()?;
    Ok(Exit::Clean)
}
