//! Choosing the hidden ball to uncover next, by play-outs on sampled colourings.

use puzzlepipe_api::{Meter, Stop};
use puzzlepipe_search::Rng;
use rustc_hash::FxHashSet;

use super::playout::{Deal, Puzzle, Surface};

/// Once one way to a hidden ball is known, the search for more stops at this many ways or surfaces.
const MAX_WAYS: usize = 64;
const MAX_SURFACES: usize = 2000;

/// The work for one piece of advice: the play-outs, times the lifts in each, times the tubes that
/// each lift is chosen from.
const WORK: usize = 5_000_000;
const MAX_PLAYOUTS: usize = 30_000;

/// A sequence of lifts that uncovers known runs, and finally a hidden ball.
struct Way {
    lifts: Vec<usize>,
    /// The surface before the last lift.
    surface: Surface,
    plays: u32,
    wins: u32,
    /// The balls that stayed hidden, summed over this way's play-outs.
    left_hidden: u64,
}

/// The way that is advised.
pub(super) struct Choice {
    pub lifts: Vec<usize>,
    /// The share of this way's play-outs that were won.
    pub chance: f64,
}

/// The ways to a hidden ball, the shortest first. If there is none, every surface has been seen.
fn ways(puzzle: &Puzzle, start: Surface, meter: &mut Meter) -> Result<Vec<Way>, Stop> {
    let mut memory = meter.lease();
    let mut seen = FxHashSet::from_iter([start.tops.clone()]);
    let mut open = std::collections::VecDeque::from([(Vec::new(), start)]);
    let mut ways = Vec::new();
    // Breadth first, unless the hidden balls lie too deep for that.
    while let Some((lifts, surface)) = if seen.len() < MAX_SURFACES {
        open.pop_front()
    } else {
        open.pop_back()
    } {
        meter.spend(1)?;
        memory.resize(seen.len() * (200 + 24 * surface.tops.len()))?;
        for tube in (0..surface.tops.len()).filter(|&tube| puzzle.price(&surface, tube).is_some()) {
            let lifts = [&lifts[..], &[tube]].concat();
            let below = puzzle.below(&surface, tube).colour;
            let mut surface = surface.clone();
            if below == puzzle.mark {
                ways.push(Way {
                    lifts,
                    surface,
                    plays: 0,
                    wins: 0,
                    left_hidden: 0,
                });
                continue;
            }
            puzzle.lift(&mut surface, tube, below);
            if seen.insert(surface.tops.clone()) {
                open.push_back((lifts, surface));
            }
        }
        if ways.len() >= MAX_WAYS || (!ways.is_empty() && seen.len() >= MAX_SURFACES) {
            break;
        }
    }
    Ok(ways)
}

fn redeal(deal: &mut Deal, pool: &mut [u8], puzzle: &Puzzle, rng: &mut Rng) {
    rng.shuffle(pool);
    let places = deal
        .iter_mut()
        .flatten()
        .zip(puzzle.layers.tubes.iter().flatten());
    for ((place, _), &colour) in places
        .filter(|(_, run)| run.colour == puzzle.mark)
        .zip(&*pool)
    {
        *place = colour;
    }
}

/// Chooses the way with the best chance to win. Among equals it takes the one that uncovers most.
/// Returns `None` if no hidden ball can be uncovered.
///
/// The ways are tried on the same colourings, and after each round the worse half is dropped.
pub(super) fn choose(
    puzzle: &Puzzle,
    lacking: &[usize],
    meter: &mut Meter,
) -> Result<Option<Choice>, Stop> {
    let start = puzzle.start(lacking);
    let mut ways = ways(puzzle, start.clone(), meter)?;
    let lifts: usize = start.tops.iter().map(|&top| usize::from(top)).sum();
    let playouts = (WORK / (lifts * start.tops.len()).max(1)).min(MAX_PLAYOUTS);
    let rounds = ways.len().max(2).next_power_of_two().ilog2() as usize;
    let mut pool: Vec<u8> = (0..=u8::MAX)
        .zip(lacking)
        .flat_map(|(colour, &balls)| vec![colour; balls])
        .collect();
    let mut deal: Deal = puzzle
        .layers
        .tubes
        .iter()
        .map(|runs| runs.iter().map(|run| run.colour).collect())
        .collect();
    let mut rng = Rng::new(0, 0);
    let mut end = start;
    for _ in 0..rounds {
        for _ in 0..(playouts / rounds / ways.len().max(2)).max(2) {
            meter.spend(ways.len() as u64)?;
            redeal(&mut deal, &mut pool, puzzle, &mut rng);
            for way in &mut ways {
                let tube = way.lifts[way.lifts.len() - 1];
                way.plays += 1;
                way.wins += u32::from(puzzle.wins(&way.surface, tube, &deal, &mut end));
                way.left_hidden += u64::from(end.hidden);
            }
        }
        ways.sort_by_key(|way| {
            (
                std::cmp::Reverse(way.wins),
                way.left_hidden,
                way.lifts.len(),
            )
        });
        ways.truncate(ways.len().div_ceil(2));
    }
    let choice = |way: Way| Choice {
        chance: f64::from(way.wins) / f64::from(way.plays.max(1)),
        lifts: way.lifts,
    };
    Ok(ways.into_iter().next().map(choice))
}
