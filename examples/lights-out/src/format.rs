//! One level a line: `lights *../.../..* 159 Title`, with `-` for no solution.

use std::fmt::Write;

use puzzlepipe::api::{
    Field, Format, FormatInfo, Level, Output, Pack, Puzzle, ReadOptions, Registry, Source, codes,
    text,
};

use crate::game::Lights;

pub struct Lines;

fn lights(grid: &str) -> Option<Lights> {
    let lights = grid
        .chars()
        .filter(|&c| c != '/')
        .map(|c| ".*".find(c).map(|at| at == 1));
    lights
        .collect::<Option<Vec<_>>>()?
        .try_into()
        .ok()
        .map(Lights)
}

impl Format for Lines {
    fn info(&self) -> &'static FormatInfo {
        &FormatInfo {
            name: "lights",
            about: "Lights Out, one level a line",
            extensions: &["lights"],
            game: Some("lights-out"),
            holds: &[Field::Title, Field::Solution],
        }
    }

    fn sniff(&self, source: &Source) -> u8 {
        if source.text().starts_with("lights ") {
            100
        } else {
            0
        }
    }

    fn read(&self, source: &Source, _: &ReadOptions, _: &Registry, pack: &mut Pack) {
        for line in text::lines(source.text()).filter(|line| !line.is_empty()) {
            let mut words = line.splitn(4, ' ').skip(1);
            let mut level = Level::default();
            level.spans.level = Some(source.span(line));
            match (words.next().and_then(lights), words.next()) {
                (Some(lights), Some(solution)) => {
                    level.puzzle = Some(Puzzle::new(lights));
                    level.solution = (solution != "-").then(|| solution.to_owned());
                    level.spans.solution = Some(source.span(solution));
                    level.title = words.next().map(String::from);
                }
                _ => level.reject(codes::SYNTAX.says("expected `lights GRID SOLUTION TITLE`")),
            }
            pack.push(level);
        }
    }

    fn write(&self, pack: &Pack, out: &mut Output) {
        for level in &pack.levels {
            let Some(Lights(lights)) = level.puzzle.as_ref().and_then(Puzzle::get) else {
                continue;
            };
            let row = |lights: &[bool]| {
                lights
                    .iter()
                    .map(|&is_on| if is_on { '*' } else { '.' })
                    .collect::<String>()
            };
            let grid = lights.chunks(3).map(row).collect::<Vec<_>>().join("/");
            let title = out.field(
                Some(level),
                "title",
                level.title.as_deref().unwrap_or_default(),
                &[],
            );
            let line = format!(
                "lights {grid} {} {title}",
                level.solution.as_deref().unwrap_or("-")
            );
            _ = writeln!(out.text, "{}", line.trim_end());
        }
    }
}
