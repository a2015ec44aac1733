//! Positions of any shape and with any rules as plain bytes, for the general searches.

use crate::{MAX_HEIGHT, MAX_TUBES, Move, Rule, Tubes};

/// The bytes for a free place and for a place above the rim of a short tube. Any other byte is a
/// colour, counted from 1.
const FREE: u8 = 0;
const RIM: u8 = u8::MAX;

/// If the game has special rules, these bytes follow the places of each tube. 0 means that the rule
/// does not apply.
const COVERED: usize = 0;
const OPENS_AFTER: usize = 1;
const ONLY: usize = 2;
const RULE_BYTES: usize = 3;

/// The longest position.
pub(crate) const MAX_BYTES: usize = MAX_TUBES * (MAX_HEIGHT + RULE_BYTES);

/// The layout of a position's bytes. Each tube takes `stride` bytes, and starts with its `places`
/// from the bottom. A tube that must be bought has [`RIM`] in every place.
#[derive(Clone, Copy)]
pub(crate) struct Flat {
    places: usize,
    stride: usize,
    pub rule: Rule,
    pours_only_whole_runs: bool,
}

/// One tube of a flat position.
#[derive(Clone, Copy)]
pub(crate) struct Tube<'a> {
    pub balls: &'a [u8],
    pub height: usize,
    pub covered: usize,
    is_locked: bool,
    only: u8,
}

impl Tube<'_> {
    pub fn is_finished(self) -> bool {
        self.height > 0
            && self.balls.len() == self.height
            && self.balls.iter().all(|&ball| ball == self.balls[0])
    }

    pub fn admits(self, colour: u8) -> bool {
        self.only == FREE || self.only == colour
    }
}

impl Flat {
    pub fn of(position: &Tubes) -> (Self, Vec<u8>) {
        let places = position.height().max(1);
        let flat = Self {
            places,
            stride: places
                + if position.has_other_moves() {
                    RULE_BYTES
                } else {
                    0
                },
            rule: position.rule().unwrap_or_default(),
            pours_only_whole_runs: position.pours_only_whole_runs(),
        };
        let mut cells = vec![FREE; position.tubes().len() * flat.stride];
        for (at, (balls, bytes)) in position
            .tubes()
            .zip(cells.chunks_mut(flat.stride))
            .enumerate()
        {
            let rules = position.rules_of(at);
            let (own, rule_bytes) = bytes.split_at_mut(places);
            own[if rules.is_bought {
                0
            } else {
                position.height_of(at)
            }..]
                .fill(RIM);
            own.iter_mut()
                .zip(balls)
                .for_each(|(place, colour)| *place = colour + 1);
            if !rule_bytes.is_empty() {
                rule_bytes[COVERED] = if flat.rule == Rule::Water {
                    rules.covered as u8
                } else {
                    0
                };
                rule_bytes[OPENS_AFTER] = u8::try_from(rules.opens_after).unwrap_or(u8::MAX);
                rule_bytes[ONLY] = rules
                    .only
                    .and_then(|name| position.colour_named(name))
                    .map_or(FREE, |colour| colour + 1);
            }
        }
        (flat, cells)
    }

    fn tube(self, bytes: &[u8]) -> Tube<'_> {
        let (places, rules) = bytes.split_at(self.places);
        let height = places.iter().take_while(|&&cell| cell != RIM).count();
        let balls = places[..height]
            .iter()
            .take_while(|&&cell| cell != FREE)
            .count();
        let rule = |at: usize| rules.get(at).copied().unwrap_or(0);
        Tube {
            balls: &places[..balls],
            height,
            covered: rule(COVERED).into(),
            is_locked: rule(OPENS_AFTER) > 0,
            only: rule(ONLY),
        }
    }

    pub fn tubes(self, cells: &[u8]) -> impl ExactSizeIterator<Item = Tube<'_>> {
        cells
            .chunks_exact(self.stride)
            .map(move |bytes| self.tube(bytes))
    }

    /// Sorts the tubes. A tube's bytes include its height and its rules, so sorting gives an
    /// equivalent position.
    pub fn sort(self, cells: &mut [u8]) {
        let stride = self.stride;
        for mut end in (2..=cells.len() / stride).map(|tubes| tubes * stride) {
            while end > stride {
                let (lower, upper) = cells[end - 2 * stride..end].split_at_mut(stride);
                if lower.iter().le(upper.iter()) {
                    break;
                }
                lower.swap_with_slice(upper);
                end -= stride;
            }
        }
    }

    pub fn is_won(self, cells: &[u8]) -> bool {
        self.tubes(cells)
            .all(|tube| tube.balls.is_empty() || tube.is_finished())
    }

    /// Uncovers the top of the tube `from`, and opens the locks if a move has finished the tube `to`.
    fn settle(self, cells: &mut [u8], from: usize, to: usize) {
        let tube = |at: usize| self.tube(&cells[at * self.stride..][..self.stride]);
        let covered = tube(from)
            .balls
            .len()
            .saturating_sub(1)
            .min(tube(from).covered);
        let is_finished = tube(to).is_finished();
        cells[from * self.stride + self.places + COVERED] = covered as u8;
        if is_finished {
            let finished = self.tubes(cells).filter(|tube| tube.is_finished()).count();
            let locks = cells
                .chunks_exact_mut(self.stride)
                .map(|bytes| &mut bytes[self.places + OPENS_AFTER]);
            locks
                .filter(|after| usize::from(**after) <= finished)
                .for_each(|after| *after = 0);
        }
    }

    /// Calls `visit` with each legal move, in order, and a scratch copy of the cells after it.
    pub fn each_move(self, cells: &[u8], mut visit: impl FnMut(Move, &mut [u8])) {
        let tubes: Vec<Tube> = self.tubes(cells).collect();
        let open = || tubes.iter().enumerate().filter(|(_, tube)| !tube.is_locked);
        let mut after = cells.to_vec();
        for (from, source) in open() {
            let Some(&top) = source.balls.last() else {
                continue;
            };
            let run = match self.rule {
                Rule::Ball => 1,
                Rule::Water => source.balls[source.covered..]
                    .iter()
                    .rev()
                    .take_while(|&&ball| ball == top)
                    .count(),
            };
            let fewest = if self.pours_only_whole_runs { run } else { 1 };
            for (to, target) in open() {
                let moved = run.min(target.height - target.balls.len());
                if from == to
                    || moved < fewest
                    || target.balls.last().is_some_and(|&ball| ball != top)
                    || !target.admits(top)
                {
                    continue;
                }
                after.copy_from_slice(cells);
                after[from * self.stride + source.balls.len() - moved..][..moved].fill(FREE);
                after[to * self.stride + target.balls.len()..][..moved].fill(top);
                if self.stride > self.places {
                    self.settle(&mut after, from, to);
                }
                visit(
                    Move {
                        from: from + 1,
                        to: to + 1,
                    },
                    &mut after,
                );
            }
        }
    }
}
