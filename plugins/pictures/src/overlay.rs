//! What is seen in a screenshot, drawn on top of it.

use puzzlepipe_api::{Cancel, Rgb, Source};
use puzzlepipe_ballsort::{HIDDEN, names_for};
use puzzlepipe_screenshot::{Area, Doubt, Seen, decode, read};

use crate::canvas::{Canvas, Corners, Mark, Rect};
use crate::raster;

fn rect(area: Area) -> Rect {
    Rect::new(area.left, area.top, area.width, area.height)
}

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

/// The screenshot in `source` as a PNG, with what is seen in it drawn on top.
pub(crate) fn with_reading(source: &Source) -> Option<Vec<u8>> {
    const SURE: Rgb = Rgb(0x3c, 0xf0, 0x8c);
    const IN_DOUBT: Rgb = Rgb(0xff, 0x40, 0x40);
    let picture = decode(&source.bytes()?).ok()?;
    let Seen { reading, doubt } = read(&picture);
    let paints: Vec<Rgb> = reading.colours.iter().copied().map(Rgb::from).collect();
    let names = names_for(&paints);
    let mut canvas = Canvas::new(picture.width() as f32, picture.height() as f32);
    for ((tube, balls), number) in reading
        .tubes
        .iter()
        .zip(reading.balls(&names, HIDDEN))
        .zip(1..)
    {
        let is_in_doubt = matches!(doubt, Some(Doubt::Level(at) | Doubt::Mark(at) | Doubt::Colour(at)) if at == number);
        let colour = if is_in_doubt { IN_DOUBT } else { SURE };
        let area = rect(tube.area);
        canvas
            .marks
            .push(Mark::Outline(area, Corners(3.0, 3.0), colour, 2.0));
        tag(
            &mut canvas,
            Rect::new(
                area.x,
                area.y + area.height + 3.0,
                area.width,
                0.3 * area.width,
            ),
            &number.to_string(),
            colour,
        );
        for ((place, _), name) in tube.places.iter().zip(balls) {
            tag(&mut canvas, rect(*place), name, Rgb(0xff, 0xff, 0xff));
        }
    }
    if let Some(Doubt::Stray(area)) = doubt {
        canvas
            .marks
            .push(Mark::Outline(rect(area), Corners(3.0, 3.0), IN_DOUBT, 3.0));
    }
    raster::encoded(raster::pixels(
        &canvas,
        1.0,
        Some(image::DynamicImage::from(picture).into_rgba8()),
        &Cancel::default(),
    )?)
}
