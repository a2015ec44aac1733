//! Putting positions together: a contact sheet, a strip of steps, the frames of an animation.

use puzzlepipe_api::text::count;
use puzzlepipe_api::{Level, Pack, Picture, Puzzle, Rgb, Shape};

use crate::board;
use crate::canvas::{Canvas, Rect};
use crate::scene::Scene;

const PAPER: Rgb = Rgb(0xf6, 0xf5, 0xf1);
const INK: Rgb = Rgb(0x1d, 0x20, 0x25);
const QUIET: Rgb = Rgb(0x5c, 0x63, 0x6e);

const GAP: f32 = 16.0;
const CAPTION: f32 = 22.0;
const HEADING: f32 = 34.0;
const MIN_CARD_WIDTH: f32 = 150.0;

/// The most positions in one picture.
const MAX_POSITIONS: usize = 600;

#[derive(Debug, thiserror::Error)]
pub(crate) enum TooMuch {
    #[error(
        "a picture has room for {MAX_POSITIONS} positions; choose levels with `--level`, or split with `--max-levels`"
    )]
    Positions,
    #[error("the picture would be too large in pixels; choose fewer levels, or write `svg`")]
    Pixels,
}

fn title(level: &Level, pack: &Pack) -> String {
    let title = level.title.as_deref().unwrap_or_default();
    match pack.levels.len() {
        1 if !title.is_empty() => title.to_owned(),
        1 => pack.name().into_owned(),
        _ => format!("{}  {title}", level.rank),
    }
}

/// A position above its caption, and a remark at the caption's right.
fn card(puzzle: &Puzzle, picture: Picture, caption: &str, remark: &str) -> Canvas {
    // An arrow shows a move on a board of tiles, so that needs no coordinates. Clues and the
    // numbers of tubes stay.
    let mut scene = Scene::new(picture, puzzle.shape());
    if puzzle.game().has_par && scene.shape == Shape::Tiles {
        scene = scene.without_labels();
    }
    let board = board::paint(&scene);
    let mut card = Canvas::new(board.width.max(MIN_CARD_WIDTH), board.height + CAPTION);
    let remark_width = crate::canvas::text_width(remark, 11.0);
    card.write_line(
        Rect::new(
            1.0,
            board.height + 3.0,
            card.width - remark_width - 10.0,
            13.0,
        ),
        caption,
        INK,
    );
    if !remark.is_empty() {
        let right = card.width - remark_width - 2.0;
        card.write_line(
            Rect::new(right, board.height + 5.0, remark_width + 1.0, 11.0),
            remark,
            QUIET,
        );
    }
    let left = (card.width - board.width) / 2.0;
    card.place(board, left, 0.0);
    card
}

fn start_card(level: &Level, pack: &Pack) -> Option<Canvas> {
    let puzzle = level.puzzle.as_ref()?;
    let par = level.effective_par().map(|par| format!("par {par}"));
    Some(card(
        puzzle,
        puzzle.draw(None),
        &title(level, pack),
        &par.unwrap_or_default(),
    ))
}

/// A card for each position of the level's solution, or for its start if it has none.
fn step_cards<'a>(level: &'a Level) -> impl Iterator<Item = Canvas> + 'a {
    level.puzzle.iter().flat_map(|puzzle| {
        let solution = level
            .solution
            .as_deref()
            .filter(|_| puzzle.game().has_par)
            .unwrap_or_default();
        let moves = puzzle.split_moves(solution);
        puzzle
            .frames(solution, 0)
            .enumerate()
            .map(move |(played, frame)| {
                let (caption, remark) = match (moves.get(played), frame.fault) {
                    (Some(step), None) => {
                        (format!("Move {} of {}", played + 1, moves.len()), &**step)
                    }
                    (Some(step), Some(_)) => (format!("Move {} is illegal", played + 1), &**step),
                    (None, None) => ("Solved".to_owned(), ""),
                    (None, Some(_)) if played == 0 => ("No solution to show".to_owned(), ""),
                    (None, Some(_)) => ("Not solved".to_owned(), ""),
                };
                card(puzzle, frame.picture, &caption, remark)
            })
    })
}

fn at_most(cards: impl Iterator<Item = Canvas>) -> Result<Vec<Canvas>, TooMuch> {
    let cards: Vec<Canvas> = cards.take(MAX_POSITIONS + 1).collect();
    if cards.len() > MAX_POSITIONS {
        Err(TooMuch::Positions)
    } else {
        Ok(cards)
    }
}

/// Cards in rows, below a heading if there is one.
fn grid(cards: Vec<Canvas>, heading: Option<&str>) -> Canvas {
    let pitch = cards.iter().map(|card| card.width).fold(0.0, f32::max) + GAP;
    let tallest = cards.iter().map(|card| card.height).fold(1.0, f32::max);
    // About as wide as a page, unless it would then be far taller than wide.
    let squarish = (cards.len() as f32 * tallest / pitch).sqrt();
    let columns = ((1200.0 / pitch).max(squarish) as usize).clamp(1, cards.len().max(1));
    let mut canvas = Canvas::new(columns as f32 * pitch - GAP, 0.0);
    if let Some(heading) = heading {
        canvas.write_line(Rect::new(0.0, 0.0, canvas.width, 18.0), heading, INK);
        canvas.height = HEADING;
    }
    let mut cards = cards.into_iter().peekable();
    while cards.peek().is_some() {
        let row: Vec<Canvas> = cards.by_ref().take(columns).collect();
        canvas.height += row.iter().map(|card| card.height).fold(0.0, f32::max);
        for (column, card) in row.into_iter().enumerate() {
            let top = canvas.height - card.height;
            canvas.place(card, column as f32 * pitch, top);
        }
        canvas.height += GAP / 2.0;
    }
    canvas
}

/// Canvases one below the other, on paper of at least this size.
fn page(parts: Vec<Canvas>, (width, height): (f32, f32)) -> Canvas {
    let width = parts.iter().map(|part| part.width).fold(width, f32::max);
    let height = parts
        .iter()
        .map(|part| part.height)
        .sum::<f32>()
        .max(height);
    let mut page = Canvas::new((width + 2.0 * GAP).ceil(), (height + GAP).ceil());
    page.fill(Rect::new(0.0, 0.0, page.width, page.height), 0.0, PAPER);
    let mut top = GAP;
    for part in parts {
        let height = part.height;
        page.place(part, GAP, top);
        top += height;
    }
    page
}

/// A contact sheet with the start of each level.
pub(crate) fn sheet(pack: &Pack) -> Result<Canvas, TooMuch> {
    let cards = at_most(
        pack.levels
            .iter()
            .filter_map(|level| start_card(level, pack)),
    )?;
    let author = pack
        .metadata
        .author
        .as_ref()
        .map(|author| format!(", by {author}"));
    let heading = format!(
        "{}: {}{}",
        pack.name(),
        count(cards.len(), "level"),
        author.unwrap_or_default()
    );
    let heading = (cards.len() != 1).then_some(&*heading);
    Ok(page(vec![grid(cards, heading)], (0.0, 0.0)))
}

/// The cards of each level's solution, with its title.
fn solutions(pack: &Pack) -> Result<Vec<(String, Vec<Canvas>)>, TooMuch> {
    let mut solutions = Vec::new();
    let mut positions = 0;
    for level in &pack.levels {
        let cards = at_most(step_cards(level))?;
        positions += cards.len();
        if positions > MAX_POSITIONS {
            return Err(TooMuch::Positions);
        }
        solutions.push((title(level, pack), cards));
    }
    Ok(solutions)
}

/// A strip with every position of each level's solution.
pub(crate) fn strip(pack: &Pack) -> Result<Canvas, TooMuch> {
    let parts = solutions(pack)?
        .into_iter()
        .map(|(title, cards)| grid(cards, Some(&title)));
    Ok(page(parts.collect(), (0.0, 0.0)))
}

/// One picture of an animation.
pub(crate) struct Still {
    pub canvas: Canvas,
    pub milliseconds: u32,
}

/// The positions of each level's solution as frames of one size.
pub(crate) fn animation(pack: &Pack) -> Result<Vec<Still>, TooMuch> {
    let mut stills = Vec::new();
    for (title, cards) in solutions(pack)? {
        let last = cards.len().saturating_sub(1);
        for (played, card) in cards.into_iter().enumerate() {
            let milliseconds = if played == 0 || played == last {
                1600
            } else {
                800
            };
            stills.push(Still {
                canvas: grid(vec![card], Some(&title)),
                milliseconds,
            });
        }
    }
    let largest = |size: fn(&Canvas) -> f32| {
        stills
            .iter()
            .map(|still| size(&still.canvas))
            .fold(0.0, f32::max)
    };
    let size = (
        largest(|canvas| canvas.width),
        largest(|canvas| canvas.height),
    );
    let on_paper = |still: Still| Still {
        canvas: page(vec![still.canvas], size),
        ..still
    };
    Ok(stills.into_iter().map(on_paper).collect())
}
