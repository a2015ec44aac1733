//! The fields of the model.

use std::fmt;

/// A part of the model that a format may be unable to hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Field {
    /// The pack's name.
    Name,
    /// The pack's author.
    Author,
    /// The pack's URL.
    Url,
    /// The pack's description.
    Description,
    /// The pack's other keys.
    PackExtra,
    /// Level titles.
    Title,
    /// Stored solutions.
    Solution,
    /// Second, shorter solutions.
    Shorter,
    /// Pars that no stored solution gives.
    Par,
    /// The levels' other keys.
    LevelExtra,
}

impl Field {
    /// Every field.
    pub const ALL: &[Self] = &[
        Self::Name,
        Self::Author,
        Self::Url,
        Self::Description,
        Self::PackExtra,
        Self::Title,
        Self::Solution,
        Self::Shorter,
        Self::Par,
        Self::LevelExtra,
    ];
}

impl fmt::Display for Field {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Name => "the pack's name",
            Self::Author => "the pack's author",
            Self::Url => "the pack's URL",
            Self::Description => "the pack's description",
            Self::PackExtra => "the pack's other keys",
            Self::Title => "titles",
            Self::Solution => "stored solutions",
            Self::Shorter => "second, shorter solutions",
            Self::Par => "pars",
            Self::LevelExtra => "the levels' other keys",
        })
    }
}
