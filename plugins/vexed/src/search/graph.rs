//! The graph of a board's positions, built by the fast rules with nothing pruned.

use std::hash::{Hash, Hasher};

use puzzlepipe_api::{Graph, Standing};

use super::bits::Bits;
use super::engine::{Engine, State};

#[derive(PartialEq, Eq)]
struct Position<B: Bits, const P: usize>(State<B, P>);

impl<B: Bits, const P: usize> Hash for Position<B, P> {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        hasher.write_u64(self.0.hash());
    }
}

pub(super) fn of_engine<B: Bits + 'static, const P: usize>(engine: Engine<B, P>) -> Graph {
    let start = Position(engine.start);
    let groups = engine.colour_groups();
    // The simulated player's measure of progress is the number of blocks. It sees that a board is
    // lost when a block is the last of its colour.
    let judge = move |Position(state): &Position<B, P>| {
        let mut colours = (0..groups).flat_map(|group| state.eight_colours(group));
        if !state.blocks().any() {
            Standing::Won
        } else if colours.any(|blocks| blocks.any() && !blocks.without_first().any()) {
            Standing::Lost
        } else {
            Standing::Open(state.blocks().count())
        }
    };
    // Edges come in reading order, as the legal moves do.
    let next = move |Position(state): &Position<B, P>, successors: &mut Vec<_>| {
        let moves = engine.moves(state);
        for edge in (moves.quiet | moves.loud).cells() {
            successors.push(Position(if moves.quiet.has(edge) {
                state.slid(B::cell(edge))
            } else {
                engine.play(state, edge).state
            }));
        }
    };
    Graph::new(start, 0, next, judge)
}
