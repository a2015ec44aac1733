//! Blanking out what people add to JSON, so that every byte keeps its offset.

use std::borrow::Cow;
use std::ops::Range;

use puzzlepipe_api::{Diagnostic, Pack, Source, Span, codes};

use crate::plain::{SNIFFED_LINES, content_lines, is_comment, skipped_header};

const MAX_DEPTH: usize = 64;

/// The text from the first line that starts a JSON object or array, and the headings above it.
pub(crate) fn first_value(source: &Source) -> Option<(&str, Vec<&str>)> {
    let text = source.text();
    let mut headings = Vec::new();
    let mut comment_end = 0;
    for line in content_lines(source).take(SNIFFED_LINES) {
        let mut start = source.span(line).range().start.max(comment_end);
        while text[start..].trim_start().starts_with("/*") {
            comment_end = start + text[start..].find("*/")? + 2;
            start = comment_end;
        }
        let rest = text[start..].trim_start();
        if rest.starts_with(['{', '[']) {
            return Some((rest, headings));
        }
        headings.extend(
            (start > comment_end || comment_end == 0)
                .then_some(line)
                .filter(|line| !is_comment(line)),
        );
    }
    None
}

/// The end of the string that opens at `start`, or of its line if it is never closed.
fn string_end(bytes: &[u8], start: usize) -> usize {
    let mut at = start + 1;
    while let Some(&byte) = bytes.get(at) {
        match byte {
            b'"' => return at + 1,
            b'\n' | b'\r' => return at,
            b'\\' => at += 2,
            _ => at += 1,
        }
    }
    bytes.len()
}

/// Valid JSON without white space.
pub(super) fn minified(json: &str) -> String {
    let mut kept = String::with_capacity(json.len());
    let mut rest = json;
    while let Some(start) = rest.find('"') {
        let end = string_end(rest.as_bytes(), start);
        kept.extend(rest[..start].split_whitespace().chain([&rest[start..end]]));
        rest = &rest[end..];
    }
    kept.extend(rest.split_whitespace());
    kept
}

/// Text in which comments, trailing commas and code fences are spaces.
pub(crate) struct Cleaned<'a> {
    text: Cow<'a, str>,
}

impl<'a> Cleaned<'a> {
    /// Cleans all of `text`.
    pub fn new(text: &'a str) -> Result<Self, Diagnostic> {
        Self::from(text, 0)
    }

    /// Cleans `text` from offset `at` on, or refuses it if it nests too deep.
    fn from(text: &'a str, mut at: usize) -> Result<Self, Diagnostic> {
        let bytes = text.as_bytes();
        let mut copy: Option<Vec<u8>> = None;
        let mut blank = |range: Range<usize>| {
            let part = &mut copy.get_or_insert_with(|| bytes.to_vec())[range];
            part.iter_mut()
                .filter(|byte| **byte != b'\n')
                .for_each(|byte| *byte = b' ');
        };
        let mut depth = 0_usize;
        let mut comma = None;

        while let Some(&byte) = bytes.get(at) {
            let line_end = || {
                bytes[at..]
                    .iter()
                    .position(|byte| b"\r\n".contains(byte))
                    .map_or(bytes.len(), |end| at + end)
            };
            let mut end = at + 1;
            let mut is_noise = true;
            match (byte, bytes.get(at + 1)) {
                (b' ' | b'\t' | b'\r' | b'\n', _) => {
                    at = end;
                    continue;
                }
                (b'#', _) | (b'/', Some(b'/')) | (b'`', Some(b'`')) => end = line_end(),
                (b'/', Some(b'*')) => {
                    end = text[at + 2..]
                        .find("*/")
                        .map_or(text.len(), |close| at + close + 4)
                }
                (0xc2, Some(0xa0)) => end = at + 2,
                (0xef, _) if bytes[at..].starts_with("\u{feff}".as_bytes()) => end = at + 3,
                _ => is_noise = false,
            }
            if is_noise {
                blank(at..end);
                at = end;
                continue;
            }
            match byte {
                b'"' => end = string_end(bytes, at),
                // A value at the very start of a line may follow a broken one, whose brackets were
                // left open.
                b'{' if depth > MAX_DEPTH / 2
                    && at > 0
                    && b"\r\n".contains(&bytes[at - 1])
                    && starts_level(&text[at..]) =>
                {
                    depth = 1
                }
                b'[' | b'{' => depth += 1,
                b']' | b'}' => {
                    depth = depth.saturating_sub(1);
                    if let Some(comma) = comma {
                        blank(comma..comma + 1);
                    }
                }
                _ => {}
            }
            if depth > MAX_DEPTH {
                let message = format!("the JSON is nested deeper than the limit of {MAX_DEPTH}");
                return Err(codes::LIMIT_EXCEEDED.says(message).at(Span::new(at..end)));
            }
            comma = (byte == b',').then_some(at);
            at = end;
        }
        let text = copy
            .and_then(|copy| String::from_utf8(copy).ok())
            .map_or(text.into(), Cow::Owned);
        Ok(Self { text })
    }

    /// Cleans a file from its first value on, and gives where that starts. `pack` is told of
    /// headings.
    pub fn of_file(source: &'a Source, pack: &mut Pack) -> Result<(Self, usize), Diagnostic> {
        let (value, headings) = first_value(source).unwrap_or((source.text(), Vec::new()));
        pack.diagnostics.extend(
            headings
                .into_iter()
                .map(|line| skipped_header(line, source)),
        );
        let start = source.span(value).range().start;
        let cleaned = Self::from(source.text(), start)?;

        Ok((cleaned, start))
    }

    pub fn text(&self) -> &str {
        &self.text
    }
}

fn starts_level(text: &str) -> bool {
    let line = puzzlepipe_api::text::lines(&text[..text.floor_char_boundary(200)])
        .next()
        .unwrap_or_default();
    line.contains("\"tubes\"") || line.contains("\"bottles\"")
}
