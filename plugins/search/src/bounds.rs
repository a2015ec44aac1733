//! The best solution so far, and how short one could be.

use puzzlepipe_api::{Meter, Outcome, Request, Stop};

/// What searches have shown about a puzzle. They look only for solutions shorter than
/// [`Bounds::upper`].
#[derive(Debug)]
pub struct Bounds {
    lower: u32,
    best: Option<(String, u32)>,
}

impl Bounds {
    /// Means "no solution". Costs are kept in 16 bits, so nothing longer is searched for.
    pub const INFINITE: u32 = u16::MAX as u32;

    /// Starts from the solution that came with the request, if any.
    pub fn new(request: &Request) -> Self {
        let known = request.known.filter(|known| known.1 < Self::INFINITE);
        Self {
            lower: 0,
            best: known.map(|(solution, length)| (solution.to_owned(), length)),
        }
    }

    /// The proved lower bound on the length of a solution.
    pub fn lower(&self) -> u32 {
        self.lower
    }

    /// The length of the best solution, or [`Bounds::INFINITE`].
    pub fn upper(&self) -> u32 {
        self.best.as_ref().map_or(Self::INFINITE, |best| best.1)
    }

    /// Whether the lower bound has reached the upper bound, which ends the search.
    pub fn are_closed(&self) -> bool {
        self.lower >= self.upper()
    }

    /// Records a proof that no solution is shorter than `lower`.
    pub fn raise(&mut self, lower: u32, meter: &Meter) {
        if lower.min(self.upper()) > self.lower {
            self.lower = lower.min(self.upper());
            self.report(meter);
        }
    }

    /// Records a solution, if it is the shortest yet.
    pub fn offer(&mut self, solution: String, length: u32, meter: &Meter) {
        if length < self.upper() {
            self.best = Some((solution, length));
            self.report(meter);
        }
    }

    fn report(&self, meter: &Meter) {
        if !self.are_closed() {
            meter.report(self.lower, self.best.as_ref().map(|best| best.1));
        }
    }

    /// The outcome, given how the searches ended.
    pub fn into_outcome(self, ended: Result<(), Stop>) -> Outcome {
        let closed = self.are_closed();
        let Some((solution, length)) = self.best else {
            if closed {
                return Outcome::unsolvable(
                    "there is no solution: the search tried every position",
                );
            }
            return Outcome::unknown(Some(self.lower), ended.err().unwrap_or(Stop::States));
        };
        let mut outcome = Outcome::solved(solution, length, self.lower);
        outcome.stopped_by = ended.err().filter(|_| !closed);
        outcome
    }
}
