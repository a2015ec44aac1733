//! The smallest productions of JSON, JavaScript and Python. `docs/formats/documents.md` shows the
//! whole grammar.

use std::borrow::Cow;

use nom::Parser;
use nom::branch::alt;
use nom::bytes::complete::{tag, take_till, take_until, take_while, take_while1};
use nom::character::complete::{char, digit1, one_of, satisfy};
use nom::combinator::{not, opt, recognize, rest};
use nom::multi::many0_count;

use super::Syntax;
use crate::grammar::Parsed;

fn comment(syntax: Syntax, input: &str) -> Parsed<'_, &str> {
    let line = |mark| recognize((tag(mark), take_till(|c| c == '\r' || c == '\n')));
    let block = recognize((
        tag("/*"),
        alt((recognize((take_until("*/"), tag("*/"))), rest)),
    ));
    match syntax {
        Syntax::Python => line("#").parse(input),
        Syntax::JavaScript => alt((line("//"), block)).parse(input),
        // People paste JSON from a chat with its code fence.
        _ => alt((line("//"), line("#"), line("```"), block)).parse(input),
    }
}

/// `input` without the spaces and comments that it starts with.
pub(super) fn skip_gap(syntax: Syntax, mut input: &str) -> &str {
    loop {
        input = input.trim_start_matches(|c: char| c.is_whitespace() || c == '\u{feff}');
        match input
            .starts_with(['/', '#', '`'])
            .then(|| comment(syntax, input))
        {
            Some(Ok((after, _))) => input = after,
            _ => return input,
        }
    }
}

/// A string with its quotes. Only one in backquotes or in three quotes may span lines.
pub(super) fn string(input: &str) -> Parsed<'_, &str> {
    let (inside, quote) =
        alt((tag("\"\"\""), tag("'''"), recognize(one_of("\"'`")))).parse(input)?;
    let is_one_line = quote == "\"" || quote == "'";
    let mut bytes = inside.bytes().enumerate();
    while let Some((at, byte)) = bytes.next() {
        match byte {
            b'\\' => _ = bytes.next(),
            b'\r' | b'\n' if is_one_line => break,
            b'"' | b'\'' | b'`' if inside[at..].starts_with(quote) => {
                let (whole, after) = input.split_at(at + 2 * quote.len());
                return Ok((after, whole));
            }
            _ => {}
        }
    }
    Err(nom::Err::Error(()))
}

fn is_in_word(c: char) -> bool {
    c.is_alphanumeric() || c == '_' || c == '$'
}

/// A number in any base.
pub(super) fn number(input: &str) -> Parsed<'_, &str> {
    let exponent = recognize((one_of("eE"), one_of("+-")));
    let more = alt((
        exponent,
        recognize(satisfy(|c| {
            c.is_ascii_alphanumeric() || c == '.' || c == '_'
        })),
    ));
    recognize((opt(one_of("+-")), opt(char('.')), digit1, many0_count(more))).parse(input)
}

pub(super) fn word(input: &str) -> Parsed<'_, &str> {
    take_while1(is_in_word).parse(input)
}

/// `RED`, or `Colour.Red`.
pub(super) fn name(input: &str) -> Parsed<'_, &str> {
    recognize((not(digit1), word, many0_count((char('.'), word)))).parse(input)
}

/// What stands between a name and the value that it is given: `=`, perhaps after a type.
pub(super) fn assignment(input: &str) -> Parsed<'_, &str> {
    let blanks = || take_while(|c: char| c.is_whitespace() && !"\r\n".contains(c));
    let annotation = (
        char(':'),
        nom::bytes::complete::take_while_m_n(0, 200, |c| !"=\r\n".contains(c)),
    );
    recognize((blanks(), opt(annotation), char('='), not(one_of("=>")))).parse(input)
}

/// The character that an escape stands for, as UTF-16, and the text after it.
fn escape(input: &str) -> (Vec<u16>, &str) {
    let hex = |digits: usize| {
        let unit = u16::from_str_radix(input.get(1..=digits)?, 16).ok()?;
        Some((vec![unit], &input[digits + 1..]))
    };
    let mut chars = input.chars();
    let plain = match chars.next() {
        Some('u') if let Some(read) = hex(4) => return read,
        Some('x') if let Some(read) = hex(2) => return read,
        Some('n') => '\n',
        Some('r') => '\r',
        Some('t') => '\t',
        Some('b') => '\u{8}',
        Some('f') => '\u{c}',
        other => other.unwrap_or('\\'),
    };
    (plain.encode_utf16(&mut [0; 2]).to_vec(), chars.as_str())
}

/// The value of a string, or else `text` as it is.
pub(super) fn unquoted(text: &str) -> Cow<'_, str> {
    let inside = |quote: &str| text.strip_prefix(quote)?.strip_suffix(quote);
    let Some(mut rest) = ["\"\"\"", "'''", "\"", "'", "`"]
        .into_iter()
        .find_map(inside)
    else {
        return text.into();
    };
    if !rest.contains('\\') {
        return rest.into();
    }
    let mut units = Vec::new();
    while let Some((before, after)) = rest.split_once('\\') {
        let (escaped, after) = escape(after);
        units.extend(before.encode_utf16().chain(escaped));
        rest = after;
    }
    units.extend(rest.encode_utf16());
    String::from_utf16_lossy(&units).into()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::grammar::parse;

    #[test]
    fn a_string_ends_at_its_own_quote() {
        assert_eq!(parse(string, r#""a\"'" x"#), Some(r#""a\"'""#));
        assert_eq!(parse(string, "'''a\n'b''' x"), Some("'''a\n'b'''"));
        assert_eq!(parse(string, "'a\n'"), None);
        assert_eq!(unquoted(r#""\ud83d\udd34\n\/""#), "🔴\n/");
    }

    #[test]
    fn numbers_and_names_are_taken_as_they_are_written() {
        assert_eq!(
            ["-1,", "1e-3]", "0xff "].map(|text| parse(number, text)),
            ["-1", "1e-3", "0xff"].map(Some)
        );
        assert_eq!(
            ["Hue.Red,", "1a"].map(|text| parse(name, text)),
            [Some("Hue.Red"), None]
        );
    }

    #[test]
    fn a_comparison_is_no_assignment() {
        assert_eq!(
            [": T[] = 1", " == 1", " => 1"].map(|text| assignment(text).is_ok()),
            [true, false, false]
        );
    }

    #[test]
    fn each_language_has_its_own_comments() {
        assert_eq!(skip_gap(Syntax::Python, " # a\n// 2"), "// 2");
        assert_eq!(skip_gap(Syntax::JavaScript, "/* a */ // b\r#c"), "#c");
    }
}
