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
    /// The balls below it.
    pub base: u8,
    pub length: u8,
}

#[derive(Clone)]
pub(crate) struct Layers {
    /// Each tube's runs from the bottom.
    pub tubes: Vec<Vec<Run>>,
    pub height: u8,
    pub water: bool,
}

impl Layers {
    pub fn new(position: &Tubes) -> Self {
        let runs = |tube: &[u8]| {
            let runs = tube
                .chunk_by(|a, b| a == b && Some(*a) != position.hidden())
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
        Self {
            tubes: position.tubes().map(runs).collect(),
            height: position.height() as u8,
            water,
        }
    }
}
