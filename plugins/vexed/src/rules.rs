//! The plain rules, as the Palm game applies them.

use crate::{Board, Direction, Move, Tile};

/// Something that happens to the block in a cell, given as column and row, after a move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Event {
    /// It falls out of the cell.
    Fall(usize, usize),
    /// It vanishes.
    Match(usize, usize),
}

impl Board {
    /// Makes a move and lets the board settle, telling `watch` what happens.
    pub fn slide(&mut self, step: Move, mut watch: impl FnMut(Event)) -> Result<(), String> {
        let (x, y) = (usize::from(step.x), usize::from(step.y));
        let to = if step.direction == Direction::Left { x.wrapping_sub(1) } else { x + 1 };
        let place = || format!("row {}, column {}", y + 1, x + 1);
        let (block, direction) = (self.at(x, y), step.direction);
        match (block, self.at(to, y)) {
            _ if x >= self.width() || y >= self.height() => {
                return Err(format!("names {}, off the board", place()));
            }
            (Tile::FREE, _) => return Err(format!("names an empty cell at {}", place())),
            (Tile::WALL, _) => return Err(format!("names a wall at {}", place())),
            (_, Tile::FREE) => {}
            (_, Tile::WALL) => {
                return Err(format!("pushes the block at {} {direction} into a wall", place()));
            }
            _ => return Err(format!("pushes the block at {} {direction} into another block", place())),
        }
        self.set(x, y, Tile::FREE);
        self.set(to, y, block);
        loop {
            // Nothing matches in mid-fall.
            while let Some((x, y)) = self.first_floating() {
                watch(Event::Fall(x, y));
                self.set(x, y + 1, self.at(x, y));
                self.set(x, y, Tile::FREE);
            }
            let touching: Vec<_> = self.touching().collect();
            if touching.is_empty() {
                return Ok(());
            }
            for (x, y) in touching {
                watch(Event::Match(x, y));
                self.set(x, y, Tile::FREE);
            }
        }
    }

    /// A block with a free cell below it.
    pub(crate) fn first_floating(&self) -> Option<(usize, usize)> {
        self.blocks().map(|(x, y, _)| (x, y)).find(|&(x, y)| self.at(x, y + 1) == Tile::FREE)
    }

    /// The blocks that touch one of their colour.
    pub(crate) fn touching(&self) -> impl Iterator<Item = (usize, usize)> + '_ {
        self.blocks().filter_map(|(x, y, block)| {
            let around = [(x.wrapping_sub(1), y), (x + 1, y), (x, y.wrapping_sub(1)), (x, y + 1)];
            around.iter().any(|&(x, y)| self.at(x, y) == block).then_some((x, y))
        })
    }
}
