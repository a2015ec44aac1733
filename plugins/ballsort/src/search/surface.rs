//! A surface is the set of runs that have been uncovered. The surface alone decides whether a
//! position can be won.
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

use puzzlepipe_search::mix;

use super::layers::{Layers, Run};
use super::tube_set::TubeSet;
use crate::MAX_TUBES;

/// The number of each tube's top run, in as few bits as it needs.
pub(super) type Key<const WORDS: usize> = [u64; WORDS];

/// Enough for 64 tubes of four balls.
pub(super) const FEW_WORDS: usize = 2;
/// Enough for any puzzle: a word has room for twelve tubes.
pub(super) const ALL_WORDS: usize = MAX_TUBES.div_ceil(12);

#[inline(always)]
pub(super) fn hash<const WORDS: usize>(key: &Key<WORDS>) -> u64 {
    let pairs = key.chunks(2);
    pairs.fold(0, |hash, pair| mix(hash ^ pair[0], pair[pair.len() - 1]))
}

/// Where a tube's number lies in a key.
#[derive(Clone, Copy, Default)]
pub(super) struct Field {
    pub word: u8,
    pub shift: u8,
}

/// The fields of all tubes, and how many words they fill.
pub(super) fn fields(layers: &Layers) -> ([Field; MAX_TUBES], usize) {
    let mut fields = [Field::default(); _];
    let (mut word, mut used) = (0, 0);
    for (field, runs) in fields.iter_mut().zip(&layers.tubes) {
        let bits = runs.len().next_power_of_two().ilog2() as u8;
        if used + bits > 64 {
            (word, used) = (word + 1, 0);
        }
        *field = Field {
            word,
            shift: used % 64,
        };
        used += bits;
    }
    (fields, usize::from(word) + 1)
}

/// Whether a `u64` and [`FEW_WORDS`] hold the puzzle's surfaces.
pub(super) fn is_small(layers: &Layers) -> bool {
    layers.tubes.len() <= 64 && fields(layers).1 <= FEW_WORDS
}

#[derive(Clone, Copy, Default)]
struct Colour<T> {
    /// The mixed tubes that have this colour on top.
    shown: T,
    /// The colour's uncovered balls minus the room for them on mixed tubes.
    excess: i16,
    /// The most that uncovering the colour's other runs can lower `excess`.
    relief: i16,
}

/// The lifts that are worth trying.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Lifts<T> {
    /// The lifts that need no new tube. `dear` has the lifts that need one.
    pub free: T,
    pub dear: T,
}

pub(super) struct Surface<T, const WORDS: usize> {
    runs: Vec<[Run; 32]>,
    height: u8,
    fields: [Field; MAX_TUBES],
    /// The tube that each bit of a key belongs to.
    owners: [[u8; 64]; WORDS],
    /// For each tube the number of its top run; 0 once it is unmixed.
    tops: [u8; MAX_TUBES],
    key: Key<WORDS>,
    colours: [Colour<T>; 128],
    /// The unmixed tubes minus the colours that need one.
    spare: i32,
    mixed: T,
    /// The mixed tubes whose lift needs no new tube. `harmless` has those of them whose lift can't
    /// hurt.
    free: T,
    harmless: T,
}

impl<T: TubeSet, const WORDS: usize> Surface<T, WORDS> {
    /// The starting surface, with `extra_tubes` more empty tubes. The puzzle's [`fields`] must fit
    /// the key.
    pub fn new(layers: &Layers, extra_tubes: usize) -> Self {
        let padded =
            |runs: &Vec<Run>| std::array::from_fn(|at| runs.get(at).copied().unwrap_or_default());
        let mut surface = Self {
            runs: layers.tubes.iter().map(padded).collect(),
            height: layers.height,
            fields: fields(layers).0,
            owners: [[0; _]; _],
            tops: [0; _],
            key: [0; _],
            colours: [Colour::default(); _],
            spare: extra_tubes as i32,
            mixed: T::NONE,
            free: T::NONE,
            harmless: T::NONE,
        };
        for (tube, runs) in layers.tubes.iter().enumerate() {
            for &run in runs.iter().skip(1) {
                surface.colour(run).relief += surface.room(run) - i16::from(run.length);
            }
            if runs.len() > 1 {
                let Field { word, shift } = surface.fields[tube];
                surface.owners[usize::from(word)][shift.into()..].fill(tube as u8);
                surface.set_top(tube, runs.len() as u8 - 1);
            }
            match runs.last() {
                Some(_) => surface.uncover(tube, 1),
                None => surface.spare += 1,
            }
        }
        for colour in 0..128 {
            surface.reprice(colour);
        }
        surface
    }

    pub fn key(&self) -> Key<WORDS> {
        self.key
    }

    /// The key that a lift would give.
    #[inline(always)]
    pub fn key_after(&self, tube: usize) -> Key<WORDS> {
        let Field { word, shift } = self.fields[tube % MAX_TUBES];
        let mut key = self.key;
        key[usize::from(word) % WORDS] -= 1 << shift;
        key
    }

    /// The tubes that no colour needs.
    pub fn spare(&self) -> i32 {
        self.spare
    }

    pub fn mixed(&self) -> T {
        self.mixed
    }

    /// A heuristic measure of how free the surface is, for ranking in a beam search.
    pub fn promise(&self) -> i32 {
        8 * self.spare - 2 * self.mixed.count() + self.free.count()
    }

    /// The tubes that show the same colour as `tube`.
    #[inline(always)]
    pub fn alike(&self, tube: usize) -> T {
        self.colours[usize::from(self.top(tube).colour % 128)].shown
    }

    #[inline(always)]
    pub fn lifts(&self) -> Lifts<T> {
        if let Some(tube) = self.harmless.first() {
            return Lifts {
                free: T::only(tube),
                dear: T::NONE,
            };
        }
        Lifts {
            free: self.free,
            dear: if self.spare > 0 {
                self.mixed & !self.free
            } else {
                T::NONE
            },
        }
    }

    #[inline(always)]
    pub fn lift(&mut self, tube: usize) {
        let run = self.top(tube);
        self.add_excess(run, self.room(run));
        self.set_shown(tube, false);
        self.set_top(tube, self.tops[tube % MAX_TUBES] - 1);
        self.uncover(tube, 1);
        self.reprice(run.colour);
        self.reprice(self.top(tube).colour);
    }

    #[inline(always)]
    pub fn put_back(&mut self, tube: usize) {
        let covered = self.top(tube);
        self.uncover(tube, -1);
        self.set_top(tube, self.tops[tube % MAX_TUBES] + 1);
        self.set_shown(tube, true);
        let run = self.top(tube);
        self.add_excess(run, -self.room(run));
        self.reprice(run.colour);
        self.reprice(covered.colour);
    }

    /// Whether a lift that takes the last spare tube never gets one back, and so is a dead end. Lifts
    /// that are free already are left out until their colour is uncovered again.
    ///
    /// Until a tube comes back, only free lifts follow. This makes them all as if they lost no room,
    /// which uncovers at least what any choice of them would. A tube can then come back only if a
    /// colour is relieved of its own, or a tube is cleared and the colour at its bottom does not
    /// newly need one.
    #[inline(always)]
    pub fn is_futile(&self, first: usize) -> bool {
        let mut tops = self.tops;
        let top = |tops: &[u8; MAX_TUBES], tube: usize| {
            self.runs[tube][usize::from(tops[tube % MAX_TUBES] % 32)]
        };
        let taken = self.top(first);
        // By colour: how much its excess has changed, and whether it has a tube that it lacked.
        let mut changes = [0_i16; 128];
        let mut has_new_tube = [false; 128];
        changes[usize::from(taken.colour % 128)] = self.room(taken);
        has_new_tube[usize::from(taken.colour % 128)] = true;
        let mut due = self.alike(first);
        let mut dug = T::NONE;
        let mut cleared = T::NONE;
        while let Some(tube) = due.first() {
            due = due.without_first();
            dug |= T::only(tube);
            tops[tube % MAX_TUBES] -= 1;
            let run = top(&tops, tube);
            let colour = usize::from(run.colour % 128);
            let before = self.colours[colour];
            let mut has_tube = before.excess > 0 || has_new_tube[colour];
            changes[colour] += i16::from(run.length);
            if run.base > 0 {
                changes[colour] -= self.room(run);
            } else if has_tube {
                return false;
            } else {
                cleared |= T::only(tube);
                (has_tube, has_new_tube[colour]) = (true, true);
            }
            let excess = before.excess + changes[colour];
            if has_tube && excess <= 0 {
                return false;
            }
            for other in (before.shown & !dug | dug & !cleared).each() {
                let shown = top(&tops, other);
                let is_free = has_tube || excess + self.room(shown) <= 0;
                due |= T::only_if(other, shown.colour == run.colour && is_free);
            }
        }
        cleared != self.mixed
    }

    /// Changes to the surface with this key, whether or not lifts lead there.
    pub fn move_to(&mut self, key: &Key<WORDS>) {
        for (word, &wanted) in key.iter().enumerate() {
            while self.key[word] != wanted {
                // The highest field that differs decides which word is the greater.
                let bit = (self.key[word] ^ wanted).ilog2();
                let tube = self.owners[word][bit as usize].into();
                if self.key[word] > wanted {
                    self.lift(tube);
                } else {
                    self.put_back(tube);
                }
            }
        }
    }

    #[inline(always)]
    fn top(&self, tube: usize) -> Run {
        self.runs[tube][usize::from(self.tops[tube % MAX_TUBES] % 32)]
    }

    #[inline(always)]
    fn room(&self, run: Run) -> i16 {
        (self.height - run.base).into()
    }

    #[inline(always)]
    fn colour(&mut self, run: Run) -> &mut Colour<T> {
        &mut self.colours[usize::from(run.colour % 128)]
    }

    #[inline(always)]
    fn set_top(&mut self, tube: usize, top: u8) {
        let Field { word, shift } = self.fields[tube % MAX_TUBES];
        let old = std::mem::replace(&mut self.tops[tube % MAX_TUBES], top);
        self.key[usize::from(word) % WORDS] ^= u64::from(old ^ top) << shift;
    }

    #[inline(always)]
    fn set_shown(&mut self, tube: usize, is_shown: bool) {
        let others = !T::only(tube);
        let own = T::only_if(tube, is_shown);
        let colour = self.colour(self.top(tube));
        colour.shown = colour.shown & others | own;
        self.mixed = self.mixed & others | own;
        self.free &= others;
        self.harmless &= others;
    }

    #[inline(always)]
    fn add_excess(&mut self, run: Run, change: i16) {
        let before = self.colour(run).excess;
        self.colour(run).excess += change;
        self.spare += i32::from(before > 0) - i32::from(before + change > 0);
    }

    /// Counts the top run of `tube` as uncovered (`sign` 1), or takes that back (-1).
    #[inline(always)]
    fn uncover(&mut self, tube: usize, sign: i16) {
        let run = self.top(tube);
        let is_mixed = run.base > 0;
        let change = sign * (i16::from(run.length) - if is_mixed { self.room(run) } else { 0 });
        self.add_excess(run, change);
        self.colour(run).relief += if is_mixed { change } else { 0 };
        self.spare += if is_mixed { 0 } else { sign.into() };
        self.set_shown(tube, is_mixed && sign > 0);
    }

    /// Recomputes which lifts of a colour are free or harmless.
    #[inline(always)]
    fn reprice(&mut self, colour: u8) {
        let Colour {
            shown,
            excess,
            relief,
        } = self.colours[usize::from(colour % 128)];
        let mut free = if excess > 0 { shown } else { T::NONE };
        // With one tube that shows the colour, its lift always needs a tube.
        if excess <= 0 && shown.has_several() {
            for tube in shown.each() {
                free |= T::only_if(tube, excess + self.room(self.top(tube)) <= 0);
            }
        }
        self.free = self.free & !shown | free;
        self.harmless = self.harmless & !shown | if excess > relief { shown } else { T::NONE };
    }
}
