//! Canvases as pixels.

use image::{ImageFormat, RgbaImage};
use puzzlepipe_api::{Cancel, Rgb};
use tiny_skia::{FillRule, Paint, Path, PathBuilder, Pixmap, Stroke, Transform};
use ttf_parser::OutlineBuilder;

use crate::canvas::{Canvas, Corners, Mark, Rect, Segment, outline, text_width};

/// Collects the outlines of glyphs.
struct Pen {
    path: PathBuilder,
}

impl OutlineBuilder for Pen {
    fn move_to(&mut self, x: f32, y: f32) {
        self.path.move_to(x, y);
    }

    fn line_to(&mut self, x: f32, y: f32) {
        self.path.line_to(x, y);
    }

    fn quad_to(&mut self, x1: f32, y1: f32, x: f32, y: f32) {
        self.path.quad_to(x1, y1, x, y);
    }

    fn curve_to(&mut self, x1: f32, y1: f32, x2: f32, y2: f32, x: f32, y: f32) {
        self.path.cubic_to(x1, y1, x2, y2, x, y);
    }

    fn close(&mut self) {
        self.path.close();
    }
}

/// The outline of `text`. A character that the font lacks is drawn as an empty box.
fn text_path(text: &str, mut x: f32, y: f32, size: f32) -> Option<Path> {
    let font = crate::font::face()?;
    let scale = size / f32::from(font.units_per_em());
    let mut all = PathBuilder::new();
    for letter in text.split_inclusive(|_| true) {
        let glyph = letter.chars().next().and_then(|c| font.glyph_index(c));
        let mut pen = Pen {
            path: PathBuilder::new(),
        };
        font.outline_glyph(glyph.unwrap_or_default(), &mut pen);
        let placed = Transform::from_row(scale, 0.0, 0.0, -scale, x, y);
        if let Some(path) = pen.path.finish().and_then(|path| path.transform(placed)) {
            all.push_path(&path);
        }
        x += text_width(letter, size);
    }
    all.finish()
}

fn path_of(segments: impl IntoIterator<Item = Segment>) -> Option<Path> {
    let mut path = PathBuilder::new();
    for segment in segments {
        match segment {
            Segment::Start((x, y)) => path.move_to(x, y),
            Segment::Line((x, y)) => path.line_to(x, y),
            Segment::Curve([a, b, end]) => path.cubic_to(a.0, a.1, b.0, b.1, end.0, end.1),
        }
    }
    path.close();
    path.finish()
}

fn paint_mark(mark: &Mark, pixmap: &mut Pixmap, transform: Transform) -> Option<()> {
    let boxed = |rect: &Rect, corners: &Corners| path_of(outline(*rect, *corners));
    let (path, &Rgb(red, green, blue)) = match mark {
        Mark::Filled(rect, corners, colour) | Mark::Outline(rect, corners, colour, _) => {
            (boxed(rect, corners)?, colour)
        }
        Mark::Triangle([a, b, c], colour) => (
            path_of([Segment::Start(*a), Segment::Line(*b), Segment::Line(*c)])?,
            colour,
        ),
        Mark::Text {
            text,
            x,
            y,
            size,
            colour,
            is_centred,
        } => {
            let shift = if *is_centred {
                text_width(text, *size) / 2.0
            } else {
                0.0
            };
            (text_path(text, x - shift, *y, *size)?, colour)
        }
    };
    let mut paint = Paint::default();
    paint.set_color_rgba8(red, green, blue, u8::MAX);
    match *mark {
        Mark::Outline(.., width) => pixmap.stroke_path(
            &path,
            &paint,
            &Stroke {
                width,
                ..Stroke::default()
            },
            transform,
            None,
        ),
        _ => pixmap.fill_path(&path, &paint, FillRule::Winding, transform, None),
    }
    Some(())
}

/// `canvas` at `scale` times its size, painted over `under` or else over nothing.
pub(crate) fn pixels(
    canvas: &Canvas,
    scale: f32,
    under: Option<RgbaImage>,
    cancel: &Cancel,
) -> Option<RgbaImage> {
    let [width, height] = [canvas.width, canvas.height].map(|side| (side * scale).round() as u32);
    let mut pixmap = Pixmap::new(width, height)?;
    if let Some(under) = under.filter(|under| under.dimensions() == (width, height)) {
        pixmap.data_mut().copy_from_slice(&under);
    }
    for mark in canvas.marks.iter().take_while(|_| !cancel.is_interrupted()) {
        paint_mark(mark, &mut pixmap, Transform::from_scale(scale, scale));
    }
    RgbaImage::from_raw(width, height, pixmap.take())
}

pub(crate) fn encoded(image: RgbaImage) -> Option<Vec<u8>> {
    let mut bytes = std::io::Cursor::new(Vec::new());
    image::DynamicImage::from(image)
        .into_rgb8()
        .write_to(&mut bytes, ImageFormat::Png)
        .ok()?;
    Some(bytes.into_inner())
}
