//! One reading for a whole file. What the user states comes first, and then what the file states. For
//! the rest, the candidates are listed, and those that the levels contradict are struck out.

mod apply;
mod grid;
mod play;

use std::collections::BTreeSet;

use puzzlepipe_api::text::quoted;
use puzzlepipe_api::{Choice, Layout, OptionValue};
use puzzlepipe_ballsort::{Rule, Tubes, Untold};

use self::grid::Grid;
use super::listed::Listed;
use super::moves::Moves;
use super::options::{CAPACITY, COUNT_FROM, EMPTY, Given, PADDING, TOP_FIRST, UPRIGHT, WHOLE_RUN};

/// A reading is decided by this many levels, and then applied to all.
pub(super) const MAX_WITNESSES: usize = 10_000;

/// A level, and what it has to say about the reading of its file.
pub(super) struct Witness<'a> {
    pub listed: Listed<'a>,
    /// Each value that could be moves, with its key.
    pub moves: Vec<(String, Moves)>,
    /// The stated length of its shortest solution.
    pub fewest: Option<u32>,
}

/// What a decision rests on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Ground {
    Given,
    Stated,
    Padding,
    Moves,
    Lengths,
    /// It is what our own shape means.
    OwnShape,
    Nothing,
}

impl Ground {
    fn reason(self) -> &'static str {
        match self {
            Self::Given => "That was given.",
            Self::Stated => "The file says so.",
            Self::Padding => "The free places are at the other end.",
            Self::Moves => "The stored moves win only so.",
            Self::Lengths => "The stated lengths are the shortest only so.",
            Self::OwnShape => "That is the meaning of this format.",
            Self::Nothing => {
                "Nothing in the file tells. Check it against your game, and then take the `#` away."
            }
        }
    }
}

#[derive(Clone)]
pub(super) struct Reading {
    given: Given,
    is_foreign: bool,
    /// Those that are left. A level is ambiguous if they give different puzzles.
    grids: Vec<Grid>,
    /// The heights of the levels that leave no doubt about theirs.
    heights: BTreeSet<usize>,
    /// For the levels that state none.
    rule: Rule,
    order_ground: Ground,
    rule_ground: Ground,
    /// The key whose moves win.
    pub key_of_moves: Option<String>,
    pub count_from: u32,
}

impl Reading {
    pub fn infer(witnesses: &[Witness], given: Given, is_foreign: bool) -> Self {
        let levels: Vec<&Listed> = witnesses.iter().map(|witness| &witness.listed).collect();
        let ground = |is_given: bool, is_stated: fn(&Listed) -> bool| match is_given {
            true => Ground::Given,
            false if levels.iter().all(|level| is_stated(level)) => Ground::Stated,
            false => Ground::Nothing,
        };
        let mut reading = Self {
            is_foreign,
            grids: Vec::new(),
            heights: BTreeSet::new(),
            rule: given.rule.unwrap_or_default(),
            order_ground: ground(given.is_top_first.is_some(), |level| {
                level.stated.is_top_first.is_some()
            }),
            rule_ground: ground(given.rule.is_some(), |level| level.stated.rule.is_some()),
            key_of_moves: None,
            count_from: given.count_from.unwrap_or(1),
            given,
        };
        reading.strike_out_grids(&levels);
        reading.heights = reading.sure_heights(&levels);
        reading.replay_moves(witnesses);
        if is_foreign {
            reading.compare_lengths(witnesses);
        } else {
            for ground in [&mut reading.order_ground, &mut reading.rule_ground] {
                *ground = if *ground == Ground::Nothing {
                    Ground::OwnShape
                } else {
                    *ground
                };
            }
        }
        reading
    }

    fn untold(&self, level: &Listed) -> Untold {
        Untold {
            order: self.order_ground == Ground::Nothing && level.stated.is_top_first.is_none(),
            rule: self.rule_ground == Ground::Nothing,
        }
    }

    /// The rule that a level is given. In our own shapes, `--rule` is left to the stages, so that `fix`
    /// can tell that the file does not state it.
    pub fn rule_of(&self, level: &Listed) -> Option<Rule> {
        let is_applied = match self.rule_ground {
            Ground::Given => self.is_foreign,
            Ground::Moves | Ground::Lengths => self.rule != Rule::default(),
            _ => false,
        };
        level.stated.rule.or(is_applied.then_some(self.rule))
    }

    fn padding_choices(&self) -> Vec<Choice> {
        let choice = |grid: &Grid| {
            let reason = match &grid.padding {
                _ if grid.is_upright => {
                    return Choice::sure(UPRIGHT.name, true, "The columns are the tubes.");
                }
                Some(symbol) => format!("{} is a free place.", quoted(symbol)),
                None => "Every symbol is a ball.".to_owned(),
            };
            Choice::sure(
                PADDING.name,
                grid.padding.clone().unwrap_or_default(),
                reason,
            )
        };
        match &self.grids[..] {
            [only] if only.is_upright => vec![
                choice(only),
                choice(&Grid {
                    is_upright: false,
                    ..only.clone()
                }),
            ],
            [only] => vec![choice(only)],
            several => {
                let open = |sure: Choice| {
                    Choice::open(
                        sure.key,
                        sure.value,
                        sure.reason + " That is one of several readings.",
                    )
                };
                several.iter().map(choice).map(open).collect()
            }
        }
    }

    /// Adds what it has decided to `layout`.
    pub fn describe(&self, has_moves: bool, layout: &mut Layout) {
        let decided = |key, value: OptionValue, meaning: &str, ground: Ground| {
            let choice = if ground == Ground::Nothing {
                Choice::open
            } else {
                Choice::sure
            };
            // What each level states needs no layout.
            (![Ground::Stated, Ground::OwnShape].contains(&ground))
                .then(|| choice(key, value, format!("{meaning} {}", ground.reason())))
        };
        let is_top_first = self.grids.first().is_some_and(|grid| grid.is_top_first);
        let order = if is_top_first {
            "Each tube is listed from the top."
        } else {
            "Each tube is listed from the bottom."
        };
        let rule = if self.rule == Rule::Water {
            "A move pours the whole run of a colour."
        } else {
            "A move takes one ball."
        };
        let number =
            |option: &puzzlepipe_api::PluginOption, number: Option<usize>, reason: &str| {
                Some(Choice::sure(option.name, number? as u64, reason))
            };

        layout.is_foreign = self.is_foreign;
        layout.choices.extend(self.padding_choices());
        layout.choices.extend(number(
            &EMPTY,
            self.given.empty,
            "This many empty tubes are left out of each level.",
        ));
        layout.choices.extend(number(
            &CAPACITY,
            self.given.capacity,
            "A tube holds this many balls.",
        ));
        layout.choices.extend(number(
            &COUNT_FROM,
            has_moves.then_some(self.count_from as usize),
            "In the moves, this is the first tube.",
        ));
        let whole_runs = Choice::sure(
            WHOLE_RUN.name,
            true,
            "A pour is made only if all of its run fits.",
        );
        layout
            .choices
            .extend(self.given.pours_only_whole_runs.then_some(whole_runs));
        layout.choices.extend(decided(
            TOP_FIRST.name,
            is_top_first.into(),
            order,
            self.order_ground,
        ));
        if self.is_foreign {
            layout.choices.extend(decided(
                "rule",
                self.rule.name().into(),
                rule,
                self.rule_ground,
            ));
        }
    }
}

/// Whether a reader would be in doubt about the height of `tubes`, or take another, unless it is stated.
pub(super) fn needs_capacity(tubes: &Tubes) -> bool {
    let plain = Tubes::new(&tubes.named(), None, None);
    tubes.is_uneven()
        || plain.map_or(true, |plain| {
            Reading::possible_heights(&plain, None) != [tubes.height()]
        })
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The tubes of each level, or else its error's code.
    fn read_with(levels: &str, given: Given, state: impl Fn(&mut Listed)) -> String {
        let witness = |tubes| {
            let mut listed = Listed::of(tubes);
            state(&mut listed);
            Witness {
                listed,
                moves: Vec::new(),
                fewest: None,
            }
        };
        let witnesses: Vec<Witness> = levels.split(' ').map(witness).collect();
        let reading = Reading::infer(&witnesses, given, true);
        let read = |witness: &Witness| match reading.apply(&witness.listed) {
            Ok(tubes) => format!(
                "{}:{}",
                tubes
                    .named()
                    .iter()
                    .map(|tube| tube.concat())
                    .collect::<Vec<_>>()
                    .join("/"),
                tubes.height()
            ),
            Err(error) => error.code.into_owned(),
        };
        witnesses.iter().map(read).collect::<Vec<_>>().join(" ")
    }

    fn read(levels: &str) -> String {
        read_with(levels, Given::default(), |_| {})
    }

    #[test]
    fn a_mark_is_padding_and_a_colour_at_the_tops_is_not() {
        for (tubes, wanted) in [
            ("ab/ba/--", "ab/ba/:2"),
            ("ab/ba/00", "ab/ba/:2"),
            ("ab/ba/cc/--", "ab/ba/cc/:2"),
            ("ab/ba/ee/", "ab/ba/ee/:2"),
            ("ab/b0/a0", "ambiguous"),
            ("ab/ba/cc", "ambiguous"),
            ("aab9/b999/aabb/9999", "ambiguous"),
            ("aa/bb", "aa/bb:2"),
            ("-a/-b/ab", "a/b/ba:2"),
            // The counts are wrong, and the error must not take the dash for a colour.
            ("abb/ba/-/-", "abb/ba//:3"),
            // One ball is missing, and the rest of its colour happens to lie on top.
            ("ab0/ba0/ab/", "ab0/ba0/ab/:3"),
        ] {
            assert_eq!(read(tubes), wanted, "{tubes}");
        }
    }

    #[test]
    fn the_levels_decide_together() {
        assert_eq!(read("ab/b0/a0 ab/ba/00"), "ab/b/a:2 ab/ba/:2");
        assert_eq!(read("ab/ba/00/ a0/0a/"), "ab/ba/00/:2 a0/0a/:2");
        assert_eq!(read("ab/ba/ab/ba//"), "ambiguous");
        assert_eq!(read("ab/ba/ab/ba// ab/ba/"), "ab/ba/ab/ba//:2 ab/ba/:2");
        assert_eq!(read("aa/aa abab/baba/"), "aa/aa:4 abab/baba/:4");
    }

    #[test]
    fn empty_tubes_that_are_left_out_must_be_counted_by_the_file_or_the_user() {
        let given = |empty| Given {
            empty: Some(empty),
            ..Given::default()
        };
        assert_eq!(read("ab/ba"), "ambiguous");
        assert_eq!(read_with("ab/ba", given(0), |_| {}), "ab/ba:2");
        assert_eq!(read_with("ab/ba/cc", given(1), |_| {}), "ab/ba/cc/:2");
        for (tubes, wanted) in [
            ("ab/ba", "ab/ba//:2"),
            ("ab/ba//", "ab/ba//:2"),
            ("ab/ba/", "ambiguous"),
            ("ac/bc/ab", "ac/bc/ab//:2"),
        ] {
            assert_eq!(
                read_with(tubes, Given::default(), |level| level
                    .stated
                    .note("numEmptyTubes", "2")),
                wanted,
                "{tubes}"
            );
        }
    }
}
