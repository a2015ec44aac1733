//! An A* search that can be paused. Its open list has a stack for each estimate.

use puzzlepipe_api::{Meter, Stop};

use crate::visit::{Visit, path_to};
use crate::{Bounds, LeasedVec, Origin, Space, Successor, Table};

/// States are taken this many at a time, so that their cache misses overlap.
const BATCH: usize = 8;

/// An A* search. Bounds need only be admissible: a state reached again more cheaply is expanded
/// again.
///
/// A state is looked up in the table only when it is about to be expanded. About half of the states
/// never are, and so cost no cache miss.
pub struct AStar<S: Space> {
    expanded: Table<S::State, Visit>,
    /// The open states, by their estimate of a whole solution.
    open: Vec<LeasedVec<(S::State, Visit)>>,
    estimate: usize,
    exhausted: bool,
}

impl<S: Space> AStar<S> {
    /// A search from `root`, whose cost is that of the moves already made.
    pub fn new(root: Successor<S::State>, meter: &Meter) -> Result<Self, Stop> {
        let estimate = usize::from(root.cost) + usize::from(root.bound);
        let mut search = Self {
            expanded: Table::new(meter),
            open: Vec::new(),
            estimate,
            exhausted: false,
        };
        search.push(
            root.state,
            Visit {
                parent: 0,
                cost: root.cost,
                bound: root.bound,
            },
            meter,
        )?;
        Ok(search)
    }

    /// A lower bound on the length of a solution. It covers only solutions that are shorter than
    /// every `upper` given to [`AStar::run`].
    pub fn lower_bound(&self) -> u32 {
        if self.exhausted {
            Bounds::INFINITE
        } else {
            self.estimate as u32
        }
    }

    /// Continues the search for a shortest path that costs less than `upper`, for about `quota`
    /// more states.
    ///
    /// If no path is returned, [`AStar::lower_bound`] shows whether the search has paused or has
    /// proved that there is none. After an error, no other method may be called.
    pub fn run(
        &mut self,
        space: &mut S,
        upper: u32,
        quota: u64,
        meter: &mut Meter,
    ) -> Result<Option<Vec<S::State>>, Stop> {
        let pause_at = meter.spent().saturating_add(quota);
        let mut successors = Vec::new();
        let mut batch = Vec::with_capacity(BATCH);
        while meter.spent() < pause_at {
            if self.estimate >= self.open.len().min(upper as usize) {
                self.exhausted = true;
                break;
            }
            let waiting = std::iter::from_fn(|| self.open[self.estimate].pop());
            batch.extend(
                waiting
                    .take(BATCH)
                    .map(|(state, visit)| (S::hash(&state), state, visit)),
            );
            if batch.is_empty() {
                self.open[self.estimate] = LeasedVec::new(meter);
                self.estimate += 1;
                if let Some(layer) = self.open.get_mut(self.estimate) {
                    // Expand the deepest states first, since in the last layer they are the nearest
                    // to a goal.
                    layer.sort_unstable_by_key(|(_, visit)| visit.cost);
                }
                meter.report(
                    self.estimate as u32,
                    (upper < Bounds::INFINITE).then_some(upper),
                );
            }
            for (hash, _, visit) in &batch {
                self.expanded.touch(*hash);
                self.expanded.touch_entry(visit.parent);
            }
            while let Some((hash, state, visit)) = batch.pop() {
                let (id, new) = self.expanded.insert(hash, state, visit)?;
                if !new && self.expanded[id].1.cost <= visit.cost {
                    continue;
                }
                self.expanded[id].1 = visit;
                if space.is_goal(&state) {
                    return Ok(Some(path_to(&self.expanded, id)));
                }
                meter.spend(1)?;
                successors.clear();
                let parent = (id != 0).then(|| &self.expanded[visit.parent].0);
                let room = upper.saturating_sub(visit.cost.into());
                space.expand(
                    &state,
                    Origin {
                        parent,
                        bound: visit.bound,
                        room,
                    },
                    &mut successors,
                );
                for next in &successors {
                    let cost = u32::from(visit.cost) + u32::from(next.cost);
                    if cost + u32::from(next.bound) < upper {
                        self.push(
                            next.state,
                            Visit {
                                parent: id,
                                cost: cost as u16,
                                bound: next.bound,
                            },
                            meter,
                        )?;
                    }
                }
            }
        }
        Ok(None)
    }

    #[inline(always)]
    fn push(&mut self, state: S::State, visit: Visit, meter: &Meter) -> Result<(), Stop> {
        // The parent's estimate holds for every path through it.
        let estimate = self
            .estimate
            .max(usize::from(visit.cost) + usize::from(visit.bound));
        if estimate >= self.open.len() {
            self.open
                .resize_with(estimate + 1, || LeasedVec::new(meter));
        }
        self.open[estimate].push((state, visit))
    }
}
