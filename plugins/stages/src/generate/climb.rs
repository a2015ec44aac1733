//! Hill climbing from a draft to a level. A change is kept if it is no farther from the goal, and
//! sometimes if it is slightly farther.

use puzzlepipe_api::{Designer, Puzzle, Stop};
use puzzlepipe_search::Rng;

use super::goal::{Goal, Judge, Judged};

/// The parameters of a climb.
pub(super) struct Gait {
    /// The states for judging one change, unless the user names a count.
    pub states: u64,
    /// The climb ends after this many changes in a row without progress.
    max_idle_changes: u32,
    /// How much worse a change may be: half of the changes may add this to the miss, a quarter
    /// twice this, and so on.
    slack: u64,
    /// The states after which a series of failed climbs is abandoned. One climb may take millions
    /// of states, and often fails.
    pub max_wasted_states: u64,
}

impl Gait {
    pub fn towards(goal: &Goal) -> Self {
        if goal.max_solutions.is_some() {
            // Only tight boards have few solutions, and those are judged quickly. But nearly every further
            // move multiplies the solutions, so the way up often leads down first.
            Self {
                states: 1000,
                max_idle_changes: 6000,
                slack: 5,
                max_wasted_states: 400_000_000,
            }
        } else {
            Self {
                states: 20_000,
                max_idle_changes: 1500,
                slack: 0,
                max_wasted_states: 60_000_000,
            }
        }
    }
}

/// What a change costs besides its search, so that a board too small for the goal is given up too.
const STATES_FOR_A_CHANGE: u64 = 500;

/// `asked` with a random target length, so that a pack has both short and long levels.
fn aim(asked: &Goal, designer: &dyn Designer, rng: &mut Rng) -> Goal {
    let usual = designer.usual_lengths();
    let (min, max) = asked.lengths.clone().into_inner();
    let (low, high) = match (min > 1, max < u32::MAX) {
        (true, true) => (min, max.min(2 * usual.end()).max(min)),
        _ => (
            (*usual.start()).clamp(min, max),
            (*usual.end()).clamp(min, max),
        ),
    };
    let length = low + rng.below((high - low + 1) as usize) as u32;
    // A difficulty counts moves of the solution, and is always somewhat below its length.
    let for_difficulty = asked
        .difficulties
        .as_ref()
        .map_or(0, |range| range.start().saturating_mul(4) / 3);
    Goal {
        lengths: length.max(for_difficulty).min(max)..=max,
        ..asked.clone()
    }
}

fn tidy(
    mut best: Judged,
    goal: &Goal,
    designer: &dyn Designer,
    judge: &mut Judge,
) -> Result<Judged, Stop> {
    'tidying: loop {
        for plainer in designer.tidied(
            &best.puzzle,
            best.outcome.solution.as_deref().unwrap_or_default(),
        ) {
            if let Some(plainer) = judge
                .judge(plainer, goal, best.miss)?
                .filter(|plainer| plainer.length >= best.length)
            {
                best = plainer;
                continue 'tidying;
            }
        }
        return Ok(best);
    }
}

/// Climbs from `draft`, and returns a level that meets `asked` if it finds one.
pub(super) fn design(
    draft: Puzzle,
    asked: &Goal,
    designer: &dyn Designer,
    judge: &mut Judge,
    rng: &mut Rng,
) -> Result<Option<Judged>, Stop> {
    let goal = aim(asked, designer, rng);
    let Some(mut best) = judge.judge(draft, &goal, u64::MAX)? else {
        return Ok(None);
    };
    let seed = (0..4).fold(0, |seed, _| seed << 16 | rng.below(1 << 16) as u64);
    let gait = Gait::towards(asked);
    let mut least_miss = best.miss;
    let mut idle = 0;
    for change in 0.. {
        if best.miss == 0 || idle == gait.max_idle_changes {
            break;
        }
        idle += 1;
        judge.spent += STATES_FOR_A_CHANGE;
        let Some(varied) = designer.varied(&best.puzzle, seed, change) else {
            continue;
        };
        let slack = gait.slack * u64::from(rng.below(1 << 16).trailing_ones());
        if let Some(varied) = judge.judge(varied, &goal, best.miss + slack)? {
            if varied.miss < least_miss {
                (least_miss, idle) = (varied.miss, 0);
            }
            best = varied;
        }
    }
    // The level may have missed its target length, but still meet what the user asked for.
    match judge.judge(best.puzzle, asked, 0)? {
        Some(level) => tidy(level, asked, designer, judge).map(Some),
        None => Ok(None),
    }
}
