//! Counting the shortest solutions of a puzzle.

use puzzlepipe_api::{Meter, Stop};

use crate::{Origin, Space, Successor, Table};

/// How many sequences of `length` moves lead from `root` to a goal, where no shorter sequence does.
/// Every move of `space` must cost 1. The count stops at `u64::MAX`.
pub fn count_shortest<S: Space>(
    space: &mut S,
    root: Successor<S::State>,
    length: u32,
    meter: &mut Meter,
) -> Result<u64, Stop> {
    // Each state has the number of shortest ways to it, and its bound. States are numbered in the
    // order of discovery, so each depth is a range of numbers.
    let mut table = Table::new(meter);
    table.insert(S::hash(&root.state), root.state, (1_u64, root.bound))?;
    let mut layer = 0..1;
    let mut successors = Vec::new();
    for moves_left in (1..=length).rev() {
        for id in layer.clone() {
            meter.spend(1)?;
            let (state, (ways, bound)) = table[id];
            let origin = Origin {
                parent: None,
                bound,
                room: moves_left + 1,
            };
            space.expand(&state, origin, &mut successors);
            for next in successors
                .drain(..)
                .filter(|next| u32::from(next.bound) < moves_left)
            {
                let (id, _) = table.insert(S::hash(&next.state), next.state, (0, next.bound))?;
                if id >= layer.end {
                    table[id].1.0 = table[id].1.0.saturating_add(ways);
                }
            }
        }
        layer = layer.end..table.entries().len() as u32;
    }
    let goals = layer
        .map(|id| table[id])
        .filter(|(state, _)| space.is_goal(state));
    Ok(goals.fold(0, |all, (_, (ways, _))| ways.saturating_add(all)))
}
