//! A simulated player, and the difficulty that is derived from its games. `docs/analysis.md`
//! defines both.

use puzzlepipe_api::{Graph, Meter, Puzzle, Request, Standing, Stop};
use puzzlepipe_search::Rng;
use rustc_hash::FxHashSet;

const GAMES_FROM_THE_START: u32 = 100;
const GAMES_FROM_ELSEWHERE: u32 = 50;

/// After this many states, the best solution so far is used even if it is not proved shortest.
const STATES_TO_SOLVE: u64 = 500_000;

/// The most positions along a solution that games start from.
const MAX_STARTS: usize = 30;

/// One move in this many is made without looking ahead, so that a level with a trap is not lost
/// every time.
const MOVES_FOR_A_WHIM: usize = 8;

/// The most moves that the player considers: for each state of its budget, and in total for one
/// level.
const MAX_LOOKS_FOR_A_STATE: u64 = 1000;
const MAX_LOOKS: u64 = 200_000_000;
const LOOKS_BETWEEN_CHECKS: u64 = 1 << 14;
/// A graph that grows past this size is rebuilt from scratch.
const MAX_BYTES: usize = 16 << 20;

pub(crate) struct Player {
    pub look_ahead: u32,
    pub seed: u64,
}

impl Default for Player {
    fn default() -> Self {
        Self {
            look_ahead: 2,
            seed: 0,
        }
    }
}

/// The simulated player's results on a level.
#[derive(Clone, Copy)]
pub(crate) struct Rating {
    pub difficulty: f64,
    pub win_chance: f64,
}

/// The best that can be seen from a position. A smaller one is better.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Prospect {
    standing: Standing,
    moves: u32,
}

const HOPELESS: Prospect = Prospect {
    standing: Standing::Lost,
    moves: 0,
};

/// The player's remaining budget. Each position that it sees for the first time costs one state.
struct Effort<'a, 'm> {
    meter: &'a mut Meter<'m>,
    looks_left: u64,
}

impl Effort<'_, '_> {
    /// Lists the moves from `position`, and gives their number.
    fn look_at(&mut self, position: u32, graph: &mut Graph) -> Result<usize, Stop> {
        self.meter.spend(graph.expand_counted(position))?;
        let moves = graph.expand(position).len();
        let before = self.looks_left;
        self.looks_left = before.checked_sub(1 + moves as u64).ok_or(Stop::States)?;
        // The meter reads the clock only as states are spent.
        if before / LOOKS_BETWEEN_CHECKS != self.looks_left / LOOKS_BETWEEN_CHECKS {
            self.meter.check_clock()?;
        }
        Ok(moves)
    }
}

/// The best standing within `depth` moves of `position`. A position counts only if play can
/// continue from it.
fn prospect(
    graph: &mut Graph,
    position: u32,
    depth: u32,
    effort: &mut Effort,
) -> Result<Prospect, Stop> {
    let here = Prospect {
        standing: graph.standing(position),
        moves: 0,
    };
    if depth == 0 || !matches!(here.standing, Standing::Open(_)) {
        return Ok(here);
    }
    let moves = effort.look_at(position, graph)?;
    let mut best = HOPELESS;
    for index in 0..moves {
        let next = graph.expand(position)[index];
        let seen = prospect(graph, next, depth - 1, effort)?;
        best = best.min(Prospect {
            moves: seen.moves + 1,
            ..seen
        });
    }
    Ok(if best.standing == Standing::Lost {
        HOPELESS
    } else {
        best.min(here)
    })
}

/// The prospect of each position of one graph at the full look-ahead. Games from one start meet
/// mostly the same positions, so each is looked at once.
#[derive(Default)]
struct Prospects(Vec<Option<Prospect>>);

impl Prospects {
    fn of(
        &mut self,
        position: u32,
        look: impl FnOnce() -> Result<Prospect, Stop>,
    ) -> Result<Prospect, Stop> {
        let at = position as usize;
        if self.0.len() <= at {
            self.0.resize(at + 1, None);
        }
        let seen = self.0[at].map_or_else(look, Ok)?;
        self.0[at] = Some(seen);
        Ok(seen)
    }
}

impl Player {
    /// Plays one game from the start of `graph`, and says whether it was won within `max_moves`
    /// moves.
    fn wins(
        &self,
        graph: &mut Graph,
        prospects: &mut Prospects,
        max_moves: usize,
        rng: &mut Rng,
        effort: &mut Effort,
    ) -> Result<bool, Stop> {
        let mut position = 0;
        let mut visited = FxHashSet::from_iter([position]);
        let mut choices = Vec::new();
        for _ in 0..max_moves {
            let depth = if rng.below(MOVES_FOR_A_WHIM) == 0 {
                0
            } else {
                self.look_ahead - 1
            };
            choices.clear();
            effort.look_at(position, graph)?;
            for next in graph.expand(position).to_vec() {
                if !visited.contains(&next) {
                    let seen = match depth {
                        0 => prospect(graph, next, 0, effort)?,
                        _ => prospects.of(next, || prospect(graph, next, depth, effort))?,
                    };
                    choices.push((seen, next));
                }
            }
            let best = choices
                .iter()
                .map(|(seen, _)| *seen)
                .min()
                .unwrap_or(HOPELESS);
            if best.standing == Standing::Won || best == HOPELESS {
                return Ok(best != HOPELESS);
            }
            choices.retain(|(seen, _)| *seen == best || (depth == 0 && *seen != HOPELESS));
            position = choices[rng.below(choices.len())].1;
            visited.insert(position);
        }
        Ok(false)
    }

    /// The share of `games` that the player wins from `start`, which is `left` moves from the end.
    fn win_rate(
        &self,
        start: &Puzzle,
        left: usize,
        games: u32,
        effort: &mut Effort,
    ) -> Result<f64, Stop> {
        let mut rng = Rng::new(self.seed, left as u64);
        let mut graph = start.graph();
        let mut prospects = Prospects::default();
        let mut wins = 0;
        for _ in 0..games {
            let max_moves = 3 * left + 10;
            wins +=
                u32::from(self.wins(&mut graph, &mut prospects, max_moves, &mut rng, effort)?);
            if graph.bytes() > MAX_BYTES {
                graph = start.graph();
                prospects = Prospects::default();
            }
        }
        Ok(f64::from(wins) / f64::from(games))
    }

    /// Rates a level by playing from the positions along a shortest solution of its canonical form.
    /// The order of its parts, its colours and its stored solution therefore don't matter.
    /// `solution` is used only if the budget can't solve the level again.
    pub fn rate(&self, start: &Puzzle, solution: &str, meter: &mut Meter) -> Result<Rating, Stop> {
        let canonical = start.canonical();
        let found = meter.within(meter.remaining().min(STATES_TO_SOLVE * 2) / 2, |meter| {
            canonical.solve(&Request::default(), meter)
        });
        meter.check_clock()?;
        match found.solution {
            Some(found) => self.rate_along(&canonical, &found, meter),
            None => self.rate_along(start, solution, meter),
        }
    }

    fn rate_along(
        &self,
        start: &Puzzle,
        solution: &str,
        meter: &mut Meter,
    ) -> Result<Rating, Stop> {
        let looks_left = meter
            .remaining()
            .saturating_mul(MAX_LOOKS_FOR_A_STATE)
            .min(MAX_LOOKS);
        let mut effort = Effort { meter, looks_left };
        let mut trail = vec![start.clone()];
        trail.extend(start.trail(solution).into_iter().flatten());
        let length = trail.len() - 1;
        let starts = length.min(MAX_STARTS);
        let mut rating = Rating {
            difficulty: 0.0,
            win_chance: 1.0,
        };
        for played in (0..starts).map(|nth| nth * length / starts) {
            let games = if played == 0 {
                GAMES_FROM_THE_START
            } else {
                GAMES_FROM_ELSEWHERE
            };
            let rate = self.win_rate(&trail[played], length - played, games, &mut effort)?;
            if played == 0 {
                rating.win_chance = rate;
            }
            rating.difficulty += (1.0 - rate) * length as f64 / starts as f64;
        }
        rating.difficulty = (rating.difficulty * 10.0).round() / 10.0;
        Ok(rating)
    }
}
