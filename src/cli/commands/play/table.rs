//! One level being played: its moves so far, the cursor, and what each key does. It knows a game
//! only by its legal moves and its drawings.

use puzzlepipe_api::text::count;
use puzzlepipe_api::{Look, Outcome, Picture, Puzzle, Shape};

/// A row and a column of a drawing.
type Place = (usize, usize);

/// Rows down and columns to the right.
pub(super) type Direction = (isize, isize);

/// A legal move.
struct Choice {
    notation: String,
    /// The drawing with this move marked.
    picture: Picture,
    from: Place,
    to: Option<Place>,
    after: Puzzle,
}

pub(super) struct Table {
    start: Puzzle,
    /// Each move, and the position after it.
    history: Vec<(String, Puzzle)>,
    choices: Vec<Choice>,
    /// The move that the cursor is on.
    chosen: usize,
    /// Whether the piece under the cursor has been picked up.
    is_holding: bool,
}

fn choices(position: &Puzzle) -> Vec<Choice> {
    let choice = |(notation, after): (String, Puzzle)| {
        let picture = position.frames(&notation, 0).next()?.picture;
        let from = picture.find(|cell| cell.marked)?;
        let to = picture.find(|cell| cell.is_target);
        Some(Choice {
            notation,
            picture,
            from,
            to,
            after,
        })
    };
    let moves = if position.is_won() {
        Vec::new()
    } else {
        position.successors()
    };
    moves.into_iter().filter_map(choice).collect()
}

/// How far `to` is from `from` in `direction`; `None` if it does not lie that way. Straight ahead
/// is nearer than aside.
fn distance(from: Place, to: Place, direction: Direction) -> Option<isize> {
    let down = to.0 as isize - from.0 as isize;
    let across = to.1 as isize - from.1 as isize;
    let ahead = down * direction.0 + across * direction.1;
    let aside = (down * direction.1).abs() + (across * direction.0).abs();
    (ahead > 0).then_some(100 * ahead + aside)
}

impl Table {
    pub fn new(start: Puzzle) -> Self {
        Self {
            choices: choices(&start),
            start,
            history: Vec::new(),
            chosen: 0,
            is_holding: false,
        }
    }

    pub fn position(&self) -> &Puzzle {
        self.history
            .last()
            .map_or(&self.start, |(_, position)| position)
    }

    pub fn moves_made(&self) -> usize {
        self.history.len()
    }

    pub fn moves(&self) -> String {
        let moves: Vec<String> = self
            .history
            .iter()
            .map(|(notation, _)| notation.clone())
            .collect();
        self.start.join_moves(&moves)
    }

    pub fn is_holding(&self) -> bool {
        self.is_holding
    }

    pub fn has_tubes(&self) -> bool {
        self.start.shape() != Shape::Tiles
    }

    pub fn has_moves(&self) -> bool {
        !self.choices.is_empty()
    }

    /// The position, with the cursor and, for a piece that is held, the place that it would go to.
    pub fn picture(&self) -> Picture {
        match self.choices.get(self.chosen) {
            Some(choice) if self.is_holding && self.has_tubes() => {
                choice.picture.clone().marking(choice.to)
            }
            Some(choice) => choice.picture.clone(),
            None => self.position().draw(None),
        }
    }

    /// Puts the cursor on the move with the lowest `cost`, and returns whether any move has a cost.
    fn choose(&mut self, cost: impl Fn(&Choice) -> Option<isize>) -> bool {
        let costs = self
            .choices
            .iter()
            .enumerate()
            .filter_map(|(place, choice)| Some((cost(choice)?, place)));
        let best = costs.min();
        self.chosen = best.map_or(self.chosen, |(_, place)| place);
        best.is_some()
    }

    /// Lists the moves again, and puts the cursor as near to `place` as possible.
    fn settle(&mut self, place: Place) {
        self.choices = choices(self.position());
        self.chosen = 0;
        self.is_holding = false;
        self.choose(|choice| {
            Some((choice.from.0.abs_diff(place.0) + 20 * choice.from.1.abs_diff(place.1)) as isize)
        });
    }

    fn cursor(&self) -> Place {
        self.choices
            .get(self.chosen)
            .map_or((0, 0), |choice| choice.from)
    }

    fn play_chosen(&mut self) {
        if let Some(choice) = self.choices.get(self.chosen) {
            let landing = choice.to.unwrap_or(choice.from);
            self.history
                .push((choice.notation.clone(), choice.after.clone()));
            self.settle(landing);
        }
    }

    /// Moves the piece under the cursor to the next cell in `direction`, if it can go there.
    pub fn slide(&mut self, direction: Direction) {
        let cursor = self.cursor();
        let was_holding = self.is_holding;
        if self.choose(|choice| {
            distance(
                cursor,
                choice.to.filter(|_| choice.from == cursor)?,
                direction,
            )
        }) {
            let landing = self.choices[self.chosen].to;
            self.play_chosen();
            self.is_holding = was_holding && self.has_moves() && landing == Some(self.cursor());
        }
    }

    /// Moves the cursor to another piece. A piece that is held slides, or gets another tube to go
    /// to.
    pub fn arrow(&mut self, direction: Direction) {
        let cursor = self.cursor();
        let target = self
            .choices
            .get(self.chosen)
            .and_then(|choice| choice.to)
            .unwrap_or(cursor);
        if !self.is_holding {
            self.choose(|choice| distance(cursor, choice.from, direction));
        } else if self.has_tubes() {
            self.choose(|choice| {
                distance(
                    target,
                    choice.to.filter(|_| choice.from == cursor)?,
                    direction,
                )
            });
        } else {
            self.slide(direction);
        }
    }

    /// Puts the cursor on the next piece in reading order, so that every one can be reached.
    pub fn next_piece(&mut self) {
        let cursor = self.cursor();
        self.is_holding = false;
        self.choose(|choice| {
            Some(
                isize::from(choice.from <= cursor) << 40
                    | (choice.from.0 << 20 | choice.from.1) as isize,
            )
        });
    }

    /// Picks up the piece under the cursor or puts it down. A move that goes nowhere is made at
    /// once.
    pub fn press(&mut self) {
        let Some(choice) = self.choices.get(self.chosen) else {
            return;
        };
        if choice.to.is_none() || (self.is_holding && self.has_tubes()) {
            self.play_chosen();
        } else {
            self.is_holding = !self.is_holding;
        }
    }

    pub fn let_go(&mut self) {
        self.is_holding = false;
    }

    /// Picks up the top of the tube with this number, or drops what is held there. Says whether
    /// that can be done.
    pub fn pick_tube(&mut self, number: usize) -> bool {
        let cursor = self.cursor();
        let is_in_tube = |choice: &Choice, (row, column): Place| {
            let mut below = choice.picture.rows[row..]
                .iter()
                .filter_map(|cells| cells.get(column));
            let label = below.find(|cell| cell.look == Look::Label);
            label.is_some_and(|label| label.text.trim() == number.to_string())
        };
        let was_holding = self.is_holding;
        let is_possible = self.choose(|choice| {
            let place = if was_holding {
                choice.to.filter(|_| choice.from == cursor)?
            } else {
                choice.from
            };
            is_in_tube(choice, place).then_some(0)
        });
        if is_possible {
            self.press();
        } else {
            self.let_go();
        }
        is_possible
    }

    pub fn undo(&mut self) {
        if let Some((notation, _)) = self.history.pop() {
            self.settle((0, 0));
            self.choose(|choice| (choice.notation == notation).then_some(0));
        }
    }

    pub fn restart(&mut self) {
        self.history.clear();
        self.settle((0, 0));
    }

    /// Puts the cursor on the first move of the outcome's solution, and says what that is.
    pub fn hint(&mut self, outcome: &Outcome) -> Option<String> {
        let solution = outcome.solution.as_deref()?;
        let first = self.position().first_move(solution)?;
        let words = self.position().frames(solution, 0).next()?.next?;
        self.is_holding = self.choose(|choice| (choice.notation == first).then_some(0))
            && self.choices[self.chosen].to.is_some();
        Some(format!(
            "Hint: {words}. That wins in {}.",
            count(outcome.length?, "move")
        ))
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use puzzlepipe_api::Source;
    use puzzlepipe_stages::Reader;

    use super::*;

    const RIGHT: Direction = (0, 1);

    fn table(text: &str) -> Table {
        let pack = Reader::new(&puzzlepipe_engine::builtin()).read(Arc::new(Source::new("", text)));
        Table::new(pack.levels[0].puzzle.clone().unwrap())
    }

    #[test]
    fn a_held_block_slides_on_until_it_is_gone() {
        let mut table = table("A;a...a;3");
        table.press();
        (0..4).for_each(|_| table.arrow(RIGHT));
        assert_eq!(
            (table.moves(), table.position().is_won()),
            ("aAbAcA".to_owned(), true)
        );
        table.undo();
        assert_eq!(table.moves(), "aAbA");
    }

    #[test]
    fn a_ball_goes_from_one_numbered_tube_to_another() {
        let mut table = table(r#"{"tubes": ["ab", "ba", ""]}"#);
        assert!(table.pick_tube(1) && !table.pick_tube(2));
        assert!(table.pick_tube(1) && table.pick_tube(3));
        table.next_piece();
        table.press();
        table.press();
        assert_eq!(table.moves(), "1>3 2>1");
    }
}
