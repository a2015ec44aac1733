//! Play-outs: playing a puzzle to its end by a heuristic that sees only the uncovered balls, as a
//! player does.
//!
//! Whether a puzzle can be won depends only on which runs have been uncovered; `search::surface`
//! says why. So a play is a list of lifts, and never has to place a ball.

use crate::search::layers::{Layers, Run};

/// A play that has tried this many lifts for each run of the puzzle counts as lost.
const LIFTS_FOR_A_RUN: usize = 4;

/// Which runs have been uncovered in a play-out.
#[derive(Clone)]
pub(super) struct Surface {
    /// For each tube, the place of its top run; 0 once it is unmixed.
    pub tops: Vec<u8>,
    /// For each tube, the colour of its top run.
    shown: Vec<u8>,
    /// For each colour, its uncovered balls minus the room for them on mixed tubes. The colour
    /// needs a tube of its own if this is positive.
    excess: Vec<i32>,
    /// For each colour, its balls that are still hidden.
    lacking: Vec<u32>,
    /// The number of balls that are still hidden.
    pub hidden: u32,
    /// The unmixed tubes minus the colours that need one.
    spare: i32,
}

/// A puzzle whose top balls are all known.
pub(super) struct Puzzle<'a> {
    pub layers: &'a Layers,
    /// The colour that marks a hidden ball.
    pub mark: u8,
}

/// The colours of the hidden balls in one play, by tube and run.
pub(super) type Deal = Vec<Vec<u8>>;

/// The weights of the heuristic, in units of one spare tube. They were tuned on shuffles of 9
/// colours and height 4.
const FOR_A_RUN_BELOW: f32 = -0.22;
const FOR_A_HOME: f32 = 0.4;
const FOR_A_TUBE_ALIKE: f32 = 0.8;
const FOR_A_BALL_TO_HOUSE: f32 = 0.28;

impl Surface {
    fn add_excess(&mut self, colour: u8, change: i32) {
        let excess = &mut self.excess[usize::from(colour)];
        self.spare += i32::from(*excess > 0) - i32::from(*excess + change > 0);
        *excess += change;
    }

    fn copy_from(&mut self, other: &Self) {
        self.tops.copy_from_slice(&other.tops);
        self.shown.copy_from_slice(&other.shown);
        self.excess.copy_from_slice(&other.excess);
        self.lacking.copy_from_slice(&other.lacking);
        self.hidden = other.hidden;
        self.spare = other.spare;
    }
}

impl Puzzle<'_> {
    fn run(&self, tube: usize, place: u8) -> Run {
        self.layers.tubes[tube][usize::from(place)]
    }

    fn room(&self, run: Run) -> i32 {
        i32::from(self.layers.height - run.base)
    }

    /// What uncovering a run adds to the excess of its colour.
    fn weight(&self, run: Run) -> i32 {
        i32::from(run.length) - if run.base == 0 { 0 } else { self.room(run) }
    }

    pub fn start(&self, lacking: &[usize]) -> Surface {
        let tubes = &self.layers.tubes;
        let mut surface = Surface {
            tops: tubes
                .iter()
                .map(|runs| runs.len().saturating_sub(1) as u8)
                .collect(),
            shown: tubes
                .iter()
                .map(|runs| runs.last().map_or(0, |top| top.colour))
                .collect(),
            excess: vec![0; lacking.len()],
            lacking: lacking.iter().map(|&balls| balls as u32).collect(),
            hidden: lacking.iter().sum::<usize>() as u32,
            spare: tubes.iter().filter(|runs| runs.len() <= 1).count() as i32,
        };
        for &top in tubes.iter().filter_map(|runs| runs.last()) {
            surface.add_excess(top.colour, self.weight(top));
        }
        surface
    }

    /// Whether lifting the top run of `tube` makes its colour need a tube; `None` if it can't be
    /// lifted.
    pub fn price(&self, surface: &Surface, tube: usize) -> Option<bool> {
        let top = Some(surface.tops[tube]).filter(|&top| top > 0)?;
        let excess = surface.excess[usize::from(surface.shown[tube])];
        let needs_a_tube = excess <= 0 && excess + self.room(self.run(tube, top)) > 0;
        (!needs_a_tube || surface.spare > 0).then_some(needs_a_tube)
    }

    /// The run below the top one of a mixed tube.
    pub fn below(&self, surface: &Surface, tube: usize) -> Run {
        self.run(tube, surface.tops[tube] - 1)
    }

    /// Lifts the top run of `tube`, which shows `colour` below it.
    pub fn lift(&self, surface: &mut Surface, tube: usize, colour: u8) {
        let below = self.below(surface, tube);
        surface.add_excess(
            surface.shown[tube],
            self.room(self.run(tube, surface.tops[tube])),
        );
        surface.tops[tube] -= 1;
        surface.shown[tube] = colour;
        surface.add_excess(colour, self.weight(below));
        surface.spare += i32::from(below.base == 0);
        if below.colour == self.mark {
            surface.lacking[usize::from(colour)] -= 1;
            surface.hidden -= 1;
        }
    }

    /// Undoes the lift of a run of `colour` that lay on a known run.
    fn put_back(&self, surface: &mut Surface, tube: usize, colour: u8) {
        let top = self.run(tube, surface.tops[tube]);
        surface.spare -= i32::from(top.base == 0);
        surface.add_excess(top.colour, -self.weight(top));
        surface.tops[tube] += 1;
        surface.shown[tube] = colour;
        surface.add_excess(colour, -self.room(self.run(tube, surface.tops[tube])));
    }

    /// The heuristic value of a lift: the spare tubes that it is expected to gain, and how near it
    /// comes to the bottom of its tube. A spare tube is best used for a colour that is on top of
    /// many tubes.
    fn merit(&self, surface: &Surface, tube: usize, needs_a_tube: bool) -> f32 {
        let lifted = usize::from(surface.shown[tube]);
        let room = self.room(self.run(tube, surface.tops[tube]));
        let below = self.below(surface, tube);
        let weight = self.weight(below);
        let gain = |colour: usize| {
            let excess = surface.excess[colour] + if colour == lifted { room } else { 0 };
            i32::from(excess > 0) - i32::from(excess + weight > 0)
        };
        let expected = if below.colour == self.mark {
            let gains = surface
                .lacking
                .iter()
                .enumerate()
                .map(|(colour, &balls)| balls as i32 * gain(colour));
            gains.sum::<i32>() as f32 / surface.hidden as f32
        } else {
            gain(below.colour.into()) as f32
        };
        let freed = f32::from(u8::from(below.base == 0));
        let merit = expected + freed + FOR_A_RUN_BELOW * f32::from(surface.tops[tube]);
        let excess = surface.excess[lifted];
        if !needs_a_tube {
            return if excess > 0 {
                merit + FOR_A_HOME
            } else {
                merit
            };
        }
        let is_alike = |(shown, top): &(&u8, &u8)| usize::from(**shown) == lifted && **top > 0;
        let alike = surface
            .shown
            .iter()
            .zip(&surface.tops)
            .filter(is_alike)
            .count();
        merit - 1.0 + FOR_A_TUBE_ALIKE * alike as f32 + FOR_A_BALL_TO_HOUSE * (excess + room) as f32
    }

    /// Plays to the end, and returns whether the puzzle is won. Returns `None` if play gets stuck
    /// before the next hidden ball, which a player would have foreseen.
    fn play_on(&self, surface: &mut Surface, deal: &Deal, lifts: &mut usize) -> Option<bool> {
        let mut tried = 0_u128;
        loop {
            let untried = (0..surface.tops.len()).filter(|tube| tried >> tube & 1 == 0);
            let rated = untried.filter_map(|tube| {
                Some((self.merit(surface, tube, self.price(surface, tube)?), tube))
            });
            let Some((_, tube)) = rated.max_by(|a, b| a.0.total_cmp(&b.0)) else {
                return surface.tops.iter().all(|&top| top == 0).then_some(true);
            };
            let Some(left) = lifts.checked_sub(1) else {
                return Some(false);
            };
            *lifts = left;
            tried |= 1 << tube;
            let lifted = surface.shown[tube];
            let is_hidden = self.below(surface, tube).colour == self.mark;
            self.lift(
                surface,
                tube,
                deal[tube][usize::from(surface.tops[tube]) - 1],
            );
            match self.play_on(surface, deal, lifts) {
                None if !is_hidden => self.put_back(surface, tube, lifted),
                ending => return ending.or(Some(false)),
            }
        }
    }

    /// Uncovers the hidden ball below the top of `tube` in `from`, and returns whether the play-out
    /// from there wins. `surface` receives the final state.
    pub fn wins(&self, from: &Surface, tube: usize, deal: &Deal, surface: &mut Surface) -> bool {
        surface.copy_from(from);
        let mut lifts =
            LIFTS_FOR_A_RUN * from.tops.iter().map(|&top| usize::from(top)).sum::<usize>();
        self.lift(surface, tube, deal[tube][usize::from(from.tops[tube]) - 1]);
        self.play_on(surface, deal, &mut lifts) == Some(true)
    }
}
