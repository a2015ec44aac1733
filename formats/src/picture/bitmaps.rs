//! Scenes as PNG and GIF.

use image::codecs::gif::{GifEncoder, Repeat};
use image::{Delay, Frame};
use puzzlepipe_api::interrupted;

use super::layout::{Still, TooMuch};
use crate::canvas::raster::{encoded, pixels};
use crate::canvas::scene::Scene;

const MOST_PIXELS: f32 = 40e6;
const MOST_PIXELS_IN_ALL_FRAMES: f32 = 400e6;

/// At twice its size, for sharp screens, unless it is large.
pub(super) fn png(scene: &Scene) -> Result<Vec<u8>, TooMuch> {
    let scale = [2.0, 1.0]
        .into_iter()
        .find(|scale| scene.width * scene.height * scale * scale <= MOST_PIXELS);
    scale
        .and_then(|scale| encoded(pixels(scene, scale, None)?))
        .ok_or(TooMuch::Pixels)
}

pub(super) fn gif(stills: &[Still]) -> Result<Vec<u8>, TooMuch> {
    const SCALE: f32 = 1.5;
    let area = |still: &Still| still.scene.width * still.scene.height * SCALE * SCALE;
    if stills.iter().map(area).sum::<f32>() > MOST_PIXELS_IN_ALL_FRAMES {
        return Err(TooMuch::Pixels);
    }
    let mut bytes = Vec::new();
    let mut encoder = GifEncoder::new_with_speed(&mut bytes, 10);
    encoder
        .set_repeat(Repeat::Infinite)
        .map_err(|_| TooMuch::Pixels)?;
    for still in stills.iter().take_while(|_| !interrupted()) {
        let image = pixels(&still.scene, SCALE, None).ok_or(TooMuch::Pixels)?;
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
