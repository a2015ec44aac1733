//! One module for each command, with its flags.

pub(super) mod assist;
pub(super) mod check;
pub(super) mod convert;
pub(super) mod fix;
pub(super) mod generate;
pub(super) mod info;
pub(super) mod init;
pub(super) mod merge;
pub(super) mod run;
pub(super) mod simulate;
pub(super) mod solve;
