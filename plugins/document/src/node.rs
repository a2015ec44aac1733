//! A value of a document, with its span.

use std::borrow::Cow;
use std::fmt::Write;
use std::ops::Range;

use puzzlepipe_api::{Diagnostic, Extra, Span, codes};
use rustc_hash::FxHashSet;
use serde_json::value::RawValue;

use crate::errors::{MAX_KEYS, duplicate_key, not_a_whole_number, too_many_keys};
use crate::tree::{Content, Sharing, Value};
use crate::{Document, Kind, Syntax, literal, token};

/// A value of a [`Document`].
#[derive(Clone, Copy)]
pub struct Node<'a> {
    pub(crate) document: &'a Document<'a>,
    pub(crate) value: Value,
}

/// An iterator over the children of a node.
#[derive(Clone)]
struct Children<'a> {
    parent: Node<'a>,
    places: Range<u32>,
    /// For children that are only in the text, the offset after the previous one.
    offset: usize,
}

impl<'a> Iterator for Children<'a> {
    type Item = Node<'a>;

    #[inline]
    fn next(&mut self) -> Option<Node<'a>> {
        let place = self.places.next()?;
        let Node { document, value } = self.parent;
        let child = match (value.content, value.syntax) {
            (Content::Children, _) => document.tree.values[(value.index + place) as usize],
            (_, Syntax::Packed) => {
                let end = self.offset + value.span.range().len() / value.count as usize;
                Value::new(Kind::Number, Syntax::Packed, self.offset..end)
            }
            _ => literal::next_scalar(document.text, self.offset)?,
        };
        self.offset = child.span.range().end;
        Some(document.node(child))
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        self.places.size_hint()
    }
}

/// The number that Unity writes as these hex digits, with the lowest byte first.
fn unpack(digits: &str) -> Option<i32> {
    let bits = u32::from_str_radix(digits, 16).ok()?;
    Some(match digits.len() {
        2 => bits as i32,
        4 => (bits as i16).swap_bytes().into(),
        _ => (bits as i32).swap_bytes(),
    })
}

impl<'a> Node<'a> {
    /// The type of the value.
    pub fn kind(&self) -> Kind {
        self.value.kind
    }

    /// How the value is spelled.
    pub fn syntax(&self) -> Syntax {
        self.value.syntax
    }

    /// The span of the value in the file.
    pub fn span(&self) -> Span {
        self.value.span
    }

    /// For a member of a map, the span of its key, including quotes.
    pub fn key_span(&self) -> Option<Span> {
        self.value.key_span
    }

    /// The text of the value in the file.
    pub fn raw(&self) -> &'a str {
        &self.document.text[self.span().range()]
    }

    /// The bytes of the value, from the start of its key if it has one.
    pub fn entry(&self) -> Range<usize> {
        self.key_span().unwrap_or(self.span()).range().start..self.span().range().end
    }

    /// Whether both nodes are the same value of the file.
    pub fn is(&self, other: &Node) -> bool {
        self.span() == other.span()
            && self.key_span() == other.key_span()
            && self.kind() == other.kind()
    }

    /// Whether YAML's `<<` has merged this member in from another map.
    pub fn is_merged(&self) -> bool {
        self.value.sharing == Sharing::Merged
    }

    pub(crate) fn is_quoted(&self) -> bool {
        self.kind() == Kind::Text
            && self.raw().len() >= 2
            && self.raw().starts_with(['"', '\'', '`'])
    }

    /// The span of the value, without the quotes if it is a string.
    pub fn inner_span(&self) -> Span {
        let quote = usize::from(self.is_quoted());
        Span::new(self.span().range().start + quote..self.span().range().end - quote)
    }

    /// The key of a member of a map, and otherwise an empty string.
    pub fn key(&self) -> Cow<'a, str> {
        self.key_span()
            .map(|span| token::unquoted(&self.document.text[span.range()], self.syntax()))
            .unwrap_or_default()
    }

    /// Whether this is a member with that key, in any letter case.
    pub fn has_key(&self, key: &str) -> bool {
        self.key_span().is_some() && self.key().trim().eq_ignore_ascii_case(key)
    }

    /// Whether the value is a list or a map.
    pub fn is_container(&self) -> bool {
        matches!(self.kind(), Kind::List | Kind::Map)
    }

    /// Whether the value is readable, and is neither a list nor a map.
    pub fn is_scalar(&self) -> bool {
        !self.is_container() && self.kind() != Kind::Unread
    }

    /// Whether the value is a colour such as `"#ff8800"`.
    pub fn is_hex_colour(&self) -> bool {
        let text = self.as_text().unwrap_or_default();
        text.strip_prefix('#').is_some_and(|digits| {
            [3, 6, 8].contains(&digits.len())
                && digits.bytes().all(|digit| digit.is_ascii_hexdigit())
        })
    }

    /// A `syntax` error at this value.
    pub fn error(&self, message: impl Into<Box<str>>) -> Diagnostic {
        codes::SYNTAX.says(message).at(self.span())
    }

    /// Fails if the value is of [`Kind::Unread`].
    pub fn check(&self) -> Result<(), Diagnostic> {
        match (self.kind(), self.value.content) {
            (Kind::Unread, Content::Error) => {
                Err(self.document.tree.errors[self.value.index as usize].clone())
            }
            (Kind::Unread, _) => {
                Err(self
                    .error("this is code that would have to be run, and only literals are read"))
            }
            _ => Ok(()),
        }
    }

    /// The elements of a list, or the members of a map.
    pub fn children(&self) -> impl Iterator<Item = Self> + Clone + use<'a> {
        Children {
            parent: *self,
            places: 0..self.value.count,
            offset: self.span().range().start,
        }
    }

    /// The number of elements or members.
    pub fn child_count(&self) -> usize {
        self.value.count as usize
    }

    /// The number of digits, if this is a scalar of a Unity asset that may be a list in hex.
    pub fn hex_digits(&self) -> Option<usize> {
        let is_plain =
            self.document.tree.is_unity && matches!(self.kind(), Kind::Number | Kind::Text);
        let digits = Some(self.raw()).filter(|_| is_plain && self.syntax() != Syntax::Packed)?;
        let is_hex =
            digits.len().is_multiple_of(2) && digits.bytes().all(|digit| digit.is_ascii_hexdigit());
        is_hex.then_some(digits.len())
    }

    /// This hex scalar as a list of numbers with `width` digits each: 2, 4 or 8. Any other value is
    /// returned as it is. Unity does not write the width, so only a layout can ask for this.
    pub fn unpacked(mut self, width: usize) -> Self {
        if let Some(digits) = self
            .hex_digits()
            .filter(|digits| [2, 4, 8].contains(&width) && digits % width == 0)
        {
            self.value.kind = Kind::List;
            self.value.syntax = Syntax::Packed;
            self.value.content = Content::InText;
            self.value.count = (digits / width) as u32;
        }
        self
    }

    /// The member under `key`, in any letter case.
    pub fn get(&self, key: &str) -> Option<Self> {
        self.children().find(|member| member.has_key(key))
    }

    /// The members of a map. Fails if a key appears twice or the value is not a map, which the
    /// error calls `what`.
    pub fn members(&self, what: &str) -> Result<Vec<Self>, Diagnostic> {
        /// Up to this many keys, comparing each pair is faster than hashing.
        const FEW: usize = 12;
        self.check()?;
        if self.kind() != Kind::Map {
            return Err(self.error(format!("{what} must be an object")));
        }
        if self.child_count() > MAX_KEYS {
            return Err(too_many_keys().at(self.span()));
        }
        let members: Vec<Self> = self.children().collect();
        let mut keys = FxHashSet::default();
        for (place, member) in members.iter().enumerate() {
            // In source code, `...rest` may set any key.
            if member.key_span().is_none() {
                member.check()?;
            }
            let key = member.key();
            let is_repeated = if members.len() <= FEW {
                members[..place].iter().any(|earlier| earlier.key() == key)
            } else {
                !keys.insert(key)
            };
            if is_repeated {
                return Err(duplicate_key(&member.key()).at(member.span()));
            }
        }
        Ok(members)
    }

    /// The text of a scalar, which for an alias is that of its anchor.
    fn spelling(&self) -> &'a str {
        match self.value.content {
            Content::Decoded => &self.document.tree.texts[self.value.index as usize],
            _ => self.raw(),
        }
    }

    /// The value of a string, a name as it is written, or a number as JSON writes it.
    #[inline]
    pub fn as_text(&self) -> Option<Cow<'a, str>> {
        match (self.kind(), self.value.content) {
            (Kind::Number, _) if self.syntax() == Syntax::Packed => {
                Some(unpack(self.raw())?.to_string().into())
            }
            (Kind::Number, _) => token::decimal(self.spelling()),
            (Kind::Text, Content::InText) => Some(token::unquoted(self.raw(), self.syntax())),
            (Kind::Text | Kind::Name, _) => Some(self.spelling().into()),
            _ => None,
        }
    }

    /// A whole number, also if it is in quotes or is written as `5.0`.
    pub fn as_number(&self) -> Option<u32> {
        let text = self.as_text()?;
        text.trim().parse().ok().or_else(|| {
            let number: f64 = token::decimal(text.trim())?.parse().ok()?;
            (f64::from(number as u32) == number).then_some(number as u32)
        })
    }

    /// The value of `true` or `false`.
    pub fn as_bool(&self) -> Option<bool> {
        (self.kind() == Kind::Bool).then(|| self.spelling().eq_ignore_ascii_case("true"))
    }

    /// Like [`Node::as_text`], but any other value than `null` is an error, which calls it `what`.
    pub fn text(&self, what: &str) -> Result<Option<Cow<'a, str>>, Diagnostic> {
        match self.as_text() {
            None if self.kind() != Kind::Null => {
                self.check()?;
                Err(self.error(format!("{what} must be a string")))
            }
            text => Ok(text),
        }
    }

    /// [`Node::text`] as an owned string.
    pub fn string(&self, what: &str) -> Result<Option<String>, Diagnostic> {
        Ok(self.text(what)?.map(Cow::into_owned))
    }

    /// Like [`Node::as_number`], but any other value than `null` and `""` is an error.
    pub fn number(&self, what: &str) -> Result<Option<u32>, Diagnostic> {
        if let Some(number) = self.as_number() {
            return Ok(Some(number));
        }
        let text = self.text(what).unwrap_or(Some(self.raw().into()));
        match text.as_deref().map(str::trim) {
            None | Some("") => Ok(None),
            Some(text) => Err(not_a_whole_number(what, text).at(self.span())),
        }
    }

    fn write_json(&self, json: &mut String) {
        let string = |text: &str| serde_json::Value::from(text);
        match self.kind() {
            Kind::List | Kind::Map => {
                let is_map = self.kind() == Kind::Map;
                json.push(if is_map { '{' } else { '[' });
                let children = self
                    .children()
                    .filter(|child| !is_map || child.key_span().is_some());
                for (place, child) in children.enumerate() {
                    json.extend((place > 0).then_some(','));
                    if is_map {
                        _ = write!(json, "{}:", string(&child.key()));
                    }
                    child.write_json(json);
                }
                json.push(if is_map { '}' } else { ']' });
            }
            Kind::Null => *json += "null",
            Kind::Bool => *json += &self.spelling().to_lowercase(),
            // The digits are copied, so that none is lost.
            Kind::Number => *json += &self.as_text().unwrap_or_default(),
            _ => {
                _ = write!(
                    json,
                    "{}",
                    string(&self.as_text().unwrap_or(self.raw().into()))
                )
            }
        }
    }

    /// The value as compact JSON.
    pub fn to_json(&self) -> String {
        let mut json = String::new();
        self.write_json(&mut json);
        json
    }

    /// Converts the value to an [`Extra`] key of a level or a pack.
    pub fn to_extra(&self, key: impl Into<String>) -> Extra {
        Extra {
            key: key.into(),
            value: RawValue::from_string(self.to_json()).unwrap_or_default(),
        }
    }
}
