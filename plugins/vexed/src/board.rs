//! The grid, and ways to frame it.

/// The most rows, and the most columns.
pub const MAX_SIDE: usize = 16;

/// What a cell holds: wall, nothing, or a block of one of 26 colours.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Tile(u8);

impl Tile {
    /// A wall.
    pub const WALL: Self = Self(b'X');
    /// A free cell.
    pub const FREE: Self = Self(b'.');

    /// A block of colour `a` plus `colour`.
    pub(crate) fn block(colour: u8) -> Self {
        Self(b'a' + colour)
    }

    /// Its colour from 0, if it is a block.
    pub fn colour(self) -> Option<u8> {
        self.0.checked_sub(b'a')
    }

    /// Its character in Android notation.
    pub fn letter(self) -> char {
        char::from(self.0)
    }
}

/// A Vexed position. Columns and rows count from 0 at the top left, and all outside is wall.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Board {
    width: usize,
    tiles: Box<[Tile]>,
}

impl Board {
    pub(crate) fn from_fn(
        width: usize,
        height: usize,
        mut tile: impl FnMut(usize, usize) -> Tile,
    ) -> Self {
        let mut tiles = Vec::with_capacity(width * height);
        for y in 0..height {
            tiles.extend((0..width).map(|x| tile(x, y)));
        }
        Self {
            width,
            tiles: tiles.into(),
        }
    }

    /// The number of columns.
    pub fn width(&self) -> usize {
        self.width
    }

    /// The number of rows.
    pub fn height(&self) -> usize {
        self.tiles.len() / self.width
    }

    /// What a cell holds.
    pub fn at(&self, x: usize, y: usize) -> Tile {
        let inside = x < self.width && y < MAX_SIDE;
        inside
            .then(|| self.tiles.get(y * self.width + x).copied())
            .flatten()
            .unwrap_or(Tile::WALL)
    }

    pub(crate) fn set(&mut self, x: usize, y: usize, tile: Tile) {
        self.tiles[y * self.width + x] = tile;
    }

    pub(crate) fn rows(&self) -> std::slice::Chunks<'_, Tile> {
        self.tiles.chunks(self.width)
    }

    /// Every cell in reading order, as column, row and tile.
    pub fn cells(&self) -> impl Iterator<Item = (usize, usize, Tile)> + '_ {
        self.rows()
            .enumerate()
            .flat_map(|(y, row)| row.iter().enumerate().map(move |(x, &tile)| (x, y, tile)))
    }

    /// The cells that hold a block.
    pub fn blocks(&self) -> impl Iterator<Item = (usize, usize, Tile)> + '_ {
        // Most cells hold none, so only those that do are given a column and a row.
        let tiles = self.tiles.iter().enumerate();
        tiles
            .filter(|(_, tile)| tile.colour().is_some())
            .map(|(at, &tile)| (at % self.width, at / self.width, tile))
    }

    /// The board without outer rows and columns that are all wall, and the column and row where it
    /// began.
    pub fn cropped(&self) -> (Self, (usize, usize)) {
        let open = self
            .cells()
            .filter(|cell| cell.2 != Tile::WALL)
            .map(|(x, y, _)| (x, y, x, y));
        let hull = open.reduce(|a, b| (a.0.min(b.0), a.1.min(b.1), a.2.max(b.2), a.3.max(b.3)));
        let (left, top, right, bottom) = hull.unwrap_or_default();
        (
            Self::from_fn(right - left + 1, bottom - top + 1, |x, y| {
                self.at(left + x, top + y)
            }),
            (left, top),
        )
    }

    /// The board in walls of this size, beginning at this column and row.
    pub fn placed(&self, width: usize, height: usize, left: usize, top: usize) -> Self {
        Self::from_fn(width, height, |x, y| {
            self.at(x.wrapping_sub(left), y.wrapping_sub(top))
        })
    }

    pub(crate) fn mirrored(&self) -> Self {
        Self::from_fn(self.width, self.height(), |x, y| {
            self.at(self.width - 1 - x, y)
        })
    }

    /// The board with its colours renamed `a`, `b`, … in reading order.
    pub(crate) fn recoloured(&self) -> Self {
        let mut names = [None; 26];
        let mut used = 0;
        Self::from_fn(self.width, self.height(), |x, y| {
            match self.at(x, y).colour() {
                Some(colour) => *names[usize::from(colour)].get_or_insert_with(|| {
                    used += 1;
                    Tile::block(used - 1)
                }),
                None => self.at(x, y),
            }
        })
    }
}
