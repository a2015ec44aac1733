//! Ball Sort and Water Sort for puzzlepipe: move balls until each tube holds one colour.
//!
//! [`Tubes`] is the game. Its plain rules are in `rules`, and the solver, which shares no code with
//! them, is in `search`.

mod counts;
mod draw;
mod game;
mod generate;
mod graph;
mod options;
mod rules;
mod search;
mod tubes;

pub use rules::Move;
pub use tubes::{MAX_COLOURS, MAX_HEIGHT, MAX_TUBES, Rule, Tubes};
