//! Saying how files are read, as layouts for a config.

use std::fmt::Write;

use puzzlepipe_api::text::{PathText, count, list, printable};
use puzzlepipe_api::{Choice, Layout, OptionValue, Pack, Registry};

/// The keys of a layout that tell where the puzzles stand. Files that differ in them need a layout each.
const PLACES: [&str; 3] = ["levels", "tubes", "board"];
/// A layout names a file of source code by its whole name, since the others are no packs.
const CODE_EXTENSIONS: [&str; 9] = ["js", "mjs", "cjs", "jsx", "ts", "mts", "cts", "tsx", "py"];

fn is_plain(c: char) -> bool {
    c.is_ascii_alphanumeric() || "-_".contains(c)
}

fn extension(pack: &Pack) -> String {
    let name = pack
        .source
        .path()
        .file_name()
        .unwrap_or_default()
        .to_string_lossy()
        .to_lowercase();
    let extension = pack.source.extension();
    let is_named_whole =
        CODE_EXTENSIONS.contains(&&*extension) && name.chars().all(|c| is_plain(c) || c == '.');
    if is_named_whole { name } else { extension }
}

/// A JSON string is TOML too.
fn in_quotes(text: &str) -> String {
    let escaped = |c: char| {
        if puzzlepipe_api::text::is_control(c) {
            format!("\\u{:04x}", u32::from(c))
        } else {
            c.to_string()
        }
    };
    serde_json::Value::from(text)
        .to_string()
        .chars()
        .map(escaped)
        .collect()
}

fn line(choice: &Choice) -> String {
    let value = match &choice.value {
        OptionValue::Text(paths) if paths.starts_with('$') && paths.contains(" | $") => {
            format!(
                "[{}]",
                paths
                    .replace(" | $", "\0$")
                    .split('\0')
                    .map(in_quotes)
                    .collect::<Vec<_>>()
                    .join(", ")
            )
        }
        OptionValue::Text(text) => in_quotes(text),
        other => serde_json::json!(other).to_string(),
    };
    format!(
        "# {}\n{}{} = {value}\n",
        printable(&choice.reason),
        if choice.is_sure { "" } else { "# " },
        choice.key
    )
}

/// Files that one layout reads.
struct Group<'a> {
    packs: Vec<&'a Pack>,
}

impl Group<'_> {
    fn takes(&self, pack: &Pack) -> bool {
        let first = self.packs[0];
        first.format == pack.format
            && first.game.map(|game| game.name) == pack.game.map(|game| game.name)
            && PLACES
                .iter()
                .all(|key| first.layout.get(key) == pack.layout.get(key))
    }

    /// A name from that of its file or its folder, which no format has.
    fn name(&self, is_taken: impl Fn(&str) -> bool) -> String {
        let path = self.packs[0].source.path();
        let named = if self.packs.len() > 1 {
            path.parent().and_then(|folder| folder.file_name())
        } else {
            None
        };
        let stem: String = named
            .or(path.file_stem())
            .unwrap_or_default()
            .to_string_lossy()
            .to_lowercase()
            .chars()
            .filter(|&c| is_plain(c))
            .collect();
        let stem = if stem.starts_with(char::is_alphabetic) {
            stem
        } else {
            "mine".to_owned()
        };
        let numbered = (2..).map(|number| format!("{stem}-{number}"));
        [stem.clone()]
            .into_iter()
            .chain(numbered)
            .find(|name| !is_taken(name))
            .unwrap_or(stem)
    }

    fn write(&self, name: &str, registry: &Registry, text: &mut String) {
        let first = self.packs[0];
        let levels: usize = self.packs.iter().map(|pack| pack.levels.len()).sum();
        let paths = list(self.packs.iter().map(|pack| pack.source.path().shown()), 3);
        let format = first.format.as_deref().unwrap_or_default();
        let about = registry.format(format).map_or("", |format| format.about());
        _ = writeln!(
            text,
            "# {paths}: {}, read by `{}` ({})",
            count(levels, "level"),
            printable(format),
            printable(about)
        );
        _ = writeln!(text, "[format.{name}]");
        if let Some(game) = first.game {
            _ = writeln!(text, "game = {}", in_quotes(game.name));
        }
        if first.layout.get("levels").is_none() {
            _ = writeln!(
                text,
                "from = {}",
                in_quotes(first.origin.as_deref().unwrap_or(format))
            );
        }
        let mut extensions: Vec<String> = self.packs.iter().map(|pack| extension(pack)).collect();
        extensions.retain(|extension| {
            !extension.is_empty() && extension.chars().all(|c| is_plain(c) || c == '.')
        });
        extensions.sort();
        extensions.dedup();
        _ = writeln!(
            text,
            "extensions = [{}]",
            extensions
                .iter()
                .map(|extension| in_quotes(extension))
                .collect::<Vec<_>>()
                .join(", ")
        );
        text.extend(
            Layout::shared(self.packs.iter().map(|pack| &pack.layout))
                .choices
                .iter()
                .map(line),
        );
    }
}

/// A layout for each shape that `packs` have, with the reasons as comments.
pub fn layouts<'a>(packs: impl Iterator<Item = &'a Pack>, registry: &Registry) -> String {
    let mut groups: Vec<Group> = Vec::new();
    for pack in packs.filter(|pack| {
        pack.game.is_some() && (!pack.levels.is_empty() || !pack.layout.choices.is_empty())
    }) {
        match groups.iter_mut().find(|group| group.takes(pack)) {
            Some(group) => group.packs.push(pack),
            None => groups.push(Group { packs: vec![pack] }),
        }
    }
    let mut names: Vec<String> = Vec::new();
    let mut text = String::new();
    for group in &groups {
        let name = group
            .name(|name| registry.format(name).is_ok() || names.iter().any(|taken| taken == name));
        text.push('\n');
        group.write(&name, registry, &mut text);
        names.push(name);
    }
    text
}
