//! The Palm game's INI files.

use std::fmt::Write;

use nom::bytes::complete::take_till;
use nom::character::complete::char;
use nom::sequence::delimited;
use nom::{IResult, Parser};
use puzzlepipe_api::text::quoted;
use puzzlepipe_api::{
    Edit, Field, Format, FormatInfo, Level, Mend, Output, Pack, ReadOptions, Registry, Source, Span, codes,
};

use super::sections::{self, Section};
use super::{GAME, devices};
use crate::plain::{
    SNIFFED_LINES, content_lines, is_blank, is_comment, key_and_value, line_ending, skipped_header, trim,
    unquoted,
};

/// The `palm` format.
pub struct Palm;

/// The lines that matter, without the quotes that a spreadsheet puts around a whole line.
fn lines(source: &Source) -> impl Iterator<Item = &str> {
    content_lines(source).map(unquoted).filter(|line| !is_comment(line))
}

fn section_name(line: &str) -> Option<&str> {
    let parsed: IResult<&str, &str> = delimited(char('['), take_till(|c| c == ']'), char(']')).parse(line);
    parsed.ok().filter(|(rest, _)| is_blank(rest) || is_comment(trim(rest))).map(|(_, name)| trim(name))
}

impl Format for Palm {
    fn info(&self) -> &'static FormatInfo {
        &FormatInfo {
            name: "palm",
            about: "Vexed, the Palm game's INI",
            extensions: &["ini"],
            game: GAME,
            holds: &sections::HOLDS,
        }
    }

    fn sniff(&self, source: &Source) -> u8 {
        let is_ours = |name: &str| name.eq_ignore_ascii_case("level") || name.eq_ignore_ascii_case("general");
        if lines(source).take(SNIFFED_LINES).filter_map(section_name).any(is_ours) { 90 } else { 0 }
    }

    fn read(&self, source: &Source, _: &ReadOptions, _: &Registry, pack: &mut Pack) {
        let span = |part: &str| Some(source.span(part));
        let mut current: Option<Section> = None;
        for line in lines(source) {
            let name = section_name(line);
            if name.is_some() || line.starts_with('[') && key_and_value(line).is_none() {
                let mut section =
                    Section { name: name.unwrap_or("Level"), span: span(line), ..Section::default() };
                section.fault =
                    name.is_none().then(|| codes::SYNTAX.says("the section name has no closing `]`"));
                if let Some(done) = current.replace(section) {
                    done.read(pack, span);
                }
                continue;
            }
            match (&mut current, key_and_value(line)) {
                (Some(section), Some(pair)) => section.pairs.push(pair),
                (Some(section), None) => {
                    let fault = || {
                        codes::SYNTAX.says(format!("{} is neither `key=value` nor `[Section]`", quoted(line)))
                    };
                    section.fault.get_or_insert_with(|| fault().at(span(line)));
                }
                (None, Some((key, _))) if key.eq_ignore_ascii_case("board") => {
                    pack.reject(
                        codes::SYNTAX.says("this board has no `[Level]` line above it").at(span(line)),
                    );
                }
                (None, _) => pack
                    .diagnostics
                    .extend((pack.diagnostics.len() < 20).then(|| skipped_header(line, source))),
            }
            if let Some(section) = &mut current {
                section.span =
                    section.span.map(|start| Span::new(start.range().start..source.span(line).range().end));
            }
        }
        if let Some(last) = current {
            last.read(pack, span);
        }
    }

    fn write(&self, pack: &Pack, out: &mut Output) {
        let mut number = 0;
        sections::write(pack, out, |name, pairs, level, out| {
            if !out.text.is_empty() {
                out.text.push('\n');
            }
            if level.is_some() {
                _ = writeln!(out.text, "; {number}");
                number += 1;
            }
            _ = writeln!(out.text, "[{name}]");
            pairs.iter().for_each(|(key, value)| _ = writeln!(out.text, "{key}={value}"));
        });
        devices::as_warnings(out, |out| self.check_device(pack, out));
    }

    fn edit(&self, source: &Source, level: &Level, mend: &Mend) -> Option<Vec<Edit>> {
        let (text, board) = (source.text(), level.spans.puzzle?.range());
        let line_start = text[..board.start].rfind(['\r', '\n']).map_or(0, |at| at + 1);
        let line_end = text[board.end..].find(['\r', '\n']).map_or(text.len(), |at| board.end + at);
        let line = &text[line_start..line_end];
        let (indent, ending) = (&line[..line.len() - line.trim_start().len()], line_ending(text));
        mend.edits(level, |field, value| {
            let key = if field == Field::Par { "par" } else { "solution" };
            Some(Edit { span: Span::new(line_end..line_end), text: format!("{ending}{indent}{key}={value}") })
        })
    }

    fn device(&self) -> Option<&'static str> {
        Some("palm")
    }

    fn check_device(&self, pack: &Pack, out: &mut Output) {
        devices::palm(pack, out);
    }
}
