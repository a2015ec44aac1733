//! A value of a document, and its place.

use std::borrow::Cow;
use std::fmt::Write;
use std::ops::Range;
use std::rc::Rc;

use puzzlepipe_api::{Diagnostic, Extra, Span, codes};
use rustc_hash::FxHashSet;
use serde_json::Value;
use serde_json::value::RawValue;

use super::literal::Literals;
use super::token::unquoted;
use crate::plain::{MAX_KEYS, duplicate_key, too_many_keys, whole_number};

/// How a value is spelled.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Syntax {
    Json,
    JavaScript,
    Python,
    /// A scalar, or a list or a map in brackets.
    Yaml,
    /// A list or a map that is laid out by indentation.
    YamlBlock,
    /// Unity's list of numbers with eight hex digits for each, or one of those numbers.
    Packed,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Null,
    Bool,
    Number,
    Text,
    /// A name in source code, such as `Colour.Red`. It stands for itself.
    Name,
    List,
    Map,
    /// Code that would have to be run, or a line that has a mistake.
    Unread,
}

#[derive(Clone)]
pub(super) enum Content<'a> {
    /// The node's own text says it all. A large list or map is parsed again when it is looked into,
    /// so that a file takes little more memory than its text.
    InText,
    Decoded(Rc<str>),
    Children(Rc<[Node<'a>]>),
    Error(Rc<Diagnostic>),
}

#[derive(Clone)]
pub(crate) struct Node<'a> {
    pub kind: Kind,
    pub syntax: Syntax,
    /// The text of the whole file.
    pub file: &'a str,
    pub span: Span,
    /// In a map, its key with the quotes.
    pub key_span: Option<Span>,
    pub(super) content: Content<'a>,
}

impl<'a> Node<'a> {
    pub(super) fn new(kind: Kind, syntax: Syntax, file: &'a str, bytes: Range<usize>) -> Self {
        Self {
            kind,
            syntax,
            file,
            span: Span::new(bytes),
            key_span: None,
            content: Content::InText,
        }
    }

    /// Its text in the file.
    pub fn raw(&self) -> &'a str {
        &self.file[self.span.range()]
    }

    /// Its bytes, with those of its key.
    pub fn entry(&self) -> Range<usize> {
        self.key_span.unwrap_or(self.span).range().start..self.span.range().end
    }

    pub fn is_quoted(&self) -> bool {
        self.kind == Kind::Text && self.raw().len() >= 2 && self.raw().starts_with(['"', '\'', '`'])
    }

    /// The span of a string without its quotes, or of any other value whole.
    pub fn inner_span(&self) -> Span {
        let quote = usize::from(self.is_quoted());
        Span::new(self.span.range().start + quote..self.span.range().end - quote)
    }

    /// Its key; empty outside a map.
    pub fn key(&self) -> Cow<'a, str> {
        self.key_span
            .map(|span| unquoted(&self.file[span.range()]))
            .unwrap_or_default()
    }

    pub fn has_key(&self, key: &str) -> bool {
        self.key_span.is_some() && self.key().trim().eq_ignore_ascii_case(key)
    }

    pub fn is_container(&self) -> bool {
        matches!(self.kind, Kind::List | Kind::Map)
    }

    pub fn is_scalar(&self) -> bool {
        !self.is_container() && self.kind != Kind::Unread
    }

    pub fn error(&self, message: impl Into<Box<str>>) -> Diagnostic {
        codes::SYNTAX.says(message).at(self.span)
    }

    /// Fails if it is of [`Kind::Unread`].
    pub fn check(&self) -> Result<(), Diagnostic> {
        match &self.content {
            Content::Error(error) => Err((**error).clone()),
            _ if self.kind == Kind::Unread => {
                Err(self
                    .error("this is code that would have to be run, and only literals are read"))
            }
            _ => Ok(()),
        }
    }

    /// The elements of a list, or the members of a map.
    pub fn children(&self) -> impl Iterator<Item = Self> + use<'a> {
        let held = match &self.content {
            Content::Children(children) => Some(children.clone()),
            _ => None,
        };
        let is_unparsed = held.is_none() && self.is_container();
        let parsed = is_unparsed
            .then(|| Literals::new(self.file, self.syntax).children_at(self.span.range().start));
        let held = held.map(|children| (0..children.len()).map(move |at| children[at].clone()));
        held.into_iter()
            .flatten()
            .chain(parsed.into_iter().flatten())
    }

    /// Itself without its children, if they can be parsed again.
    pub fn unparsed(mut self) -> Self {
        if self.is_container()
            && matches!(
                self.syntax,
                Syntax::Json | Syntax::JavaScript | Syntax::Python
            )
        {
            self.content = Content::InText;
        }
        self
    }

    /// The member under `key`, in any letter case.
    pub fn get(&self, key: &str) -> Option<Self> {
        self.children().find(|member| member.has_key(key))
    }

    /// The members of a map, which a message calls `what`. No key may stand twice.
    pub fn members(&self, what: &str) -> Result<Vec<Self>, Diagnostic> {
        self.check()?;
        if self.kind != Kind::Map {
            return Err(self.error(format!("{what} must be an object")));
        }
        let members: Vec<Self> = self.children().take(MAX_KEYS + 1).collect();
        if members.len() > MAX_KEYS {
            return Err(too_many_keys().at(self.span));
        }
        let mut keys = FxHashSet::default();
        for member in &members {
            // In source code, `...rest` may set any key.
            if member.key_span.is_none() {
                member.check()?;
            }
            if !keys.insert(member.key()) {
                return Err(duplicate_key(&member.key()).at(member.span));
            }
        }
        Ok(members)
    }

    /// A string, or a name or a number as it is written.
    pub fn as_text(&self) -> Option<Cow<'a, str>> {
        match (&self.content, self.kind) {
            (Content::Decoded(text), _) => Some(text.to_string().into()),
            (_, Kind::Text) => Some(unquoted(self.raw())),
            (_, Kind::Number | Kind::Name) => Some(self.raw().into()),
            _ => None,
        }
    }

    /// A whole number, also in quotes.
    pub fn as_number(&self) -> Option<u32> {
        crate::grammar::parse(crate::grammar::whole_number, self.as_text()?.trim())
    }

    pub fn as_bool(&self) -> Option<bool> {
        (self.kind == Kind::Bool).then(|| self.raw().eq_ignore_ascii_case("true"))
    }

    /// Like [`Node::as_text`], but only `null` may give none.
    pub fn text(&self, what: &str) -> Result<Option<Cow<'a, str>>, Diagnostic> {
        self.check()?;
        match self.as_text() {
            None if self.kind != Kind::Null => Err(self.error(format!("{what} must be a string"))),
            text => Ok(text),
        }
    }

    pub fn string(&self, what: &str) -> Result<Option<String>, Diagnostic> {
        Ok(self.text(what)?.map(Cow::into_owned))
    }

    /// Like [`Node::as_number`], but only `null` and `""` may give none.
    pub fn number(&self, what: &str) -> Result<Option<u32>, Diagnostic> {
        let text = self.text(what).unwrap_or(Some(self.raw().into()));
        let text = text.filter(|text| !text.trim().is_empty());
        text.map(|text| whole_number(what, text.trim()).map_err(|error| error.at(self.span)))
            .transpose()
    }

    fn write_json(&self, json: &mut String) {
        if self.is_container() {
            let is_map = self.kind == Kind::Map;
            json.push(if is_map { '{' } else { '[' });
            let children = self
                .children()
                .filter(|child| !is_map || child.key_span.is_some());
            for (place, child) in children.enumerate() {
                json.extend((place > 0).then_some(','));
                if is_map {
                    _ = write!(json, "{}:", Value::from(child.key()));
                }
                child.write_json(json);
            }
            return json.push(if is_map { '}' } else { ']' });
        }
        let text = self.as_text().unwrap_or(self.raw().into());
        match self.kind {
            Kind::Null => *json += "null",
            Kind::Bool => *json += &text.to_lowercase(),
            // Its digits are copied, so that none is lost.
            Kind::Number if serde_json::from_str::<&RawValue>(&text).is_ok() => *json += &text,
            _ => _ = write!(json, "{}", Value::from(text)),
        }
    }

    /// Its value as compact JSON.
    pub fn to_json(&self) -> String {
        let mut json = String::new();
        self.write_json(&mut json);
        json
    }

    /// Its value, to be kept under `key`.
    pub fn to_extra(&self, key: impl Into<String>) -> Extra {
        Extra {
            key: key.into(),
            value: RawValue::from_string(self.to_json()).unwrap_or_default(),
        }
    }
}
