//! Some levels being played: the keys, the hints and what the screen says.

use crossterm::event::{KeyCode, KeyEvent, KeyModifiers};
use puzzlepipe_api::text::{count, printable};
use puzzlepipe_api::{Budget, Host, Level, Meter, Outcome, Request};
use puzzlepipe_engine::report::Style;

use super::table::{Direction, Table};

pub(super) struct Session<'a> {
    /// The playable levels, each with its table once it has been opened.
    levels: Vec<(&'a Level, Option<Table>)>,
    current: usize,
    budget: Budget,
    host: &'a dyn Host,
    warns: bool,
    message: String,
}

fn direction(key: KeyCode) -> Option<Direction> {
    match key {
        KeyCode::Left => Some((0, -1)),
        KeyCode::Right => Some((0, 1)),
        KeyCode::Up => Some((-1, 0)),
        KeyCode::Down => Some((1, 0)),
        _ => None,
    }
}

fn name(level: &Level) -> String {
    let name = format!(
        "level {} {}",
        level.index,
        printable(level.title.as_deref().unwrap_or_default())
    );
    name.trim_end().to_owned()
}

fn progress(level: &Level, table: &Table) -> String {
    let moves = count(table.moves_made(), "move");
    let par = level
        .effective_par()
        .map(|par| format!(" (par {par})"))
        .unwrap_or_default();
    if table.position().is_won() {
        format!("solved in {moves}{par}")
    } else {
        format!("{moves}{par}")
    }
}

const LOST: &str = "The level can't be won from here. Press u to take a move back.";

impl<'a> Session<'a> {
    pub fn new(levels: Vec<&'a Level>, budget: Budget, host: &'a dyn Host, warns: bool) -> Self {
        let levels = levels.into_iter().map(|level| (level, None)).collect();
        let mut session = Self {
            levels,
            current: 0,
            budget,
            host,
            warns,
            message: String::new(),
        };
        session.warn();
        session
    }

    fn table(&mut self) -> Option<&mut Table> {
        let (level, table) = self.levels.get_mut(self.current)?;
        let start = level.puzzle.as_ref()?;
        Some(table.get_or_insert_with(|| Table::new(start.clone())))
    }

    fn solve(&mut self) -> Option<Outcome> {
        let position = self.table()?.position().clone();
        let search =
            || position.solve(&Request::default(), &mut Meter::on(self.host, &self.budget));
        Some(position.prune().unwrap_or_else(search))
    }

    fn warn(&mut self) {
        if self.warns && self.solve().is_some_and(|outcome| outcome.is_dead()) {
            self.message = LOST.to_owned();
        }
    }

    fn hint(&mut self) -> Option<String> {
        let outcome = self.solve()?;
        if outcome.is_dead() {
            return Some(LOST.to_owned());
        }
        let gave_up = outcome
            .stopped_by
            .map(|stop| format!("No hint: {stop}. `--time-limit` gives it longer."));
        self.table()?.hint(&outcome).or(gave_up)
    }

    /// Handles any key except the one that quits.
    pub fn press(&mut self, key: KeyEvent) -> Option<()> {
        let state = |session: &mut Self| {
            Some((
                session.current,
                session.warns,
                session.table()?.moves_made(),
            ))
        };
        let before = state(self);
        let levels = self.levels.len();
        let table = self.table()?;
        let mut message = None;
        match (key.code, direction(key.code)) {
            (_, Some(direction))
                if key.modifiers.contains(KeyModifiers::SHIFT) && !table.has_tubes() =>
            {
                table.slide(direction)
            }
            (_, Some(direction)) => table.arrow(direction),
            (KeyCode::Char(' ') | KeyCode::Enter, _) => table.press(),
            (KeyCode::Tab, _) => table.next_piece(),
            (KeyCode::Esc, _) => table.let_go(),
            (KeyCode::Char(digit @ '0'..='9'), _) if table.has_tubes() => {
                let number = digit
                    .to_digit(10)
                    .filter(|&number| number > 0)
                    .unwrap_or(10) as usize;
                message = (!table.pick_tube(number))
                    .then(|| format!("Tube {number} can't be used for that."));
            }
            (KeyCode::Char('u') | KeyCode::Backspace, _) => table.undo(),
            (KeyCode::Char('r'), _) => table.restart(),
            (KeyCode::Char('h' | '?'), _) => message = self.hint(),
            (KeyCode::Char('w'), _) => self.warns = !self.warns,
            (KeyCode::Char('n'), _) => self.current = (self.current + 1) % levels,
            (KeyCode::Char('p'), _) => self.current = (self.current + levels - 1) % levels,
            _ => {}
        }
        let has_changed = state(self) != before;
        if has_changed || self.message != LOST {
            self.message.clear();
        }
        if let Some(message) = message {
            self.message = message;
        }
        if has_changed {
            self.warn();
        }
        Some(())
    }

    /// Whether the only level is won, which leaves nothing to do.
    pub fn is_over(&self) -> bool {
        matches!(&self.levels[..], [(_, Some(table))] if table.position().is_won())
    }

    pub fn screen(&mut self, style: Style) -> Option<String> {
        self.table()?;
        let (level, table) = &self.levels[self.current];
        let table = table.as_ref()?;
        let status = match &*self.message {
            _ if table.position().is_won() => "Solved! Press n for the next level.",
            "" if !table.has_moves() => "No move is left. Press u to take one back.",
            message => message,
        };
        let keys = match (table.is_holding(), table.has_tubes()) {
            (false, false) => {
                "arrows or tab choose · space takes · shift and an arrow moves at once"
            }
            (true, false) => "arrows move the piece · space lets go",
            (false, true) => "arrows choose · space takes · or type the number of a tube",
            (true, true) => "arrows choose where to · space drops · or type a number · esc lets go",
        };
        let warning = if self.warns { "on" } else { "off" };
        let others = if self.levels.len() > 1 {
            " · n next · p previous"
        } else {
            ""
        };
        Some(format!(
            "{}: {}\n\n{}\n{}\n\n{keys}\nu undo · r restart · h hint · w warn when lost: {warning}{others} · q quit",
            style.bold(name(level)),
            progress(level, table),
            style.picture(&table.picture()),
            style.bold(printable(status)),
        ))
    }

    /// The moves that were made in each level.
    pub fn record(&self) -> String {
        let played = self
            .levels
            .iter()
            .filter_map(|(level, table)| Some((level, table.as_ref()?)));
        let played = played.filter(|(_, table)| table.moves_made() > 0);
        played
            .map(|(level, table)| {
                format!(
                    "{}: {}\n  {}\n",
                    name(level),
                    progress(level, table),
                    table.moves()
                )
            })
            .collect()
    }
}
