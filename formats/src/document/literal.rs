//! Lists, maps and scalars, as JSON, JavaScript and Python write them.

use nom::Parser;
use nom::branch::alt;
use puzzlepipe_api::{Diagnostic, Span, codes};

use super::node::Content;
use super::token::{self, skip_gap};
use super::{Kind, MAX_DEPTH, Node, Syntax, too_deep};

/// The children of a longer list or map are not held.
const MAX_HELD_BYTES: usize = 128 << 10;

/// The text after something, and that thing.
pub(super) type Step<'a, T> = Result<(&'a str, T), Diagnostic>;

/// The productions for one file. Each takes a tail of its text.
#[derive(Clone, Copy)]
pub(super) struct Literals<'a> {
    file: &'a str,
    syntax: Syntax,
    depth: usize,
    /// `false` while text is only checked.
    holds_children: bool,
}

fn closer_of(opener: &str) -> Option<char> {
    match opener.as_bytes().first()? {
        b'[' => Some(']'),
        b'{' => Some('}'),
        b'(' => Some(')'),
        _ => None,
    }
}

impl<'a> Literals<'a> {
    pub fn new(file: &'a str, syntax: Syntax) -> Self {
        Self {
            file,
            syntax,
            depth: 0,
            holds_children: true,
        }
    }

    fn offset(self, tail: &str) -> usize {
        self.file.len() - tail.len()
    }

    fn node(self, kind: Kind, from: &str, to: &str) -> Node<'a> {
        Node::new(
            kind,
            self.syntax,
            self.file,
            self.offset(from)..self.offset(to),
        )
    }

    fn is_code(self) -> bool {
        self.syntax != Syntax::Json
    }

    fn error(self, cause: &str, tail: &str) -> Diagnostic {
        let cause = if tail.is_empty() {
            "the text ends in the middle of a value"
        } else {
            cause
        };
        let language = if self.is_code() { "literal" } else { "JSON" };
        let last = self.file.trim_end().len().saturating_sub(1);
        let start = self.file.floor_char_boundary(self.offset(tail).min(last));
        let span = Span::new(start..self.file.ceil_char_boundary(start + 1));
        codes::SYNTAX
            .says(format!("invalid {language}: {cause}"))
            .at(span)
    }

    fn scalar(self, input: &'a str) -> Option<(&'a str, Kind)> {
        if let Ok((rest, _)) = token::number(input) {
            return Some((rest, Kind::Number));
        }
        if let Ok((rest, text)) = token::string(input) {
            let is_template = text.starts_with('`') && text.contains("${");
            return Some((
                rest,
                if is_template {
                    Kind::Unread
                } else {
                    Kind::Text
                },
            ));
        }
        let (rest, name) = token::name(input).ok()?;
        let kind = match name {
            "null" | "None" | "undefined" => Kind::Null,
            "true" | "false" | "True" | "False" => Kind::Bool,
            _ => self.is_code().then_some(Kind::Name)?,
        };
        Some((rest, kind))
    }

    /// A literal, whatever follows it. `None` if there is none.
    pub fn literal(self, input: &'a str) -> Result<Option<(&'a str, Node<'a>)>, Diagnostic> {
        // It gives back its argument as it is.
        if let Some(inside) = input
            .strip_prefix("Object.freeze(")
            .filter(|_| self.is_code())
        {
            let frozen = self.container(skip_gap(self.syntax, inside))?;
            return Ok(frozen.and_then(|(rest, node)| {
                Some((skip_gap(self.syntax, rest).strip_prefix(')')?, node))
            }));
        }
        let scalar = || {
            self.scalar(input)
                .map(|(rest, kind)| (rest, self.node(kind, input, rest)))
        };
        Ok(self.container(input)?.or_else(scalar))
    }

    /// A list, a map or a tuple, if one starts here.
    fn container(mut self, input: &'a str) -> Result<Option<(&'a str, Node<'a>)>, Diagnostic> {
        let Some(closer) =
            closer_of(input).filter(|&closer| closer != ')' || self.syntax == Syntax::Python)
        else {
            return Ok(None);
        };
        self.depth += 1;
        if self.depth > MAX_DEPTH {
            return Err(too_deep().at(Span::of(&input[..1], self.file)));
        }
        let mut children = Vec::new();
        let mut rest = skip_gap(self.syntax, &input[1..]);
        while !rest.starts_with(closer) {
            let (after, child) = self.entry(rest, closer)?;
            rest = after;
            self.holds_children &= input.len() - rest.len() <= MAX_HELD_BYTES;
            children.extend(self.holds_children.then_some(child));
        }
        let kind = if closer == '}' { Kind::Map } else { Kind::List };
        let mut node = self.node(kind, input, &rest[1..]);
        if self.holds_children {
            node.content = Content::Children(children.into());
        }
        Ok(Some((&rest[1..], node)))
    }

    /// The text from the `,` or the bracket that ends the code at the start of `input`.
    fn skip_code(self, mut input: &'a str) -> &'a str {
        let mut depth = 0_usize;
        loop {
            let next = skip_gap(self.syntax, input);
            let mut chars = next.chars();
            match chars.next() {
                None => return input,
                Some(',' | ')' | ']' | '}') if depth == 0 => return input,
                Some('(' | '[' | '{') => depth += 1,
                Some(')' | ']' | '}') => depth -= 1,
                _ => {}
            }
            input = token::string(next).map_or(chars.as_str(), |(rest, _)| rest);
        }
    }

    /// The value of an entry. In source code, all that is no literal is one node of [`Kind::Unread`].
    fn value(self, input: &'a str) -> Step<'a, Node<'a>> {
        let literal = self.literal(input)?;
        if !self.is_code() {
            let is_unclosed = input.starts_with('"');
            let cause = if is_unclosed {
                "the string is not closed"
            } else {
                "expected a value"
            };
            return literal.ok_or_else(|| self.error(cause, input));
        }
        let after = literal.as_ref().map_or(input, |(rest, _)| rest);
        let rest = self.skip_code(after);
        match literal {
            Some((_, node)) if rest.len() == after.len() || is_type_assertion(after) => {
                Ok((rest, node))
            }
            _ if rest.len() == input.len() => Err(self.error("expected a value", input)),
            _ => Ok((rest, self.node(Kind::Unread, input, rest))),
        }
    }

    /// A key and its colon.
    fn key(self, input: &'a str) -> Option<(&'a str, Span)> {
        let (rest, key) = alt((token::string, token::number, token::name))
            .parse(input)
            .ok()?;
        let rest = skip_gap(self.syntax, rest).strip_prefix(':')?;
        Some((skip_gap(self.syntax, rest), Span::of(key, self.file)))
    }

    /// An element or a member, and the comma after it.
    fn entry(self, input: &'a str, closer: char) -> Step<'a, Node<'a>> {
        let (rest, node) = match (closer, (closer == '}').then(|| self.key(input)).flatten()) {
            (_, Some((rest, key))) => {
                let (rest, node) = self.value(rest)?;
                (
                    rest,
                    Node {
                        key_span: Some(key),
                        ..node
                    },
                )
            }
            ('}', None) if !self.is_code() => {
                return Err(self.error("expected a key and `:`", input));
            }
            ('}', None) => {
                let (rest, _) = self.value(input)?;
                (rest, self.node(Kind::Unread, input, rest))
            }
            _ => self.value(input)?,
        };
        let rest = skip_gap(self.syntax, rest);
        match rest.strip_prefix(',') {
            Some(rest) => Ok((skip_gap(self.syntax, rest), node)),
            None if rest.starts_with(closer) => Ok((rest, node)),
            None => Err(self.error(&format!("expected `,` or `{closer}`"), rest)),
        }
    }

    /// A whole value of JSON.
    pub fn json(self, input: &'a str) -> Step<'a, Node<'a>> {
        self.value(input)
    }

    /// The children of the list or the map at `offset`, which was parsed before.
    pub fn children_at(self, offset: usize) -> impl Iterator<Item = Node<'a>> {
        let closer = closer_of(&self.file[offset..]);
        let mut rest = skip_gap(self.syntax, self.file.get(offset + 1..).unwrap_or_default());
        std::iter::from_fn(move || {
            let closer = closer.filter(|&closer| !rest.starts_with(closer))?;
            let (after, child) = self.entry(rest, closer).ok()?;
            rest = after;
            Some(child)
        })
    }
}

/// Whether `tail` starts with TypeScript's `as` or `satisfies`, which leave a value as it is.
pub(super) fn is_type_assertion(tail: &str) -> bool {
    matches!(token::word(tail.trim_start()), Ok((_, "as" | "satisfies")))
}
