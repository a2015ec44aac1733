//! Vexed in JSON, YAML and source code: boards as strings in either notation, or as rows.

use puzzlepipe_api::keys::is_one_of;
use puzzlepipe_api::layout::PLAIN_KEYS;
use puzzlepipe_api::{
    Diagnostic, Edit, EditError, Extra, Field, FormatInfo, Level, OptionValues, Output, Pack,
    Puzzle, ReadOptions,
};
use puzzlepipe_document::layout::first_records;
use puzzlepipe_document::{
    Document, DocumentFormat, Fit, Keys, Kind, Layout, LevelPaths, Members, Node, Path, Paths,
    Record, Shape, Site,
};
use puzzlepipe_vexed::{Board, MAX_SIDE, Notation, Tile};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::grid::rows;
use super::likeness::{is_path, is_word, resembles_board};
use super::{GAME, cells, frame};
use crate::objects::write_objects;
use crate::plain::{non_empty, set_metadata};
use crate::rank;

const INFO: FormatInfo = FormatInfo {
    name: "vexed-json",
    about: "Vexed, in the JSON, YAML or source code of other ports",
    extensions: &["json"],
    game: GAME,
    holds: &[Field::Title, Field::Solution, Field::Par, Field::LevelExtra],
};

/// The `vexed-json` format.
pub const VEXED_JSON: DocumentFormat<BoardLayout> = DocumentFormat::new(&INFO)
    .with_options(&[cells::WALL, PLAIN_KEYS])
    .with_scores(rank::BOARD_IN_DOCUMENT)
    .with_writer(write);

/// How a document holds Vexed levels.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct BoardLayout {
    /// The path from a level to its board.
    board: Option<Paths>,
    #[serde(flatten)]
    paths: LevelPaths,
    /// The symbol of a wall, where it is not `#` or `X`.
    wall: Option<String>,
}

type Read = Result<(Board, Option<Diagnostic>), Diagnostic>;

/// A board as it is written in a document.
enum Written {
    /// One string, or rows that are parts of one.
    InNotation(Notation, String),
    /// Rows as a drawing has them.
    Rows(Vec<String>),
    Cells(Vec<Vec<String>>),
}

/// The notation that the symbols of a text belong to.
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
        // Some tools write every number with a fraction, as in `9.0`.
        .map(|node| {
            match node
                .as_number()
                .filter(|_| node.kind() == Kind::Number && node.raw().contains('.'))
            {
                Some(number) => Ok(number.to_string()),
                None => Ok(node.string(what)?.unwrap_or_default()),
            }
        })
        .collect()
}

impl Written {
    fn of(node: &Node) -> Result<Self, Diagnostic> {
        if node.kind() != Kind::List {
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
        if node.children().all(|row| row.kind() == Kind::Text) {
            return Ok(Self::of_rows(texts(node, "a row")?));
        }
        let cells = |row: Node| {
            if row.kind() == Kind::List {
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

    fn read(&self, wall: &Option<String>) -> Read {
        match self {
            Self::InNotation(notation, text) => notation.read(text),
            _ => cells::read(&self.cells(), wall.as_deref()),
        }
    }
}

impl BoardLayout {
    fn fit(&self, node: &Node) -> Fit {
        // Strings that are whole boards are a list of levels, not the rows of one.
        let is_list_of_boards = || {
            node.children()
                .next()
                .is_some_and(|first| first.raw().contains('/'))
        };
        let is_colours = node.is_hex_colour() || node.children().any(|row| row.is_hex_colour());
        if node.kind() == Kind::Map
            || node.raw().len() > 1 << 14
            || is_list_of_boards()
            || is_colours
        {
            return Fit::No;
        }
        let read = Written::of(node).and_then(|written| written.read(&self.wall));
        // Any word or list of symbols reads as blocks. A board has rows, and a wall or a key that names it.
        let is_board = |(board, _): &(Board, _)| {
            board.height() > 1 && board.cells().any(|(_, _, tile)| tile == Tile::WALL)
        };
        let is_named = node.has_key("board")
            && (node.kind() == Kind::Text || read.as_ref().is_ok_and(is_board));
        let text = node.as_text().unwrap_or_default();
        let has_rows = text.matches('/').count() >= 2 && resembles_board(&text, notation(&text));
        match cells::fit(&read) {
            fit if is_named => fit,
            _ if is_word(&text) => Fit::No,
            Fit::Valid if has_rows || read.as_ref().is_ok_and(is_board) => Fit::Valid,
            Fit::Valid => Fit::Faint,
            _ if has_rows && !is_path(&text) => Fit::Near,
            Fit::Near
                if node.kind() == Kind::List
                    && read
                        .as_ref()
                        .is_ok_and(|read| is_board(read) && read.1.is_none()) =>
            {
                Fit::Near
            }
            _ => Fit::No,
        }
    }

    /// `board`, in the style of the board `like`.
    fn written_like(&self, board: &Board, like: &Node) -> Option<Written> {
        let old = Written::of(like).ok()?;
        let cells = || {
            Some(cells::spelled_like(
                board,
                &old.cells(),
                &old.read(&self.wall).ok()?.0,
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

    fn edit_of_board(&self, board: &Board, old: &Node) -> Option<Edit> {
        let rows: Vec<String> = match self.written_like(board, old)? {
            Written::InNotation(_, text) => text.split('/').map(String::from).collect(),
            Written::Rows(rows) => rows,
            Written::Cells(rows) => {
                let model = old.children().next()?;
                let rows: Option<Vec<String>> = rows
                    .iter()
                    .map(|row| relisted(&model, row.iter()))
                    .collect();
                return Some(Edit::replace(old.span().range(), old.relisted(&rows?)?));
            }
        };
        Some(match old.as_text() {
            Some(text) if text.contains('\n') => old.replace(
                &old.spell_text(&(rows.join("\n") + &text[text.trim_end_matches('\n').len()..])),
            ),
            Some(_) => old.replace(&old.spell_text(&rows.join("/"))),
            None => Edit::replace(old.span().range(), relisted(old, rows.iter())?),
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
        ("metadata" | "meta" | "general", _) if value.kind() == Kind::Map => {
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

/// The text of `list` with `entries` as its elements, each spelled like its first element.
fn relisted(list: &Node, entries: impl Iterator<Item = impl AsRef<str>>) -> Option<String> {
    let first = list.children().next()?;
    list.relisted(
        &entries
            .map(|entry| first.spell_text(entry.as_ref()))
            .collect::<Vec<_>>(),
    )
}

impl Layout for BoardLayout {
    const NAME_IS_TITLE: bool = true;
    fn paths(&self) -> &LevelPaths {
        &self.paths
    }

    fn puzzle(&self) -> Option<&Paths> {
        self.board.as_ref()
    }

    fn at(&self, site: &Site) -> Self {
        Self {
            paths: self.paths.at(site),
            board: Some(site.puzzle.clone()),
            ..self.clone()
        }
    }

    fn with_flags(self, flags: &ReadOptions) -> Self {
        Self {
            wall: flags.text(&cells::WALL).or(self.wall),
            ..self
        }
    }

    fn native_puzzle(&self, level: &Node) -> Option<Paths> {
        let board = level.get("board")?;
        (board.kind() == Kind::Text || self.fit(&board) >= Fit::Near)
            .then(|| Path::key("board").into())
    }

    fn shapes(&self, node: &Node, _: Keys) -> Vec<Shape> {
        vec![Shape::whole(self.fit(node))]
    }

    fn propose(&self, document: &Document) -> Result<Vec<Self>, Diagnostic> {
        let boards = first_records(self, document, cells::MAX_SAMPLES, |record| {
            let written = Written::of(&self.board.as_ref()?.first(&record.node)?).ok()?;
            Some(
                written
                    .cells()
                    .iter()
                    .map(|row| row.iter().map(|cell| (*cell).to_owned()).collect())
                    .collect(),
            )
        });
        let boards: Vec<_> = boards.into_iter().flatten().collect();
        Ok(vec![Self {
            wall: self
                .wall
                .clone()
                .or_else(|| cells::wall_of_file(&boards, None)),
            ..self.clone()
        }])
    }

    fn read(&self, record: &Record, level: &mut Level) -> Result<(), Diagnostic> {
        let board = record.require(self.puzzle(), "board")?;
        let span = Some(board.inner_span());
        level.spans.puzzle = span;
        // A span inside the board would refer to its unescaped text, so the whole board is marked.
        let placed = |mut diagnostic: Diagnostic| {
            diagnostic.span = span;
            diagnostic
        };
        let (board, ragged) = Written::of(&board)
            .and_then(|written| written.read(&self.wall))
            .map_err(placed)?;
        level.puzzle = Some(Puzzle::new(board));
        level.diagnostics.extend(ragged.map(placed));
        Ok(())
    }

    fn edit(
        &self,
        record: &Record,
        puzzle: &Puzzle,
        members: &mut Members,
    ) -> Result<(), EditError> {
        let edit = || self.edit_of_board(puzzle.get()?, &self.puzzle()?.first(&record.node)?);
        members.push(edit().ok_or_else(|| EditError::no_place("this board"))?);
        Ok(())
    }

    fn adapt(&self, level: &mut Level, like: &Record, _: &[String]) -> Result<(), EditError> {
        let written = frame::board(level)
            .and_then(|board| self.written_like(board, &self.puzzle()?.first(&like.node)?));
        let read = written
            .ok_or_else(|| EditError::no_place("this board"))?
            .read(&self.wall);
        level.puzzle = Some(Puzzle::new(
            read.map_err(|error| EditError::Misfit(error.message))?.0,
        ));
        Ok(())
    }

    fn keep(&self, key: String, value: Node, pack: &mut Pack) {
        keep(key, value, pack);
    }
}

fn write(pack: &Pack, out: &mut Output) {
    let members = |level: &Level, _: &mut Output| {
        vec![(
            "board",
            json!(frame::board(level).map(|board| Notation::Android.write(board))),
        )]
    };
    let is_taken = |level: &Level, extra: &Extra| {
        is_one_of(&extra.key, &["board"])
            || (level.title.is_none() && is_one_of(&extra.key, &["name", "mName"]))
    };
    write_objects(pack, members, is_taken, out);
}
