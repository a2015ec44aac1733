//! The options of the `emit` stage.

use puzzlepipe_api::{Encoding, LineEnding, WriteOptions};
use schemars::JsonSchema;
use serde::Deserialize;

use super::view::Solutions;

/// Writes packs in any format.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct Emit {
    /// The format; by default that of each input.
    pub format: Option<String>,
    /// The path, with `{stem}`, `{name}`, `{pack}`, `{dir}`, `{ext}`, `{level}` or `{title}`; `-` is standard output.
    pub output: String,
    /// Write only the packs of this game.
    pub game: Option<String>,
    /// Which solutions and pars are written.
    #[serde(default)]
    pub solutions: Solutions,
    /// The encoding of text.
    #[serde(default)]
    pub encoding: Encoding,
    /// The end of each line; `lf` by default. Only if it is set does `run --check` tell LF from CRLF.
    pub line_ending: Option<LineEnding>,
    /// Write a pack even if it has errors, such as an unsolvable level.
    #[serde(default)]
    pub allow_errors: bool,
    /// Write over an input even if something in it is lost by that.
    #[serde(default)]
    pub force: bool,
    /// Write the other levels of a pack in which some can't be read or written.
    #[serde(default)]
    pub skip_bad_levels: bool,
    /// Replace characters that the format can't hold, instead of refusing.
    #[serde(default)]
    pub substitute: bool,
    /// Write kVexed's fifth field.
    #[serde(default)]
    pub kvexed: bool,
    /// Write all packs as one.
    #[serde(default)]
    pub join: bool,
    /// The name of the joined pack.
    pub name: Option<String>,
    /// Write the format's index beside the packs; by default, when there is a file for each pack.
    pub index: Option<bool>,
}

impl Emit {
    pub(super) fn write_options(&self) -> WriteOptions {
        let mut options = WriteOptions::default();
        options.encoding = self.encoding;
        options.line_ending = self.line_ending.unwrap_or_default();
        options.substitute = self.substitute;
        options.kvexed = self.kvexed;
        options
    }
}
