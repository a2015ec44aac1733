//! The `[format.NAME]` tables of a config.

use std::path::{Path, PathBuf};

use puzzlepipe_api::text::quoted;
use puzzlepipe_api::{Access, Host, OptionError, Registry};
use puzzlepipe_formats::{Declaration, OwnFormat};
use puzzlepipe_stages::Seconds;
use schemars::JsonSchema;
use serde::Deserialize;

/// A format of your own.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct FormatTable {
    /// The game that it holds; by default any.
    pub game: Option<String>,
    /// The endings of its files' names, without the dot. The first is used for output.
    #[serde(default)]
    pub extensions: Vec<String>,
    /// A program and its arguments. It is given a file on standard input, and prints the JSON
    /// model.
    pub read: Option<Vec<String>>,
    /// A program and its arguments. It is given the JSON model on standard input, and prints a
    /// file.
    pub write: Option<Vec<String>>,
    /// A Jinja template that writes a file, in place of `write`.
    pub template: Option<PathBuf>,
    /// The longest time for one file. By default a program has 60 s, and a template 10 s.
    pub timeout: Option<Seconds>,
    /// One line for `list`.
    pub about: Option<String>,
}

/// How a job uses the formats of its config.
#[derive(Clone, Copy)]
pub(super) struct Usage<'a> {
    /// The config's folder.
    pub base: &'a Path,
    /// Whether some stage writes with a format. If none does, no writer needs to be allowed.
    pub writes: bool,
    /// The host that it runs on; `None` while the config is only being checked.
    pub host: Option<&'a dyn Host>,
}

fn check_programs(table: &FormatTable, usage: Usage) -> Result<(), OptionError> {
    for (key, command, is_used) in [
        ("read", &table.read, true),
        ("write", &table.write, usage.writes),
    ] {
        match (command.as_deref(), usage.host) {
            (Some([]), _) => {
                return Err(OptionError::new(key, format!("`{key}` names no program")));
            }
            (Some([program, ..]), Some(host)) if is_used => {
                host.check_access(Access::Run(program))
                    .map_err(OptionError::at(key))?;
            }
            _ => {}
        }
    }
    match (&table.read, &table.write, &table.template) {
        (None, None, None) => Err(OptionError::new(
            "",
            "a format needs `read`, `write` or `template`",
        )),
        (_, Some(_), Some(_)) => Err(OptionError::new(
            "template",
            "a format is written by `write` or by `template`, not both",
        )),
        _ => Ok(()),
    }
}

/// The format that a table declares. With a host, its template is checked at once.
pub(super) fn build(
    name: String,
    table: FormatTable,
    registry: &Registry,
    usage: Usage,
) -> Result<OwnFormat, OptionError> {
    if registry.format(&name).is_ok() {
        return Err(OptionError::new(
            "",
            format!(
                "there is a format {} already; choose another name",
                quoted(&name)
            ),
        ));
    }
    let is_plain = |text: &str| {
        !text.is_empty()
            && text
                .chars()
                .all(|c| c.is_alphanumeric() || "-_.".contains(c))
    };
    if !is_plain(&name) {
        return Err(OptionError::new(
            "",
            "a format's name has only letters, digits, `-`, `_` and `.`",
        ));
    }
    check_programs(&table, usage)?;
    let extensions: Vec<String> = table
        .extensions
        .iter()
        .map(|given| given.trim_start_matches(['*', '.']).to_lowercase())
        .collect();
    if let Some(odd) = extensions.iter().find(|extension| !is_plain(extension)) {
        return Err(OptionError::new(
            "extensions",
            format!("{} is not an extension such as `csv`", quoted(odd)),
        ));
    }
    let game = table
        .game
        .map(|game| registry.game(&game))
        .transpose()
        .map_err(|message| OptionError::new("game", message))?;
    let format = OwnFormat::new(Declaration {
        about: table.about.unwrap_or("Declared in the config".to_owned()),
        extensions: if extensions.is_empty() {
            vec![name.clone()]
        } else {
            extensions
        },
        name,
        game: game.map(|game| game.info.name),
        read: table.read,
        write: table.write,
        template: table.template.map(|path| usage.base.join(path)),
        folder: usage.base.to_owned(),
        timeout: table.timeout.map(|timeout| timeout.0),
    });
    if let Some(host) = usage.host.filter(|_| usage.writes) {
        format.check(host).map_err(OptionError::at("template"))?;
    }
    Ok(format)
}
