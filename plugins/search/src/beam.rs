//! Beam search: good solutions early, with no proof.

use puzzlepipe_api::{Meter, Stop};

use crate::visit::{Visit, path_to};
use crate::{LeasedVec, Origin, Space, Successor, Table};

/// Keeps the `width` most promising states at each depth, and returns the cheapest path found that
/// costs less than `upper`.
pub fn beam<S: Space>(
    space: &mut S,
    root: Successor<S::State>,
    width: usize,
    mut upper: u32,
    meter: &mut Meter,
) -> Result<Option<Vec<S::State>>, Stop> {
    let mut kept = Table::new(meter);
    let mut candidates = Table::new(meter);
    let mut ranking = LeasedVec::new(meter);
    let mut successors = Vec::new();
    let mut best = None;
    kept.insert(
        S::hash(&root.state),
        root.state,
        Visit {
            parent: 0,
            cost: root.cost,
            bound: root.bound,
        },
    )?;
    let mut layer = vec![0];
    while !layer.is_empty() {
        candidates.clear();
        for parent in layer.drain(..) {
            let (state, Visit { cost, bound, .. }) = kept[parent];
            if space.is_goal(&state) && u32::from(cost) < upper {
                (best, upper) = (Some(parent), u32::from(cost));
            }
            successors.clear();
            space.expand(
                &state,
                Origin {
                    parent: None,
                    bound,
                    room: upper.saturating_sub(cost.into()),
                },
                &mut successors,
            );
            successors.retain(|next| {
                u32::from(cost) + u32::from(next.cost) + u32::from(next.bound) < upper
            });
            for next in &successors {
                let (hash, visit) = (
                    S::hash(&next.state),
                    Visit {
                        parent,
                        cost: cost + next.cost,
                        bound: next.bound,
                    },
                );
                if kept
                    .find(hash, &next.state)
                    .is_none_or(|id| visit.cost < kept[id].1.cost)
                {
                    let (id, _) = candidates.insert(hash, next.state, visit)?;
                    if visit.cost < candidates[id].1.cost {
                        candidates[id].1 = visit;
                    }
                }
            }
            meter.spend(1 + successors.len() as u64 / 2)?;
        }
        ranking.truncate(0);
        for (id, (state, visit)) in candidates.entries().iter().enumerate() {
            // The remaining moves weigh more than the moves made, since the bound underestimates
            // them.
            let rank = 2 * u32::from(visit.cost) + 3 * u32::from(visit.bound);
            ranking.push((rank, S::hash(state) as u32, id as u32))?;
        }
        if ranking.len() > width {
            ranking.select_nth_unstable(width);
            ranking.truncate(width);
        }
        ranking.sort_unstable_by_key(|entry| entry.2);
        for &(_, _, candidate) in ranking.iter() {
            let (state, visit) = candidates[candidate];
            let (id, _) = kept.insert(S::hash(&state), state, visit)?;
            kept[id].1 = visit;
            layer.push(id);
        }
    }
    Ok(best.map(|goal| path_to(&kept, goal)))
}
