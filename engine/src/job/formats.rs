//! The `[format.NAME]` tables of a config.

use std::path::{Path, PathBuf};

use puzzlepipe_api::layout::LayoutTable;
use puzzlepipe_api::text::{quoted, unknown};
use puzzlepipe_api::{Access, Host, OptionError, Registry};
use puzzlepipe_formats::{Declaration, LayoutError, LayoutFormat, OwnFormat};
use puzzlepipe_stages::Seconds;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::error::Mistake;

/// A format of your own. A table that names no program and no template is a layout.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct FormatTable {
    /// The game that the format holds; by default any.
    pub game: Option<String>,
    /// Globs from the config's folder. A file that matches is always read by this format.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub files: Vec<String>,
    /// The file extensions, without the dot. The first is used for output.
    #[serde(default)]
    pub extensions: Vec<String>,
    /// The reader: a program and its arguments. It gets a file on standard input, and prints the
    /// JSON model.
    pub read: Option<Vec<String>>,
    /// The writer: a program and its arguments. It gets the JSON model on standard input, and
    /// prints a file.
    pub write: Option<Vec<String>>,
    /// A Jinja template that writes a file, in place of `write`.
    pub template: Option<PathBuf>,
    /// The time limit for one file. By default a program has 60 s, and a template 10 s.
    #[serde(skip_serializing)]
    pub timeout: Option<Seconds>,
    /// One line for `list`.
    pub about: Option<String>,
    /// For a layout, the format that reads its files; by default that for its game's documents.
    pub from: Option<String>,
    /// For a layout, its paths such as `levels` and `tubes`, and any reading option.
    #[serde(flatten)]
    pub layout: LayoutTable,
}

impl FormatTable {
    /// Whether the table names no program and no template.
    pub fn is_layout(&self) -> bool {
        self.read.is_none() && self.write.is_none() && self.template.is_none()
    }

    fn layout_with_dashes(&self) -> LayoutTable {
        self.layout
            .iter()
            .map(|(key, value)| (key.replace('_', "-"), value.clone()))
            .collect()
    }
}

impl From<LayoutError> for Mistake {
    fn from(error: LayoutError) -> Self {
        match error {
            LayoutError::Key { key, cause } => Self::in_key(&key, cause),
            LayoutError::Value { key, cause } => Self::new(cause).within([&key]),
            LayoutError::NoFormat => Self::new(error.to_string()),
        }
    }
}

/// How a job uses the formats of its config.
#[derive(Clone, Copy)]
pub(super) struct Usage<'a> {
    /// The config's folder.
    pub base: &'a Path,
    /// Whether some stage writes with a format. If none does, no writer needs to be allowed.
    pub writes: bool,
    /// The host that the job runs on, or `None` while the config is only being checked.
    pub host: Option<&'a dyn Host>,
    /// Whether a program or a template is checked only once the run needs it.
    pub is_lazy: bool,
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
            (Some([program, ..]), Some(host)) if is_used && !usage.is_lazy => {
                host.check_access(Access::Run(program))
                    .map_err(OptionError::at(key))?;
            }
            _ => {}
        }
    }
    match (&table.read, &table.write, &table.template) {
        (_, Some(_), Some(_)) => Err(OptionError::new(
            "template",
            "a format is written by `write` or by `template`, not both",
        )),
        _ => Ok(()),
    }
}

/// `registry` with the format that a table declares. With a host, its template is checked at once.
pub(super) fn add(
    name: &str,
    table: &FormatTable,
    registry: Registry,
    usage: Usage,
) -> Result<Registry, Mistake> {
    let declared = declaration(name.to_owned(), table.clone(), &registry, usage)?;
    if let Some(glob) = declared.invalid_glob() {
        return Err(OptionError::new(
            "files",
            format!("{} is not a glob such as `levels/*.json`", quoted(glob)),
        )
        .into());
    }
    if table.is_layout() {
        let layout = LayoutFormat::new(
            declared,
            table.from.as_deref(),
            table.layout_with_dashes(),
            &registry,
        )?;
        return Ok(registry.with_format(layout));
    }
    // The app runs no program, and the templates would be a tenth of its module.
    if cfg!(all(target_family = "wasm", not(feature = "configs"))) {
        return Err(Mistake::new(
            "a format with a program or a template needs the command line",
        ));
    }
    if let Some(key) = table
        .layout
        .keys()
        .next()
        .map(String::as_str)
        .or(table.from.as_ref().map(|_| "from"))
    {
        return Err(Mistake::in_key(
            key,
            unknown(
                "key",
                key,
                [
                    "game",
                    "files",
                    "extensions",
                    "read",
                    "write",
                    "template",
                    "timeout",
                    "about",
                ],
            ),
        ));
    }
    let format = OwnFormat::new(declared);
    if let Some(host) = usage.host.filter(|_| usage.writes && !usage.is_lazy) {
        format.check(host).map_err(OptionError::at("template"))?;
    }
    Ok(registry.with_format(format))
}

fn declaration(
    name: String,
    table: FormatTable,
    registry: &Registry,
    usage: Usage,
) -> Result<Declaration, OptionError> {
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
    Ok(Declaration {
        about: table.about.unwrap_or("Declared in the config".to_owned()),
        extensions: if extensions.is_empty() {
            vec![name.clone()]
        } else {
            extensions
        },
        name,
        files: table.files,
        resolved_folder: usage
            .host
            .map(|host| host.resolve(&usage.base.join(".")))
            .unwrap_or_default(),
        game: game.map(|game| game.info.name),
        read: table.read,
        write: table.write,
        template: table.template.map(|path| usage.base.join(path)),
        folder: usage.base.to_owned(),
        timeout: table.timeout.map(|timeout| timeout.0),
    })
}
