//! Positions of any shape as plain bytes, for the searches that assume nothing about them.

use crate::{Move, Rule, Tubes};

/// A place that is free, and one above the rim of a short tube. Any other byte is a colour, from 1.
const FREE: u8 = 0;
const RIM: u8 = u8::MAX;

/// How the bytes of a position are read: `stride` for each tube, from the bottom.
#[derive(Clone, Copy)]
pub(crate) struct Flat {
    pub stride: usize,
    pub rule: Rule,
}

pub(crate) fn balls(tube: &[u8]) -> &[u8] {
    &tube[..tube
        .iter()
        .take_while(|&&cell| cell != FREE && cell != RIM)
        .count()]
}

pub(crate) fn height(tube: &[u8]) -> usize {
    tube.iter().take_while(|&&cell| cell != RIM).count()
}

impl Flat {
    pub fn of(position: &Tubes) -> (Self, Vec<u8>) {
        let stride = position.height().max(1);
        let mut cells = Vec::new();
        for (at, tube) in position.tubes().enumerate() {
            let above = |place| {
                if place < position.height_of(at) {
                    FREE
                } else {
                    RIM
                }
            };
            cells.extend(
                (0..stride).map(|place| tube.get(place).map_or(above(place), |colour| colour + 1)),
            );
        }
        (
            Self {
                stride,
                rule: position.rule().unwrap_or_default(),
            },
            cells,
        )
    }

    /// Puts the tubes in one order. Each carries its height, so only tubes that are alike change
    /// places unseen.
    pub fn sort(self, cells: &mut [u8]) {
        let stride = self.stride;
        for mut end in (2..=cells.len() / stride).map(|tubes| tubes * stride) {
            while end > stride {
                let (lower, upper) = cells[end - 2 * stride..end].split_at_mut(stride);
                if lower <= upper {
                    break;
                }
                lower.swap_with_slice(upper);
                end -= stride;
            }
        }
    }

    pub fn is_won(self, cells: &[u8]) -> bool {
        let is_done = |tube: &[u8]| {
            tube[0] == FREE || tube[..height(tube)].iter().all(|&cell| cell == tube[0])
        };
        cells.chunks(self.stride).all(is_done)
    }

    /// Calls `visit` with each legal move, in order, and a scratch copy of the cells after it.
    pub fn each_move(self, cells: &[u8], mut visit: impl FnMut(Move, &mut [u8])) {
        let tubes: Vec<(&[u8], usize)> = cells
            .chunks(self.stride)
            .map(|tube| (balls(tube), height(tube)))
            .collect();
        let mut after = cells.to_vec();
        for (from, (source, _)) in tubes.iter().enumerate() {
            let Some(&top) = source.last() else { continue };
            let run = match self.rule {
                Rule::Ball => 1,
                Rule::Water => source.iter().rev().take_while(|&&ball| ball == top).count(),
            };
            for (to, (target, height)) in tubes.iter().enumerate() {
                let moved = run.min(height - target.len());
                if from == to || moved == 0 || target.last().is_some_and(|&ball| ball != top) {
                    continue;
                }
                after.copy_from_slice(cells);
                after[from * self.stride + source.len() - moved..][..moved].fill(FREE);
                after[to * self.stride + target.len()..][..moved].fill(top);
                visit(
                    Move {
                        from: from + 1,
                        to: to + 1,
                    },
                    &mut after,
                );
            }
        }
    }
}
