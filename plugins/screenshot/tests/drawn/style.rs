//! Drawing a level in the style of some app.

use image::RgbImage;
use puzzlepipe_search::Rng;

pub type Colour = [f32; 3];

pub const PALETTE: [u32; 12] = [
    0xe03131, 0xf76707, 0xfcc419, 0x74b816, 0x2b8a3e, 0x15aabf, 0x1c7ed6, 0x364fc7, 0x9c36b5,
    0xf783ac, 0x8a5a2b, 0x868e96,
];
pub const HIDDEN: usize = 99;
pub const WHITE: usize = 98;

pub fn rgb(hex: u32) -> Colour {
    [16, 8, 0].map(|shift| (hex >> shift & 255) as f32)
}

pub fn mix(from: Colour, to: Colour, share: f32) -> Colour {
    [0, 1, 2].map(|part| from[part] + (to[part] - from[part]) * share)
}

#[derive(Debug)]
pub struct Style {
    /// At the top and at the bottom.
    pub background: [Colour; 2],
    pub has_pattern: bool,
    pub line: Colour,
    /// How strongly the outline and the glass stand out.
    pub line_cover: f32,
    pub glass_cover: f32,
    pub line_width: f32,
    pub is_open: bool,
    pub is_round: bool,
    pub is_liquid: bool,
    pub is_glossy: bool,
    pub has_shelf: bool,
    /// Each colour has an icon, and the first two have one paint.
    pub has_icons: bool,
    /// The pieces are stacked on posts, and there is no glass.
    pub has_pegs: bool,
    /// A tube's width, a place's height and the room above the top place, in pixels.
    pub width: f32,
    pub pitch: f32,
    pub headroom: f32,
    /// A ball's radius, as a share of a place's height.
    pub radius: f32,
    /// How many more places than usual each of the first tubes has.
    pub more_places: &'static [isize],
    pub spacing: f32,
}

impl Style {
    pub fn any(rng: &mut Rng) -> Self {
        let grounds = [
            [0x14161c, 0x14161c],
            [0x1b1446, 0x40205c],
            [0xf3efe6, 0xf3efe6],
            [0xbfe6ff, 0xfff1dc],
            [0x0b3d3a, 0x04142c],
        ];
        let background = grounds[rng.below(grounds.len())].map(rgb);
        let width = 40.0 + rng.below(22) as f32;
        let is_liquid = rng.below(2) == 0;
        Self {
            line: rgb(if background[0][1] > 128.0 {
                0x303844
            } else {
                0xf0f4ff
            }),
            background,
            has_pattern: rng.below(3) == 0,
            line_cover: [1.0, 0.6, 0.3][rng.below(3)],
            glass_cover: [0.0, 0.0, 0.08, 0.16][rng.below(4)],
            line_width: 1.5 + rng.below(3) as f32,
            is_open: rng.below(2) == 0,
            is_round: rng.below(4) > 0,
            is_liquid,
            is_glossy: rng.below(2) == 0,
            has_shelf: rng.below(6) == 0,
            has_icons: false,
            has_pegs: false,
            radius: 0.48,
            more_places: &[],
            width,
            pitch: width
                * if is_liquid {
                    0.65 + 0.1 * rng.below(5) as f32
                } else {
                    0.82
                },
            headroom: width * (0.25 + 0.15 * rng.below(4) as f32),
            spacing: width * (1.2 + 0.1 * rng.below(5) as f32),
        }
    }

    pub fn plain(is_liquid: bool) -> Self {
        Self {
            background: [rgb(0x14161c); 2],
            has_pattern: false,
            line: rgb(0xf0f4ff),
            line_cover: 1.0,
            glass_cover: 0.0,
            line_width: 2.0,
            is_open: false,
            is_round: true,
            is_liquid,
            is_glossy: false,
            has_shelf: false,
            has_icons: false,
            has_pegs: false,
            radius: 0.48,
            more_places: &[],
            width: 56.0,
            pitch: 46.0,
            headroom: 20.0,
            spacing: 80.0,
        }
    }

    /// A ball or a band at `x`, `y` from the middle of its place; `None` beside a ball.
    fn piece(&self, ball: usize, x: f32, y: f32) -> Option<Colour> {
        let radius = self.radius * self.pitch;
        if !self.is_liquid && x.hypot(y) > radius {
            return None;
        }
        if ball == HIDDEN {
            let (x, y) = (x / self.pitch, y / self.pitch);
            let is_hook = (0.07..0.15).contains(&x.hypot(y + 0.14)) && (x > 0.0 || y < -0.14);
            let is_stem =
                x.abs() < 0.04 && ((-0.05..0.1).contains(&y) || (0.18..0.26).contains(&y));
            return Some(rgb(if is_hook || is_stem {
                0xffffff
            } else {
                0x3c3f4a
            }));
        }
        let is_icon = match ball % 2 {
            0 => x.hypot(y) < 0.2 * self.pitch,
            _ => x.abs() < 0.04 * self.pitch && y.abs() < 0.2 * self.pitch,
        };
        if ball == WHITE && x.hypot(y) > radius - 1.5 {
            return Some(rgb(0x606060));
        } else if ball == WHITE || (self.has_icons && is_icon) {
            return Some(rgb(0xffffff));
        }
        let colour = rgb(PALETTE[if self.has_icons { ball.max(1) } else { ball }]);
        let (shade, is_highlight) = match self.is_liquid {
            true => (
                0.3 * (x / self.width + 0.5),
                (x / self.width + 0.28).abs() < 0.04,
            ),
            false => (
                0.35 * ((x + 0.3 * radius).hypot(y + 0.3 * radius) / radius).powi(2) / 1.5,
                (x + 0.35 * radius).hypot(y + 0.4 * radius) < 0.2 * radius,
            ),
        };
        Some(match (self.is_glossy, is_highlight) {
            (false, _) => colour,
            (true, true) => mix(colour, [255.0; 3], 0.7),
            (true, false) => mix(colour, [0.0; 3], shade),
        })
    }

    /// A post on a foot, with flat pieces around it.
    fn peg(&self, balls: &[usize], height: f32, x: f32, y: f32, behind: Colour) -> Colour {
        let up = (y - 0.45 * self.headroom) / self.pitch;
        let piece = balls
            .get(up as usize)
            .filter(|_| up >= 0.0 && x.abs() < 0.44 * self.width);
        let reach = self.width * if up < 0.0 { 0.5 } else { 0.12 };
        match piece {
            Some(&ball) => rgb(PALETTE[ball]),
            None if (0.0..height).contains(&y) && x.abs() < reach => self.line,
            None => behind,
        }
    }

    /// A tube at `x` from its middle and `y` up from its bottom.
    fn tube(&self, balls: &[usize], height: f32, x: f32, y: f32, behind: Colour) -> Colour {
        if self.has_pegs {
            return self.peg(balls, height, x, y, behind);
        }
        let corner = self.width * if self.is_round { 0.5 } else { 0.12 };
        let sideways = x.abs() - (self.width / 2.0 - corner);
        let depth = if y < corner && sideways > 0.0 {
            corner - sideways.hypot(corner - y)
        } else {
            (self.width / 2.0 - x.abs()).min(y)
        };
        if depth < 0.0 || y > height {
            return behind;
        } else if depth < self.line_width || (!self.is_open && y > height - self.line_width) {
            return mix(behind, self.line, self.line_cover);
        }
        let up = (y - self.line_width) / self.pitch;
        let piece = balls
            .get(up as usize)
            .and_then(|&ball| self.piece(ball, x, (0.5 - up.fract()) * self.pitch));
        piece.unwrap_or(mix(behind, self.line, self.glass_cover))
    }

    pub fn draw(&self, tubes: &[Vec<usize>], places: usize) -> RgbImage {
        let height = places as f32 * self.pitch + self.headroom;
        let rows: Vec<_> = tubes
            .chunks(tubes.len().div_ceil(tubes.len().div_ceil(7)))
            .collect();
        let size = (7.3 * self.spacing, 260.0 + rows.len() as f32 * 1.3 * height);
        let at = |x: f32, y: f32| {
            let mut colour = mix(self.background[0], self.background[1], y / size.1);
            if self.has_pattern && (x / 9.0).sin() * (y / 13.0).sin() > 0.6 {
                colour = mix(colour, self.line, 0.05);
            }
            if (40.0..90.0).contains(&y) && x % 110.0 > 45.0 {
                return rgb(0xffd21f);
            }
            for (row, number) in rows.iter().zip(1..) {
                let up = 120.0 + number as f32 * 1.3 * height - y;
                let along = (x - size.0 / 2.0) / self.spacing + row.len() as f32 / 2.0;
                if self.has_shelf && (-10.0..0.0).contains(&up) {
                    return rgb(0x9c6b3c);
                } else if let Some(balls) = row.get(along as usize).filter(|_| along >= 0.0) {
                    let more = self.more_places.get(along as usize).copied().unwrap_or(0);
                    colour = self.tube(
                        balls,
                        height + more as f32 * self.pitch,
                        (along.fract() - 0.5) * self.spacing,
                        up,
                        colour,
                    );
                }
            }
            colour
        };
        let smooth = |x: u32, y: u32| {
            let pair = |dx: f32| {
                mix(
                    at(x as f32 + dx, y as f32 + 0.25),
                    at(x as f32 + dx, y as f32 + 0.75),
                    0.5,
                )
            };
            mix(pair(0.25), pair(0.75), 0.5)
                .map(|part| part as u8)
                .into()
        };
        RgbImage::from_fn(size.0 as u32, size.1 as u32, smooth)
    }
}
