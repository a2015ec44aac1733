//! A file of JSON: headings, and then one value, or one value for each line.

use puzzlepipe_api::text::{line_end, lines};
use puzzlepipe_api::{Diagnostic, MAX_SYNTAX_ERRORS, Source};

use crate::literal::{Literals, Read};
use crate::token::skip_gap;
use crate::tree::{Tree, Value};
use crate::{Kind, Syntax};

/// The first value is looked for in this many lines.
const MAX_LINES_ABOVE: usize = 200;

/// The text from the first line that starts a JSON object or array, and the headings above that line.
pub fn first_value(source: &Source) -> Option<(&str, Vec<&str>)> {
    let mut headings = Vec::new();
    let mut rest = source.text();
    for _ in 0..MAX_LINES_ABOVE {
        rest = skip_gap(Syntax::Json, rest);
        if rest.starts_with(['{', '[']) {
            return Some((rest, headings));
        }
        let (line, after) = rest.split_at(line_end(rest, 0));
        let is_heading = !line.starts_with(';') && line.contains(char::is_alphanumeric);
        headings.extend(is_heading.then_some(line.trim_end()));
        rest = after;
    }
    None
}

/// The value at `offset` of `file`.
fn value_at<'a>(file: &'a str, offset: usize, tree: &mut Tree) -> Result<Read<'a>, Diagnostic> {
    let pending = tree.pending.len();
    let syntax = Syntax::Json;
    let read = Literals { file, syntax, tree }.value(&file[offset..], 0);
    tree.pending.truncate(pending);
    read
}

/// Whether `text`, whose first value is broken, has one object on each line.
fn is_json_lines(text: &str, tree: &mut Tree) -> bool {
    let mut filled = lines(text)
        .map(str::trim_end)
        .filter(|line| !line.is_empty());
    let opens_object = filled
        .next()
        .is_some_and(|line| line.starts_with('{') && line.len() > 2);
    let is_whole_object = |line: &str| {
        line.starts_with('{') && value_at(line, 0, tree).is_ok_and(|(rest, _)| rest.is_empty())
    };
    opens_object && filled.take(MAX_LINES_ABOVE).any(is_whole_object)
}

/// Parses JSON into `tree`. A syntax error rejects the whole file, except in JSON Lines, where it
/// rejects only its line.
pub(crate) fn parse(source: &Source, tree: &mut Tree) -> Result<(), Diagnostic> {
    let file = source.text();
    let (text, headings) = first_value(source).unwrap_or((file, Vec::new()));
    tree.headings = headings.iter().map(|line| source.span(line)).collect();
    let mut rest = skip_gap(Syntax::Json, text);
    while tree.pending.is_empty()
        || (!rest.is_empty() && tree.errors.len() <= MAX_SYNTAX_ERRORS as usize)
    {
        let start = file.len() - rest.len();
        let (after, value) = match value_at(file, start, tree) {
            Ok(read) => read,
            Err(error) if tree.pending.is_empty() && !is_json_lines(rest, tree) => {
                return Err(error);
            }
            Err(error) => {
                tree.check_cancel()?;
                let end = line_end(file, start);
                let error = value_at(&file[..end], start, tree).err().unwrap_or(error);
                let line = Value::new(Kind::Unread, Syntax::Json, start..end);
                (&file[end..], tree.with_error(line, error))
            }
        };
        tree.push(value)?;
        rest = skip_gap(
            Syntax::Json,
            skip_gap(Syntax::Json, after).trim_start_matches(','),
        );
    }
    Ok(())
}
