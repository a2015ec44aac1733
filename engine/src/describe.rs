//! Describes how files are read, as layouts for a config.

use std::fmt::Write;
use std::path::{Path, PathBuf};

use itertools::Itertools;
use puzzlepipe_api::layout::{toml_lines, values_by_key};
use puzzlepipe_api::text::{PathText, count, list, printable};
use puzzlepipe_api::{AnyLayout, Format, Host, Pack, Registry};
use serde_json::{Value, json};

/// Files that one layout reads.
struct Group<'a> {
    packs: Vec<&'a Pack>,
    /// The layouts that fit all these files.
    layouts: Vec<AnyLayout>,
}

/// Each pair of layouts that agree, merged.
fn shared(ours: &[AnyLayout], theirs: &[AnyLayout]) -> Vec<AnyLayout> {
    let merged = |(ours, theirs): (&AnyLayout, &AnyLayout)| {
        let mut merged = ours.clone();
        merged.table.extend(theirs.table.clone());
        merged
    };
    ours.iter()
        .cartesian_product(theirs)
        .filter(|(ours, theirs)| ours.agrees_with(theirs))
        .map(merged)
        .collect()
}

/// A file name as a glob in which each number is a `*`.
fn with_any_number(name: &str) -> String {
    let parts = name.chars().chunk_by(char::is_ascii_digit);
    parts
        .into_iter()
        .map(|(is_number, part)| {
            if is_number {
                "*".to_owned()
            } else {
                escaped(&part.collect::<String>())
            }
        })
        .collect()
}

fn escaped(text: &str) -> String {
    text.chars()
        .flat_map(|c| {
            "*?[]{}\\!"
                .contains(c)
                .then_some('\\')
                .into_iter()
                .chain([c])
        })
        .collect()
}

fn file_name(path: &Path) -> String {
    path.file_name()
        .unwrap_or_default()
        .to_string_lossy()
        .into_owned()
}

/// Describes the packs of one run.
pub struct Describer<'a> {
    /// The formats that read the packs.
    pub registry: &'a Registry,
    /// The host that lists the packs' folders.
    pub host: &'a dyn Host,
    /// The folder of the config that the layouts are for.
    pub folder: &'a Path,
}

impl Describer<'_> {
    /// Globs for `files`, which are in one folder. The globs also match numbered files that are
    /// added later, but none of `others`.
    fn globs(&self, folder: &Path, files: &[&Path], others: &[&Path]) -> Vec<String> {
        let names = files.iter().map(|file| file_name(file)).collect_vec();
        let taken = others
            .iter()
            .filter(|other| other.parent() == Some(folder))
            .map(|other| file_name(other))
            .collect_vec();
        let extension = files[0].extension().unwrap_or_default();
        let with_extension = self
            .host
            .files_in(folder, 1)
            .into_iter()
            .flatten()
            .filter(|file| file.extension() == Some(extension));
        let mut globs = names
            .iter()
            .map(|name| with_any_number(name))
            .unique()
            .collect_vec();
        let fills_folder = with_extension.count() == names.len()
            && files.iter().all(|file| file.extension() == Some(extension));
        if globs.len() > 2 && fills_folder {
            globs = vec![format!("*.{}", escaped(&extension.to_string_lossy()))];
        } else if taken.iter().any(|name| {
            globs.contains(&with_any_number(name))
                || globs.iter().any(|glob| glob.starts_with("*."))
        }) {
            globs = names.iter().map(|name| escaped(name)).collect();
        }
        let base = self.host.resolve(&self.folder.join("."));
        let resolved = self.host.resolve(&folder.join("."));
        let below = resolved.strip_prefix(base).unwrap_or(&resolved).portable();
        globs
            .into_iter()
            .map(|glob| {
                if below.is_empty() {
                    glob
                } else {
                    format!("{}/{glob}", escaped(&below))
                }
            })
            .collect()
    }

    fn write(&self, group: &Group, name: &str, others: &[&Path], text: &mut String) {
        let first = group.packs[0];
        let format = first
            .format
            .as_deref()
            .and_then(|name| self.registry.format(name).ok());
        let layouts = format.and_then(Format::layouts);
        let levels: usize = group.packs.iter().map(|pack| pack.levels.len()).sum();
        let levels = if levels > 0 && group.layouts.len() < 2 {
            format!("{}, ", count(levels, "level"))
        } else {
            String::new()
        };
        let paths = list(group.packs.iter().map(|pack| pack.source.path().shown()), 3);
        let reader = format
            .map(|format| format!("`{}` ({})", format.name(), format.about()))
            .unwrap_or_default();
        _ = writeln!(
            text,
            "\n# {paths}: {levels}read by {}\n[format.{name}]",
            printable(&reader)
        );

        let mut line = |key: &str, value: Value| *text += &toml_lines(key, &[&value]);
        line("game", json!(first.game.map(|game| game.name)));
        if layouts.is_none() {
            line(
                "from",
                json!(first.origin.as_ref().or(first.format.as_ref())),
            );
        }
        let by_folder = group
            .packs
            .iter()
            .flat_map(|pack| files_of(pack))
            .into_group_map_by(|file| file.parent().unwrap_or(file));
        let by_folder = by_folder
            .into_iter()
            .sorted()
            .flat_map(|(folder, files)| self.globs(folder, &files, others));
        line("files", by_folder.collect());

        let about = layouts.map(|layouts| layouts.keys()).unwrap_or_default();
        for (key, values) in values_by_key(group.layouts.iter()) {
            if let Some((_, about)) = about.iter().find(|(known, _)| known == key) {
                _ = writeln!(text, "# {about}");
            }
            if values.len() > 1 {
                *text += "# The file does not say. Remove the `#` before the right line.\n";
            }
            *text += &toml_lines(key, &values);
        }
        let suggestions = group.packs.iter().take(100).flat_map(|pack| {
            layouts
                .map(|layouts| layouts.suggestions(pack))
                .unwrap_or_default()
        });
        for suggestion in
            suggestions.unique_by(|suggestion| (suggestion.key, suggestion.value.to_string()))
        {
            _ = write!(
                text,
                "# {}\n# {}",
                printable(&suggestion.reason),
                toml_lines(suggestion.key, &[&suggestion.value])
            );
        }
    }

    /// A commented layout for each shape among `packs`. No layout's `files` match any of `others`.
    pub fn layouts(&self, packs: &[&Pack], others: &[&Pack]) -> String {
        let mut groups: Vec<Group> = Vec::new();
        for &pack in packs.iter().filter(|pack| {
            pack.game.is_some() && !(pack.levels.is_empty() && pack.layout.all().is_empty())
        }) {
            let own = Some(pack.layout.all())
                .filter(|all| !all.is_empty())
                .map_or_else(|| vec![AnyLayout::new(())], <[_]>::to_vec);
            let is_alike = |group: &&mut Group| {
                (
                    &group.packs[0].format,
                    group.packs[0].game.map(|game| game.name),
                ) == (&pack.format, pack.game.map(|game| game.name))
            };
            match groups
                .iter_mut()
                .filter(is_alike)
                .map(|group| (shared(&group.layouts, &own), group))
                .find(|(shared, _)| !shared.is_empty())
            {
                Some((shared, group)) => {
                    group.layouts = shared;
                    group.packs.push(pack);
                }
                None => groups.push(Group {
                    packs: vec![pack],
                    layouts: own,
                }),
            }
        }
        let mut names: Vec<String> = Vec::new();
        let mut text = String::new();
        for (place, group) in groups.iter().enumerate() {
            let of_groups = groups
                .iter()
                .enumerate()
                .filter(|(other, _)| *other != place)
                .flat_map(|(_, other)| &other.packs);
            let others = of_groups
                .chain(others)
                .flat_map(|pack| files_of(pack))
                .collect_vec();
            let name = group.name(|name| {
                self.registry.format(name).is_ok() || names.iter().any(|taken| taken == name)
            });
            self.write(group, &name, &others, &mut text);
            names.push(name);
        }
        text
    }
}

/// The file of a pack, or the files of a folder that was read as one.
fn files_of(pack: &Pack) -> Vec<&Path> {
    match pack.source.parts() {
        [] => vec![pack.source.path()],
        parts => parts.iter().map(|(_, file)| file.path()).collect(),
    }
}

impl Group<'_> {
    /// A name for the layout, taken from its file or its folder, that no format has yet.
    fn name(&self, is_taken: impl Fn(&str) -> bool) -> String {
        let path: PathBuf = self.packs[0].source.path().into();
        let folder = path
            .parent()
            .and_then(Path::file_name)
            .filter(|_| self.packs.len() > 1);
        let mut stem = folder
            .or(path.file_stem())
            .unwrap_or_default()
            .to_string_lossy()
            .to_lowercase();
        stem.retain(|c| c.is_ascii_alphanumeric() || "-_".contains(c));
        if !stem.starts_with(char::is_alphabetic) {
            stem = "mine".to_owned();
        }
        let numbered = (2..).map(|number| format!("{stem}-{number}"));
        [stem.clone()]
            .into_iter()
            .chain(numbered)
            .find(|name| !is_taken(name))
            .unwrap_or(stem)
    }
}
