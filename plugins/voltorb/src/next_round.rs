//! The route by which the app carries the level from one round to the next.

use std::error::Error;

use puzzlepipe_api::Meter;
use serde::{Deserialize, Serialize};

use crate::{Career, Round};

#[derive(Deserialize)]
struct EndedRound {
    /// As it ended.
    round: Round,
    streak: u32,
}

#[derive(Serialize)]
struct Answer {
    level: Option<u8>,
    streak: u32,
}

pub(crate) fn answer(body: &[u8], _: &mut Meter) -> Result<String, Box<dyn Error>> {
    let EndedRound { round, streak } = serde_json::from_slice(body)?;
    let mut career = Career { streak };
    let level = round
        .level
        .map(|level| career.next_level(level, round.ending(), round.safe_flips()));
    let streak = career.streak;
    Ok(serde_json::to_string(&Answer { level, streak })?)
}
