//! Voltorb Flip board text: grids, deal lines and clue lines.

mod grammar;
mod read;
mod write;

use puzzlepipe_api::{
    Field, Format, FormatInfo, Game, Output, Pack, ReadOptions, Registry, Source,
};
use puzzlepipe_voltorb::Round;

use self::grammar::Line;
use crate::plain::SNIFFED_LINES;

/// The `voltorb` format.
pub struct Voltorb;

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
        if first.any(|(_, line)| matches!(line, Line::Row(..) | Line::Columns(_) | Line::Board(..)))
        {
            55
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
}
