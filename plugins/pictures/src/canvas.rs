//! A drawing as plain shapes, which both SVG and pixels are made from.

use puzzlepipe_api::Rgb;
use puzzlepipe_api::text::printable;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Rect {
    pub x: f32,
    pub y: f32,
    pub width: f32,
    pub height: f32,
}

impl Rect {
    pub fn new(x: f32, y: f32, width: f32, height: f32) -> Self {
        Self {
            x,
            y,
            width,
            height,
        }
    }

    pub fn shrunk(self, by: f32) -> Self {
        Self::new(
            self.x + by,
            self.y + by,
            self.width - 2.0 * by,
            self.height - 2.0 * by,
        )
    }

    pub fn centre(self) -> (f32, f32) {
        (self.x + self.width / 2.0, self.y + self.height / 2.0)
    }
}

/// The radii of a box's upper corners and of its lower ones.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Corners(pub f32, pub f32);

#[derive(Clone, Debug)]
pub(crate) enum Mark {
    Filled(Rect, Corners, Rgb),
    /// An outline, with the width of its line.
    Outline(Rect, Corners, Rgb, f32),
    Triangle([(f32, f32); 3], Rgb),
    /// A text. `x` is its start or its middle, and `y` is its baseline.
    Text {
        text: String,
        x: f32,
        y: f32,
        size: f32,
        colour: Rgb,
        is_centred: bool,
    },
}

pub(crate) fn text_width(text: &str, size: f32) -> f32 {
    let advance = |c: char| {
        let font = crate::font::face()?;
        Some(
            f32::from(font.glyph_hor_advance(font.glyph_index(c)?)?)
                / f32::from(font.units_per_em()),
        )
    };
    size * text.chars().map(|c| advance(c).unwrap_or(1.0)).sum::<f32>()
}

/// Marks in the order that they are painted.
#[derive(Clone, Debug, Default)]
pub(crate) struct Canvas {
    pub width: f32,
    pub height: f32,
    pub marks: Vec<Mark>,
}

impl Canvas {
    pub fn new(width: f32, height: f32) -> Self {
        Self {
            width,
            height,
            marks: Vec::new(),
        }
    }

    pub fn fill(&mut self, rect: Rect, radius: f32, colour: Rgb) {
        self.marks
            .push(Mark::Filled(rect, Corners(radius, radius), colour));
    }

    /// Writes `text` in the middle of `rect`, smaller than `size` if it would not fit.
    pub fn write_in(&mut self, rect: Rect, text: &str, size: f32, colour: Rgb) {
        let text = printable(text.trim()).into_owned();
        let size = size.min(rect.width / text_width(&text, 1.0));
        let (x, middle) = rect.centre();
        if !text.is_empty() {
            self.marks.push(Mark::Text {
                text,
                x,
                y: middle + 0.35 * size,
                size,
                colour,
                is_centred: true,
            });
        }
    }

    /// Writes a line at the foot of `rect`, cut short if it would not fit.
    pub fn write_line(&mut self, rect: Rect, text: &str, colour: Rgb) {
        let size = rect.height;
        let mut text: String = printable(text).chars().take(200).collect();
        if text_width(&text, size) > rect.width {
            while text_width(&text, size) > rect.width - size && text.pop().is_some() {}
            text.push('…');
        }
        self.marks.push(Mark::Text {
            text,
            x: rect.x,
            y: rect.y + size,
            size,
            colour,
            is_centred: false,
        });
    }

    /// Paints `other` with its top left corner at this place.
    pub fn place(&mut self, other: Self, left: f32, top: f32) {
        for mut mark in other.marks {
            let places = match &mut mark {
                Mark::Filled(Rect { x, y, .. }, ..)
                | Mark::Outline(Rect { x, y, .. }, ..)
                | Mark::Text { x, y, .. } => {
                    vec![(x, y)]
                }
                Mark::Triangle(corners, _) => corners.iter_mut().map(|(x, y)| (x, y)).collect(),
            };
            for (x, y) in places {
                *x += left;
                *y += top;
            }
            self.marks.push(mark);
        }
    }
}

/// One step of the outline of a shape.
pub(crate) enum Segment {
    Start((f32, f32)),
    Line((f32, f32)),
    /// Two control points and the end.
    Curve([(f32, f32); 3]),
}

/// The outline of a box with round corners.
pub(crate) fn outline(rect: Rect, Corners(upper, lower): Corners) -> Vec<Segment> {
    /// How far towards the corner a control point lies, for a quarter of a circle.
    const PULL: f32 = 0.5523;
    let (left, top) = (rect.x, rect.y);
    let (right, bottom) = (left + rect.width, top + rect.height);
    let turns = [
        ((right - upper, top), (right, top), (right, top + upper)),
        (
            (right, bottom - lower),
            (right, bottom),
            (right - lower, bottom),
        ),
        (
            (left + lower, bottom),
            (left, bottom),
            (left, bottom - lower),
        ),
        ((left, top + upper), (left, top), (left + upper, top)),
    ];
    let mut segments = vec![Segment::Start((left + upper, top))];
    for (from, corner, to) in turns {
        let pulled = |(x, y): (f32, f32)| (x + PULL * (corner.0 - x), y + PULL * (corner.1 - y));
        segments.push(Segment::Line(from));
        segments.push(Segment::Curve([pulled(from), pulled(to), to]));
    }
    segments
}
