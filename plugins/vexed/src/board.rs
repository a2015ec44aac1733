//! A Vexed board: its tiles, and cropping and padding it.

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

    /// The tile with this character in Android notation.
    #[inline(always)]
    pub(crate) fn of_letter(letter: u8) -> Option<Self> {
        // This has no branch, since the kind of the next tile is unpredictable.
        (letter.is_ascii_lowercase() | (letter == Self::FREE.0) | (letter == Self::WALL.0))
            .then_some(Self(letter))
    }

    /// The tile's colour, counted from 0, if the tile is a block.
    pub fn colour(self) -> Option<u8> {
        self.0.checked_sub(b'a')
    }

    /// The tile's character in Android notation.
    pub fn letter(self) -> char {
        char::from(self.0)
    }
}

/// A bit for each tile of `row` that passes `test`. This has no branch, since one would be hard to
/// predict.
fn columns_with(row: &[Tile], test: impl Fn(Tile) -> bool) -> u64 {
    row.iter()
        .rev()
        .fold(0, |columns, &tile| columns << 1 | u64::from(test(tile)))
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

    pub(crate) fn of_rows<'a>(
        width: usize,
        rows: impl ExactSizeIterator<Item = &'a [Tile]>,
    ) -> Self {
        let mut tiles = Vec::with_capacity(width * rows.len());
        rows.for_each(|row| tiles.extend_from_slice(row));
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
        self.rows().enumerate().flat_map(|(y, row)| {
            let mut columns = columns_with(row, |tile| tile.colour().is_some());
            std::iter::from_fn(move || {
                let x = (columns != 0).then(|| columns.trailing_zeros() as usize)?;
                columns &= columns - 1;
                Some((x, y, row[x]))
            })
        })
    }

    /// The board without its outer rows and columns of wall, and the column and row at which the
    /// result began.
    pub fn cropped(&self) -> (Self, (usize, usize)) {
        let open = |row| columns_with(row, |tile| tile != Tile::WALL);
        let columns = self.rows().fold(0, |all, row| all | open(row)).max(1);
        let (left, right) = (columns.trailing_zeros() as usize, columns.ilog2() as usize);
        let top = self.rows().position(|row| open(row) != 0).unwrap_or(0);
        let bottom = self.rows().rposition(|row| open(row) != 0).unwrap_or(0);
        let rows = self
            .rows()
            .take(bottom + 1)
            .skip(top)
            .map(|row| &row[left..=right]);
        (Self::of_rows(right - left + 1, rows), (left, top))
    }

    /// The board padded with wall to this size, with its top left corner at `left` and `top`.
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
