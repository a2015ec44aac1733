//! A JSON value and its place, read with serde_json one layer at a time.

use std::borrow::Cow;
use std::fmt;

use puzzlepipe_api::{Diagnostic, Extra, Span, codes};
use rustc_hash::FxHashSet;
use serde::Deserialize;
use serde::de::{Deserializer, MapAccess, SeqAccess, Visitor};
use serde_json::value::RawValue;

use super::clean;
use crate::plain::{MAX_KEYS, duplicate_key, too_many_keys, whole_number};

/// A JSON value that has been checked but not yet read.
#[derive(Clone, Copy)]
pub(crate) struct Node<'a> {
    pub json: &'a str,
    /// The cleaned text of the whole file, whose offsets are those of the source.
    file: &'a str,
}

/// The keys and values of an object, in order.
pub(crate) type Members<'a> = Vec<(String, Node<'a>)>;

/// Hands each element or member to a function, until that says to stop.
struct Each<F>(F);

impl<'a, F: FnMut(Option<String>, &'a RawValue) -> bool> Visitor<'a> for Each<F> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("an array or object")
    }

    fn visit_seq<A: SeqAccess<'a>>(mut self, mut items: A) -> Result<(), A::Error> {
        while items.next_element()?.is_some_and(|item| self.0(None, item)) {}
        Ok(())
    }

    fn visit_map<A: MapAccess<'a>>(mut self, mut members: A) -> Result<(), A::Error> {
        while members
            .next_entry()?
            .is_some_and(|(key, value)| self.0(Some(key), value))
        {}
        Ok(())
    }
}

/// What serde_json found wrong, without its line and column, which count from the start of the
/// value.
pub(crate) fn cause(error: &serde_json::Error) -> String {
    if error.is_eof() {
        return "the text ends in the middle of a value".to_owned();
    }
    let message = error.to_string();
    let place = format!(" at line {} column {}", error.line(), error.column());
    message.strip_suffix(&place).unwrap_or(&message).to_owned()
}

impl<'a> Node<'a> {
    /// Reads the value at the start of `text`, a slice of `file`.
    pub fn parse(text: &'a str, file: &'a str) -> Result<Self, Diagnostic> {
        match <&RawValue>::deserialize(&mut serde_json::Deserializer::from_str(text)) {
            Ok(raw) => Ok(Self {
                json: raw.get(),
                file,
            }),
            Err(error) => {
                let line_start: usize = text
                    .split_inclusive('\n')
                    .take(error.line().saturating_sub(1))
                    .map(str::len)
                    .sum();
                let at = text.floor_char_boundary(
                    (line_start + error.column())
                        .saturating_sub(1)
                        .min(text.trim_end().len()),
                );
                let span = Span::of(&text[at..text.ceil_char_boundary(at + 1)], file);
                Err(codes::SYNTAX
                    .says(format!("invalid JSON: {}", cause(&error)))
                    .at(span))
            }
        }
    }

    pub fn span(&self) -> Span {
        Span::of(self.json, self.file)
    }

    /// The span of a string without its quotes, or of any other value whole.
    pub fn inner_span(&self) -> Span {
        Span::of(
            if self.is_string() {
                &self.json[1..self.json.len() - 1]
            } else {
                self.json
            },
            self.file,
        )
    }

    pub fn is_string(&self) -> bool {
        self.json.starts_with('"')
    }

    pub fn is_array(&self) -> bool {
        self.json.starts_with('[')
    }

    pub fn is_object(&self) -> bool {
        self.json.starts_with('{')
    }

    pub fn is_scalar(&self) -> bool {
        !self.is_array() && !self.is_object()
    }

    pub fn is_null(&self) -> bool {
        self.json == "null"
    }

    pub fn error(&self, message: impl Into<Box<str>>) -> Diagnostic {
        codes::SYNTAX.says(message).at(self.span())
    }

    /// Visits the elements of an array or the members of an object while `visit` returns true.
    pub fn each(
        &self,
        mut visit: impl FnMut(Option<String>, Self) -> bool,
    ) -> Result<(), Diagnostic> {
        let mut stopped = false;
        let each = Each(|key, raw: &'a RawValue| {
            stopped = !visit(
                key,
                Self {
                    json: raw.get(),
                    file: self.file,
                },
            );
            !stopped
        });
        match serde_json::Deserializer::from_str(self.json).deserialize_any(each) {
            Err(error) if !stopped => Err(self.error(cause(&error))),
            _ => Ok(()),
        }
    }

    /// The first elements of an array, at most `max`.
    pub fn elements(&self, max: usize) -> Result<Vec<Self>, Diagnostic> {
        let mut elements = Vec::new();
        self.each(|_, element| {
            elements.push(element);
            elements.len() < max
        })?;
        Ok(elements)
    }

    /// The members of an object. A key that stands twice is an error, which serde_json alone would
    /// hide.
    pub fn members(&self, what: &str) -> Result<Members<'a>, Diagnostic> {
        if !self.is_object() {
            return Err(self.error(format!("{what} must be a JSON object")));
        }
        let mut members = Members::new();
        self.each(|key, value| {
            members.push((key.unwrap_or_default(), value));
            members.len() <= MAX_KEYS
        })?;
        if members.len() > MAX_KEYS {
            return Err(too_many_keys().at(self.span()));
        }
        let mut keys = FxHashSet::default();
        match members.iter().find(|(key, _)| !keys.insert(key)) {
            Some((key, value)) => Err(duplicate_key(key).at(value.span())),
            None => Ok(members),
        }
    }

    /// A string, or a number as it is written. `None` for `null`.
    pub fn text(&self, what: &str) -> Result<Option<Cow<'a, str>>, Diagnostic> {
        match self.json.as_bytes().first() {
            Some(b'"') if !self.json.contains('\\') => {
                Ok(Some(self.json[1..self.json.len() - 1].into()))
            }
            Some(b'"') => serde_json::from_str(self.json)
                .map(|text: String| Some(text.into()))
                .map_err(|error| self.error(cause(&error))),
            Some(b'-' | b'0'..=b'9') => Ok(Some(self.json.into())),
            Some(b'n') => Ok(None),
            _ => Err(self.error(format!("{what} must be a string"))),
        }
    }

    pub fn string(&self, what: &str) -> Result<Option<String>, Diagnostic> {
        Ok(self.text(what)?.map(Cow::into_owned))
    }

    /// A whole number, also in quotes. `None` for `null` or `""`.
    pub fn number(&self, what: &str) -> Result<Option<u32>, Diagnostic> {
        let text = self
            .text(what)
            .unwrap_or(Some(self.json.into()))
            .filter(|text| !text.trim().is_empty());
        text.map(|text| whole_number(what, text.trim()).map_err(|error| error.at(self.span())))
            .transpose()
    }

    /// The value under `key`, kept whole but for white space.
    pub fn to_extra(self, key: String) -> Extra {
        Extra {
            key,
            value: RawValue::from_string(clean::minified(self.json)).unwrap_or_default(),
        }
    }
}
