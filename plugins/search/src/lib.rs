//! Search machinery that puzzlepipe's games share.
//!
//! A game describes its positions as a [`Space`]. [`AStar`] proves shortest paths in it, [`beam`]
//! finds good ones quickly, and [`Bounds`] keeps what both have shown so far.

mod astar;
mod beam;
mod bounds;
mod count;
mod estimate;
mod rng;
mod space;
mod table;
mod visit;

pub use astar::AStar;
pub use beam::beam;
pub use bounds::Bounds;
pub use count::count_shortest;
pub use estimate::Estimate;
pub use rng::Rng;
pub use space::{Origin, Space, Successor};
pub use table::{LeasedVec, Table, mix};
