//! Lights Out in a game's own JSON, YAML or source code, where a puzzle is a list of nine 0s and 1s.

use puzzlepipe::api::{Diagnostic, EditError, Field, FormatInfo, Level, Puzzle};
use puzzlepipe::document::layout::{DocumentFormat, LevelPaths, Members};
use puzzlepipe::document::{Fit, Keys, Layout, Node, Paths, Record, Shape, Site};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::game::Lights;

pub const DOCUMENTS: DocumentFormat<LightsLayout> = DocumentFormat::new(&FormatInfo {
    name: "lights-json",
    about: "Lights Out, in JSON, YAML or source code",
    extensions: &[],
    game: Some("lights-out"),
    holds: &[Field::Title, Field::Solution, Field::Par, Field::LevelExtra],
});

#[derive(Clone, Default, Serialize, Deserialize, JsonSchema)]
pub struct LightsLayout {
    /// From a level, its nine lights.
    lights: Option<Paths>,
    #[serde(flatten)]
    paths: LevelPaths,
}

fn lights_in(list: &Node) -> Option<Lights> {
    let is_on = |light: Node| light.as_number().filter(|&n| n <= 1).map(|n| n == 1);
    let lights: Vec<bool> = list.children().take(10).map(is_on).collect::<Option<_>>()?;
    lights.try_into().ok().map(Lights)
}

impl Layout for LightsLayout {
    fn paths(&self) -> &LevelPaths {
        &self.paths
    }

    fn puzzle(&self) -> Option<&Paths> {
        self.lights.as_ref()
    }

    fn at(&self, site: &Site) -> Self {
        Self {
            lights: Some(site.puzzle.clone()),
            paths: self.paths.at(site),
        }
    }

    fn shapes(&self, node: &Node, _: Keys) -> Vec<Shape> {
        Vec::from_iter(lights_in(node).map(|_| Shape::whole(Fit::Valid)))
    }

    fn read(&self, record: &Record, level: &mut Level) -> Result<(), Diagnostic> {
        let list = record.require(self.puzzle(), "lights")?;
        let lights = lights_in(&list).ok_or_else(|| list.error("expected nine 0s and 1s"))?;
        level.puzzle = Some(Puzzle::new(lights));
        Ok(())
    }

    fn edit(
        &self,
        record: &Record,
        puzzle: &Puzzle,
        members: &mut Members,
    ) -> Result<(), EditError> {
        let list = record.require(self.puzzle(), "lights").ok();
        let (list, Lights(lights)) = list
            .zip(puzzle.get())
            .ok_or_else(|| EditError::no_place("these lights"))?;
        for (old, &is_on) in list.children().zip(lights) {
            members.replace(&old, u8::from(is_on).to_string());
        }
        Ok(())
    }
}
