//! VXL, for Flipper Zero and kVexed: `number;title;board;solution`, and in kVexed a shorter solution.

use std::fmt::Write;

use puzzlepipe_api::text::count;
use puzzlepipe_api::{
    Edit, Field, Format, FormatInfo, Level, Mend, Output, Pack, ReadOptions, Registry, Source, Span, codes,
};
use puzzlepipe_vexed::Notation;

use super::frame::framed;
use super::{GAME, devices, read_board, read_solution, resembles_board};
use crate::plain::{
    SNIFFED_LINES, before_comment, content_lines, duplicate_key, is_comment, key_and_value, named_metadata,
    non_empty, set_metadata, skipped_header, trim, whole_number,
};
use crate::record::{self, likeliest_separator, split};

/// The `vxl` format.
pub struct Vxl;

pub(super) const NAME: &str = "vxl";

fn score(fields: &[record::Field]) -> usize {
    let has_board = fields.iter().skip(2).any(|field| resembles_board(field.raw, Notation::Palm));
    usize::from(has_board && whole_number("", fields[0].raw).is_ok())
}

fn separator(source: &Source) -> (char, usize) {
    likeliest_separator(content_lines(source).take(SNIFFED_LINES), score)
}

fn level(line: &str, fields: &[record::Field], position: usize, source: &Source) -> Level {
    let mut level = Level::default();
    level.spans.level = Some(source.span(line));
    let used = fields.iter().rposition(|field| !field.raw.is_empty()).map_or(0, |last| last + 1);
    let shifted = fields.iter().skip(3).any(|field| field.raw.contains('/') && !field.raw.contains("//"));
    let ([number, title, board, solutions @ ..], ..=5, false) = (fields, used, shifted) else {
        let hint = if used > 3 { "; a title can't hold the separator unless it is in quotes" } else { "" };
        let message = format!(
            "expected `number;title;board;solution`, but the line has {}{hint}",
            count(used, "field")
        );
        level.reject(codes::SYNTAX.says(message));
        return level;
    };
    (level.title, level.spans.title) = (non_empty(&title.text()), Some(source.span(title.raw)));
    read_board(&mut level, Notation::Palm, board.raw, Some(source.span(board.raw)));
    let mut solutions = solutions.iter().map(|field| before_comment(field.raw));
    if let Some(solution) = solutions.next() {
        read_solution(&mut level, solution, Some(source.span(solution)));
    }
    if let Some(shorter) = solutions.next() {
        (level.shorter, level.spans.shorter) =
            (non_empty(shorter).map(Into::into), Some(source.span(shorter)));
    }
    match whole_number("level number", number.raw) {
        Ok(stated) if stated as usize == position => {}
        Ok(stated) => {
            let message = format!("the level is numbered {stated}, but counting from 0 it is {position}");
            level.report(codes::MISNUMBERED.says(message).at(source.span(number.raw)));
        }
        Err(fault) => level.reject(fault.at(source.span(number.raw))),
    }
    level
}

/// Reads `# Author: …` and the like. Any other comment is just that.
fn read_comment(comment: &str, source: &Source, pack: &mut Pack) {
    let Some((key, value)) = key_and_value(comment.trim_start_matches('#')) else { return };
    if named_metadata(&pack.metadata).any(|known| known.0.eq_ignore_ascii_case(key)) {
        pack.reject(duplicate_key(key).at(source.span(key)));
    } else if ["author", "url", "description"].contains(&key.to_lowercase().as_str()) {
        set_metadata(&mut pack.metadata, key, value);
    }
}

impl Format for Vxl {
    fn info(&self) -> &'static FormatInfo {
        &FormatInfo {
            name: NAME,
            about: "Vexed, for Flipper Zero and kVexed",
            extensions: &["vxl"],
            game: GAME,
            holds: &[
                Field::Author,
                Field::Url,
                Field::Description,
                Field::Title,
                Field::Solution,
                Field::Shorter,
            ],
        }
    }

    fn sniff(&self, source: &Source) -> u8 {
        if separator(source).1 > 0 { 60 } else { 0 }
    }

    fn read(&self, source: &Source, _: &ReadOptions, _: &Registry, pack: &mut Pack) {
        let (separator, total) = separator(source);
        // A spreadsheet pads every row to the same width, comments too.
        let is_padded =
            content_lines(source).take(SNIFFED_LINES).all(|line| split(line, separator).len() >= 4);
        for line in content_lines(source) {
            let fields = split(line, separator);
            let is_heading = || {
                score(&fields) == 0
                    && !record::may_be_level(line, fields.first().filter(|_| fields.len() > 1))
            };
            if is_comment(line) {
                read_comment(
                    if is_padded { trim(line.trim_end_matches([separator, ' '])) } else { line },
                    source,
                    pack,
                );
            } else if is_comment(fields[0].raw) {
                let rest = fields[1..].iter().map(record::Field::text).filter(|text| !text.is_empty());
                let whole: Vec<_> = [fields[0].text()].into_iter().chain(rest).collect();
                read_comment(&whole.join(&separator.to_string()), source, pack);
            } else if pack.levels.is_empty() && total > 0 && is_heading() {
                pack.diagnostics.push(skipped_header(line, source));
            } else {
                pack.push(level(line, &fields, pack.levels.len(), source));
            }
        }
    }

    fn write(&self, pack: &Pack, out: &mut Output) {
        for (key, value) in named_metadata(&pack.metadata) {
            let value = out.field(None, key, value, &[]);
            _ = writeln!(out.text, "# {key}: {value}");
        }
        for (number, level) in pack.levels.iter().enumerate() {
            let framed = match framed(level) {
                Ok(framed) => framed,
                Err(reason) => {
                    out.refuse(level, reason);
                    continue;
                }
            };
            let title =
                record::write_field(Some(level), "title", level.title.as_deref().unwrap_or_default(), out);
            let (board, solution) =
                (Notation::Palm.write(&framed.board), framed.solution.unwrap_or_default());
            _ = write!(out.text, "{number};{title};{board};{solution}");
            match framed.shorter {
                Some(shorter) if out.options.kvexed => _ = write!(out.text, ";{shorter}"),
                Some(_) => out.dropped("second, shorter solutions were left out, since Flipper misreads them; `--kvexed` writes them"),
                None => {}
            }
            out.text.push('\n');
        }
        devices::as_warnings(out, |out| {
            devices::flipper_levels(pack, out);
            devices::flipper_options(out);
        });
    }

    fn edit(&self, source: &Source, level: &Level, mend: &Mend) -> Option<Vec<Edit>> {
        let (end, (separator, _)) = (level.spans.level?.range().end, separator(source));
        mend.edits(level, |_, solution| {
            Some(Edit { span: Span::new(end..end), text: format!("{separator}{solution}") })
        })
    }

    fn device(&self) -> Option<&'static str> {
        Some("flipper")
    }

    fn check_device(&self, pack: &Pack, out: &mut Output) {
        devices::flipper_levels(pack, out);
        if pack.format.as_deref() == Some(NAME) {
            devices::flipper_file(pack, out);
        }
    }
}
