//! Mending solutions and pars where they stand in a file.

mod goals;
mod mended;

use puzzlepipe_api::{Format, Pack, Registry};

pub use self::goals::Goals;
pub use self::mended::{Mended, Unmended};

/// The format of a pack, if its levels have solutions and pars.
pub fn format_of<'a>(pack: &Pack, registry: &'a Registry) -> Option<&'a dyn Format> {
    let name = pack
        .format
        .as_ref()
        .filter(|_| pack.game.is_some_and(|game| game.has_par))?;
    registry.format(name).ok()
}
