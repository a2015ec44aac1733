//! The browser app of puzzlepipe: its files, and the questions that its pages ask of the engine.
//!
//! `serve` and the WebAssembly module both only pass JSON to [`Handler::answer`], so start reading
//! there. That JSON is private to the app, whose types are generated from [`reply_schema`].

mod catalogue;
mod compare;
mod edit;
pub mod files;
mod handler;
mod input;
mod job;
mod key;
#[doc(hidden)]
pub mod module;
mod position;
mod refusal;
mod results;
mod stages;
mod upload;

pub use handler::{Handler, reply_schema};
pub use refusal::Refusal;
