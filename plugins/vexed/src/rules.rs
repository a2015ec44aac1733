//! The reference rules, as the Palm game applies them.

use crate::{Board, Direction, Move, Tile};

/// Something that happens to the block in a cell, given as column and row, after a move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Event {
    /// The block falls out of the cell.
    Fall(usize, usize),
    /// The block vanishes.
    Match(usize, usize),
}

/// Why a move is illegal. Each message is printed after the move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum IllegalMove {
    /// There is no such cell.
    #[error("names {}, off the board", place(*.0))]
    OffTheBoard(Move),
    /// The cell is free.
    #[error("names an empty cell at {}", place(*.0))]
    Empty(Move),
    /// The cell is a wall.
    #[error("names a wall at {}", place(*.0))]
    Wall(Move),
    /// A wall is in the way.
    #[error("pushes the block at {} {} into a wall", place(*.0), .0.direction)]
    IntoWall(Move),
    /// A block is in the way.
    #[error("pushes the block at {} {} into another block", place(*.0), .0.direction)]
    IntoBlock(Move),
}

fn place(step: Move) -> String {
    format!("row {}, column {}", step.y + 1, step.x + 1)
}

impl Board {
    /// The column that `step` takes its block to.
    pub(crate) fn destination(&self, step: Move) -> Result<usize, IllegalMove> {
        let x = usize::from(step.x);
        let y = usize::from(step.y);
        let to = if step.direction == Direction::Left {
            x.wrapping_sub(1)
        } else {
            x + 1
        };
        match (self.at(x, y), self.at(to, y)) {
            _ if x >= self.width() || y >= self.height() => Err(IllegalMove::OffTheBoard(step)),
            (Tile::FREE, _) => Err(IllegalMove::Empty(step)),
            (Tile::WALL, _) => Err(IllegalMove::Wall(step)),
            (_, Tile::FREE) => Ok(to),
            (_, Tile::WALL) => Err(IllegalMove::IntoWall(step)),
            _ => Err(IllegalMove::IntoBlock(step)),
        }
    }

    /// Makes a move and lets the board settle. Calls `watch` for each fall and match.
    pub fn slide(&mut self, step: Move, mut watch: impl FnMut(Event)) -> Result<(), IllegalMove> {
        let to = self.destination(step)?;
        let x = usize::from(step.x);
        let y = usize::from(step.y);
        self.set(to, y, self.at(x, y));
        self.set(x, y, Tile::FREE);
        loop {
            // Nothing matches in mid-fall.
            self.let_fall(&mut watch);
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

    pub(crate) fn let_fall(&mut self, watch: &mut impl FnMut(Event)) {
        while let Some((x, y)) = self.first_floating() {
            watch(Event::Fall(x, y));
            self.set(x, y + 1, self.at(x, y));
            self.set(x, y, Tile::FREE);
        }
    }

    /// Whether no block floats, and none touches a block of its own colour.
    pub(crate) fn is_settled(&self) -> bool {
        self.first_floating().is_none() && self.touching().next().is_none()
    }

    /// A block with a free cell below it.
    pub(crate) fn first_floating(&self) -> Option<(usize, usize)> {
        self.blocks()
            .map(|(x, y, _)| (x, y))
            .find(|&(x, y)| self.at(x, y + 1) == Tile::FREE)
    }

    /// The blocks that touch one of their colour.
    pub(crate) fn touching(&self) -> impl Iterator<Item = (usize, usize)> + '_ {
        self.blocks().filter_map(|(x, y, block)| {
            let around = [
                (x.wrapping_sub(1), y),
                (x + 1, y),
                (x, y.wrapping_sub(1)),
                (x, y + 1),
            ];
            around
                .iter()
                .any(|&(x, y)| self.at(x, y) == block)
                .then_some((x, y))
        })
    }
}
