//! Writing levels as JSON objects.

use puzzlepipe_api::{Encoding, Extra, Level, Output, Pack};
use rustc_hash::FxHashSet;
use serde_json::Value;

/// Escapes the characters that could control a terminal and, for Windows-1252, every character
/// outside ASCII.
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

/// Writes a level as an object with its title, the `members` for its puzzle, its par, its solution, and
/// its other keys unless they are `taken`. One level is one object, which other tools can load; more are an array with
/// one a line.
pub(crate) fn write_objects(
    pack: &Pack,
    members: impl Fn(&Level, &mut Output) -> Vec<(&'static str, Value)>,
    taken: impl Fn(&Level, &Extra) -> bool,
    out: &mut Output,
) {
    let mut lines = Vec::new();
    for level in &pack.levels {
        let answer = [
            (level.par_key(), level.par.into()),
            ("solution", level.solution.clone().into()),
        ];
        let own = [("title", level.title.clone().into())]
            .into_iter()
            .chain(members(level, out))
            .chain(answer)
            .filter(|(_, value)| !value.is_null());
        let mut object: Object = own.map(|(key, value)| (key, value.to_string())).collect();
        let mut keys: FxHashSet<&str> = object.iter().map(|(key, _)| *key).collect();
        for extra in &level.extra {
            let is_field = ["title", "par", "solution"]
                .iter()
                .any(|key| key.eq_ignore_ascii_case(extra.key.trim()));
            if is_field || taken(level, extra) || !keys.insert(&extra.key) {
                crate::plain::drop_key(&extra.key, out);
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
