//! A file of JSON: headings, and then one value or one a line.

use std::rc::Rc;

use puzzlepipe_api::text::{line_end, lines};
use puzzlepipe_api::{Diagnostic, Source};

use super::literal::Literals;
use super::node::Content;
use super::token::skip_gap;
use super::{Kind, Node, Syntax};
use crate::plain::{SNIFFED_LINES, is_comment};

/// The text from the first line that starts a JSON object or array, and the headings above it.
pub(crate) fn first_value(source: &Source) -> Option<(&str, Vec<&str>)> {
    let mut headings = Vec::new();
    let mut rest = source.text();
    for _ in 0..SNIFFED_LINES {
        rest = skip_gap(Syntax::Json, rest);
        if rest.starts_with(['{', '[']) {
            return Some((rest, headings));
        }
        let (line, after) = rest.split_at(line_end(rest, 0));
        let is_heading = !is_comment(line) && crate::grammar::blank_line(line).is_err();
        headings.extend(is_heading.then_some(line.trim_end()));
        rest = after;
    }
    None
}

/// The values that are still to be read.
#[derive(Clone, Default)]
pub(super) struct Values<'a> {
    file: &'a str,
    rest: &'a str,
}

impl<'a> Values<'a> {
    pub fn new(file: &'a str, rest: &'a str) -> Self {
        Self { file, rest }
    }

    fn parse(&mut self) -> Result<Node<'a>, Diagnostic> {
        let (rest, node) = Literals::new(self.file, Syntax::Json).json(self.rest)?;
        self.rest = rest;
        Ok(node)
    }

    /// The text from the present value on, in a file that ends with that value's line.
    fn line_alone(&self) -> Self {
        let start = self.file.len() - self.rest.len();
        let file = &self.file[..line_end(self.file, start)];
        Self::new(file, &file[start..])
    }

    /// Gives up the present line, which is no whole value.
    fn skip_line(&mut self, error: Diagnostic) -> Node<'a> {
        let mut line = self.line_alone();
        let bytes = line.file.len() - line.rest.len()..line.file.len();
        self.rest = &self.file[bytes.end..];
        let mut node = Node::new(Kind::Unread, Syntax::Json, self.file, bytes);
        node.content = Content::Error(Rc::new(line.parse().err().unwrap_or(error)));
        node
    }

    /// The first value. A mistake in it is one of the whole file, unless the file has a value a line.
    pub fn first(&mut self) -> Result<Node<'a>, Diagnostic> {
        self.rest = skip_gap(Syntax::Json, self.rest);
        self.parse().or_else(|error| {
            let is_whole_object = |line: &str| {
                let mut line = Values::new(line, line);
                line.rest.starts_with('{') && line.parse().is_ok() && line.rest.trim().is_empty()
            };
            let mut filled = lines(self.rest)
                .map(str::trim_end)
                .filter(|line| !line.is_empty());
            let opens_object = filled
                .next()
                .is_some_and(|line| line.starts_with('{') && line.len() > 2);
            if opens_object && filled.take(SNIFFED_LINES).any(is_whole_object) {
                Ok(self.skip_line(error))
            } else {
                Err(error)
            }
        })
    }
}

impl<'a> Iterator for Values<'a> {
    type Item = Node<'a>;

    fn next(&mut self) -> Option<Node<'a>> {
        let rest = skip_gap(Syntax::Json, self.rest);
        self.rest = skip_gap(Syntax::Json, rest.trim_start_matches(','));
        (!self.rest.is_empty()).then(|| self.parse().unwrap_or_else(|error| self.skip_line(error)))
    }
}
