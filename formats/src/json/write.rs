//! Editing and escaping JSON text.

use puzzlepipe_api::text::quoted;
use puzzlepipe_api::{Edit, Encoding, Extra, Field, Level, Mend, Output, Pack, Source, Span};
use rustc_hash::FxHashSet;
use serde_json::Value;

use super::clean::Cleaned;
use super::node::Node;

/// The place after the last member of the object at `span`.
fn end_of_members(source: &Source, span: Span) -> Option<usize> {
    let cleaned = Cleaned::new(&source.text()[span.range()]).ok()?;
    let object = Node::parse(cleaned.text(), cleaned.text()).ok()?;
    let (_, last) = object.members("").ok()?.pop()?;
    Some(span.range().start + last.span().range().end)
}

/// The edits for a level that is a JSON object. New keys go after its last member, and those of its
/// rules after the last member of the object at `rules`.
pub(crate) fn edit(
    source: &Source,
    level: &Level,
    mend: &Mend,
    rules: Option<Span>,
) -> Option<Vec<Edit>> {
    let end = end_of_members(source, level.spans.level?)?;
    let mut edits = mend.edits(level, |field, value| {
        let text = match field {
            Field::Par => format!(", \"par\": {value}"),
            _ => format!(", \"solution\": \"{value}\""),
        };
        Some(Edit {
            span: Span::new(end..end),
            text,
        })
    })?;
    // A `null` has no quotes to write between.
    for edit in &mut edits {
        if Some(edit.span) == level.spans.solution
            && !source.text()[..edit.span.range().start].ends_with('"')
        {
            edit.text = format!("\"{}\"", edit.text);
        }
    }
    for (key, value) in &mend.stated {
        let end = end_of_members(source, rules?)?;
        edits.push(Edit {
            span: Span::new(end..end),
            text: format!(", \"{key}\": \"{value}\""),
        });
    }
    Some(edits)
}

/// Writes as escapes the characters that could steer a terminal, and all but ASCII if the encoding
/// is narrow.
pub(crate) fn escape_for_encoding(out: &mut Output) {
    let is_narrow = out.options.encoding == Encoding::Windows1252;
    let needs_escape =
        |c: char| c >= '\u{7f}' && (is_narrow || puzzlepipe_api::text::is_control(c));
    if out.text.contains(needs_escape) {
        let escape = |c: char| {
            c.encode_utf16(&mut [0; 2])
                .iter()
                .map(|unit| format!("\\u{unit:04x}"))
                .collect()
        };
        out.text = out
            .text
            .chars()
            .map(|c| {
                if needs_escape(c) {
                    escape(c)
                } else {
                    c.to_string()
                }
            })
            .collect();
    }
}

/// The members of an object, as its keys and their JSON.
type Object<'a> = Vec<(&'a str, String)>;

/// Writes a level as an object with the members that `members` gives, and its other keys unless
/// they are `taken`. One level is one object, which other tools can load; more are an array with
/// one a line.
pub(crate) fn write_objects(
    pack: &Pack,
    members: impl Fn(&Level, &mut Output) -> Vec<(&'static str, Value)>,
    taken: impl Fn(&Level, &Extra) -> bool,
    out: &mut Output,
) {
    let mut lines = Vec::new();
    for level in &pack.levels {
        let own = members(level, out)
            .into_iter()
            .filter(|(_, value)| !value.is_null());
        let mut object: Object = own.map(|(key, value)| (key, value.to_string())).collect();
        let mut keys: FxHashSet<&str> = object.iter().map(|(key, _)| *key).collect();
        for extra in &level.extra {
            if taken(level, extra) || !keys.insert(&extra.key) {
                out.dropped(format!(
                    "the key {} was dropped, since it would be read as something else",
                    quoted(&extra.key)
                ));
            } else {
                object.push((&extra.key, extra.value.to_string()));
            }
        }
        let pairs: Vec<_> = object
            .iter()
            .map(|(key, value)| format!("{}: {value}", Value::from(*key)))
            .collect();
        lines.push(format!("{{{}}}", pairs.join(", ")));
    }
    out.text = match &lines[..] {
        [only] => format!("{only}\n"),
        _ => format!("[\n{}\n]\n", lines.join(",\n")),
    };
    escape_for_encoding(out);
}
