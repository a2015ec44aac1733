//! Colours, and how far apart they look.

use image::RgbImage;

pub(crate) type Rgb = [u8; 3];

/// A colour in CIE L*a*b*, where a distance of about 2 can just be seen.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Lab(pub [f32; 3]);

impl Lab {
    pub fn of(colour: Rgb) -> Self {
        let [red, green, blue] = colour.map(|part| match f32::from(part) / 255.0 {
            dark @ ..0.04045 => dark / 12.92,
            light => ((light + 0.055) / 1.055).powf(2.4),
        });
        let [x, y, z] = [
            0.4339 * red + 0.3762 * green + 0.1899 * blue,
            0.2126 * red + 0.7152 * green + 0.0722 * blue,
            0.0178 * red + 0.1095 * green + 0.8728 * blue,
        ]
        .map(|part| {
            if part > 0.008856 {
                part.cbrt()
            } else {
                7.787 * part + 16.0 / 116.0
            }
        });
        Self([116.0 * y - 16.0, 500.0 * (x - y), 200.0 * (y - z)])
    }

    pub fn distance(self, other: Self) -> f32 {
        (0..3)
            .map(|part| (self.0[part] - other.0[part]).powi(2))
            .sum::<f32>()
            .sqrt()
    }

    /// The colour's distance from grey.
    pub fn chroma(self) -> f32 {
        self.0[1].hypot(self.0[2])
    }

    pub fn mean(colours: impl Iterator<Item = Self> + Clone) -> Self {
        let count = colours.clone().count().max(1) as f32;
        Self(
            [0, 1, 2].map(|part| colours.clone().map(|colour| colour.0[part]).sum::<f32>() / count),
        )
    }
}

/// The largest difference in any of red, green and blue.
pub(crate) fn contrast(a: Rgb, b: Rgb) -> u8 {
    a[0].abs_diff(b[0])
        .max(a[1].abs_diff(b[1]))
        .max(a[2].abs_diff(b[2]))
}

/// The median of each channel, which a highlight or a mark does not shift.
pub(crate) fn median(colours: impl Iterator<Item = Rgb>) -> Rgb {
    let mut colours: Vec<Rgb> = colours.collect();
    let middle = colours.len() / 2;
    if colours.is_empty() {
        return [0; 3];
    }
    [0, 1, 2].map(|part| {
        colours
            .select_nth_unstable_by_key(middle, |colour| colour[part])
            .1[part]
    })
}

/// The pixel that is nearest to a point.
pub(crate) fn pixel(picture: &RgbImage, x: f32, y: f32) -> Rgb {
    picture
        .get_pixel(
            (x as u32).min(picture.width() - 1),
            (y as u32).min(picture.height() - 1),
        )
        .0
}

/// `count` values, evenly spread from `first` to `last`.
pub(crate) fn spread(first: f32, last: f32, count: usize) -> impl Iterator<Item = f32> + Clone {
    (0..count).map(move |step| first + (last - first) * step as f32 / (count.max(2) - 1) as f32)
}
