//! Packs as sections of keys and values, which is what both the Palm INI and the Palm database hold.

use std::borrow::Cow;

use puzzlepipe_api::text::quoted;
use puzzlepipe_api::{Diagnostic, Extra, Field, Level, Output, Pack, Span, codes};
use puzzlepipe_vexed::Notation;
use rustc_hash::FxHashSet;
use serde_json::{Map, Value};

use super::frame::framed;
use super::{read_board, read_par, read_solution};
use crate::plain::{before_comment, duplicate_key, named_metadata, non_empty, set_metadata, unquoted};

/// What sections can hold, besides a name.
pub(super) const HOLDS: [Field; 8] = {
    use Field::*;
    [Author, Url, Description, PackExtra, Title, Solution, Par, LevelExtra]
};

const LEVEL_KEYS: [&str; 4] = ["board", "solution", "title", "par"];

#[derive(Default)]
pub(super) struct Section<'a> {
    pub name: &'a str,
    pub span: Option<Span>,
    pub pairs: Vec<(&'a str, &'a str)>,
    /// The first line that could not be read.
    pub fault: Option<Diagnostic>,
}

impl Section<'_> {
    pub fn has(&self, key: &str) -> bool {
        self.pairs.iter().any(|pair| pair.0.eq_ignore_ascii_case(key))
    }

    /// A section with a board is a level even if its name is mistyped, so that no level goes missing.
    pub fn is_level(&self) -> bool {
        self.name.eq_ignore_ascii_case("level") || self.has("board")
    }

    /// Adds what the section holds to `pack`. `span` places a part of its text, where the source is text.
    pub fn read(self, pack: &mut Pack, span: impl Fn(&str) -> Option<Span>) {
        let mut keys = FxHashSet::default();
        let repeated = self.pairs.iter().find(|pair| !keys.insert(pair.0.to_lowercase()));
        let fault = self.fault.clone().or(repeated.map(|pair| duplicate_key(pair.0).at(span(pair.0))));
        if self.is_level() {
            return pack.push(self.level(fault, span));
        }
        if self.name.eq_ignore_ascii_case("general") && keys.is_empty() && fault.is_none() {
            return;
        }
        let is_general = self.name.eq_ignore_ascii_case("general");
        let key = format!("[{}]", self.name);
        let has_general = || named_metadata(&pack.metadata).any(|known| self.has(known.0));
        let is_known = |key: &str| {
            pack.metadata.extra.iter().take(1000).any(|extra| extra.key.eq_ignore_ascii_case(key))
        };
        let again = if is_general {
            has_general() || keys.iter().take(1000).any(|key| is_known(key))
        } else {
            is_known(&key)
        };
        let again =
            again.then(|| codes::SYNTAX.says(format!("duplicate section {}", quoted(&key))).at(self.span));
        if let Some(fault) = fault.or(again) {
            pack.reject(fault);
        } else if is_general {
            self.pairs.iter().for_each(|&(key, value)| set_metadata(&mut pack.metadata, key, value));
        } else {
            let pairs: Map<_, _> =
                self.pairs.iter().map(|&(key, value)| (key.to_owned(), Value::from(value))).collect();
            pack.metadata
                .extra
                .push(Extra { key, value: serde_json::value::to_raw_value(&pairs).unwrap_or_default() });
        }
    }

    fn level(&self, fault: Option<Diagnostic>, span: impl Fn(&str) -> Option<Span>) -> Level {
        let mut level = Level::default();
        level.spans.level = self.span;
        for &(key, text) in &self.pairs {
            let value = unquoted(before_comment(text).trim_end_matches([',', ';']));
            match LEVEL_KEYS.into_iter().find(|known| known.eq_ignore_ascii_case(key)) {
                Some("board") if level.spans.puzzle.is_none() => {
                    read_board(&mut level, Notation::Palm, value, span(value))
                }
                Some("board") => {}
                Some("solution") => read_solution(&mut level, value, span(value)),
                Some("par") => read_par(&mut level, value, span(value)),
                Some(_) => (level.title, level.spans.title) = (non_empty(text), span(text)),
                None => level.extra.push(Extra::text(key, text)),
            }
        }
        let misnamed = (!self.name.eq_ignore_ascii_case("level")).then(|| {
            codes::SYNTAX
                .says(format!("the section {} has a board; did you mean `[Level]`?", quoted(self.name)))
        });
        let no_board = (!self.has("board")).then(|| codes::SYNTAX.says("the level has no `board`"));
        if let Some(fault) = fault.or(misnamed).or(no_board) {
            level.reject(fault.at(self.span));
        }
        level
    }
}

pub(super) type Pairs<'a> = Vec<(Cow<'a, str>, String)>;

/// Other keys as pairs. One that would be read back as something else is refused.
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
            out.dropped(format!(
                "the key {} was dropped, since it would be read as something else",
                quoted(&key)
            ));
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
    let mut general: Pairs =
        named_metadata(metadata).map(|(key, value)| (key.into(), out.field(None, key, value, &[]))).collect();
    let others = metadata.extra.iter().filter(|extra| as_section(extra).is_none()).map(as_pair);
    general.extend(extra_pairs(None, others, &["author", "url", "description", "board"], out));
    write("General", &general, None, out);
    for (name, pairs) in metadata.extra.iter().filter_map(as_section) {
        let pairs = pairs
            .into_iter()
            .map(|(key, value)| (key, value.as_str().map_or(value.to_string(), String::from)));
        let (name, pairs) = (
            out.field(None, "section name", &name, &[(']', '_')]),
            extra_pairs(None, pairs, &["board"], out),
        );
        write(&name, &pairs, None, out);
    }
    for level in &pack.levels {
        let framed = match framed(level) {
            Ok(framed) => framed,
            Err(reason) => {
                out.refuse(level, reason);
                continue;
            }
        };
        let title = level.title.as_ref().map(|title| out.field(Some(level), "title", title, &[]));
        let par = level.par.filter(|_| level.par != level.solution_length()).map(|par| par.to_string());
        let values = [Some(Notation::Palm.write(&framed.board)), framed.solution, title, par];
        let mut pairs: Pairs = LEVEL_KEYS
            .into_iter()
            .zip(values)
            .filter_map(|(key, value)| Some((key.into(), value?)))
            .collect();
        if !level.extra.is_empty() {
            pairs.extend(extra_pairs(Some(level), level.extra.iter().map(as_pair), &LEVEL_KEYS, out));
        }
        write("Level", &pairs, Some(level), out);
    }
}
