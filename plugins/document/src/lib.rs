//! Reads and edits the files in which games keep their own levels. This crate knows no game.
//!
//! A [`Document`] is JSON, YAML, a Unity asset or the literals in source code, as one tree of [`Node`]s
//! with their places in the text. A [`Path`] selects nodes. A game implements [`Layout`] to say what
//! the nodes mean, and [`DocumentFormat`] turns that into a format. Start reading at [`Layout`].

mod code;
mod document;
mod edit;
pub mod errors;
mod json;
pub mod layout;
mod literal;
mod node;
mod path;
mod spelling;
mod token;
mod tree;
mod yaml;

pub use document::Document;
pub use json::first_value;
pub use layout::{
    DocumentFormat, Fit, Keys, Layout, LevelPaths, Members, Record, Setting, Shape, Site,
};
pub use node::Node;
pub use path::{Path, PathError, Paths, Step};
pub use spelling::spelled;
pub use tree::{Kind, Syntax};
