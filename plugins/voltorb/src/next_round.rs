//! The route by which the app carries the level and the coins from one round to the next.

use std::error::Error;

use puzzlepipe_api::{Game, Meter, Request};
use serde::{Deserialize, Serialize};

use crate::{Career, Round};

#[derive(Deserialize)]
struct EndedRound {
    /// The round in its final state.
    round: Round,
    streak: u32,
}

#[derive(Serialize)]
struct Answer {
    level: Option<u8>,
    streak: u32,
    /// The coins that the round adds.
    coins: u64,
    /// Whether some board fits the round. If none does, it was mistyped, and changes nothing.
    is_possible: bool,
}

fn is_possible(round: &Round, meter: &mut Meter) -> bool {
    // The objective `safest` needs no look-ahead, and is enough to show whether a board fits.
    let options = puzzlepipe_api::Options::new().with(crate::options::OBJECTIVE.name, "safest");
    round.fault().is_none() && !round.solve(&Request::new(&options), meter).is_dead()
}

pub(crate) fn answer(body: &[u8], meter: &mut Meter) -> Result<String, Box<dyn Error>> {
    let EndedRound { round, streak } = serde_json::from_slice(body)?;
    let mut answer = Answer {
        level: round.level,
        streak,
        coins: 0,
        is_possible: is_possible(&round, meter),
    };
    if answer.is_possible {
        let mut career = Career { streak };
        answer.level = round
            .level
            .map(|level| career.next_level(level, round.ending(), round.safe_flips()));
        answer.streak = career.streak;
        answer.coins = round.coins();
    }
    Ok(serde_json::to_string(&answer)?)
}
