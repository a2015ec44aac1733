//! What is seen in a screenshot, drawn on top of it.

use puzzlepipe_api::{Cancel, Pack, Rgb};
use puzzlepipe_screenshot::decode;

use crate::canvas::{Canvas, Corners, Mark, Rect};
use crate::raster;

fn tag(canvas: &mut Canvas, area: Rect, text: &str, colour: Rgb) {
    let (x, y) = area.centre();
    let height = (0.3 * area.width).min(area.height);
    let label = Rect::new(
        x - 0.46 * area.width,
        y - height / 2.0,
        0.92 * area.width,
        height,
    );
    canvas.fill(label, 3.0, Rgb(0x10, 0x10, 0x14));
    canvas.write_in(label.shrunk(1.5), text, 0.75 * height, colour);
}

/// The screenshot that `pack` was read from as a PNG, with the reader's annotations on top.
pub(crate) fn with_reading(pack: &Pack) -> Option<Vec<u8>> {
    let picture = decode(&pack.source.bytes()?).ok()?;
    let mut canvas = Canvas::new(picture.width() as f32, picture.height() as f32);
    for annotation in &pack.annotations {
        let [x, y, width, height] = annotation.area;
        let area = Rect::new(x, y, width, height);
        let colour = match annotation.is_sure {
            Some(true) => Rgb(0x3c, 0xf0, 0x8c),
            Some(false) => Rgb(0xff, 0x40, 0x40),
            None => Rgb(0xff, 0xff, 0xff),
        };
        match &annotation.label {
            Some(label) => tag(&mut canvas, area, label, colour),
            None => canvas
                .marks
                .push(Mark::Outline(area, Corners(3.0, 3.0), colour, 2.0)),
        }
    }
    raster::encoded(raster::pixels(
        &canvas,
        1.0,
        Some(image::DynamicImage::from(picture).into_rgba8()),
        &Cancel::default(),
    )?)
}
