//! The `[format.NAME]` tables of a config.

use puzzlepipe_api::text::quoted;
use puzzlepipe_api::{Host, OptionError, Registry, Settings};
use puzzlepipe_formats::{Declaration, OwnFormat};

use super::file::FormatTable;

fn check_programs(table: &FormatTable, settings: &Settings) -> Result<(), OptionError> {
    for (key, command) in [("read", &table.read), ("write", &table.write)] {
        match command.as_deref() {
            Some([]) => return Err(OptionError::new(key, format!("`{key}` names no program"))),
            Some([program, ..]) if settings.no_exec => {
                return Err(OptionError::new(
                    key,
                    format!(
                        "this format would run {}, which `--no-exec` forbids",
                        quoted(program)
                    ),
                ));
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
    settings: &Settings,
    host: Option<&dyn Host>,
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
    check_programs(&table, settings)?;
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
        template: table.template.map(|path| settings.base.join(path)),
        folder: settings.base.clone(),
        timeout: table.timeout.map(|timeout| timeout.0),
    });
    if let Some(host) = host {
        format
            .check(host)
            .map_err(|error| OptionError::new("template", error.to_string()))?;
    }
    Ok(format)
}
