//! Canvases as PNG and GIF.

use image::codecs::gif::{GifEncoder, Repeat};
use image::{Delay, Frame};
use puzzlepipe_api::Cancel;

use crate::canvas::Canvas;
use crate::layout::{Still, TooMuch};
use crate::raster::{encoded, pixels};

const MAX_PIXELS: f32 = 40e6;
const MAX_PIXELS_IN_ALL_FRAMES: f32 = 400e6;

/// At twice its size, for sharp screens, unless it is large.
pub(crate) fn png(canvas: &Canvas, cancel: &Cancel) -> Result<Vec<u8>, TooMuch> {
    let scale = [2.0, 1.0]
        .into_iter()
        .find(|scale| canvas.width * canvas.height * scale * scale <= MAX_PIXELS);
    scale
        .and_then(|scale| encoded(pixels(canvas, scale, None, cancel)?))
        .ok_or(TooMuch::Pixels)
}

pub(crate) fn gif(stills: &[Still], cancel: &Cancel) -> Result<Vec<u8>, TooMuch> {
    const SCALE: f32 = 1.5;
    let area = |still: &Still| still.canvas.width * still.canvas.height * SCALE * SCALE;
    if stills.iter().map(area).sum::<f32>() > MAX_PIXELS_IN_ALL_FRAMES {
        return Err(TooMuch::Pixels);
    }
    let mut bytes = Vec::new();
    let mut encoder = GifEncoder::new_with_speed(&mut bytes, 10);
    encoder
        .set_repeat(Repeat::Infinite)
        .map_err(|_| TooMuch::Pixels)?;
    for still in stills.iter().take_while(|_| !cancel.is_interrupted()) {
        let image = pixels(&still.canvas, SCALE, None, cancel).ok_or(TooMuch::Pixels)?;
        let frame = Frame::from_parts(
            image,
            0,
            0,
            Delay::from_numer_denom_ms(still.milliseconds, 1),
        );
        encoder.encode_frame(frame).map_err(|_| TooMuch::Pixels)?;
    }
    drop(encoder);
    Ok(bytes)
}
