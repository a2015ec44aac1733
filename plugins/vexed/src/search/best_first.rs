//! A* in batches.
//!
//! A board may come with an expected length, from a par or a stored solution. That length is
//! usually right, so nearly all the work is the proof that nothing is shorter. The proof needs
//! exactly the positions with a lower estimate, in any order. These are expanded in full batches,
//! and no others are generated.
//!
//! If no shorter solution is found, the limit is lifted and the positions are expanded again, the
//! deepest first, which soon finds a solution. A wrong length costs only time. A board with no
//! length starts without a limit.

use puzzlepipe_api::{Meter, Stop};
use puzzlepipe_search::{Bounds, LeasedVec, Successor};

use super::batch::{BATCH, Batch, Visit};
use super::bits::Bits;
use super::engine::State;
use super::grouping::group;
use super::seen::Seen;
use super::space::Guide;

/// An entry of the open list. It is stale if the position has since been reached more cheaply.
#[derive(Clone, Copy, Default)]
struct Ticket {
    id: u32,
    cost: u16,
}

pub(super) struct BestFirst<B, const P: usize> {
    /// The positions that have been reached. A visit's `from` is the number of its parent.
    seen: Seen<B, P>,
    /// The open list, indexed by estimate.
    open: Vec<LeasedVec<Ticket>>,
    estimate: usize,
    /// Positions with this estimate or more are not generated.
    limit: u32,
    /// How many positions were known when each of the last three estimates was reached, the latest
    /// last.
    sizes: [usize; 3],
    batch: Box<Batch<B, P>>,
    /// The positions of the next batch.
    due: Vec<u32>,
}

impl<B: Bits, const P: usize> BestFirst<B, P> {
    pub fn new(root: Successor<State<B, P>>, length: u32, meter: &Meter) -> Result<Self, Stop> {
        let mut search = Self {
            seen: Seen::new(meter),
            open: Vec::new(),
            estimate: root.bound.into(),
            limit: length,
            sizes: [1; _],
            batch: Batch::new(),
            due: Vec::new(),
        };
        let visit = Visit {
            arrivals: B::NONE,
            from: 0,
            cost: 0,
            bound: root.bound,
        };
        search.batch.lowered.push((root.state, visit));
        search.store(meter)?;
        Ok(search)
    }

    /// A lower bound on the length of a solution. It covers only solutions that are shorter than
    /// every `upper` given to [`BestFirst::run`].
    pub fn lower_bound(&self) -> u32 {
        self.estimate as u32
    }

    /// Predicts how many positions the search will hold once the lower bound has risen by `gap`.
    ///
    /// Boards differ widely in how fast they grow, and on all of them the growth slows as dead ends
    /// take over.
    pub fn forecast(&self, gap: u32) -> u64 {
        const SLOWING: f64 = 0.85;
        let [earlier, _, latest] = self.sizes.map(|size| size as f64);
        let growths = std::iter::successors(Some((latest / earlier).sqrt() - 1.0), |growth| {
            Some(growth * SLOWING)
        });
        let size = growths
            .skip(1)
            .take(gap as usize)
            .fold(latest, |size, growth| size * (1.0 + growth));
        (size as u64).max(self.seen.nodes().len() as u64)
    }

    /// Continues the search for a shortest path that costs less than `upper`, for about `quota`
    /// more states.
    pub fn run(
        &mut self,
        guide: &mut Guide<B, P>,
        upper: u32,
        quota: u64,
        meter: &mut Meter,
    ) -> Result<Option<Vec<State<B, P>>>, Stop> {
        let pause_at = meter.spent().saturating_add(quota);
        while meter.spent() < pause_at && self.lower_bound() < upper {
            if self.lower_bound() >= self.limit {
                self.lift_the_limit(meter)?;
            }
            if !self.serve() {
                self.next_estimate(upper, meter)?;
                continue;
            }
            let nodes = self.seen.nodes();
            if let Some(&goal) = self
                .due
                .iter()
                .find(|&&id| !nodes[id as usize].0.blocks().any())
            {
                return Ok(Some(self.path_to(goal)));
            }
            meter.spend(self.due.len() as u64)?;
            let due = self.due.iter().map(|&id| {
                (
                    nodes[id as usize].0,
                    Visit {
                        from: id,
                        ..nodes[id as usize].1
                    },
                )
            });
            self.batch.expand(due, guide, self.limit.min(upper));
            self.store(meter)?;
        }
        Ok(None)
    }

    /// Moves the last tickets of the current estimate into `due`. Returns whether there were any.
    fn serve(&mut self) -> bool {
        let Some(layer) = self
            .open
            .get_mut(self.estimate)
            .filter(|layer| !layer.is_empty())
        else {
            return false;
        };
        let nodes = self.seen.nodes();
        // On the way to a goal, all of a batch but one position is wasted.
        let count = if self.limit == Bounds::INFINITE {
            (nodes.len() / 32).clamp(8, BATCH)
        } else {
            BATCH
        };
        let first = layer.len().saturating_sub(count);
        let valid = layer[first..]
            .iter()
            .filter(|ticket| nodes[ticket.id as usize].1.cost == ticket.cost);
        self.due.clear();
        self.due.extend(valid.map(|ticket| ticket.id));
        layer.truncate(first);
        true
    }

    fn next_estimate(&mut self, upper: u32, meter: &Meter) -> Result<(), Stop> {
        let Some(layer) = self.open.get_mut(self.estimate) else {
            self.estimate = self.limit as usize;
            return Ok(());
        };
        *layer = LeasedVec::new(meter);
        self.estimate += 1;
        self.sizes = [self.sizes[1], self.sizes[2], self.seen.nodes().len()];
        meter.report(
            self.lower_bound(),
            (upper < Bounds::INFINITE).then_some(upper),
        );
        if let Some(layer) = self.open.get_mut(self.estimate) {
            *layer = by_cost(layer.len(), |place| layer[place], self.estimate, meter)?;
        }
        Ok(())
    }

    /// Gives every position a new ticket.
    fn lift_the_limit(&mut self, meter: &Meter) -> Result<(), Stop> {
        let nodes = self.seen.nodes();
        let ticket = |id: usize| Ticket {
            id: id as u32,
            cost: nodes[id].1.cost,
        };
        self.open
            .resize_with(self.estimate + 1, || LeasedVec::new(meter));
        self.open[self.estimate] = by_cost(nodes.len(), ticket, self.estimate, meter)?;
        self.limit = Bounds::INFINITE;
        self.batch.forget();
        Ok(())
    }

    fn store(&mut self, meter: &Meter) -> Result<(), Stop> {
        for nodes in [&self.batch.slid, &self.batch.lowered] {
            self.seen.add(nodes, |id, visit| {
                // The parent's estimate holds for every path through it.
                let estimate = self.estimate.max(visit.estimate() as usize);
                if estimate >= self.open.len() {
                    self.open
                        .resize_with(estimate + 1, || LeasedVec::new(meter));
                }
                self.open[estimate].push(Ticket {
                    id,
                    cost: visit.cost,
                })
            })?;
        }
        Ok(())
    }

    fn path_to(&self, last: u32) -> Vec<State<B, P>> {
        let nodes = self.seen.nodes();
        let ids = std::iter::successors(Some(last), |&id| {
            (id != 0).then(|| nodes[id as usize].1.from)
        });
        let mut path: Vec<_> = ids.map(|id| nodes[id as usize].0).collect();
        path.reverse();
        path
    }
}

/// A layer of `count` tickets with the deepest last, since those are the nearest to a goal.
fn by_cost(
    count: usize,
    ticket: impl Fn(usize) -> Ticket,
    estimate: usize,
    meter: &Meter,
) -> Result<LeasedVec<Ticket>, Stop> {
    let mut layer = LeasedVec::new(meter);
    layer.resize(count, Ticket::default())?;
    let costs = (0..count).map(|place| ticket(place).cost.into());
    group(costs, estimate + 1, |from, to| layer[to] = ticket(from));
    Ok(layer)
}
