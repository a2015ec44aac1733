//! The graph of a puzzle's positions. Positions that differ only in the order of their tubes count
//! as one.

mod packed;

use puzzlepipe_api::{Graph, Part, Standing};

use crate::flat::{Flat, Tube};
use crate::own_rules::{TubeRules, WholeTube};
use crate::{Tubes, draw};

type Cells = Box<[u8]>;

pub(crate) fn graph(position: &Tubes) -> Graph {
    packed::graph(position).unwrap_or_else(|| of_bytes(position))
}

fn of_bytes(position: &Tubes) -> Graph {
    let (flat, given) = Flat::of(position);
    let mut start: Cells = given.clone().into();
    flat.sort(&mut start);
    let first = start.clone();
    let next = move |cells: &Cells, out: &mut Vec<Cells>| {
        // The first moves are listed in the order of the user's tubes.
        let cells = if *cells == first { &given[..] } else { cells };
        flat.each_move(cells, |_, after| {
            flat.sort(after);
            out.push(after.into());
        });
    };
    // The simulated player's measure of progress is the number of runs of one colour.
    let judge = move |cells: &Cells| {
        let runs = |tube: Tube| tube.balls.chunk_by(|a, b| a == b).count() as u32;
        if flat.is_won(cells) {
            Standing::Won
        } else {
            Standing::Open(flat.tubes(cells).map(runs).sum())
        }
    };
    let bytes = start.len() + 16;
    Graph::new(start, bytes, next, judge)
}

/// The edits that might repair a dead level: adding an empty tube, and swapping two adjacent balls.
pub(crate) fn edits(position: &Tubes) -> Vec<(String, Tubes)> {
    let tubes = position.whole_tubes();
    let empty = WholeTube {
        balls: Vec::new(),
        height: position.height(),
        rules: TubeRules::default(),
    };
    let mut edits = vec![(
        "add an empty tube".to_owned(),
        [&tubes[..], &[empty]].concat(),
    )];
    for (at, tube) in tubes.iter().enumerate() {
        for upper in
            (1..tube.balls.len()).filter(|&upper| tube.balls[upper] != tube.balls[upper - 1])
        {
            let mut swapped = tubes.clone();
            swapped[at].balls.swap(upper - 1, upper);
            edits.push((
                format!(
                    "swap balls {upper} and {} from the bottom of tube {}",
                    upper + 1,
                    at + 1
                ),
                swapped,
            ));
        }
    }
    edits
        .into_iter()
        .filter_map(|(edit, tubes)| Some((edit, position.remade(tubes).ok()?)))
        .collect()
}

/// The parts that could be removed: the last empty tube of each kind, except tubes that must be
/// bought.
pub(crate) fn parts(position: &Tubes) -> Vec<Part<Tubes>> {
    let tubes = position.whole_tubes();
    let is_last = |&at: &usize| {
        let tube = &tubes[at];
        tube.balls.is_empty() && !tube.rules.is_bought && !tubes[at + 1..].contains(tube)
    };
    let part = |at: usize| {
        let mut others = tubes.clone();
        others.remove(at);
        let without = position.remade(others).ok()?;
        let mut part = Part::new(
            format!("tube {}", at + 1),
            without,
            draw::cells_of(position, at),
        );
        part.is_interchangeable = true;
        Some(part)
    };
    (0..tubes.len()).filter(is_last).filter_map(part).collect()
}
