//! Painting a scene with plain shapes.

use puzzlepipe_api::{Cell, Look, Rgb, Shape};

use crate::canvas::{Canvas, Corners, Mark, Rect};
use crate::scene::Scene;

const CELL: f32 = 26.0;
const TUBE_PITCH: f32 = 38.0;
const MARGIN: f32 = 6.0;

const BACKGROUND: Rgb = Rgb(0x23, 0x27, 0x31);
const FREE: Rgb = Rgb(0x2d, 0x32, 0x3e);
const WALL: Rgb = Rgb(0x7d, 0x85, 0x94);
const GLASS: Rgb = Rgb(0xb4, 0xbc, 0xca);
const BLACK: Rgb = Rgb(0x14, 0x16, 0x1a);
const WHITE: Rgb = Rgb(0xff, 0xff, 0xff);

fn darker(Rgb(red, green, blue): Rgb) -> Rgb {
    Rgb(red - red / 4, green - green / 4, blue - blue / 4)
}

struct Painter<'a> {
    scene: &'a Scene,
    canvas: Canvas,
}

impl Painter<'_> {
    fn pitch(shape: Shape) -> f32 {
        if shape == Shape::Tiles {
            CELL
        } else {
            TUBE_PITCH
        }
    }

    fn rect(&self, (row, column): (usize, usize)) -> Rect {
        let pitch = Self::pitch(self.scene.shape);
        let headroom = if self.scene.shape == Shape::Tiles {
            0.0
        } else {
            2.0 * MARGIN
        };
        Rect::new(
            MARGIN + column as f32 * pitch + (pitch - CELL) / 2.0,
            MARGIN + headroom + row as f32 * CELL,
            CELL,
            CELL,
        )
    }

    /// Whether a place is inside a tube or on the board.
    fn is_inside(&self, row: usize, column: usize) -> bool {
        let cell = self
            .scene
            .picture
            .rows
            .get(row)
            .and_then(|cells| cells.get(column));
        cell.is_some_and(|cell| cell.look != Look::Label)
    }

    /// Paints the tube whose top is at this cell, if there is one. A tube is a run of cells in one
    /// column.
    fn paint_tube(&mut self, (row, column): (usize, usize)) {
        if !self.is_inside(row, column) || self.is_inside(row.wrapping_sub(1), column) {
            return;
        }
        let height = (row..)
            .take_while(|&row| self.is_inside(row, column))
            .count();
        let top = self.rect((row, column));
        let glass = Rect::new(
            top.x - 2.0,
            top.y - 6.0,
            CELL + 4.0,
            height as f32 * CELL + 8.0,
        );
        let corners = Corners(2.0, glass.width / 2.0);
        self.canvas.marks.push(Mark::Filled(glass, corners, FREE));
        self.canvas
            .marks
            .push(Mark::Outline(glass, corners, GLASS, 1.5));
        self.canvas.fill(
            Rect::new(glass.x - 2.0, glass.y - 2.0, glass.width + 4.0, 3.5),
            1.7,
            GLASS,
        );
    }

    /// The outline of a piece.
    fn body(&self, place @ (row, column): (usize, usize)) -> (Rect, Corners) {
        let rect = self.rect(place);
        match self.scene.shape {
            Shape::Tiles => (rect.shrunk(1.0), Corners(5.0, 5.0)),
            Shape::Bands if self.is_inside(row + 1, column) => (rect, Corners(0.0, 0.0)),
            Shape::Bands => (rect, Corners(0.0, CELL / 2.0)),
            _ => (
                rect.shrunk(0.5),
                Corners(CELL / 2.0 - 0.5, CELL / 2.0 - 0.5),
            ),
        }
    }

    fn paint_piece(&mut self, place: (usize, usize), cell: &Cell, colour: Rgb) {
        let (rect, corners) = self.body(place);
        if self.scene.shape == Shape::Bands {
            self.canvas.marks.push(Mark::Filled(rect, corners, colour));
        } else {
            self.canvas
                .marks
                .push(Mark::Filled(rect, corners, darker(colour)));
            let face = Rect::new(
                rect.x + 1.0,
                rect.y + 0.5,
                rect.width - 2.0,
                rect.height - 3.0,
            );
            self.canvas.fill(face, corners.0 - 1.5, colour);
        }
        let sign = self.scene.sign(cell).unwrap_or(&cell.text);
        let size = if self.scene.has_long_signs() {
            11.0
        } else {
            14.0
        };
        let room = Rect {
            y: rect.y - 1.5,
            ..rect
        }
        .shrunk(2.5);
        self.canvas.write_in(
            room,
            sign,
            size,
            if colour.is_light() { BLACK } else { WHITE },
        );
    }

    fn paint_cell(&mut self, place: (usize, usize), cell: &Cell) {
        let rect = self.rect(place);
        match cell.look {
            Look::Piece(colour) => self.paint_piece(place, cell, colour),
            Look::Wall => self.canvas.fill(rect.shrunk(0.5), 2.0, WALL),
            Look::Label => self
                .canvas
                .write_in(rect.shrunk(1.0), &cell.text, 11.0, GLASS),
            _ if self.scene.shape == Shape::Tiles => self.canvas.fill(rect.shrunk(0.5), 2.0, FREE),
            _ => {}
        }
    }

    /// An arrow in the cell that the marked piece goes to.
    fn paint_arrow(&mut self, from: (usize, usize), to: (usize, usize)) {
        let (x, y) = self.rect(to).centre();
        let (across, down) = match self.scene.shape {
            Shape::Tiles if from.0 == to.0 => (if to.1 < from.1 { -1.0 } else { 1.0 }, 0.0),
            Shape::Tiles if to.0 < from.0 => (0.0, -1.0),
            _ => (0.0, 1.0),
        };
        let point = |forward: f32, sideways: f32| {
            (
                x + forward * across + sideways * down,
                y + forward * down + sideways * across,
            )
        };
        self.canvas.marks.push(Mark::Triangle(
            [point(6.0, 0.0), point(-5.0, 7.0), point(-5.0, -7.0)],
            WHITE,
        ));
    }
}

pub(crate) fn paint(scene: &Scene) -> Canvas {
    let (picture, shape) = (&scene.picture, scene.shape);
    let mut painter = Painter {
        scene,
        canvas: Canvas::default(),
    };
    let width = scene.columns() as f32 * Painter::pitch(shape) + 2.0 * MARGIN;
    let height =
        painter.rect((picture.rows.len(), 0)).y + if shape == Shape::Tiles { MARGIN } else { 0.0 };
    painter.canvas = Canvas::new(width, height);
    painter
        .canvas
        .fill(Rect::new(0.0, 0.0, width, height), 8.0, BACKGROUND);
    let rows = picture.rows.iter().enumerate();
    let cells = rows.flat_map(|(row, cells)| {
        cells
            .iter()
            .enumerate()
            .map(move |(column, cell)| ((row, column), cell))
    });
    for (place, cell) in cells.clone() {
        if shape != Shape::Tiles {
            painter.paint_tube(place);
        }
        painter.paint_cell(place, cell);
    }
    for (place, _) in cells.filter(|(_, cell)| cell.marked) {
        let (rect, corners) = painter.body(place);
        painter
            .canvas
            .marks
            .push(Mark::Outline(rect, corners, WHITE, 2.5));
    }
    if let Some((from, to)) = picture
        .find(|cell| cell.marked)
        .zip(picture.find(|cell| cell.is_target))
    {
        painter.paint_arrow(from, to);
    }
    painter.canvas
}
