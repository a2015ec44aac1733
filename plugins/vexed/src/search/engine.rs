//! The fast rules, on positions that are stored as bit planes.

use puzzlepipe_search::mix;

use super::bits::Bits;
use crate::{Board, Direction, Move, Tile};

/// A position. Plane 0 has every block, and the other `P - 1` spell each block's colour in binary.
#[derive(Clone, Copy, Debug)]
pub(super) struct State<B, const P: usize>(pub [B; P]);

impl<B: Bits, const P: usize> Eq for State<B, P> {}

impl<B: Bits, const P: usize> PartialEq for State<B, P> {
    /// Compares with no branch and no call to `memcmp`.
    #[inline(always)]
    fn eq(&self, other: &Self) -> bool {
        !(0..P)
            .fold(B::NONE, |differ, plane| {
                differ | self.0[plane] ^ other.0[plane]
            })
            .any()
    }
}

impl<B: Bits, const P: usize> State<B, P> {
    pub const CLEARED: Self = Self([B::NONE; P]);

    #[inline(always)]
    pub fn blocks(&self) -> B {
        self.0[0]
    }

    /// The blocks of the colours `8 * group` and the seven after it.
    #[inline(always)]
    pub fn eight_colours(&self, group: u32) -> [B; 8] {
        let all = (4..P).fold(self.0[0], |set, plane| {
            set & if group >> (plane - 4) & 1 == 1 {
                self.0[plane]
            } else {
                !self.0[plane]
            }
        });
        let split = |set: B, plane: usize| (set & !self.0[plane], set & self.0[plane]);
        let (low, high) = split(all, 3);
        let ((ab, cd), (ef, gh)) = (split(low, 2), split(high, 2));
        let ((a, b), (c, d), (e, f), (g, h)) =
            (split(ab, 1), split(cd, 1), split(ef, 1), split(gh, 1));
        [a, b, c, d, e, f, g, h]
    }

    /// The blocks that have the colour of the one in `cell`.
    #[inline(always)]
    pub fn alike(&self, cell: u32) -> B {
        (1..P).fold(self.0[0], |set, plane| {
            set & (self.0[plane]
                ^ if self.0[plane].has(cell) {
                    B::NONE
                } else {
                    !B::NONE
                })
        })
    }

    /// The blocks that have one of their colour `distance` cells further on.
    #[inline(always)]
    fn paired(&self, distance: u32) -> B {
        (1..P).fold(self.0[0] & self.0[0] >> distance, |set, plane| {
            set & !(self.0[plane] ^ self.0[plane] >> distance)
        })
    }

    /// Swaps the contents of `edge`, a single cell, and the cell to its right. One of them must be
    /// free.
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
        (2..P)
            .step_by(2)
            .fold(pair(0), |hash, at| mix(hash, pair(at)))
    }
}

/// The legal moves of a position, each named by its edge: the left one of its two cells.
#[derive(Clone, Copy)]
pub(super) struct Moves<B> {
    /// The moves after which nothing falls or vanishes. They can be reversed.
    pub quiet: B,
    /// The moves after which something falls or vanishes.
    pub loud: B,
    /// The loud moves that put the mover right beside or on top of one of its colour.
    pub touching: B,
}

/// The cells that a move across one edge can disturb before anything vanishes.
#[derive(Clone, Copy)]
pub(super) struct Shafts<B> {
    /// The edge's two cells and those above them, up to a wall. The only blocks there are the
    /// moving block and the blocks on top of it.
    above: B,
    /// The edge's two cells and those below them, down to a wall. The only free cells there are
    /// those that the moving block falls through.
    below: B,
}

impl<B: Bits> Shafts<B> {
    pub const NONE: Self = Self {
        above: B::NONE,
        below: B::NONE,
    };
}

/// A move that is being played out.
#[derive(Clone, Copy)]
pub(super) struct Turn<B, const P: usize> {
    pub state: State<B, P>,
    /// Every cell that has changed, the cells above and below those, and the cells beside a block
    /// that came to rest: all that the outcome depends on or disturbs.
    pub footprint: B,
}

/// The walls of a board and its start.
pub(super) struct Engine<B, const P: usize> {
    pub width: u32,
    pub height: u32,
    colours: u32,
    /// Cells that are not wall.
    pub open: B,
    /// Open cells with an open cell to their right.
    pub edges: B,
    pub start: State<B, P>,
    /// Whether the start is unsettled. No other position can be.
    pub starts_unsettled: bool,
    /// The shafts of each edge.
    pub shafts: Vec<Shafts<B>>,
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
                    *plane = if (colour << 1 | 1) >> bit & 1 == 1 {
                        *plane | cell
                    } else {
                        *plane
                    };
                }
            }
        }
        let (width, height, start) = (board.width() as u32, board.height() as u32, State(planes));
        let shafts = |edge: u32| {
            let cells = (B::cell(edge) | B::cell(edge) << 1) & open;
            Shafts {
                above: (1..height).fold(cells, |above, _| above | above >> width & open),
                below: (1..height).fold(cells, |below, _| below | below << width & open),
            }
        };
        let shafts = (0..width * height).map(shafts).collect();
        let mut engine = Self {
            width,
            height,
            colours,
            open,
            edges,
            start,
            starts_unsettled: false,
            shafts,
            origin,
        };
        engine.starts_unsettled = engine.falling(&start).any() || engine.matched(&start).any();
        engine
    }

    /// The number of groups of eight colours. Handling all eight is faster than finding out which
    /// colours matter.
    #[inline(always)]
    pub fn colour_groups(&self) -> u32 {
        if P == 4 { 1 } else { self.colours.div_ceil(8) }
    }

    #[inline(always)]
    pub fn is_unsettled(&self, state: &State<B, P>) -> bool {
        self.starts_unsettled && *state == self.start
    }

    #[inline(always)]
    pub fn moves(&self, state: &State<B, P>) -> Moves<B> {
        let moves = self.settled_moves(state);
        let all = moves.quiet | moves.loud;
        if self.is_unsettled(state) {
            Moves {
                quiet: B::NONE,
                loud: all,
                touching: all,
            }
        } else {
            moves
        }
    }

    /// The moves of a position that is known to be settled. It has no branch.
    #[inline(always)]
    pub fn settled_moves(&self, state: &State<B, P>) -> Moves<B> {
        let (blocks, width) = (state.blocks(), self.width);
        let all = (blocks ^ blocks >> 1) & self.edges;
        let free = self.open & !blocks;
        // A block with a load on it, or a free cell with a drop below it.
        let falls = blocks & blocks << width | free & free >> width;
        let two_apart = state.paired(2) & self.edges & self.edges >> 1;
        let match_rightwards = two_apart | state.paired(width + 1);
        // The mover's own cell is `edge` when it goes right, and the next one when it goes left.
        let match_leftwards = two_apart << 1 | state.paired(width - 1) >> 1;
        let touching = all & (blocks & match_rightwards | free & match_leftwards);
        let loud = all & (falls | falls >> 1) | touching;
        Moves {
            quiet: all & !loud,
            loud,
            touching,
        }
    }

    /// Slides a block of a settled position, and lets it and the stack on it land.
    #[inline(always)]
    pub fn begin(&self, mut state: State<B, P>, shafts: Shafts<B>) -> Turn<B, P> {
        let (stack, drop) = (
            shafts.above & state.blocks(),
            shafts.below & !state.blocks(),
        );
        let (load, landing) = (stack & stack >> self.width, drop & !(drop >> self.width));
        for plane in &mut state.0 {
            let mover = if (*plane & (stack ^ load)).any() {
                landing
            } else {
                B::NONE
            };
            *plane = *plane & !stack | (*plane & load) << self.width | mover;
        }
        Turn {
            state,
            footprint: self.around(stack | drop, load << self.width | landing),
        }
    }

    /// The footprint of cells that have `changed`, in some of which a block has `rested`.
    #[inline(always)]
    fn around(&self, changed: B, rested: B) -> B {
        changed
            | changed << self.width
            | changed >> self.width
            | (rested & self.edges) << 1
            | rested >> 1 & self.edges
    }

    /// The blocks with a free cell right below them.
    #[inline(always)]
    fn falling(&self, state: &State<B, P>) -> B {
        state.blocks() & (self.open & !state.blocks()) >> self.width
    }

    /// The blocks that touch one of their colour.
    #[inline(always)]
    pub fn matched(&self, state: &State<B, P>) -> B {
        let (beside, stacked) = (state.paired(1) & self.edges, state.paired(self.width));
        beside | beside << 1 | stacked | stacked << self.width
    }

    /// Removes the blocks that are `gone`, and lets the rest fall a little. Also returns the blocks
    /// to remove next, which are none while any block still falls, and the blocks that are not yet
    /// settled.
    ///
    /// It has no loop or branch, so that the compiler can do it for several moves at once.
    #[inline(always)]
    pub fn proceed(
        &self,
        Turn {
            mut state,
            footprint,
        }: Turn<B, P>,
        gone: B,
    ) -> (Turn<B, P>, B, B) {
        let width = self.width;
        state.0 = state.0.map(|plane| plane & !gone);
        let mut changed = gone;
        // Twice, for the common case of a pair that vanishes from under a stack.
        for _ in 0..2 {
            let (blocks, mut falling) = (state.blocks(), self.falling(&state));
            for _ in 0..2 {
                falling = falling | blocks & falling >> width;
            }
            changed = changed | falling | falling << width;
            state.0 = state
                .0
                .map(|plane| plane & !falling | (plane & falling) << width);
        }
        let (falling, matched) = (self.falling(&state), self.matched(&state));
        let footprint = footprint | self.around(changed, changed & state.blocks());
        (
            Turn { state, footprint },
            if falling.any() { B::NONE } else { matched },
            falling | matched,
        )
    }

    /// Plays out a legal move.
    #[inline(always)]
    pub fn play(&self, state: &State<B, P>, edge: u32) -> Turn<B, P> {
        let (mut turn, mut gone, mut restless);
        if self.is_unsettled(state) {
            (turn, gone, restless) = (
                Turn {
                    state: state.slid(B::cell(edge)),
                    footprint: !B::NONE,
                },
                B::NONE,
                !B::NONE,
            );
        } else {
            turn = self.begin(*state, self.shafts[edge as usize]);
            gone = self.matched(&turn.state);
            restless = gone;
        }
        while restless.any() {
            (turn, gone, restless) = self.proceed(turn, gone);
        }
        turn
    }

    /// The edge of the move from `parent` to its successor `state`, if that was quiet.
    #[inline(always)]
    pub fn quiet_move_between(&self, parent: &State<B, P>, state: &State<B, P>) -> B {
        let differ = parent.blocks() ^ state.blocks();
        let edge = differ & differ >> 1 & self.edges;
        // Any fall or match lowers the blocks, so it can't be mistaken for a swap within one row.
        let swap =
            differ == edge | edge << 1 && edge.count() == 1 && (differ & state.blocks()).any();
        if swap && !self.is_unsettled(parent) {
            edge
        } else {
            B::NONE
        }
    }

    /// The moves along a path of positions, in the coordinates of the user's board.
    pub fn moves_along(&self, path: &[State<B, P>]) -> Vec<Move> {
        let step = |pair: &[State<B, P>]| {
            let moves = self.moves(&pair[0]);
            let edge = (moves.quiet | moves.loud)
                .cells()
                .find(|&edge| self.play(&pair[0], edge).state == pair[1])?;
            let (cell, direction) = if pair[0].blocks().has(edge) {
                (edge, Direction::Right)
            } else {
                (edge + 1, Direction::Left)
            };
            let (x, y) = (
                (cell % self.width) as usize + self.origin.0,
                (cell / self.width) as usize + self.origin.1,
            );
            Some(Move {
                x: x as u8,
                y: y as u8,
                direction,
            })
        };
        path.windows(2).filter_map(step).collect()
    }
}
