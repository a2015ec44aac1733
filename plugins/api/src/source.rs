//! An input file: its bytes as text, and places in that text.

use std::any::Any;
use std::borrow::Cow;
use std::num::NonZeroU32;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use yore::code_pages::CP1252;

use crate::text::PathText;
use crate::{Cancel, MemoryPool};

/// The largest file that is read.
pub const MAX_FILE_BYTES: u64 = 256 << 20;

/// A range of bytes in a [`Source`]'s text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Span {
    start: u32,
    /// The end plus one. It is never 0, so an `Option<Span>` takes no extra memory, and a level has
    /// six of those.
    end_plus_one: NonZeroU32,
}

impl Span {
    /// The span of these bytes.
    pub fn new(range: Range<usize>) -> Self {
        Self {
            start: range.start as u32,
            end_plus_one: NonZeroU32::MIN.saturating_add(range.end as u32),
        }
    }

    /// The span of `part`, which must be a slice of `whole`.
    pub fn of(part: &str, whole: &str) -> Self {
        let start = part
            .as_ptr()
            .addr()
            .wrapping_sub(whole.as_ptr().addr())
            .min(whole.len());
        Self::new(start..(start + part.len()).min(whole.len()))
    }

    /// The span as a range of bytes.
    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end_plus_one.get() as usize - 1
    }

    /// The part of this span that `inner` covers, counted from this span's start. Without `inner`,
    /// the whole span.
    pub fn narrow(self, inner: Option<Span>) -> Self {
        let shift = |offset: usize| (self.range().start + offset).min(self.range().end);
        inner.map_or(self, |inner| {
            Self::new(shift(inner.range().start)..shift(inner.range().end))
        })
    }
}

/// A place in a file, with lines and characters counted from 1.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Location {
    /// The line.
    pub line: u32,
    /// The first character.
    pub column: u32,
    /// The character after the last, on the same line.
    pub end_column: u32,
    /// The text of the line, or of a long line the part around the place.
    pub excerpt: String,
    /// The column at which the excerpt starts.
    pub excerpt_column: u32,
    /// The file, if it is not the pack's own.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
}

/// How text is stored as bytes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[schemars(transform = encoding_aliases)]
pub enum Encoding {
    /// UTF-8.
    #[default]
    #[serde(rename = "utf-8", alias = "utf8", alias = "UTF-8")]
    Utf8,
    /// UTF-8 after a byte-order mark.
    #[serde(rename = "utf-8-bom")]
    Utf8Bom,
    /// Little-endian UTF-16 after a byte-order mark.
    #[serde(rename = "utf-16le", alias = "utf-16")]
    Utf16Le,
    /// Big-endian UTF-16 after a byte-order mark.
    #[serde(rename = "utf-16be")]
    Utf16Be,
    /// Windows-1252.
    #[serde(rename = "windows-1252", alias = "cp1252", alias = "Windows-1252")]
    Windows1252,
}

impl Encoding {
    /// The bytes of `text`, or `None` if this encoding lacks one of its characters.
    pub fn encode(self, text: &str) -> Option<Cow<'_, [u8]>> {
        let units = || "\u{feff}".encode_utf16().chain(text.encode_utf16());
        Some(match self {
            Self::Utf8 => text.as_bytes().into(),
            Self::Utf8Bom => ["\u{feff}", text].concat().into_bytes().into(),
            Self::Utf16Le => units().flat_map(u16::to_le_bytes).collect(),
            Self::Utf16Be => units().flat_map(u16::to_be_bytes).collect(),
            Self::Windows1252 => CP1252.encode(text).ok()?,
        })
    }
}

/// One input.
#[derive(Debug)]
pub struct Source {
    path: PathBuf,
    content: Content,
    index: OnceLock<Index>,
    /// For a folder that is taken as one pack: its files, each with the offset of its text.
    parts: Vec<(usize, Arc<Source>)>,
    parsed: Mutex<Option<Box<dyn Any + Send>>>,
    memory: MemoryPool,
    cancel: Cancel,
}

#[derive(Debug)]
enum Content {
    Text(String, Encoding),
    Binary(Vec<u8>),
}

/// Makes [`Source::locate`] quick however long the file or its lines.
#[derive(Debug)]
struct Index {
    line_starts: Vec<u32>,
    chars_before_block: Vec<u32>,
}

const BLOCK: usize = 256;

fn count_chars(bytes: &[u8]) -> u32 {
    bytes.iter().filter(|&&byte| byte & 0xc0 != 0x80).count() as u32
}

fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Option<String> {
    let (pairs, []) = bytes.as_chunks() else {
        return None;
    };
    char::decode_utf16(pairs.iter().copied().map(unit))
        .map(Result::ok)
        .collect()
}

fn decode(bytes: Vec<u8>) -> Content {
    let marked = match &bytes[..] {
        [0xef, 0xbb, 0xbf, rest @ ..] => {
            Some((String::from_utf8(rest.into()).ok(), Encoding::Utf8Bom))
        }
        [0xff, 0xfe, rest @ ..] => Some((utf16(rest, u16::from_le_bytes), Encoding::Utf16Le)),
        [0xfe, 0xff, rest @ ..] => Some((utf16(rest, u16::from_be_bytes), Encoding::Utf16Be)),
        _ => None,
    };
    if let Some((text, encoding)) = marked {
        return text.map_or(Content::Binary(bytes), |text| Content::Text(text, encoding));
    }
    // One stray NUL is damage in a text file, and is reported at its line.
    if bytes.iter().take(256).filter(|&&byte| byte == 0).count() > 2 {
        return Content::Binary(bytes);
    }
    match String::from_utf8(bytes) {
        Ok(text) => Content::Text(text, Encoding::Utf8),
        Err(error) => {
            let text = CP1252.decode(error.as_bytes());
            Content::Text(text.into_owned(), Encoding::Windows1252)
        }
    }
}

impl Source {
    /// Decodes `bytes` by their byte-order mark, else as UTF-8, else as Windows-1252.
    pub fn new(path: impl Into<PathBuf>, bytes: impl Into<Vec<u8>>) -> Self {
        Self {
            path: path.into(),
            content: decode(bytes.into()),
            index: OnceLock::new(),
            parts: Vec::new(),
            parsed: Mutex::default(),
            memory: MemoryPool::default(),
            cancel: Cancel::default(),
        }
    }

    /// Makes the parsers of this source take their memory from `memory`, and stop once `cancel` is
    /// set.
    pub fn within(self, memory: MemoryPool, cancel: Cancel) -> Self {
        Self {
            memory,
            cancel,
            ..self
        }
    }

    /// The pool that a parser takes its memory from.
    pub fn memory(&self) -> &MemoryPool {
        &self.memory
    }

    /// The flag at which a slow parser should stop.
    pub fn cancel(&self) -> &Cancel {
        &self.cancel
    }

    /// Calls `parse` and caches the result until [`Source::forget_parsed`], so that sniffing and
    /// reading a file parse it only once.
    pub fn parsed<T: Clone + Send + 'static>(&self, parse: impl FnOnce() -> T) -> T {
        let mut kept = self.parsed.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(parsed) = kept.as_ref().and_then(|kept| kept.downcast_ref::<T>()) {
            return parsed.clone();
        }
        let parsed = parse();
        *kept = Some(Box::new(parsed.clone()));
        parsed
    }

    /// Frees the result that [`Source::parsed`] has cached.
    pub fn forget_parsed(&self) {
        *self.parsed.lock().unwrap_or_else(PoisonError::into_inner) = None;
    }

    /// Concatenates the texts of `files` into one source, under the path of their folder.
    #[doc(hidden)]
    pub fn joined(folder: impl Into<PathBuf>, files: impl Iterator<Item = Arc<Self>>) -> Self {
        let mut text = String::new();
        let mut parts = Vec::new();
        for file in files {
            let start = text.len();
            text.extend([file.text(), "\n"]);
            parts.push((start, file));
        }
        Self {
            content: Content::Text(text, Encoding::Utf8),
            parts,
            ..Self::new(folder, "")
        }
    }

    /// The files that this source was joined from, each with the offset of its text. The list is
    /// empty for a single file.
    #[doc(hidden)]
    pub fn parts(&self) -> &[(usize, Arc<Self>)] {
        &self.parts
    }

    /// The path as the user gave it; `-` for standard input.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The file name without its extension.
    pub fn stem(&self) -> Cow<'_, str> {
        match self.path.file_stem() {
            Some(stem) if stem != "-" => stem.to_string_lossy(),
            _ => "stdin".into(),
        }
    }

    /// The extension of the file's name, in lower case.
    pub fn extension(&self) -> String {
        self.path
            .extension()
            .unwrap_or_default()
            .to_string_lossy()
            .to_lowercase()
    }

    /// The text, without a byte-order mark or DOS end-of-file mark. Empty for a binary file.
    pub fn text(&self) -> &str {
        match &self.content {
            Content::Text(text, _) => {
                let tail = text.trim_end_matches(['\u{1a}', '\r', '\n']).len();
                &text[..text[tail..]
                    .find('\u{1a}')
                    .map_or(text.len(), |mark| tail + mark)]
            }
            Content::Binary(_) => "",
        }
    }

    /// The complete text and its encoding. Together they reproduce the file's bytes.
    pub fn decoded(&self) -> Option<(&str, Encoding)> {
        match &self.content {
            Content::Text(text, encoding) => Some((text, *encoding)),
            Content::Binary(_) => None,
        }
    }

    /// The bytes of a file that is not text.
    pub fn binary(&self) -> Option<&[u8]> {
        match &self.content {
            Content::Text(..) => None,
            Content::Binary(bytes) => Some(bytes),
        }
    }

    /// Whether the file holds nothing but white space.
    pub fn is_empty(&self) -> bool {
        self.binary().is_none() && self.text().trim().is_empty()
    }

    /// How the text was stored.
    pub fn encoding(&self) -> Option<Encoding> {
        self.decoded().map(|(_, encoding)| encoding)
    }

    /// The file's original bytes.
    pub fn bytes(&self) -> Option<Cow<'_, [u8]>> {
        self.binary()
            .map(Cow::from)
            .or_else(|| self.edited(Vec::new()).map(Cow::from))
    }

    /// The file's bytes with some spans replaced and every other byte as it was.
    pub fn edited(&self, edits: Vec<crate::Edit>) -> Option<Vec<u8>> {
        let Content::Text(text, encoding) = &self.content else {
            return None;
        };
        let changed = crate::Edit::apply(edits, text, 0..text.len())?;
        encoding.encode(&changed).map(Cow::into_owned)
    }

    /// The span of `part`, which must be a slice of [`Source::text`].
    pub fn span(&self, part: &str) -> Span {
        Span::of(part, self.text())
    }

    /// The line and column of `span`.
    pub fn locate(&self, span: Span) -> Option<Location> {
        const CONTEXT: usize = 160;
        let bytes = span.range();
        let parts_before = self
            .parts
            .partition_point(|(start, _)| *start <= bytes.start);
        if let Some((start, file)) = self.parts[..parts_before].last() {
            let location = file.locate(Span::new(bytes.start - start..bytes.end - start))?;
            return Some(Location {
                file: Some(file.path.portable()),
                ..location
            });
        }
        let text = self.text();
        if text.is_empty() {
            return None;
        }
        let index = self.index.get_or_init(|| Index::new(text.as_bytes()));
        let start = text.floor_char_boundary(span.start as usize);
        let line = index
            .line_starts
            .partition_point(|&at| at as usize <= start);
        let line_start = index.line_starts[line - 1] as usize;
        let next_line = index
            .line_starts
            .get(line)
            .map_or(text.len(), |&at| at as usize);
        let line_end = (line_start
            + text[line_start..next_line]
                .trim_end_matches(['\r', '\n'])
                .len())
        .max(start);
        let end = text
            .floor_char_boundary(span.range().end)
            .clamp(start, line_end);
        let from = text
            .floor_char_boundary(start.saturating_sub(CONTEXT))
            .max(line_start);
        let to = text
            .floor_char_boundary(end.min(start + CONTEXT) + CONTEXT)
            .min(line_end);
        let chars_before = |at: usize| {
            index.chars_before_block[at / BLOCK]
                + count_chars(&text.as_bytes()[at - at % BLOCK..at])
        };
        let before_line = chars_before(line_start);
        let column = |at: usize| chars_before(at) - before_line + 1;
        Some(Location {
            line: line as u32,
            column: column(start),
            end_column: column(end),
            excerpt: text[from..to].to_owned(),
            excerpt_column: column(from),
            file: None,
        })
    }
}

impl Index {
    fn new(bytes: &[u8]) -> Self {
        let ends_line = |at: usize| {
            bytes[at] == b'\n' || (bytes[at] == b'\r' && bytes.get(at + 1) != Some(&b'\n'))
        };
        let starts = (0..bytes.len())
            .filter(|&at| ends_line(at))
            .map(|at| at as u32 + 1);
        let totals = bytes.chunks(BLOCK).scan(0, |total, block| {
            *total += count_chars(block);
            Some(*total)
        });
        Self {
            line_starts: std::iter::once(0).chain(starts).collect(),
            chars_before_block: std::iter::once(0).chain(totals).collect(),
        }
    }
}

fn encoding_aliases(schema: &mut schemars::Schema) {
    crate::aliases(&[
        ("utf8", "utf-8"),
        ("UTF-8", "utf-8"),
        ("utf-16", "utf-16le"),
        ("cp1252", "windows-1252"),
        ("Windows-1252", "windows-1252"),
    ])(schema);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn columns_count_characters_under_every_line_ending() {
        let source = Source::new("f", "one\r\ntwo\rthré x\n");
        let place = source.locate(source.span(&source.text()[15..16])).unwrap();
        assert_eq!(
            (place.line, place.column, place.excerpt.as_str()),
            (3, 6, "thré x")
        );
    }

    #[test]
    fn an_unedited_file_keeps_its_bytes_in_every_encoding() {
        use Encoding::*;
        for encoding in [Utf8, Utf8Bom, Utf16Le, Utf16Be, Windows1252] {
            let bytes = encoding.encode("Café’s\r\n\u{1a}").unwrap().into_owned();
            let source = Source::new("f", bytes.clone());
            assert_eq!(source.text(), "Café’s\r\n");
            assert_eq!(source.edited(Vec::new()), Some(bytes));
        }
    }
}
