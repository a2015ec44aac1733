//! One position as every painter shows it.

use std::collections::{BTreeMap, BTreeSet};

use puzzlepipe_api::{Cell, Look, Picture, Shape};
use schemars::JsonSchema;
use serde::Serialize;

/// A distinct short sign for each piece's name, for people who can't distinguish the colours. A
/// name of one character is its own sign, and is not listed.
#[derive(Debug, Default, Serialize, JsonSchema)]
pub struct Signs(BTreeMap<String, String>);

impl Signs {
    /// Adds signs for these names. Existing signs don't change.
    pub fn with<'a>(mut self, names: impl IntoIterator<Item = &'a str>) -> Self {
        let is_new = |name: &&str| name.chars().nth(1).is_some() && !self.0.contains_key(*name);
        let names: BTreeSet<&str> = names.into_iter().filter(is_new).collect();
        let mut taken: BTreeSet<String> = self.0.values().cloned().collect();
        for name in names {
            let mut offers = offers(name, self.0.len()).into_iter();
            let sign = offers
                .find(|offer| !taken.contains(offer))
                .unwrap_or(name.to_owned());
            taken.insert(sign.clone());
            self.0.insert(name.to_owned(), sign);
        }
        self
    }
}

/// The signs that `name` may get, the best first. They are made of its letters, or of its initials if
/// it has several words.
fn offers(name: &str, number: usize) -> [String; 4] {
    let initials: Vec<char> = name
        .split([' ', '_', '-'])
        .filter_map(|word| word.chars().next())
        .collect();
    let letters = if initials.len() > 1 {
        initials
    } else {
        name.chars().collect()
    };
    let first = |count: usize| letters.iter().take(count).collect::<String>();
    let ends = letters.first().into_iter().chain(letters.last()).collect();
    [first(2), ends, first(3), format!("{}{number}", first(1))]
}

/// A game's drawing of a position, with its shape and its signs.
pub(crate) struct Scene {
    pub picture: Picture,
    pub shape: Shape,
    signs: Signs,
}

impl Scene {
    pub fn new(picture: Picture, shape: Shape) -> Self {
        let pieces = picture
            .rows
            .iter()
            .flatten()
            .filter(|cell| matches!(cell.look, Look::Piece(_)));
        let signs = Signs::default().with(pieces.map(|cell| &*cell.text));
        Self {
            picture,
            shape,
            signs,
        }
    }

    /// This scene without the rows and columns that have only labels.
    pub fn without_labels(mut self) -> Self {
        for row in &mut self.picture.rows {
            row.retain(|cell| cell.look != Look::Label);
        }
        self.picture.rows.retain(|row| !row.is_empty());
        self
    }

    /// What is written on `cell` in place of its text, if that is too long.
    pub fn sign(&self, cell: &Cell) -> Option<&str> {
        let sign = self.signs.0.get(&*cell.text)?;
        matches!(cell.look, Look::Piece(_)).then_some(sign)
    }

    /// Whether any piece has more than one character on it.
    pub fn has_long_signs(&self) -> bool {
        !self.signs.0.is_empty()
    }

    /// The number of cells in the longest row.
    pub fn columns(&self) -> usize {
        self.picture.rows.iter().map(Vec::len).max().unwrap_or(0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn long_names_get_short_signs_that_differ() {
        let signs = Signs::default().with(["grey", "green", "dark green", "b", "gray", "green"]);
        assert_eq!(
            signs.0.into_values().collect::<Vec<_>>(),
            ["dg", "gr", "gn", "gy"]
        );
    }

    #[test]
    fn a_sign_in_use_stays_when_names_are_added() {
        let signs = Signs::default().with(["grey"]).with(["green", "grey"]);
        assert_eq!((&*signs.0["grey"], &*signs.0["green"]), ("gr", "gn"));
    }
}
