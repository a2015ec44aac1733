//! Lists, maps and scalars, as JSON, JavaScript and Python write them.

use puzzlepipe_api::{Diagnostic, Span, codes};

use crate::errors::{MAX_DEPTH, too_deep};
use crate::token::{self, skip_gap};
use crate::tree::{Tree, Value};
use crate::{Kind, Syntax};

/// The remaining text, and the value that was parsed.
pub(crate) type Read<'a> = (&'a str, Value);

/// Parses the literals of one file into its tree. Each method takes a tail of the file.
pub(crate) struct Literals<'a, 't> {
    pub file: &'a str,
    pub syntax: Syntax,
    pub tree: &'t mut Tree,
}

/// The kind and the length of the scalar that `input` starts with.
#[inline]
fn scalar(input: &str, syntax: Syntax) -> Option<(Kind, usize)> {
    if let Some(length) = token::number(input) {
        let kind = token::decimal(&input[..length]).map_or(Kind::Name, |_| Kind::Number);
        return Some((kind, length));
    }
    if let Some(length) = token::string(input, syntax) {
        let has_code = token::has_code(&input[..length], syntax);
        return Some((if has_code { Kind::Unread } else { Kind::Text }, length));
    }
    let length = token::name(input)?;
    match &input[..length] {
        "null" | "None" | "undefined" => Some((Kind::Null, length)),
        "true" | "false" | "True" | "False" => Some((Kind::Bool, length)),
        _ => (syntax != Syntax::Json).then_some((Kind::Name, length)),
    }
}

/// The next element of a JSON list of scalars. `offset` is at the `[`, or after the previous element.
#[inline]
pub(crate) fn next_scalar(file: &str, offset: usize) -> Option<Value> {
    let input = skip_gap(
        Syntax::Json,
        skip_gap(Syntax::Json, &file[offset..]).get(1..)?,
    );
    let (kind, length) = scalar(input, Syntax::Json)?;
    let start = file.len() - input.len();
    Some(Value::new(kind, Syntax::Json, start..start + length))
}

/// Whether `tail` starts with TypeScript's `as` or `satisfies`, which leave a value as it is.
pub(crate) fn is_type_assertion(tail: &str) -> bool {
    matches!(token::word(tail.trim_start()), Ok((_, "as" | "satisfies")))
}

/// The token of source code that `input` starts with. `previous` is the token before it, which says
/// whether a `/` divides or starts a regular expression.
pub(crate) fn code_token<'a>(input: &'a str, previous: &str, syntax: Syntax) -> &'a str {
    let ends_operand = previous.ends_with(|c: char| c.is_alphanumeric() || "_$)]\"'`<".contains(c))
        && !["return", "typeof", "case", "in", "of", "yield"].contains(&previous);
    let length = token::string(input, syntax)
        .or_else(|| token::word(input).ok().map(|(_, word)| word.len()))
        .or_else(|| (syntax == Syntax::JavaScript && !ends_operand).then(|| token::regex(input))?)
        .unwrap_or(input.ceil_char_boundary(1));
    &input[..length]
}

impl<'a> Literals<'a, '_> {
    fn offset(&self, tail: &str) -> usize {
        self.file.len() - tail.len()
    }

    fn between(&self, kind: Kind, from: &str, to: &str) -> Value {
        Value::new(kind, self.syntax, self.offset(from)..self.offset(to))
    }

    fn is_code(&self) -> bool {
        self.syntax != Syntax::Json
    }

    fn error(&self, cause: &str, tail: &str) -> Diagnostic {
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

    /// Parses the literal at the start of `input`, ignoring what follows it.
    pub fn literal(
        &mut self,
        input: &'a str,
        depth: usize,
    ) -> Result<Option<Read<'a>>, Diagnostic> {
        let closer = match input.as_bytes().first() {
            Some(b'[') => return self.list(input, depth).map(Some),
            Some(b'{') => '}',
            Some(b'(') if self.syntax == Syntax::Python => ')',
            // `Object.freeze` returns its argument.
            Some(b'O')
                if self.is_code()
                    && depth < MAX_DEPTH
                    && let Some(inside) = input.strip_prefix("Object.freeze(") =>
            {
                let frozen = self.literal(skip_gap(self.syntax, inside), depth + 1)?;
                return Ok(frozen.and_then(|(rest, value)| {
                    Some((skip_gap(self.syntax, rest).strip_prefix(')')?, value))
                }));
            }
            _ => {
                let read = |(kind, length)| {
                    (
                        &input[length..],
                        self.between(kind, input, &input[length..]),
                    )
                };
                return Ok(scalar(input, self.syntax).map(read));
            }
        };
        self.container(input, closer, depth).map(Some)
    }

    fn list(&mut self, input: &'a str, depth: usize) -> Result<Read<'a>, Diagnostic> {
        match self.list_of_scalars(input) {
            Some(read) if depth < MAX_DEPTH => Ok(read),
            _ => self.container(input, ']', depth),
        }
    }

    /// A short JSON list of scalars, whose elements are left in the text.
    fn list_of_scalars(&self, input: &'a str) -> Option<Read<'a>> {
        const MAX_ELEMENTS: u32 = 4096;
        let mut rest = skip_gap(self.syntax, &input[1..]);
        let mut count = 0;
        while !rest.starts_with(']') {
            let (_, length) = scalar(rest, self.syntax).filter(|_| count < MAX_ELEMENTS)?;
            rest = skip_gap(self.syntax, &rest[length..]);
            if !rest.starts_with(']') {
                rest = skip_gap(self.syntax, rest.strip_prefix(',')?);
            }
            count += 1;
        }
        let list = Value {
            count,
            ..self.between(Kind::List, input, &rest[1..])
        };
        (!self.is_code()).then_some((&rest[1..], list))
    }

    /// A list, a map or a tuple.
    fn container(
        &mut self,
        input: &'a str,
        closer: char,
        depth: usize,
    ) -> Result<Read<'a>, Diagnostic> {
        if depth >= MAX_DEPTH {
            return Err(too_deep().at(Span::of(&input[..1], self.file)));
        }
        let first = self.tree.pending.len();
        let mut rest = skip_gap(self.syntax, &input[1..]);
        while !rest.starts_with(closer) {
            let (after, child) = self.entry(rest, closer, depth + 1)?;
            rest = skip_gap(self.syntax, after);
            match rest.strip_prefix(',') {
                Some(after) => rest = skip_gap(self.syntax, after),
                // Without a comma, Python's parentheses make no tuple.
                None if rest.starts_with(')')
                    && closer == ')'
                    && self.tree.pending.len() == first =>
                {
                    return Ok((&rest[1..], child));
                }
                None if rest.starts_with(closer) => {}
                None => return Err(self.error(&format!("expected `,` or `{closer}`"), rest)),
            }
            self.tree.push(child)?;
        }
        let kind = if closer == '}' { Kind::Map } else { Kind::List };
        let parent = self.between(kind, input, &rest[1..]);
        Ok((&rest[1..], self.tree.close(parent, first)))
    }

    /// Skips the code at the start of `input`, up to the `,` or the bracket that ends it.
    fn skip_code(&self, mut input: &'a str, mut previous: &'a str) -> &'a str {
        let mut depth = 0_usize;
        loop {
            let next = skip_gap(self.syntax, input);
            previous = code_token(next, previous, self.syntax);
            match previous {
                "" => return input,
                "," | ")" | "]" | "}" if depth == 0 => return input,
                "(" | "[" | "{" => depth += 1,
                ")" | "]" | "}" => depth -= 1,
                _ => {}
            }
            input = &next[previous.len()..];
        }
    }

    /// Parses a whole value. In source code, anything that is not a literal becomes one value of
    /// [`Kind::Unread`].
    pub fn value(&mut self, input: &'a str, depth: usize) -> Result<Read<'a>, Diagnostic> {
        let literal = self.literal(input, depth)?;
        if !self.is_code() {
            let cause = if input.starts_with('"') {
                "the string is not closed"
            } else {
                "expected a value"
            };
            return literal.ok_or_else(|| self.error(cause, input));
        }
        let (after, previous) = literal.map_or((input, ","), |(rest, _)| (rest, ")"));
        let rest = self.skip_code(after, previous);
        match literal {
            Some((_, value)) if rest.len() == after.len() || is_type_assertion(after) => {
                Ok((rest, value))
            }
            _ if rest.len() == input.len() => Err(self.error("expected a value", input)),
            _ => Ok((rest, self.between(Kind::Unread, input, rest))),
        }
    }

    /// Parses a key. Returns the text after its colon, and its span.
    fn key(&self, input: &'a str) -> Option<(&'a str, Span)> {
        let length = token::string(input, self.syntax)
            .or_else(|| token::number(input))
            .or_else(|| token::name(input))?;
        let rest = skip_gap(self.syntax, &input[length..]).strip_prefix(':')?;
        Some((
            skip_gap(self.syntax, rest),
            Span::of(&input[..length], self.file),
        ))
    }

    /// An element of a list, or a member of a map.
    fn entry(
        &mut self,
        input: &'a str,
        closer: char,
        depth: usize,
    ) -> Result<Read<'a>, Diagnostic> {
        if closer != '}' {
            return self.value(input, depth);
        }
        match self.key(input) {
            Some((rest, key)) => {
                let (rest, value) = self.value(rest, depth)?;
                Ok((
                    rest,
                    Value {
                        key_span: Some(key),
                        ..value
                    },
                ))
            }
            None if self.is_code() => {
                let (rest, _) = self.value(input, depth)?;
                Ok((rest, self.between(Kind::Unread, input, rest)))
            }
            None => Err(self.error("expected a key and `:`", input)),
        }
    }
}
