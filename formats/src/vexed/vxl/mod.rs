//! VXL, for Flipper Zero and kVexed: `number;title;board;solution`, and in kVexed a shorter
//! solution.

mod grammar;

use std::fmt::Write;

use puzzlepipe_api::{
    Change, Edit, EditError, Editor, Field, Format, FormatInfo, Level, OptionValues, Output, Pack,
    PluginOption, ReadOptions, Registry, Scope, Source, Traits, codes,
};
use puzzlepipe_vexed::Notation;

use self::grammar::{Grammar, Line, Row};
use super::GAME;
use super::devices::{self, flipper};
use super::frame::{self, Framed};
use super::values::{miscounted, read_board, read_solution, read_title};
use crate::grammar::{key_value, parse};
use crate::plain::{
    SNIFFED_LINES, content_lines, duplicate_key, key_of, named_metadata, non_empty, set_metadata,
    skipped_header, whole_number,
};
use crate::rank::claim;
use crate::record::{self, Separator};

/// The `vxl` format.
pub struct Vxl;

const NAME: &str = "vxl";

const KVEXED: PluginOption =
    PluginOption::switch("kvexed", "Write kVexed's fifth field, a shorter solution")
        .of(Scope::Writing);

/// The levels among the first lines, when `separator` is used.
fn first_levels(source: &Source, separator: Separator) -> impl Iterator<Item = &str> {
    let grammar = Grammar {
        separator,
        is_padded: false,
    };
    let lines = content_lines(source)
        .take(SNIFFED_LINES)
        .filter(move |text| text.contains(separator.0));
    lines.filter(move |text| matches!(grammar.line(text), Line::Level(_)))
}

fn separator(source: &Source) -> Separator {
    Separator::with_most(|separator| first_levels(source, separator).count())
}

fn check_number(number: &str, position: usize, level: &mut Level, source: &Source) {
    match whole_number("level number", number) {
        Ok(stated) if stated as usize == position => {}
        Ok(stated) => {
            let message =
                format!("the level is numbered {stated}, but counting from 0 it is {position}");
            level.report(codes::MISNUMBERED.says(message).at(source.span(number)));
        }
        Err(error) => level.reject(error.at(source.span(number))),
    }
}

fn push_level(text: &str, row: Row, source: &Source, pack: &mut Pack) {
    let mut level = Level::default();
    level.spans.level = Some(source.span(text));
    match row {
        Row::Fields {
            number,
            title,
            board,
            solution,
            shorter,
        } => {
            read_title(&mut level, title, source);
            read_board(&mut level, Notation::Palm, board, Some(source.span(board)));
            if let Some(solution) = solution {
                read_solution(&mut level, solution, Some(source.span(solution)));
            }
            level.shorter = shorter.and_then(non_empty).map(Into::into);
            level.spans.shorter = shorter.map(|shorter| source.span(shorter));
            check_number(number, pack.levels.len(), &mut level, source);
        }
        Row::Miscounted(fields) => level.reject(miscounted("number;title;board;solution", fields)),
    }
    pack.push(level);
}

fn write_level(number: usize, level: &Level, out: &mut Output) {
    let framed = match flipper::framed(level) {
        Ok(framed) => framed,
        Err(misfit) => return out.refuse(level, misfit.to_string()),
    };
    let title = record::write_field(
        Some(level),
        "title",
        level.title.as_deref().unwrap_or_default(),
        out,
    );
    let board = Notation::Palm.write(&framed.board);
    _ = write!(
        out.text,
        "{number};{title};{board};{}",
        framed.solution.unwrap_or_default()
    );
    match framed.shorter {
        Some(shorter) if out.options.is_on(&KVEXED) => _ = write!(out.text, ";{shorter}"),
        Some(_) => out.dropped(
            "second, shorter solutions were left out, since Flipper misreads them; `--kvexed` writes them",
        ),
        None => {}
    }
    out.text.push('\n');
}

struct LineEditor<'a> {
    pack: &'a Pack,
    separator: Separator,
}

impl Editor for LineEditor<'_> {
    fn pack(&self) -> &Pack {
        self.pack
    }

    fn adapt(&self, level: &mut Level, _: &Level, _: &[String]) -> Result<(), EditError> {
        Framed::adapt(flipper::framed(level), level)
    }

    fn edit(&self, level: &Level, change: &Change) -> Result<Vec<Edit>, EditError> {
        let source = &self.pack.source;
        let mut edits = record::edits_of_fields(source, level, change, self.separator)?;
        edits.extend(frame::edit_of_board(level, change, Notation::Palm));
        let line = level
            .spans
            .level
            .filter(|_| change.has_moved)
            .map(|line| &source.text()[line.range()]);
        let number = line.and_then(|line| self.separator.field_at(0, line));
        edits.extend(number.map(|number| {
            Edit::replace(
                source.span(number.raw).range(),
                (level.index - 1).to_string(),
            )
        }));
        Ok(edits)
    }

    fn edit_pack(&self, field: Field, text: &str) -> Result<Vec<Edit>, EditError> {
        let source = &self.pack.source;
        let key = key_of(field);
        let value = |line: &'_ str| {
            let (own, value) = parse(key_value, line.strip_prefix('#')?.trim_start_matches('#'))?;
            own.eq_ignore_ascii_case(key).then(|| source.span(value))
        };
        Ok(vec![match content_lines(source).find_map(value) {
            Some(old) => Edit::replace(old.range(), text),
            None => Edit::insert(
                0,
                format!(
                    "# {key}: {text}{}",
                    puzzlepipe_api::text::line_ending(source.text())
                ),
            ),
        }])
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

    fn options(&self) -> &'static [PluginOption] {
        &[KVEXED]
    }

    fn traits(&self) -> Traits {
        Traits {
            second_solution: Some(&KVEXED),
            ..Traits::USUAL
        }
    }

    fn sniff(&self, source: &Source) -> u8 {
        if Separator::ALL
            .into_iter()
            .any(|separator| first_levels(source, separator).next().is_some())
        {
            claim::VXL_LINE
        } else {
            0
        }
    }

    fn highest_score(&self) -> u8 {
        claim::VXL_LINE
    }

    fn read(&self, source: &Source, _: &ReadOptions, _: &Registry, pack: &mut Pack) {
        let separator = separator(source);
        let is_padded = content_lines(source)
            .take(SNIFFED_LINES)
            .all(|text| separator.field_at(3, text).is_some());
        // In a file with no level at all, the first line is an error and not a heading.
        let may_have_headings = first_levels(source, separator).next().is_some();
        for text in content_lines(source) {
            match (Grammar {
                separator,
                is_padded,
            })
            .line(text)
            {
                Line::Metadata(key, _)
                    if named_metadata(&pack.metadata)
                        .any(|known| known.0.eq_ignore_ascii_case(&key)) =>
                {
                    let place = text
                        .find(&*key)
                        .map_or(text, |at| &text[at..at + key.len()]);
                    pack.reject(duplicate_key(&key).at(source.span(place)));
                }
                Line::Metadata(key, value) => set_metadata(&mut pack.metadata, &key, &value),
                Line::Comment => {}
                Line::Prose(_) if may_have_headings && pack.levels.is_empty() => {
                    pack.diagnostics.push(skipped_header(text, source));
                }
                Line::Level(row) | Line::Remnant(row) | Line::Prose(row) => {
                    push_level(text, row, source, pack)
                }
            }
            if pack.cutoff().is_some() {
                break;
            }
        }
    }

    fn write(&self, pack: &Pack, out: &mut Output) {
        for (key, value) in named_metadata(&pack.metadata) {
            let value = out.field(None, key, value, &[]);
            _ = writeln!(out.text, "# {key}: {value}");
        }
        for (number, level) in pack.levels.iter().enumerate() {
            write_level(number, level, out);
        }
        devices::as_warnings(out, |out| {
            flipper::check_levels(pack, out);
            flipper::check_header(pack, out);
            let has_shorter = pack.levels.iter().any(|level| level.shorter.is_some());
            flipper::check_options(has_shorter && out.options.is_on(&KVEXED), out);
        });
    }

    fn editor<'a>(&self, pack: &'a Pack) -> Box<dyn Editor + 'a> {
        Box::new(LineEditor {
            pack,
            separator: separator(&pack.source),
        })
    }

    fn device(&self) -> Option<&'static str> {
        Some("flipper")
    }

    fn check_device(&self, pack: &Pack, out: &mut Output) {
        flipper::check_levels(pack, out);
        if pack.format.as_deref() == Some(NAME) {
            flipper::check_file(pack, out);
        } else {
            flipper::check_header(pack, out);
        }
    }
}
