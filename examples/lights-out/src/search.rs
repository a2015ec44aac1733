//! A solver on the shared A*. It shares no code with the rules, which check its answers.

use puzzlepipe::api::{Meter, Stop};
use puzzlepipe::search::{AStar, Bounds, Origin, Space, Successor, mix};

/// What each press flips: a bit for each light, and so an octal digit for each row.
const FLIPS: [u16; 9] = [
    0o013, 0o027, 0o046, 0o131, 0o272, 0o464, 0o310, 0o720, 0o640,
];

struct Presses;

impl Space for Presses {
    type State = u16;

    fn hash(&state: &u16) -> u64 {
        mix(state.into(), 0)
    }

    fn is_goal(&self, &state: &u16) -> bool {
        state == 0
    }

    fn expand(&mut self, state: &u16, _: Origin<u16>, out: &mut Vec<Successor<u16>>) {
        // A press puts out five lights at most.
        let successor = |state: u16| Successor {
            state,
            cost: 1,
            bound: state.count_ones().div_ceil(5) as u16,
        };
        out.extend(FLIPS.map(|flips| successor(state ^ flips)));
    }
}

/// Offers `bounds` a shortest solution, with its presses in order or `backwards`.
pub fn solve(
    lights: [bool; 9],
    backwards: bool,
    bounds: &mut Bounds,
    meter: &mut Meter,
) -> Result<(), Stop> {
    let start = (0..9).map(|light| u16::from(lights[light]) << light).sum();
    let mut search = AStar::new(
        Successor {
            state: start,
            cost: 0,
            bound: 0,
        },
        meter,
    )?;
    if let Some(path) = search.run(&mut Presses, bounds.upper(), u64::MAX, meter)? {
        let light_between =
            |pair: &[u16]| FLIPS.iter().position(|flips| pair[0] ^ flips == pair[1]);
        let mut pressed: Vec<usize> = path.windows(2).filter_map(light_between).collect();
        // The order of presses makes no difference to the lights.
        pressed.sort_unstable();
        if backwards {
            pressed.reverse();
        }
        let solution = pressed
            .iter()
            .map(|light| (light + 1).to_string())
            .collect();
        bounds.offer(solution, pressed.len() as u32, meter);
    }
    bounds.raise(search.lower_bound(), meter);
    Ok(())
}
