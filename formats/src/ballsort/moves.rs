//! Stored moves as other tools write them: pairs of numbers, counted from 0 or from 1.

use puzzlepipe_api::MAX_MOVES;
use puzzlepipe_api::text::has_word;

use puzzlepipe_document::{Kind, Node};

/// For each move, the source tube and the target tube, as the file numbers them.
pub(super) type Moves = Vec<[u32; 2]>;

fn pairs(numbers: &[u32]) -> Option<Moves> {
    let (pairs, odd) = numbers.as_chunks();
    (odd.is_empty() && pairs.len() <= MAX_MOVES).then(|| pairs.to_vec())
}

/// The runs of digits in `text`.
pub(super) fn numbers_in(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_ascii_digit())
        .filter(|digits| !digits.is_empty())
}

/// The moves of a text such as `1>3 2>1`, `0-2,1-0` or `(1, 3) (2, 1)`.
pub(super) fn in_text(text: &str) -> Option<Moves> {
    let is_plain = text
        .replace(" to ", " ")
        .chars()
        .all(|c| !c.is_alphabetic() && c != '.');
    let numbers: Option<Vec<u32>> = numbers_in(text)
        .take(2 * MAX_MOVES + 2)
        .map(|digits| digits.parse().ok())
        .collect();
    pairs(&numbers.filter(|_| is_plain)?)
}

/// The two numbers of a move that is a list or a map.
pub(super) fn ends<'a>(step: &Node<'a>) -> Option<[Node<'a>; 2]> {
    let numbers: Vec<Node> = step
        .children()
        .take(8)
        .filter(|child| child.as_number().is_some())
        .collect();
    let named = |words: &[&str]| {
        numbers
            .iter()
            .find(|number| has_word(&number.key(), words))
            .cloned()
    };
    let from = named(&["from", "source", "src", "f", "start", "origin"]);
    let to = named(&["to", "target", "destination", "dest", "dst", "t", "end"]);
    match (from, to, &numbers[..]) {
        (Some(from), Some(to), _) => Some([from, to]),
        // A third number says how many balls are poured.
        (_, _, [from, to] | [from, to, _]) => Some([*from, *to]),
        _ => None,
    }
}

/// The moves of a text, of a list of moves, or of a list of their numbers.
pub(super) fn in_node(node: &Node) -> Option<Moves> {
    let node = if node.hex_digits() >= Some(16) {
        node.unpacked(8)
    } else {
        *node
    };
    if node.kind() != Kind::List {
        return in_text(&node.as_text().filter(|_| node.kind() == Kind::Text)?);
    }
    let mut numbers = Vec::new();
    for step in node.children().take(2 * MAX_MOVES + 2) {
        match step.kind() {
            Kind::Number => numbers.push(step.as_number()?),
            Kind::Text => numbers.extend(in_text(&step.as_text()?)?.concat()),
            _ => numbers.extend(ends(&step)?.iter().filter_map(Node::as_number)),
        }
    }
    pairs(&numbers)
}

/// `moves` in our own notation, which counts from 1.
pub(super) fn notation(moves: &[[u32; 2]], count_from: u32) -> String {
    let number = |tube: u32| tube.saturating_add(1 - count_from);
    moves
        .iter()
        .map(|&[from, to]| format!("{}>{}", number(from), number(to)))
        .collect::<Vec<_>>()
        .join(" ")
}

/// A solution that is stored as `text`, in our own notation. Text that is in that notation stays as it is.
pub(super) fn read_text(text: &str, count_from: u32) -> Option<String> {
    let is_ours = count_from == 1
        && text.contains('>')
        && text
            .chars()
            .all(|c| c.is_ascii_digit() || " ,->".contains(c));
    if is_ours {
        Some(text.to_owned())
    } else {
        in_text(text).map(|moves| notation(&moves, count_from))
    }
}

/// The moves of a solution in our own notation, as a file numbers them.
pub(super) fn numbered(solution: &str, count_from: u32) -> Moves {
    let moves = in_text(solution).unwrap_or_default().into_iter();
    moves
        .map(|step| step.map(|tube| tube.saturating_sub(1 - count_from)))
        .collect()
}

/// Spells `moves` with the punctuation that the text `like` has around and between its numbers.
pub(super) fn spelled_like(moves: &[[u32; 2]], like: &str) -> String {
    let marks: Vec<&str> = like.split(|c: char| c.is_ascii_digit()).collect();
    let inner: Vec<&str> = marks[1..]
        .iter()
        .copied()
        .filter(|mark| !mark.is_empty())
        .collect();
    let (before, after) = (marks[0], marks[marks.len() - 1]);
    let arrow = inner.first().unwrap_or(&">");
    let usual_gap = format!("{after} {before}");
    let gap = inner
        .get(1)
        .filter(|_| numbers_in(like).count() > 2)
        .map_or(&*usual_gap, |gap| gap);
    let steps: Vec<String> = moves
        .iter()
        .map(|[from, to]| format!("{from}{arrow}{to}"))
        .collect();
    if steps.is_empty() || marks.len() < 2 {
        steps.join(" ")
    } else {
        format!("{before}{}{after}", steps.join(gap))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn moves_are_written_with_the_marks_of_those_that_were_read() {
        let moves = [[0, 12], [3, 1]];
        for (like, wanted) in [
            ("1>3 2>1", "0>12 3>1"),
            ("10-2,1-0", "0-12,3-1"),
            ("(1, 3)", "(0, 12) (3, 1)"),
            ("", "0>12 3>1"),
        ] {
            assert_eq!(spelled_like(&moves, like), wanted);
            assert_eq!(in_text(wanted), Some(moves.to_vec()));
        }
        assert_eq!(
            ["1>3 2", "level 1 2", "1.5"].map(in_text),
            [None, None, None]
        );
    }
}
