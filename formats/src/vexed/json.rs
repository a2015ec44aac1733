//! Vexed in JSON, YAML and source code: boards as strings in either notation, or as rows.

use std::borrow::Cow;

use puzzlepipe_api::{
    Diagnostic, Edit, EditError, Editor, Extra, Field, Format, FormatInfo, Layout, Level, Output,
    Pack, PluginOption, Puzzle, ReadOptions, Registry, Source,
};
use puzzlepipe_vexed::{Board, MAX_SIDE, Notation, Tile};
use serde_json::json;

use super::grid::rows;
use super::likeness::{is_path, is_word, resembles_board};
use super::{GAME, cells, frame};
use crate::document::{Document, Kind, Node, first_value};
use crate::fit::Fit;
use crate::layout::editor::{DocumentEditor, NoEditor, Spelling};
use crate::layout::{self, Entry, NoPlaces, Path, Places, Record, Shape, Shapes};
use crate::objects::write_objects;
use crate::plain::{non_empty, set_metadata};
use crate::rank::{claim, likeness};

/// The `vexed-json` format.
pub struct VexedJson;

const KEYS: [&str; 4] = ["board", "title", "par", "solution"];

type Read = Result<(Board, Option<Diagnostic>), Diagnostic>;

/// A board as a document has it.
enum Written {
    /// One string, or rows that are parts of one.
    InNotation(Notation, String),
    /// Rows as a drawing has them.
    Rows(Vec<String>),
    Cells(Vec<Vec<String>>),
}

/// The notation that a text has the marks of.
fn notation(text: &str) -> Notation {
    if text.contains(['.', 'X']) && !text.contains('~') {
        Notation::Android
    } else {
        Notation::Palm
    }
}

fn as_strs(texts: &[String]) -> Vec<&str> {
    texts.iter().map(String::as_str).collect()
}

fn texts(list: &Node, what: &str) -> Result<Vec<String>, Diagnostic> {
    list.children()
        .take(MAX_SIDE + 1)
        .map(|node| Ok(node.string(what)?.unwrap_or_default()))
        .collect()
}

impl Written {
    fn of(node: &Node) -> Result<Self, Diagnostic> {
        if node.kind != Kind::List {
            let text = node.text("a board")?.unwrap_or_default();
            let rows = text
                .split(['\n', '/'])
                .filter(|row| !row.is_empty())
                .take(MAX_SIDE + 1);
            return Ok(match text.contains(['\n', '#']) {
                true => Self::of_rows(rows.map(String::from).collect()),
                false => Self::InNotation(notation(&text), text.trim().to_owned()),
            });
        }
        if node.children().all(|row| row.kind == Kind::Text) {
            return Ok(Self::of_rows(texts(node, "a row")?));
        }
        let cells = |row: Node| {
            if row.kind == Kind::List {
                texts(&row, "a cell")
            } else {
                Err(row.error("a row must be a string or a list"))
            }
        };
        node.children()
            .take(MAX_SIDE + 1)
            .map(cells)
            .collect::<Result<_, _>>()
            .map(Self::Cells)
    }

    /// In Palm notation a digit is a run of walls, and in a drawing it is a cell.
    fn of_rows(rows: Vec<String>) -> Self {
        let text = rows.join("/");
        let is_palm = text.contains('~')
            && text.contains(|c: char| c.is_ascii_digit())
            && Notation::Palm
                .read(&text)
                .is_ok_and(|(_, ragged)| ragged.is_none());
        if is_palm {
            Self::InNotation(Notation::Palm, text)
        } else {
            Self::Rows(rows)
        }
    }

    fn cells(&self) -> Vec<Vec<&str>> {
        match self {
            Self::InNotation(..) => Vec::new(),
            Self::Rows(rows) => rows::cells(&as_strs(rows)),
            Self::Cells(rows) => rows.iter().map(|row| as_strs(row)).collect(),
        }
    }

    fn read(&self, options: &ReadOptions) -> Read {
        match self {
            Self::InNotation(notation, text) => notation.read(text),
            _ => cells::read(&self.cells(), options),
        }
    }
}

/// Boards as this run's options read them.
struct Boards {
    options: ReadOptions,
    places: Places,
}

struct BoardShapes<'a>(&'a ReadOptions);

impl BoardShapes<'_> {
    fn fit(&self, node: &Node) -> Fit {
        // Strings that are whole boards are a list of levels, not the rows of one.
        let is_list_of_boards = || {
            node.children()
                .next()
                .is_some_and(|first| first.raw().contains('/'))
        };
        if node.kind == Kind::Map || node.raw().len() > 1 << 14 || is_list_of_boards() {
            return Fit::No;
        }
        let read = Written::of(node).and_then(|written| written.read(self.0));
        let has_wall =
            |(board, _): &(Board, _)| board.cells().any(|(_, _, tile)| tile == Tile::WALL);
        // Without a wall, lists of symbols are as likely to be tubes.
        let max = if node.kind == Kind::List && !read.as_ref().is_ok_and(has_wall) {
            Fit::Near
        } else {
            Fit::Valid
        };
        let fit = cells::fit(&read).min(max);
        let text = node.as_text().unwrap_or_default();
        let has_rows = text.matches('/').count() >= 2
            && resembles_board(&text, notation(&text))
            && !is_word(&text);
        match fit {
            _ if fit < Fit::Valid && is_path(&text) || is_word(&text) => Fit::No,
            _ if has_rows => fit.max(Fit::Near),
            _ => fit,
        }
    }
}

impl Shapes for BoardShapes<'_> {
    const KEY: &'static str = "board";
    const ABOUT: &'static str = "From a level, this is its board.";
    const OWN_PATH: &'static str = "$.board";

    fn is_named(&self, member: &Node) -> bool {
        member.has_key("board") && member.kind != Kind::Map
    }

    fn shapes(&self, node: &Node) -> Vec<Shape> {
        let is_field = ["title", "name", "solution"]
            .iter()
            .any(|key| node.has_key(key));
        Vec::from_iter((!is_field).then(|| Shape::new(Path::default(), self.fit(node))))
    }
}

impl Boards {
    fn infer(
        document: &Document,
        options: &ReadOptions,
        layout: &mut Layout,
    ) -> Result<Self, NoPlaces> {
        let places = Places::find(document, &BoardShapes(options), options)?;
        let first = places.first_levels(document, 1, |entry| places.record(&entry.node, true).ok());
        layout.choices = places.choices::<BoardShapes>(first.first().and_then(Option::as_ref));
        layout.is_foreign = !places.is_own;
        let cells = |entry: Entry| {
            let written = Written::of(&places.puzzle.first(&entry.node)?).ok()?;
            Some(
                written
                    .cells()
                    .iter()
                    .map(|row| row.iter().map(|cell| (*cell).to_owned()).collect())
                    .collect(),
            )
        };
        let boards: Vec<_> = places
            .first_levels(document, cells::MAX_WITNESSES, cells)
            .into_iter()
            .flatten()
            .collect();
        Ok(Self {
            options: cells::with_wall(cells::wall_of_file(&boards, options), options, layout),
            places,
        })
    }

    fn board<'a>(&self, level: &Node<'a>) -> Result<Node<'a>, Diagnostic> {
        let missing = || {
            level.error(format!(
                "the level has no board at `{}`",
                self.places.puzzle
            ))
        };
        self.places.puzzle.first(level).ok_or_else(missing)
    }

    fn read_level(&self, entry: &Entry, level: &mut Level) -> Result<(), Diagnostic> {
        let record = self.places.record(&entry.node, true)?;
        record.fill(level, |_| true)?;
        match &record.solution {
            Some(solution) if solution.is_scalar() => {
                level.solution = solution
                    .text("a solution")?
                    .and_then(|text| non_empty(&text));
                level.spans.solution = Some(solution.inner_span());
            }
            _ => record.keep_other_solution("aBCd", level),
        }
        let board = self.board(&entry.node)?;
        let span = Some(board.inner_span());
        level.spans.puzzle = span;
        // A place inside the board would count in its text without the escapes.
        let placed = |mut diagnostic: Diagnostic| {
            diagnostic.span = span;
            diagnostic
        };
        let (board, ragged) = Written::of(&board)
            .and_then(|written| written.read(&self.options))
            .map_err(placed)?;
        level.puzzle = Some(Puzzle::new(board));
        level.diagnostics.extend(ragged.map(placed));
        Ok(())
    }

    /// `board` as the level `like` writes its own.
    fn written_like(&self, board: &Board, like: &Node) -> Option<Written> {
        let old = Written::of(like).ok()?;
        let cells = || {
            Some(cells::spelled_like(
                board,
                &old.cells(),
                &old.read(&self.options).ok()?.0,
            ))
        };
        Some(match &old {
            Written::InNotation(notation, _) => {
                Written::InNotation(*notation, notation.write(board))
            }
            Written::Rows(rows) => Written::Rows(rows::joined_like(&cells()?, &as_strs(rows))),
            Written::Cells(_) => Written::Cells(cells()?),
        })
    }
}

fn keep(key: String, value: Node, pack: &mut Pack) {
    match (&*key.to_lowercase(), value.as_text()) {
        ("name" | "title", Some(name)) if pack.metadata.name.is_none() => {
            pack.metadata.name = non_empty(&name)
        }
        (known @ ("author" | "url" | "description"), Some(text)) => {
            set_metadata(&mut pack.metadata, known, &text)
        }
        ("metadata" | "meta" | "general", _) if value.kind == Kind::Map => {
            for member in value.children().take(1000) {
                if pack
                    .metadata
                    .extra
                    .iter()
                    .take(1000)
                    .all(|extra| extra.key != member.key())
                {
                    keep(member.key().into(), member, pack);
                }
            }
        }
        _ => pack.metadata.extra.push(value.to_extra(key)),
    }
}

/// The text of `list` with `entries`, each spelled as its first is.
fn relisted(list: &Node, entries: impl Iterator<Item = impl AsRef<str>>) -> Option<String> {
    let first = list.children().next()?;
    list.relisted(
        &entries
            .map(|entry| first.spell_text(entry.as_ref()))
            .collect::<Vec<_>>(),
    )
}

impl Spelling for Boards {
    fn takes_name(&self) -> bool {
        true
    }

    fn adapt(&self, level: &mut Level, like: &Record) -> Result<(), EditError> {
        let written = frame::board(level)
            .and_then(|board| self.written_like(board, &self.board(&like.node).ok()?));
        let read = written
            .ok_or_else(|| EditError::no_place("this board"))?
            .read(&self.options);
        level.puzzle = Some(Puzzle::new(
            read.map_err(|error| EditError::Misfit(error.message))?.0,
        ));
        Ok(())
    }

    fn puzzle(
        &self,
        record: &Record,
        puzzle: &Puzzle,
        _: &mut Vec<(String, String)>,
    ) -> Result<Vec<Edit>, EditError> {
        let edit = || {
            let old = self.board(&record.node).ok()?;
            let rows: Vec<String> = match self.written_like(puzzle.get()?, &old)? {
                Written::InNotation(_, text) => text.split('/').map(String::from).collect(),
                Written::Rows(rows) => rows,
                Written::Cells(rows) => {
                    let model = old.children().next()?;
                    let rows: Option<Vec<String>> = rows
                        .iter()
                        .map(|row| relisted(&model, row.iter()))
                        .collect();
                    return Some(Edit::replace(old.span.range(), old.relisted(&rows?)?));
                }
            };
            Some(match old.as_text().as_ref().map(Cow::as_ref) {
                Some(text) => old.replace(&old.spell_text(&rows.join(if text.contains('\n') {
                    "\n"
                } else {
                    "/"
                }))),
                None => Edit::replace(old.span.range(), relisted(&old, rows.iter())?),
            })
        };
        edit()
            .map(|edit| vec![edit])
            .ok_or_else(|| EditError::no_place("this board"))
    }
}

fn fit(source: &Source) -> Fit {
    Document::sniffed(source).map_or(Fit::No, |document| {
        layout::fit_of(&document, &BoardShapes(&ReadOptions::default()))
    })
}

impl Format for VexedJson {
    fn info(&self) -> &'static FormatInfo {
        &FormatInfo {
            name: "vexed-json",
            about: "Vexed, in the JSON, YAML or source code of other ports",
            extensions: &["json"],
            game: GAME,
            holds: &[Field::Title, Field::Solution, Field::Par, Field::LevelExtra],
        }
    }

    fn options(&self) -> &'static [PluginOption] {
        &[cells::WALL, puzzlepipe_api::Layout::PLAIN_KEYS]
    }

    fn sniff(&self, source: &Source) -> u8 {
        fit(source).score(Fit::Valid, claim::BOARD_IN_DOCUMENT)
    }

    fn highest_score(&self) -> u8 {
        claim::BOARD_IN_DOCUMENT
    }

    fn resembles(&self, source: &Source) -> u8 {
        let names_boards = first_value(source).is_some_and(|(text, _)| {
            text.contains("\"board\": \"") || text.contains("\"board\":\"")
        });
        if names_boards {
            likeness::NAMED_BOARD
        } else {
            fit(source).score(Fit::Near, likeness::BOARD_IN_DOCUMENT)
        }
    }

    fn read(&self, source: &Source, options: &ReadOptions, _: &Registry, pack: &mut Pack) {
        let read = Document::parse(source)
            .map_err(NoPlaces::from)
            .and_then(|document| {
                let boards = Boards::infer(&document, options, &mut pack.layout)?;
                boards.places.read(
                    &document,
                    pack,
                    |entry, level| boards.read_level(entry, level),
                    keep,
                );
                Ok(())
            });
        if let Err(failure) = read {
            failure.report(pack);
        }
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
            let is = |key: &&str| key.eq_ignore_ascii_case(extra.key.trim());
            KEYS.iter().any(is) || level.title.is_none() && ["name", "m_Name"].iter().any(is)
        };
        write_objects(pack, members, is_taken, out);
    }

    fn editor<'a>(&self, pack: &'a Pack) -> Box<dyn Editor + 'a> {
        let document = Document::parse(&pack.source).ok();
        let boards = document.as_ref().and_then(|document| {
            Boards::infer(document, &pack.read_options, &mut Layout::default()).ok()
        });
        match document.zip(boards) {
            Some((document, boards)) => Box::new(DocumentEditor::new(
                pack,
                &document,
                boards.places.clone(),
                boards,
            )),
            None => Box::new(NoEditor(pack)),
        }
    }
}
