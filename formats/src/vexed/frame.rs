//! Fitting a level into the Palm game's 10 × 8 frame.

use puzzlepipe_api::Level;
use puzzlepipe_vexed::{Board, Move, parse_moves, write_moves};

const WIDTH: usize = 10;
const HEIGHT: usize = 8;

/// A level's board in the frame, with its solutions shifted along.
pub(super) struct Framed {
    pub board: Board,
    pub solution: Option<String>,
    pub shorter: Option<String>,
}

pub(super) fn board(level: &Level) -> Option<&Board> {
    level.puzzle.as_ref()?.get()
}

/// The framed level, or why it does not fit.
pub(super) fn framed(level: &Level) -> Result<Framed, String> {
    let given = board(level).ok_or("the level has no Vexed board")?;
    let fits = given.width() <= WIDTH && given.height() <= HEIGHT;
    let (inner, from) = if fits { (given.clone(), (0, 0)) } else { given.cropped() };
    let (board, to) = inner.centred(WIDTH, HEIGHT).ok_or_else(|| {
        let (width, height) = (inner.width(), inner.height());
        format!("the board is {width} × {height} and does not fit in {WIDTH} × {HEIGHT}; `android` and `json` hold any size")
    })?;
    let shift = |solution: &str| {
        let moves = parse_moves(solution).map_err(|fault| String::from(fault.message))?;
        let shifted = moves
            .iter()
            .map(|(step, _)| step.shifted(to.0 as isize - from.0 as isize, to.1 as isize - from.1 as isize));
        let moves: Option<Vec<Move>> = shifted.collect();
        moves
            .map(|moves| write_moves(&moves))
            .ok_or("the solution has a move far off the board; `puzzlepipe fix` mends it".to_owned())
    };
    let solution = level.solution.as_deref().map(shift).transpose()?;
    Ok(Framed { board, solution, shorter: level.shorter.as_deref().map(shift).transpose()? })
}
