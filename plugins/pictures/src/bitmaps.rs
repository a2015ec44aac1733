//! Canvases as PNG and GIF.

use image::RgbaImage;
use puzzlepipe_api::Cancel;

use crate::canvas::Canvas;
use crate::layout::{Still, TooMuch};
use crate::raster::{encoded, pixels};

const MAX_PIXELS: f32 = 40e6;
const MAX_PIXELS_IN_ALL_FRAMES: f32 = 400e6;

/// Encodes `canvas` as PNG. Unless it is large, it is drawn at twice its size, for high-density
/// screens.
pub(crate) fn png(canvas: &Canvas, cancel: &Cancel) -> Result<Vec<u8>, TooMuch> {
    let scale = [2.0, 1.0]
        .into_iter()
        .find(|scale| canvas.width * canvas.height * scale * scale <= MAX_PIXELS);
    scale
        .and_then(|scale| encoded(pixels(canvas, scale, None, cancel)?))
        .ok_or(TooMuch::Pixels)
}

/// The smallest rectangle that has all pixels in which the images differ, as left, top, width and height.
/// It is never empty, since a frame can't be.
fn changed_area(old: &RgbaImage, new: &RgbaImage) -> [u32; 4] {
    let row_bytes = 4 * new.width() as usize;
    let rows = old.chunks_exact(row_bytes).zip(new.chunks_exact(row_bytes));
    let changed = rows.zip(0..).filter(|((old, new), _)| old != new);
    let corners = changed.filter_map(|((old, new), y)| {
        let differs = || old.iter().zip(new).map(|(old, new)| old != new);
        let left = differs().position(|differs| differs)? as u32 / 4;
        let right = differs().rposition(|differs| differs)? as u32 / 4;
        Some([left, y, right, y])
    });
    let [left, top, right, bottom] = corners
        .reduce(|above, row| [above[0].min(row[0]), above[1], above[2].max(row[2]), row[3]])
        .unwrap_or_default();
    [left, top, right - left + 1, bottom - top + 1]
}

/// Encodes an animation as GIF. Each frame has only the area that has changed, since choosing a
/// frame's colours takes most of the time.
pub(crate) fn gif(stills: &[Still], cancel: &Cancel) -> Result<Vec<u8>, TooMuch> {
    const SCALE: f32 = 1.5;
    let area = |still: &Still| still.canvas.width * still.canvas.height * SCALE * SCALE;
    if stills.iter().map(area).sum::<f32>() > MAX_PIXELS_IN_ALL_FRAMES {
        return Err(TooMuch::Pixels);
    }
    let frames = stills
        .iter()
        .take_while(|_| !cancel.is_interrupted())
        .map(|still| {
            Some((
                pixels(&still.canvas, SCALE, None, cancel)?,
                still.milliseconds,
            ))
        });
    encoded_gif(frames).ok_or(TooMuch::Pixels)
}

/// Returns `None` if there is no frame, or a frame is too large for the format.
fn encoded_gif(frames: impl Iterator<Item = Option<(RgbaImage, u32)>>) -> Option<Vec<u8>> {
    const QUANTIZER_SPEED: i32 = 10;
    let short = |number: u32| u16::try_from(number).ok();
    let mut frames = frames.peekable();
    let (width, height) = frames.peek()?.as_ref()?.0.dimensions();
    let mut encoder = gif::Encoder::new(Vec::new(), short(width)?, short(height)?, &[]).ok()?;
    encoder.set_repeat(gif::Repeat::Infinite).ok()?;
    let mut previous: Option<RgbaImage> = None;
    for frame in frames {
        let (image, milliseconds) = frame?;
        let [left, top, width, height] = match &previous {
            Some(old) if old.dimensions() == image.dimensions() => changed_area(old, &image),
            _ => [0, 0, image.width(), image.height()],
        };
        let mut area = image::imageops::crop_imm(&image, left, top, width, height).to_image();
        let frame = gif::Frame {
            left: short(left)?,
            top: short(top)?,
            delay: short(milliseconds / 10)?,
            dispose: gif::DisposalMethod::Keep,
            ..gif::Frame::from_rgba_speed(short(width)?, short(height)?, &mut area, QUANTIZER_SPEED)
        };
        encoder.write_frame(&frame).ok()?;
        previous = Some(image);
    }
    encoder.into_inner().ok()
}

#[cfg(test)]
mod tests {
    use image::codecs::gif::GifDecoder;
    use image::{AnimationDecoder, Rgba};

    use super::*;

    #[test]
    fn cropped_frames_decode_to_the_whole_pictures() {
        let with_dots = |dots: &[(u32, u32)]| {
            RgbaImage::from_fn(9, 7, |x, y| match dots.contains(&(x, y)) {
                true => Rgba([200, 30, 30, 255]),
                false => Rgba([255; 4]),
            })
        };
        let pictures = [
            &[(1, 1)][..],
            &[(4, 1), (2, 5)],
            &[(4, 1), (2, 5)],
            &[(8, 6)],
        ]
        .map(with_dots);
        assert_eq!(changed_area(&pictures[0], &pictures[1]), [1, 1, 4, 5]);
        let bytes =
            encoded_gif(pictures.iter().map(|picture| Some((picture.clone(), 100)))).unwrap();
        let frames = GifDecoder::new(std::io::Cursor::new(bytes))
            .unwrap()
            .into_frames();
        let decoded: Vec<_> = frames.map(|frame| frame.unwrap().into_buffer()).collect();
        assert_eq!(decoded, pictures);
    }
}
