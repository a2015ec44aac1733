//! Small helpers for messages.

use std::borrow::Cow;
use std::fmt::Display;
use std::path::{MAIN_SEPARATOR, Path};

/// `text` with control and direction-changing characters escaped, so that it can't control a
/// terminal.
pub fn printable(text: &str) -> Cow<'_, str> {
    if !text.contains(is_control) {
        return text.into();
    }
    text.chars()
        .map(|c| {
            if is_control(c) {
                c.escape_default().to_string()
            } else {
                c.to_string()
            }
        })
        .collect()
}

/// A path as text.
///
/// # Example
///
/// A control character in a name does not reach the terminal.
///
/// ```
/// use puzzlepipe_api::text::PathText;
///
/// let path = std::path::Path::new("packs").join("a\nb.txt");
/// assert_eq!(path.portable(), "packs/a\nb.txt");
/// assert!(!path.shown().contains('\n'));
/// ```
pub trait PathText {
    /// The path with `/` as its separator, so that a report is the same on every system.
    fn portable(&self) -> String;

    /// The path for a message, made [`printable`]: a file's name may hold a line break or an
    /// escape code.
    fn shown(&self) -> String {
        printable(&self.portable()).into_owned()
    }
}

impl PathText for Path {
    fn portable(&self) -> String {
        // A redundant `.` is removed too, so that a test on any system can detect a path that
        // skipped this function.
        let text = self.as_os_str().to_string_lossy();
        text.replace(MAIN_SEPARATOR, "/").replace("/./", "/")
    }
}

/// Whether `c` controls a display instead of appearing in it.
pub fn is_control(c: char) -> bool {
    c.is_control()
        || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}')
}

/// A user's text in backquotes, cut if it is long.
pub fn quoted(text: &str) -> String {
    let kept = text.floor_char_boundary(60);
    format!(
        "`{}{}`",
        printable(&text[..kept]),
        if kept < text.len() { "…" } else { "" }
    )
}

/// `1 move`, `2 moves`.
pub fn count(number: impl TryInto<u64>, noun: &str) -> String {
    let number = number.try_into().unwrap_or(u64::MAX);
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// Joins the first `max` items with commas, and counts the rest.
pub fn list<T: Display>(items: impl IntoIterator<Item = T>, max: usize) -> String {
    let mut items = items.into_iter();
    let named = items
        .by_ref()
        .take(max)
        .map(|item| item.to_string())
        .collect::<Vec<_>>()
        .join(", ");
    match items.count() {
        0 => named,
        more => format!("{named} and {more} more"),
    }
}

/// A message that `name` is not a known `kind`, which suggests the most similar of `known`.
pub fn unknown<'a>(kind: &str, name: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    let known: Vec<&str> = known.into_iter().collect();
    let lower = name[..name.floor_char_boundary(64)].to_lowercase();
    let scored = known
        .iter()
        .map(|known| (strsim::jaro_winkler(&lower, known), known));
    let choices = list(&known, 30);
    match scored.max_by(|a, b| a.0.total_cmp(&b.0)) {
        Some((score, nearest)) if score > 0.7 => {
            format!(
                "unknown {kind} {}; did you mean `{nearest}`? (valid: {choices})",
                quoted(name)
            )
        }
        Some(_) => format!("unknown {kind} {} (valid: {choices})", quoted(name)),
        None => format!("unknown {kind} {} (there are none here)", quoted(name)),
    }
}

/// The name in `known` that `name` could be a typo of.
pub fn misspelling_of<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let name = name[..name.floor_char_boundary(64)].to_lowercase();
    let slips = known
        .into_iter()
        .map(|known| (strsim::damerau_levenshtein(&name, known), known));
    let (_, nearest) = slips
        .filter(|(slips, known)| *slips <= (known.len() / 4).max(1))
        .min()?;
    Some(nearest)
}

/// The words of a key in lower case, whether it is written `minMoves`, `min_moves` or `Min moves`.
fn words(key: &str) -> Vec<String> {
    let mut spaced = String::new();
    let mut previous = ' ';
    for c in key.chars().take(100) {
        if c.is_uppercase() && previous.is_lowercase() {
            spaced.push(' ');
        }
        spaced.extend(
            c.to_lowercase()
                .map(|c| if c.is_alphabetic() { c } else { ' ' }),
        );
        previous = c;
    }
    spaced.split_whitespace().map(String::from).collect()
}

/// Whether one of the words in `key` is among `wanted`, in the singular or the plural.
pub fn has_word(key: &str, wanted: &[&str]) -> bool {
    words(key).iter().any(|word| {
        wanted.contains(&&**word)
            || word
                .strip_suffix('s')
                .is_some_and(|one| wanted.contains(&one))
    })
}

/// The line ending that `text` uses.
pub fn line_ending(text: &str) -> &'static str {
    match text.find(['\r', '\n']).map(|at| &text[at..]) {
        Some(rest) if rest.starts_with("\r\n") => "\r\n",
        Some(rest) if rest.starts_with('\r') => "\r",
        _ => "\n",
    }
}

/// The start of the line that contains `offset`.
pub fn line_start(text: &str, offset: usize) -> usize {
    text[..offset].rfind(['\r', '\n']).map_or(0, |at| at + 1)
}

/// The end of the line that contains `offset`, before its line ending.
pub fn line_end(text: &str, offset: usize) -> usize {
    text[offset..]
        .find(['\r', '\n'])
        .map_or(text.len(), |at| offset + at)
}

/// The start of the line after the one that contains `offset`.
pub fn next_line(text: &str, offset: usize) -> usize {
    let end = line_end(text, offset);
    let ending = if text[end..].starts_with("\r\n") {
        2
    } else {
        1
    };
    (end + ending).min(text.len())
}

/// The lines of `text` under any mix of LF, CRLF and CR.
pub fn lines(text: &str) -> impl Iterator<Item = &str> + Clone {
    let mut rest = text;
    std::iter::from_fn(move || {
        if rest.is_empty() {
            return None;
        }
        let end = rest
            .bytes()
            .position(|byte| matches!(byte, b'\r' | b'\n'))
            .unwrap_or(rest.len());
        let (line, after) = rest.split_at(end);
        rest = after
            .strip_prefix("\r\n")
            .or(after.get(1..))
            .unwrap_or(after);
        Some(line)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_near_name_is_a_misspelling() {
        let known = ["par-beatable", "syntax"];
        assert_eq!(misspelling_of("par_beatble", known), Some("par-beatable"));
        assert_eq!(misspelling_of("sytnax", known), Some("syntax"));
        assert_eq!(misspelling_of("par-too-round", known), None);
    }
}
