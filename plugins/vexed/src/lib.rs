//! Vexed for puzzlepipe: slide blocks until each has touched one of its colour.
//!
//! Start with [`Board`], which is a position, and with `game.rs`, which implements the `Game` trait
//! for it. The reference rules are in `rules`. The solver is in `search`, and shares no code with
//! them, so that each checks the other. `generate` makes new levels.

mod beats;
mod board;
mod game;
mod generate;
mod json;
mod notation;
mod options;
mod parts;
mod prune;
mod rules;
mod search;

pub use board::{Board, MAX_SIDE, Tile};
pub use generate::Recipe;
pub use notation::{Direction, Move, Notation, parse_moves, write_moves};
pub use rules::{Event, IllegalMove};
