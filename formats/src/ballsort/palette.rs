//! Giving a new level the colours of the file that it goes into.

use puzzlepipe_api::text::count;
use puzzlepipe_api::{EditError, Pack, Puzzle};
use puzzlepipe_ballsort::{HIDDEN, MAX_COLOURS, Tubes};

/// The colours of a file.
pub(super) struct Palette {
    names: Vec<String>,
    /// Whether any name will do, as in our own shapes.
    takes_any: bool,
}

fn colours_of<'a>(puzzles: impl Iterator<Item = &'a Tubes>) -> Vec<&'a str> {
    let mut names = Vec::new();
    for name in puzzles.flat_map(|tubes| tubes.named().concat()) {
        if name != HIDDEN && names.len() < 10 * MAX_COLOURS && !names.contains(&name) {
            names.push(name);
        }
    }
    names
}

impl Palette {
    pub fn of(pack: &Pack) -> Self {
        let puzzles = pack
            .levels
            .iter()
            .filter_map(|level| level.puzzle.as_ref().and_then(Puzzle::get));
        let mut names = colours_of(puzzles);
        // Names have no order but that of the file.
        names.sort_by_key(|name| (name.parse::<i32>().ok(), name.parse::<char>().ok()));
        Self {
            names: names.into_iter().map(String::from).collect(),
            takes_any: !pack.layout.is_foreign,
        }
    }

    /// `tubes` in its colours. A game can't be expected to draw any other.
    pub fn recolour(&self, tubes: &Tubes) -> Result<Tubes, EditError> {
        let mut own = colours_of(std::iter::once(tubes));
        // In the order of their names, so that a colour of one level is the same in the next.
        own.sort_by_key(|name| (name.parse::<i32>().ok(), *name));
        let is_short = own.len() > self.names.len();
        if own
            .iter()
            .all(|name| self.names.iter().any(|known| known == name))
            || is_short && self.takes_any
        {
            return Ok(tubes.clone());
        }
        if is_short {
            let message = format!(
                "the level has {}, and the file has only {}",
                count(own.len(), "colour"),
                self.names.len()
            );
            return Err(EditError::Misfit(message.into()));
        }
        let rename = |name: &str| {
            own.iter()
                .position(|own| *own == name)
                .map_or(HIDDEN, |at| &*self.names[at])
        };
        tubes
            .recoloured(rename)
            .map_err(|error| EditError::Misfit(error.message))
    }
}
