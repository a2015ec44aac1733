//! A layout: a format of one's own that only tells a built-in one how to read.

use std::sync::Arc;

use puzzlepipe_api::text::{quoted, unknown};
use puzzlepipe_api::{
    Editor, Format, FormatInfo, OptionError, OptionValue, Options, Output, Pack, PluginOption,
    ReadOptions, Registry, Scope, SharedOption, Source, codes,
};

use crate::document::{Document, Kind, Node};
use crate::layout::{FROM_LAYOUT, Path, PathError, Paths, Step, paths_under};
use crate::rank::claim;

/// This many levels tell whether a file has the shape of a layout.
const MAX_SNIFFED: usize = 100;

/// For each game whose puzzles can stand in a document: the format that reads those, and the keys of a
/// layout that take a path. The first leads to the puzzle.
const DOCUMENT_FORMATS: [(&str, &str, &[&str]); 2] = [
    (
        "ballsort",
        "ballsort",
        &[
            "tubes",
            "levels",
            "colour",
            "title",
            "par",
            "solution",
            "capacity",
            "rule",
            "empty",
            "covered",
            "bought",
            "opens-after",
            "only",
            "whole-run",
        ],
    ),
    (
        "vexed",
        "vexed-json",
        &["board", "levels", "title", "par", "solution"],
    ),
];

/// What is wrong with a layout.
#[derive(Debug, thiserror::Error)]
pub enum LayoutError {
    /// It does not say what reads it.
    #[error(
        "a format needs `read`, `write` or `template`, or else it is a layout and needs `game` or `from`"
    )]
    NoFormat,
    /// The value of a key is wrong.
    #[error("{cause}")]
    Value {
        /// That key.
        key: String,
        /// What is wrong with its value.
        cause: String,
    },
    /// A key is unknown.
    #[error("{cause}")]
    Key {
        /// That key.
        key: String,
        /// The nearest keys that there are.
        cause: String,
    },
}

/// A built-in format with the options of a layout.
pub struct LayoutFormat {
    declared: super::Declaration,
    inner: Arc<dyn Format>,
    options: Options,
    /// The key that leads to its puzzles, if it reads documents.
    puzzle_key: Option<&'static str>,
}

fn check(
    key: &str,
    value: &OptionValue,
    path_keys: &[&'static str],
    options: &[PluginOption],
) -> Result<(), LayoutError> {
    let bad_value = |cause: String| LayoutError::Value {
        key: key.to_owned(),
        cause,
    };
    let option = options.iter().find(|option| option.name == key);
    match (value, path_keys.contains(&key), option) {
        (OptionValue::Text(text), true, option) if text.starts_with('$') || option.is_none() => {
            text.parse::<Paths>()
                .map(drop)
                .map_err(|error: PathError| bad_value(error.to_string()))
        }
        (_, _, Some(option)) => SharedOption::alone(*option)
            .check(value)
            .map_err(|error: OptionError| bad_value(error.message)),
        (_, true, None) => Err(bad_value(format!(
            "`{key}` must be a path such as `$.{key}`"
        ))),
        (_, false, None) => {
            let of_any_format = [
                "game",
                "from",
                "extensions",
                "about",
                "read",
                "write",
                "template",
            ];
            let mut known: Vec<&str> = of_any_format
                .into_iter()
                .chain(path_keys.iter().copied())
                .collect();
            known.extend(
                options
                    .iter()
                    .map(|option| option.name)
                    .filter(|name| !path_keys.contains(name)),
            );
            Err(LayoutError::Key {
                key: key.to_owned(),
                cause: unknown("key", key, known),
            })
        }
    }
}

impl LayoutFormat {
    /// The layout that `declared` and `options` describe. It is read by the format `from`, or else by the
    /// one for its game's documents.
    pub fn new(
        declared: super::Declaration,
        from: Option<&str>,
        options: Options,
        registry: &Registry,
    ) -> Result<Self, LayoutError> {
        let of_game = DOCUMENT_FORMATS
            .iter()
            .find(|(game, ..)| Some(*game) == declared.game);
        let bad_from = |cause| LayoutError::Value {
            key: "from".to_owned(),
            cause,
        };
        let inner = registry
            .shared_format(
                from.or(of_game.map(|(_, format, _)| *format))
                    .ok_or(LayoutError::NoFormat)?,
            )
            .map_err(bad_from)?;
        let name = inner.name();
        let game = inner.game();
        if !inner.traits().reads
            || inner.hosted().is_some()
            || game.is_some() && declared.game.is_some() && game != declared.game
        {
            return Err(bad_from(format!(
                "{} can't read the files of this layout",
                quoted(name)
            )));
        }
        let path_keys = DOCUMENT_FORMATS
            .iter()
            .find(|(_, format, _)| *format == name)
            .map_or(&[][..], |(.., keys)| keys);
        let of_game = game
            .and_then(|game| registry.game(game).ok())
            .map_or(&[][..], |game| game.options);
        let known = inner
            .options()
            .iter()
            .chain(of_game)
            .filter(|option| [Scope::Reading, Scope::Playing].contains(&option.scope));
        let known: Vec<PluginOption> = known.copied().collect();
        for (key, value) in options.iter() {
            check(key, value, path_keys, &known)?;
        }
        Ok(Self {
            declared: super::Declaration { game, ..declared },
            inner,
            options: options.with(FROM_LAYOUT, true),
            puzzle_key: path_keys.first().copied(),
        })
    }

    fn comes_near(&self, source: &Source) -> bool {
        self.inner.sniff(source) > 0 || self.inner.resembles(source) > 0
    }

    /// Whether a document has something where the layout looks for a puzzle.
    fn finds_a_puzzle(&self, source: &Source, key: &str) -> Option<bool> {
        let options = ReadOptions::new(self.options.clone());
        let puzzle = paths_under(key, &options)?;
        let to_levels = paths_under("levels", &options).unwrap_or(Path::default().into());
        let document = Document::sniffed(source)?;
        let values = document.values().take(MAX_SNIFFED);
        let levels: Vec<Node> = values
            .flat_map(|value| to_levels.select(&value, MAX_SNIFFED))
            .collect();
        let has_puzzle = |level: &&Node| {
            puzzle
                .first(level)
                .is_some_and(|found| found.kind != Kind::Bool)
        };
        let found = levels.iter().filter(has_puzzle).count();
        let has_key = |path: &Path| path.0.iter().any(|step| *step != Step::Any);
        if to_levels.0.iter().chain(&puzzle.0).any(has_key) {
            return Some(found > 0);
        }
        // Paths without a key match something in nearly any document.
        Some(2 * found > levels.len() && self.comes_near(source))
    }
}

impl Format for LayoutFormat {
    fn info(&self) -> &'static FormatInfo {
        self.inner.info()
    }

    super::as_declared!();

    /// A file with its extension is its own, unless it is plainly about something else.
    fn sniff(&self, source: &Source) -> u8 {
        let is_own = self.has_extension_of(source.path())
            && self
                .puzzle_key
                .and_then(|key| self.finds_a_puzzle(source, key))
                .unwrap_or_else(|| self.comes_near(source));
        if is_own { claim::OWN_EXTENSION } else { 0 }
    }

    fn read(&self, source: &Source, options: &ReadOptions, registry: &Registry, pack: &mut Pack) {
        pack.read_options = options.over(&self.options);
        pack.origin = self.inner.game().map(|_| self.inner.name().to_owned());
        self.inner
            .read(source, &pack.read_options.clone(), registry, pack);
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
