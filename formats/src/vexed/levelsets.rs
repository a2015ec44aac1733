//! `levelsets.txt`, the index of a folder of Android packs:
//! `name;level count;author;description;url`.

use std::path::PathBuf;

use puzzlepipe_api::text::{PathText, count, quoted};
use puzzlepipe_api::{Diagnostic, FolderIndex, Location, Output, Pack, Source, codes};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::plain::{SNIFFED_LINES, content_lines, is_comment, non_empty, whole_number};
use crate::record::{Field, Separator, write_field};

pub(super) struct Levelsets;

const MAX_WARNINGS: usize = 20;

fn entries(index: &Source) -> impl Iterator<Item = (&str, Vec<Field<'_>>)> {
    let has_count = |separator: Separator, line| {
        separator
            .field_at(1, line)
            .is_some_and(|count| whole_number("", count.raw).is_ok())
    };
    let first_lines = content_lines(index).take(SNIFFED_LINES);
    let separator = Separator::with_most(|separator| {
        first_lines
            .clone()
            .filter(|line| has_count(separator, line))
            .count()
    });
    content_lines(index).filter_map(move |line| Some((line, separator.record(line).ok()?.1)))
}

fn mismatch(message: String, part: &str, index: &Source) -> Diagnostic {
    let warning = codes::INDEX_MISMATCH.says(message);
    match index.locate(index.span(part)) {
        Some(location) => warning.located(Location {
            file: Some(index.path().portable()),
            ..location
        }),
        None => warning,
    }
}

impl FolderIndex for Levelsets {
    fn file_name(&self) -> &'static str {
        "levelsets.txt"
    }

    /// `Children's Pack` is in `childrens_pack.txt`.
    fn stem(&self, name: &str) -> String {
        let kept = name
            .trim()
            .chars()
            .filter(|c| !matches!(c, '\'' | '’'))
            .flat_map(char::to_lowercase);
        kept.map(|c| {
            if c.is_alphanumeric() || c == '-' {
                c
            } else {
                '_'
            }
        })
        .collect()
    }

    fn read(&self, index: &Source, packs: &mut [&mut Pack]) {
        let by_stem: FxHashMap<_, _> = packs
            .iter()
            .zip(0..)
            .map(|(pack, at)| (self.stem(&pack.source.stem()), at))
            .collect();
        for (place, (line, fields)) in entries(index)
            .filter(|(line, _)| !is_comment(line))
            .enumerate()
        {
            let Some(&at) = by_stem.get(&self.stem(&fields[0].text())) else {
                continue;
            };
            let pack: &mut Pack = packs[at];
            let text = |at: usize| fields.get(at).and_then(|field| non_empty(&field.text()));
            if pack.listed_at.is_some() || (5..fields.len()).any(|at| text(at).is_some()) {
                let message = "the pack's line in the index is repeated or has more than five fields, and was not used";
                if pack.diagnostics.len() < MAX_WARNINGS {
                    pack.diagnostics
                        .push(mismatch(message.to_owned(), line, index));
                }
                continue;
            }
            pack.metadata.name = text(0);
            pack.metadata.author = text(2);
            pack.metadata.description = text(3);
            pack.metadata.url = text(4);
            pack.listed_at = Some(place);
            let stated = fields.get(1).map_or(line, |field| field.raw);
            if whole_number("", stated).ok() != u32::try_from(pack.levels.len()).ok() {
                let name = quoted(&pack.name());
                let levels = count(pack.levels.len(), "level");
                let message = format!(
                    "levelsets.txt gives the count of {name} as {}, but the pack has {levels}",
                    quoted(stated)
                );
                pack.diagnostics.push(mismatch(message, stated, index));
            }
        }
    }

    fn lines_without_file(&self, index: &Source, files: &[PathBuf]) -> Vec<Diagnostic> {
        let stems = files.iter().filter_map(|file| file.file_stem());
        let stems: FxHashSet<_> = stems
            .map(|stem| self.stem(&stem.to_string_lossy()))
            .collect();
        let warning = |(line, fields): (&str, Vec<Field>)| {
            let name = fields[0].text();
            let stem = self.stem(&name);
            // A line without a count is a heading.
            let has_count = whole_number("", fields.get(1)?.raw).is_ok();
            if is_comment(line) || !has_count || stems.contains(&stem) {
                return None;
            }
            let message = format!(
                "levelsets.txt lists {}, but its folder has no {}",
                quoted(&name),
                quoted(&(stem + ".txt"))
            );
            Some(mismatch(message, line, index))
        };
        entries(index)
            .filter_map(warning)
            .take(MAX_WARNINGS)
            .collect()
    }

    fn entry(&self, pack: &Pack, stem: &str, levels: usize, out: &mut Output) -> String {
        // The game finds a pack's file by its name.
        let mut name = pack.name();
        if self.stem(&name) != self.stem(stem) {
            if pack.metadata.name.is_some() {
                out.dropped(format!(
                    "the index lists the pack under its file's name, not as {}",
                    quoted(&name)
                ));
            }
            name = stem.into();
        }
        let metadata = &pack.metadata;
        let [author, description, url] = [
            ("author", &metadata.author),
            ("description", &metadata.description),
            ("URL", &metadata.url),
        ]
        .map(|(what, text)| write_field(None, what, text.as_deref().unwrap_or_default(), out));
        format!(
            "{};{levels};{author};{description};{url}",
            write_field(None, "pack name", &name, out)
        )
    }

    fn write(&self, new: &[String], existing: Option<&Source>) -> String {
        let stem = |line: &str| self.stem(line.split(';').next().unwrap_or_default());
        let by_stem: FxHashMap<_, _> = new.iter().map(|line| (stem(line), line.as_str())).collect();
        let mut replaced = FxHashSet::default();
        let mut lines = Vec::new();
        for (line, fields) in existing.into_iter().flat_map(entries) {
            let stem = self.stem(&fields[0].text());
            lines.push(by_stem.get(&stem).copied().unwrap_or(line));
            replaced.insert(stem);
        }
        lines.extend(
            new.iter()
                .map(String::as_str)
                .filter(|line| !replaced.contains(&stem(line))),
        );
        lines.iter().flat_map(|line| [line, "\n"]).collect()
    }
}
