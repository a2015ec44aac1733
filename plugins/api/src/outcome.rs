//! What a prune or a search found out.

use std::any::Any;
use std::borrow::Cow;
use std::fmt;
use std::panic::RefUnwindSafe;
use std::sync::Arc;

use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::Stop;
use crate::text::count;

/// The kind of an [`Outcome`]. Proofs never share a status with guesses.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Status {
    /// A solution, proved shortest.
    Optimal,
    /// A solution, not proved shortest.
    Solved,
    /// Odds and a move, for a game of chance.
    Advice,
    /// The round is over, and won.
    Won,
    /// The round is over, and lost.
    Lost,
    /// The budget ran out before any answer, or the level has a rule that is not known.
    Unknown,
    /// Proved to have no solution.
    Unsolvable,
    /// No hidden state fits the clues.
    Impossible,
}

impl fmt::Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&format!("{self:?}").to_lowercase())
    }
}

/// The result for one level.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Outcome {
    /// The kind of result.
    pub status: Status,
    /// The number of moves in `solution`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub length: Option<u32>,
    /// A proved lower bound: no solution has fewer moves.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub lower_bound: Option<u32>,
    /// The rule that the length and the bound apply to, in a game that has several rules.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rule: Option<Cow<'static, str>>,
    /// The moves, in the game's notation.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub solution: Option<String>,
    /// In words: why there is no solution, or what the advice is.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub explanation: Option<String>,
    /// The limit that ended the search early.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stopped_by: Option<Stop>,
    /// The advised moves, if they are not a whole solution.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub moves: Option<Box<str>>,
    /// The next move, after the stage `hint`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hint: Option<Box<str>>,
    /// For a level that a player has lost, a solution from before the losing move.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub instead: Option<Box<str>>,
    /// Whatever else the game reports.
    #[serde(flatten)]
    pub details: serde_json::Map<String, serde_json::Value>,
    #[serde(skip)]
    advice: Advice,
}

/// A game's advice in its own type.
#[derive(Clone, Debug, Default)]
struct Advice(Option<Arc<dyn AnyAdvice>>);

trait AnyAdvice: Any + fmt::Debug + Send + Sync + RefUnwindSafe {}

impl<A: Any + fmt::Debug + Send + Sync + RefUnwindSafe> AnyAdvice for A {}

/// The typed advice repeats the details, so it is ignored when outcomes are compared.
impl PartialEq for Advice {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Outcome {
    /// Creates an outcome that has only a status.
    pub fn new(status: Status) -> Self {
        let details = serde_json::Map::new();
        Self {
            status,
            length: None,
            lower_bound: None,
            rule: None,
            solution: None,
            explanation: None,
            stopped_by: None,
            moves: None,
            hint: None,
            instead: None,
            details,
            advice: Advice::default(),
        }
    }

    /// A solution of `length` moves. It is optimal if `lower_bound` meets it.
    pub fn solved(solution: String, length: u32, lower_bound: u32) -> Self {
        let status = if lower_bound >= length {
            Status::Optimal
        } else {
            Status::Solved
        };
        let lower_bound = Some(lower_bound.min(length));
        Self {
            solution: Some(solution),
            length: Some(length),
            lower_bound,
            ..Self::new(status)
        }
    }

    /// A proof that there is no solution.
    pub fn unsolvable(reason: impl Into<String>) -> Self {
        Self::new(Status::Unsolvable).explained(reason)
    }

    /// The outcome of a search that stopped without an answer, perhaps with a lower bound.
    pub fn unknown(lower_bound: Option<u32>, stop: Stop) -> Self {
        Self {
            lower_bound,
            stopped_by: Some(stop),
            ..Self::new(Status::Unknown)
        }
    }

    /// Adds the explanation.
    pub fn explained(self, explanation: impl Into<String>) -> Self {
        Self {
            explanation: Some(explanation.into()),
            ..self
        }
    }

    /// Adds the number of positions searched to the explanation of an unsolvable level.
    pub fn after_searching(mut self, positions: u64) -> Self {
        if let Some(reason) = self
            .explanation
            .as_mut()
            .filter(|_| self.status == Status::Unsolvable)
        {
            *reason += &format!(" ({} searched)", count(positions.max(1), "position"));
        }
        self
    }

    /// ` under the water rule`, to follow a length. It is empty in a game that has one rule.
    pub fn under_rule(&self) -> String {
        self.rule
            .as_ref()
            .map(|rule| format!(" under the {rule} rule"))
            .unwrap_or_default()
    }

    /// Creates an outcome from advice of a game's own type. The advice's fields become the details,
    /// and its text becomes the explanation.
    pub fn advising<A>(advice: A) -> Self
    where
        A: Serialize + fmt::Display + fmt::Debug + Send + Sync + RefUnwindSafe + 'static,
    {
        let mut outcome = Self::new(Status::Advice).explained(advice.to_string());
        if let Ok(serde_json::Value::Object(details)) = serde_json::to_value(&advice) {
            outcome.details = details;
        }
        outcome.advice = Advice(Some(Arc::new(advice)));
        outcome
    }

    /// The advice that was given to [`Outcome::advising`]. For an outcome from a cache or a report,
    /// it is rebuilt from the details.
    pub fn advice<A: Clone + DeserializeOwned + 'static>(&self) -> Option<Cow<'_, A>> {
        match &self.advice.0 {
            Some(advice) => (&**advice as &dyn Any).downcast_ref().map(Cow::Borrowed),
            None => A::deserialize(&self.details).ok().map(Cow::Owned),
        }
    }

    /// The moves of the solution, or else the advised moves.
    pub fn moves_to_make(&self) -> Option<&str> {
        self.solution.as_deref().or(self.moves.as_deref())
    }

    /// Whether the outcome's solution, if it has one, wins `puzzle` by the plain rules in the stated length.
    pub fn replays_on(&self, puzzle: &crate::Puzzle) -> bool {
        self.solution.iter().all(|solution| {
            matches!(puzzle.replay(solution), crate::Verdict::Wins(length) if Some(length) == self.length)
        })
    }

    /// Whether the outcome proves that the level can't be won.
    pub fn is_dead(&self) -> bool {
        matches!(self.status, Status::Unsolvable | Status::Impossible)
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (
            self.status,
            self.length,
            self.lower_bound,
            &self.explanation,
        ) {
            (Status::Optimal, Some(length), ..) => {
                write!(f, "optimal in {}", count(length, "move"))
            }
            (_, Some(length), Some(lower), _) => write!(f, "solved in {length}, at least {lower}"),
            (_, None, Some(lower), _) => write!(f, "unknown, at least {}", count(lower, "move")),
            (Status::Advice, .., Some(advice)) => f.write_str(advice),
            (Status::Unknown, .., Some(reason)) if self.stopped_by.is_none() => {
                write!(f, "unknown, since {reason}")
            }
            (status, ..) => status.fmt(f),
        }?;
        f.write_str(&self.under_rule())
    }
}
