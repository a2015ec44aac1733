//! Edits as a unified diff. The changed lines are known, so nothing has to be compared, and the
//! time is linear.

use std::fmt::Write;
use std::ops::Range;

use puzzlepipe_api::text::{PathText, is_control};
use puzzlepipe_api::{Edit, Source};

const CONTEXT: usize = 3;

/// Some whole lines, and what takes their place.
struct Change {
    lines: Range<usize>,
    text: String,
}

/// The lines of `text` with their ends, under any mix of LF, CRLF and CR.
fn lines(text: &str) -> Vec<&str> {
    let mut lines = Vec::new();
    for line in text.split_inclusive('\n') {
        let body = line.strip_suffix("\r\n").unwrap_or(line);
        let (whole, last) = line.split_at(body.rfind('\r').map_or(0, |at| at + 1));
        lines.extend(
            whole
                .split_inclusive('\r')
                .chain([last])
                .filter(|line| !line.is_empty()),
        );
    }
    lines
}

/// The edits, with those of one line or of neighbouring lines joined.
fn changes(text: &str, old: &[&str], edits: &[Edit]) -> Vec<Change> {
    let mut starts = vec![0];
    for line in old {
        starts.push(starts[starts.len() - 1] + line.len());
    }
    let line_at = |offset: usize| {
        starts
            .partition_point(|&start| start <= offset)
            .min(old.len())
            .saturating_sub(1)
    };
    let lines_of =
        |edit: &Edit| line_at(edit.span.range().start)..line_at(edit.span.range().end) + 1;
    let mut edits: Vec<&Edit> = edits.iter().collect();
    edits.sort_by_key(|edit| edit.span.range().start);
    let mut changes = Vec::new();
    for group in edits.chunk_by(|one, next| lines_of(next).start <= lines_of(one).end) {
        let lines = lines_of(group[0]).start..lines_of(group[group.len() - 1]).end;
        let mut changed = String::new();
        let mut done = starts[lines.start];
        for edit in group {
            changed += text.get(done..edit.span.range().start).unwrap_or_default();
            changed += &edit.text;
            done = edit.span.range().end;
        }
        changed += text
            .get(done..starts[lines.end.min(old.len())])
            .unwrap_or_default();
        changes.push(Change {
            lines,
            text: changed,
        });
    }
    for change in &mut changes {
        // A line that was added after another leaves that one as it is.
        let first = old
            .get(change.lines.start)
            .filter(|first| first.ends_with(['\r', '\n']));
        if let Some(rest) = first.and_then(|first| change.text.strip_prefix(first)) {
            change.text = rest.to_owned();
            change.lines.start += 1;
        }
    }
    changes
}

fn write_lines(mark: char, lines: &[&str], out: &mut String) {
    for line in lines {
        let body = line.trim_end_matches(['\r', '\n']);
        let end = match &line[body.len()..] {
            "" => "\n\\ No newline at end of file\n",
            "\r" => "\n",
            end => end,
        };
        _ = write!(
            out,
            "{mark}{}{end}",
            body.replace(|c| c != '\t' && is_control(c), "\u{fffd}")
        );
    }
}

fn range(start: usize, length: usize) -> String {
    if length == 1 {
        format!("{}", start + 1)
    } else {
        format!("{},{length}", start + 1)
    }
}

pub(super) fn unified(source: &Source, edits: &[Edit]) -> String {
    let path = source.path().shown();
    if source.binary().is_some() {
        return format!("Binary file {path} differs\n");
    }
    let old = lines(source.text());
    let mut out = format!("--- {path}\n+++ {path}\n");
    let mut removed = 0;
    let mut added = 0;
    for hunk in changes(source.text(), &old, edits)
        .chunk_by(|one, next| next.lines.start <= one.lines.end + 2 * CONTEXT)
    {
        let start = hunk[0].lines.start.saturating_sub(CONTEXT);
        let end = (hunk[hunk.len() - 1].lines.end + CONTEXT).min(old.len());
        let new_start = start + added - removed;
        let mut body = String::new();
        let mut done = start;
        for change in hunk {
            let new = lines(&change.text);
            write_lines(' ', &old[done..change.lines.start], &mut body);
            write_lines('-', &old[change.lines.clone()], &mut body);
            write_lines('+', &new, &mut body);
            removed += change.lines.len();
            added += new.len();
            done = change.lines.end;
        }
        write_lines(' ', &old[done..end], &mut body);
        let new_end = end + added - removed;
        _ = write!(
            out,
            "@@ -{} +{} @@\n{body}",
            range(start, end - start),
            range(new_start, new_end - new_start)
        );
    }
    out
}

#[cfg(test)]
mod tests {
    use puzzlepipe_api::Span;

    use super::*;

    fn diff(text: &str, edits: &[(Range<usize>, &str)]) -> String {
        let edit = |(range, text): &(Range<usize>, &str)| Edit {
            span: Span::new(range.clone()),
            text: (*text).to_owned(),
        };
        let whole = unified(
            &Source::new("f", text),
            &edits.iter().map(edit).collect::<Vec<_>>(),
        );
        whole.strip_prefix("--- f\n+++ f\n").unwrap().to_owned()
    }

    #[test]
    fn far_changes_get_a_hunk_each_and_an_added_line_shifts_the_later_one() {
        let text = "a\nb\nc\nd\ne\nf\ng\nh\ni\nj\n";
        assert_eq!(
            diff(text, &[(1..1, "\nnew"), (18..19, "J")]),
            "@@ -1,4 +1,5 @@\n a\n+new\n b\n c\n d\n@@ -7,4 +8,4 @@\n g\n h\n i\n-j\n+J\n"
        );
    }

    #[test]
    fn line_ends_are_kept_and_a_missing_one_is_named() {
        assert_eq!(
            diff("a\r\nb\r\n", &[(0..1, "A")]),
            "@@ -1,2 +1,2 @@\n-a\r\n+A\r\n b\r\n"
        );
        let unended = "\n\\ No newline at end of file\n";
        assert_eq!(
            diff("a", &[(1..1, ";1")]),
            format!("@@ -1 +1 @@\n-a{unended}+a;1{unended}")
        );
    }
}
