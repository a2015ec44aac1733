//! Vexed for puzzlepipe: slide blocks until each has touched one of its colour.
//!
//! [`Board`] is the game. Its plain rules are in `rules`, and the solver, which shares no code with
//! them, is in `search`.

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
