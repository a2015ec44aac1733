//! Output paths with placeholders.

use std::path::{Path, PathBuf, is_separator};

use puzzlepipe_api::pending::Destination;
use puzzlepipe_api::text::PathText;
use puzzlepipe_api::text::{is_control, unknown};
use puzzlepipe_api::{Field, Format, Level, Pack};

/// The placeholders that an output path may contain in braces.
pub const PLACEHOLDERS: [&str; 9] = [
    "stem", "name", "pack", "dir", "ext", "part", "number", "level", "title",
];

#[derive(Debug, thiserror::Error)]
pub(super) enum PatternError {
    #[error("{}", unknown("placeholder", .0, PLACEHOLDERS))]
    UnknownPlaceholder(String),
    #[error("a `{{` in the path has no `}}`; write `{{{{` for the character itself")]
    Unclosed,
}

enum Segment<'a> {
    Text(&'a str),
    Placeholder(&'a str),
}

pub(super) struct Pattern<'a>(Vec<Segment<'a>>);

/// Whether Windows takes a file with this name, whatever its extension, for a device.
fn is_device(stem: &str) -> bool {
    let stem = stem.trim_end().to_ascii_uppercase();
    let port = stem.strip_prefix("COM").or(stem.strip_prefix("LPT"));
    let is_digit = |digit: char| digit.is_ascii_digit() || "¹²³".contains(digit);
    port.is_some_and(|number| number.parse().is_ok_and(is_digit))
        || ["AUX", "CON", "CONIN$", "CONOUT$", "NUL", "PRN"].contains(&stem.as_str())
}

/// Makes a user's text safe as part of a file name. The result is the same on every system, since a
/// repository may be checked out on any.
fn file_name(text: &str) -> String {
    let is_unsafe = |c: char| is_control(c) || "/\\:*?\"<>|".contains(c);
    let name = text[..text.floor_char_boundary(150)].replace(is_unsafe, "_");
    let name = name
        .trim_start()
        .trim_end_matches(|c: char| c == '.' || c.is_whitespace());
    let (stem, rest) = name.split_at(name.find('.').unwrap_or(name.len()));
    match stem {
        "" => format!("_{}", rest.get(1..).unwrap_or_default()),
        stem if is_device(stem) => format!("{stem}_{rest}"),
        _ => name.to_owned(),
    }
}

fn extension(format: &dyn Format) -> &str {
    format.extensions().first().copied().unwrap_or("txt")
}

impl<'a> Pattern<'a> {
    /// Reads a pattern, in which `{{` stands for `{`.
    pub fn parse(mut text: &'a str) -> Result<Self, PatternError> {
        let mut parts = Vec::new();
        while let Some((before, after)) = text.split_once('{') {
            parts.push(Segment::Text(before));
            let (part, rest) = match (after.strip_prefix('{'), after.split_once('}')) {
                (Some(rest), _) => (Segment::Text("{"), rest),
                (_, Some((name, rest))) if PLACEHOLDERS.contains(&name) => {
                    (Segment::Placeholder(name), rest)
                }
                (_, Some((name, _))) => {
                    return Err(PatternError::UnknownPlaceholder(name.to_owned()));
                }
                (_, None) => return Err(PatternError::Unclosed),
            };
            parts.push(part);
            text = rest;
        }
        parts.push(Segment::Text(text));
        Ok(Self(parts))
    }

    fn has(&self, names: &[&str]) -> bool {
        self.0
            .iter()
            .any(|part| matches!(part, Segment::Placeholder(name) if names.contains(name)))
    }

    /// Whether the pattern has no placeholder.
    pub fn is_one_path(&self) -> bool {
        !self.has(&PLACEHOLDERS)
    }

    /// Whether the pattern names a file for each level.
    pub fn splits(&self) -> bool {
        self.has(&["number", "level", "title"])
    }

    /// Whether the pattern names a file for each part of a pack.
    pub fn has_parts(&self) -> bool {
        self.has(&["part"])
    }

    /// Whether the pattern names a file for each pack.
    pub fn fills_a_folder(&self) -> bool {
        self.has(&["stem", "name", "pack"]) && !self.splits()
    }

    /// The paths that the pattern can produce with these formats.
    pub fn destination<'f>(
        &self,
        base: &Path,
        formats: impl Iterator<Item = &'f dyn Format>,
    ) -> Destination {
        let mut fixed = String::new();
        let mut rest = &self.0[..];
        while let [Segment::Text(text), after @ ..] = rest {
            fixed += text;
            rest = after;
        }
        if rest.is_empty() {
            return Destination::File(
                base.join(Path::new(&fixed).components().collect::<PathBuf>()),
            );
        }
        let (folder, start) = fixed.split_at(fixed.rfind(is_separator).map_or(0, |at| at + 1));
        let extensions: Vec<_> = formats
            .map(|format| regex_syntax::escape(extension(format)))
            .collect();
        let mut regex = regex_syntax::escape(start);
        let mut depth = 1_usize;
        for part in rest {
            regex += &match *part {
                Segment::Text(text) => {
                    depth = depth.saturating_add(text.matches(is_separator).count());
                    regex_syntax::escape(&text.replace(is_separator, "/"))
                }
                Segment::Placeholder("dir") => {
                    depth = usize::MAX;
                    ".*".to_owned()
                }
                Segment::Placeholder("ext") => format!("(?:{})", extensions.join("|")),
                Segment::Placeholder("level" | "number" | "part") => "[0-9]+".to_owned(),
                Segment::Placeholder(_) => "[^/]+".to_owned(),
            };
        }
        // A pack that is in no subfolder leaves no `/` behind.
        let regex = format!("^{}$", regex.replace(".*/", "(?:.*/)?"));
        Destination::Pattern {
            folder: base.join(Path::new(folder).components().collect::<PathBuf>()),
            depth,
            regex,
        }
    }

    /// The extension that the pattern ends in, unless that is a placeholder.
    pub fn extension(&self) -> Option<String> {
        let Some(Segment::Text(end)) = self.0.last() else {
            return None;
        };
        Some(end.rsplit_once('.')?.1.to_lowercase())
            .filter(|extension| !extension.contains(is_separator))
    }

    /// The path of the part or the level with this `number`. `base` is the file whose text is kept, and so
    /// its extension too.
    pub fn path(
        &self,
        pack: &Pack,
        level: Option<&Level>,
        number: usize,
        format: &dyn Format,
        base: Option<&Pack>,
    ) -> PathBuf {
        let is_unusual = |own: &String| !own.is_empty() && !format.extensions().contains(&&**own);
        let own_extension = base.map(|base| base.source.extension()).filter(is_unusual);
        let fill = |part: &Segment| match *part {
            Segment::Text(text) => text.to_owned(),
            Segment::Placeholder("dir") if pack.subfolder == *"" => ".".to_owned(),
            Segment::Placeholder("dir") => pack.subfolder.portable(),
            Segment::Placeholder(name) => file_name(&match (name, format.index()) {
                ("ext", _) => own_extension
                    .clone()
                    .unwrap_or(extension(format).to_owned()),
                ("part" | "number", _) => number.to_string(),
                ("level", _) => level.map_or(0, |level| level.index).to_string(),
                ("title", _) => level
                    .and_then(|level| level.title.clone())
                    .unwrap_or_default(),
                ("pack", Some(index)) => index.stem(&pack.name()),
                ("pack", None) if format.info().holds.contains(&Field::Name) => {
                    pack.source.stem().into_owned()
                }
                ("name" | "pack", _) => pack.name().into_owned(),
                _ => pack.source.stem().into_owned(),
            }),
        };
        PathBuf::from(self.0.iter().map(fill).collect::<String>())
            .components()
            .collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn destination(pattern: &str) -> Destination {
        Pattern::parse(pattern)
            .unwrap()
            .destination(Path::new("base"), std::iter::empty())
    }

    #[test]
    fn a_path_without_placeholders_is_one_file() {
        assert_eq!(
            destination("out/{{all}.json"),
            Destination::File("base/out/{all}.json".into())
        );
    }

    #[test]
    fn a_pattern_is_looked_for_below_its_last_fixed_folder() {
        let wanted = |depth, regex: &str| Destination::Pattern {
            folder: "base/out".into(),
            depth,
            regex: regex.to_owned(),
        };
        assert_eq!(
            destination("out/v{stem}/{level}.txt"),
            wanted(2, r"^v[^/]+/[0-9]+\.txt$")
        );
        assert_eq!(
            destination("out/{dir}/{pack}"),
            wanted(usize::MAX, "^(?:.*/)?[^/]+$")
        );
    }

    #[test]
    fn a_title_makes_one_visible_part_of_a_path() {
        assert_eq!(["../up", " ", "a:b."].map(file_name), ["_._up", "_", "a_b"]);
    }

    #[test]
    fn a_title_is_never_a_name_that_windows_refuses() {
        let titles = [
            "CON",
            "nul.v2",
            "Com1 ",
            "LPT²",
            "Wait. . .",
            "Console",
            "COM10",
        ];
        let names = [
            "CON_", "nul_.v2", "Com1_", "LPT²_", "Wait", "Console", "COM10",
        ];
        assert_eq!(titles.map(file_name), names);
    }
}
