//! The commands that read no pack.

use std::fmt::Write;
use std::path::Path;

use clap::CommandFactory;
use puzzlepipe_api::{Registry, RunError};

use super::Exit;
use super::args::{Cli, SchemaOf};
use crate::{Error, config, output, report};

const STARTER: &str = include_str!("../../assets/starter.toml");

const SAMPLES: [(&str, &str); 3] = [
    ("packs/vexed.ini", include_str!("../../fixtures/packs/vexed.ini")),
    ("packs/ballsort.json", include_str!("../../fixtures/packs/ballsort.json")),
    ("packs/rounds.voltorb", include_str!("../../fixtures/packs/rounds.voltorb")),
];

fn print(text: &str) -> Result<Exit, Error> {
    output::print(text)?;
    Ok(Exit::Clean)
}

/// Writes a config, and sample packs unless there is a `packs` folder already.
pub(super) fn init(folder: &Path) -> Result<Exit, Error> {
    let place = |name: &str| if folder == "." { name.into() } else { folder.join(name) };
    if place(config::DEFAULT_NAME).symlink_metadata().is_ok() {
        return Err(Error::usage(format!(
            "{} exists already, and was left as it is",
            place(config::DEFAULT_NAME).display()
        )));
    }
    let samples = SAMPLES.into_iter().filter(|_| !place("packs").exists());
    let files: Vec<_> = [(config::DEFAULT_NAME, STARTER)]
        .into_iter()
        .chain(samples)
        .map(|(name, text)| (place(name), text))
        .collect();
    output::write_all(files.iter().map(|(path, text)| (&**path, text.as_bytes())))?;
    let written: String = files.iter().map(|(path, _)| format!("wrote {}\n", path.display())).collect();
    print(&format!("{written}Next: puzzlepipe run\n"))
}

pub(super) fn list(registry: &Registry) -> Result<Exit, Error> {
    let mut text = "Formats\n".to_owned();
    for info in registry.formats().map(|format| format.info()) {
        _ = writeln!(text, "  {:<22} {} (.{})", info.name, info.about, info.extensions.join(", ."));
    }
    text += "\nGames\n";
    for info in registry.games().iter().map(|game| game.info) {
        _ = writeln!(text, "  {:<22} {}", info.name, info.about);
        for (flag, values) in
            [("strategy", info.strategies), ("rule", info.rules), ("objective", info.objectives)]
        {
            if !values.is_empty() {
                _ = writeln!(text, "  {:<22}   --{flag} {}", "", values.join("|"));
            }
        }
    }
    text += "\nStages\n";
    registry
        .stages()
        .iter()
        .for_each(|stage| _ = writeln!(text, "  {:<22} {}", stage.info.name, stage.info.about));
    text += "\nDiagnostic codes\n";
    registry.codes().iter().for_each(|code| {
        _ = writeln!(text, "  {:<22} {:<8} {}", code.name, code.severity.to_string(), code.summary)
    });
    print(&text)
}

pub(super) fn explain(name: &str, registry: &Registry) -> Result<Exit, Error> {
    let code = registry.code(name).map_err(Error::usage)?;
    print(&format!(
        "{} ({}): {}\n\n{}\n\n{}\n",
        code.name, code.severity, code.summary, code.explanation, code.help
    ))
}

pub(super) fn schema(of: SchemaOf, registry: &Registry) -> Result<Exit, Error> {
    let schema = match of {
        SchemaOf::Config => config::schema(registry),
        SchemaOf::Pack => puzzlepipe_formats::model_schema(registry).to_value(),
        SchemaOf::Report => report::json::schema(),
    };
    print(&format!("{schema:#}\n"))
}

pub(super) fn completions(shell: clap_complete::Shell) -> Result<Exit, Error> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "puzzlepipe", &mut script);
    print(&String::from_utf8_lossy(&script))
}

pub(super) fn man(folder: &Path) -> Result<Exit, Error> {
    std::fs::create_dir_all(folder)
        .and_then(|()| clap_mangen::generate_to(Cli::command(), folder))
        .map_err(RunError::writing(folder))?;
    Ok(Exit::Clean)
}
