//! YAML, and the dialect of it that Unity saves its assets in.

use std::borrow::Cow;
use std::ops::Range;

use puzzlepipe_api::text::{line_start, lines};
use puzzlepipe_api::{Diagnostic, Span, codes};
use rustc_hash::{FxHashMap, FxHashSet};
use saphyr_parser::{Event, Marker, Parser, ScalarStyle};

use crate::errors::{MAX_DEPTH, too_deep};
use crate::token::{self, skip_gap};
use crate::tree::{Content, Sharing, Tree, Value};
use crate::{Kind, Syntax};

/// The parser takes many times the memory of its text.
const MAX_BYTES: usize = 16 << 20;
/// Aliases can expand a few lines to billions of values, so their total size is limited.
const MAX_ALIASED_BYTES: usize = 16 << 20;
/// What a value counts towards that limit, besides its text.
const BYTES_FOR_A_VALUE: usize = 16;

/// A text that is valid YAML, and where it differs from the file.
struct Patched<'a> {
    text: Cow<'a, str>,
    /// For each insertion, the offset after it in `text`, and the bytes inserted up to there.
    insertions: Vec<(usize, usize)>,
}

impl Patched<'_> {
    /// Repairs two things that Unity writes and YAML forbids: the word `stripped` after the header of a
    /// document, and the closing quote of a long string in the first column.
    fn of_unity(file: &str) -> Self {
        let mut text = String::new();
        let mut insertions = Vec::new();
        let (mut copied, mut indent) = (0, 0);
        for line in lines(file).filter(|line| !line.is_empty()) {
            let bytes = Span::of(line, file).range();
            if let Some(header) = line
                .strip_suffix(" stripped")
                .filter(|_| line.starts_with("---"))
            {
                text += &file[copied..bytes.start + header.len()];
                text += "         ";
                copied = bytes.end;
            } else if line.starts_with(['\'', '"']) {
                text += &file[copied..bytes.start];
                text += &" ".repeat(indent + 4);
                copied = bytes.start;
                insertions.push((text.len(), text.len() - copied));
            }
            indent = line.len() - line.trim_start().len();
        }
        Self {
            text: (text + &file[copied..]).into(),
            insertions,
        }
    }

    fn offset_in_file(&self, offset: usize) -> usize {
        let next = self.insertions.partition_point(|&(end, _)| end <= offset);
        let inserted = self.insertions[..next]
            .last()
            .map_or(0, |&(_, inserted)| inserted);
        let next_start = self
            .insertions
            .get(next)
            .map_or(usize::MAX, |&(end, inserted)| end - inserted);
        (offset - inserted).min(next_start)
    }
}

/// A value, and its size and depth with all aliases expanded.
#[derive(Clone, Copy)]
struct Measured {
    value: Value,
    bytes: usize,
    depth: usize,
}

struct Loader<'a> {
    file: &'a str,
    patched: &'a Patched<'a>,
    tree: &'a mut Tree,
    events: Parser<'a, saphyr_parser::StrInput<'a>>,
    /// The parser counts characters, not bytes. This is its last position, as characters and as
    /// bytes.
    cursor: (usize, usize),
    /// Where the last thing that was read ends.
    end: usize,
    /// The kind of the list or the map that the next value is in.
    parent: Option<Kind>,
    anchors: FxHashMap<usize, Measured>,
    aliased_bytes: usize,
}

impl<'a> Loader<'a> {
    fn offset(&mut self, marker: &Marker) -> usize {
        let (chars, offset) = self.cursor;
        let text = &*self.patched.text;
        let offset = match marker.index().checked_sub(chars) {
            Some(ahead) => {
                offset
                    + text[offset..]
                        .chars()
                        .take(ahead)
                        .map(char::len_utf8)
                        .sum::<usize>()
            }
            None => {
                offset
                    - text[..offset]
                        .chars()
                        .rev()
                        .take(chars - marker.index())
                        .map(char::len_utf8)
                        .sum::<usize>()
            }
        };
        self.cursor = (marker.index(), offset);
        self.patched.offset_in_file(offset)
    }

    fn next(&mut self) -> Result<(Event<'a>, Range<usize>), Diagnostic> {
        match self.events.next() {
            Some(Ok((event, span))) => {
                let start = self.offset(&span.start);
                Ok((event, start..self.offset(&span.end).max(start)))
            }
            Some(Err(error)) => {
                let start = self.offset(error.marker());
                let span = Span::new(start..self.file.ceil_char_boundary(start + 1));
                Err(codes::SYNTAX
                    .says(format!("invalid YAML: {}", error.info()))
                    .at(span))
            }
            None => Ok((Event::StreamEnd, self.file.len()..self.file.len())),
        }
    }

    /// The text after the last thing that was read, without spaces and comments.
    fn tail(&self) -> &'a str {
        skip_gap(Syntax::Python, &self.file[self.end..])
    }

    /// The offset of an omitted value: just after its `:` or `-`.
    fn place_of_nothing(&self) -> usize {
        match self.tail().strip_prefix([':', '-']) {
            Some(after) => self.file.len() - after.trim_start_matches([' ', '\t']).len(),
            None => self.end,
        }
    }

    /// The bytes of a scalar below `|` or `>`, from that mark on. After `+`, the blank lines below the
    /// text belong to the value.
    fn block_scalar(&self, bytes: Range<usize>) -> Range<usize> {
        let mark = self.file[self.end..]
            .find(['|', '>'])
            .map_or(bytes.start, |at| self.end + at);
        let start = mark.min(bytes.start);
        let mut end = start + self.file[start..bytes.end].trim_end().len();
        if self.file[start..].bytes().take(3).any(|byte| byte == b'+') {
            let next = line_start(
                self.file,
                self.file.len() - self.file[end..].trim_start().len(),
            );
            let before = &self.file[..next];
            end = before
                .strip_suffix("\r\n")
                .or(before.strip_suffix(['\r', '\n']))
                .map_or(end, str::len)
                .max(end);
        }
        start..end
    }

    fn scalar(&mut self, text: &str, style: ScalarStyle, bytes: Range<usize>) -> Value {
        let raw = self.file[bytes.clone()].trim_end();
        // The parser counts a comment after a closing quote as a part of the scalar.
        let length = match style {
            ScalarStyle::DoubleQuoted => token::string(raw, Syntax::Yaml),
            ScalarStyle::SingleQuoted => raw
                .get(1..)
                .and_then(|inside| inside.replace("''", "__").find('\''))
                .map(|at| at + 2),
            _ => None,
        };
        let own = bytes.start..bytes.start + length.unwrap_or(raw.len());
        let (kind, bytes) = match style {
            ScalarStyle::Plain if text.is_empty() || (text == "~" && raw != "~") => {
                (Kind::Null, self.place_of_nothing()..self.place_of_nothing())
            }
            ScalarStyle::Plain if text == "~" || text.eq_ignore_ascii_case("null") => {
                (Kind::Null, own)
            }
            ScalarStyle::Plain
                if text.eq_ignore_ascii_case("true") || text.eq_ignore_ascii_case("false") =>
            {
                (Kind::Bool, own)
            }
            // In a Unity asset, `0b000000` is hex.
            ScalarStyle::Plain
                if token::decimal(raw)
                    .is_some_and(|number| !self.tree.is_unity || number == raw) =>
            {
                (Kind::Number, own)
            }
            ScalarStyle::Literal | ScalarStyle::Folded => (Kind::Text, self.block_scalar(bytes)),
            _ => (Kind::Text, own),
        };
        let value = Value::new(kind, Syntax::Yaml, bytes);
        if kind == Kind::Text {
            self.tree.with_text(value, text)
        } else {
            value
        }
    }

    fn key_of(&self, member: Value) -> Cow<'a, str> {
        member
            .key_span
            .map(|key| token::unquoted(&self.file[key.range()], Syntax::Yaml))
            .unwrap_or_default()
    }

    /// Adds the members of `maps` whose keys the pending members from `first` on don't have.
    fn merge(&mut self, maps: Vec<Value>, first: usize) -> Result<(), Diagnostic> {
        let own = self.tree.pending[first..]
            .iter()
            .filter(|_| !maps.is_empty());
        let mut keys: FxHashSet<_> = own.map(|&member| self.key_of(member)).collect();
        for map in maps {
            for member in self.tree.children(map).to_vec() {
                if keys.insert(self.key_of(member)) {
                    self.tree.push(Value {
                        sharing: Sharing::Merged,
                        ..member
                    })?;
                }
            }
        }
        Ok(())
    }

    fn container(
        &mut self,
        kind: Kind,
        opening: Range<usize>,
        depth: usize,
    ) -> Result<Measured, Diagnostic> {
        let is_flow = !opening.is_empty() && self.file[opening.clone()].starts_with(['[', '{']);
        let mut start = opening.start;
        if is_flow {
            self.end = start + 1;
        } else if kind == Kind::List {
            // The parser gives no position for a list whose dashes are right below its key.
            start = self.first_dash().unwrap_or(start);
            self.end = start;
        }
        let first = self.tree.pending.len();
        let mut merged = Vec::new();
        let (mut size, mut height) = (BYTES_FOR_A_VALUE, 0);
        loop {
            let (event, bytes) = self.next()?;
            if matches!(
                event,
                Event::SequenceEnd | Event::MappingEnd | Event::StreamEnd
            ) {
                if is_flow {
                    self.end = self.file.ceil_char_boundary(bytes.start + 1);
                }
                break;
            }
            self.parent = Some(kind);
            let mut child = self.value(event, bytes, depth + 1)?;
            if kind == Kind::Map {
                let key = child.value.span;
                size += child.bytes - BYTES_FOR_A_VALUE;
                let (event, bytes) = self.next()?;
                child = self.value(event, bytes, depth + 1)?;
                child.value.key_span = Some(key);
            }
            size += child.bytes;
            height = height.max(child.depth);
            match (self.key_of(child.value) == "<<", child.value.kind) {
                (true, Kind::Map) => merged.push(child.value),
                (true, Kind::List) => merged.extend(self.tree.children(child.value)),
                _ => self.tree.push(child.value)?,
            }
        }
        self.merge(merged, first)?;
        let syntax = if is_flow {
            Syntax::Yaml
        } else {
            Syntax::YamlBlock
        };
        let parent = Value::new(kind, syntax, start.min(self.end)..self.end);
        Ok(Measured {
            value: self.tree.close(parent, first),
            bytes: size,
            depth: height + 1,
        })
    }

    /// The `-` of the first element of a list that starts after what was last read.
    fn first_dash(&self) -> Option<usize> {
        let mut tail = self.tail();
        // In a list of lists, the first dash is that of the outer one.
        if self.parent == Some(Kind::List) {
            tail = tail.strip_prefix('-')?;
        }
        while !tail
            .strip_prefix('-')
            .is_some_and(|after| after.is_empty() || after.starts_with(char::is_whitespace))
        {
            tail = skip_gap(Syntax::Python, &tail[tail.find(char::is_whitespace)?..]);
        }
        Some(self.file.len() - tail.len())
    }

    fn alias(&mut self, anchor: usize, bytes: Range<usize>) -> Result<Measured, Diagnostic> {
        let span = Span::new(bytes);
        let missing = || {
            codes::SYNTAX
                .says("invalid YAML: the alias is inside its own anchor")
                .at(span)
        };
        let mut aliased = *self.anchors.get(&anchor).ok_or_else(missing)?;
        self.aliased_bytes += aliased.bytes;
        if self.aliased_bytes > MAX_ALIASED_BYTES {
            return Err(codes::LIMIT_EXCEEDED
                .says("the aliases expand to more data than the limit of 16 MiB")
                .at(span));
        }
        if aliased.value.content == Content::InText {
            aliased.value = self
                .tree
                .with_text(aliased.value, &self.file[aliased.value.span.range()]);
        }
        self.end = span.range().end;
        aliased.value.span = span;
        aliased.value.sharing = Sharing::Alias;
        Ok(aliased)
    }

    fn value(
        &mut self,
        event: Event<'a>,
        bytes: Range<usize>,
        depth: usize,
    ) -> Result<Measured, Diagnostic> {
        let place = Span::new(bytes.clone());
        let (value, anchor) = match event {
            Event::SequenceStart(..) | Event::MappingStart(..) if depth >= MAX_DEPTH => {
                return Err(too_deep().at(place));
            }
            Event::SequenceStart(anchor, _) => (self.container(Kind::List, bytes, depth)?, anchor),
            Event::MappingStart(anchor, _) => (self.container(Kind::Map, bytes, depth)?, anchor),
            Event::Alias(anchor) => (self.alias(anchor, bytes)?, 0),
            Event::Scalar(text, style, anchor, _) => {
                let value = self.scalar(&text, style, bytes);
                self.end = value.span.range().end;
                (
                    Measured {
                        value,
                        bytes: BYTES_FOR_A_VALUE + text.len(),
                        depth: 0,
                    },
                    anchor,
                )
            }
            _ => {
                return Err(codes::SYNTAX
                    .says("invalid YAML: expected a value")
                    .at(place));
            }
        };
        if depth + value.depth > MAX_DEPTH {
            return Err(too_deep().at(place));
        }
        if anchor > 0 {
            self.anchors.insert(anchor, value);
        }
        Ok(value)
    }
}

/// Parses each YAML document in `file` into a root of `tree`.
pub(crate) fn parse(file: &str, tree: &mut Tree) -> Result<(), Diagnostic> {
    if file.len() > MAX_BYTES {
        return Err(
            codes::LIMIT_EXCEEDED.says("the file is larger than the limit of 16 MiB for YAML")
        );
    }
    tree.is_unity = file[..file.floor_char_boundary(200)].contains("%TAG !u!");
    let patched = if tree.is_unity {
        Patched::of_unity(file)
    } else {
        Patched {
            text: file.into(),
            insertions: Vec::new(),
        }
    };
    let mut loader = Loader {
        file,
        patched: &patched,
        tree,
        // Unity declares its tag once for all documents.
        events: Parser::new_from_str(&patched.text).keep_tags(true),
        cursor: (0, 0),
        end: 0,
        parent: None,
        anchors: FxHashMap::default(),
        aliased_bytes: 0,
    };
    loop {
        match loader.next()? {
            (Event::StreamEnd, _) => return Ok(()),
            (Event::StreamStart | Event::DocumentStart(_) | Event::DocumentEnd, _) => {}
            (event, bytes) => {
                loader.parent = None;
                let root = loader.value(event, bytes, 0)?.value;
                loader.tree.push(root)?;
            }
        }
    }
}
