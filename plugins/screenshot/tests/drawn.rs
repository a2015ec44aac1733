//! Pictures that are drawn here in many styles, with their truth known.

use std::io::Cursor;

use image::codecs::jpeg::JpegEncoder;
use image::{ImageFormat, RgbImage, imageops};
use puzzlepipe_screenshot::{Content, DecodeError, Doubt, Seen, decode, read};
use puzzlepipe_search::Rng;

type Colour = [f32; 3];

const PALETTE: [u32; 12] = [
    0xe03131, 0xf76707, 0xfcc419, 0x74b816, 0x2b8a3e, 0x15aabf, 0x1c7ed6, 0x364fc7, 0x9c36b5,
    0xf783ac, 0x8a5a2b, 0x868e96,
];
const HIDDEN: usize = 99;
const WHITE: usize = 98;

fn rgb(hex: u32) -> Colour {
    [16, 8, 0].map(|shift| (hex >> shift & 255) as f32)
}

fn mix(from: Colour, to: Colour, share: f32) -> Colour {
    [0, 1, 2].map(|part| from[part] + (to[part] - from[part]) * share)
}

#[derive(Debug)]
struct Style {
    /// At the top and at the bottom.
    ground: [Colour; 2],
    has_pattern: bool,
    line: Colour,
    /// How strongly the outline and the glass stand out.
    line_cover: f32,
    glass_cover: f32,
    line_width: f32,
    is_open: bool,
    is_round: bool,
    is_liquid: bool,
    is_glossy: bool,
    has_shelf: bool,
    /// Each colour has an icon, and the first two have one paint.
    has_icons: bool,
    /// The pieces are stacked on posts, and there is no glass.
    has_pegs: bool,
    /// A tube's width, a place's height and the room above the top place, in pixels.
    width: f32,
    pitch: f32,
    headroom: f32,
    /// A ball's radius, as a share of a place's height.
    radius: f32,
    /// How many more places than usual each of the first tubes has.
    more_places: &'static [isize],
    spacing: f32,
}

impl Style {
    fn any(rng: &mut Rng) -> Self {
        let grounds = [
            [0x14161c, 0x14161c],
            [0x1b1446, 0x40205c],
            [0xf3efe6, 0xf3efe6],
            [0xbfe6ff, 0xfff1dc],
            [0x0b3d3a, 0x04142c],
        ];
        let ground = grounds[rng.below(grounds.len())].map(rgb);
        let width = 40.0 + rng.below(22) as f32;
        let is_liquid = rng.below(2) == 0;
        Self {
            line: rgb(if ground[0][1] > 128.0 {
                0x303844
            } else {
                0xf0f4ff
            }),
            ground,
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

    fn plain(is_liquid: bool) -> Self {
        Self {
            ground: [rgb(0x14161c); 2],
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

    fn draw(&self, tubes: &[Vec<usize>], places: usize) -> RgbImage {
        let height = places as f32 * self.pitch + self.headroom;
        let rows: Vec<_> = tubes
            .chunks(tubes.len().div_ceil(tubes.len().div_ceil(7)))
            .collect();
        let size = (7.3 * self.spacing, 260.0 + rows.len() as f32 * 1.3 * height);
        let at = |x: f32, y: f32| {
            let mut colour = mix(self.ground[0], self.ground[1], y / size.1);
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

/// Fresh, partly played or with hidden balls; and its height.
fn puzzle(rng: &mut Rng) -> (Vec<Vec<usize>>, usize) {
    let height = [3, 4, 4, 4, 5, 6][rng.below(6)];
    let mut colours: Vec<usize> = (0..PALETTE.len()).collect();
    rng.shuffle(&mut colours);
    colours.truncate(3 + rng.below(10));
    let mut balls = colours.repeat(height);
    rng.shuffle(&mut balls);
    let mut tubes: Vec<Vec<usize>> = balls.chunks(height).map(<[_]>::to_vec).collect();
    tubes.resize(colours.len() + 2, Vec::new());
    for _ in 0..[0, 0, 12][rng.below(3)] {
        let (from, to) = (rng.below(tubes.len()), colours.len() + rng.below(2));
        if tubes[to].len() < height {
            let ball = tubes[from].pop();
            tubes[to].extend(ball);
        }
    }
    if rng.below(4) == 0 {
        tubes
            .iter_mut()
            .flat_map(|tube| tube.iter_mut().rev().skip(1))
            .for_each(|ball| *ball = HIDDEN);
    }
    (tubes, height)
}

/// Saves a picture as a phone or a chat might, and reads that.
fn seen(picture: &RgbImage, rng: &mut Rng) -> Seen {
    let scale = [1.0, 1.0, 0.75, 1.6][rng.below(4)];
    let [width, height] =
        [picture.width(), picture.height()].map(|side| (side as f32 * scale) as u32);
    let picture = imageops::resize(picture, width, height, imageops::FilterType::Triangle);
    let mut bytes = Cursor::new(Vec::new());
    match rng.below(4) {
        0 => picture.write_to(&mut bytes, ImageFormat::Png).unwrap(),
        1 => picture.write_to(&mut bytes, ImageFormat::WebP).unwrap(),
        _ => JpegEncoder::new_with_quality(&mut bytes, 55 + rng.below(35) as u8)
            .encode_image(&picture)
            .unwrap(),
    }
    read(&decode(bytes.get_ref()).unwrap())
}

/// The tubes as a reading has them.
fn numbered(tubes: &[Vec<usize>], height: usize) -> Vec<Vec<Content>> {
    let mut met = Vec::new();
    let mut content = |ball: Option<&usize>| match ball {
        None => Content::Free,
        Some(&HIDDEN) => Content::Hidden,
        Some(&colour) => {
            met.extend((!met.contains(&colour)).then_some(colour));
            Content::Colour(met.iter().position(|&known| known == colour).unwrap())
        }
    };
    tubes
        .iter()
        .map(|tube| (0..height).map(|place| content(tube.get(place))).collect())
        .collect()
}

fn contents(seen: &Seen) -> Vec<Vec<Content>> {
    seen.reading
        .tubes
        .iter()
        .map(|tube| tube.places.iter().map(|place| place.1).collect())
        .collect()
}

/// `PICTURES=500` tries more.
#[test]
fn most_styles_are_read_and_none_is_misread() {
    let pictures: u64 = std::env::var("PICTURES").map_or(60, |count| count.parse().unwrap());
    let mut refused = Vec::new();
    let mut misread = Vec::new();
    for stream in 0..pictures {
        let mut rng = Rng::new(1, stream);
        let style = Style::any(&mut rng);
        let (tubes, height) = puzzle(&mut rng);
        let picture = style.draw(&tubes, height);
        let seen = seen(&picture, &mut rng);
        if let Some(doubt) = seen.doubt {
            refused.push(format!("{stream}: {doubt}"));
        } else if contents(&seen) != numbered(&tubes, height)
            || seen.reading.is_liquid != style.is_liquid
        {
            misread.push(format!(
                "{stream}: {} of {}x{height} as {:?}",
                style.is_liquid,
                tubes.len(),
                seen.reading.rows
            ));
        }
    }
    println!("{} of {pictures} refused: {refused:#?}", refused.len());
    assert!(misread.is_empty(), "{misread:#?}");
    assert!(refused.len() as u64 <= pictures / 6);
}

#[test]
fn a_ball_of_no_known_colour_and_a_covered_tube_are_refused() {
    let mut rng = Rng::new(2, 0);
    let style = Style::any(&mut rng);
    let mut tubes = vec![
        vec![0, 2, 6, 0],
        vec![2, 6, 0, 2],
        vec![6, 0, 2, 6],
        vec![],
        vec![],
    ];
    let mut covered = style.draw(&tubes, 4);
    let last = read(&covered).reading.tubes[4].area;
    let advert = RgbImage::from_pixel(200, 30, [200, 40, 90].into());
    imageops::overlay(
        &mut covered,
        &advert,
        last.left as i64 - 3,
        (last.top + last.height) as i64 - 15,
    );
    assert!(matches!(read(&covered).doubt, Some(Doubt::Stray(_))));
    tubes[1][1] = 9;
    assert_eq!(read(&style.draw(&tubes, 4)).doubt, Some(Doubt::Colour(2)));
}

/// These colours and a green, and two empty tubes.
fn small_puzzle([a, b, c]: [usize; 3]) -> Vec<Vec<usize>> {
    vec![
        vec![a, b, a, a],
        vec![b, b, 4, c],
        vec![c, a, b, c],
        vec![4, c, 4, 4],
        vec![],
        vec![],
    ]
}

#[test]
fn icons_pale_glass_white_balls_and_pegs_are_read() {
    let on_white = Style {
        ground: [rgb(0xffffff); 2],
        line: rgb(0x303844),
        ..Style::plain(false)
    };
    for (style, colours) in [
        (
            Style {
                has_icons: true,
                ..Style::plain(true)
            },
            [0, 1, 6],
        ),
        (
            Style {
                glass_cover: 0.55,
                headroom: 4.0,
                ..Style::plain(true)
            },
            [0, 2, 6],
        ),
        (
            Style {
                line_cover: 0.07,
                ..Style::plain(true)
            },
            [0, 2, 6],
        ),
        (on_white, [0, 6, WHITE]),
        (
            Style {
                has_pegs: true,
                pitch: 20.0,
                headroom: 30.0,
                ..Style::plain(true)
            },
            [0, 2, 6],
        ),
    ] {
        let tubes = small_puzzle(colours);
        let seen = read(&style.draw(&tubes, 4));
        assert_eq!(
            (seen.doubt, contents(&seen)),
            (None, numbered(&tubes, 4)),
            "{style:?}"
        );
        assert_eq!(seen.reading.has_pegs, style.has_pegs);
    }
}

#[test]
fn colours_that_plainly_differ_are_not_joined_to_fit_the_counts() {
    let tubes = [
        vec![0, 1, 6, 7],
        vec![1, 7, 0, 6],
        vec![3, 4, 4, 3],
        vec![],
        vec![],
    ];
    assert!(matches!(
        read(&Style::plain(true).draw(&tubes, 4)).doubt,
        Some(Doubt::Colour(_))
    ));
}

#[test]
fn a_picture_that_is_cut_or_covered_is_never_misread() {
    let (mut refused, mut all) = (0, 0);
    for stream in 0..40 {
        let mut rng = Rng::new(4, stream);
        let (tubes, height) = puzzle(&mut rng);
        let whole = Style::any(&mut rng).draw(&tubes, height);
        let (width, rows) = whole.dimensions();
        let [x, y] = [width, rows].map(|side| side / 4 + rng.below(side as usize / 2) as u32);
        let mut covered = whole.clone();
        imageops::overlay(
            &mut covered,
            &RgbImage::from_pixel(width / 3, 90, [200, 40, 190].into()),
            x.into(),
            y.into(),
        );
        let part =
            |left, top, width, rows| imageops::crop_imm(&whole, left, top, width, rows).to_image();
        for picture in [
            part(0, 0, x + width / 5, rows),
            part(x / 2, 0, width - x / 2, rows),
            part(0, y, width, rows - y),
            covered,
        ] {
            let seen = read(&picture);
            assert!(
                seen.doubt.is_some() || contents(&seen) == numbered(&tubes, height),
                "{stream}, {:?} of {:?}: {:?} in place of {tubes:?}",
                picture.dimensions(),
                (width, rows),
                contents(&seen)
            );
            refused += usize::from(seen.doubt.is_some());
            all += 1;
        }
    }
    assert!((all / 2..all).contains(&refused), "{refused}");
}

#[test]
fn a_colour_may_fill_two_tubes() {
    let tubes = [
        vec![0, 2, 6, 0],
        vec![2, 0, 0, 2],
        vec![6, 0, 2, 6],
        vec![0, 6, 0, 0],
        vec![],
    ];
    let seen = read(&Style::any(&mut Rng::new(2, 0)).draw(&tubes, 4));
    assert_eq!((seen.doubt, contents(&seen)), (None, numbered(&tubes, 4)));
}

#[test]
fn other_pictures_have_no_tubes() {
    let mut rng = Rng::new(3, 0);
    let noise = RgbImage::from_fn(300, 300, |_, _| [rng.below(256) as u8; 3].into());
    let sky = RgbImage::from_fn(300, 200, |x, y| [x as u8 / 2, y as u8, 200].into());
    // Cards with coloured joints between them.
    let board = RgbImage::from_fn(480, 480, |x, y| match (x % 80, y % 80) {
        (..50, ..50) => [24, 128, 96].into(),
        (18..32, 52..78) => rgb(PALETTE[x as usize / 80 * 2])
            .map(|part| part as u8)
            .into(),
        _ => [40, 190, 130].into(),
    });
    for picture in [
        noise,
        sky,
        board,
        RgbImage::new(1, 1),
        RgbImage::new(2, 4000),
    ] {
        assert_eq!(read(&picture).doubt, Some(Doubt::NoTubes));
    }
}

#[test]
fn a_huge_picture_is_refused_from_its_header() {
    let mut bytes = Vec::new();
    JpegEncoder::new(&mut bytes)
        .encode_image(&RgbImage::new(8, 8))
        .unwrap();
    let frame = bytes
        .windows(2)
        .position(|mark| mark == [0xff, 0xc0])
        .unwrap();
    bytes[frame + 5..frame + 9].copy_from_slice(&[0x27, 0x10, 0x27, 0x10]);
    assert!(matches!(
        decode(&bytes),
        Err(DecodeError::TooLarge(10_000, 10_000))
    ));
    assert!(matches!(decode(&bytes[..20]), Err(DecodeError::Damaged(_))));
}

#[test]
fn tubes_of_several_heights_are_read_unless_only_an_empty_one_is_odd() {
    let tubes = [
        vec![0, 1, 2],
        vec![1, 2, 3, 0, 3],
        vec![2, 3, 0, 1],
        vec![3, 0, 1, 2],
        vec![],
        vec![],
    ];
    let style = Style {
        more_places: &[-1, 1],
        ..Style::plain(true)
    };
    let seen = read(&style.draw(&tubes, 4));
    let wanted: Vec<_> = numbered(&tubes, 5)
        .into_iter()
        .zip([3, 5, 4, 4, 4, 4])
        .map(|(tube, height)| tube[..height].to_vec())
        .collect();
    assert_eq!((seen.doubt, contents(&seen)), (None, wanted));

    let style = Style {
        more_places: &[0, 0, 0, 0, -2],
        ..Style::plain(true)
    };
    let tubes = [
        vec![0, 1, 2, 0],
        vec![1, 2, 0, 1],
        vec![2, 0, 1, 2],
        vec![],
        vec![],
    ];
    assert!(matches!(
        read(&style.draw(&tubes, 4)).doubt,
        Some(Doubt::Stray(_))
    ));
}

#[test]
fn the_gaps_between_balls_are_no_places() {
    let tubes = [
        vec![0, 1, 2, 0],
        vec![1, 2, 0, 1],
        vec![2, 0, 1, 2],
        vec![],
        vec![],
    ];
    for (pitch, radius) in [(60.0, 0.38), (70.0, 0.33), (80.0, 0.29), (92.0, 0.25)] {
        let seen = read(
            &Style {
                pitch,
                radius,
                ..Style::plain(false)
            }
            .draw(&tubes, 4),
        );
        assert_eq!(
            (seen.doubt, contents(&seen)),
            (None, numbered(&tubes, 4)),
            "{pitch}"
        );
    }
}
