//! The productions that the line-based formats share. Each takes one line without its ending, or a
//! part of one.
//!
//! ```text
//! blank_line     = "```" anything | (space | ";" | "," | '"')*
//! comment        = ("#" | ";" | "//") anything
//! key_value      = key ("=" | ":") anything
//! before_comment = words, up to a comment that follows a space
//! in_quotes      = '"' text '"'
//! whole_number   = digits ["." "0"*]
//! ```

use nom::branch::alt;
use nom::bytes::complete::{tag, take, take_till, take_till1, take_while, take_while1};
use nom::character::complete::{char, digit1, one_of};
use nom::combinator::{eof, not, opt, peek, recognize, rest};
use nom::multi::many0_count;
use nom::sequence::{delimited, preceded, separated_pair, terminated};
use nom::{IResult, Parser};

/// The result of a production: the rest of its input, and a value. The error has no details, since
/// every grammar ends in a production that accepts any line.
pub(crate) type Parsed<'a, T> = IResult<&'a str, T, ()>;

/// The value of `production` at the start of `text`, if it matches.
pub(crate) fn parse<'a, T>(
    mut production: impl Parser<&'a str, Output = T, Error = ()>,
    text: &'a str,
) -> Option<T> {
    production.parse(text).ok().map(|(_, value)| value)
}

/// Whether `c` is white space, or a byte-order mark or end-of-file mark that was left when files
/// were concatenated.
fn is_space(c: char) -> bool {
    c.is_whitespace() || matches!(c, '\u{feff}' | '\u{1a}')
}

/// `text` without the spaces around it.
pub(crate) fn trim(text: &str) -> &str {
    text.trim_matches(is_space)
}

pub(crate) fn spaces(input: &str) -> Parsed<'_, &str> {
    take_while(is_space).parse(input)
}

/// The rest of the line, without the spaces around it.
pub(crate) fn trimmed_rest(input: &str) -> Parsed<'_, &str> {
    rest.map(trim).parse(input)
}

/// A line that holds nothing: a code fence, or a spreadsheet's empty row.
pub(crate) fn blank_line(input: &str) -> Parsed<'_, &str> {
    let fence = recognize((tag("```"), rest));
    let empty_row = terminated(
        take_while(|c: char| c.is_whitespace() || matches!(c, ';' | ',' | '"')),
        (spaces, eof),
    );
    preceded(spaces, alt((fence, empty_row))).parse(input)
}

pub(crate) fn comment(input: &str) -> Parsed<'_, &str> {
    preceded(
        spaces,
        recognize((alt((tag("#"), tag(";"), tag("//"))), rest)),
    )
    .parse(input)
}

/// `key = value` or `key: value`.
pub(crate) fn key_value(input: &str) -> Parsed<'_, (&str, &str)> {
    let key = take_till1(|c| c == '=' || c == ':').map(trim);
    separated_pair(key, one_of("=:"), trimmed_rest).parse(input)
}

/// A value, up to a comment. Not for free text, where `#` is just a character.
pub(crate) fn before_comment(input: &str) -> Parsed<'_, &str> {
    // A spreadsheet's `#REF!` is a bad value, not a comment in place of one.
    let only_comment = preceded(peek(alt((tag(";"), tag("//"), tag("# ")))), take(0_usize));
    let next_word = (
        take_while1(char::is_whitespace),
        not(comment),
        take_till1(char::is_whitespace),
    );
    let words = recognize((take_till(char::is_whitespace), many0_count(next_word)));
    alt((only_comment, words)).parse(input)
}

/// The inside of an input that is one quoted string.
pub(crate) fn in_quotes(input: &str) -> Parsed<'_, &str> {
    delimited(
        char('"'),
        take_till(|c| c == '"').map(trim),
        (char('"'), eof),
    )
    .parse(input)
}

/// A value without the quotes and empty fields that a spreadsheet puts around it.
pub(crate) fn unpadded_value(input: &str) -> Parsed<'_, &str> {
    rest.map(|value: &str| value.trim_end_matches([',', ';']))
        .and_then(alt((in_quotes, rest)))
        .parse(input)
}

/// A whole number, also as a spreadsheet writes it (`19.0`), and nothing after it.
pub(crate) fn whole_number(input: &str) -> Parsed<'_, u32> {
    let zeros = opt((char('.'), take_while(|c| c == '0')));
    delimited(opt(char('+')), digit1.map_res(str::parse), (zeros, eof)).parse(input)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spaces_include_the_marks_of_joined_files() {
        assert_eq!(spaces(" \u{feff}\u{a0}x"), Ok(("x", " \u{feff}\u{a0}")));
        assert_eq!(parse(trimmed_rest, " a b\u{1a}"), Some("a b"));
    }

    #[test]
    fn a_blank_line_may_be_a_fence_or_an_empty_row() {
        for line in ["", " \t", "```ini", ";;", "\"\", \"\""] {
            assert!(blank_line(line).is_ok(), "{line}");
        }
        assert!(blank_line(";;a").is_err());
    }

    #[test]
    fn a_comment_has_one_of_three_marks() {
        assert_eq!(
            ["#a", " ; a", "// a", "/a"].map(|line| parse(comment, line)),
            [Some("#a"), Some("; a"), Some("// a"), None]
        );
    }

    #[test]
    fn a_key_ends_at_the_first_equals_sign_or_colon() {
        assert_eq!(
            parse(key_value, "URL = http://a?b=c "),
            Some(("URL", "http://a?b=c"))
        );
        assert_eq!(parse(key_value, "title:"), Some(("title", "")));
        assert_eq!(parse(key_value, "=value"), None);
    }

    #[test]
    fn a_comment_after_a_value_must_stand_apart() {
        let values = ["aA bA ; easy", "a;b", "#REF!", "# none", "3 #4"]
            .map(|text| parse(before_comment, text).unwrap());
        assert_eq!(values, ["aA bA", "a;b", "#REF!", "", "3"]);
    }

    #[test]
    fn quotes_must_be_around_the_whole() {
        assert_eq!(
            ["\" a \"", "\"a\" b", "a"].map(|text| parse(in_quotes, text)),
            [Some("a"), None, None]
        );
        assert_eq!(
            ["\"a\",,", "a;", "\"a"].map(|text| parse(unpadded_value, text).unwrap()),
            ["a", "a", "\"a"]
        );
    }

    #[test]
    fn a_whole_number_may_have_zeros_after_a_point() {
        let numbers = ["19", "19.00", "+7", "19.5", "-1", "4294967296", ""]
            .map(|text| parse(whole_number, text));
        assert_eq!(
            numbers,
            [Some(19), Some(19), Some(7), None, None, None, None]
        );
    }
}
