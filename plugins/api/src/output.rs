//! What a writer is given, and what it makes.

use schemars::JsonSchema;
use serde::Deserialize;

use crate::text::{is_control, quoted};
use crate::{
    Cancel, Diagnostic, Encoding, Level, MemoryPool, OptionValue, OptionValues, Options, codes,
};

/// How lines end.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[schemars(transform = line_ending_aliases)]
pub enum LineEnding {
    /// As on Unix.
    #[default]
    #[serde(alias = "LF")]
    Lf,
    /// As on Windows.
    #[serde(alias = "CRLF")]
    Crlf,
    /// As on the classic Mac.
    #[serde(alias = "CR")]
    Cr,
}

/// The options for writing a pack. A format gets its own from here through
/// [`OptionValues`](crate::OptionValues).
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct WriteOptions {
    /// The encoding of text.
    pub encoding: Encoding,
    /// The end of each line.
    pub line_ending: LineEnding,
    /// Replace characters that the format can't hold, instead of refusing.
    pub substitute: bool,
    pub(super) values: Options,
}

impl WriteOptions {
    /// The options for writing with these values, in UTF-8 with LF.
    pub fn new(values: Options) -> Self {
        Self {
            values,
            ..Self::default()
        }
    }
}

impl OptionValues for WriteOptions {
    fn given(&self, name: &str) -> Option<OptionValue> {
        self.values.given(name)
    }
}

/// The result of a writer: text with LF line endings or else bytes, and diagnostics.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Output {
    /// The options for writing.
    pub options: WriteOptions,
    /// The file, if it is text.
    pub text: String,
    /// The file, if it is binary.
    pub binary: Option<Vec<u8>>,
    /// Diagnostics, each with the [`Level::index`] that it is about. An `unwritable` one stops the
    /// write.
    pub diagnostics: Vec<(Option<u32>, Diagnostic)>,
    /// What is left of the run's memory.
    pub memory: MemoryPool,
    /// A slow writer should stop once this is set.
    pub cancel: Cancel,
}

impl Output {
    /// An empty output.
    pub fn new(options: WriteOptions) -> Self {
        Self {
            options,
            ..Self::default()
        }
    }

    /// Records a diagnostic about a level, or about the pack.
    pub fn report(&mut self, level: Option<&Level>, diagnostic: Diagnostic) {
        self.diagnostics
            .push((level.map(|level| level.index), diagnostic));
    }

    /// Records that a level can't be written.
    pub fn refuse(&mut self, level: &Level, reason: impl Into<Box<str>>) {
        self.report(Some(level), codes::UNWRITABLE.says(reason));
    }

    /// Records that something was left out or changed, once for the pack.
    pub fn dropped(&mut self, message: impl Into<Box<str>>) {
        let warning = (None, codes::DATA_DROPPED.says(message));
        if !self.diagnostics.contains(&warning) {
            self.diagnostics.push(warning);
        }
    }

    /// Makes a user's text safe for one field of a line.
    ///
    /// A control character, a character in `reserved` (each paired with its replacement) or a
    /// character that the encoding lacks is refused. It is replaced instead if the user allows
    /// that.
    pub fn field(
        &mut self,
        level: Option<&Level>,
        what: &str,
        text: &str,
        reserved: &[(char, char)],
    ) -> String {
        let encoding = self.options.encoding;
        let stand_in = |c: char| match reserved.iter().find(|pair| pair.0 == c) {
            Some(pair) => Some(pair.1),
            None if is_control(c) && c != '\t' => Some(' '),
            None if c.is_ascii() || encoding != Encoding::Windows1252 => None,
            None => encoding
                .encode(c.encode_utf8(&mut [0; 4]))
                .is_none()
                .then_some('?'),
        };
        let given = text;
        // Readers also trim a byte-order mark, which concatenating files leaves behind.
        let is_space = |c: char| c.is_whitespace() || c == '\u{feff}';
        let text = text.trim_matches(is_space);
        if text != given {
            self.dropped(format!("spaces around a {what} were dropped"));
        }
        let Some(bad) = text.chars().find(|&c| stand_in(c).is_some()) else {
            return text.to_owned();
        };
        if self.options.substitute {
            self.dropped(format!(
                "characters that the output can't hold in a {what} were replaced"
            ));
        } else {
            let message = format!(
                "the {what} {} has {}, which the output can't hold; change it, or pass `--substitute` to replace it",
                quoted(text),
                quoted(&bad.to_string()),
            );
            let span = level.and_then(|level| level.spans.title.filter(|_| what == "title"));
            self.report(level, codes::UNWRITABLE.says(message).at(span));
        }
        text.chars()
            .map(|c| stand_in(c).unwrap_or(c))
            .collect::<String>()
            .trim_matches(is_space)
            .to_owned()
    }

    /// The bytes of the file, or `None` if the encoding lacks a character.
    pub fn bytes(&self) -> Option<Vec<u8>> {
        if let Some(bytes) = &self.binary {
            return Some(bytes.clone());
        }
        let encode = |text: &str| {
            self.options
                .encoding
                .encode(text)
                .map(|bytes| bytes.into_owned())
        };
        match self.options.line_ending {
            LineEnding::Lf => encode(&self.text),
            LineEnding::Crlf => encode(&self.text.replace('\n', "\r\n")),
            LineEnding::Cr => encode(&self.text.replace('\n', "\r")),
        }
    }
}

fn line_ending_aliases(schema: &mut schemars::Schema) {
    crate::aliases(&[("LF", "lf"), ("CRLF", "crlf"), ("CR", "cr")])(schema);
}
