//! Vexed in other people's JSON: boards as strings in either notation, or as rows.

use std::borrow::Cow;

use puzzlepipe_api::{
    Diagnostic, Edit, Extra, Field, Format, FormatInfo, Level, Mend, Output, Pack, PluginOption,
    Puzzle, ReadOptions, Registry, Source, codes,
};
use puzzlepipe_vexed::{Board, MAX_SIDE, Notation, Tile};
use serde_json::json;

use super::grid::rows;
use super::likeness::{is_path, is_word, resembles_board};
use super::{GAME, cells, frame};
use crate::fit::Fit;
use crate::json::levels::{self, Shape, best_member};
use crate::json::{self, Members, Node};
use crate::plain::{duplicate_key, non_empty, set_metadata};
use crate::rank::{claim, likeness};

/// The `vexed-json` format.
pub struct VexedJson;

const KEYS: [&str; 5] = ["board", "title", "name", "par", "solution"];

type Read = Result<(Board, Option<Diagnostic>), Diagnostic>;

/// The notation that a text has the marks of.
fn notation(text: &str) -> Notation {
    if text.contains(['.', 'X']) && !text.contains('~') {
        Notation::Android
    } else {
        Notation::Palm
    }
}

fn texts<'a>(nodes: &[Node<'a>]) -> Result<Vec<Cow<'a, str>>, Diagnostic> {
    nodes
        .iter()
        .map(|node| Ok(node.text("a cell")?.unwrap_or_default()))
        .collect()
}

fn as_strs<'a>(texts: &'a [Cow<str>]) -> Vec<&'a str> {
    texts.iter().map(|text| &**text).collect()
}

/// Rows as a drawing has them, or else in Palm notation, where a digit is a run of walls.
fn read_rows(rows: &[&str], options: &ReadOptions) -> Read {
    let is_palm = rows.iter().any(|row| row.contains('~'))
        && rows
            .iter()
            .any(|row| row.contains(|c: char| c.is_ascii_digit()));
    let in_palm = is_palm
        .then(|| Notation::Palm.read(&rows.join("/")).ok())
        .flatten()
        .filter(|(_, ragged)| ragged.is_none());
    in_palm.map_or_else(|| cells::read(&rows::cells(rows), options), Ok)
}

fn row_cells<'a>(row: &Node<'a>) -> Result<Vec<Cow<'a, str>>, Diagnostic> {
    if row.is_array() {
        texts(&row.elements(MAX_SIDE + 1)?)
    } else {
        Err(row.error("a row must be a string or a list"))
    }
}

fn read_board(node: Node, options: &ReadOptions) -> Read {
    if !node.is_array() {
        let text = node.text("a board")?.unwrap_or_default();
        let rows: Vec<&str> = text
            .split(['\n', '/'])
            .filter(|row| !row.is_empty())
            .take(MAX_SIDE + 1)
            .collect();
        return if text.contains(['\n', '#']) {
            read_rows(&rows, options)
        } else {
            notation(&text).read(text.trim())
        };
    }
    let rows = node.elements(MAX_SIDE + 1)?;
    if rows.iter().all(Node::is_string) {
        return read_rows(&as_strs(&texts(&rows)?), options);
    }
    let all = rows.iter().map(row_cells).collect::<Result<Vec<_>, _>>()?;
    cells::read(
        &all.iter().map(|row| as_strs(row)).collect::<Vec<_>>(),
        options,
    )
}

fn fit_as_board(node: Node, options: &ReadOptions) -> Fit {
    if node.is_object() || node.json.len() > 1 << 14 {
        return Fit::No;
    }
    let read = read_board(node, options);
    let has_wall = |(board, _): &(Board, _)| board.cells().any(|(_, _, tile)| tile == Tile::WALL);
    // Without a wall, lists of symbols are as likely to be tubes.
    let max = if node.is_array() && !read.as_ref().is_ok_and(has_wall) {
        Fit::Near
    } else {
        Fit::Valid
    };
    let fit = cells::fit(&read).min(max);
    let text = node.text("").ok().flatten().unwrap_or_default();
    let has_rows = text.matches('/').count() >= 2
        && resembles_board(&text, notation(&text))
        && !is_word(&text);
    if fit < Fit::Valid && is_path(&text) {
        Fit::No
    } else if has_rows {
        fit.max(Fit::Near)
    } else if node.is_array() || !is_word(&text) {
        fit
    } else {
        Fit::No
    }
}

fn known_key(key: &str) -> Option<&'static str> {
    KEYS.into_iter()
        .find(|known| known.eq_ignore_ascii_case(key))
}

/// Levels as this run's options read them.
struct Boards<'a>(&'a ReadOptions);

impl Boards<'_> {
    fn candidates<'a, 'm>(
        &self,
        members: &'m Members<'a>,
    ) -> impl Iterator<Item = (Fit, &'m (String, Node<'a>))> {
        let may_hold = |key: &str| {
            known_key(key).is_none_or(|known| known == "board")
                && !key.ends_with(|c: char| c.is_ascii_digit())
        };
        members
            .iter()
            .filter(move |(key, _)| may_hold(key))
            .map(|member| (fit_as_board(member.1, self.0), member))
    }

    /// Reads the members of an object, and gives its board.
    fn read_object<'a>(&self, node: Node<'a>, level: &mut Level) -> Result<Node<'a>, Diagnostic> {
        let members = node.members("a level")?;
        let named = members
            .iter()
            .find(|(key, _)| known_key(key) == Some("board"));
        let chosen = if named.is_some() {
            named
        } else {
            best_member(self.candidates(&members))?
        };
        let board = chosen
            .ok_or_else(|| node.error("the level has no `board`, and nothing that reads as one"))?
            .1;
        let has_title = members
            .iter()
            .any(|(key, _)| known_key(key) == Some("title"));
        let mut seen = Vec::new();
        for (key, value) in members {
            let span = Some(value.inner_span());
            let known = known_key(&key).filter(|known| *known != "name" || !has_title);
            if known.is_some_and(|known| seen.contains(&known)) {
                return Err(duplicate_key(&key).at(span));
            }
            seen.extend(known);
            match known {
                _ if value.span() == board.span() => {}
                Some("title" | "name") => {
                    level.title = value.string("a title")?;
                    level.spans.title = span;
                }
                Some("par") => {
                    level.par = value.number("par")?;
                    level.spans.par = span;
                }
                Some("solution") if value.is_scalar() => {
                    level.solution = value.text("a solution")?.and_then(|text| non_empty(&text));
                    level.spans.solution = span;
                }
                Some("solution") => {
                    let message = "the solution is not text such as `aBCd`, so it is kept as `other_solution` and not checked";
                    level
                        .diagnostics
                        .push(codes::ASSUMED.says(message).at(span));
                    level
                        .extra
                        .push(value.to_extra("other_solution".to_owned()));
                }
                _ => level.extra.push(value.to_extra(key)),
            }
        }
        Ok(board)
    }
}

impl Shape for Boards<'_> {
    fn fit(&self, node: Node) -> Fit {
        let Ok(members) = node.members("") else {
            // Strings that are whole boards are a list of levels, not the rows of one.
            let is_list_of_boards = node.is_array()
                && node
                    .elements(1)
                    .is_ok_and(|first| first.iter().any(|first| first.json.contains('/')));
            return if is_list_of_boards {
                Fit::No
            } else {
                fit_as_board(node, self.0)
            };
        };
        let fits: Vec<Fit> = self.candidates(&members).map(|(fit, _)| fit).collect();
        // With several, it is a pack that is keyed by names.
        if fits.iter().filter(|fit| **fit == Fit::Valid).count() > 1 {
            return Fit::Near;
        }
        fits.into_iter().max().unwrap_or(Fit::No)
    }

    fn is_named_level(&self, node: Node) -> bool {
        let names_board =
            |(key, value): &(String, Node)| known_key(key) == Some("board") && !value.is_object();
        node.members("")
            .is_ok_and(|members| members.iter().any(names_board))
    }

    fn read(&self, node: Node, _: &[(String, Node)], level: &mut Level) -> Result<(), Diagnostic> {
        let board = if node.is_object() {
            self.read_object(node, level)?
        } else {
            node
        };
        let span = Some(board.inner_span());
        level.spans.puzzle = span;
        // A place inside the board would count in its text without JSON's escapes.
        let placed = |mut diagnostic: Diagnostic| {
            diagnostic.span = span;
            diagnostic
        };
        let (board, ragged) = read_board(board, self.0).map_err(placed)?;
        level.puzzle = Some(Puzzle::new(board));
        level.diagnostics.extend(ragged.map(placed));
        Ok(())
    }

    fn keep(&self, key: String, value: Node, pack: &mut Pack) {
        let is_text = |key: &str| ["author", "url", "description"].contains(&&*key.to_lowercase());
        match (
            &*key.to_lowercase(),
            value.text("").ok().flatten(),
            value.members(""),
        ) {
            ("name" | "title", Some(name), _) if pack.metadata.name.is_none() => {
                pack.metadata.name = non_empty(&name)
            }
            (known, Some(text), _) if is_text(known) => {
                set_metadata(&mut pack.metadata, known, &text)
            }
            ("metadata" | "meta" | "general", _, Ok(members)) => {
                for (key, value) in members {
                    if pack
                        .metadata
                        .extra
                        .iter()
                        .take(1000)
                        .all(|extra| extra.key != key)
                    {
                        self.keep(key, value, pack);
                    }
                }
            }
            _ => pack.metadata.extra.push(value.to_extra(key)),
        }
    }
}

fn fit(source: &Source) -> Fit {
    levels::fit_of_file(source, &Boards(&ReadOptions::default())).unwrap_or(Fit::No)
}

impl Format for VexedJson {
    fn info(&self) -> &'static FormatInfo {
        &FormatInfo {
            name: "vexed-json",
            about: "Vexed, the JSON of other ports",
            extensions: &["json"],
            game: GAME,
            holds: &[Field::Title, Field::Solution, Field::Par, Field::LevelExtra],
        }
    }

    fn options(&self) -> &'static [PluginOption] {
        &[cells::WALL]
    }

    fn sniff(&self, source: &Source) -> u8 {
        fit(source).score(Fit::Valid, claim::BOARD_IN_JSON)
    }

    fn highest_score(&self) -> u8 {
        claim::BOARD_IN_JSON
    }

    fn resembles(&self, source: &Source) -> u8 {
        let names_boards = json::first_value(source).is_some_and(|(text, _)| {
            text.contains("\"board\": \"") || text.contains("\"board\":\"")
        });
        if names_boards {
            likeness::NAMED_BOARD
        } else {
            fit(source).score(Fit::Near, likeness::BOARD_IN_JSON)
        }
    }

    fn read(&self, source: &Source, options: &ReadOptions, _: &Registry, pack: &mut Pack) {
        levels::read(source, &Boards(options), pack);
    }

    fn write(&self, pack: &Pack, out: &mut Output) {
        let members = |level: &Level, _: &mut Output| {
            let board = frame::board(level).map(|board| Notation::Android.write(board));
            vec![
                ("title", json!(level.title)),
                ("board", json!(board)),
                ("par", json!(level.par)),
                ("solution", json!(level.solution)),
            ]
        };
        let is_taken = |level: &Level, extra: &Extra| {
            known_key(&extra.key).is_some_and(|known| known != "name" || level.title.is_none())
        };
        json::write_objects(pack, members, is_taken, out);
    }

    fn edit(&self, source: &Source, level: &Level, mend: &Mend) -> Option<Vec<Edit>> {
        json::edit(source, level, mend, None)
    }
}
