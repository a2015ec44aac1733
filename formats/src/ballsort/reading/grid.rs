//! Which places hold balls: the padding, the end that comes first, and rows or columns.

use std::borrow::Cow;

use puzzlepipe_api::{Diagnostic, Game, codes};

use super::{Ground, Reading};
use crate::ballsort::listed::{Listed, Places, is_blank, looks_blank};

/// No more symbols are tried as padding.
const MAX_PADDINGS: usize = 4;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Grid {
    pub padding: Option<String>,
    pub is_top_first: bool,
    pub is_upright: bool,
}

impl Grid {
    pub fn is_free(&self, place: &Option<Cow<str>>) -> bool {
        place.is_none() || *place == self.padding.as_deref().map(Cow::from)
    }

    /// The balls of each tube, from the bottom.
    pub fn balls<'p>(
        &self,
        tubes: &'p [Places],
        is_top_first: bool,
    ) -> Result<Vec<Vec<&'p str>>, Diagnostic> {
        let balls = |(places, number): (&'p Places, u32)| {
            let mut places: Vec<_> = places.iter().collect();
            if is_top_first {
                places.reverse();
            }
            let (balls, above) = places.split_at(
                places
                    .iter()
                    .take_while(|place| !self.is_free(place))
                    .count(),
            );
            if !above.iter().all(|place| self.is_free(place)) {
                let (end, flag) = if is_top_first {
                    ("bottom", "--bottom-first")
                } else {
                    ("top", "--top-first")
                };
                let message = format!(
                    "tube {number} has a ball above an empty place; if the tubes are listed from the {end}, pass `{flag}`"
                );
                return Err(codes::SYNTAX.says(message));
            }
            Ok(balls.iter().filter_map(|place| place.as_deref()).collect())
        };
        tubes.iter().zip(1..).map(balls).collect()
    }
}

fn is_all(tube: &Places, symbol: &str) -> bool {
    !tube.is_empty() && tube.iter().all(|place| place.as_deref() == Some(symbol))
}

fn has(tube: &Places, symbol: &str) -> bool {
    tube.iter().any(|place| place.as_deref() == Some(symbol))
}

/// Whether `symbol` stands in `level` as padding would. That fills all tubes up to one length, or else
/// stands for the empty ones.
fn could_pad(level: &Listed, symbol: &str) -> bool {
    let marks_empty_tubes = || {
        level
            .tubes
            .iter()
            .all(|tube| !tube.is_empty() && (is_all(tube, symbol) || !has(tube, symbol)))
    };
    is_blank(symbol)
        || level.is_rectangle() && level.longest() > 1
        || looks_blank(symbol) && marks_empty_tubes()
}

fn stands_at_ends(level: &Listed, symbol: &str) -> bool {
    let is_symbol = |place: &&Option<Cow<str>>| place.as_deref() == Some(symbol);
    level.tubes.iter().all(|tube| {
        let all = tube.iter().filter(is_symbol).count();
        tube.iter().take(all).all(|place| is_symbol(&place))
            || tube.iter().rev().take(all).all(|place| is_symbol(&place))
    })
}

impl Reading {
    /// The symbols that could be padding, the likeliest first.
    fn paddings(&self, levels: &[&Listed]) -> Vec<String> {
        let mut found: Vec<(&str, usize)> = Vec::new();
        for level in levels {
            let symbols = level.symbols().into_iter().map(|(symbol, _)| symbol);
            let is_allowed = |symbol: &&str| {
                *symbol != puzzlepipe_ballsort::HIDDEN
                    && (*symbol != "0" || !self.given.is_zero_a_colour)
            };
            for symbol in symbols
                .filter(is_allowed)
                .filter(|symbol| could_pad(level, symbol) && stands_at_ends(level, symbol))
            {
                match found
                    .iter_mut()
                    .take(100)
                    .find(|(known, _)| *known == symbol)
                {
                    Some((_, times)) => *times += 1,
                    None => found.push((symbol, 1)),
                }
            }
        }
        found.sort_by_key(|&(symbol, times)| {
            (
                !is_blank(symbol),
                !looks_blank(symbol),
                std::cmp::Reverse(times),
            )
        });
        found
            .into_iter()
            .take(MAX_PADDINGS)
            .map(|(symbol, _)| symbol.to_owned())
            .collect()
    }

    /// How many levels have the right counts under `grid`.
    fn support(&self, grid: &Grid, levels: &[&Listed]) -> usize {
        let is_valid = |level: &&&Listed| {
            let is_misplaced = |symbol: &String| {
                self.given.padding.is_none()
                    && !could_pad(level, symbol)
                    && level.tubes.iter().any(|tube| has(tube, symbol))
            };
            let tubes = self.listed_tubes(grid, level);
            !grid.padding.as_ref().is_some_and(is_misplaced)
                && tubes.is_ok_and(|all| {
                    all.iter()
                        .any(|tubes| tubes.colours() > 0 && tubes.fault().is_none())
                })
        };
        levels.iter().filter(is_valid).count()
    }

    /// Of the paddings that the counts bear out equally well, those that people would mean.
    fn likely(&self, mut tied: Vec<Grid>, levels: &[&Listed]) -> Vec<Grid> {
        let has_plain = tied.iter().any(|grid| grid.padding.is_none());
        let only = |tied: &[Grid], is_wanted: &dyn Fn(Option<&str>) -> bool| {
            Some(Vec::from_iter(
                tied.iter()
                    .find(|grid| is_wanted(grid.padding.as_deref()))
                    .cloned(),
            ))
            .filter(|found| !found.is_empty())
        };
        let plain = only(&tied, &|padding| padding.is_none());
        // Our writers say so of a puzzle whose colour could be taken for padding.
        let says_unpadded = levels.iter().any(|level| level.stated.empty == Some(0));
        let shows_room = |level: &&Listed| {
            !level.is_rectangle()
                || level.stated.known_height(self.given.capacity) > Some(level.longest())
        };
        let fills_a_tube = |symbol: &str| {
            levels
                .iter()
                .flat_map(|level| &level.tubes)
                .any(|tube| is_all(tube, symbol))
        };
        let empty_tubes_mark = only(&tied, &|padding| {
            padding.is_some_and(|symbol| looks_blank(symbol) && fills_a_tube(symbol))
        });
        let adds_empty_tubes = self.given.empty > Some(0);
        let counts_empty_tubes = |level: &&Listed| {
            level.stated.empty.is_some() || level.stated.total > Some(level.tubes.len() as u32)
        };

        if let Some(plain) = plain.clone().filter(|_| says_unpadded) {
            return plain;
        }
        if let Some(blank) = only(&tied, &|padding| padding.is_some_and(is_blank)) {
            return blank;
        }
        match (plain, empty_tubes_mark) {
            (Some(plain), _) if levels.iter().any(shows_room) => plain,
            (Some(plain), Some(mark)) if adds_empty_tubes => [plain, mark].concat(),
            (_, Some(mark)) => mark,
            (Some(plain), None)
                if self.given.empty.is_some() || levels.iter().all(counts_empty_tubes) =>
            {
                plain
            }
            _ => {
                // A won position is no level, so no padding is looked for in one.
                let is_won = |level: &&Listed| {
                    self.listed_tubes(&Grid::default(), level)
                        .is_ok_and(|all| all.iter().all(Game::is_won))
                };
                tied.retain(|grid| {
                    grid.padding.is_none() || !has_plain || !levels.iter().all(is_won)
                });
                tied
            }
        }
    }

    /// The grid of a drawing, if each level could be one: it has a column that is free throughout.
    fn upright(&self, paddings: &[Option<String>], levels: &[&Listed]) -> Option<Grid> {
        let grids = paddings.iter().map(|padding| Grid {
            padding: padding.clone(),
            is_top_first: false,
            is_upright: true,
        });
        let has_free_column = |grid: &Grid, level: &Listed| {
            let is_free = |at| {
                level
                    .tubes
                    .iter()
                    .all(|row| row.get(at).is_none_or(|place| grid.is_free(place)))
            };
            level.stated.empty.or(level.stated.total).is_none() && (0..level.width).any(is_free)
        };
        let may_be_drawn = |grid: &Grid| {
            self.given.empty.or(self.given.capacity).is_none()
                && levels.iter().all(|level| has_free_column(grid, level))
        };
        let possible = grids.filter(|grid| {
            self.given
                .is_upright
                .unwrap_or_else(|| may_be_drawn(grid) && self.support(grid, levels) > 0)
        });
        possible.rev().max_by_key(|grid| {
            (
                self.support(grid, levels),
                grid.padding.as_deref().is_some_and(looks_blank),
            )
        })
    }

    pub(super) fn strike_out_grids(&mut self, levels: &[&Listed]) {
        let paddings: Vec<Option<String>> = match &self.given.padding {
            Some(given) => vec![Some(given.clone()).filter(|given| !given.is_empty())],
            None => [None]
                .into_iter()
                .chain(self.paddings(levels).into_iter().map(Some))
                .collect(),
        };
        let has_free_places = levels
            .iter()
            .any(|level| level.tubes.iter().flatten().any(Option::is_none));
        let is_order_open = self.order_ground == Ground::Nothing;

        // Each grid with its support, and whether the other order has less.
        let scored = |padding: &Option<String>| {
            let grid = |is_top_first| Grid {
                padding: padding.clone(),
                is_top_first,
                is_upright: false,
            };
            let usual = grid(self.given.is_top_first.unwrap_or(false));
            if paddings == [None] && !has_free_places {
                return (usual, levels.len(), false);
            }
            let support = self.support(&usual, levels);
            let turned = (is_order_open && (padding.is_some() || has_free_places))
                .then(|| self.support(&grid(true), levels));
            match turned {
                Some(turned) if turned > support => (grid(true), turned, true),
                _ => (
                    usual,
                    support,
                    turned.is_some_and(|turned| turned < support),
                ),
            }
        };
        let all: Vec<(Grid, usize, bool)> = paddings.iter().map(scored).collect();
        let best = all
            .iter()
            .map(|(_, support, _)| *support)
            .max()
            .unwrap_or(0);
        // If no level is valid, a name is no padding: the error would be about the wrong colours.
        let is_tied = |(grid, support, _): &&(Grid, usize, bool)| {
            *support == best
                && (best > 0 || all.len() == 1 || grid.padding.as_deref().is_none_or(looks_blank))
        };
        self.grids = self.likely(
            all.iter()
                .filter(is_tied)
                .map(|(grid, ..)| grid.clone())
                .collect(),
            levels,
        );
        if best == 0 {
            self.grids.truncate(1);
        }

        if let Some(upright) = self.upright(&paddings, levels) {
            let has_valid_rows = || self.grids.iter().any(|grid| self.support(grid, levels) > 0);
            if self.given.is_upright.is_some() || !has_valid_rows() {
                self.grids.clear();
                self.order_ground = Ground::Stated;
            }
            self.grids.push(upright);
        }
        if all
            .iter()
            .any(|(grid, _, is_proved)| *is_proved && self.grids == [grid.clone()])
        {
            self.order_ground = Ground::Padding;
        }
    }
}
