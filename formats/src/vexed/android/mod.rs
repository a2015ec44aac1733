//! The Android game's lines: `title;board;par`.

mod grammar;

use std::fmt::Write;

use puzzlepipe_api::{
    Change, Edit, EditError, Editor, Field, FolderIndex, Format, FormatInfo, Level, Output, Pack,
    Puzzle, ReadOptions, Registry, Source,
};
use puzzlepipe_vexed::Notation;
use rayon::prelude::*;

use self::grammar::{COMMENT_MARKS, Grammar, Line, Row};
use super::levelsets::Levelsets;
use super::likeness::{is_word, resembles_board};
use super::values::{miscounted, read_board, read_par, read_title};
use super::{GAME, frame};
use crate::grammar::trim;
use crate::plain::{SNIFFED_LINES, filled_lines, is_comment, skipped_header, solve_hint};
use crate::rank::{claim, likeness};
use crate::record::{self, Separator};

/// The `android` format.
pub struct Android;

/// How many of the first lines are levels, and how many of those are whole.
fn count_levels(source: &Source, separator: Separator) -> (usize, usize) {
    let mut all = 0;
    let mut whole = 0;
    for text in filled_lines(source)
        .take(SNIFFED_LINES)
        .filter(|text| text.contains(separator.0))
    {
        let line = Grammar(separator).line(text);
        all += usize::from(matches!(line, Line::Level(_) | Line::FlawedLevel(_)));
        whole += usize::from(matches!(line, Line::Level(_)));
    }
    (all, whole)
}

fn separator(source: &Source) -> Separator {
    Separator::with_most(|separator| count_levels(source, separator))
}

/// Whether one of the first lines is at least a flawed level, even one that is commented out.
fn has_level(source: &Source, separator: Separator) -> bool {
    let mut lines = filled_lines(source)
        .take(SNIFFED_LINES)
        .filter(|text| text.contains(separator.0));
    lines.any(|text| Grammar(separator).flawed_level(text).is_ok())
}

/// Whether the first lines are those of a pack, and not of some other table: one is a whole level,
/// or half are flawed ones. A word or a file name in the board's place counts for nothing.
fn is_pack(source: &Source, separator: Separator) -> bool {
    let grammar = Grammar(separator);
    let mut flawed = 0;
    let mut others = 0;
    for text in filled_lines(source).take(SNIFFED_LINES) {
        let row = text
            .contains(separator.0)
            .then(|| grammar.flawed_level(text).ok())
            .flatten();
        match row {
            Some((_, Row::Fields { board, .. })) if is_word(board) => others += 1,
            Some(_) if matches!(grammar.line(text), Line::Level(_)) => return true,
            Some((_, Row::Miscounted { .. })) if !grammar::has_board(text, separator) => {
                others += 1
            }
            Some(_) => flawed += 1,
            None => others += usize::from(!is_comment(text)),
        }
    }
    flawed > 0 && flawed >= others
}

/// Lines are read in parallel, in batches of this size.
const BATCH_LINES: usize = 1 << 12;

fn level_of(text: &str, row: Row, source: &Source) -> Level {
    let mut level = Level::default();
    level.spans.level = Some(source.span(text));
    match row {
        Row::Fields { title, board, par } => {
            read_title(&mut level, title, source);
            read_board(
                &mut level,
                Notation::Android,
                board,
                Some(source.span(board)),
            );
            if let Some(par) = par {
                read_par(&mut level, par, Some(source.span(par)));
            }
        }
        Row::Miscounted { title, fields } => {
            if let Some(title) = title {
                read_title(&mut level, title, source);
            }
            level.reject(miscounted("title;board;par", fields));
        }
    }
    level
}

/// Reads a line as a level, and also returns whether it could be a heading. Returns `None` for a
/// comment.
fn read_line(text: &str, separator: Separator, source: &Source) -> Option<(Level, bool)> {
    match Grammar(separator).line(text) {
        Line::Comment => None,
        Line::Prose(row) => Some((level_of(trim(text), row, source), true)),
        Line::Level(row) | Line::FlawedLevel(row) | Line::Remnant(row) => {
            Some((level_of(trim(text), row, source), false))
        }
    }
}

fn write_title(level: &Level, out: &mut Output) -> String {
    let title = record::write_field(
        Some(level),
        "title",
        level.title.as_deref().unwrap_or_default(),
        out,
    );
    if COMMENT_MARKS
        .iter()
        .chain(&["```"])
        .any(|mark| title.starts_with(mark))
    {
        return out.field(
            Some(level),
            "title",
            &title,
            &[('#', '_'), ('/', '_'), ('`', '_')],
        );
    }
    title
}

struct LineEditor<'a> {
    pack: &'a Pack,
    separator: Separator,
}

impl Editor for LineEditor<'_> {
    fn pack(&self) -> &Pack {
        self.pack
    }

    /// Removes the outer walls of a new board, unless the board of `like` has outer walls.
    fn adapt(&self, level: &mut Level, like: &Level, _: &[String]) -> Result<(), EditError> {
        let is_cropped = frame::board(like).is_some_and(|board| board.cropped().0 == *board);
        if let Some(board) = frame::board(level).filter(|_| is_cropped) {
            level.puzzle = Some(Puzzle::new(board.cropped().0));
        }
        Ok(())
    }

    fn edit(&self, level: &Level, change: &Change) -> Result<Vec<Edit>, EditError> {
        let mut edits = record::edits_of_fields(&self.pack.source, level, change, self.separator)?;
        edits.extend(frame::edit_of_board(level, change, Notation::Android));
        Ok(edits)
    }
}

impl Format for Android {
    fn info(&self) -> &'static FormatInfo {
        &FormatInfo {
            name: "android",
            about: "Vexed, the Android game's lines",
            extensions: &["txt"],
            game: GAME,
            holds: &[Field::Title, Field::Par],
        }
    }

    fn sniff(&self, source: &Source) -> u8 {
        let own = Grammar(Separator::SEMICOLON);
        let mut lines = filled_lines(source).take(SNIFFED_LINES).peekable();
        if lines.peek().is_some() && lines.all(|text| matches!(own.line(text), Line::Level(_))) {
            return claim::ANDROID_AS_WRITTEN;
        }
        if Separator::ALL
            .into_iter()
            .any(|separator| is_pack(source, separator))
        {
            claim::ANDROID_AS_SAVED
        } else {
            0
        }
    }

    /// Recognises a file whose only level has lost a separator.
    fn resembles(&self, source: &Source) -> u8 {
        let is_board = |text: &str| {
            text.matches('/').count() >= 2
                && text.contains("..")
                && text.contains('X')
                && resembles_board(text, Notation::Android)
        };
        let mut first = filled_lines(source)
            .filter(|line| !is_comment(line))
            .take(1);
        if first.any(|line| line.split([';', ' ']).any(is_board)) {
            likeness::ANDROID_LINE
        } else {
            0
        }
    }

    fn read(&self, source: &Source, _: &ReadOptions, _: &Registry, pack: &mut Pack) {
        let separator = separator(source);
        // In a file with no level at all, the first line is an error and not a heading.
        let may_have_headings = has_level(source, separator);
        let mut lines = filled_lines(source).peekable();
        let mut read = Vec::new();
        while lines.peek().is_some() && pack.cutoff().is_none() {
            let batch: Vec<&str> = lines.by_ref().take(BATCH_LINES).collect();
            batch
                .par_iter()
                .with_min_len(64)
                .map(|text| read_line(text, separator, source))
                .collect_into_vec(&mut read);
            for (text, line) in batch.into_iter().zip(read.drain(..)) {
                match line {
                    None => {}
                    Some((_, true)) if may_have_headings && pack.levels.is_empty() => {
                        pack.diagnostics.push(skipped_header(trim(text), source))
                    }
                    Some((level, _)) => pack.push(level),
                }
            }
        }
    }

    fn write(&self, pack: &Pack, out: &mut Output) {
        // Other formats frame their boards in walls. An Android board's walls are there by choice.
        let crop = pack.origin.as_deref() != Some(self.info().name);
        for (level, board) in pack
            .levels
            .iter()
            .filter_map(|level| Some((level, frame::board(level)?)))
        {
            let Some(par) = level.effective_par() else {
                out.refuse(
                    level,
                    format!(
                        "an Android line needs a par, and the level has none{}",
                        solve_hint(level)
                    ),
                );
                continue;
            };
            let title = write_title(level, out);
            let board = if crop {
                Notation::Android.write(&board.cropped().0)
            } else {
                Notation::Android.write(board)
            };
            _ = writeln!(out.text, "{title};{board};{par}");
        }
    }

    fn editor<'a>(&self, pack: &'a Pack) -> Box<dyn Editor + 'a> {
        Box::new(LineEditor {
            pack,
            separator: separator(&pack.source),
        })
    }

    fn index(&self) -> Option<&dyn FolderIndex> {
        Some(&Levelsets)
    }
}
