//! Tubes as a file lists them, before anything is decided.

use std::borrow::Cow;

use super::stated::Stated;

/// The places of a tube. `None` is certainly padding.
pub(super) type Places<'a> = Vec<Option<Cow<'a, str>>>;

pub(super) fn place(name: Cow<'_, str>) -> Option<Cow<'_, str>> {
    (!name.trim().is_empty() && !name.eq_ignore_ascii_case("empty")).then_some(name)
}

/// Whether a symbol is one that people use for "nothing", and for nothing else.
pub(super) fn is_blank(name: &str) -> bool {
    const WORDS: [&str; 8] = ["-1", "air", "blank", "free", "nil", "none", "null", "void"];
    let last_part = name.rsplit('.').next().unwrap_or(name);
    name.chars().all(|c| "-_.*".contains(c))
        || last_part.eq_ignore_ascii_case("empty")
        || WORDS
            .iter()
            .any(|word| word.eq_ignore_ascii_case(last_part))
}

/// Whether a symbol means "nothing" in at least some files. In others it may be a colour, as `0`
/// is.
pub(super) fn looks_blank(name: &str) -> bool {
    is_blank(name)
        || ["0", "e", "x"]
            .iter()
            .any(|mark| mark.eq_ignore_ascii_case(name))
}

#[derive(Clone, Default)]
pub(super) struct Listed<'a> {
    pub tubes: Vec<Places<'a>>,
    /// The length of the longest row, including trailing blank places that a text file does not
    /// list.
    pub width: usize,
    pub stated: Stated,
}

impl<'a> Listed<'a> {
    pub fn new(tubes: Vec<Places<'a>>, stated: Stated) -> Self {
        let width = tubes.iter().map(Vec::len).max().unwrap_or(0);
        Self {
            tubes,
            width,
            stated,
        }
    }

    pub fn into_owned(self) -> Listed<'static> {
        let owned = |tube: Places| {
            tube.into_iter()
                .map(|place| Some(place?.into_owned().into()))
                .collect()
        };
        Listed {
            tubes: self.tubes.into_iter().map(owned).collect(),
            width: self.width,
            stated: self.stated,
        }
    }

    pub fn has(&self, symbol: &str) -> bool {
        self.tubes
            .iter()
            .flatten()
            .flatten()
            .any(|name| name == symbol)
    }

    /// Whether `symbol` is all that some tube lists.
    pub fn has_tube_of(&self, symbol: &str) -> bool {
        self.tubes.iter().any(|tube| {
            !tube.is_empty() && tube.iter().all(|place| place.as_deref() == Some(symbol))
        })
    }

    /// Whether `symbol` is only at the start of tubes, or only at their end, as padding is.
    pub fn has_only_at_one_end(&self, symbol: &str) -> bool {
        let is_symbol =
            |place: &Option<Cow<str>>| place.as_deref().is_none_or(|name| name == symbol);
        self.tubes
            .iter()
            .all(|tube| tube.iter().is_sorted_by_key(is_symbol))
            || self
                .tubes
                .iter()
                .all(|tube| tube.iter().rev().is_sorted_by_key(is_symbol))
    }

    pub fn longest(&self) -> usize {
        self.tubes.iter().map(Vec::len).max().unwrap_or(0)
    }

    /// Each symbol, and how often it appears.
    pub fn symbols(&self) -> Vec<(&str, usize)> {
        let mut symbols: Vec<(&str, usize)> = Vec::new();
        for name in self.tubes.iter().flatten().flatten() {
            match symbols.iter_mut().find(|(known, _)| known == name) {
                Some((_, times)) => *times += 1,
                None => symbols.push((name, 1)),
            }
        }
        symbols
    }

    /// Whether all tubes have equally many places, as those of a padded file have.
    pub fn is_even(&self) -> bool {
        self.tubes
            .windows(2)
            .all(|pair| pair[0].len() == pair[1].len())
    }

    /// Whether all tubes have the same length, and a symbol in every place.
    pub fn is_rectangle(&self) -> bool {
        self.is_even() && self.tubes.iter().flatten().all(Option::is_some)
    }

    /// The columns as tubes, each from the last row.
    pub fn columns(&self) -> Vec<Places<'a>> {
        let column = |at: usize| {
            self.tubes
                .iter()
                .rev()
                .map(|row| row.get(at).cloned().flatten())
                .collect()
        };
        (0..self.width).map(column).collect()
    }
}

#[cfg(test)]
impl Listed<'static> {
    /// One letter for each place, and `/` between the tubes.
    pub fn of(tubes: &str) -> Self {
        let places = |tube: &str| tube.chars().map(|c| place(c.to_string().into())).collect();
        Self::new(tubes.split('/').map(places).collect(), Stated::default())
    }
}

#[cfg(test)]
mod tests {
    use puzzlepipe_document::Fit;

    use super::*;

    #[test]
    fn words_and_sorted_lists_do_not_fit() {
        let fits = [
            "aab/bba/",
            "aab/bba/zzz/zzz",
            "aab/bbx/",
            "cat/dog",
            "aa/bb",
        ]
        .map(|tubes| Listed::of(tubes).fit());
        assert_eq!(
            fits,
            [Fit::Valid, Fit::Valid, Fit::Near, Fit::No, Fit::Faint]
        );
    }
}
