//! puzzlepipe with one more game, format, stage and diagnostic code.
//!
//! In Lights Out, pressing one of nine lights flips it and its neighbours, and all must go out.

mod format;
mod game;
mod search;
mod stage;

fn main() -> std::process::ExitCode {
    let registry = puzzlepipe::builtin()
        .with_game::<game::Lights>()
        .with_format(format::Lines)
        .with_stage::<stage::NeedTitles>()
        .with_code(&stage::UNTITLED);
    puzzlepipe::main(registry)
}
