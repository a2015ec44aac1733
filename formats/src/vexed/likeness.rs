//! Distinguishes a mistyped board from a word. A level with a typo must be reported, not skipped as
//! a heading.

use puzzlepipe_vexed::Notation;

use crate::record::Separator;

/// How much of a field is inspected. No board is this long.
const MAX_BYTES: usize = 400;

/// Whether a field is meant as a board: it has a board's shape, and four in five of its characters
/// fit one.
pub(super) fn resembles_board(text: &str, notation: Notation) -> bool {
    let start = &text[..text.floor_char_boundary(MAX_BYTES)];
    let [mut free, mut walls, mut row_ends, mut blocks, mut gaps] = [0_u16; 5];
    let is_palm = notation == Notation::Palm;
    for byte in start.bytes() {
        free += u16::from(byte == if is_palm { b'~' } else { b'.' });
        walls += u16::from(if is_palm {
            byte.is_ascii_digit()
        } else {
            byte == b'X'
        });
        row_ends += u16::from(byte == b'/');
        blocks += u16::from(byte.is_ascii_lowercase());
        gaps += u16::from(matches!(byte, b' ' | b':'));
    }
    let has_shape = free + row_ends > 0;
    let has_structure = free + walls > 0;
    let fitting = usize::from(free + walls + row_ends + blocks);
    has_shape
        && has_structure
        && (fitting == start.len() || 5 * fitting >= 4 * start.chars().count())
        && gaps == 0
        && !text[start.len()..].contains([' ', ':'])
}

/// Whether a text is a word or a file name. On a board, nearly every letter has a partner.
pub(super) fn is_word(text: &str) -> bool {
    let mut counts = [0; 26];
    for letter in text.bytes().take(MAX_BYTES).filter(u8::is_ascii_lowercase) {
        counts[usize::from(letter - b'a')] += 1;
    }
    let lone = counts.iter().filter(|&&count| count == 1).count();
    lone >= 3 && 2 * lone >= counts.iter().sum()
}

/// Whether a text is a path or a URL. Unless they count runs of walls, as those with `~` do, the
/// rows of a board are equally long, give or take a typo.
pub(super) fn is_path(text: &str) -> bool {
    let lengths = || text.trim_end_matches('/').split('/').map(str::len);
    !text.contains('~') && lengths().max() > lengths().min().map(|shortest| shortest + 2)
}

/// Whether a line may be a damaged level: it has rows of a board, or an unclosed quote.
pub(super) fn resembles_level(line: &str) -> bool {
    let is_rows = |part: &str| {
        (part.contains('/') && part.contains(['~', 'X']))
            || part.contains("./")
            || part.contains("/.")
    };
    let has_rows = line
        .split(Separator::ALL.map(|separator| separator.0))
        .any(is_rows)
        && !line.contains("://");
    let has_line_break_in_quotes = line.starts_with('"') && line.matches('"').count() == 1;
    has_rows || has_line_break_in_quotes
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_board_with_a_typo_is_a_board_and_a_word_is_not() {
        let boards = ["a.a", "a.?a/XXXX", "board", "and/or", "see a.b"]
            .map(|text| resembles_board(text, Notation::Android));
        assert_eq!(boards, [true, true, false, false, false]);
        assert!(resembles_board("10/3a~a4", Notation::Palm));
    }

    #[test]
    fn a_line_that_has_lost_its_separators_is_still_a_level() {
        assert_eq!(
            ["First a./.a 3", "\"Two", "See http://a./b", "Pack one"].map(resembles_level),
            [true, true, false, false]
        );
    }
}
