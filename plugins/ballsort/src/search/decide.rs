//! Whether any solution exists, by depth-first search over surfaces.
//!
//! A lift that has failed is not tried again below its siblings, as long as making it first would
//! have allowed all the same lifts. That holds while a tube is spare, since a lift takes at most
//! one tube. If the lift needed no tube, it also holds until the lift's colour is next lifted or
//! uncovered.

use multiversion::multiversion;
use puzzlepipe_api::{Meter, Stop};
use puzzlepipe_search::{Bounds, Origin, Space, Successor, Table, beam};

use super::layers::Layers;
use super::surface::{ALL_WORDS, FEW_WORDS, Key, Lifts, Surface, hash, is_small};
use super::tube_set::TubeSet;

/// Whether there is a mixed tube but no run can ever be lifted.
pub(super) fn is_stuck(layers: &Layers) -> bool {
    let surface = Surface::<u128, ALL_WORDS>::new(layers, 0);
    surface.mixed() != 0 && surface.lifts() == Lifts::default()
}

/// A surface on the current path of the depth-first search.
#[derive(Clone, Copy)]
struct Step<T> {
    /// The surface's entry in the table, if it has one.
    id: Option<u32>,
    /// The lift that led here.
    tube: usize,
    untried: Lifts<T>,
    failed: Failed<T>,
}

/// The lifts that are known to fail.
#[derive(Clone, Copy, Default)]
struct Failed<T> {
    while_spare: T,
    while_untouched: T,
}

#[derive(PartialEq)]
enum Descent {
    /// The search reached the goal, or a surface that an earlier descent did not prove dead.
    Alive,
    Dead,
    Paused,
}

pub(super) struct Decider<T, const WORDS: usize> {
    surface: Surface<T, WORDS>,
    /// Whether each surface that was met is known to be dead.
    is_dead: Table<Key<WORDS>, bool>,
    trail: Vec<Step<T>>,
    spent: usize,
}

impl<T: TubeSet, const WORDS: usize> Decider<T, WORDS> {
    pub fn new(layers: &Layers, extra_tubes: usize, meter: &Meter) -> Self {
        Self {
            surface: Surface::new(layers, extra_tubes),
            is_dead: Table::new(meter),
            trail: Vec::new(),
            spent: 0,
        }
    }

    /// How many surfaces have been visited.
    pub fn spent(&self) -> usize {
        self.spent
    }

    fn begin(&mut self, key: &Key<WORDS>) -> Result<(), Stop> {
        let (id, _) = self.is_dead.insert(hash(key), *key, false)?;
        self.surface.move_to(key);
        self.trail.clear();
        self.trail.push(Step {
            id: Some(id),
            tube: 0,
            untried: self.surface.lifts(),
            failed: Failed::default(),
        });
        Ok(())
    }

    /// Whether the surface with this key can be proved dead within `quota` more surfaces.
    #[inline(always)]
    pub fn refutes(&mut self, key: &Key<WORDS>, quota: usize) -> bool {
        match self.is_dead.find(hash(key), key) {
            Some(id) => self.is_dead[id].1,
            None => self.begin(key).and_then(|()| descend(self, quota)) == Ok(Descent::Dead),
        }
    }

    /// The tubes whose top runs must be lifted, in order, if there is a solution. The decider must
    /// be new.
    ///
    /// A bad early choice can trap a depth-first search for a long time, so it alternates with beam
    /// searches.
    pub fn decide(
        &mut self,
        layers: &Layers,
        extra_tubes: usize,
        meter: &mut Meter,
    ) -> Result<Option<Vec<usize>>, Stop> {
        const TURN: usize = 512;
        /// Wider beams were not seen to find anything that this width misses.
        const WIDEST_BEAM: usize = 256;
        self.begin(&self.surface.key())?;
        let mut next_beam = 2 * TURN;
        loop {
            let before = self.is_dead.entries().len();
            let descent = descend(self, TURN)?;
            // Only surfaces with a choice of lifts count against the budget. The others are forced
            // steps.
            let met = self.is_dead.entries().len() - before;
            meter.spend(1 + met as u64 / SURFACES_TO_A_STATE)?;
            match descent {
                Descent::Alive => {
                    return Ok(Some(self.trail[1..].iter().map(|step| step.tube).collect()));
                }
                Descent::Dead => return Ok(None),
                Descent::Paused if self.spent() < next_beam => continue,
                Descent::Paused => next_beam *= 4,
            }
            let mut surface = Surface::<T, WORDS>::new(layers, extra_tubes);
            if let Some(order) =
                surface.order_by_beam((self.spent() / 1024).min(WIDEST_BEAM), meter)?
            {
                return Ok(Some(order));
            }
        }
    }
}

/// How many surfaces count as one state of the budget. Deciding matters more than the length of a
/// solution, so the budget goes further here. Two in three puzzles with 52 colours and three empty
/// tubes need millions of surfaces.
const SURFACES_TO_A_STATE: u64 = 16;

/// Continues the search below the last step of the trail, for at most `quota` new surfaces.
#[multiversion(targets("x86_64+avx2+bmi1+bmi2+lzcnt+popcnt"))]
fn descend<T: TubeSet, const WORDS: usize>(
    decider: &mut Decider<T, WORDS>,
    mut quota: usize,
) -> Result<Descent, Stop> {
    let Decider {
        surface,
        is_dead,
        trail,
        spent,
    } = decider;
    while let Some(step) = trail.last_mut() {
        if !surface.mixed().any() {
            return Ok(Descent::Alive);
        }
        if quota == 0 {
            return Ok(Descent::Paused);
        }
        let Lifts { free, dear } = &mut step.untried;
        let Some(tube) = free.first().or(dear.first()) else {
            let Step { id, tube, .. } = *step;
            if let Some(id) = id {
                is_dead[id].1 = true;
            }
            trail.pop();
            if !trail.is_empty() {
                surface.put_back(tube);
            }
            continue;
        };
        let is_free = free.any();
        *free &= !T::only(tube);
        *dear &= !T::only(tube);
        let mut failed = step.failed;
        step.failed.while_spare |= T::only(tube);
        step.failed.while_untouched |= T::only_if(tube, is_free);
        let spare = surface.spare() - i32::from(!is_free);
        if spare == 0 {
            failed.while_spare = T::NONE;
            if !is_free && surface.is_futile(tube) {
                continue;
            }
        }
        quota -= 1;
        *spent += 1;
        failed.while_untouched &= !surface.alike(tube);
        surface.lift(tube);
        failed.while_untouched &= !surface.alike(tube);
        let hopeless = failed.while_spare | failed.while_untouched;
        let Lifts { free, dear } = surface.lifts();
        let mut step = Step {
            id: None,
            tube,
            untried: Lifts {
                free: free & !hopeless,
                dear: dear & !hopeless,
            },
            failed,
        };
        // Most surfaces offer no choice, and are searched faster than they are looked up.
        if (step.untried.free | step.untried.dear).has_several() {
            let key = surface.key();
            match is_dead.insert(hash(&key), key, false)? {
                (id, true) => step.id = Some(id),
                (id, false) if is_dead[id].1 => step.untried = Lifts::default(),
                _ => return Ok(Descent::Alive),
            }
        }
        trail.push(step);
    }
    Ok(Descent::Dead)
}

/// Decides the puzzle with `extra_tubes` more empty tubes; see [`Decider::decide`].
pub(super) fn decide(
    layers: &Layers,
    extra_tubes: usize,
    meter: &mut Meter,
) -> Result<Option<Vec<usize>>, Stop> {
    if is_small(layers) {
        Decider::<u64, FEW_WORDS>::new(layers, extra_tubes, meter).decide(
            layers,
            extra_tubes,
            meter,
        )
    } else {
        Decider::<u128, ALL_WORDS>::new(layers, extra_tubes, meter).decide(
            layers,
            extra_tubes,
            meter,
        )
    }
}

impl<T: TubeSet, const WORDS: usize> Surface<T, WORDS> {
    fn successor(&self) -> Successor<Key<WORDS>> {
        Successor {
            state: self.key(),
            cost: 0,
            bound: (0x4000 - self.promise()) as u16,
        }
    }

    fn order_by_beam(
        &mut self,
        width: usize,
        meter: &mut Meter,
    ) -> Result<Option<Vec<usize>>, Stop> {
        let root = self.successor();
        let Some(path) = beam(self, root, width, Bounds::INFINITE, meter)? else {
            return Ok(None);
        };
        let lift_between = |pair: &[Key<WORDS>]| {
            self.move_to(&pair[0]);
            self.mixed()
                .each()
                .find(|&tube| self.key_after(tube) == pair[1])
        };
        Ok(path.windows(2).map(lift_between).collect())
    }
}

/// This space is only for beam searches. Each step is one lift, and the "bound" is a ranking and
/// not a true bound.
impl<T: TubeSet, const WORDS: usize> Space for Surface<T, WORDS> {
    type State = Key<WORDS>;

    fn hash(key: &Key<WORDS>) -> u64 {
        hash(key)
    }

    fn is_goal(&self, key: &Key<WORDS>) -> bool {
        *key == [0; WORDS]
    }

    fn expand(
        &mut self,
        key: &Key<WORDS>,
        _: Origin<Key<WORDS>>,
        out: &mut Vec<Successor<Key<WORDS>>>,
    ) {
        self.move_to(key);
        let Lifts { free, dear } = self.lifts();
        for tube in (free | dear).each() {
            self.lift(tube);
            out.push(self.successor());
            self.put_back(tube);
        }
    }
}
