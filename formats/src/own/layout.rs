//! A layout in a config: a named format that configures how a registered format reads some files.

use std::path::Path;
use std::sync::Arc;

use puzzlepipe_api::layout::LayoutTable;
use puzzlepipe_api::text::{PathText, quoted, unknown};
use puzzlepipe_api::{
    AnyLayout, Editor, Format, FormatInfo, OptionValue, Options, Output, Pack, PluginOption,
    ReadOptions, Registry, Scope, SharedOption, Source, codes,
};
use serde_json::Value;

use crate::rank::claim;

/// What is wrong with a layout.
#[derive(Debug, thiserror::Error)]
pub enum LayoutError {
    /// The layout names neither a game nor a format.
    #[error(
        "a format needs `read`, `write` or `template`, or else it is a layout and needs `game` or `from`"
    )]
    NoFormat,
    /// The value of a key is wrong.
    #[error("{cause}")]
    Value {
        /// The name of the key.
        key: String,
        /// What is wrong with its value.
        cause: String,
    },
    /// A key is unknown.
    #[error("{cause}")]
    Key {
        /// The name of the key.
        key: String,
        /// A message that lists the most similar known keys.
        cause: String,
    },
}

impl LayoutError {
    fn value(key: &str, cause: impl ToString) -> Self {
        Self::Value {
            key: key.to_owned(),
            cause: cause.to_string(),
        }
    }
}

/// A registered format with a layout from the config.
pub struct LayoutFormat {
    declared: super::Declaration,
    inner: Arc<dyn Format>,
    /// The typed layout, if the inner format has one.
    layout: Option<AnyLayout>,
    /// The keys that are only reading options.
    options: Options,
}

/// The format `from`, or else the one that reads the documents of `game`.
fn inner_format(
    game: Option<&str>,
    from: Option<&str>,
    registry: &Registry,
) -> Result<Arc<dyn Format>, LayoutError> {
    let of_game = registry
        .formats()
        .find(|format| game.is_some() && format.game() == game && format.layouts().is_some());
    let name = from
        .or(of_game.map(Format::name))
        .ok_or(LayoutError::NoFormat)?;
    let inner = registry
        .shared_format(name)
        .map_err(|cause| LayoutError::value("from", cause))?;
    if !inner.traits().reads
        || inner.hosted().is_some()
        || inner
            .game()
            .zip(game)
            .is_some_and(|(own, wanted)| own != wanted)
    {
        return Err(LayoutError::value(
            "from",
            format!(
                "{} can't read the files of this layout",
                quoted(inner.name())
            ),
        ));
    }
    Ok(inner)
}

impl LayoutFormat {
    /// Creates the layout that `declared` and `table` describe. Its files are read by the format
    /// `from`, or else by the document format of its game.
    pub fn new(
        declared: super::Declaration,
        from: Option<&str>,
        table: LayoutTable,
        registry: &Registry,
    ) -> Result<Self, LayoutError> {
        let inner = inner_format(declared.game, from, registry)?;
        let of_game = inner
            .game()
            .and_then(|game| registry.game(game).ok())
            .map_or(&[][..], |game| game.options);
        let known_options = inner
            .options()
            .iter()
            .chain(of_game)
            .filter(|option| [Scope::Reading, Scope::Playing].contains(&option.scope));
        let typed_keys = inner
            .layouts()
            .map(|layouts| layouts.keys())
            .unwrap_or_default();

        let mut typed = LayoutTable::new();
        let mut options = Options::new();
        for (key, mut value) in table {
            let is_typed = typed_keys.iter().any(|(known, _)| *known == key);
            let is_path = is_typed
                && (value.is_array() || value.as_str().is_some_and(|text| text.starts_with('$')));
            if let Some(option) = known_options
                .clone()
                .find(|option| option.name == key && !is_path)
            {
                let given = checked(option, &value)?;
                if option.kind == puzzlepipe_api::OptionKind::Text && value.is_number() {
                    value = value.to_string().into();
                }
                options = if is_typed {
                    options
                } else {
                    options.with(&key, given)
                };
            } else if !is_typed {
                let of_any_format = [
                    "game",
                    "from",
                    "files",
                    "extensions",
                    "about",
                    "read",
                    "write",
                    "template",
                ];
                let mut known: Vec<&str> = of_any_format
                    .into_iter()
                    .chain(typed_keys.iter().map(|(key, _)| &**key))
                    .collect();
                known.extend(
                    known_options
                        .map(|option| option.name)
                        .filter(|name| typed_keys.iter().all(|(key, _)| key != name)),
                );
                return Err(LayoutError::Key {
                    cause: unknown("key", &key, known),
                    key,
                });
            }
            if let Some(layouts) = inner.layouts().filter(|_| is_typed) {
                // Each key is tried alone, since an error in a flattened struct does not name its key.
                layouts
                    .parse(LayoutTable::from_iter([(key.clone(), value.clone())]))
                    .map_err(|error| LayoutError::value(&key, error))?;
                typed.insert(key, value);
            }
        }
        let layout = inner
            .layouts()
            .map(|layouts| layouts.parse(typed))
            .transpose()
            .map_err(|error| LayoutError::value("game", error))?;
        Ok(Self {
            declared: super::Declaration {
                game: inner.game(),
                ..declared
            },
            inner,
            layout,
            options,
        })
    }
}

fn checked(option: &PluginOption, value: &Value) -> Result<OptionValue, LayoutError> {
    let value = serde_json::from_value(value.clone())
        .map_err(|error| LayoutError::value(option.name, error))?;
    SharedOption::alone(*option)
        .check(&value)
        .map_err(|error| LayoutError::value(option.name, error.message))?;
    Ok(value)
}

impl Format for LayoutFormat {
    fn info(&self) -> &'static FormatInfo {
        self.inner.info()
    }

    super::as_declared!();

    /// Claims a file that has one of the layout's extensions, unless the file clearly holds
    /// something else.
    fn sniff(&self, source: &Source) -> u8 {
        let finds_a_puzzle = || {
            self.inner
                .layouts()?
                .finds_a_puzzle(self.layout.as_ref()?, source)
        };
        let comes_near = || self.inner.sniff(source) > 0 || self.inner.resembles(source) > 0;
        let is_own =
            self.has_extension_of(source.path()) && finds_a_puzzle().unwrap_or_else(comes_near);
        if is_own { claim::OWN_EXTENSION } else { 0 }
    }

    fn layouts(&self) -> Option<&dyn puzzlepipe_api::layout::Layouts> {
        self.inner.layouts()
    }

    fn read(&self, source: &Source, options: &ReadOptions, registry: &Registry, pack: &mut Pack) {
        let mut options = options.over(&self.options);
        options.is_declared = true;
        options.declared = self.layout.clone();
        pack.origin = self.inner.game().map(|_| self.inner.name().to_owned());
        self.inner.read(source, &options, registry, pack);
        pack.read_options = options;
    }

    fn write(&self, _: &Pack, out: &mut Output) {
        let message = format!(
            "the layout `{}` writes only into a file that has its shape; name one with `--like`",
            self.name()
        );
        out.report(None, codes::UNWRITABLE.says(message));
    }

    fn editor<'a>(&self, pack: &'a Pack) -> Box<dyn Editor + 'a> {
        self.inner.editor(pack)
    }
}

impl super::Declaration {
    /// Whether one of the globs under `files` matches `path`.
    pub(super) fn names(&self, path: &Path) -> bool {
        let matches = |glob: &String| {
            let mut folder = &*self.resolved_folder;
            let mut glob = glob.trim_start_matches("./");
            while let Some((parent, rest)) = folder.parent().zip(glob.strip_prefix("../")) {
                (folder, glob) = (parent, rest);
            }
            let below = if Path::new(glob).is_absolute() {
                Ok(path)
            } else {
                path.strip_prefix(folder)
            };
            below.is_ok_and(|below| {
                fast_glob::glob_match(glob.to_lowercase(), below.portable().to_lowercase())
            })
        };
        self.files.iter().any(matches)
    }

    /// The first entry of `files` that is not a valid glob.
    pub fn invalid_glob(&self) -> Option<&str> {
        // Alternatives in braces multiply, and each combination may be tried.
        const MAX_COMMAS: usize = 16;
        let is_valid = |glob: &str| {
            fast_glob::validate(glob).is_ok()
                && !glob.starts_with('!')
                && glob.matches(',').count() <= MAX_COMMAS
        };
        self.files
            .iter()
            .map(String::as_str)
            .find(|glob| !is_valid(glob))
    }
}
