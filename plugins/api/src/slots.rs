//! Where each level is in its file, together with its comments.

use std::ops::Range;

use crate::text::{line_end, line_ending, line_start, next_line};
use crate::{Edit, Pack};

fn is_comment(text: &str) -> bool {
    ["#", "//", ";"]
        .iter()
        .any(|mark| text.trim_start().starts_with(mark))
}

/// The bytes of one level and of its comments.
#[derive(Clone, Debug)]
pub struct Slot {
    /// The comment lines directly above the level, with their line endings.
    pub above: Range<usize>,
    /// The level itself.
    pub body: Range<usize>,
    /// The comment at the end of the level's last line, with the spaces before it.
    pub after: Range<usize>,
}

/// The slots of all levels of a file. An [`Editor`](crate::Editor) uses them to move and remove
/// levels together with their comments.
pub struct Slots<'a> {
    text: &'a str,
    all: Vec<Slot>,
}

/// The start of the comment lines that end at `end`. At most `max` lines count, and none before
/// `min`.
fn comments_before(text: &str, end: usize, min: usize, max: usize) -> usize {
    let mut start = end;
    for _ in 0..max {
        let before = &text[..start];
        let before = before
            .strip_suffix("\r\n")
            .or(before.strip_suffix(['\r', '\n']));
        match before.map(|before| line_start(text, before.len())) {
            Some(previous) if previous >= min && is_comment(&text[previous..start]) => {
                start = previous
            }
            _ => break,
        }
    }
    start
}

impl Slot {
    /// The slot of the level in `body`. `room` is the text between its neighbours.
    fn new(
        text: &str,
        start: usize,
        body: Range<usize>,
        room: Range<usize>,
        max_lines_above: usize,
    ) -> Self {
        let own_line = room.start
            + line_start(
                &text[room.start..],
                start.clamp(room.start, body.start) - room.start,
            );
        let above = comments_before(text, own_line, room.start, max_lines_above)..own_line;
        let end = line_end(&text[..room.end], body.end);
        let rest = &text[body.end..end];
        let rest = rest.trim_start().strip_prefix(',').unwrap_or(rest);
        let has_comment = rest.trim_start().starts_with(['#', '/']) && is_comment(rest);
        let after = if has_comment {
            end - rest.len()..end
        } else {
            end..end
        };
        Self { above, body, after }
    }
}

impl<'a> Slots<'a> {
    /// The slots of a pack as it was read. Returns `None` unless its levels follow one another in
    /// its text.
    pub fn of(pack: &'a Pack) -> Option<Self> {
        Self::with_keys(pack, |_| None)
    }

    /// Like [`Slots::of`], for levels whose keys stay in place when the levels move. `key_start`
    /// returns the offset of a level's key, so that the comments above the key belong to the level.
    pub fn with_keys(pack: &'a Pack, key_start: impl Fn(usize) -> Option<usize>) -> Option<Self> {
        let text = pack.source.text();
        let bodies = pack
            .levels
            .iter()
            .map(|level| Some(level.spans.level?.range()));
        let bodies: Vec<Range<usize>> = bodies.collect::<Option<_>>()?;
        let is_in_order = bodies.windows(2).all(|pair| pair[0].end <= pair[1].start);
        if !is_in_order || bodies.iter().any(|body| text.get(body.clone()).is_none()) {
            return None;
        }
        let slot = |at: usize, max_lines_above| {
            let start = at.checked_sub(1).map_or(0, |previous| bodies[previous].end);
            let end = bodies.get(at + 1).map_or(text.len(), |next| next.start);
            Slot::new(
                text,
                key_start(at).unwrap_or(bodies[at].start),
                bodies[at].clone(),
                start..end,
                max_lines_above,
            )
        };
        let mut all: Vec<Slot> = (0..bodies.len()).map(|at| slot(at, usize::MAX)).collect();
        // Comments at the top of a file of one-line levels are about the file, except for as many
        // lines as the other levels have. Longer levels are separated by blank lines, and so is a
        // comment about their file.
        let lines_above = |slot: &Slot| crate::text::lines(&text[slot.above.clone()]).count();
        let usual_lines = all.iter().skip(1).map(lines_above).max().unwrap_or(0);
        let opens_file = |first: &&mut Slot| {
            first.above.start == 0
                && (usual_lines > 0 || !text[first.body.clone()].contains(['\r', '\n']))
        };
        if let Some(first) = all.first_mut().filter(opens_file) {
            *first = slot(0, usual_lines);
        }
        Some(Self { text, all })
    }

    /// The slot of each level.
    pub fn all(&self) -> &[Slot] {
        &self.all
    }

    /// Whether no two levels share a line.
    fn are_apart(&self) -> bool {
        let has_line_break =
            |pair: &[Slot]| self.text[pair[0].body.end..pair[1].body.start].contains(['\r', '\n']);
        self.all.windows(2).all(has_line_break)
    }

    /// The edits that reorder the levels. `order[n]` is the current index of the level that goes to
    /// index `n`.
    pub fn reordering(&self, order: &[usize]) -> Vec<Edit> {
        let with_comments = self.are_apart();
        let mut edits = Vec::new();
        for (place, (slot, &from)) in self.all.iter().zip(order).enumerate() {
            let Some(moved) = self.all.get(from).filter(|_| from != place) else {
                continue;
            };
            let mut put = |to: &Range<usize>, from: &Range<usize>| {
                edits.push(Edit::replace(to.clone(), &self.text[from.clone()]))
            };
            put(&slot.body, &moved.body);
            if with_comments {
                put(&slot.above, &moved.above);
                put(&slot.after, &moved.after);
            }
        }
        edits
    }

    /// Where the last level's line ends, and how many line endings separate two levels.
    pub(crate) fn end_and_gap(&self) -> Option<(usize, usize)> {
        let last = self.all.last()?;
        let line_ends =
            |bytes: Range<usize>| self.text[bytes].matches(line_ending(self.text)).count();
        let gap = match &self.all[..] {
            [.., previous, _] => line_ends(previous.body.end..last.above.start),
            _ => 1 + line_ends(last.body.clone()).min(1),
        };
        Some((last.after.end, gap.clamp(1, 2)))
    }

    /// The text for a copy of a level. A comment above it is copied only if it is just a number.
    pub(crate) fn copy_of(&self, place: usize) -> Option<String> {
        let slot = self.all.get(place)?;
        let above = &self.text[slot.above.clone()];
        let is_number = above
            .trim()
            .trim_start_matches(';')
            .trim()
            .parse::<u32>()
            .is_ok();
        let start = if is_number {
            slot.above.start
        } else {
            slot.above.end
        };
        Some(self.text[start..slot.body.end].to_owned())
    }

    /// The edits that remove some levels, and the blank lines that separate them.
    pub fn removals(&self, is_kept: &[bool]) -> Option<Vec<Edit>> {
        let last_kept = is_kept.iter().rposition(|&is_kept| is_kept);
        let removal = |(place, slot): (usize, &Slot)| {
            let start = slot.above.start;
            if last_kept.is_some_and(|last| place > last) {
                let previous_end = line_end(self.text, self.text[..start].trim_end().len());
                return Edit::replace(previous_end..slot.after.end, "");
            }
            let end = next_line(self.text, slot.after.end);
            let blank = self.text[end..].len() - self.text[end..].trim_start().len();
            Edit::replace(start..line_start(self.text, end + blank).max(end), "")
        };
        let removed = self
            .all
            .iter()
            .enumerate()
            .filter(|(place, _)| is_kept.get(*place) == Some(&false));
        self.are_apart().then(|| removed.map(removal).collect())
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::*;
    use crate::{Level, Source};

    /// A pack in which each capital letter is a level.
    fn pack(text: &str) -> Pack {
        let mut pack = Pack::new(Arc::new(Source::new("", text)));
        for (at, _) in text.match_indices(char::is_uppercase) {
            let mut level = Level::default();
            level.spans.level = Some(crate::Span::new(at..at + 1));
            pack.push(level);
        }
        pack
    }

    fn edited(text: &str, edits: impl Fn(Slots) -> Vec<Edit>) -> String {
        Edit::apply(edits(Slots::of(&pack(text)).unwrap()), text, 0..text.len()).unwrap()
    }

    #[test]
    fn comments_move_with_their_level_and_the_heading_stays() {
        let swapped = |text| edited(text, |slots| slots.reordering(&[1, 0]));
        assert_eq!(swapped("# pack\nA\nB"), "# pack\nB\nA");
        assert_eq!(
            swapped("# pack\n# a\nA, // x\n# b\nB\n"),
            "# pack\n# b\nB,\n# a\nA // x\n"
        );
        assert_eq!(swapped("[A, B] // all"), "[B, A] // all");
    }

    #[test]
    fn a_removed_level_takes_its_comment_and_one_gap_along() {
        let text = "; 0\r\nA\r\n\r\n; 1\r\nB\r\n\r\n; 2\r\nC";
        let kept = |is_kept: [bool; 3]| edited(text, |slots| slots.removals(&is_kept).unwrap());
        assert_eq!(kept([true, false, true]), "; 0\r\nA\r\n\r\n; 2\r\nC");
        assert_eq!(kept([true, false, false]), "; 0\r\nA");
    }
}
