//! JSON as people save it.

mod clean;
pub(crate) mod levels;
pub(crate) mod model;
mod node;
mod write;

pub(crate) use self::clean::{Cleaned, first_value};
pub(crate) use self::node::{Members, Node, cause};
pub(crate) use self::write::{edit, escape_for_encoding, write_objects};
