//! The Palm game's INI files.

mod grammar;

use std::fmt::Write;

use puzzlepipe_api::text::{line_ending, quoted};
use puzzlepipe_api::{
    Change, Edit, EditError, Editor, Encoding, Field, Format, FormatInfo, Level, Output, Pack,
    ReadOptions, Registry, Slots, Source, codes,
};
use puzzlepipe_vexed::Notation;

use self::grammar::Line;
use super::devices::{self, palm::SectionCheck};
use super::frame::{self, Framed};
use super::sections::{self, Section};
use super::{GAME, pdb};
use crate::keyed::KeyLines;
use crate::plain::{MAX_HEADINGS, SNIFFED_LINES, content_lines, key_of, skipped_header};
use crate::rank::claim;

/// The `palm` format.
pub struct Palm;

const NAME: &str = "palm";

/// A line outside any section, or a whole section.
enum Item<'a> {
    Stray(&'a str, Line<'a>),
    Section(Section<'a>),
}

/// Groups the lines into sections, and calls `take` for each item until it returns `false`.
fn each_part<'a>(source: &'a Source, mut take: impl FnMut(Item<'a>) -> bool) {
    let mut current: Option<Section> = None;
    for whole in content_lines(source) {
        let (text, line) = grammar::line(whole);
        let span = source.span(text);

        let done = match (line, &mut current) {
            (Line::LevelNumber | Line::Comment, _) => None,
            (Line::Header(name), _) => current
                .replace(Section::new(name, Some(span)))
                .map(Item::Section),
            (Line::UnclosedHeader, _) => {
                let mut section = Section::new("Level", Some(span));
                section.fail(codes::SYNTAX.says("the section name has no closing `]`"));
                current.replace(section).map(Item::Section)
            }
            (Line::Pair(key, value), Some(section)) => {
                section.add(key, value);
                section.extend_to(span);
                None
            }
            (Line::Other, Some(section)) => {
                if section.error.is_none() {
                    let message =
                        format!("{} is neither `key=value` nor `[Section]`", quoted(text));
                    section.fail(codes::SYNTAX.says(message).at(span));
                }
                section.extend_to(span);
                None
            }
            (_, None) => Some(Item::Stray(text, line)),
        };
        if done.is_some_and(|part| !take(part)) {
            return;
        }
    }
    if let Some(last) = current {
        take(Item::Section(last));
    }
}

/// Describes a flaw in a line that the grammar accepts but the game's tools don't.
fn quirk(whole: &str) -> Option<&'static str> {
    match grammar::line(whole) {
        (_, Line::Comment | Line::LevelNumber | Line::Other) => None,
        (text, _) if text != whole => Some("the Palm game knows no quotes around a line"),
        (text, Line::Header(name)) if !text.starts_with(&format!("[{name}]")) => {
            Some("the Palm game knows no spaces inside a section's brackets")
        }
        (text, Line::Pair(key, _)) if !text[key.len()..].trim_start().starts_with('=') => {
            Some("the Palm game needs `=` after a key")
        }
        _ => None,
    }
}

/// Why the packer of PumpkinOS fails on a line. It skips only the comments that begin with `;`, and
/// reads any other line with a `=` as a pair.
fn packer_fault(line: &str, kind: Line, is_in_section: bool) -> Option<&'static str> {
    let (_, value) = line.split_once('=').filter(|_| !line.starts_with(';'))?;
    if !is_in_section {
        Some(
            "the packer of PumpkinOS crashes on a `=` above the first section, unless the line begins with `;`",
        )
    } else if kind == Line::Comment && value.trim().is_empty() {
        Some(
            "the packer of PumpkinOS reads this comment as a key with no value, and fails; begin it with `;`",
        )
    } else {
        None
    }
}

fn check_file(source: &Source, out: &mut Output) {
    devices::palm::check_saving(source, out);
    let mut is_in_section = false;
    for line in content_lines(source) {
        let kind = grammar::line(line).1;
        is_in_section |= matches!(kind, Line::Header(_));
        if let Some(message) = packer_fault(line, kind, is_in_section) {
            devices::reject(None, Some(source.span(line)), message, out);
            break;
        }
    }
    for line in content_lines(source) {
        if let Some(quirk) = quirk(line) {
            devices::reject(None, Some(source.span(line)), quirk, out);
            break;
        }
    }
    let mut check = SectionCheck::new(source, out);
    each_part(source, |part| match part {
        Item::Section(section) => check.section(&section),
        _ => true,
    });
}

struct SectionEditor<'a> {
    pack: &'a Pack,
    slots: Option<Slots<'a>>,
}

impl SectionEditor<'_> {
    /// The edit for a comment such as `; 12` above a level, which counts from 0.
    fn renumbering(&self, level: &Level) -> Option<Edit> {
        let source = &self.pack.source;
        let above = self
            .slots
            .as_ref()?
            .all()
            .get(level.index as usize - 1)?
            .above
            .clone();
        let digits = source.text()[above].trim().strip_prefix(';')?.trim_start();
        digits.parse::<u32>().ok()?;
        Some(Edit::replace(
            source.span(digits).range(),
            (level.index - 1).to_string(),
        ))
    }
}

impl Editor for SectionEditor<'_> {
    fn pack(&self) -> &Pack {
        self.pack
    }

    fn adapt(&self, level: &mut Level, _: &Level, _: &[String]) -> Result<(), EditError> {
        Framed::adapt(frame::centred(level), level)
    }

    fn edit(&self, level: &Level, change: &Change) -> Result<Vec<Edit>, EditError> {
        let board = level
            .spans
            .puzzle
            .ok_or_else(|| EditError::no_place("this level"))?;
        let keys = KeyLines {
            source: &self.pack.source,
            level,
            assignment: "=",
            below: board.range().end,
        };
        let mut edits = keys.edits(change);
        edits.extend(frame::edit_of_board(level, change, Notation::Palm));
        edits.extend(self.renumbering(level).filter(|_| change.has_moved));
        Ok(edits)
    }

    fn edit_pack(&self, field: Field, text: &str) -> Result<Vec<Edit>, EditError> {
        let source = &self.pack.source;
        let mut general = Level::default();
        each_part(source, |part| {
            if let Item::Section(section) = part
                && section.name.eq_ignore_ascii_case("general")
            {
                general.spans.level = section.span;
            }
            general.spans.level.is_none()
        });
        let ending = line_ending(source.text());
        Ok(vec![match general.spans.level {
            Some(span) => KeyLines {
                source,
                level: &general,
                assignment: "=",
                below: span.range().end,
            }
            .set(key_of(field), text),
            None => Edit::insert(
                0,
                format!("[General]{ending}{}={text}{ending}{ending}", key_of(field)),
            ),
        }])
    }
}

impl Format for Palm {
    fn info(&self) -> &'static FormatInfo {
        &FormatInfo {
            name: NAME,
            about: "Vexed, the Palm game's INI",
            extensions: &["ini"],
            game: GAME,
            holds: &sections::HOLDS,
        }
    }

    fn sniff(&self, source: &Source) -> u8 {
        let is_ours =
            |name: &str| name.eq_ignore_ascii_case("level") || name.eq_ignore_ascii_case("general");
        let lines = content_lines(source).map(|text| grammar::line(text).1);
        let mut first = lines
            .filter(|line| !matches!(line, Line::Comment | Line::LevelNumber))
            .take(SNIFFED_LINES);
        if first.any(|line| matches!(line, Line::Header(name) if is_ours(name))) {
            claim::PALM_SECTION
        } else {
            0
        }
    }

    fn highest_score(&self) -> u8 {
        claim::PALM_SECTION
    }

    fn read(&self, source: &Source, _: &ReadOptions, _: &Registry, pack: &mut Pack) {
        each_part(source, |part| {
            match part {
                Item::Section(section) => section.read(pack, Some(source)),
                Item::Stray(text, Line::Pair(key, _)) if key.eq_ignore_ascii_case("board") => {
                    pack.reject(
                        codes::SYNTAX
                            .says("this board has no `[Level]` line above it")
                            .at(source.span(text)),
                    );
                }
                Item::Stray(text, _) if pack.diagnostics.len() < MAX_HEADINGS => {
                    pack.diagnostics.push(skipped_header(text, source));
                }
                Item::Stray(..) => {}
            }
            pack.cutoff().is_none()
        });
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
            for (key, value) in pairs {
                _ = writeln!(out.text, "{key}={value}");
                devices::as_warnings(out, |out| {
                    devices::palm::check_written_pair(key, value, level, out)
                });
            }
        });
        devices::as_warnings(out, |out| {
            devices::palm::check_written_lines(out);
            devices::palm::check_written(pack, out);
        });
    }

    fn editor<'a>(&self, pack: &'a Pack) -> Box<dyn Editor + 'a> {
        Box::new(SectionEditor {
            pack,
            slots: Slots::of(pack),
        })
    }

    fn device(&self) -> Option<&'static str> {
        Some("palm")
    }

    fn check_device(&self, pack: &Pack, out: &mut Output) {
        match pack.format.as_deref() {
            Some(NAME) => check_file(&pack.source, out),
            Some(pdb::NAME) => pdb::check_file(&pack.source, out),
            _ => devices::palm::check_other_sections(pack, out),
        }
        let is_utf8 = pack.format.as_deref() == Some(NAME)
            && pack.source.encoding() != Some(Encoding::Windows1252);
        devices::palm::check_levels(pack, is_utf8, out);
    }
}
