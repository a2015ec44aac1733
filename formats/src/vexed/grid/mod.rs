//! Vexed boards drawn in text, as designers sketch them.

mod grammar;
mod read;
pub(super) mod rows;

use puzzlepipe_api::text::{line_ending, line_start, lines};
use puzzlepipe_api::{
    Change, Edit, EditError, Editor, Field, Format, FormatInfo, Level, Output, Pack, PluginOption,
    ReadOptions, Registry, Source,
};
use puzzlepipe_document::Fit;
use puzzlepipe_vexed::{Board, Notation};

use self::grammar::Line;
use super::{GAME, cells, frame};
use crate::keyed::{KeyLines, write_keys};
use crate::plain::sniffed;
use crate::rank::{claim, likeness};

/// The `grid` format.
pub struct Grid;

/// Whether `rows` are read as `board`, with no row taken for a title or a comment.
fn read_back(rows: &[String], board: &Board) -> bool {
    let rows: Vec<&str> = rows.iter().map(String::as_str).collect();
    let read = cells::read(&rows::cells(&rows), None);
    rows.iter().all(|row| grammar::line(row) == Line::Row(row))
        && read.is_ok_and(|(read, _)| read == *board)
}

fn write_level(level: &Level, board: &Board, out: &mut Output) {
    let rows: Vec<String> = Notation::Android
        .write(board)
        .split('/')
        .map(|row| row.replace('X', "#"))
        .collect();
    if !read_back(&rows, board) {
        return out.refuse(level, "a drawing of this board would be read back as another; a row of walls below it repairs that");
    }
    // A first row of blocks alone would look like a title.
    if level.title.is_none() && !rows[0].contains(['#', '.']) {
        out.text += "title:\n";
    }
    write_keys(level, |_| false, out);
    for row in rows {
        out.text.extend([&row, "\n"]);
    }
}

struct GridEditor<'a>(&'a Pack);

impl GridEditor<'_> {
    /// The rows of a level, with their indent.
    fn rows(&self, level: &Level) -> Option<Vec<&str>> {
        let text = self.0.source.text();
        let bytes = level.spans.puzzle?.range();
        let row = |line| {
            if let Line::Row(row) = grammar::line(line) {
                Some(row)
            } else {
                None
            }
        };
        Some(
            lines(&text[line_start(text, bytes.start)..bytes.end])
                .filter_map(row)
                .collect(),
        )
    }

    fn cells_like(
        &self,
        board: Option<&Board>,
        like: &Level,
    ) -> Result<Vec<Vec<String>>, EditError> {
        let cells = || {
            Some(cells::spelled_like(
                board?,
                &rows::cells(&self.rows(like)?),
                frame::board(like)?,
            ))
        };
        cells().ok_or_else(|| EditError::no_place("this board"))
    }
}

impl Editor for GridEditor<'_> {
    fn pack(&self) -> &Pack {
        self.0
    }

    fn adapt(&self, level: &mut Level, like: &Level, _: &[String]) -> Result<(), EditError> {
        let layout = self
            .0
            .layout
            .used
            .as_ref()
            .and_then(|layout| layout.get::<read::GridLayout>());
        level.puzzle = Some(cells::read_back(
            &self.cells_like(frame::board(level), like)?,
            layout.and_then(|layout| layout.wall.as_deref()),
        )?);
        Ok(())
    }

    fn edit(&self, level: &Level, change: &Change) -> Result<Vec<Edit>, EditError> {
        let text = self.0.source.text();
        let mut edits = KeyLines::below(&self.0.source, level)?.edits(change);
        if let Some((puzzle, span)) = change.puzzle.as_ref().zip(level.spans.puzzle) {
            let bytes = span.range();
            let rows = rows::joined_like(
                &self.cells_like(puzzle.get(), level)?,
                &self.rows(level).unwrap_or_default(),
            );
            let between =
                line_ending(text).to_owned() + &text[line_start(text, bytes.start)..bytes.start];
            edits.push(Edit::replace(bytes, rows.join(&between)));
        }
        Ok(edits)
    }
}

impl Format for Grid {
    fn info(&self) -> &'static FormatInfo {
        &FormatInfo {
            name: "grid",
            about: "Vexed, boards drawn in text",
            extensions: &["grid"],
            game: GAME,
            holds: &[Field::Title, Field::Solution, Field::Par, Field::LevelExtra],
        }
    }

    fn options(&self) -> &'static [PluginOption] {
        &[cells::WALL]
    }

    fn sniff(&self, source: &Source) -> u8 {
        if sniffed(source).is_some_and(|start| read::starts_valid(&start)) {
            claim::DRAWN_BOARD
        } else {
            0
        }
    }

    fn highest_score(&self) -> u8 {
        claim::DRAWN_BOARD
    }

    fn resembles(&self, source: &Source) -> u8 {
        let Some(start) = sniffed(source) else {
            return 0;
        };
        match read::best_fit(&start) {
            Fit::Valid | Fit::Near if !read::is_mostly_boards(&start) => likeness::BOARD_IN_NOTES,
            Fit::Valid => likeness::LATER_DRAWN_BOARD,
            Fit::Near => likeness::DRAWN_BOARD,
            _ => 0,
        }
    }

    fn read(&self, source: &Source, options: &ReadOptions, _: &Registry, pack: &mut Pack) {
        read::read(source, options, pack);
    }

    fn write(&self, pack: &Pack, out: &mut Output) {
        for (place, level) in pack.levels.iter().enumerate() {
            out.text += if place == 0 { "" } else { "\n" };
            if let Some(board) = frame::board(level) {
                write_level(level, board, out);
            }
        }
    }

    fn editor<'a>(&self, pack: &'a Pack) -> Box<dyn Editor + 'a> {
        Box::new(GridEditor(pack))
    }
}
