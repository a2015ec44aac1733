//! Reading a config as people save it: keys in any letter case, and what editors and web pages
//! leave in it.

use puzzlepipe_api::text::quoted;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::mistake::Mistake;

/// `text` as TOML allows it, with every byte at its offset: old Mac line ends, hard spaces around
/// keys and code fences are what editors and web pages leave in a config.
pub(super) fn as_toml(text: &str) -> String {
    let line = |line: &str| match line
        .split_once(['"', '\''])
        .map_or(line, |(before, _)| before)
    {
        _ if line.starts_with("```") => line.replacen('`', "#", 1),
        before_strings => before_strings.replace('\u{a0}', "  ") + &line[before_strings.len()..],
    };
    text.replace("\r\n", " \n")
        .replace('\r', "\n")
        .split_inclusive('\n')
        .map(line)
        .collect()
}

/// Puts the keys of `table` in lower case, and those of the tables in it. A plugin's own options
/// stay as they are.
pub(super) fn fold_keys(table: &mut DeTable) -> Result<(), Mistake> {
    for (key, mut value) in std::mem::take(table) {
        let folded = Spanned::new(key.span(), key.get_ref().to_lowercase().into());
        match value.get_mut() {
            DeValue::Table(inner) if folded.get_ref() != "options" => fold_keys(inner)?,
            DeValue::Array(items) => {
                for item in items.iter_mut() {
                    if let DeValue::Table(inner) = item.get_mut() {
                        fold_keys(inner)?;
                    }
                }
            }
            _ => {}
        }
        match (
            table.get_mut(&folded).map(Spanned::get_mut),
            value.get_ref(),
        ) {
            (None, _) => _ = table.insert(folded, value),
            // `[[Stage]]` and `[[stage]]` are one list.
            (Some(DeValue::Array(items)), DeValue::Array(more))
                if more.iter().all(|item| item.get_ref().is_table()) =>
            {
                more.iter().for_each(|item| items.push(item.clone()));
                items.sort_by_key(|item| item.span().start);
            }
            _ => {
                return Err(Mistake::new(
                    format!("duplicate key {}", quoted(key.get_ref())),
                    key.span(),
                ));
            }
        }
    }
    Ok(())
}
