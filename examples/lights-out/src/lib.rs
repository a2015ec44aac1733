//! An example plugin that adds a game, two formats, a stage and a diagnostic code to puzzlepipe.
//! Start with `game.rs`.
//!
//! In Lights Out, pressing one of nine lights flips it and its neighbours, and all must go out.

mod format;
mod game;
mod layout;
mod search;
mod stage;

use puzzlepipe::api::Registry;

/// Adds this crate's plugins to `registry`.
pub fn plugins(registry: Registry) -> Registry {
    registry
        .with_game::<game::Lights>()
        .with_format(format::Lines)
        .with_format(layout::DOCUMENTS)
        .with_stage::<stage::NeedTitles>()
        .with_code(&stage::UNTITLED)
}

puzzlepipe::web_module!(plugins);
