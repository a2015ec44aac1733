//! A cave is the set of a board's open cells. The generator keeps it connected.

use puzzlepipe_search::Rng;

use crate::{Board, Tile};

/// A column and a row.
pub(super) type Place = (usize, usize);

pub(super) fn around((x, y): Place) -> [Place; 4] {
    [
        (x.wrapping_sub(1), y),
        (x + 1, y),
        (x, y.wrapping_sub(1)),
        (x, y + 1),
    ]
}

fn is_open(board: &Board, (x, y): Place) -> bool {
    board.at(x, y) != Tile::WALL
}

pub(super) fn open_neighbours(board: &Board, place: Place) -> usize {
    around(place)
        .into_iter()
        .filter(|&other| is_open(board, other))
        .count()
}

pub(super) fn places(board: &Board, test: impl Fn(Tile) -> bool) -> Vec<Place> {
    board
        .cells()
        .filter(|cell| test(cell.2))
        .map(|(x, y, _)| (x, y))
        .collect()
}

pub(super) fn is_one_piece(board: &Board) -> bool {
    let open = places(board, |tile| tile != Tile::WALL);
    let mut unseen = board.clone();
    let mut due = Vec::from_iter(open.first().copied());
    let mut seen = 0;
    while let Some((x, y)) = due.pop() {
        if is_open(&unseen, (x, y)) {
            unseen.set(x, y, Tile::WALL);
            seen += 1;
            due.extend(around((x, y)));
        }
    }
    seen == open.len()
}

/// `place`, and its mirror image if the walls are to be symmetric.
pub(super) fn twins(board: &Board, (x, y): Place, is_symmetric: bool) -> [Place; 2] {
    [
        (x, y),
        (
            if is_symmetric {
                board.width() - 1 - x
            } else {
                x
            },
            y,
        ),
    ]
}

/// A random cave of about `size` cells, grown from the middle of a solid wall.
pub(super) fn grown(
    width: usize,
    height: usize,
    size: usize,
    is_symmetric: bool,
    rng: &mut Rng,
) -> Board {
    let mut board = Board::from_fn(width, height, |_, _| Tile::WALL);
    let mut next = Some((width / 2, height / 2));
    // Some caves are round, and some have arms.
    let roundness = 1 + rng.below(3) as u32;
    while let Some(place) =
        next.filter(|_| places(&board, |tile| tile == Tile::FREE).len() < size.max(2))
    {
        for (x, y) in twins(&board, place, is_symmetric) {
            board.set(x, y, Tile::FREE);
        }
        let walls = places(&board, |tile| tile == Tile::WALL);
        let lots = |&wall: &Place| {
            std::iter::repeat_n(wall, open_neighbours(&board, wall).min(2).pow(roundness))
        };
        let lots: Vec<Place> = walls.iter().flat_map(lots).collect();
        next = lots.get(rng.below(lots.len())).copied();
    }
    board
}
