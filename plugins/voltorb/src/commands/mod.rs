//! The commands that Voltorb Flip adds.

mod assist;
mod simulate;

pub(crate) use assist::ASSIST;
pub(crate) use simulate::SIMULATE;
