//! Filters that keep a user's text as text in the language that a template writes.

use std::fmt::Write;

use minijinja::Value;
use puzzlepipe_api::text::is_control;

fn text(value: &Value) -> String {
    if value.is_undefined() || value.is_none() {
        String::new()
    } else {
        value.to_string()
    }
}

/// Any value as JSON, which is also JavaScript and is safe inside a `<script>`.
pub(super) fn json(value: Value) -> String {
    let mut escaped = String::new();
    for c in serde_json::to_string(&value).unwrap_or_default().chars() {
        if c == '<' || is_control(c) {
            _ = write!(escaped, "\\u{:04x}", u32::from(c));
        } else {
            escaped.push(c);
        }
    }
    escaped
}

/// A C string with its quotes. Bytes other than printable ASCII are written in octal, since a
/// following digit can't extend an octal escape.
pub(super) fn c(value: Value) -> String {
    let mut escaped = String::from('"');
    for byte in text(&value).bytes() {
        match byte {
            // `??/` is a trigraph.
            b'"' | b'\\' | b'?' => escaped.extend(['\\', char::from(byte)]),
            b' '..=b'~' => escaped.push(char::from(byte)),
            _ => _ = write!(escaped, "\\{byte:03o}"),
        }
    }
    escaped + "\""
}

/// A CSV field, in quotes where it needs them. Text that a spreadsheet would run as a formula gets
/// a `'` in front.
pub(super) fn csv(value: Value) -> String {
    let mut field = text(&value);
    if !value.is_number() && field.starts_with(['=', '+', '-', '@', '\t', '\r']) {
        field.insert(0, '\'');
    }
    if field.contains([',', ';', '"', '\n', '\r', '\t']) || field.trim() != field {
        return format!("\"{}\"", field.replace('"', "\"\""));
    }
    field
}

pub(super) fn xml(value: Value) -> String {
    puzzlepipe_api::xml::escaped(&text(&value))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_filter_keeps_a_hostile_title_as_text() {
        let title = || Value::from("=é1\"</a>??/,\n");
        assert_eq!(json(title()), r#""=é1\"\u003c/a>??/,\n""#);
        assert_eq!(c(title()), r#""=\303\2511\"</a>\?\?/,\012""#);
        assert_eq!(csv(title()), "\"'=é1\"\"</a>??/,\n\"");
        assert_eq!(xml(title()), "=é1&#34;&lt;/a&gt;??/,&#10;");
    }

    #[test]
    fn a_missing_value_is_empty_and_a_number_stays_one() {
        assert_eq!(
            [
                c(Value::UNDEFINED),
                csv(Value::UNDEFINED),
                json(Value::UNDEFINED)
            ],
            ["\"\"", "", "null"]
        );
        assert_eq!(csv(Value::from(-1)), "-1");
    }
}
