//! Decoding a picture, and scaling it down to a working size.

use std::io::Cursor;

use image::{DynamicImage, ImageDecoder, ImageFormat, ImageReader, RgbImage, imageops};

const MAX_PIXELS: u64 = 40_000_000;

/// A larger picture is scaled down to this. A tube is then still some 50 pixels wide.
const WORKING_PIXELS: f64 = 1_000_000.0;

/// Why a picture can't be decoded.
#[derive(Debug, thiserror::Error)]
pub enum DecodeError {
    /// The picture's header gives this width and height.
    #[error("the picture has {0} × {1} pixels, which is more than the limit of 40 million")]
    TooLarge(u32, u32),
    /// The picture is damaged, or in an unsupported format.
    #[error("the picture can't be read: {0}")]
    Damaged(#[from] image::ImageError),
}

/// Whether `bytes` begin as a PNG, a JPEG or a WebP does.
pub fn is_picture(bytes: &[u8]) -> bool {
    matches!(
        image::guess_format(bytes),
        Ok(ImageFormat::Png | ImageFormat::Jpeg | ImageFormat::WebP)
    )
}

/// Decodes a picture, turns it upright, and scales it down if it is larger than needed.
pub fn decode(bytes: &[u8]) -> Result<RgbImage, DecodeError> {
    let mut decoder =
        ImageReader::with_format(Cursor::new(bytes), image::guess_format(bytes)?).into_decoder()?;
    let (width, height) = decoder.dimensions();
    let pixels = u64::from(width) * u64::from(height);
    if pixels > MAX_PIXELS {
        return Err(DecodeError::TooLarge(width, height));
    }
    let orientation = decoder.orientation()?;
    let mut picture = DynamicImage::from_decoder(decoder)?.into_rgb8();
    let scale = (WORKING_PIXELS / pixels as f64).sqrt();
    if scale < 0.9 {
        let [width, height] = [width, height].map(|side| (f64::from(side) * scale).ceil() as u32);
        picture = imageops::thumbnail(&picture, width, height);
    }
    let mut picture = DynamicImage::from(picture);
    picture.apply_orientation(orientation);
    Ok(picture.into_rgb8())
}
