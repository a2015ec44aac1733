//! Voltorb Flip board text: grids, deal lines and clue lines.

mod grammar;
mod loose;
mod read;
mod write;

use puzzlepipe_api::{
    Change, Edit, EditError, Editor, Field, Format, FormatInfo, Game, Level, Output, Pack,
    ReadOptions, Registry, Source,
};
use puzzlepipe_voltorb::{Clue, Round};

use self::grammar::Line;
use crate::keyed::KeyLines;
use crate::plain::{SNIFFED_LINES, content_lines};
use crate::rank::{claim, likeness};
use puzzlepipe_api::text::line_ending;

/// The `voltorb` format.
pub struct Voltorb;

/// The first ten lines of numbers, if each has one clue.
fn lone_clues(source: &Source) -> Option<[Clue; 10]> {
    let lines = read::lines(source)
        .take(SNIFFED_LINES)
        .map(|(_, line)| line);
    let numbers = lines
        .filter(|line| matches!(line, Line::Clue(_) | Line::Remnant))
        .take(10);
    let clues = numbers.map(|line| {
        if let Line::Clue(clue) = line {
            Some(clue)
        } else {
            None
        }
    });
    clues.collect::<Option<Vec<_>>>()?.try_into().ok()
}

/// Whether a line has most of the rows of a deal, or most of ten clues.
fn is_mistyped_board(line: &str) -> bool {
    let parts = || line.split([' ', '-', ',']).take(20);
    let is_row = |part: &&str| part.len() == 5 && part.bytes().all(|card| b"0123".contains(&card));
    let is_clue = |part: &&str| {
        let numbers = part.split_once('/');
        numbers.is_some_and(|(points, voltorbs)| {
            points.parse::<u8>().is_ok() && voltorbs.parse::<u8>().is_ok()
        })
    };
    parts().filter(is_row).count() >= 3 || parts().filter(is_clue).count() >= 8
}

struct BoardEditor<'a>(&'a Pack);

impl Editor for BoardEditor<'_> {
    fn pack(&self) -> &Pack {
        self.0
    }

    fn edit(&self, level: &Level, change: &Change) -> Result<Vec<Edit>, EditError> {
        let source = &self.0.source;
        // A board on one line may be its own solution, and has no place for a key.
        let is_one_line = level.spans.level == level.spans.puzzle
            && level
                .spans
                .level
                .is_some_and(|span| !source.text()[span.range()].contains(['\r', '\n']));
        if (change.puzzle.is_none() && !is_one_line)
            || (change.has_only_fields() && change.fields.is_empty())
        {
            return Ok(KeyLines::below(source, level)?.edits(change));
        }
        let mut alone = Pack::new(source.clone());
        alone.levels.push(level.clone());
        change.apply(&mut alone.levels[0]);
        let mut out = Output::default();
        write::write(&alone, &mut out);
        let span = level
            .spans
            .level
            .ok_or_else(|| EditError::no_place("this board"))?;
        Ok(vec![Edit::replace(
            span.range(),
            out.text
                .trim_end()
                .replace('\n', line_ending(source.text())),
        )])
    }
}

impl Format for Voltorb {
    fn info(&self) -> &'static FormatInfo {
        const {
            &FormatInfo {
                name: "voltorb",
                about: "Voltorb Flip, as grids, deals or clue lines",
                extensions: &["voltorb"],
                game: Some(Round::INFO.name),
                holds: &[Field::Title, Field::Solution, Field::LevelExtra],
            }
        }
    }

    fn sniff(&self, source: &Source) -> u8 {
        let mut first = read::lines(source)
            .filter(|(_, line)| *line != Line::Blank)
            .take(SNIFFED_LINES);
        let has_board = first
            .any(|(_, line)| matches!(line, Line::Row(..) | Line::Columns(_) | Line::Board(..)));
        // Any table has lines of two numbers, so ten of them must make a board.
        if has_board || lone_clues(source).is_some_and(loose::is_possible) {
            claim::VOLTORB_BOARD
        } else {
            0
        }
    }

    fn highest_score(&self) -> u8 {
        claim::VOLTORB_BOARD
    }

    fn resembles(&self, source: &Source) -> u8 {
        let is_small = |clue: &Clue| clue.points.max(clue.voltorbs) <= 15;
        if lone_clues(source).is_some_and(|clues| clues.iter().all(is_small)) {
            likeness::VOLTORB_CLUES
        } else if content_lines(source)
            .take(SNIFFED_LINES)
            .any(is_mistyped_board)
        {
            likeness::VOLTORB_BOARD
        } else {
            0
        }
    }

    fn read(&self, source: &Source, _: &ReadOptions, _: &Registry, pack: &mut Pack) {
        read::read(source, pack);
    }

    fn write(&self, pack: &Pack, out: &mut Output) {
        write::write(pack, out);
    }

    fn editor<'a>(&self, pack: &'a Pack) -> Box<dyn Editor + 'a> {
        Box::new(BoardEditor(pack))
    }
}
