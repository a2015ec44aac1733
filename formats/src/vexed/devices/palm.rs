//! The Palm game and its tools.

use puzzlepipe_api::text::{self, quoted};
use puzzlepipe_api::{
    Encoding, Level, LineEnding, MAX_SYNTAX_ERRORS, Output, Pack, Source, Span, codes,
};
use yore::code_pages::CP1252;

use super::{board_quirk, check_board, check_count, has_mark, reject};
use crate::keyed::bare;
use crate::vexed::sections::Section;

const DEVICE: &str = "the Palm game";

/// The game has room for the scores of this many levels.
const MAX_LEVELS: usize = 60;

/// The game prints `60: `, the title and a NUL into 64 bytes.
const MAX_TITLE_BYTES: usize = 59;

const NEEDS_PLAIN_TEXT: &str = "the Palm game can't read UTF-16 or a byte-order mark";
const NEEDS_LINE_FEEDS: &str =
    "the packer of PumpkinOS finds no level unless each line is ended by LF or CRLF";

fn check_text(
    what: &str,
    text: Option<&str>,
    max: usize,
    is_utf8: bool,
    level: Option<&Level>,
    out: &mut Output,
) {
    let text = text.unwrap_or_default();
    let length = text.chars().count();
    let message = if length > max {
        format!("{DEVICE} takes a {what} of at most {max} bytes, and this one has {length}")
    } else if text.is_ascii() {
        return;
    } else if CP1252.encode(text).is_err() {
        format!("{DEVICE} shows only Windows-1252, which can't hold this {what}")
    } else if is_utf8 {
        format!(
            "{DEVICE} shows this {what} as garbage unless the file is in Windows-1252, as `--encoding windows-1252` writes it"
        )
    } else {
        return;
    };
    reject(
        level,
        level.and_then(|level| level.spans.title),
        message,
        out,
    );
}

/// Checks a pack's content, whatever its format. `is_utf8` says that its text reaches the game in
/// an encoding other than Windows-1252.
pub(in crate::vexed) fn check_levels(pack: &Pack, is_utf8: bool, out: &mut Output) {
    let metadata = &pack.metadata;
    // The name comes from that of the file, not from its text.
    check_text("pack name", Some(&pack.name()), 31, false, None, out);
    check_text(
        "pack author",
        metadata.author.as_deref(),
        127,
        is_utf8,
        None,
        out,
    );
    check_text("pack URL", metadata.url.as_deref(), 127, is_utf8, None, out);
    check_text(
        "description",
        metadata.description.as_deref(),
        511,
        is_utf8,
        None,
        out,
    );
    check_count(pack, MAX_LEVELS, DEVICE, out);
    for level in &pack.levels {
        check_board(level, pack, DEVICE, out);
        check_text(
            "title",
            level.title.as_deref(),
            MAX_TITLE_BYTES,
            is_utf8,
            Some(level),
            out,
        );
        if let Some(par) = level
            .solution_length()
            .or(level.par)
            .filter(|&par| par > 127)
        {
            let message = format!("{DEVICE} takes a par of at most 127, and this one is {par}");
            reject(
                Some(level),
                level.spans.solution.or(level.spans.par),
                message,
                out,
            );
        }
    }
}

fn taken_for_level(name: &str) -> Option<String> {
    let is_taken = name.starts_with("Level") && name != "Level";
    is_taken.then(|| {
        format!(
            "{DEVICE} takes the section {} for a level, since its name begins with `Level`",
            quoted(name)
        )
    })
}

/// Checks the sections that a writer would make of the pack's other keys.
pub(in crate::vexed) fn check_other_sections(pack: &Pack, out: &mut Output) {
    let names = pack
        .metadata
        .extra
        .iter()
        .filter_map(|extra| extra.key.strip_prefix('[')?.strip_suffix(']'));
    for message in names.filter_map(taken_for_level) {
        reject(None, None, message, out);
    }
}

/// Checks a pack that is being written.
pub(in crate::vexed) fn check_written(pack: &Pack, out: &mut Output) {
    let encoding = out.options.encoding;
    if has_mark(encoding) {
        reject(None, None, NEEDS_PLAIN_TEXT, out);
    }
    check_other_sections(pack, out);
    check_levels(pack, encoding != Encoding::Windows1252, out);
}

/// The error for an empty value in an INI file, which the packer can't turn into a database.
fn empty_value(key: &str, value: &str) -> Option<String> {
    let message = || {
        format!(
            "the packer of PumpkinOS fails on the empty value of {}",
            quoted(key)
        )
    };
    value.is_empty().then(message)
}

/// Checks a pair that is being written to an INI file.
pub(in crate::vexed) fn check_written_pair(
    key: &str,
    value: &str,
    level: Option<&Level>,
    out: &mut Output,
) {
    if let Some(message) = empty_value(key, value) {
        reject(level, None, message, out);
    }
}

/// Checks the line ends of an INI file that is being written.
pub(in crate::vexed) fn check_written_lines(out: &mut Output) {
    if out.options.line_ending == LineEnding::Cr {
        reject(None, None, NEEDS_LINE_FEEDS, out);
    }
}

/// Checks how an INI file was saved.
pub(in crate::vexed) fn check_saving(source: &Source, out: &mut Output) {
    let is_ended_by_cr = |line: &&str| {
        let after = &source.text()[source.span(line).range().end..];
        after.starts_with('\r') && !after.starts_with("\r\n")
    };
    if let Some(line) = text::lines(source.text()).find(is_ended_by_cr) {
        reject(None, Some(source.span(line)), NEEDS_LINE_FEEDS, out);
    }
    if source.encoding().is_some_and(has_mark) {
        let first_line = text::lines(source.text()).next();
        reject(
            None,
            first_line.map(|line| source.span(line)),
            NEEDS_PLAIN_TEXT,
            out,
        );
    }
}

fn misspelt(what: &str, given: &str, known: &[&str]) -> Option<String> {
    let exact = known
        .iter()
        .find(|known| known.eq_ignore_ascii_case(given) && **known != given)?;
    Some(format!(
        "{DEVICE} knows the {what} `{exact}` only in that letter case, not as {}",
        quoted(given)
    ))
}

fn value_quirk(key: &str, text: &str) -> Option<String> {
    if !["board", "solution"].contains(&key) {
        return None;
    }
    if bare(text) != text {
        return Some(format!(
            "{DEVICE} takes a comment, a quote or a separator around the {key} for a part of it"
        ));
    }
    let needed = if key == "board" {
        board_quirk(text)
    } else {
        text.contains(char::is_whitespace)
            .then_some("no spaces between moves")
    };
    Some(format!("{DEVICE} needs {}", needed?))
}

/// Checks the sections of a file as they are spelled there.
pub(in crate::vexed) struct SectionCheck<'a> {
    source: &'a Source,
    out: &'a mut Output,
    levels: u32,
}

impl<'a> SectionCheck<'a> {
    pub fn new(source: &'a Source, out: &'a mut Output) -> Self {
        Self {
            source,
            out,
            levels: 0,
        }
    }

    fn span(&self, part: &str) -> Option<Span> {
        self.source
            .binary()
            .is_none()
            .then(|| self.source.span(part))
    }

    /// Checks the next section, and returns whether to continue.
    pub fn section(&mut self, section: &Section) -> bool {
        self.levels += u32::from(section.is_level());
        let level = section.is_level().then_some(self.levels);
        let keys: &[&str] = match level {
            Some(_) => &["board", "solution", "title"],
            None if section.name.eq_ignore_ascii_case("general") => {
                &["Author", "URL", "Description"]
            }
            None => &[],
        };
        let of_name = misspelt("section", section.name, &["Level", "General"]);
        let mut found = vec![(
            of_name.or(taken_for_level(section.name).filter(|_| level.is_none())),
            self.span(section.name),
        )];
        for &(key, text) in &section.pairs {
            found.push((misspelt("key", key, keys), self.span(key)));
            found.push((level.and_then(|_| value_quirk(key, text)), self.span(text)));
            if self.source.binary().is_none() {
                found.push((empty_value(key, text), self.span(key)));
            }
        }
        for (message, span) in found {
            self.out.diagnostics.extend(
                message.map(|message| (level, codes::TARGET_REJECTS.says(message).at(span))),
            );
        }
        self.out.diagnostics.len() < MAX_SYNTAX_ERRORS as usize
    }
}
