//! The fast rules: positions as bit planes.

use puzzlepipe_search::mix;

use super::bits::Bits;
use crate::{Board, Direction, Move, Tile};

/// A position. Plane 0 has every block, and the other `P - 1` spell each block's colour in binary.
#[derive(Clone, Copy, Debug)]
pub(super) struct State<B, const P: usize>(pub [B; P]);

impl<B: Bits, const P: usize> Eq for State<B, P> {}

impl<B: Bits, const P: usize> PartialEq for State<B, P> {
    /// Has no branch and no call to `memcmp`.
    #[inline(always)]
    fn eq(&self, other: &Self) -> bool {
        !(0..P).fold(B::NONE, |differ, plane| differ | self.0[plane] ^ other.0[plane]).any()
    }
}

impl<B: Bits, const P: usize> State<B, P> {
    #[inline(always)]
    pub fn blocks(&self) -> B {
        self.0[0]
    }

    /// The blocks of colour number `colour`.
    #[inline(always)]
    pub fn colour(&self, colour: u32) -> B {
        (1..P).fold(self.0[0], |set, plane| {
            set & if colour >> (plane - 1) & 1 == 1 { self.0[plane] } else { !self.0[plane] }
        })
    }

    /// The blocks that have the colour of the one in `cell`.
    #[inline(always)]
    pub fn alike(&self, cell: u32) -> B {
        (1..P).fold(self.0[0], |set, plane| {
            set & (self.0[plane] ^ if self.0[plane].has(cell) { B::NONE } else { !B::NONE })
        })
    }

    /// The blocks that have one of their colour `distance` cells further on.
    #[inline(always)]
    fn paired(&self, distance: u32) -> B {
        (1..P).fold(self.0[0] & self.0[0] >> distance, |set, plane| {
            set & !(self.0[plane] ^ self.0[plane] >> distance)
        })
    }

    /// Swaps the contents of `edge`, a single cell, and the cell to its right. One of them must be free.
    #[inline(always)]
    pub fn slid(mut self, edge: B) -> Self {
        for plane in &mut self.0 {
            let differ = (*plane ^ *plane >> 1) & edge;
            *plane = *plane ^ differ ^ differ << 1;
        }
        self
    }

    #[inline(always)]
    pub fn hash(&self) -> u64 {
        let pair = |at: usize| mix(self.0[at].fold(), self.0[at + 1].fold().rotate_left(23));
        (2..P).step_by(2).fold(pair(0), |hash, at| mix(hash, pair(at)))
    }
}

/// The legal moves of a position, each named by its edge: the left one of its two cells.
pub(super) struct Moves<B> {
    /// Moves after which nothing falls or vanishes. They can be taken back.
    pub quiet: B,
    /// The others.
    pub loud: B,
    /// The loud moves that put the mover right beside or on top of one of its colour.
    pub touching: B,
    /// Free cells with no drop below them.
    landings: B,
    /// Blocks with none on top.
    tops: B,
    unsettled: bool,
}

/// The walls of a board and its start.
pub(super) struct Engine<B, const P: usize> {
    pub width: u32,
    pub height: u32,
    pub colours: u32,
    /// Cells that are not wall.
    pub open: B,
    /// Open cells with an open cell to their right.
    pub edges: B,
    pub start: State<B, P>,
    /// Only the start can be unsettled.
    pub starts_unsettled: bool,
    /// The first column. Shifted to a cell, it is that cell and those below it.
    column: B,
    column_of: [u8; 256],
    /// The column and row of the cropped board in the one that the user gave.
    origin: (usize, usize),
}

impl<B: Bits, const P: usize> Engine<B, P> {
    /// `board` must be recoloured, and fit the word and the planes.
    pub fn new(board: &Board, origin: (usize, usize)) -> Self {
        let (mut open, mut edges, mut planes, mut colours) = (B::NONE, B::NONE, [B::NONE; P], 0);
        for (x, y, tile) in board.cells().filter(|cell| cell.2 != Tile::WALL) {
            let cell = B::cell((y * board.width() + x) as u32);
            open = open | cell;
            if board.at(x + 1, y) != Tile::WALL {
                edges = edges | cell;
            }
            if let Some(colour) = tile.colour().map(u32::from) {
                colours = colours.max(colour + 1);
                for (bit, plane) in planes.iter_mut().enumerate() {
                    *plane = if (colour << 1 | 1) >> bit & 1 == 1 { *plane | cell } else { *plane };
                }
            }
        }
        let (width, height, start) = (board.width() as u32, board.height() as u32, State(planes));
        let column = (0..height).fold(B::NONE, |column, row| column | B::cell(row * width));
        let column_of = std::array::from_fn(|cell| (cell % board.width()) as u8);
        let mut engine = Self {
            width,
            height,
            colours,
            open,
            edges,
            start,
            starts_unsettled: false,
            column,
            column_of,
            origin,
        };
        engine.starts_unsettled = engine.settle(engine.fall(start, B::NONE).0, B::NONE).0 != start;
        engine
    }

    #[inline(always)]
    pub fn is_unsettled(&self, state: &State<B, P>) -> bool {
        self.starts_unsettled && *state == self.start
    }

    #[inline(always)]
    pub fn moves(&self, state: &State<B, P>) -> Moves<B> {
        let (blocks, width) = (state.blocks(), self.width);
        let all = (blocks ^ blocks >> 1) & self.edges;
        let free = self.open & !blocks;
        let (landings, tops) = (free & !(free >> width), blocks & !(blocks << width));
        if self.is_unsettled(state) {
            return Moves { quiet: B::NONE, loud: all, touching: all, landings, tops, unsettled: true };
        }
        // A block with a load on it, or a free cell with a drop below it.
        let falls = blocks ^ tops | free ^ landings;
        let two_apart = state.paired(2) & self.edges & self.edges >> 1;
        let match_rightwards = two_apart | state.paired(width + 1);
        // The mover's own cell is `edge` when it goes right, and the next one when it goes left.
        let match_leftwards = two_apart << 1 | state.paired(width - 1) >> 1;
        let touching = all & (blocks & match_rightwards | free & match_leftwards);
        let loud = all & (falls | falls >> 1) | touching;
        Moves { quiet: all & !loud, loud, touching, landings, tops, unsettled: false }
    }

    /// Makes one of `moves`. Also gives its footprint: see [`Engine::settle`].
    ///
    /// In a settled position only the mover and the stack on it fall at first. Doing that without a loop spares
    /// the mispredicted branches that would cost more than all the arithmetic.
    #[inline(always)]
    pub fn play(&self, state: &State<B, P>, moves: &Moves<B>, edge: u32) -> (State<B, P>, B) {
        if moves.unsettled {
            return self.settle(self.fall(state.slid(B::cell(edge)), B::NONE).0, !B::NONE);
        }
        let rightwards = u32::from(state.blocks().has(edge));
        let (from, to) = (edge + 1 - rightwards, edge + rightwards);
        let (from_down, to_down) = (self.column << from, self.column << to);
        let from_up =
            self.column << u32::from(self.column_of[from as u8 as usize]) & !from_down | B::cell(from);
        let stack = from_up & self.column << (from_up & moves.tops).last();
        let landing = (to_down & moves.landings).first();
        let load = stack & !from_down;
        let mut after = *state;
        for plane in &mut after.0 {
            *plane = *plane & !stack | (*plane & load) << self.width | (*plane >> from & B::FIRST) << landing;
        }
        self.settle(after, stack | to_down & !(self.column << landing << self.width))
    }

    /// Lets every block land, and adds the cells that they pass to `changed`.
    #[inline(always)]
    fn fall(&self, mut state: State<B, P>, mut changed: B) -> (State<B, P>, B) {
        loop {
            let falling = state.blocks() & (self.open & !state.blocks()) >> self.width;
            if !falling.any() {
                return (state, changed);
            }
            changed = changed | falling | falling << self.width;
            for plane in &mut state.0 {
                *plane = *plane & !falling | (*plane & falling) << self.width;
            }
        }
    }

    /// Lets blocks that have landed vanish, and the rest fall, until nothing changes.
    ///
    /// The footprint is every cell that changed on the way, the cells above and
    /// below those, and the cells beside a block that came to rest: all that the outcome depends on or disturbs.
    #[inline(always)]
    fn settle(&self, mut state: State<B, P>, mut changed: B) -> (State<B, P>, B) {
        let width = self.width;
        let mut rested = B::NONE;
        loop {
            rested = rested | changed & state.blocks();
            let (beside, stacked) = (state.paired(1) & self.edges, state.paired(width));
            let gone = beside | beside << 1 | stacked | stacked << width;
            if !gone.any() {
                let sides = (rested & self.edges) << 1 | rested >> 1 & self.edges;
                return (state, changed | changed << width | changed >> width | sides);
            }
            for plane in &mut state.0 {
                *plane = *plane & !gone;
            }
            (state, changed) = self.fall(state, changed | gone);
        }
    }

    /// The edge of the move from `parent` to its successor `state`, if that was quiet.
    #[inline(always)]
    pub fn quiet_move_between(&self, parent: &State<B, P>, state: &State<B, P>) -> B {
        let differ = parent.blocks() ^ state.blocks();
        let edge = differ & differ >> 1 & self.edges;
        // Any fall or match lowers the blocks, so it can't pass for a swap within one row.
        let swap = differ == edge | edge << 1 && edge.count() == 1 && (differ & state.blocks()).any();
        if swap && !self.is_unsettled(parent) { edge } else { B::NONE }
    }

    /// The moves along a path of positions, in the coordinates of the user's board.
    pub fn moves_along(&self, path: &[State<B, P>]) -> Vec<Move> {
        let step = |pair: &[State<B, P>]| {
            let moves = self.moves(&pair[0]);
            let edge = (moves.quiet | moves.loud)
                .cells()
                .find(|&edge| self.play(&pair[0], &moves, edge).0 == pair[1])?;
            let (cell, direction) = if pair[0].blocks().has(edge) {
                (edge, Direction::Right)
            } else {
                (edge + 1, Direction::Left)
            };
            let (x, y) =
                ((cell % self.width) as usize + self.origin.0, (cell / self.width) as usize + self.origin.1);
            Some(Move { x: x as u8, y: y as u8, direction })
        };
        path.windows(2).filter_map(step).collect()
    }
}
