//! The commands for levels with hidden balls.

mod answers;
mod assist;
mod attempt;
mod simulate;

pub(crate) use self::assist::ASSIST;
pub(crate) use self::simulate::SIMULATE;
