//! The ranking that decides which format reads a file. A format reports what it has seen, and this
//! table gives the score for that. `docs/formats.md` shows users the same ranking.

use puzzlepipe_document::layout::Scores;

/// Ball Sort in a document: a native file, any other with valid tubes, and one whose tubes have mistakes.
pub(crate) const TUBES_IN_DOCUMENT: Scores = Scores {
    native: 80,
    valid: 70,
    near: 40,
};
/// Vexed in a document. Other games have a `board` too, so that key alone does not score.
pub(crate) const BOARD_IN_DOCUMENT: Scores = Scores {
    native: 0,
    valid: 65,
    near: 38,
};

/// Scores for [`Format::sniff`](puzzlepipe_api::Format::sniff), which says that a file is in a
/// format. The less likely a sign is in other kinds of file, the higher its score.
pub(crate) mod claim {
    /// The extension of a format that the config declares.
    pub const OWN_EXTENSION: u8 = 100;
    /// The first bytes of a Palm database or of a picture.
    pub const SIGNATURE: u8 = 100;
    /// Only lines of `title;board;par`, as the writer leaves them, whatever the titles look like.
    pub const ANDROID_AS_WRITTEN: u8 = 95;
    /// A section `[Level]` or `[General]`.
    pub const PALM_SECTION: u8 = 90;
    /// The keys `game` and `puzzle`.
    pub const MODEL_WITH_LEVELS: u8 = 85;
    /// Only the keys `game` and `version`, which other programs' files have too.
    pub const MODEL_WITHOUT_LEVELS: u8 = 62;
    /// A line of `number;title;board;solution`.
    pub const VXL_LINE: u8 = 60;
    /// Lines of colours that make a valid puzzle.
    pub const LISTED_TUBES: u8 = 58;
    /// A drawing of a valid Vexed board.
    pub const DRAWN_BOARD: u8 = 57;
    /// Cards with their clues.
    pub const VOLTORB_BOARD: u8 = 55;
    /// Android levels among other lines, or with another separator.
    pub const ANDROID_AS_SAVED: u8 = 50;
}

/// Scores for [`Format::resembles`](puzzlepipe_api::Format::resembles), which chooses the format
/// that best explains what is wrong with an unrecognised file. A file in a folder is read only if
/// its score is at least `NEARLY_FITS`.
pub(crate) mod likeness {
    use puzzlepipe_api::NEARLY_FITS;

    /// A valid puzzle of listed tubes, after one that is not.
    pub const LATER_LISTED_TUBES: u8 = 50;
    /// A valid drawn board, after one that is not.
    pub const LATER_DRAWN_BOARD: u8 = 49;
    /// Ten small clues that no board has.
    pub const VOLTORB_CLUES: u8 = 36;
    /// A drawn board with a mistake.
    pub const DRAWN_BOARD: u8 = 35;
    /// A line of cards with a mistake.
    pub const VOLTORB_BOARD: u8 = 34;
    /// A first line with something like an Android board.
    pub const ANDROID_LINE: u8 = 33;
    /// Listed tubes with a mistake.
    pub const LISTED_TUBES: u8 = NEARLY_FITS;
    /// A drawn board in a file that is mostly prose.
    pub const BOARD_IN_NOTES: u8 = 25;
    /// Listed tubes in a file that is mostly prose.
    pub const TUBES_IN_NOTES: u8 = 22;
    /// A line such as `capacity: 4`.
    pub const KEY_OF_TUBES: u8 = 20;
}
