//! Packs as sections of keys and values, which is what both the Palm INI and the Palm database
//! hold.

use std::borrow::Cow;

use puzzlepipe_api::text::quoted;
use puzzlepipe_api::{Diagnostic, Extra, Field, Level, Output, Pack, Source, Span, codes};
use puzzlepipe_vexed::Notation;
use rustc_hash::FxHashSet;
use serde_json::{Map, Value};

use super::frame::centred;
use super::values::{read_board, read_par, read_solution};
use crate::keyed::bare;
use crate::plain::{
    MAX_KEYS, drop_key, duplicate_key, named_metadata, non_empty, set_metadata, too_many_keys,
};

/// What sections can hold, besides a name.
pub(super) const HOLDS: [Field; 8] = {
    use Field::*;
    [
        Author,
        Url,
        Description,
        PackExtra,
        Title,
        Solution,
        Par,
        LevelExtra,
    ]
};

const LEVEL_KEYS: [&str; 4] = ["board", "solution", "title", "par"];

/// A key is compared with at most this many earlier keys, so that the time stays linear.
const MAX_COMPARED: usize = 1000;

fn span_in(source: Option<&Source>, part: &str) -> Option<Span> {
    source.map(|source| source.span(part))
}

pub(super) struct Section<'a> {
    pub name: &'a str,
    pub span: Option<Span>,
    pub pairs: Vec<(&'a str, &'a str)>,
    /// The first error in the section.
    pub error: Option<Diagnostic>,
}

impl<'a> Section<'a> {
    pub fn new(name: &'a str, span: Option<Span>) -> Self {
        Self {
            name,
            span,
            pairs: Vec::new(),
            error: None,
        }
    }

    pub fn fail(&mut self, error: Diagnostic) {
        self.error.get_or_insert(error);
    }

    pub fn add(&mut self, key: &'a str, value: &'a str) {
        if self.pairs.len() < MAX_KEYS {
            self.pairs.push((key, value));
        } else if self.error.is_none() {
            self.fail(too_many_keys().at(self.span));
        }
    }

    /// Extends the section's span to the end of `line`.
    pub fn extend_to(&mut self, line: Span) {
        self.span = self
            .span
            .map(|start| Span::new(start.range().start..line.range().end));
    }

    fn has(&self, key: &str) -> bool {
        self.pairs
            .iter()
            .any(|pair| pair.0.eq_ignore_ascii_case(key))
    }

    fn is_named(&self, name: &str) -> bool {
        self.name.eq_ignore_ascii_case(name)
    }

    /// A section with a board is a level even if its name is mistyped, so that no level goes
    /// missing.
    pub fn is_level(&self) -> bool {
        self.is_named("level") || self.has("board")
    }

    /// Whether `pack` has this section already, or for `[General]` one of its keys.
    fn repeats(&self, pack: &Pack) -> bool {
        let is_known = |key: &str| {
            pack.metadata
                .extra
                .iter()
                .take(MAX_COMPARED)
                .any(|extra| extra.key.eq_ignore_ascii_case(key))
        };
        if !self.is_named("general") {
            return is_known(&format!("[{}]", self.name));
        }
        named_metadata(&pack.metadata).any(|known| self.has(known.0))
            || self
                .pairs
                .iter()
                .take(MAX_COMPARED)
                .any(|pair| is_known(pair.0))
    }

    /// Adds what the section holds to `pack`. `source` is given if the section's text is a part of
    /// it.
    pub fn read(mut self, pack: &mut Pack, source: Option<&Source>) {
        let mut keys = FxHashSet::default();
        if let Some(&(key, _)) = self
            .pairs
            .iter()
            .find(|pair| !keys.insert(pair.0.to_lowercase()))
        {
            self.fail(duplicate_key(key).at(span_in(source, key)));
        }
        if self.is_level() {
            return self.push_level(pack, source);
        }
        let key = format!("[{}]", self.name);
        if pack.metadata.extra.len() >= MAX_KEYS {
            self.fail(too_many_keys().at(self.span));
        } else if self.repeats(pack) {
            self.fail(
                codes::SYNTAX
                    .says(format!("duplicate section {}", quoted(&key)))
                    .at(self.span),
            );
        }
        if let Some(error) = self.error {
            pack.reject(error);
        } else if self.is_named("general") {
            for (key, value) in self.pairs {
                set_metadata(&mut pack.metadata, key, value);
            }
        } else {
            let pairs: Map<_, _> = self
                .pairs
                .iter()
                .map(|&(key, value)| (key.to_owned(), Value::from(value)))
                .collect();
            let value = serde_json::value::to_raw_value(&pairs).unwrap_or_default();
            pack.metadata.extra.push(Extra { key, value });
        }
    }

    fn push_level(mut self, pack: &mut Pack, source: Option<&Source>) {
        let mut level = Level::default();
        level.spans.level = self.span;
        for &(key, text) in &self.pairs {
            let Some(known) = LEVEL_KEYS
                .into_iter()
                .find(|known| known.eq_ignore_ascii_case(key))
            else {
                level.extra.push(Extra::text(key, text));
                continue;
            };
            let value = if known == "title" { text } else { bare(text) };
            let span = span_in(source, value);
            match known {
                "board" if level.spans.puzzle.is_some() => {}
                "board" => read_board(&mut level, Notation::Palm, value, span),
                "solution" => read_solution(&mut level, value, span),
                "par" => read_par(&mut level, value, span),
                _ => {
                    level.title = non_empty(value);
                    level.spans.title = span;
                }
            }
        }
        if !self.is_named("level") {
            let message = format!(
                "the section {} has a board; did you mean `[Level]`?",
                quoted(self.name)
            );
            self.fail(codes::SYNTAX.says(message));
        } else if !self.has("board") {
            self.fail(codes::SYNTAX.says("the level has no `board`"));
        }
        if let Some(error) = self.error {
            level.reject(error.at(self.span));
        }
        pack.push(level);
    }
}

pub(super) type Pairs<'a> = Vec<(Cow<'a, str>, String)>;

/// Converts extra keys to pairs. A key that would be read back as something else is dropped.
fn extra_pairs<'a>(
    level: Option<&Level>,
    extra: impl Iterator<Item = (String, String)>,
    taken: &[&str],
    out: &mut Output,
) -> Pairs<'a> {
    let mut keys: FxHashSet<String> = taken.iter().map(|key| key.to_lowercase()).collect();
    let pair = |(key, value): (String, String)| {
        let key = out.field(level, "key", &key, &[('=', '_'), (':', '_'), ('[', '_')]);
        if key.is_empty() || crate::plain::is_comment(&key) || !keys.insert(key.to_lowercase()) {
            drop_key(&key, out);
            return None;
        }
        Some((key.into(), out.field(level, "value", &value, &[])))
    };
    extra.filter_map(pair).collect()
}

/// Passes each section of `pack` to `write`, with its level if it is one.
pub(super) fn write(
    pack: &Pack,
    out: &mut Output,
    mut write: impl FnMut(&str, &Pairs, Option<&Level>, &mut Output),
) {
    let as_section = |extra: &Extra| {
        let name = extra.key.strip_prefix('[')?.strip_suffix(']')?.to_owned();
        let pairs: Map<String, Value> = serde_json::from_str(extra.value.get()).ok()?;
        (!["level", "general"].contains(&name.to_lowercase().as_str())).then_some((name, pairs))
    };
    let as_pair = |extra: &Extra| (extra.key.clone(), extra.to_text());
    let metadata = &pack.metadata;
    let mut general: Pairs = named_metadata(metadata)
        .map(|(key, value)| (key.into(), out.field(None, key, value, &[])))
        .collect();
    let others = metadata
        .extra
        .iter()
        .filter(|extra| as_section(extra).is_none())
        .map(as_pair);
    general.extend(extra_pairs(
        None,
        others,
        &["author", "url", "description", "board"],
        out,
    ));
    write("General", &general, None, out);
    for (name, pairs) in metadata.extra.iter().filter_map(as_section) {
        let pairs = pairs
            .into_iter()
            .map(|(key, value)| (key, value.as_str().map_or(value.to_string(), String::from)));
        let name = out.field(None, "section name", &name, &[(']', '_')]);
        let pairs = extra_pairs(None, pairs, &["board"], out);
        write(&name, &pairs, None, out);
    }
    for level in &pack.levels {
        let framed = match centred(level) {
            Ok(framed) => framed,
            Err(misfit) => {
                out.refuse(level, misfit.to_string());
                continue;
            }
        };
        let title = level
            .title
            .as_ref()
            .map(|title| out.field(Some(level), "title", title, &[]));
        let par = level
            .par
            .filter(|_| level.par != level.solution_length())
            .map(|par| par.to_string());
        let values = [
            Some(Notation::Palm.write(&framed.board)),
            framed.solution,
            title,
            par,
        ];
        let mut pairs: Pairs = LEVEL_KEYS
            .into_iter()
            .zip(values)
            .filter_map(|(key, value)| Some((key.into(), value?)))
            .collect();
        if !level.extra.is_empty() {
            pairs.extend(extra_pairs(
                Some(level),
                level.extra.iter().map(as_pair),
                &LEVEL_KEYS,
                out,
            ));
        }
        write("Level", &pairs, Some(level), out);
    }
}
