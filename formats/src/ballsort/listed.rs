//! From tubes as a file lists them to a puzzle: which symbol is padding, and which empty tubes were
//! left out.

use std::borrow::Cow;

use puzzlepipe_api::text::{count, has_word, quoted, words};
use puzzlepipe_api::{Diagnostic, Game, OptionValues, ReadOptions, codes};
use puzzlepipe_ballsort::{HIDDEN, MAX_HEIGHT, MAX_TUBES, Rule, Tubes};

use super::options::{CAPACITY, EMPTY, PADDING, TOP_FIRST, ZERO};
use crate::fit::Fit;

/// The places of a tube; `None` is sure to be padding.
pub(super) type Places<'a> = Vec<Option<Cow<'a, str>>>;

pub(super) fn place(name: Cow<'_, str>) -> Option<Cow<'_, str>> {
    (!name.trim().is_empty() && !name.eq_ignore_ascii_case("empty")).then_some(name)
}

/// Whether a symbol is one that people use for "nothing".
pub(super) fn looks_blank(name: &str) -> bool {
    const WORDS: [&str; 11] = [
        "0", "-1", "e", "x", "air", "blank", "free", "nil", "none", "null", "void",
    ];
    name.chars().all(|c| "-_.".contains(c))
        || WORDS.iter().any(|word| word.eq_ignore_ascii_case(name))
}

/// What a file states besides the balls.
#[derive(Clone, Default)]
pub(super) struct Stated {
    pub capacity: Option<u32>,
    /// A capacity for each tube.
    pub heights: Vec<u32>,
    pub rule: Option<Rule>,
    /// The balls in a full tube, under a key that might mean something else.
    pub height: Option<u32>,
    /// How many tubes are empty, whether they are listed or not.
    pub empty: Option<u32>,
    /// How many tubes there are in all.
    pub total: Option<u32>,
}

impl Stated {
    /// Takes a number under a key that no format knows, if the key's words say what it is.
    pub fn note(&mut self, key: &str, number: u32) {
        let is_of_tubes = has_word(
            key,
            &[
                "tube",
                "bottle",
                "vial",
                "flask",
                "stack",
                "container",
                "jar",
                "glass",
                "beaker",
            ],
        );
        let is_of_balls = has_word(key, &["ball", "slot", "layer", "unit", "item", "size"]);
        let is_alone = words(key).len() == 1;
        if has_word(key, &["empty", "empties", "spare"])
            && (is_of_tubes || is_alone || has_word(key, &["count", "num", "number", "n"]))
        {
            self.empty = Some(number);
        } else if has_word(key, &["capacity"])
            || has_word(key, &["height", "depth"]) && (is_alone || is_of_tubes)
            || is_of_tubes && is_of_balls
        {
            self.height = Some(number).filter(|&height| (1..=MAX_HEIGHT as u32).contains(&height));
        } else if is_of_tubes
            && (is_alone || has_word(key, &["count", "num", "number", "total", "n"]))
        {
            self.total = Some(number);
        }
    }

    /// The balls in a full tube, as the file or else the user says.
    pub fn known_height(&self, options: &ReadOptions) -> Option<usize> {
        let given = options.number(&CAPACITY).map(|number| number as u32);
        self.capacity
            .or(self.heights.iter().copied().max())
            .or(given)
            .or(self.height)
            .map(|height| height as usize)
    }
}

/// Whether a key would make a reader take `tubes` for another puzzle.
pub(super) fn contradicts(key: &str, value: &str, tubes: &Tubes) -> bool {
    let mut stated = Stated::default();
    if let Ok(number) = value.parse() {
        stated.note(key, number);
    }
    let differs =
        |stated: Option<u32>, real: usize| stated.is_some_and(|stated| stated as usize != real);
    differs(stated.height, tubes.height())
        || differs(stated.empty, tubes.free_places() / tubes.height().max(1))
        || stated
            .total
            .is_some_and(|total| total as usize > tubes.named().len())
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

fn is_valid(reading: &Result<Tubes, Diagnostic>) -> bool {
    reading.as_ref().is_ok_and(|tubes| tubes.fault().is_none())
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

    /// The symbol that is padding, if any.
    fn padding(&self, options: &ReadOptions) -> Result<Option<String>, Diagnostic> {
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
        let has_dash = symbols
            .iter()
            .any(|name| name.chars().all(|c| "-_.".contains(c)));
        let named = if has_dash { Vec::new() } else { named };
        let may_be_whole = is_plain || is_whole && options.number(&EMPTY).is_some();
        let is_won = !has_blank_tubes && as_colours.as_ref().is_ok_and(Tubes::is_won);
        match (&blank[..], &named[..]) {
            (["0"], _) if may_be_whole || is_won => {
                Err(codes::AMBIGUOUS.says("`0` fits both as padding and as a colour; pass `--zero padding` or `--zero colour`"))
            }
            _ if is_plain => Ok(None),
            ([only], _) => Ok(Some((*only).to_owned())),
            _ if may_be_whole || is_won => Ok(None),
            ([], [only]) => Ok(Some((*only).to_owned())),
            ([one, other, ..], _) | ([], [one, other, ..]) => {
                let message = format!("both {} and {} fit as padding; name the one with `--padding`", quoted(one), quoted(other));
                Err(codes::AMBIGUOUS.says(message))
            }
            // Nothing fits. Where a file looks padded, that reading has the more helpful error.
            ([], []) => {
                let is_mark = |name: &&str| looks_blank(name) && !["e", "x"].contains(&&*name.to_lowercase());
                let mark = symbols.into_iter().find(is_mark).filter(|mark| is_rectangle && (*mark != "0" || !is_valid(&as_colours)));
                Ok(mark.map(String::from))
            }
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

    /// Whether these are tubes at all, whichever way up they are listed.
    pub fn fit(&self) -> Fit {
        let longest = self.longest();
        let symbols = self.symbols();
        let colours = || {
            symbols
                .iter()
                .filter(|(name, times)| *times == longest || !looks_blank(name))
        };
        if !(2..=MAX_HEIGHT).contains(&longest)
            || !(2..=MAX_TUBES).contains(&self.tubes.len())
            || symbols.len() < 2
        {
            return Fit::No;
        }
        let total: usize = colours().map(|(_, times)| *times).sum();
        let has_hidden = symbols.iter().any(|(name, _)| *name == HIDDEN);
        let fills_tubes = |(name, times): &(&str, usize)| {
            *name == HIDDEN
                || if has_hidden {
                    *times <= longest
                } else {
                    times % longest == 0
                }
        };
        // Hidden balls can make up only for what the colours lack.
        let has_enough = !has_hidden || colours().count().saturating_sub(1) * longest <= total;
        let is_whole = longest >= 3
            && total.is_multiple_of(longest)
            && has_enough
            && colours().all(fills_tubes)
            || !self.stated.heights.is_empty();
        let height = colours().map(|(_, times)| *times).min().unwrap_or(0);
        let is_even = colours().all(|(_, times)| *times == height) && height >= longest;
        let odd_ones = symbols.iter().filter(|(_, times)| *times != longest);
        let is_padded = odd_ones.clone().count() == 1
            && self.is_rectangle()
            && odd_ones.clone().all(|(_, times)| times % longest == 0);
        let is_sorted = self
            .tubes
            .iter()
            .all(|tube| tube.windows(2).all(|pair| pair[0] == pair[1]));
        if ((is_even || is_whole) && colours().count() >= 2 || is_padded && symbols.len() >= 3)
            && !is_sorted
        {
            return Fit::Valid;
        }

        let in_whole_colours: usize = colours()
            .map(|(_, times)| *times)
            .filter(|&times| times == longest)
            .sum();
        if 2 * in_whole_colours >= total && total > 0 {
            Fit::Near
        } else {
            Fit::No
        }
    }
}

#[cfg(test)]
mod tests {
    use puzzlepipe_api::Options;

    use super::*;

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
