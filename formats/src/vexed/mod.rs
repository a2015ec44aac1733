//! The Vexed formats, and what they share.

pub(crate) mod android;
mod devices;
mod frame;
mod levelsets;
pub(crate) mod palm;
pub(crate) mod pdb;
mod sections;
pub(crate) mod vxl;

use puzzlepipe_api::{Game, Level, Puzzle, Span};
use puzzlepipe_vexed::{Board, Notation};

use crate::plain::{non_empty, whole_number};

const GAME: Option<&str> = Some(Board::INFO.name);

fn read_board(level: &mut Level, notation: Notation, text: &str, span: Option<Span>) {
    level.spans.puzzle = span;
    let finding = match notation.read(text) {
        Ok((board, warning)) => {
            level.puzzle = Some(Puzzle::new(board));
            warning
        }
        Err(fault) => {
            level.damaged = true;
            Some(fault)
        }
    };
    if let Some(finding) = finding {
        level.report_within(span, finding);
    }
}

fn read_solution(level: &mut Level, text: &str, span: Option<Span>) {
    (level.solution, level.spans.solution) = (non_empty(text), span);
}

fn read_par(level: &mut Level, text: &str, span: Option<Span>) {
    level.spans.par = span;
    match (!text.is_empty()).then(|| whole_number("par", text)).transpose() {
        Ok(par) => level.par = par,
        Err(fault) => level.reject(fault.at(span)),
    }
}

/// Whether a field is meant as a board, however badly. A word such as `board` is not.
fn resembles_board(text: &str, notation: Notation) -> bool {
    let is_structure = |c: &char| {
        if notation == Notation::Palm { matches!(c, '~' | '0'..='9') } else { matches!(c, '.' | 'X') }
    };
    let sample = || text.chars().take(400);
    let fitting = sample().filter(|c| is_structure(c) || c.is_ascii_lowercase() || *c == '/').count();
    let has_shape = sample().any(|c| c == '/' || c == if notation == Notation::Palm { '~' } else { '.' });
    has_shape
        && sample().any(|c| is_structure(&c))
        && !text.contains([' ', ':'])
        && 10 * fitting >= 8 * sample().count()
}
