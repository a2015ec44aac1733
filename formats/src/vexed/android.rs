//! The Android game's lines: `title;board;par`.

use std::fmt::Write;

use puzzlepipe_api::{
    Edit, Field, FolderIndex, Format, FormatInfo, Level, Mend, Output, Pack, ReadOptions, Registry, Source,
    Span, codes,
};
use puzzlepipe_vexed::Notation;

use super::levelsets::Levelsets;
use super::{GAME, frame, read_board, read_par, resembles_board};
use crate::plain::{
    SNIFFED_LINES, before_comment, is_blank, is_comment, non_empty, skipped_header, trim, whole_number,
};
use crate::record::{self, likeliest_separator, split};

/// The `android` format.
pub struct Android;

/// Lines keep their leading tabs, since with an empty title one may be the first separator.
fn lines(source: &Source) -> impl Iterator<Item = &str> + Clone {
    puzzlepipe_api::text::lines(source.text()).filter(|line| !is_blank(trim(line)))
}

fn is_board(field: &record::Field) -> bool {
    resembles_board(field.raw, Notation::Android)
}

/// 2 for a line like a level, 1 for one that may be.
fn score(fields: &[record::Field]) -> usize {
    let has_par = fields.get(2).is_some_and(|par| whole_number("par", before_comment(par.raw)).is_ok());
    let is_bare = |field: &record::Field| {
        !field.raw.is_empty() && field.raw.chars().all(|c| c.is_ascii_lowercase() || "/.X".contains(c))
    };
    usize::from(fields.iter().skip(1).any(is_board)) + usize::from(has_par && is_bare(&fields[1]))
}

/// `# Title;…` is a level commented out, but `#1;…` is a level, and `;…` one without a title.
fn is_remark(line: &str, fields: &[record::Field]) -> bool {
    let by_choice = ["# ", "#\t", "//"].iter().any(|mark| line.starts_with(mark));
    is_comment(line)
        && (by_choice || score(fields) == 0 || line.starts_with(';') && fields.iter().skip(2).any(is_board))
}

fn level(line: &str, fields: &[record::Field], source: &Source) -> Level {
    let mut level = Level::default();
    level.spans.level = Some(source.span(trim(line)));
    let used = fields.iter().rposition(|field| !field.raw.is_empty()).map_or(0, |last| last + 1);
    if fields.len() > 1 {
        (level.title, level.spans.title) = (non_empty(&fields[0].text()), Some(source.span(fields[0].raw)));
    }
    match fields {
        [_, board, rest @ ..] if used <= 3 => {
            read_board(&mut level, Notation::Android, board.raw, Some(source.span(board.raw)));
            if let Some(par) = rest.first().map(|par| before_comment(par.raw)) {
                read_par(&mut level, par, Some(source.span(par)));
            }
        }
        _ => {
            let hint =
                if used > 3 { "; a title can't hold the separator unless it is in quotes" } else { "" };
            let found = puzzlepipe_api::text::count(used, "field");
            level.reject(
                codes::SYNTAX.says(format!("expected `title;board;par`, but the line has {found}{hint}")),
            );
        }
    }
    level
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
        if likeliest_separator(lines(source).take(SNIFFED_LINES), score).1 > 0 { 50 } else { 0 }
    }

    fn read(&self, source: &Source, _: &ReadOptions, _: &Registry, pack: &mut Pack) {
        let (separator, total) = likeliest_separator(lines(source).take(SNIFFED_LINES), score);
        for line in lines(source) {
            let mut fields = split(line, separator);
            while separator == '\t' && fields.len() > 2 && fields[0].raw.is_empty() && !is_board(&fields[1]) {
                fields.remove(0);
            }
            if is_remark(trim(line), &fields) {
                continue;
            }
            let is_heading = || score(&fields) == 0 && !record::may_be_level(line, fields.get(2));
            if pack.levels.is_empty() && total > 0 && is_heading() {
                pack.diagnostics.push(skipped_header(trim(line), source));
            } else {
                pack.push(level(line, &fields, source));
            }
        }
    }

    fn write(&self, pack: &Pack, out: &mut Output) {
        // Other formats frame their boards in walls. An Android board's walls are there by choice.
        let crop = pack.origin.as_deref() != Some(self.info().name);
        for (level, board) in pack.levels.iter().filter_map(|level| Some((level, frame::board(level)?))) {
            let Some(par) = level.effective_par() else {
                out.refuse(level, "an Android line needs a par, and the level has none; `--solve` finds one");
                continue;
            };
            let mut title =
                record::write_field(Some(level), "title", level.title.as_deref().unwrap_or_default(), out);
            if ["# ", "#\t", "//", "```"].iter().any(|mark| title.starts_with(mark)) {
                title = out.field(Some(level), "title", &title, &[('#', '_'), ('/', '_'), ('`', '_')]);
            }
            let board = if crop {
                Notation::Android.write(&board.cropped().0)
            } else {
                Notation::Android.write(board)
            };
            _ = writeln!(out.text, "{title};{board};{par}");
        }
    }

    fn edit(&self, source: &Source, level: &Level, mend: &Mend) -> Option<Vec<Edit>> {
        let (separator, _) = likeliest_separator(lines(source).take(SNIFFED_LINES), score);
        let end = level.spans.level?.range().end;
        mend.edits(level, |_, par| {
            Some(Edit { span: Span::new(end..end), text: format!("{separator}{par}") })
        })
    }

    fn index(&self) -> Option<&dyn FolderIndex> {
        Some(&Levelsets)
    }
}
