//! Ball Sort and Water Sort for puzzlepipe: move balls until each tube holds one colour.
//!
//! Start with [`Tubes`], which is a position, and with `game.rs`, which implements the `Game` trait
//! for it. The reference rules are in `rules`. The solver is in `search`, and shares no code with
//! them, so that each checks the other. `hidden` advises on levels with hidden balls.

mod commands;
mod counts;
mod draw;
mod flat;
mod game;
mod generate;
mod graph;
mod hidden;
mod options;
mod own_rules;
mod palette;
mod rules;
mod search;
mod tubes;
mod written;

pub use draw::Appearance;
pub use options::RULE;
pub use own_rules::Rules;
pub use palette::names_for;
pub use rules::Move;
pub use tubes::{HIDDEN, MAX_COLOURS, MAX_HEIGHT, MAX_TUBES, Rule, Tubes};
