//! Every position of a puzzle. Those that differ only in the order of their tubes are one.

use puzzlepipe_api::{Graph, Part, Standing};

use crate::{Rule, Tubes};

/// Colours from 1, tube after tube, with 0 above the top ball.
type Cells = Box<[u8]>;

fn balls(tube: &[u8]) -> &[u8] {
    &tube[..tube
        .iter()
        .position(|&cell| cell == 0)
        .unwrap_or(tube.len())]
}

fn sorted(cells: &[u8], height: usize) -> Cells {
    let mut tubes: Vec<&[u8]> = cells.chunks(height).collect();
    tubes.sort_unstable();
    tubes.concat().into()
}

fn successors(cells: &[u8], height: usize, rule: Rule, out: &mut Vec<Cells>) {
    let tubes: Vec<&[u8]> = cells.chunks(height).map(balls).collect();
    let mut after = cells.to_vec();
    for (from, source) in tubes.iter().enumerate() {
        let Some(&top) = source.last() else { continue };
        let run = match rule {
            Rule::Ball => 1,
            Rule::Water => source.iter().rev().take_while(|&&ball| ball == top).count(),
        };
        for (to, target) in tubes.iter().enumerate() {
            let moved = run.min(height - target.len());
            if from == to || moved == 0 || target.last().is_some_and(|&ball| ball != top) {
                continue;
            }
            after.copy_from_slice(cells);
            after[from * height + source.len() - moved..][..moved].fill(0);
            after[to * height + target.len()..][..moved].fill(top);
            out.push(sorted(&after, height));
        }
    }
}

/// A player counts the runs of one colour that have yet to be joined.
fn standing(cells: &[u8], height: usize, colours: usize) -> Standing {
    let tubes = cells.chunks(height).map(balls);
    let runs: usize = tubes
        .clone()
        .map(|tube| tube.chunk_by(|a, b| a == b).count())
        .sum();
    if runs == colours
        && tubes
            .filter(|tube| !tube.is_empty())
            .all(|tube| tube.len() == height)
    {
        Standing::Won
    } else {
        Standing::Open(runs as u32)
    }
}

pub(crate) fn graph(position: &Tubes) -> Graph {
    let height = position.height().max(1);
    let rule = position.rule().unwrap_or_default();
    let colours = position.colours();
    let cells = |tube: &[u8]| {
        let cell = |place| tube.get(place).map_or(0, |colour| colour + 1);
        (0..height).map(cell).collect::<Vec<_>>()
    };
    let given: Cells = position.tubes().flat_map(cells).collect();
    let start = sorted(&given, height);
    let first = start.clone();
    let next = move |cells: &Cells, out: &mut Vec<Cells>| {
        // The first moves are listed in the order of the user's tubes.
        let cells = if *cells == first { &given } else { cells };
        successors(cells, height, rule, out);
    };
    let bytes = start.len() + 16;
    Graph::new(start, bytes, next, move |cells| {
        standing(cells, height, colours)
    })
}

/// The last tube that is empty.
pub(crate) fn parts(position: &Tubes) -> Option<Part<Tubes>> {
    let mut tubes = position.named();
    let at = tubes.iter().rposition(Vec::is_empty)?;
    tubes.remove(at);
    let without = Tubes::new(&tubes, Some(position.height()), position.rule()).ok()?;
    let cells = (0..position.height()).map(|row| (row, at)).collect();
    let mut part = Part::new(format!("tube {}", at + 1), without, cells);
    part.is_interchangeable = true;
    Some(part)
}
