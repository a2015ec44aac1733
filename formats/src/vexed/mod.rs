//! The Vexed formats, and what they share.

pub(crate) mod android;
mod cells;
mod devices;
mod frame;
pub(crate) mod grid;
pub(crate) mod json;
mod levelsets;
mod likeness;
pub(crate) mod palm;
pub(crate) mod pdb;
mod sections;
mod values;
pub(crate) mod vxl;

use puzzlepipe_api::Game;
use puzzlepipe_vexed::Board;

const GAME: Option<&str> = Some(Board::INFO.name);
