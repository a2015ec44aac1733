//! The start of a puzzle as runs of one colour.
//!
//! A ball only ever lands on its own colour. So a tube that still has two colours holds the lowest
//! of its first runs untouched, and one more of them on top, grown or shrunk. Both searches name it
//! by that top run.

use crate::{Rule, Tubes};

/// One run of the start. A hidden ball is a run by itself.
#[derive(Clone, Copy, Default)]
pub(crate) struct Run {
    pub colour: u8,
    /// The number of balls below the run.
    pub base: u8,
    pub length: u8,
}

#[derive(Clone)]
pub(crate) struct Layers {
    /// The runs from the bottom of each tube that is not bought.
    pub tubes: Vec<Vec<Run>>,
    /// The user's number for each tube in `tubes`.
    pub numbers: Vec<usize>,
    pub height: u8,
    pub water: bool,
}

impl Layers {
    pub fn new(position: &Tubes) -> Self {
        let runs = |tube: &[u8]| {
            let runs = tube
                .chunk_by(|a, b| a == b && Some(*a) != position.hidden_colour())
                .scan(0, |base, balls| {
                    let run = Run {
                        colour: balls[0],
                        base: *base,
                        length: balls.len() as u8,
                    };
                    *base += run.length;
                    Some(run)
                });
            runs.collect()
        };
        let water = position.rule() == Some(Rule::Water);
        let in_play = position
            .tubes()
            .zip(1..)
            .filter(|(_, number)| !position.rules_of(number - 1).is_bought);
        let (tubes, numbers) = in_play.map(|(tube, number)| (runs(tube), number)).unzip();
        Self {
            tubes,
            numbers,
            height: position.height() as u8,
            water,
        }
    }
}
