//! Ball Sort JSON: one puzzle, an array of them, or one a line.

mod tubes;

use std::fmt::Write;

use puzzlepipe_api::text::{self, quoted, unknown};
use puzzlepipe_api::{
    Diagnostic, Edit, Extra, Field, Format, FormatInfo, Game, Level, Mend, Output, Pack,
    PluginOption, Puzzle, ReadOptions, Registry, Source, Span,
};
use puzzlepipe_ballsort::{Rule, Tubes};
use serde_json::json;

use self::tubes::Stated;
use crate::json::{self, Cleaned, Node, first_value};
use crate::plain::{duplicate_key, non_empty};

/// The `ballsort` format.
pub struct BallSort;

const KEYS: [&str; 7] = [
    "tubes", "bottles", "title", "rule", "capacity", "par", "solution",
];

fn known_key(key: &str) -> Option<&'static str> {
    let known = KEYS
        .into_iter()
        .find(|known| known.eq_ignore_ascii_case(key.trim()))?;
    Some(if known == "bottles" { "tubes" } else { known })
}

fn read_level(node: Node, options: &ReadOptions, level: &mut Level) -> Result<(), Diagnostic> {
    let mut stated = Stated::default();
    let mut list = node.is_array().then_some(node);
    let mut seen = Vec::new();
    for (key, value) in if node.is_array() {
        Vec::new()
    } else {
        node.members("a puzzle")?
    } {
        let span = Some(value.inner_span());
        let known = known_key(&key);
        if known.is_some_and(|known| seen.contains(&known)) {
            return Err(duplicate_key(&key).at(span));
        }
        seen.extend(known);
        match known {
            Some("tubes") => list = Some(value),
            Some("title") => {
                level.title = value.string("a title")?;
                level.spans.title = span;
            }
            Some("capacity") => stated.capacity = value.number("capacity")?,
            Some("par") => {
                level.par = value.number("par")?;
                level.spans.par = span;
            }
            Some("solution") => {
                level.solution = value.text("a solution")?.and_then(|text| non_empty(&text));
                level.spans.solution = span;
            }
            Some(_) => {
                let named = |name: String| {
                    Rule::named(&name)
                        .ok_or_else(|| value.error(unknown("rule", &name, ["ball", "water"])))
                };
                stated.rule = value.string("a rule")?.map(named).transpose()?;
            }
            None => level.extra.push(value.to_extra(key)),
        }
    }
    let list = list.ok_or_else(|| node.error("the puzzle has no `tubes`"))?;
    level.spans.puzzle = Some(list.span());
    level.puzzle = Some(Puzzle::new(tubes::read(list, &mut stated, options)?));
    // An `id` that only counts the tubes says nothing. Anything else is kept.
    let counts_from = |first: usize| {
        stated
            .tube_keys
            .iter()
            .zip(first..)
            .all(|(keys, id)| keys.is_empty() || json!(keys) == json!({"id": id}))
    };
    if !counts_from(0) && !counts_from(1) {
        let value = serde_json::value::to_raw_value(&stated.tube_keys).unwrap_or_default();
        level.extra.push(Extra {
            key: "tube_keys".to_owned(),
            value,
        });
    }
    Ok(())
}

fn push_level(node: Node, options: &ReadOptions, pack: &mut Pack) {
    let mut level = Level::default();
    level.spans.level = Some(node.span());
    if let Err(error) = read_level(node, options, &mut level) {
        level.reject(error);
    }
    pack.push(level);
}

/// Whether an array holds puzzles, and not the tubes of one.
fn is_pack(array: Node) -> bool {
    let first = |array: Node| {
        array
            .elements(1)
            .ok()
            .and_then(|elements| Some(elements.first()?.is_array()))
    };
    let is_puzzle = |node: &Node| match node.members("") {
        Ok(members) => !members
            .iter()
            .any(|(key, _)| key.eq_ignore_ascii_case("balls")),
        Err(_) => node.is_object() || node.is_array() && first(*node) == Some(true),
    };
    array
        .elements(4)
        .is_ok_and(|elements| elements.is_empty() || elements.iter().any(is_puzzle))
}

/// The puzzles of an object such as `{"name": …, "levels": […]}`, whose other keys go to the pack.
fn unwrap<'a>(object: Node<'a>, pack: &mut Pack) -> Option<Node<'a>> {
    let members = object.members("").ok().filter(|members| {
        members
            .iter()
            .all(|(key, _)| known_key(key) != Some("tubes"))
    })?;
    let holds_puzzles = |node: &Node| node.is_array() && node.json.len() > 2 && is_pack(*node);
    let place = members.iter().position(|(_, value)| holds_puzzles(value))?;
    let levels = members[place].1;
    pack.metadata.extra.extend(
        members
            .into_iter()
            .filter(|(_, value)| value.span() != levels.span())
            .map(|(key, value)| value.to_extra(key)),
    );
    Some(levels)
}

fn read(source: &Source, options: &ReadOptions, pack: &mut Pack) -> Result<(), Diagnostic> {
    let (cleaned, start) = Cleaned::of_file(source, pack)?;
    let file = cleaned.text();
    let mut rest = &file[start..];
    while !rest.is_empty() && pack.cutoff().is_none() && !puzzlepipe_api::interrupted() {
        let end = match Node::parse(rest, file) {
            Ok(node) => {
                let is_alone =
                    pack.levels.is_empty() && file[node.span().range().end..].trim().is_empty();
                let puzzles = if node.is_array() {
                    is_pack(node).then_some(node)
                } else {
                    is_alone.then(|| unwrap(node, pack)).flatten()
                };
                match puzzles {
                    Some(puzzles) => puzzles.each(|_, node| {
                        push_level(node, options, pack);
                        pack.cutoff().is_none()
                    })?,
                    None => push_level(node, options, pack),
                }
                node.span().range().end
            }
            Err(error) => recover(rest, file, error, pack)?,
        };
        rest = file[end..].trim_start_matches(|c: char| c.is_whitespace() || c == ',');
    }
    Ok(())
}

/// Gives up the one line at the start of `rest` if the file has a puzzle a line, and returns where
/// it ends.
fn recover(
    rest: &str,
    file: &str,
    error: Diagnostic,
    pack: &mut Pack,
) -> Result<usize, Diagnostic> {
    let mut lines = text::lines(rest)
        .map(str::trim)
        .filter(|line| !line.is_empty());
    let line = lines.next().unwrap_or(rest);
    let is_whole = |line: &str| {
        line.starts_with('{')
            && line.ends_with('}')
            && KEYS[..2].iter().any(|key| line.contains(key))
    };
    if pack.levels.is_empty()
        && (line.len() < 3 || line.starts_with('[') || !lines.take(20).any(is_whole))
    {
        return Err(error);
    }
    let mut level = Level::default();
    level.spans.level = Some(Span::of(line, file));
    level.reject(Node::parse(line, file).err().unwrap_or(error));
    pack.push(level);
    Ok(Span::of(line, file).range().end)
}

fn write_level(level: &Level, tubes: &Tubes, out: &mut Output) {
    let named = tubes.named();
    if let Some(name) = named
        .iter()
        .flatten()
        .find(|name| name.trim().is_empty() || name.eq_ignore_ascii_case("empty"))
    {
        return out.refuse(
            level,
            format!(
                "the colour {} would be read back as padding; rename it",
                quoted(name)
            ),
        );
    }
    let members = [
        ("title", json!(level.title)),
        ("tubes", json!(named)),
        ("capacity", json!(tubes.capacity())),
        ("rule", json!(tubes.rule())),
        ("par", json!(level.par)),
        ("solution", json!(level.solution)),
    ];
    let mut members: Vec<_> = members
        .iter()
        .filter(|(_, value)| !value.is_null())
        .map(|(key, value)| format!("\"{key}\": {value}"))
        .collect();
    for extra in &level.extra {
        match known_key(&extra.key) {
            Some(_) => out.dropped(format!(
                "the key {} was dropped, since it would be read as something else",
                quoted(&extra.key)
            )),
            None => members.push(format!("{}: {}", json!(extra.key), extra.value)),
        }
    }
    _ = write!(out.text, "{{{}}}", members.join(", "));
}

impl Format for BallSort {
    fn info(&self) -> &'static FormatInfo {
        const {
            &FormatInfo {
                name: "ballsort",
                about: "Ball Sort and Water Sort, JSON or JSON Lines",
                extensions: &["json", "jsonl"],
                game: Some(Tubes::INFO.name),
                holds: &[Field::Title, Field::Solution, Field::Par, Field::LevelExtra],
            }
        }
    }

    fn options(&self) -> &'static [PluginOption] {
        &[tubes::TOP_FIRST, tubes::ZERO]
    }

    fn sniff(&self, source: &Source) -> u8 {
        let Some((text, _)) = first_value(source) else {
            return 0;
        };
        let start = text[..text.floor_char_boundary(1 << 16)].to_lowercase();
        let is_bare = start
            .strip_prefix('[')
            .is_some_and(|rest| rest.trim_start().starts_with(['[', '"', ']', '/']));
        if ["\"tubes\"", "\"bottles\"", "\"balls\""]
            .iter()
            .any(|key| start.contains(key))
        {
            80
        } else if is_bare {
            45
        } else {
            0
        }
    }

    fn read(&self, source: &Source, options: &ReadOptions, _: &Registry, pack: &mut Pack) {
        if let Err(error) = read(source, options, pack) {
            pack.reject(error);
        }
    }

    /// One level is one object, which other tools can load; more are an array with one a line.
    fn write(&self, pack: &Pack, out: &mut Output) {
        let (open, close) = if pack.levels.len() == 1 {
            ("", "\n")
        } else {
            ("[\n", "\n]\n")
        };
        out.text += open;
        for (place, level) in pack.levels.iter().enumerate() {
            out.text += if place == 0 { "" } else { ",\n" };
            if let Some(tubes) = level.puzzle.as_ref().and_then(Puzzle::get) {
                write_level(level, tubes, out);
            }
        }
        out.text += close;
        json::escape_for_encoding(out);
    }

    fn edit(&self, source: &Source, level: &Level, mend: &Mend) -> Option<Vec<Edit>> {
        json::edit(source, level, mend)
    }
}
