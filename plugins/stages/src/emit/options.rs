//! The options of the `emit` stage.

use std::num::NonZeroUsize;

use puzzlepipe_api::{Context, Encoding, LineEnding, Options, Registry, WriteOptions};
use schemars::JsonSchema;
use serde::Deserialize;

use super::view::Solutions;

/// Writes packs in any format.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[schemars(deny_unknown_fields)]
pub struct Emit {
    /// The format to write from scratch. By default the output's extension decides, and a pack in
    /// that format keeps its own text.
    pub format: Option<String>,
    /// Write in the shape of this file or folder, with its colours.
    pub like: Option<std::path::PathBuf>,
    /// The path, with `{stem}`, `{name}`, `{pack}`, `{dir}`, `{ext}`, `{part}`, `{number}`,
    /// `{level}` or `{title}`; `-` is standard output.
    pub output: String,
    /// Add the levels to the file or the folder at the output path, in its own shape.
    #[serde(default)]
    pub append: bool,
    /// Write only the packs of this game.
    pub game: Option<String>,
    /// Which solutions and pars are written: `stored`, `found` or `missing`.
    #[serde(default)]
    pub solutions: Solutions,
    /// The encoding of text; by default `utf-8`, or that of the file whose text is kept.
    pub encoding: Option<Encoding>,
    /// The line ending; by default `lf`, or that of the file whose text is kept. `run --check`
    /// distinguishes LF from CRLF only if this is set.
    pub line_ending: Option<LineEnding>,
    /// Write a pack even if it has errors, such as an unsolvable level.
    #[serde(default)]
    pub allow_errors: bool,
    /// Overwrite a pack even if data is lost, and let new levels copy the last level's keys.
    #[serde(default)]
    pub force: bool,
    /// Write the other levels of a pack in which some can't be read or written.
    #[serde(default)]
    pub skip_bad_levels: bool,
    /// Replace characters that the format can't hold, instead of refusing.
    #[serde(default)]
    pub substitute: bool,
    /// Write all packs as one.
    #[serde(default)]
    pub join: bool,
    /// The name of the joined pack.
    pub name: Option<String>,
    /// Split each pack into packs of at most this many levels, which `{part}` numbers.
    pub max_levels: Option<NonZeroUsize>,
    /// Write the format's index beside the packs; by default, when there is a file for each pack.
    pub index: Option<bool>,
    /// Options of formats.
    #[serde(flatten)]
    #[schemars(skip)]
    pub options: Options,
}

impl Emit {
    /// The options for writing this stage's files in this run.
    pub fn write_options(&self, context: Context) -> WriteOptions {
        let mut options = WriteOptions::new(context.settings.options.over(&self.options));
        options.encoding = self.encoding.unwrap_or_default();
        options.line_ending = self.line_ending.unwrap_or_default();
        options.substitute = self.substitute;
        options
    }

    /// The value of `solutions` for a front end that was asked to solve: `found`, unless one of
    /// `options` asks for a shorter solution beside the stored one.
    pub fn solutions_when_solved(options: &Options, registry: &Registry) -> &'static str {
        let mut formats = registry.formats();
        if formats.any(|format| format.traits().wants_second_solution(options)) {
            "missing"
        } else {
            "found"
        }
    }
}
