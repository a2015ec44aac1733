//! Spells values in the style that the document already uses.

use puzzlepipe_api::text::is_control;
use serde_json::Value;

use crate::token::{self};
use crate::tree::Sharing;
use crate::{Kind, Node, Syntax};

pub(super) fn is_yaml(syntax: Syntax) -> bool {
    matches!(syntax, Syntax::Yaml | Syntax::YamlBlock | Syntax::Packed)
}

fn is_number(text: &str) -> bool {
    token::decimal(text).is_some()
}

/// Whether `text` is read as itself without quotes.
fn is_bare(text: &str, syntax: Syntax) -> bool {
    let is_keyword = [
        "true",
        "false",
        "null",
        "none",
        "undefined",
        "yes",
        "no",
        "on",
        "off",
        "y",
        "n",
    ]
    .contains(&&*text.to_lowercase());
    let is_plain = |c: char| c.is_alphanumeric() || " _-.>".contains(c);
    match syntax {
        _ if is_keyword || is_number(text) => false,
        Syntax::Json | Syntax::JavaScript | Syntax::Python => token::name(text) == Some(text.len()),
        _ => {
            // Another parser may read text that starts with a digit as a date or a number.
            text.starts_with(char::is_alphabetic)
                && !text.ends_with(' ')
                && text.chars().all(is_plain)
        }
    }
}

/// `text` as a string literal, escaped so that it is harmless in a `<script>` and in a terminal.
fn in_quotes(text: &str, quote: char, syntax: Syntax) -> String {
    let is_plain = !text.contains(|c: char| is_control(c) || "\\'".contains(c));
    let quote = if quote == '\'' && (is_plain || !is_yaml(syntax)) {
        '\''
    } else {
        '"'
    };
    let mut quoted = String::from(quote);
    for c in text.chars() {
        match c {
            '\n' => quoted += "\\n",
            _ if c == '\\' || c == quote => quoted.extend(['\\', c]),
            _ if is_control(c) || (c == '<' && syntax == Syntax::JavaScript) => {
                quoted += &format!("\\u{:04x}", u32::from(c))
            }
            _ => quoted.push(c),
        }
    }
    quoted.push(quote);
    quoted
}

fn first_char(text: &str) -> char {
    text.chars().next().unwrap_or('"')
}

/// The text of `value` in `syntax`, where there is no old value to imitate.
pub fn spelled(value: &Value, syntax: Syntax) -> String {
    let list = |items: Vec<String>| items.join(", ");
    match (value, syntax) {
        (Value::Null, Syntax::Python) => "None".to_owned(),
        (Value::Bool(is_on), Syntax::Python) => if *is_on { "True" } else { "False" }.to_owned(),
        (Value::String(text), _) if is_yaml(syntax) && is_bare(text, syntax) => text.clone(),
        (Value::String(text), _) => in_quotes(text, '"', syntax),
        (Value::Array(items), _) => format!(
            "[{}]",
            list(items.iter().map(|item| spelled(item, syntax)).collect())
        ),
        (Value::Object(members), _) => {
            let member = |(key, value): (&String, &Value)| {
                format!(
                    "{}: {}",
                    in_quotes(key, '"', syntax),
                    spelled(value, syntax)
                )
            };
            format!("{{{}}}", list(members.iter().map(member).collect()))
        }
        _ => value.to_string(),
    }
}

impl<'a> Node<'a> {
    pub(super) fn file(&self) -> &'a str {
        self.document.text
    }

    /// Spells `text` as a scalar of this node's kind if possible, and otherwise as a string.
    pub fn spell_text(&self, text: &str) -> String {
        match (self.kind(), text.parse::<i32>()) {
            (_, Ok(number)) if self.syntax() == Syntax::Packed => {
                let width = self.raw().len() / self.child_count().max(1);
                format!("{:08x}", number.swap_bytes())[..width.min(8)].to_owned()
            }
            (Kind::Number, Ok(_)) if self.raw().ends_with(".0") => format!("{text}.0"),
            (Kind::Number, _) if is_number(text) => text.to_owned(),
            (Kind::Name, _) if is_bare(text, self.syntax()) => text.to_owned(),
            _ if self.is_quoted() => in_quotes(text, first_char(self.raw()), self.syntax()),
            _ => spelled(&text.into(), self.syntax()),
        }
    }

    /// Spells `value` in the style of this node. For example, a quoted number stays quoted.
    pub fn spell(&self, value: &Value) -> String {
        match (value, self.kind()) {
            _ if self.value.sharing == Sharing::Alias => spelled(value, self.syntax()),
            (Value::Number(number), Kind::Number | Kind::Text)
                if self.as_text().is_some_and(|text| is_number(&text)) =>
            {
                self.spell_text(&number.to_string())
            }
            (Value::String(text), Kind::Text) => self.spell_text(text),
            (Value::Array(items), Kind::List) if self.syntax() == Syntax::Packed => items
                .iter()
                .map(|item| self.spell_text(&item.to_string()))
                .collect(),
            _ => spelled(value, self.syntax()),
        }
    }

    /// Prepares `text` to replace this node. A YAML block list needs the line break before its
    /// first dash.
    pub fn with_its_indent(&self, text: String) -> String {
        let gap = self
            .key_span()
            .and_then(|key| self.file().get(key.range().end..self.span().range().start));
        match gap.and_then(|gap| gap.find(['\r', '\n']).map(|at| &gap[at..])) {
            Some(line_break) if self.syntax() == Syntax::YamlBlock => format!("{line_break}{text}"),
            _ => text,
        }
    }

    /// Spells `key` with the same quotes as this member's key.
    pub(super) fn spell_key(&self, key: &str) -> String {
        let own = self
            .key_span()
            .map_or("\"", |span| &self.file()[span.range()]);
        let is_word =
            is_bare(key, self.syntax()) && !key.contains('.') && self.syntax() != Syntax::Python;
        match first_char(own) {
            quote @ ('"' | '\'') => in_quotes(key, quote, self.syntax()),
            _ if is_word || (is_number(own) && is_number(key)) => key.to_owned(),
            _ => in_quotes(key, '"', self.syntax()),
        }
    }
}
