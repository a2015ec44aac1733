//! YAML, and the dialect of it that Unity saves its assets in.

use std::ops::Range;

use puzzlepipe_api::{Diagnostic, Span, codes};
use rustc_hash::FxHashMap;
use saphyr_parser::{Event, Marker, Parser, ScalarStyle};

use super::node::Content;
use super::{Kind, MAX_DEPTH, Node, Syntax, too_deep};
use crate::grammar::parse;

/// The whole tree is held, at many times the size of its text.
const MAX_BYTES: usize = 16 << 20;
/// An alias stands for all that its anchor has, so a few lines can stand for billions of values.
const MAX_ALIASED_BYTES: usize = 16 << 20;
/// What a value counts towards that limit, besides its text.
const BYTES_FOR_A_VALUE: usize = 16;
const DIGITS_OF_A_NUMBER: usize = 8;

/// The numbers of a list as Unity writes it. Those of a level are small, which tells the list from
/// a hash or from a number that happens to have eight digits.
fn unpacked(text: &str) -> Option<Vec<i32>> {
    let number = |digits: &[u8]| {
        let is_whole =
            digits.len() == DIGITS_OF_A_NUMBER && digits.iter().all(u8::is_ascii_hexdigit);
        let number =
            u32::from_str_radix(str::from_utf8(digits).ok().filter(|_| is_whole)?, 16).ok()?;
        i16::try_from(number.swap_bytes() as i32)
            .ok()
            .map(i32::from)
    };
    text.as_bytes()
        .chunks(DIGITS_OF_A_NUMBER)
        .map(number)
        .collect()
}

/// A node, and the size of what it stands for.
#[derive(Clone)]
struct Measured<'a> {
    node: Node<'a>,
    bytes: usize,
    depth: usize,
}

struct Loader<'a> {
    file: &'a str,
    events: Parser<'a, saphyr_parser::StrInput<'a>>,
    is_unity: bool,
    /// The parser counts characters. This is the last place that it gave, and the offset of that.
    cursor: (usize, usize),
    /// Where the last thing ended that was read.
    end: usize,
    /// The kind of the list or the map that the next value is in.
    parent: Option<Kind>,
    anchors: FxHashMap<usize, Measured<'a>>,
    aliased_bytes: usize,
}

impl<'a> Loader<'a> {
    fn offset(&mut self, marker: &Marker) -> usize {
        let (chars, offset) = self.cursor;
        let length = |chars: &mut dyn Iterator<Item = char>, count| {
            chars.take(count).map(char::len_utf8).sum::<usize>()
        };
        let offset = match marker.index().checked_sub(chars) {
            Some(ahead) => offset + length(&mut self.file[offset..].chars(), ahead),
            None => {
                offset
                    - length(
                        &mut self.file[..offset].chars().rev(),
                        chars - marker.index(),
                    )
            }
        };
        self.cursor = (marker.index(), offset);
        offset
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

    /// The place of a value that is left out: after the `:` or the `-` that calls for it.
    fn place_of_nothing(&self) -> usize {
        let tail = super::token::skip_gap(Syntax::Python, &self.file[self.end..]);
        match tail.strip_prefix([':', '-']) {
            Some(after) => self.file.len() - after.trim_start_matches([' ', '\t']).len(),
            None => self.end,
        }
    }

    fn packed(&self, numbers: &[i32], bytes: Range<usize>) -> Node<'a> {
        let number = |(number, start): (&i32, usize)| {
            let mut node = Node::new(
                Kind::Number,
                Syntax::Packed,
                self.file,
                start..start + DIGITS_OF_A_NUMBER,
            );
            node.content = Content::Decoded(number.to_string().into());
            node
        };
        let children = numbers
            .iter()
            .zip(bytes.clone().step_by(DIGITS_OF_A_NUMBER))
            .map(number)
            .collect();
        Node {
            content: Content::Children(children),
            ..Node::new(Kind::List, Syntax::Packed, self.file, bytes)
        }
    }

    fn scalar(&self, text: &str, style: ScalarStyle, bytes: Range<usize>) -> Node<'a> {
        let node = |kind, bytes| Node::new(kind, Syntax::Yaml, self.file, bytes);
        let raw = self.file[bytes.clone()].trim_end();
        let bytes = bytes.start..bytes.start + raw.len();
        let is_plain = style == ScalarStyle::Plain;
        if is_plain && (text.is_empty() || text == "~" && raw != "~") {
            let place = self.place_of_nothing();
            return node(Kind::Null, place..place);
        }
        if let Some(numbers) = unpacked(raw).filter(|_| is_plain && self.is_unity) {
            return self.packed(&numbers, bytes);
        }
        match &*text.to_ascii_lowercase() {
            "~" | "null" if is_plain => node(Kind::Null, bytes),
            "true" | "false" if is_plain => node(Kind::Bool, bytes),
            _ if is_plain && parse(super::token::number, raw) == Some(raw) => {
                node(Kind::Number, bytes)
            }
            _ => Node {
                content: Content::Decoded(text.into()),
                ..node(Kind::Text, quoted_part(raw, style, bytes))
            },
        }
    }

    fn container(
        &mut self,
        kind: Kind,
        opening: Range<usize>,
        depth: usize,
    ) -> Result<Measured<'a>, Diagnostic> {
        let is_flow = !opening.is_empty() && self.file[opening.clone()].starts_with(['[', '{']);
        let mut start = opening.start;
        if is_flow {
            self.end = start + 1;
        } else if kind == Kind::List {
            // The parser gives no place for a list whose dashes stand right below its key.
            start = self.first_dash().unwrap_or(start);
            self.end = start;
        }
        let mut children: Vec<Node> = Vec::new();
        let mut merged = Vec::new();
        let mut size = BYTES_FOR_A_VALUE;
        let mut height = 0;
        loop {
            let (event, bytes) = self.next()?;
            if matches!(
                event,
                Event::SequenceEnd | Event::MappingEnd | Event::StreamEnd
            ) {
                self.end = if is_flow {
                    self.file.ceil_char_boundary(bytes.start + 1)
                } else {
                    self.end
                };
                break;
            }
            self.parent = Some(kind);
            let mut child = self.value(event, bytes, depth + 1)?;
            if kind == Kind::Map {
                let key = child.node.span;
                size += child.bytes - BYTES_FOR_A_VALUE;
                let (event, bytes) = self.next()?;
                child = self.value(event, bytes, depth + 1)?;
                child.node.key_span = Some(key);
            }
            size += child.bytes;
            height = height.max(child.depth);
            match (child.node.has_key("<<"), child.node.kind) {
                (true, Kind::Map) => merged.push(child.node),
                (true, Kind::List) => merged.extend(child.node.children()),
                _ => children.push(child.node),
            }
        }
        if !merged.is_empty() {
            let mut keys: rustc_hash::FxHashSet<_> = children.iter().map(Node::key).collect();
            children.extend(
                merged
                    .iter()
                    .flat_map(Node::children)
                    .filter(|member| keys.insert(member.key())),
            );
        }
        let syntax = if is_flow {
            Syntax::Yaml
        } else {
            Syntax::YamlBlock
        };
        let mut node = Node::new(kind, syntax, self.file, start.min(self.end)..self.end);
        node.content = Content::Children(children.into());
        Ok(Measured {
            node,
            bytes: size,
            depth: height + 1,
        })
    }

    /// The `-` of the first element of a list that starts after what was last read.
    fn first_dash(&self) -> Option<usize> {
        let mut tail = super::token::skip_gap(Syntax::Python, &self.file[self.end..]);
        // In a list of lists, the first dash is that of the outer one.
        if self.parent == Some(Kind::List) {
            tail = tail.strip_prefix('-')?;
        }
        while !tail
            .strip_prefix('-')
            .is_some_and(|after| after.is_empty() || after.starts_with(char::is_whitespace))
        {
            let word = tail.find(char::is_whitespace)?;
            tail = super::token::skip_gap(Syntax::Python, &tail[word..]);
        }
        Some(self.file.len() - tail.len())
    }

    fn alias(&mut self, anchor: usize, bytes: Range<usize>) -> Result<Measured<'a>, Diagnostic> {
        let span = Span::new(bytes);
        let missing = || {
            codes::SYNTAX
                .says("invalid YAML: the alias stands inside its own anchor")
                .at(span)
        };
        let mut aliased = self.anchors.get(&anchor).ok_or_else(missing)?.clone();
        self.aliased_bytes += aliased.bytes;
        if self.aliased_bytes > MAX_ALIASED_BYTES {
            return Err(codes::LIMIT_EXCEEDED
                .says("the aliases stand for more data than the limit of 16 MiB")
                .at(span));
        }
        if let Some(text) = aliased.node.as_text() {
            aliased.node.content = Content::Decoded(text.into());
        }
        self.end = span.range().end;
        // The text of any other value is needed to tell what it is.
        if aliased.node.kind != Kind::Bool {
            aliased.node.span = span;
        }
        Ok(aliased)
    }

    fn value(
        &mut self,
        event: Event<'a>,
        bytes: Range<usize>,
        depth: usize,
    ) -> Result<Measured<'a>, Diagnostic> {
        let place = Span::new(bytes.clone());
        let (value, anchor) = match event {
            Event::SequenceStart(..) | Event::MappingStart(..) if depth >= MAX_DEPTH => {
                return Err(too_deep().at(place));
            }
            Event::SequenceStart(anchor, _) => (self.container(Kind::List, bytes, depth)?, anchor),
            Event::MappingStart(anchor, _) => (self.container(Kind::Map, bytes, depth)?, anchor),
            Event::Alias(anchor) => (self.alias(anchor, bytes)?, 0),
            Event::Scalar(text, style, anchor, _) => {
                let node = self.scalar(&text, style, bytes);
                self.end = node.span.range().end;
                (
                    Measured {
                        node,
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
            self.anchors.insert(anchor, value.clone());
        }
        Ok(value)
    }
}

/// The bytes of a scalar without the comment that the parser counts to one in quotes.
fn quoted_part(raw: &str, style: ScalarStyle, bytes: Range<usize>) -> Range<usize> {
    let length = match style {
        ScalarStyle::DoubleQuoted => parse(super::token::string, raw).map(str::len),
        ScalarStyle::SingleQuoted => raw
            .replace("''", "__")
            .get(1..)
            .and_then(|inside| inside.find('\''))
            .map(|at| at + 2),
        _ => None,
    };
    bytes.start..length.map_or(bytes.end, |length| bytes.start + length)
}

/// The value of each document in `file`.
pub(super) fn documents(file: &str) -> Result<Vec<Node<'_>>, Diagnostic> {
    if file.len() > MAX_BYTES {
        return Err(
            codes::LIMIT_EXCEEDED.says("the file is larger than the limit of 16 MiB for YAML")
        );
    }
    let mut loader = Loader {
        file,
        // Unity declares its tag once for all documents.
        events: Parser::new_from_str(file).keep_tags(true),
        is_unity: file[..file.floor_char_boundary(200)].contains("%TAG !u!"),
        cursor: (0, 0),
        end: 0,
        parent: None,
        anchors: FxHashMap::default(),
        aliased_bytes: 0,
    };
    let mut documents = Vec::new();
    loop {
        match loader.next()? {
            (Event::StreamEnd, _) => return Ok(documents),
            (Event::StreamStart | Event::DocumentStart(_) | Event::DocumentEnd, _) => {}
            (event, bytes) => {
                loader.parent = None;
                documents.push(loader.value(event, bytes, 0)?.node);
            }
        }
    }
}
