//! Output paths with placeholders.

use std::path::PathBuf;

use puzzlepipe_api::text::{is_control, unknown};
use puzzlepipe_api::{Field, Format, Level, Pack};

const PLACEHOLDERS: [&str; 7] = ["stem", "name", "pack", "dir", "ext", "level", "title"];

enum Part<'a> {
    Text(&'a str),
    Placeholder(&'a str),
}

pub(super) struct Pattern<'a>(Vec<Part<'a>>);

/// A user's text as one harmless part of a file name, on any system.
fn file_name(text: &str) -> String {
    let is_unsafe = |c: char| is_control(c) || "/\\:*?\"<>|".contains(c);
    let name = text[..text.floor_char_boundary(150)].replace(is_unsafe, "_");
    match name.trim().trim_end_matches('.') {
        "" => "_".to_owned(),
        name => name.strip_prefix('.').map_or(name.to_owned(), |rest| format!("_{rest}")),
    }
}

impl<'a> Pattern<'a> {
    /// Reads a pattern, in which `{{` stands for `{`.
    pub fn parse(mut text: &'a str) -> Result<Self, String> {
        let mut parts = Vec::new();
        while let Some((before, after)) = text.split_once('{') {
            parts.push(Part::Text(before));
            let (part, rest) = match (after.strip_prefix('{'), after.split_once('}')) {
                (Some(rest), _) => (Part::Text("{"), rest),
                (_, Some((name, rest))) if PLACEHOLDERS.contains(&name) => (Part::Placeholder(name), rest),
                (_, Some((name, _))) => return Err(unknown("placeholder", name, PLACEHOLDERS)),
                (_, None) => {
                    return Err(
                        "a `{` in the path has no `}`; write `{{` for the character itself".to_owned()
                    );
                }
            };
            parts.push(part);
            text = rest;
        }
        parts.push(Part::Text(text));
        Ok(Self(parts))
    }

    fn has(&self, names: &[&str]) -> bool {
        self.0.iter().any(|part| matches!(part, Part::Placeholder(name) if names.contains(name)))
    }

    /// Whether it names a file for each level.
    pub fn splits(&self) -> bool {
        self.has(&["level", "title"])
    }

    /// Whether it names a file for each pack.
    pub fn fills_a_folder(&self) -> bool {
        self.has(&["stem", "name", "pack"]) && !self.splits()
    }

    pub fn path(&self, pack: &Pack, level: Option<&Level>, format: &dyn Format) -> PathBuf {
        let fill = |part: &Part| match *part {
            Part::Text(text) => text.to_owned(),
            Part::Placeholder("dir") => {
                pack.subfolder.to_str().filter(|folder| !folder.is_empty()).unwrap_or(".").to_owned()
            }
            Part::Placeholder(name) => file_name(&match (name, format.index()) {
                ("ext", _) => format.info().extensions.first().copied().unwrap_or("txt").to_owned(),
                ("level", _) => level.map_or(0, |level| level.index).to_string(),
                ("title", _) => level.and_then(|level| level.title.clone()).unwrap_or_default(),
                ("pack", Some(index)) => index.stem(&pack.name()),
                ("pack", None) if format.info().holds.contains(&Field::Name) => {
                    pack.source.stem().into_owned()
                }
                ("name" | "pack", _) => pack.name().into_owned(),
                _ => pack.source.stem().into_owned(),
            }),
        };
        PathBuf::from(self.0.iter().map(fill).collect::<String>()).components().collect()
    }
}
