//! A drawing that both the terminal and the browser can show.

use std::borrow::Cow;
use std::fmt;

use schemars::JsonSchema;
use serde::Serialize;
use unicode_width::UnicodeWidthStr;

use crate::text::printable;

/// A colour, as red, green and blue.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Rgb(pub u8, pub u8, pub u8);

impl Rgb {
    /// The `index`th of a cycle of colours that are far apart.
    pub fn nth(index: usize) -> Self {
        const CYCLE: [u32; 16] = [
            0xe69f00, 0x56b4e9, 0x009e73, 0xf0e442, 0x0066aa, 0xc84a00, 0xcc79a7, 0x6a4bc4,
            0x9bd65a, 0x8a5a2b, 0x7fe0d4, 0xb01850, 0xffc2a8, 0x4d6b1f, 0xc9b8ff, 0x607080,
        ];
        Self::from(CYCLE[index % CYCLE.len()])
    }

    /// Whether black text is more readable on this colour than white text.
    pub fn is_light(self) -> bool {
        // At this luminance, black and white have about the same contrast.
        const MIDDLE: f64 = 0.175;
        let [red, green, blue] =
            [self.0, self.1, self.2].map(|value| (f64::from(value) / 255.0).powf(2.2));
        0.2126 * red + 0.7152 * green + 0.0722 * blue > MIDDLE
    }
}

/// `#rrggbb`.
impl fmt::Display for Rgb {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "#{:02x}{:02x}{:02x}", self.0, self.1, self.2)
    }
}

impl From<[u8; 3]> for Rgb {
    fn from([red, green, blue]: [u8; 3]) -> Self {
        Self(red, green, blue)
    }
}

impl From<u32> for Rgb {
    fn from(hex: u32) -> Self {
        let [_, red, green, blue] = hex.to_be_bytes();
        Self(red, green, blue)
    }
}

/// What a cell is, which decides how it is painted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Look {
    /// A coordinate or clue beside the board.
    Label,
    /// Room that a piece could take.
    Free,
    /// Part of the board that never moves.
    Wall,
    /// A piece of this colour.
    Piece(Rgb),
    /// A hidden card, with its chance in percent of losing the round.
    Risk(u8),
}

/// What the cells of a picture represent, for drawings that are not text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Shape {
    /// Square tiles on a board.
    #[default]
    Tiles,
    /// Balls in upright tubes, a column for each.
    Balls,
    /// Bands of liquid in such tubes.
    Bands,
}

/// The motion of one piece. Cells are given as row and column of the drawing, from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Motion {
    /// The piece moves from the first cell to the second.
    Goes((usize, usize), (usize, usize)),
    /// The piece vanishes from this cell.
    Vanishes((usize, usize)),
}

/// Motions that happen at the same time.
pub type Beat = Vec<Motion>;

/// One cell. Its text alone must distinguish it, for users who see no colour.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Cell {
    /// The cell's text.
    pub text: Cow<'static, str>,
    /// The kind of cell.
    pub look: Look,
    /// Whether this is the piece to move or the card to flip.
    pub marked: bool,
    /// Whether the marked piece goes here. Text does not show this.
    pub is_target: bool,
}

impl Cell {
    /// An unmarked cell.
    pub fn new(text: impl Into<Cow<'static, str>>, look: Look) -> Self {
        Self {
            text: text.into(),
            look,
            marked: false,
            is_target: false,
        }
    }

    /// A coordinate or clue.
    pub fn label(text: impl ToString) -> Self {
        Self::new(text.to_string(), Look::Label)
    }

    /// Sets whether the cell is marked.
    pub fn marked(self, marked: bool) -> Self {
        Self { marked, ..self }
    }

    /// Sets whether the cell is the target of the marked piece.
    pub fn targeted(self, is_target: bool) -> Self {
        Self { is_target, ..self }
    }
}

/// A grid of cells. `Display` gives it as aligned plain text, with the marked cell in brackets.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Picture {
    /// The rows from the top.
    pub rows: Vec<Vec<Cell>>,
}

impl Picture {
    /// The row and column, from 0, of the first cell that passes `test`.
    pub fn find(&self, test: impl Fn(&Cell) -> bool) -> Option<(usize, usize)> {
        let mut rows = self.rows.iter().enumerate();
        rows.find_map(|(row, cells)| Some((row, cells.iter().position(&test)?)))
    }

    /// The picture with these cells marked, each given as row and column from 0.
    pub fn marking(mut self, cells: impl IntoIterator<Item = (usize, usize)>) -> Self {
        for (row, column) in cells {
            if let Some(cell) = self
                .rows
                .get_mut(row)
                .and_then(|cells| cells.get_mut(column))
            {
                cell.marked = true;
            }
        }
        self
    }

    /// Renders the picture as aligned text. `paint` appends each padded cell to the text so far.
    pub fn render(&self, paint: impl Fn(&Cell, &str, &mut String)) -> String {
        let width_of = |cell: &Cell| match cell.text.as_bytes() {
            [b' '..=b'~'] => 1,
            _ => printable(&cell.text).width(),
        };
        let mut widths = vec![0; self.rows.iter().map(Vec::len).max().unwrap_or(0)];
        for row in &self.rows {
            widths
                .iter_mut()
                .zip(row)
                .for_each(|(width, cell)| *width = width_of(cell).max(*width));
        }
        let mut text = String::new();
        let mut padded = String::new();
        for row in &self.rows {
            for (cell, width) in row.iter().zip(&widths) {
                let spare = width - width_of(cell);
                padded.clear();
                padded.push(if cell.marked { '[' } else { ' ' });
                padded.extend(std::iter::repeat_n(' ', spare - spare / 2));
                padded += &printable(&cell.text);
                padded.extend(std::iter::repeat_n(' ', spare / 2));
                padded.push(if cell.marked { ']' } else { ' ' });
                paint(cell, &padded, &mut text);
            }
            text.truncate(text.trim_end_matches(' ').len());
            text.push('\n');
        }
        text.pop();
        text
    }
}

impl fmt::Display for Picture {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.render(|_, cell, text| text.push_str(cell)))
    }
}

/// Something that a reader has seen in a screenshot, to be drawn on top of it.
#[derive(Clone, Debug)]
pub struct Annotation {
    /// The left edge, top edge, width and height of the area, in pixels.
    pub area: [f32; 4],
    /// The text to show there. Without one, the area is outlined.
    pub label: Option<String>,
    /// Whether the reader is sure of what it saw. `None` for a plain label.
    pub is_sure: Option<bool>,
}
