//! From tubes as a file lists them to a puzzle: which symbol is padding, and which empty tubes were
//! left out.

mod fit;
mod padding;
mod stated;

use std::borrow::Cow;

use puzzlepipe_api::text::{count, quoted};
use puzzlepipe_api::{Diagnostic, Game, OptionValues, ReadOptions, codes};
use puzzlepipe_ballsort::{MAX_TUBES, Tubes};

pub(super) use self::padding::looks_blank;
pub(super) use self::stated::{Stated, contradicts};
use super::options::{EMPTY, PADDING, TOP_FIRST};

/// The places of a tube; `None` is sure to be padding.
pub(super) type Places<'a> = Vec<Option<Cow<'a, str>>>;

pub(super) fn place(name: Cow<'_, str>) -> Option<Cow<'_, str>> {
    (!name.trim().is_empty() && !name.eq_ignore_ascii_case("empty")).then_some(name)
}

/// A puzzle, and what had to be assumed to read it.
pub(super) struct Reading {
    pub tubes: Tubes,
    pub assumed: Option<Diagnostic>,
}

/// Tubes as a file lists them.
#[derive(Clone)]
pub(super) struct Listed<'a> {
    pub tubes: Vec<Places<'a>>,
    pub stated: Stated,
    /// Whether the file says that these are tubes. If not, more is asked of them.
    pub is_named: bool,
}

impl Listed<'_> {
    fn longest(&self) -> usize {
        self.tubes.iter().map(Vec::len).max().unwrap_or(0)
    }

    /// Each symbol, and how often it stands.
    fn symbols(&self) -> Vec<(&str, usize)> {
        let mut symbols: Vec<(&str, usize)> = Vec::new();
        for name in self.tubes.iter().flatten().flatten() {
            match symbols.iter_mut().find(|(known, _)| known == name) {
                Some((_, times)) => *times += 1,
                None => symbols.push((name, 1)),
            }
        }
        symbols
    }

    /// Whether every tube has a symbol in each of equally many places, as a padded file has.
    fn is_rectangle(&self) -> bool {
        let longest = self.longest();
        self.tubes
            .iter()
            .all(|tube| tube.len() == longest && tube.iter().all(Option::is_some))
    }

    /// The puzzle with `padding` as free places, which must lie above the balls, and `added` more
    /// empty tubes.
    fn build(
        &self,
        padding: Option<&str>,
        added: usize,
        options: &ReadOptions,
    ) -> Result<Tubes, Diagnostic> {
        let is_ball =
            |place: &Option<Cow<str>>| place.as_deref().is_some_and(|name| Some(name) != padding);
        let mut tubes = Vec::new();
        for (places, number) in self.tubes.iter().zip(1..) {
            let (balls, above) =
                places.split_at(places.iter().take_while(|place| is_ball(place)).count());
            if above.iter().any(is_ball) {
                let advice = if options.is_on(&TOP_FIRST) {
                    "if the tubes are listed from the bottom, leave out `--top-first`"
                } else {
                    "if the tubes are listed from the top, pass `--top-first`"
                };
                return Err(codes::SYNTAX.says(format!(
                    "tube {number} has a ball above an empty place; {advice}"
                )));
            }
            tubes.push(
                balls
                    .iter()
                    .flatten()
                    .map(|name| &**name)
                    .collect::<Vec<_>>(),
            );
        }
        tubes.resize(tubes.len() + added.min(MAX_TUBES), Vec::new());
        if let Some(&tallest) = self.stated.heights.iter().max() {
            let mut heights: Vec<usize> = self
                .stated
                .heights
                .iter()
                .map(|&height| height as usize)
                .collect();
            // The list may be longer than the tubes that are listed, if it counts the empty ones
            // that are left out.
            tubes.resize(
                tubes.len().max(heights.len().min(MAX_TUBES + 1)),
                Vec::new(),
            );
            if heights.len() >= self.tubes.len() {
                heights.resize(tubes.len(), tallest as usize);
            }
            return Tubes::with_heights(&tubes, &heights, self.stated.rule);
        }
        let capacity = self.stated.capacity.map(|capacity| capacity as usize);
        let plain = Tubes::new(&tubes, capacity, self.stated.rule)?;
        // A height that the colours bear out adds nothing. One that they don't is reported with
        // them.
        match self
            .stated
            .known_height(options)
            .filter(|&height| height != plain.height() && height >= self.longest())
        {
            Some(height) => Tubes::new(&tubes, Some(height), self.stated.rule),
            None => Ok(plain),
        }
    }

    /// How many empty tubes to add to `listed`.
    fn left_out(&self, listed: &Tubes, options: &ReadOptions) -> Result<usize, Diagnostic> {
        if let Some(given) = options.number(&EMPTY) {
            return Ok(given as usize);
        }
        let spare = listed.free_places() / listed.height().max(1);
        let missing = self
            .stated
            .total
            .and_then(|total| (total as usize).checked_sub(self.tubes.len()))
            .filter(|&missing| missing > 0);
        match (self.stated.empty.map(|empty| empty as usize), missing) {
            (Some(empty), _) if empty == spare => Ok(0),
            (Some(empty), _) if spare == 0 => Ok(empty),
            (Some(empty), _) if empty > 0 => Err(codes::AMBIGUOUS.says(format!(
                "the file states {}, and lists {spare}; say with `--empty N` how many more there are",
                count(empty, "empty tube")
            ))),
            (_, Some(missing)) => Ok(missing),
            _ if spare == 0 && listed.free_places() == 0 && !listed.is_won() => Err(codes::AMBIGUOUS.says(
                "the tubes have no free place, so the empty ones were probably left out; say how many with `--empty N`",
            )),
            _ => Ok(0),
        }
    }

    /// Refuses tubes that look full but whose colours each have more balls than one of them holds.
    fn check_height(&self, tubes: &Tubes, options: &ReadOptions) -> Result<(), Diagnostic> {
        let longest = self.longest();
        let look_full = self
            .tubes
            .iter()
            .all(|tube| tube.is_empty() || tube.len() == longest || tube.len() == 1);
        if self.is_named
            || self.stated.known_height(options).is_some()
            || !look_full
            || tubes.height() <= longest
            || longest < 2
        {
            return Ok(());
        }
        Err(codes::AMBIGUOUS.says(format!(
            "each colour has {} balls, but the tubes look as if they hold {longest}; if they hold more, pass `--capacity {0}`",
            tubes.height()
        )))
    }

    /// The puzzle. One with wrong counts is given too, since the game says best what is wrong with
    /// it.
    pub fn read(mut self, options: &ReadOptions) -> Result<Reading, Diagnostic> {
        if options.is_on(&TOP_FIRST) {
            self.tubes.iter_mut().for_each(|tube| tube.reverse());
        }
        let padding = self.padding(options)?;
        let mut tubes = self.build(padding.as_deref(), 0, options)?;
        if tubes.fault().is_none() {
            self.check_height(&tubes, options)?;
            let added = self.left_out(&tubes, options)?;
            if added > 0 {
                tubes = self.build(padding.as_deref(), added, options)?;
            }
        }
        let is_surprise = |name: &String| {
            options.text(&PADDING).is_none()
                && (!looks_blank(name) || name.len() == 1 && name.starts_with(char::is_alphabetic))
        };
        let assumed = padding.filter(is_surprise).map(|name| {
            codes::ASSUMED.says(format!(
                "{} was read as padding, since it stands only at the tops of tubes; if it is a colour, `--padding ''` and `--empty N` say so",
                quoted(&name)
            ))
        });
        Ok(Reading { tubes, assumed })
    }
}

#[cfg(test)]
mod tests {
    use puzzlepipe_api::Options;

    use super::*;
    use crate::fit::Fit;

    fn listed(tubes: &str) -> Listed<'static> {
        let places = |tube: &str| tube.chars().map(|c| place(c.to_string().into())).collect();
        Listed {
            tubes: tubes.split('/').map(places).collect(),
            stated: Stated::default(),
            is_named: false,
        }
    }

    /// The tubes, or else the error's code.
    fn read(listed: Listed, options: Options) -> String {
        match listed.read(&ReadOptions::new(options)) {
            Ok(reading) => reading
                .tubes
                .named()
                .iter()
                .map(|tube| tube.concat())
                .collect::<Vec<_>>()
                .join("/"),
            Err(error) => error.code.to_owned(),
        }
    }

    #[test]
    fn a_symbol_at_the_tops_is_padding_if_there_is_no_other_room() {
        for (tubes, wanted) in [
            ("ab/ba/--", "ab/ba/"),
            ("ab/b0/a0", "ab/b/a"),
            ("ab/ba/cc", "ab/ba/"),
            ("ab/ba/cc/--", "ab/ba/cc/"),
            ("ab/ba/ee/", "ab/ba/ee/"),
            ("ab/ba/cc/dd", "ambiguous"),
            ("aa/bb", "aa/bb"),
            ("-a/-b/ab", "syntax"),
            // The counts are wrong, and the error must not take the dash for a colour.
            ("abb/ba/-/-", "abb/ba//"),
        ] {
            assert_eq!(read(listed(tubes), Options::new()), wanted, "{tubes}");
        }
    }

    #[test]
    fn empty_tubes_that_are_left_out_must_be_counted_by_the_file_or_the_user() {
        assert_eq!(read(listed("ab/ba"), Options::new()), "ambiguous");
        assert_eq!(
            read(listed("ab/ba"), Options::new().with("empty", 0)),
            "ab/ba"
        );
        assert_eq!(
            read(listed("ab/ba/cc"), Options::new().with("empty", 1)),
            "ab/ba/cc/"
        );
        for (tubes, wanted) in [
            ("ab/ba", "ab/ba//"),
            ("ab/ba//", "ab/ba//"),
            ("ab/ba/", "ambiguous"),
        ] {
            let mut stating = listed(tubes);
            stating.stated.note("numEmptyTubes", 2);
            assert_eq!(read(stating, Options::new()), wanted, "{tubes}");
        }
    }

    #[test]
    fn colours_that_fill_two_tubes_are_not_taken_for_taller_tubes() {
        assert_eq!(read(listed("ab/ba/ab/ba//"), Options::new()), "ambiguous");
        assert_eq!(
            read(listed("ab/ba/ab/ba//"), Options::new().with("capacity", 4)),
            "ab/ba/ab/ba//"
        );
    }

    #[test]
    fn words_and_sorted_lists_do_not_fit() {
        let fits = [
            "aab/bba/",
            "aab/bba/zzz/zzz",
            "aab/bbx/",
            "cat/dog",
            "aa/bb",
        ]
        .map(|tubes| listed(tubes).fit());
        assert_eq!(
            fits,
            [Fit::Valid, Fit::Valid, Fit::Near, Fit::No, Fit::Near]
        );
    }
}
