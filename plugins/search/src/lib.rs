//! Search machinery that puzzlepipe's games share.
//!
//! Start with [`Space`], by which a game describes its positions. [`AStar`] proves shortest paths
//! in a space, [`beam`] finds good paths quickly, and [`Bounds`] records what both have shown so
//! far.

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
