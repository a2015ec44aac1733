//! Fitting a level into the Palm game's 10 × 8 frame.

use puzzlepipe_api::{Change, Edit, EditError, Level, Puzzle};
use puzzlepipe_vexed::{Board, Move, Notation, parse_moves, write_moves};

pub(super) const WIDTH: usize = 10;
pub(super) const HEIGHT: usize = 8;

/// Why a level can't be framed.
#[derive(Debug, thiserror::Error)]
pub(super) enum Misfit {
    #[error("the level has no Vexed board")]
    NoBoard,
    #[error(
        "the board is {0} × {1} and does not fit in {WIDTH} × {HEIGHT}; `android` and `json` hold any size"
    )]
    TooLarge(usize, usize),
    #[error("{0}")]
    UnreadableSolution(Box<str>),
    #[error("the solution has a move far off the board; `puzzlepipe fix` repairs it")]
    FarMove,
}

/// A level's board in the frame, with its solutions shifted along.
pub(super) struct Framed {
    pub board: Board,
    pub solution: Option<String>,
    pub shorter: Option<String>,
}

pub(super) fn board(level: &Level) -> Option<&Board> {
    level.puzzle.as_ref()?.get()
}

/// The part of a level's board that goes into the frame.
pub(super) struct Inner<'a> {
    level: &'a Level,
    board: Board,
    /// The column and row of the level's board at which this part begins.
    from: (usize, usize),
}

impl<'a> Inner<'a> {
    /// The whole board if that fits, else [`Inner::cropped`].
    pub fn of(level: &'a Level) -> Result<Self, Misfit> {
        let given = board(level).ok_or(Misfit::NoBoard)?;
        if given.width() <= WIDTH && given.height() <= HEIGHT {
            return Ok(Self {
                level,
                board: given.clone(),
                from: (0, 0),
            });
        }
        Self::cropped(level)
    }

    /// The board without its outer walls.
    pub fn cropped(level: &'a Level) -> Result<Self, Misfit> {
        let (board, from) = board(level).ok_or(Misfit::NoBoard)?.cropped();
        if board.width() > WIDTH || board.height() > HEIGHT {
            return Err(Misfit::TooLarge(board.width(), board.height()));
        }
        Ok(Self { level, board, from })
    }

    /// How many columns and rows of the frame this part leaves free.
    pub fn room(&self) -> (usize, usize) {
        (WIDTH - self.board.width(), HEIGHT - self.board.height())
    }

    /// The level with this many columns of wall on its left, and rows above it.
    pub fn at(&self, left: usize, top: usize) -> Result<Framed, Misfit> {
        let right = left as isize - self.from.0 as isize;
        let down = top as isize - self.from.1 as isize;
        let shift = |solution: &str| {
            let moves =
                parse_moves(solution).map_err(|error| Misfit::UnreadableSolution(error.message))?;
            let shifted: Option<Vec<Move>> = moves
                .iter()
                .map(|(step, _)| step.shifted(right, down))
                .collect();
            shifted
                .map(|moves| write_moves(&moves))
                .ok_or(Misfit::FarMove)
        };
        Ok(Framed {
            board: self.board.placed(WIDTH, HEIGHT, left, top),
            solution: self.level.solution.as_deref().map(shift).transpose()?,
            shorter: self.level.shorter.as_deref().map(shift).transpose()?,
        })
    }
}

impl Framed {
    /// Replaces the board and the solutions of `level` with the framed ones.
    pub fn adapt(framed: Result<Self, Misfit>, level: &mut Level) -> Result<(), EditError> {
        let framed = framed.map_err(|misfit| EditError::Misfit(misfit.to_string().into()))?;
        level.puzzle = Some(Puzzle::new(framed.board));
        level.solution = framed.solution;
        level.shorter = framed.shorter.map(Into::into);
        Ok(())
    }
}

/// The edit that replaces the board of `level` with the board in `change`, if there is one.
pub(super) fn edit_of_board(level: &Level, change: &Change, notation: Notation) -> Option<Edit> {
    Some(Edit::replace(
        level.spans.puzzle?.range(),
        notation.write(change.puzzle.as_ref()?.get()?),
    ))
}

/// The level in the middle of the frame.
pub(super) fn centred(level: &Level) -> Result<Framed, Misfit> {
    let inner = Inner::of(level)?;
    let (columns, rows) = inner.room();
    inner.at(columns / 2, rows / 2)
}
