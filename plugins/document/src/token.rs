//! The tokens of JSON, JavaScript and Python. Each function takes a tail of the file.
//! `docs/formats/documents.md` shows the whole grammar.

use std::borrow::Cow;

use nom::branch::alt;
use nom::bytes::complete::{tag, take_till, take_until, take_while1};
use nom::character::complete::{char, digit1};
use nom::combinator::{not, recognize, rest};
use nom::multi::many0_count;
use nom::{IResult, Parser};

use crate::Syntax;

/// The rest of the input, and what a production has read.
pub(crate) type Parsed<'a, T> = IResult<&'a str, T, ()>;

fn comment(syntax: Syntax, input: &str) -> Parsed<'_, &str> {
    let line = |mark| recognize((tag(mark), take_till(|c| c == '\r' || c == '\n')));
    let block = recognize((
        tag("/*"),
        alt((recognize((take_until("*/"), tag("*/"))), rest)),
    ));
    match syntax {
        Syntax::Python => alt((line("#"), tag("\\\r"), tag("\\\n"))).parse(input),
        Syntax::JavaScript => alt((line("//"), block)).parse(input),
        // People paste JSON from a chat with its code fence.
        _ => alt((line("//"), line("#"), line("```"), block)).parse(input),
    }
}

/// `input` without the spaces and comments that it starts with.
#[inline]
pub(crate) fn skip_gap(syntax: Syntax, input: &str) -> &str {
    let input = input.trim_ascii_start();
    match input.as_bytes().first() {
        Some(b'/' | b'#' | b'`' | b'\\' | 0x0b | 0x80..) => skip_comments(syntax, input),
        _ => input,
    }
}

fn skip_comments(syntax: Syntax, mut input: &str) -> &str {
    loop {
        input = input.trim_start_matches(|c: char| c.is_whitespace() || c == '\u{feff}');
        match comment(syntax, input) {
            Ok((after, _)) => input = after,
            Err(_) => return input,
        }
    }
}

/// The letters before the quote of a Python string, as in `r"\d"`.
fn string_prefix(input: &str, syntax: Syntax) -> &str {
    let is_prefix = |byte: &u8| syntax == Syntax::Python && b"rRbBuUfF".contains(byte);
    &input[..input.bytes().take(2).take_while(is_prefix).count()]
}

/// The quote that `input` starts with.
fn quote(input: &str, syntax: Syntax) -> Option<&str> {
    match input.as_bytes() {
        [b'"', b'"', b'"', ..] | [b'\'', b'\'', b'\'', ..] if syntax == Syntax::Python => {
            Some(&input[..3])
        }
        [b'"' | b'\'', ..] => Some(&input[..1]),
        [b'`', ..] if syntax != Syntax::Python => Some(&input[..1]),
        _ => None,
    }
}

/// The length of a string with its quotes. Only one in backquotes or in three quotes may span lines.
pub(crate) fn string(input: &str, syntax: Syntax) -> Option<usize> {
    let prefix = string_prefix(input, syntax).len();
    let quote = quote(&input[prefix..], syntax)?;
    let is_one_line = matches!(quote, "\"" | "'") && syntax != Syntax::Yaml;
    let bytes = input.as_bytes();
    let mut at = prefix + quote.len();
    // How many `${` of a template are open. A backquote inside one belongs to another template.
    let mut open_braces = 0_usize;
    loop {
        match *bytes.get(at)? {
            b'\\' if bytes[at + 1..].starts_with(b"\r\n") => at += 2,
            b'\\' => at += 1,
            b'\r' | b'\n' if is_one_line => return None,
            b'{' if quote == "`" && (open_braces > 0 || bytes[at - 1] == b'$') => open_braces += 1,
            b'}' => open_braces = open_braces.saturating_sub(1),
            b'"' | b'\'' | b'`'
                if open_braces == 0 && bytes[at..].starts_with(quote.as_bytes()) =>
            {
                return Some(at + quote.len());
            }
            _ => {}
        }
        at += 1;
    }
}

/// Whether a string has code in it, as a template or an f-string may.
pub(crate) fn has_code(string: &str, syntax: Syntax) -> bool {
    (string.starts_with('`') && string.contains("${"))
        || (string_prefix(string, syntax).contains(['f', 'F']) && string.contains('{'))
}

/// The length of a JavaScript regular expression such as `/[/*]+/`.
pub(crate) fn regex(input: &str) -> Option<usize> {
    let mut bytes = input.strip_prefix('/')?.bytes().enumerate().take(1000);
    let mut is_in_class = false;
    loop {
        match bytes.next()? {
            (_, b'\\') => _ = bytes.next(),
            (_, b'\r' | b'\n') => return None,
            (_, b'[') => is_in_class = true,
            (_, b']') => is_in_class = false,
            (at, b'/') if !is_in_class => return Some(at + 2),
            _ => {}
        }
    }
}

/// The length of a token that starts like a number. [`decimal`] checks whether it is one.
#[inline]
pub(crate) fn number(input: &str) -> Option<usize> {
    let bytes = input.as_bytes();
    let mut at = usize::from(matches!(bytes.first(), Some(b'+' | b'-')));
    at += usize::from(bytes.get(at) == Some(&b'.'));
    bytes.get(at).filter(|digit| digit.is_ascii_digit())?;
    while let Some(&byte) = bytes.get(at) {
        let is_exponent_sign = matches!(byte, b'+' | b'-') && matches!(bytes[at - 1], b'e' | b'E');
        if !(byte.is_ascii_alphanumeric() || byte == b'.' || byte == b'_' || is_exponent_sign) {
            break;
        }
        at += 1;
    }
    Some(at)
}

/// Converts a number such as `0xff`, `1_000`, `.5` or `7n` to JSON. Returns `None` if `text` is not
/// a number, or has a leading zero like `012`, which some languages read as octal.
#[inline]
pub(crate) fn decimal(text: &str) -> Option<Cow<'_, str>> {
    match text.as_bytes() {
        [b'0'..=b'9'] => Some(text.into()),
        [b'1'..=b'9', rest @ ..] if rest.iter().all(u8::is_ascii_digit) => Some(text.into()),
        _ => unusual_decimal(text),
    }
}

fn unusual_decimal(text: &str) -> Option<Cow<'_, str>> {
    if number(text) != Some(text.len()) {
        return None;
    }
    if serde_json::from_str::<serde::de::IgnoredAny>(text).is_ok() {
        return Some(text.into());
    }
    let sign = if text.starts_with('-') { "-" } else { "" };
    let digits = text
        .trim_start_matches(['+', '-'])
        .trim_end_matches('n')
        .replace('_', "")
        .to_lowercase();
    let (radix, start) = match digits.as_bytes() {
        [b'0', b'x', ..] => (16, 2),
        [b'0', b'o', ..] => (8, 2),
        [b'0', b'b', ..] => (2, 2),
        [b'0', b'0'..=b'9', ..] => return None,
        _ => (10, 0),
    };
    let whole = u128::from_str_radix(&digits[start..], radix)
        .ok()
        .map(|number| number.to_string());
    let fraction = || {
        Some(
            digits
                .parse::<f64>()
                .ok()
                .filter(|number| number.is_finite())?
                .to_string(),
        )
    };
    Some(format!("{sign}{}", whole.or_else(fraction)?).into())
}

pub(crate) fn word(input: &str) -> Parsed<'_, &str> {
    take_while1(|c: char| c.is_alphanumeric() || c == '_' || c == '$').parse(input)
}

/// The length of a name such as `RED` or `Colour.Red`.
pub(crate) fn name(input: &str) -> Option<usize> {
    let parsed = recognize((not(digit1), word, many0_count((char('.'), word)))).parse(input);
    parsed.ok().map(|(_, name)| name.len())
}

/// Reads the escape after a backslash into `units`, and gives the text that follows it.
fn escape<'a>(input: &'a str, syntax: Syntax, units: &mut Vec<u16>) -> &'a str {
    let is_python = syntax == Syntax::Python;
    let code = |digits: std::ops::Range<usize>, radix, end: usize| {
        Some((u32::from_str_radix(input.get(digits)?, radix).ok()?, end))
    };
    let Some(first) = input.chars().next() else {
        return input;
    };
    let read = match first {
        'u' if input[1..].starts_with('{') => {
            let end = input.bytes().take(10).position(|byte| byte == b'}');
            end.and_then(|end| code(2..end, 16, end + 1))
        }
        'u' => code(1..5, 16, 5),
        'U' if is_python => code(1..9, 16, 9),
        'x' => code(1..3, 16, 3),
        '0'..='7' => {
            let end = input
                .bytes()
                .take(3)
                .take_while(|digit| (b'0'..=b'7').contains(digit))
                .count();
            code(0..end, 8, end)
        }
        '\r' => return input[1..].strip_prefix('\n').unwrap_or(&input[1..]),
        '\n' => return &input[1..],
        'a' if !is_python => None,
        '\\' | '\'' | '"' => Some((first.into(), 1)),
        // These letters stand for the characters from 7 to 13.
        letter => "abtnvfr".find(letter).map(|place| (7 + place as u32, 1)),
    };
    let Some((code, end)) = read else {
        // Python keeps the backslash of an escape that it does not know, and JavaScript drops it.
        units.extend(is_python.then_some(u16::from(b'\\')));
        return input;
    };
    match char::from_u32(code) {
        Some(character) => units.extend(&*character.encode_utf16(&mut [0; 2])),
        None => units.push(code as u16),
    }
    &input[end..]
}

/// The value of a string, or else `text` as it is.
#[inline]
pub(crate) fn unquoted(text: &str, syntax: Syntax) -> Cow<'_, str> {
    let prefix = string_prefix(text, syntax);
    let quoted = &text[prefix.len()..];
    let inside = quote(quoted, syntax).and_then(|quote| quoted[quote.len()..].strip_suffix(quote));
    match inside {
        None => text.into(),
        Some(inside)
            if prefix.contains(['r', 'R']) || !inside.bytes().any(|byte| byte == b'\\') =>
        {
            inside.into()
        }
        Some(inside) => unescaped(inside, syntax).into(),
    }
}

fn unescaped(mut rest: &str, syntax: Syntax) -> String {
    let mut units = Vec::new();
    while let Some((before, after)) = rest.split_once('\\') {
        units.extend(before.encode_utf16());
        rest = escape(after, syntax, &mut units);
    }
    units.extend(rest.encode_utf16());
    String::from_utf16_lossy(&units)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_string_ends_at_its_own_quote() {
        assert_eq!(string(r#""a\"'" x"#, Syntax::Json), Some(6));
        assert_eq!(string("'''a\n'b''' x", Syntax::Python), Some(10));
        assert_eq!(string("`a{` x", Syntax::JavaScript), Some(4));
        assert_eq!(string("`a${f(`b`)}` x", Syntax::JavaScript), Some(12));
        assert_eq!(string("'a\n'", Syntax::Json), None);
    }

    #[test]
    fn each_language_has_its_own_escapes() {
        for (syntax, text, value) in [
            (Syntax::Json, r#""\ud83d\udd34\n\/""#, "🔴\n/"),
            (
                Syntax::JavaScript,
                r"'\u{1f534}\x41\v\0\a\d'",
                "🔴A\u{b}\0ad",
            ),
            (Syntax::JavaScript, "'a\\\r\nb'", "ab"),
            (Syntax::Python, r"'\U0001f534\101\a\d\\'", "🔴A\u{7}\\d\\"),
            (Syntax::Python, r"r'\n'", r"\n"),
        ] {
            assert_eq!(string(text, syntax), Some(text.len()));
            assert_eq!(unquoted(text, syntax), value);
        }
    }

    #[test]
    fn a_number_in_any_notation_has_its_value() {
        for (text, value) in [
            ("0xFF", Some("255")),
            ("-0b11", Some("-3")),
            ("0o17", Some("15")),
            ("1_000", Some("1000")),
            ("+7n", Some("7")),
            (".5", Some("0.5")),
            ("2.50e-3", Some("2.50e-3")),
            ("012", None),
            ("1a", None),
        ] {
            assert_eq!(decimal(text).as_deref(), value, "{text}");
        }
    }

    #[test]
    fn each_language_has_its_own_comments() {
        assert_eq!(skip_gap(Syntax::Python, " # a\n// 2"), "// 2");
        assert_eq!(skip_gap(Syntax::JavaScript, "/* a */ // b\r#c"), "#c");
    }
}
