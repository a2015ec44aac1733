//! Pictures that are drawn here in many styles, with their truth known.

mod style;

use std::io::Cursor;

use image::codecs::jpeg::JpegEncoder;
use image::{ImageFormat, RgbImage, imageops};
use puzzlepipe_screenshot::{Content, DecodeError, Doubt, Seen, decode, read};
use puzzlepipe_search::Rng;

use style::*;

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
        background: [rgb(0xffffff); 2],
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
