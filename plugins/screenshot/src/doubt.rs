//! The reasons for which a reading can't be trusted.

use crate::outlines::Area;

/// Why a reading can't be trusted. Tubes count from 1.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
pub enum Doubt {
    /// The picture is of something else.
    #[error("no tubes were found in the picture")]
    NoTubes,
    /// This area may be one more tube.
    #[error("there may be one more, which is cut off, covered or of another size")]
    Stray(Area),
    /// More tubes may be outside the picture.
    #[error("it ends so close to them that more may be cut off")]
    Cut,
    /// The tubes' contents don't divide into equal places.
    #[error("their contents are not in even layers")]
    NoLayers,
    /// It is unclear where this tube's contents end.
    #[error("it is unclear how full tube {0} is")]
    Level(usize),
    /// It is unclear whether a place of this tube is hidden.
    #[error("it is unclear which marks in tube {0} are a `?`")]
    Mark(usize),
    /// A colour in this tube is in doubt.
    #[error("the colours don't make whole tubes; one in tube {0} is in doubt")]
    Colour(usize),
    /// No tube has room, so an empty tube was probably missed.
    #[error("none has room, so some were probably missed")]
    NoRoom,
}
