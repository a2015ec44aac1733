//! The reference rules, and the notation of moves.

use std::fmt;

use nom::bytes::complete::{tag, take_while};
use nom::character::complete::{space0, u32 as number};
use nom::sequence::{delimited, separated_pair};
use nom::{IResult, Parser};
use puzzlepipe_api::text::quoted;
use puzzlepipe_api::{Diagnostic, Span, codes};

use crate::{Rule, Tubes};

/// A move from one tube to another, both counted from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Move {
    pub(crate) from: usize,
    pub(crate) to: usize,
}

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}>{}", self.from, self.to)
    }
}

fn one_move(input: &str) -> IResult<&str, Move> {
    let arrow = delimited(space0, tag(">").or(tag("->")), space0);
    separated_pair(number, arrow, number)
        .map(|(from, to)| Move {
            from: from as usize,
            to: to as usize,
        })
        .parse(input)
}

fn skip_gap(input: &str) -> &str {
    let gap: IResult<&str, &str> = take_while(|c: char| c.is_whitespace() || c == ',').parse(input);
    gap.map_or(input, |(rest, _)| rest)
}

pub(crate) fn parse_moves(text: &str) -> Result<Vec<(Move, Span)>, Diagnostic> {
    let mut moves = Vec::new();
    let mut rest = skip_gap(text);
    while let Some(word) = rest.split_whitespace().next() {
        let (after, step) = one_move(rest).map_err(|_| {
            let message = format!(
                "move {} of the solution ({}) is not like `1>3`",
                moves.len() + 1,
                quoted(word)
            );
            codes::SYNTAX.says(message).at(Span::of(word, text))
        })?;
        moves.push((step, Span::of(&rest[..rest.len() - after.len()], text)));
        rest = skip_gap(after);
    }
    Ok(moves)
}

/// Why a move is illegal. Each message is printed after the move, as in "`1>3` adds to tube 3,
/// which is full".
#[derive(Debug, thiserror::Error)]
pub(crate) enum IllegalMove {
    #[error("names tube {number} of {tubes}")]
    NoSuchTube { number: usize, tubes: usize },
    #[error("moves from tube {0} to itself")]
    SameTube(usize),
    #[error("takes from tube {0}, which is empty")]
    Empty(usize),
    #[error("needs the colour on top of tube {0}, which is hidden")]
    Hidden(usize),
    #[error("adds to tube {0}, which is full")]
    Full(usize),
    #[error("puts {} on {} in tube {tube}", quoted(ball), quoted(top))]
    OtherColour {
        ball: String,
        top: String,
        tube: usize,
    },
    #[error("uses tube {0}, which has to be bought")]
    Bought(usize),
    #[error("uses tube {tube}, which is locked until {} finished", if *after == 1 { "1 tube is".to_owned() } else { format!("{after} tubes are") })]
    Locked { tube: usize, after: usize },
    #[error(
        "puts {} into tube {tube}, which takes only {}",
        quoted(ball),
        quoted(only)
    )]
    NotAdmitted {
        ball: String,
        only: String,
        tube: usize,
    },
    #[error("pours a run of {run} into tube {tube}, which has room for only {room} of it")]
    RunTooLong {
        run: usize,
        room: usize,
        tube: usize,
    },
}

impl Tubes {
    /// Checks that the usual rules allow `step` to move the top ball.
    fn check_top_ball(&self, step: Move) -> Result<(), IllegalMove> {
        let tube = |number: usize| {
            self.tube(number.wrapping_sub(1))
                .ok_or(IllegalMove::NoSuchTube {
                    number,
                    tubes: self.tubes().len(),
                })
        };
        let source = tube(step.from)?;
        let target = tube(step.to)?;
        match (source.last(), target.last()) {
            _ if step.from == step.to => Err(IllegalMove::SameTube(step.from)),
            (None, _) => Err(IllegalMove::Empty(step.from)),
            _ if target.len() >= self.height_of(step.to - 1) => Err(IllegalMove::Full(step.to)),
            (Some(&ball), _) if Some(ball) == self.hidden_colour() => {
                Err(IllegalMove::Hidden(step.from))
            }
            (_, Some(&top)) if Some(top) == self.hidden_colour() => {
                Err(IllegalMove::Hidden(step.to))
            }
            (Some(&ball), Some(&top)) if ball != top => Err(IllegalMove::OtherColour {
                ball: self.name(ball).to_owned(),
                top: self.name(top).to_owned(),
                tube: step.to,
            }),
            _ => Ok(()),
        }
    }

    /// How many balls a move takes, if it is legal.
    pub(crate) fn check(&self, step: Move) -> Result<usize, IllegalMove> {
        self.check_top_ball(step)?;
        for tube in [step.from, step.to] {
            let rules = self.rules_of(tube - 1);
            if rules.is_bought {
                return Err(IllegalMove::Bought(tube));
            } else if rules.opens_after > 0 {
                return Err(IllegalMove::Locked {
                    tube,
                    after: rules.opens_after,
                });
            }
        }
        let [source, target] =
            [step.from, step.to].map(|number| self.tube(number - 1).unwrap_or_default());
        let uncovered = &source[self.rules_of(step.from - 1).covered..];
        let top_run = uncovered
            .chunk_by(|a, b| a == b)
            .next_back()
            .ok_or(IllegalMove::Empty(step.from))?;
        let ball = self.name(top_run[0]);
        if let Some(only) = self.rules_of(step.to - 1).only.filter(|&only| only != ball) {
            return Err(IllegalMove::NotAdmitted {
                ball: ball.to_owned(),
                only: only.to_owned(),
                tube: step.to,
            });
        }
        let run = if self.rule == Some(Rule::Water) {
            top_run.len()
        } else {
            1
        };
        let room = self.height_of(step.to - 1) - target.len();
        if run > room && self.pours_only_whole_runs() {
            return Err(IllegalMove::RunTooLong {
                run,
                room,
                tube: step.to,
            });
        }
        Ok(run.min(room))
    }

    pub(crate) fn pour(&mut self, step: Move) -> Result<(), IllegalMove> {
        for _ in 0..self.check(step)? {
            self.shift_ball(step.from - 1, step.to - 1);
        }
        self.settle();
        Ok(())
    }

    pub(crate) fn is_sorted(&self) -> bool {
        self.tubes()
            .enumerate()
            .all(|(at, tube)| tube.is_empty() || self.is_finished(at))
    }
}
