//! Which symbol stands for a free place.

use puzzlepipe_api::text::quoted;
use puzzlepipe_api::{Diagnostic, Game, OptionValues, ReadOptions, codes};
use puzzlepipe_ballsort::Tubes;

use super::Listed;
use crate::ballsort::options::{EMPTY, PADDING, ZERO};

fn is_dash(name: &str) -> bool {
    name.chars().all(|c| "-_.".contains(c))
}

/// Whether a symbol is one that people use for "nothing".
pub(in crate::ballsort) fn looks_blank(name: &str) -> bool {
    const WORDS: [&str; 11] = [
        "0", "-1", "e", "x", "air", "blank", "free", "nil", "none", "null", "void",
    ];
    is_dash(name) || WORDS.iter().any(|word| word.eq_ignore_ascii_case(name))
}

fn is_valid(reading: &Result<Tubes, Diagnostic>) -> bool {
    reading.as_ref().is_ok_and(|tubes| tubes.fault().is_none())
}

impl Listed<'_> {
    /// The symbol that is padding, if any.
    pub(super) fn padding(&self, options: &ReadOptions) -> Result<Option<String>, Diagnostic> {
        let zero = options.choice(&ZERO);
        if let Some(given) = options
            .text(&PADDING)
            .or((zero == Some("padding")).then(|| "0".to_owned()))
        {
            return Ok(Some(given));
        }
        let is_rectangle = self.is_rectangle();
        let as_colours = self.build(None, 0, options);
        let has_room = as_colours
            .as_ref()
            .is_ok_and(|tubes| tubes.free_places() > 0);
        // A blank symbol with several tubes of its own is padding sooner than a colour that fills
        // several.
        let has_blank_tubes = self.stated.empty != Some(0)
            && self.stated.heights.is_empty()
            && zero.is_none()
            && as_colours.as_ref().is_ok_and(|tubes| {
                let is_usual_without = |name| {
                    self.build(Some(name), 0, options)
                        .is_ok_and(|rest| rest.fault().is_none() && !rest.is_odd())
                };
                tubes.is_odd()
                    && self
                        .symbols()
                        .into_iter()
                        .any(|(name, _)| looks_blank(name) && is_usual_without(name))
            });
        let is_whole = is_valid(&as_colours) && !has_blank_tubes;
        let is_plain = is_whole && (has_room || self.stated.empty == Some(0));
        if is_plain && (!is_rectangle || self.stated.empty == Some(0)) {
            return Ok(None);
        }
        let mut symbols: Vec<&str> = self.symbols().into_iter().map(|(name, _)| name).collect();
        symbols.retain(|name| {
            (is_rectangle && self.longest() > 1 || looks_blank(name))
                && (zero.is_none() || *name != "0")
        });
        let fits = |name: &&str| {
            let tubes = self.build(Some(name), 0, options);
            is_valid(&tubes) && tubes.is_ok_and(|tubes| tubes.colours() > 0)
        };
        let (blank, named): (Vec<&str>, Vec<&str>) = symbols
            .iter()
            .copied()
            .filter(fits)
            .partition(|name| looks_blank(name));
        // Beside a dash, no word is padding: the tubes are rather listed from the top.
        let has_dash = symbols.iter().any(|name| is_dash(name));
        let named = if has_dash { Vec::new() } else { named };
        let may_be_whole = is_plain || is_whole && options.number(&EMPTY).is_some();
        let is_won = !has_blank_tubes && as_colours.as_ref().is_ok_and(Tubes::is_won);
        match (&blank[..], &named[..]) {
            (["0"], _) if may_be_whole || is_won => {
                let message = "`0` fits both as padding and as a colour; pass `--zero padding` or `--zero colour`";
                Err(codes::AMBIGUOUS.says(message))
            }
            _ if is_plain => Ok(None),
            ([only], _) => Ok(Some((*only).to_owned())),
            _ if may_be_whole || is_won => Ok(None),
            ([], [only]) => Ok(Some((*only).to_owned())),
            ([one, other, ..], _) | ([], [one, other, ..]) => {
                let (one, other) = (quoted(one), quoted(other));
                Err(codes::AMBIGUOUS.says(format!(
                    "both {one} and {other} fit as padding; name the one with `--padding`"
                )))
            }
            // Nothing fits. Where a file looks padded, that reading has the more helpful error.
            ([], []) => {
                let is_mark =
                    |name: &&str| looks_blank(name) && !["e", "x"].contains(&&*name.to_lowercase());
                let looks_padded = |mark: &&str| match is_valid(&as_colours) {
                    true => is_rectangle && *mark != "0",
                    false => is_rectangle || is_dash(mark),
                };
                let mark = symbols.into_iter().find(is_mark).filter(looks_padded);
                Ok(mark.map(String::from))
            }
        }
    }
}
