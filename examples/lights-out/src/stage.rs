//! A stage for any game, with a code of its own.

use puzzlepipe::api::{Code, Context, Run, RunError, Severity, Stage, StageInfo};

pub static UNTITLED: Code = Code {
    name: "untitled",
    severity: Severity::Warning,
    summary: "A level has no title",
    explanation: "Menus show an empty line for it.",
    help: "Give it a title.",
};

/// Reports levels without a title.
#[derive(serde::Deserialize, schemars::JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct NeedTitles {}

impl Stage for NeedTitles {
    const INFO: &'static StageInfo =
        &StageInfo::new("need-titles", "Report levels without a title");

    fn run(&self, run: &mut Run, _: Context) -> Result<(), RunError> {
        for level in run
            .packs
            .iter_mut()
            .flat_map(|pack| &mut pack.levels)
            .filter(|level| level.title.is_none())
        {
            level.report(UNTITLED.says("the level has no title"));
        }
        Ok(())
    }
}
