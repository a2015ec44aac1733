//! Counting a level's positions, breadth first.

use puzzlepipe_api::{Graph, Lease, Meter, Standing, Stop};

/// The distance of a position from which no known path leads to a win.
const NO_WAY: u32 = u32::MAX;

/// Graphs number their moves in 32 bits.
const MAX_BYTES: usize = u32::MAX as usize;

/// A graph that has been expanded in the order of its numbers, so that no position is farther from
/// the start than a later one.
pub(super) struct Census {
    pub graph: Graph,
    /// The positions below this number have been expanded.
    expanded: u32,
    pub stopped_by: Option<Stop>,
    /// For each position, the fewest moves from the start.
    depths: Vec<u32>,
    /// For each position, the fewest moves to a win along known moves.
    distances: Vec<u32>,
    /// For each position, whether a known path leads from it to a win, or to a position that may
    /// have one.
    has_hope: Vec<bool>,
    _memory: Lease,
}

/// The predecessors of each position.
struct Parents {
    /// Where the parents of each position start in `all`.
    starts: Vec<u32>,
    all: Vec<u32>,
}

impl Parents {
    fn of(graph: &Graph, expanded: u32) -> Self {
        let moves = || {
            (0..expanded).flat_map(|from| {
                graph
                    .successors(from)
                    .into_iter()
                    .flatten()
                    .map(move |&to| (from, to))
            })
        };
        let mut starts = vec![0; graph.positions() as usize + 1];
        moves().for_each(|(_, to)| starts[to as usize] += 1);
        let mut total = 0;
        for end in &mut starts {
            total += *end;
            *end = total;
        }
        let mut all = vec![0; total as usize];
        moves().for_each(|(from, to)| {
            starts[to as usize] -= 1;
            all[starts[to as usize] as usize] = from;
        });
        Self { starts, all }
    }

    /// For each position, the fewest moves to one of `goals`.
    fn distances_to(&self, goals: impl Iterator<Item = u32>) -> Vec<u32> {
        let mut distances = vec![NO_WAY; self.starts.len() - 1];
        let mut queue: Vec<u32> = goals.collect();
        queue.iter().for_each(|&goal| distances[goal as usize] = 0);
        let mut done = 0;
        while let Some(position) = queue.get(done).map(|&position| position as usize) {
            done += 1;
            for &parent in
                &self.all[self.starts[position] as usize..self.starts[position + 1] as usize]
            {
                if distances[parent as usize] == NO_WAY {
                    distances[parent as usize] = distances[position] + 1;
                    queue.push(parent);
                }
            }
        }
        distances
    }
}

impl Census {
    /// Expands `graph` until it is complete, or until it has more positions than `meter` allows.
    pub fn take(mut graph: Graph, meter: &mut Meter) -> Self {
        let mut memory = meter.lease();
        let mut depths = vec![0];
        let mut expanded = 0;
        let mut room = meter.spend(1);
        while expanded < graph.positions() && room.is_ok() {
            let states = graph.expand_counted(expanded);
            let new = graph.positions() as usize - depths.len();
            depths.resize(depths.len() + new, depths[expanded as usize] + 1);
            expanded += 1;
            room = meter.spend(states);
            if expanded % 256 == 0 {
                // The lists below take no more than the graph does.
                let bytes = Some(2 * graph.bytes()).filter(|_| graph.bytes() < MAX_BYTES);
                room = room.and_then(|()| memory.resize(bytes.ok_or(Stop::Memory)?));
            }
        }
        let stopped_by = room.err().filter(|_| expanded < graph.positions());
        let parents = Parents::of(&graph, expanded);
        let all = || 0..graph.positions();
        let is_won = |position: &u32| graph.standing(*position) == Standing::Won;
        let distances = parents.distances_to(all().filter(is_won));
        let is_open =
            |position: &u32| *position >= expanded && graph.standing(*position) != Standing::Lost;
        let hopeful =
            parents.distances_to(all().filter(|position| is_won(position) || is_open(position)));
        let has_hope = hopeful
            .into_iter()
            .map(|distance| distance != NO_WAY)
            .collect();
        Self {
            graph,
            expanded,
            stopped_by,
            depths,
            distances,
            has_hope,
            _memory: memory,
        }
    }

    /// The positions that are proved to have no solution.
    pub fn dead_positions(&self) -> u64 {
        let is_dead = |(has_hope, position): &(&bool, u32)| {
            !**has_hope || self.graph.standing(*position) == Standing::Lost
        };
        self.has_hope.iter().zip(0..).filter(is_dead).count() as u64
    }

    /// The fewest moves to a win along known moves. In a whole graph that is exact.
    pub fn distance(&self, position: u32) -> Option<u32> {
        Some(self.distances[position as usize]).filter(|&distance| distance != NO_WAY)
    }

    /// Whether every shortest solution is in the graph: it is whole, or no position nearer than a
    /// win is unexpanded.
    pub fn has_shortest_solutions(&self) -> bool {
        let Some(&open_depth) = self.depths.get(self.expanded as usize) else {
            return true;
        };
        self.distance(0).is_some_and(|length| length <= open_depth)
    }

    /// Whether the move from `from` to `to` brings a win nearer.
    pub fn is_progress(&self, from: u32, to: u32) -> bool {
        self.distance(to)
            .is_some_and(|distance| Some(distance + 1) == self.distance(from))
    }

    /// How many shortest solutions the graph has; `None` if they are too many to count.
    pub fn shortest_solutions(&self) -> Option<u64> {
        // Each move of a shortest solution leads one deeper, and so to a higher number.
        let mut ways = vec![0_u64; self.depths.len()];
        ways[0] = 1;
        let mut solutions = 0_u64;
        for from in 0..self.graph.positions() {
            let here = ways[from as usize];
            if self.distance(from) == Some(0) {
                solutions = solutions.checked_add(here)?;
            }
            for &to in self
                .graph
                .successors(from)
                .filter(|_| here > 0)
                .unwrap_or_default()
            {
                if self.is_progress(from, to) {
                    ways[to as usize] = ways[to as usize].checked_add(here)?;
                }
            }
        }
        Some(solutions)
    }
}

#[cfg(test)]
mod tests {
    use puzzlepipe_api::Budget;

    use super::*;

    /// Steps of 1 and 2 along a line that is won at 6 and ends at 7.
    fn census(states: u64) -> Census {
        let next = |&at: &u8, next: &mut Vec<u8>| {
            next.extend([at + 1, at + 2].into_iter().filter(|&to| to <= 7))
        };
        let judge = |&at: &u8| {
            if at == 6 {
                Standing::Won
            } else {
                Standing::Open(0)
            }
        };
        Census::take(
            Graph::new(1, 0, next, judge),
            &mut Meter::new(&Budget::states(states)),
        )
    }

    #[test]
    fn a_whole_graph_is_counted_exactly() {
        let whole = census(100);
        assert_eq!(
            (
                whole.graph.positions(),
                whole.dead_positions(),
                whole.stopped_by
            ),
            (7, 1, None)
        );
        assert_eq!(
            (whole.distance(0), whole.shortest_solutions()),
            (Some(3), Some(3))
        );
    }

    #[test]
    fn a_part_of_a_graph_claims_nothing_of_the_rest() {
        let part = census(3);
        assert_eq!(
            (part.dead_positions(), part.stopped_by),
            (0, Some(Stop::States))
        );
        assert!(!part.has_shortest_solutions());
    }
}
