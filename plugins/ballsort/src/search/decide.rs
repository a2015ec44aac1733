//! Whether any solution exists, by depth-first search over which runs have been uncovered.
//!
//! Uncovered balls of a colour lie on top of mixed tubes that show it, or in one-colour tubes. If
//! they outnumber the room on those mixed tubes the colour needs one tube of its own, and otherwise
//! none, since such a tube can always be poured off. A mixed tube's top run can be lifted exactly
//! when, with that tube's room left out, the colours need no more tubes than are unmixed. That
//! depends only on what is uncovered, so all other differences between positions are ignored. With
//! no mixed tube left, like colours are poured together. All this holds under both rules, so they
//! decide alike.
//!
//! Uncovering a run never hurts: on a mixed tube it brings at least as much room as balls, and at
//! the bottom it frees a tube. So the only harm in a lift is the room that its own colour loses. If
//! that colour needs a tube whatever else is uncovered, there is none, and no other lift is tried.
//!
//! For the same reason, a lift that needed no tube and failed is not tried again below its siblings
//! until its colour is next lifted or uncovered: up to then, making it first would have allowed all
//! the same lifts.

use puzzlepipe_api::{Meter, Stop};
use puzzlepipe_search::{Table, mix};

use super::layers::{Layers, Run};
use crate::{MAX_COLOURS, Move};

/// What is uncovered.
struct Surface<'a, const N: usize> {
    layers: &'a Layers,
    /// For each tube the number of its top run; 0 once it is unmixed.
    tops: [u8; N],
    /// For each colour, its uncovered balls less the room for them on mixed tubes.
    excess: [i16; MAX_COLOURS],
    /// For each colour, the most that uncovering its other runs can lower `excess`.
    relief: [i16; MAX_COLOURS],
    /// Unmixed tubes less the colours that need one.
    spare: i32,
    mixed: usize,
    hash: u64,
}

impl<'a, const N: usize> Surface<'a, N> {
    fn new(layers: &'a Layers, extra_tubes: usize) -> Self {
        let mut surface = Self {
            layers,
            tops: [0; N],
            excess: [0; _],
            relief: [0; _],
            spare: extra_tubes as i32,
            mixed: 0,
            hash: 0,
        };
        for (tube, runs) in layers.tubes.iter().enumerate() {
            for &run in runs.iter().skip(1) {
                surface.relief[usize::from(run.colour)] +=
                    surface.room(run) - i16::from(run.length);
            }
            surface.tops[tube] = runs.len().saturating_sub(1) as u8;
            match runs.last() {
                Some(_) => surface.uncover(tube, 1),
                None => surface.spare += 1,
            }
        }
        surface
    }

    fn top(&self, tube: usize) -> Run {
        self.layers.tubes[tube][usize::from(self.tops[tube])]
    }

    fn room(&self, run: Run) -> i16 {
        (self.layers.height - run.base).into()
    }

    fn add_excess(&mut self, colour: u8, change: i16) {
        let excess = &mut self.excess[usize::from(colour)];
        self.spare += i32::from(*excess > 0) - i32::from(*excess + change > 0);
        *excess += change;
    }

    /// Counts the top run of `tube` as uncovered (`sign` 1), or takes that back (-1).
    fn uncover(&mut self, tube: usize, sign: i16) {
        let (run, mixed) = (self.top(tube), self.tops[tube] > 0);
        let change = sign * (i16::from(run.length) - if mixed { self.room(run) } else { 0 });
        self.add_excess(run.colour, change);
        self.relief[usize::from(run.colour)] += if mixed { change } else { 0 };
        self.spare += if mixed { 0 } else { sign.into() };
        self.mixed = self
            .mixed
            .wrapping_add_signed(if mixed { sign.into() } else { 0 });
        self.hash ^= mix(tube as u64, mix(self.tops[tube].into(), 0));
    }

    /// The tubes worth lifting, one bit each: those that need no new tube, and those that do.
    fn choices(&self) -> [u128; 2] {
        let mut choices = [0; 2];
        for tube in (0..self.layers.tubes.len()).filter(|&tube| self.tops[tube] > 0) {
            let run = self.top(tube);
            let excess = self.excess[usize::from(run.colour)];
            if excess > self.relief[usize::from(run.colour)] {
                return [1 << tube, 0];
            }
            choices[usize::from(excess <= 0 && excess + self.room(run) > 0)] |= 1 << tube;
        }
        [choices[0], if self.spare > 0 { choices[1] } else { 0 }]
    }

    /// Those of `tubes` whose top run has neither colour.
    fn untouched(&self, tubes: u128, colours: [u8; 2]) -> u128 {
        let (mut left, mut kept) = (tubes, 0);
        while left != 0 {
            let tube = left.trailing_zeros() as usize;
            kept |= u128::from(!colours.contains(&self.top(tube).colour)) << tube;
            left &= left - 1;
        }
        kept
    }

    fn lift(&mut self, tube: usize) {
        let run = self.top(tube);
        self.add_excess(run.colour, self.room(run));
        self.mixed -= 1;
        self.tops[tube] -= 1;
        self.uncover(tube, 1);
    }

    fn put_back(&mut self, tube: usize) {
        self.uncover(tube, -1);
        self.tops[tube] += 1;
        self.mixed += 1;
        let run = self.top(tube);
        self.add_excess(run.colour, -self.room(run));
    }
}

/// Whether there is a mixed tube but no run can ever be lifted.
pub(super) fn is_stuck(layers: &Layers) -> bool {
    let surface = Surface::<{ crate::MAX_TUBES }>::new(layers, 0);
    surface.mixed > 0 && surface.choices() == [0, 0]
}

pub(super) enum Decision {
    /// The tubes whose top runs are to be lifted, in order.
    Lift(Vec<usize>),
    SolvedOtherwise,
    Unsolvable,
}

/// Decides the puzzle with `extra_tubes` more empty ones. A bad early choice can hold a depth-first
/// search for ages, so now and then `other_way` is told how many states have been seen, and may
/// find a solution first.
pub(super) fn decide<const N: usize>(
    layers: &Layers,
    extra_tubes: usize,
    meter: &mut Meter,
    mut other_way: impl FnMut(usize, &mut Meter) -> Result<bool, Stop>,
) -> Result<Decision, Stop> {
    let mut surface = Surface::<N>::new(layers, extra_tubes);
    let mut seen = Table::new(meter);
    let mut untried = surface.choices();
    let mut hopeless = 0;
    // Each lift so far, with the choices that were left beside it and those that are hopeless if it
    // fails.
    let mut trail = Vec::new();
    while surface.mixed > 0 {
        if let Some(price) = untried.iter().position(|&tubes| tubes != 0) {
            let tube = untried[price].trailing_zeros() as usize;
            untried[price] ^= 1 << tube;
            let lifted = surface.top(tube).colour;
            surface.lift(tube);
            trail.push((tube, untried, hopeless | u128::from(price == 0) << tube));
            if seen.insert(surface.hash, surface.tops, ())?.1 {
                meter.spend(1)?;
                let states = seen.entries().len();
                if states >= 1024
                    && states.is_power_of_two()
                    && states.ilog2() % 2 == 0
                    && other_way(states, meter)?
                {
                    return Ok(Decision::SolvedOtherwise);
                }
                hopeless = surface.untouched(hopeless, [lifted, surface.top(tube).colour]);
                untried = surface.choices().map(|tubes| tubes & !hopeless);
                continue;
            }
        }
        let Some((tube, beside, failed)) = trail.pop() else {
            return Ok(Decision::Unsolvable);
        };
        surface.put_back(tube);
        (untried, hopeless) = (beside, failed);
    }
    Ok(Decision::Lift(
        trail.into_iter().map(|(tube, ..)| tube).collect(),
    ))
}

/// Tubes being sorted by a lifting order.
struct Sorting {
    tubes: Vec<Vec<Run>>,
    height: u8,
    water: bool,
    moves: Vec<Move>,
}

impl Sorting {
    fn room(&self, tube: usize) -> u8 {
        self.height
            - self.tubes[tube]
                .last()
                .map_or(0, |run| run.base + run.length)
    }

    /// The other tubes that show the colour of `from` and have room.
    fn takers(&self, from: usize) -> impl Iterator<Item = usize> {
        let colour = move |tube: usize| self.tubes[tube].last().map(|run| run.colour);
        (0..self.tubes.len())
            .filter(move |&to| to != from && colour(to) == colour(from) && self.room(to) > 0)
    }

    /// Pours from `from` onto the best taker, an unmixed one if there is one, or else into `empty`.
    fn pour(&mut self, from: usize, empty: Option<usize>) -> Option<()> {
        let to = self
            .takers(from)
            .min_by_key(|&to| (self.tubes[to].len(), self.room(to)))
            .or(empty)?;
        let run = self.tubes[from].pop()?;
        let balls = run.length.min(self.room(to));
        self.tubes[from].extend((balls < run.length).then_some(Run {
            length: run.length - balls,
            ..run
        }));
        match self.tubes[to].last_mut() {
            Some(top) => top.length += balls,
            None => self.tubes[to].push(Run {
                base: 0,
                length: balls,
                ..run
            }),
        }
        let step = Move {
            from: from + 1,
            to: to + 1,
        };
        self.moves.extend(std::iter::repeat_n(
            step,
            if self.water { 1 } else { balls.into() },
        ));
        Some(())
    }

    /// Empties the smallest one-colour tube that can be poured off.
    fn free_a_tube(&mut self) -> Option<()> {
        let fits = |&tube: &usize| match self.tubes[tube][..] {
            [run] => {
                self.takers(tube)
                    .map(|to| u32::from(self.room(to)))
                    .sum::<u32>()
                    >= run.length.into()
            }
            _ => false,
        };
        let tube = (0..self.tubes.len())
            .filter(fits)
            .max_by_key(|&tube| self.room(tube))?;
        while !self.tubes[tube].is_empty() {
            self.pour(tube, None)?;
        }
        Some(())
    }
}

fn lifted(layers: &Layers, order: &[usize]) -> Option<Sorting> {
    let mut sorting = Sorting {
        tubes: layers.tubes.clone(),
        height: layers.height,
        water: layers.water,
        moves: Vec::new(),
    };
    for &tube in order {
        let runs = sorting.tubes[tube].len();
        while sorting.tubes[tube].len() == runs {
            let empty = sorting.tubes.iter().position(Vec::is_empty);
            sorting
                .pour(tube, empty)
                .or_else(|| sorting.free_a_tube())?;
        }
    }
    Some(sorting)
}

/// The moves that lift these tubes' top runs in turn.
pub(crate) fn moves_to_lift(layers: &Layers, order: &[usize]) -> Option<Vec<Move>> {
    Some(lifted(layers, order)?.moves)
}

/// The moves that carry out a lifting order to the end, and pour like colours together.
pub(super) fn moves_for(layers: &Layers, order: &[usize]) -> Option<Vec<Move>> {
    let mut sorting = lifted(layers, order)?;
    while sorting.free_a_tube().is_some() {}
    Some(sorting.moves)
}
