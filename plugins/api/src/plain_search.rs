//! What a game gets from its plain rules alone: a solver, and a graph for `analyse`.

use indexmap::IndexMap;

use crate::{Game, Graph, Meter, Outcome, Standing, Status};

/// Each legal move from `position`, and the position after it.
pub(crate) fn successors<G: Game>(position: &G) -> impl Iterator<Item = (G::Move, G)> {
    position.legal_moves().into_iter().filter_map(|step| {
        let mut after = position.clone();
        after.play(&step).is_ok().then_some((step, after))
    })
}

/// An estimate of the bytes that a position has on the heap.
fn heap_bytes(position: &impl Game) -> usize {
    serde_json::to_vec(position).map_or(0, |json| json.len())
}

pub(crate) fn graph<G: Game>(start: &G) -> Graph {
    let next =
        |position: &G, all: &mut Vec<G>| all.extend(successors(position).map(|(_, after)| after));
    let judge = |position: &G| {
        if position.is_won() {
            Standing::Won
        } else if position.prune().is_some_and(|outcome| outcome.is_dead()) {
            Standing::Lost
        } else {
            Standing::Open(0)
        }
    };
    Graph::new(start.clone(), heap_bytes(start), next, judge)
}

/// How the search first reached a position.
struct Arrival {
    parent: usize,
    depth: u32,
}

fn solution<G: Game>(seen: &IndexMap<G, Arrival>, mut place: usize) -> String {
    let mut moves = Vec::new();
    while let Some((position, arrival)) = seen.get_index(place).filter(|_| place > 0) {
        place = arrival.parent;
        let before = &seen.keys()[place];
        let step = successors(before).find(|(_, after)| after == position);
        moves.extend(step.map(|(step, _)| before.write_move(&step)));
    }
    moves.reverse();
    moves.join(G::BETWEEN_MOVES)
}

/// Breadth-first search. Positions are visited in the order of their depth, so the first win is a shortest
/// one. If there is none, every reachable position has been seen.
pub(crate) fn solve<G: Game>(start: &G, meter: &mut Meter) -> Outcome {
    let bytes_for_each = 2 * (size_of::<(G, Arrival, u64, usize)>() + heap_bytes(start));
    let mut memory = meter.lease();
    let mut seen = IndexMap::from([(
        start.clone(),
        Arrival {
            parent: 0,
            depth: 0,
        },
    )]);
    let mut has_moves = false;
    let mut place = 0;
    while let Some((position, &Arrival { depth, .. })) = seen.get_index(place) {
        if position.is_won() {
            return Outcome::solved(solution(&seen, place), depth, depth);
        }
        if let Err(stop) = meter
            .spend(1)
            .and_then(|()| memory.resize(seen.len() * bytes_for_each))
        {
            return Outcome::unknown(Some(depth), stop);
        }
        for (_, after) in successors(&position.clone()) {
            has_moves = true;
            seen.entry(after).or_insert(Arrival {
                parent: place,
                depth: depth + 1,
            });
        }
        place += 1;
    }
    // A game that does not implement `legal_moves` lists none, and that proves nothing.
    if !has_moves {
        return Outcome::new(Status::Unknown).explained("the game lists no legal move");
    }
    Outcome::unsolvable("no position that can be reached is won").after_searching(meter.spent())
}
