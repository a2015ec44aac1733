//! How the values of a document are stored: in one vector, with the children of each side by side.

use std::ops::Range;

use puzzlepipe_api::text::line_ending;
use puzzlepipe_api::{Cancel, Diagnostic, Lease, Source, Span, codes};

/// How a value is spelled.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Syntax {
    /// JSON, with the comments and trailing commas that people add.
    Json,
    /// JavaScript or TypeScript.
    JavaScript,
    /// Python.
    Python,
    /// A YAML scalar, or a YAML list or map in brackets.
    Yaml,
    /// A YAML list or map that is laid out by indentation.
    YamlBlock,
    /// A list that Unity has written as one hex scalar, or one of its numbers.
    Packed,
}

/// The type of a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Kind {
    /// `null`, `None`, or a YAML value that is left out.
    Null,
    /// `true` or `false`.
    Bool,
    /// A number in any notation of its syntax.
    Number,
    /// A string.
    Text,
    /// A name in source code, such as `Colour.Red`. Its value is its own text.
    Name,
    /// A list or a tuple.
    List,
    /// An object or a dictionary.
    Map,
    /// Code that would have to be run, or a line that has a mistake.
    Unread,
}

/// Where the content of a value is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Content {
    /// In the value's own text. A JSON list of scalars is scanned again whenever it is read, which
    /// keeps the tree small.
    InText,
    /// At `index` of [`Tree::texts`].
    Decoded,
    /// At `index` and after, in [`Tree::values`].
    Children,
    /// At `index` of [`Tree::errors`].
    Error,
}

/// Whether a YAML value is shared with another place in the file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Sharing {
    /// The value is written in place.
    Own,
    /// The value is an alias, and has the span of the alias.
    Alias,
    /// The value is a member of another map, merged in by `<<`.
    Merged,
}

/// One value, without a reference to its document.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Value {
    pub kind: Kind,
    pub syntax: Syntax,
    pub content: Content,
    pub sharing: Sharing,
    pub span: Span,
    /// In a map, the key with its quotes.
    pub key_span: Option<Span>,
    pub index: u32,
    /// The number of children.
    pub count: u32,
}

impl Value {
    pub fn new(kind: Kind, syntax: Syntax, bytes: Range<usize>) -> Self {
        Self {
            kind,
            syntax,
            content: Content::InText,
            sharing: Sharing::Own,
            span: Span::new(bytes),
            key_span: None,
            index: 0,
            count: 0,
        }
    }
}

/// The values of one file.
pub(crate) struct Tree {
    pub values: Vec<Value>,
    /// The top-level values. Most files have one, and JSON Lines has one for each line.
    pub roots: Vec<Value>,
    pub texts: Vec<Box<str>>,
    pub errors: Vec<Diagnostic>,
    /// The lines of prose above the first value.
    pub headings: Vec<Span>,
    /// In source code, each name whose value the program changes, with a place where it does.
    pub changed_names: Vec<(Box<str>, Span)>,
    pub is_unity: bool,
    pub line_ending: &'static str,
    /// The children of the lists and maps that are still being parsed.
    pub pending: Vec<Value>,
    pushed: usize,
    memory: Lease,
    cancel: Cancel,
}

/// Memory is leased, and the cancel flag is checked, once for this many values.
const VALUES_IN_A_BATCH: usize = 1024;

impl Tree {
    pub fn new(source: &Source) -> Self {
        Self {
            values: Vec::new(),
            roots: Vec::new(),
            texts: Vec::new(),
            errors: Vec::new(),
            headings: Vec::new(),
            changed_names: Vec::new(),
            is_unity: false,
            line_ending: line_ending(source.text()),
            pending: Vec::new(),
            pushed: 0,
            memory: source.memory().lease(),
            cancel: source.cancel().clone(),
        }
    }

    /// Fails if the run has been interrupted.
    pub fn check_cancel(&self) -> Result<(), Diagnostic> {
        if self.cancel.is_interrupted() {
            return Err(codes::LIMIT_EXCEEDED.says("reading was interrupted"));
        }
        Ok(())
    }

    /// Adds a child to the list or the map that is being parsed.
    pub fn push(&mut self, child: Value) -> Result<(), Diagnostic> {
        self.pending.push(child);
        self.pushed += 1;
        if !self.pushed.is_multiple_of(VALUES_IN_A_BATCH) {
            return Ok(());
        }
        let bytes = (self.values.len() + 2 * self.pending.len()) * size_of::<Value>()
            + (self.texts.len() + self.errors.len()) * size_of::<Diagnostic>();
        self.memory.resize(bytes).map_err(|_| {
            codes::LIMIT_EXCEEDED
                .says("the file does not fit under the memory cap")
                .with_help("Raise `--memory`, or split the file.")
        })?;
        self.check_cancel()
    }

    /// Gives `parent` the pending children from `first` on.
    pub fn close(&mut self, mut parent: Value, first: usize) -> Value {
        parent.content = Content::Children;
        parent.index = self.values.len() as u32;
        parent.count = (self.pending.len() - first) as u32;
        self.values.extend(self.pending.drain(first..));
        parent
    }

    pub fn children(&self, parent: Value) -> &[Value] {
        match parent.content {
            Content::Children => &self.values[parent.index as usize..][..parent.count as usize],
            _ => &[],
        }
    }

    pub fn with_text(&mut self, mut value: Value, text: &str) -> Value {
        value.content = Content::Decoded;
        value.index = self.texts.len() as u32;
        self.texts.push(text.into());
        value
    }

    pub fn with_error(&mut self, mut value: Value, error: Diagnostic) -> Value {
        value.kind = Kind::Unread;
        value.content = Content::Error;
        value.index = self.errors.len() as u32;
        self.errors.push(error);
        value
    }
}
