//! Every position of a puzzle. Those that differ only in the order of their tubes are one.

use puzzlepipe_api::{Graph, Part, Standing};

use crate::flat::{Flat, Tube};
use crate::{Tubes, draw};

type Cells = Box<[u8]>;

pub(crate) fn graph(position: &Tubes) -> Graph {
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
    // A player counts the runs of one colour.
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

/// The last empty tube of each kind, but for those that are bought.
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
