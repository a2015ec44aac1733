//! The commands of Voltorb Flip's own.

mod assist;
mod simulate;

pub(crate) use assist::ASSIST;
pub(crate) use simulate::SIMULATE;
