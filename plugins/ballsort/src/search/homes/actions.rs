//! The actions of the search for the fewest moves, and the positions that they lead to.

use super::{Homes, Top};
use crate::search::slot::{
    EMPTY, FREED, HOME, KIND, MIXED, SPARE, Slot, State, UNDECIDED, balls, middle, slot,
};
use crate::search::tube_set::TubeSet;

#[derive(Clone, Copy)]
pub(super) enum Action {
    /// Moves `count` balls.
    Pour {
        from: u8,
        to: u8,
        count: u8,
    },
    /// Moves `count` balls to the first target, and the rest of the run to the second.
    Split {
        from: u8,
        to: [u8; 2],
        count: u8,
    },
    /// Makes this empty or undecided tube the home of a colour.
    Settle(usize, u8),
    KeepSpare(usize),
}

/// The tube that is each colour's home.
type Addresses = [u8; 128];
const HOMELESS: u8 = u8::MAX;

impl<const N: usize> Homes<N> {
    #[inline(always)]
    fn top(&self, tube: usize, slot: Slot) -> Top {
        self.tops[tube][usize::from(middle(slot) & 31)]
    }

    /// The colour on top of a tube that holds something, and the length of its run.
    #[inline(always)]
    pub(super) fn showing(&self, tube: usize, slot: Slot) -> (u8, u8) {
        let top = self.top(tube, slot);
        if slot >= MIXED {
            (top.colour, balls(slot) - top.base)
        } else {
            (middle(slot), balls(slot))
        }
    }

    /// Takes `count` balls of the top run.
    #[inline(always)]
    fn take(&self, state: &mut State<N>, tube: usize, count: u8) {
        let left = state[tube] - Slot::from(count);
        let top = self.top(tube, left);
        state[tube] = match left >= MIXED {
            true if balls(left) > top.base => left,
            true if middle(left) > 1 => left - slot(EMPTY, 1, 0),
            true => slot(UNDECIDED, top.bottom, top.base),
            false if balls(left) > 0 => left,
            false => EMPTY,
        };
    }

    #[inline(always)]
    fn pour(
        &self,
        state: &mut State<N>,
        from: usize,
        to: usize,
        count: u8,
        moved: &mut impl FnMut(usize, usize, u8),
    ) {
        let colour = self.showing(from, state[from]).0;
        state[to] = state[to].max(slot(SPARE, colour, 0)) + Slot::from(count);
        moved(from, to, if self.water { 1 } else { count });
        self.take(state, from, count);
        if state[from] == EMPTY && !self.water {
            state[from] = FREED;
        }
    }

    /// Moves the top run of `tube` to its colour's home, and repeats that while the top colour has
    /// a home.
    #[inline(always)]
    fn drain(
        &self,
        state: &mut State<N>,
        tube: usize,
        homes: &Addresses,
        moved: &mut impl FnMut(usize, usize, u8),
    ) {
        while balls(state[tube]) > 0 {
            let (colour, run) = self.showing(tube, state[tube]);
            let home = homes[usize::from(colour & 127)];
            if home == HOMELESS {
                break;
            }
            moved(tube, home.into(), if self.water { 1 } else { run });
            self.take(state, tube, run);
        }
    }

    /// Carries out `action`. Calls `moved` with the source, the target and the number of moves of
    /// each step.
    #[inline(always)]
    pub(super) fn apply(
        &self,
        mut state: State<N>,
        action: Action,
        homes: &Addresses,
        mut moved: impl FnMut(usize, usize, u8),
    ) -> State<N> {
        match action {
            Action::Pour { from, to, count } => {
                self.pour(&mut state, from.into(), to.into(), count, &mut moved);
                self.drain(&mut state, from.into(), homes, &mut moved);
            }
            Action::Split { from, to, count } => {
                let from = usize::from(from);
                let rest = self.showing(from, state[from]).1 - count;
                self.pour(&mut state, from, to[0].into(), count, &mut moved);
                self.pour(&mut state, from, to[1].into(), rest, &mut moved);
                self.drain(&mut state, from, homes, &mut moved);
            }
            Action::Settle(tube, colour) => {
                let mut homes = *homes;
                homes[usize::from(colour)] = tube as u8;
                state[tube] = slot(HOME, colour, 0);
                for tube in 0..self.tubes {
                    self.drain(&mut state, tube, &homes, &mut moved);
                }
            }
            Action::KeepSpare(tube) => state[tube] = state[tube] & !KIND | SPARE,
        }
        state
    }

    /// Lists the actions from `state` in `actions`, and returns each colour's home.
    #[inline(always)]
    pub(super) fn list(&self, state: &State<N>, actions: &mut Vec<Action>) -> Addresses {
        let mut homes = [HOMELESS; _];
        // Tubes that show one colour are chained together through `earlier`.
        let (mut latest, mut earlier) = ([HOMELESS; 128], [HOMELESS; N]);
        let (mut empty, mut undecided, mut has_spare) = (None, None::<usize>, [false; 128]);
        // Without an empty tube, only those that show the same colour as another can be poured.
        let (mut showing, mut matched) = (0_u128, 0_u128);
        for (tube, &slot) in state[..self.tubes].iter().enumerate() {
            match slot & KIND {
                EMPTY => empty = Some(tube),
                HOME => homes[usize::from(middle(slot))] = tube as u8,
                // The choice must not depend on the order of the tubes.
                UNDECIDED => {
                    undecided = undecided
                        .filter(|&other| state[other] < slot)
                        .or(Some(tube))
                }
                kind => {
                    let colour = usize::from(self.showing(tube, slot).0 & 127);
                    earlier[tube] = std::mem::replace(&mut latest[colour], tube as u8);
                    has_spare[colour] |= kind == SPARE;
                    showing |= 1 << tube;
                    if earlier[tube] != HOMELESS {
                        matched |= 1 << tube | 1 << earlier[tube];
                    }
                }
            }
        }
        actions.clear();
        if let Some(tube) = undecided {
            actions.extend((balls(state[tube]) < self.height).then_some(Action::KeepSpare(tube)));
            actions.push(Action::Settle(tube, middle(state[tube])));
            return homes;
        }
        let is_freed = empty.is_some_and(|tube| state[tube] == FREED);
        let mut targets = [0; N];
        let sources = if empty.is_some() { showing } else { matched };
        for from in sources.each() {
            let is_mixed = state[from] >= MIXED;
            if !(is_mixed || self.water || empty.is_none()) {
                continue;
            }
            let colour = self.showing(from, state[from]).0;
            let mut count = 0;
            let mut other = latest[usize::from(colour & 127)];
            if let Some(empty) = empty.filter(|_| is_mixed) {
                let has_spare = has_spare[usize::from(colour & 127)];
                if !has_spare && earlier[from] == HOMELESS {
                    actions.push(Action::Settle(empty, colour));
                }
                if has_spare && is_freed {
                    continue;
                }
                targets[0] = empty as u8;
                count = usize::from(self.water || !has_spare);
            }
            while other != HOMELESS {
                targets[count] = other;
                count += usize::from(
                    usize::from(other) != from && balls(state[usize::from(other)]) < self.height,
                );
                other = earlier[usize::from(other)];
            }
            let firsts = if is_freed { 1 } else { count };
            self.list_pours(state, from, &targets[..count], firsts, actions);
        }
        homes
    }

    /// Lists the pours from `from` to `targets` that use one of the first `firsts` targets.
    #[inline(always)]
    fn list_pours(
        &self,
        state: &State<N>,
        from: usize,
        targets: &[u8],
        firsts: usize,
        actions: &mut Vec<Action>,
    ) {
        let run = self.showing(from, state[from]).1;
        let from = from as u8;
        let room = |tube: u8| self.height - balls(state[usize::from(tube)]);
        for (index, &to) in targets.iter().enumerate().take(firsts) {
            if self.water {
                actions.push(Action::Pour {
                    from,
                    to,
                    count: run.min(room(to)),
                });
            } else if run > 2 && targets.len() > 2 {
                // There can be very many ways to spread this run, so it is moved ball by ball.
                actions.push(Action::Pour { from, to, count: 1 });
            } else {
                if run <= room(to) {
                    actions.push(Action::Pour {
                        from,
                        to,
                        count: run,
                    });
                }
                for &second in &targets[index + 1..] {
                    for count in run.saturating_sub(room(second)).max(1)..run.min(room(to) + 1) {
                        actions.push(Action::Split {
                            from,
                            to: [to, second],
                            count,
                        });
                    }
                }
            }
        }
    }
}
