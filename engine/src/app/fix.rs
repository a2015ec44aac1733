//! Mending the solutions and pars of the page's files.

use puzzlepipe_api::text::PathText;
use puzzlepipe_api::{Mend, Pack};
use puzzlepipe_stages::{Reader, Solve};
use serde::Deserialize;
use serde_json::json;

use super::input::Upload;
use super::results::Known;
use super::{Desk, Refusal};
use crate::fix::{Goals, Mended, format_of};

#[derive(Deserialize)]
pub(super) struct Question {
    #[serde(flatten)]
    known: Known,
    #[serde(flatten)]
    goals: Goals,
}

impl Question {
    pub fn answer(self, desk: Desk) -> Result<String, Refusal> {
        let goals = self.goals;
        let (opened, mut run) = self.known.checked(desk)?;
        let context = opened.context();
        let format_of = |pack: &Pack| format_of(pack, desk.registry);
        Solve::default().run_where(&mut run, context, |pack, level| {
            level.outcome.is_none()
                && format_of(pack).is_some_and(|format| goals.need_search(level, format))
        })?;
        let mut files = Vec::new();
        let mut log = Vec::new();
        for (pack, format) in run
            .packs
            .iter()
            .filter_map(|pack| Some((pack, format_of(pack)?)))
        {
            let path = pack.source.path();
            let mends: Vec<Mend> = pack
                .levels
                .iter()
                .map(|level| goals.mend(level, format))
                .collect();
            let reader = Reader {
                format: Some(format.info().name),
                ..opened.parse.reader(context)
            };
            match Mended::new(pack, &mends, format, &reader) {
                Ok(Some(mended)) => {
                    files.push(Upload::new(path, &mended.bytes));
                    log.extend(mended.log);
                }
                Ok(None) => {}
                Err(cause) => log.push(format!("{} was not mended: {cause}.", path.shown())),
            }
        }
        if context.host.is_cancelled() {
            log.push("The time ran out before every level was searched. Solve the packs, and fix them again.".to_owned());
        }
        Ok(json!({"files": files, "log": log}).to_string())
    }
}
