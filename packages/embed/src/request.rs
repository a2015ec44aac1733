//! From the JSON of a request to the JSON of its outcome.

use puzzlepipe_api::{
    Budget, Game, MemoryPool, Meter, Options, Outcome, Presentation, PuzzleError, Request,
};
use puzzlepipe_ballsort::Tubes;
use serde::Deserialize;
use serde_json::{Map, Value, json};

const DEFAULT_STATES: u64 = 200_000;
const MAX_MEMORY: usize = 256 << 20;

/// The keys of a native level that have no bearing on its puzzle.
const OTHER_KEYS: [&str; 3] = ["title", "par", "solution"];

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
struct Question {
    puzzle: Map<String, Value>,
    max_states: Option<u64>,
    strategy: Option<String>,
}

/// Why a request was rejected.
#[derive(Debug, thiserror::Error)]
pub(crate) enum Refusal {
    #[error("the request is a null pointer")]
    Null,
    #[error(transparent)]
    Json(#[from] serde_json::Error),
    #[error(transparent)]
    Puzzle(#[from] PuzzleError),
    #[error("`strategy` is `default` or `dfs`")]
    Strategy,
    #[error("no tube has a free place; leave out any padding, or give the puzzle `\"empty\": 0`")]
    NoRoom,
    #[error("the solver failed; please report this")]
    Panic,
}

pub(crate) fn refused(refusal: &Refusal) -> String {
    json!({"error": refusal.to_string()}).to_string()
}

/// A native tube may be a string of letters, and its balls may be numbers. The JSON model has names only.
fn name_balls(tube: &mut Value) {
    match tube {
        Value::String(letters) => *tube = letters.chars().map(String::from).collect(),
        Value::Array(balls) => {
            for ball in balls.iter_mut().filter(|ball| ball.is_number()) {
                *ball = ball.to_string().into();
            }
        }
        _ => {}
    }
}

fn tubes_of(mut level: Map<String, Value>) -> Result<Tubes, Refusal> {
    let may_be_full = level.get("empty") == Some(&json!(0));
    level.retain(|key, _| !(OTHER_KEYS.contains(&key.as_str()) || (may_be_full && key == "empty")));
    let listed = level.get_mut("tubes").and_then(Value::as_array_mut);
    listed.into_iter().flatten().for_each(name_balls);
    let tubes = Tubes::from_json(&Value::Object(level).to_string())?;
    match tubes.fault() {
        Some(fault) => Err(PuzzleError::Refused(fault).into()),
        None if tubes.free_places() == 0 && !may_be_full => Err(Refusal::NoRoom),
        None => Ok(tubes),
    }
}

/// Whether `solution` wins by the plain rules, which share no code with the search.
fn wins(mut tubes: Tubes, solution: &str) -> bool {
    let moves = tubes.parse_moves(solution).unwrap_or_default();
    moves.iter().all(|(step, _)| tubes.play(step).is_ok()) && tubes.is_won()
}

fn solve(request: &[u8]) -> Result<Outcome, Refusal> {
    let question: Question = serde_json::from_slice(request)?;
    let strategy = question.strategy.as_deref().unwrap_or("default");
    if !["default", "dfs"].contains(&strategy) {
        return Err(Refusal::Strategy);
    }
    let tubes = tubes_of(question.puzzle)?;
    let options = Options::new().with("strategy", strategy);
    let budget = Budget {
        memory: MemoryPool::new(MAX_MEMORY),
        ..Budget::states(question.max_states.unwrap_or(DEFAULT_STATES))
    };
    let mut outcome = tubes.solve(&Request::new(&options), &mut Meter::new(&budget));
    outcome.rule = outcome
        .lower_bound
        .and(Presentation::rule(&tubes))
        .map(Into::into);
    match &outcome.solution {
        Some(solution) if !wins(tubes, solution) => Err(Refusal::Panic),
        _ => Ok(outcome),
    }
}

/// The reply to `request`: an outcome, or `{"error": …}`.
pub fn answer(request: &[u8]) -> String {
    let reply = solve(request).and_then(|outcome| Ok(serde_json::to_string(&outcome)?));
    reply.unwrap_or_else(|refusal| refused(&refusal))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn reply(request: Value) -> Value {
        serde_json::from_str(&answer(request.to_string().as_bytes())).unwrap()
    }

    #[test]
    fn each_form_of_a_native_level_is_solved_under_its_rules() {
        for (puzzle, status, length) in [
            (
                json!({"tubes": ["abb", "baa", ""], "title": "One"}),
                "optimal",
                json!(5),
            ),
            (
                json!({"tubes": [[1, 2, 2], [2, 1, 1], []], "rule": "water"}),
                "optimal",
                json!(3),
            ),
            (
                json!({"tubes": ["ab", "ba", ""], "rules": {"bought": [false, false, true]}}),
                "unsolvable",
                Value::Null,
            ),
            (
                json!({"tubes": ["ab", "ba"], "empty": 0}),
                "unsolvable",
                Value::Null,
            ),
            (
                json!({"tubes": ["??a", "??b", "??c", "", ""]}),
                "advice",
                Value::Null,
            ),
        ] {
            let reply = reply(json!({"puzzle": puzzle}));
            assert_eq!(
                (&reply["status"], &reply["length"]),
                (&json!(status), &length),
                "{puzzle}"
            );
        }
    }

    #[test]
    fn what_could_be_misread_is_refused() {
        for puzzle in [
            json!({"tubes": [[1, 2], [2, 1], [0, 0]]}),
            json!({"tubes": ["ab", "ba", ""], "topFirst": true}),
        ] {
            assert!(
                reply(json!({"puzzle": puzzle}))["error"].is_string(),
                "{puzzle}"
            );
        }
    }

    #[test]
    fn the_budget_ends_a_search() {
        let puzzle = json!({"tubes": ["abcd", "badc", "cdab", "dcba", "", ""]});
        assert_eq!(
            reply(json!({"puzzle": puzzle, "max-states": 0}))["stopped_by"],
            "states"
        );
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 3000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn any_tubes_and_rules_get_an_outcome_or_an_error(
            tubes in prop::collection::vec("[ab?]{0,3}", 0..5),
            capacity in prop::option::of(0..40_u8),
            covered in prop::collection::vec(0..5_u8, 0..5),
            is_water: bool,
        ) {
            let rule = if is_water { "water" } else { "ball" };
            let puzzle = json!({"tubes": tubes, "capacity": capacity, "rule": rule, "rules": {"covered": covered}});
            let reply = reply(json!({"puzzle": puzzle, "max-states": 1000}));
            prop_assert!(reply["status"].is_string() != reply["error"].is_string());
            prop_assert_ne!(&reply["error"], &json!(Refusal::Panic.to_string()));
        }
    }
}
