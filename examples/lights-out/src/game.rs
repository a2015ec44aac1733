//! The rules, and a solver on the shared A*.

use puzzlepipe::api::{
    Cell, Diagnostic, Game, GameInfo, Look, Meter, Outcome, Picture, Request, Rgb, Span, codes,
};
use puzzlepipe::search::{AStar, Bounds, Origin, Space, Successor, mix};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Three rows of three lights, in reading order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
pub struct Lights(pub [bool; 9]);

impl Game for Lights {
    /// The light to press, written 1 to 9.
    type Move = usize;

    const INFO: &'static GameInfo =
        &GameInfo::new("lights-out", "Lights Out: press lights until all are off");

    fn parse_moves(&self, text: &str) -> Result<Vec<(usize, Span)>, Diagnostic> {
        let press = |(at, digit): (usize, char)| {
            let span = Span::new(at..at + digit.len_utf8());
            let light = digit.to_digit(10).and_then(|number| number.checked_sub(1));
            light
                .map(|light| (light as usize, span))
                .ok_or_else(|| codes::SYNTAX.says("a move is 1 to 9").at(span))
        };
        text.char_indices().map(press).collect()
    }

    fn play(&mut self, &pressed: &usize) -> Result<(), String> {
        for (light, is_on) in self.0.iter_mut().enumerate() {
            *is_on ^= (light / 3).abs_diff(pressed / 3) + (light % 3).abs_diff(pressed % 3) <= 1;
        }
        Ok(())
    }

    fn is_won(&self) -> bool {
        !self.0.contains(&true)
    }

    fn describe(&self, light: &usize) -> String {
        format!("press light {}", light + 1)
    }

    fn draw(&self, next: Option<&usize>) -> Picture {
        let cell = |light: usize| {
            let cell = if self.0[light] {
                Cell::new("*", Look::Piece(Rgb::nth(3)))
            } else {
                Cell::new(".", Look::Free)
            };
            cell.marked(next == Some(&light))
        };
        Picture { rows: (0..3).map(|row| (3 * row..3 * row + 3).map(cell).collect()).collect() }
    }

    fn solve(&self, request: &Request, meter: &mut Meter) -> Outcome {
        let mut bounds = Bounds::new(request);
        let start = (0..9).map(|light| u16::from(self.0[light]) << light).sum();
        let ended =
            AStar::new(Successor { state: start, cost: 0, bound: 0 }, meter).and_then(|mut search| {
                if let Some(path) = search.run(&mut Presses, bounds.upper(), u64::MAX, meter)? {
                    let pressed = path
                        .windows(2)
                        .filter_map(|pair| FLIPS.iter().position(|flips| pair[0] ^ flips == pair[1]));
                    bounds.offer(
                        pressed.map(|light| (light + 1).to_string()).collect(),
                        path.len() as u32 - 1,
                        meter,
                    );
                }
                bounds.raise(search.lower_bound(), meter);
                Ok(())
            });
        bounds.into_outcome(ended)
    }
}

/// What each press flips: a bit for each light, and so an octal digit for each row.
const FLIPS: [u16; 9] = [0o013, 0o027, 0o046, 0o131, 0o272, 0o464, 0o310, 0o720, 0o640];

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
        let successor =
            |state: u16| Successor { state, cost: 1, bound: state.count_ones().div_ceil(5) as u16 };
        out.extend(FLIPS.map(|flips| successor(state ^ flips)));
    }
}
