//! Reads the values of a line or a section into a level.

use puzzlepipe_api::text::count;
use puzzlepipe_api::{Diagnostic, Level, Puzzle, Source, Span, codes};
use puzzlepipe_vexed::Notation;

use crate::plain::{non_empty, whole_number};
use crate::record::Field;

pub(super) fn read_title(level: &mut Level, title: Field, source: &Source) {
    level.title = non_empty(&title.text());
    level.spans.title = Some(source.span(title.raw));
    if title.was_trimmed {
        let message = "the spaces around the title, inside its quotes, were trimmed";
        level.report(codes::ASSUMED.says(message).at(level.spans.title));
    }
}

pub(super) fn read_board(level: &mut Level, notation: Notation, text: &str, span: Option<Span>) {
    level.spans.puzzle = span;
    match notation.read(text) {
        Ok((board, warning)) => {
            level.puzzle = Some(Puzzle::new(board));
            if let Some(warning) = warning {
                level.report_within(span, warning);
            }
        }
        Err(error) => {
            level.damaged = true;
            level.report_within(span, error);
        }
    }
}

pub(super) fn read_solution(level: &mut Level, text: &str, span: Option<Span>) {
    level.solution = non_empty(text);
    level.spans.solution = span;
}

pub(super) fn read_par(level: &mut Level, text: &str, span: Option<Span>) {
    level.spans.par = span;
    match (!text.is_empty())
        .then(|| whole_number("par", text))
        .transpose()
    {
        Ok(par) => level.par = par,
        Err(error) => level.reject(error.at(span)),
    }
}

/// The error for a line that has `fields` fields in place of the `expected` ones.
pub(super) fn miscounted(expected: &str, fields: usize) -> Diagnostic {
    let hint = if fields > 3 {
        "; a title can't hold the separator unless it is in quotes"
    } else {
        ""
    };
    codes::SYNTAX.says(format!(
        "expected `{expected}`, but the line has {}{hint}",
        count(fields, "field")
    ))
}
