//! The Ball Sort solver. It first finds any solution or proves that there is none (`decide`), and
//! then looks for shorter ones until one is proved shortest (`homes`). Puzzles that those searches
//! don't support go to `plain`.

pub(crate) mod bought;
mod dead_ends;
mod decide;
mod homes;
pub(crate) mod layers;
mod plain;
mod slot;
pub(crate) mod sorting;
mod surface;
#[cfg(test)]
pub(crate) mod tests;
mod tube_set;

use crate::options::{EXTRA_TUBES, STRATEGY};
use puzzlepipe_api::text::count;
use puzzlepipe_api::{Meter, OptionValues, Outcome, Request, Stop};
use puzzlepipe_search::{AStar, Bounds, Space, Successor, beam};

use self::dead_ends::DeadEnds;
use self::decide::decide;
use self::homes::Homes;
use self::layers::Layers;
use crate::{MAX_TUBES, Move, Tubes};

/// A space of Ball Sort positions whose paths can be converted to moves.
trait Playable: Space {
    fn start(&self) -> Successor<Self::State>;
    fn moves(&self, path: &[Self::State]) -> Option<Vec<Move>>;
}

pub(crate) fn is_stuck(position: &Tubes) -> bool {
    if position.needs_plain_search() {
        return plain::is_stuck(position);
    }
    decide::is_stuck(&Layers::new(position))
}

fn has_solution(position: &Tubes, meter: &mut Meter) -> Result<bool, Stop> {
    if position.needs_plain_search() {
        return plain::has_solution(position, meter);
    }
    Ok(decide(&Layers::new(position), 0, meter)?.is_some())
}

pub(crate) fn solve(position: &Tubes, request: &Request, meter: &mut Meter) -> Outcome {
    let outcome = search(position, request, meter);
    if outcome.is_dead() {
        return bought::explain(outcome, position, meter);
    }
    outcome
}

fn search(position: &Tubes, request: &Request, meter: &mut Meter) -> Outcome {
    let takes_any = request.takes_any || request.choice(&STRATEGY) == Some("dfs");
    if position.needs_plain_search() {
        let outcome = plain::search(position, request, takes_any, meter);
        // If the colours can't be distributed over the tubes, no number of extra tubes may help, so
        // the tries are limited.
        let helps = |extra, meter: &mut Meter| plain::has_solution_with(position, extra, meter);
        return with_extra_tubes(outcome, position.tubes().len(), helps, request, meter);
    }
    let layers = Layers::new(position);
    let solve = match layers.tubes.len() {
        ..=16 => solve_sized::<16>,
        17..=24 => solve_sized::<24>,
        // Each size is a copy of the search, and a WebAssembly module has to be downloaded.
        #[cfg(not(target_family = "wasm"))]
        25..=40 => solve_sized::<40>,
        #[cfg(not(target_family = "wasm"))]
        41..=56 => solve_sized::<56>,
        _ => solve_sized::<MAX_TUBES>,
    };
    let outcome = solve(&layers, request, takes_any, meter);
    // A tube for each colour always helps.
    let helps = |extra, meter: &mut Meter| Ok(decide(&layers, extra, meter)?.is_some());
    with_extra_tubes(outcome, usize::MAX, helps, request, meter)
}

fn solve_sized<const N: usize>(
    layers: &Layers,
    request: &Request,
    takes_any: bool,
    meter: &mut Meter,
) -> Outcome {
    let mut bounds = Bounds::new(request);
    let homes = Homes::<N>::new(layers);
    bounds.raise(homes.root().bound.into(), meter);
    if bounds.upper() == Bounds::INFINITE {
        match decide(layers, 0, meter) {
            Ok(Some(order)) => offer(&mut bounds, sorting::moves_for(layers, &order), meter),
            Ok(None) => {
                return Outcome::unsolvable(
                    "there is no solution: every order of uncovering the balls was tried",
                );
            }
            Err(stop) => return bounds.into_outcome(Err(stop)),
        }
    }
    let ended = if takes_any {
        Ok(())
    } else {
        shorten(
            &mut DeadEnds::new(homes, layers, meter),
            &mut bounds,
            false,
            meter,
        )
    };
    bounds.into_outcome(ended)
}

fn offer(bounds: &mut Bounds, moves: Option<Vec<Move>>, meter: &Meter) {
    if let Some(moves) = moves {
        let words: Vec<String> = moves.iter().map(Move::to_string).collect();
        bounds.offer(words.join(" "), moves.len() as u32, meter);
    }
}

const STATES_FOR_AN_UNASKED_REMEDY: u64 = 50_000;

/// If `outcome` is a disproof, adds how many more empty tubes would give a solution, up to `max`.
fn with_extra_tubes(
    mut outcome: Outcome,
    max: usize,
    helps: impl Fn(usize, &mut Meter) -> Result<bool, Stop>,
    request: &Request,
    meter: &mut Meter,
) -> Outcome {
    let (searched, is_asked) = (meter.spent(), request.is_on(&EXTRA_TUBES));
    if !outcome.is_dead() || !(is_asked || request.wants_remedy) {
        return outcome.after_searching(searched);
    }
    // One more tube can make a large puzzle far harder to decide than it was to disprove.
    let max_states = if is_asked {
        u64::MAX
    } else {
        STATES_FOR_AN_UNASKED_REMEDY
    };
    for extra in 1..=max {
        let more = count(extra, "more empty tube");
        let remedy = match meter.within(max_states, |meter| helps(extra, meter)) {
            Ok(false) => continue,
            Ok(true) => {
                outcome
                    .details
                    .insert("extra_tubes".to_owned(), extra.into());
                format!("{more} would give it one")
            }
            Err(stop) => {
                outcome.stopped_by = Some(stop).filter(|&stop| is_asked || stop != Stop::States);
                format!("it needs at least {more}")
            }
        };
        let proof = outcome
            .explained("there is no solution")
            .after_searching(searched);
        let reason = format!(
            "{}; {remedy}",
            proof.explanation.as_deref().unwrap_or_default()
        );
        return proof.explained(reason);
    }
    outcome.after_searching(searched)
}

/// Alternates between a beam search, which finds shorter solutions, and A*, which proves the lower
/// bound. Each turn is four times as long as the last. With `takes_any`, the first solution ends
/// the search.
fn shorten(
    space: &mut impl Playable,
    bounds: &mut Bounds,
    takes_any: bool,
    meter: &mut Meter,
) -> Result<(), Stop> {
    let root = space.start();
    let mut proof = Some(AStar::new(root, meter)?);
    let mut width = 4_usize;
    while !(bounds.are_closed() || (takes_any && bounds.upper() < Bounds::INFINITE)) {
        let before = meter.spent();
        match beam(space, root, width, bounds.upper(), meter) {
            Ok(path) => offer(bounds, path.and_then(|path| space.moves(&path)), meter),
            Err(Stop::Memory) if proof.take().is_some() => continue,
            Err(stop) => return Err(stop),
        }
        width = width.saturating_mul(4);
        let Some(search) = &mut proof else {
            // A beam that visited far fewer states than its width dropped none, so a wider one
            // would find nothing new.
            if meter.spent() - before < width as u64 / 8 {
                return Err(Stop::Memory);
            }
            continue;
        };
        let found = search.run(space, bounds.upper(), 16 * (meter.spent() - before), meter);
        let ended =
            found.map(|path| offer(bounds, path.and_then(|path| space.moves(&path)), meter));
        bounds.raise(search.lower_bound(), meter);
        match ended {
            // The beam search can continue, since it needs far less memory.
            Err(Stop::Memory) => proof = None,
            ended => ended?,
        }
    }
    Ok(())
}
