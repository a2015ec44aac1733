//! The `require` stage.

use puzzlepipe_api::text::{list, printable, quoted};
use puzzlepipe_api::{
    Context, Diagnostic, Level, Need, OptionError, Pack, Product, Run, RunError, Severity, Stage,
    StageInfo, Status, codes,
};
use puzzlepipe_jinja::{Expression, Seen, is_true};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::assignments::needs_of;
use crate::curate::{not_in_shards, rank_in_order, seen_levels};

/// Gives an error to each level that fails an expression, such as a game's move limit. It skips
/// levels that are unsolvable or have `unknown-rule`, and the first level if it uses `previous`.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Require {
    /// An expression that must hold for each level, such as `2 * length <= extra.maxMoves` or
    /// `length >= previous.length`.
    that: String,
    /// The code of the error, such as `three-stars`. By default it is `requirement-unmet`.
    code: Option<String>,
    /// What the error says. By default it shows the expression.
    message: Option<String>,
}

/// Whether `expression` can be checked for `level`. A level for which it can't has already been
/// reported.
fn has_verdict(level: &Level, expression: &Expression) -> bool {
    let lacks_results = level.has_unknown_rule
        || level
            .outcome
            .as_ref()
            .is_some_and(|outcome| outcome.is_dead());
    level
        .puzzle
        .as_ref()
        .is_some_and(|puzzle| puzzle.fault().is_none())
        && !level.elsewhere
        && !(lacks_results && expression.uses_results())
}

impl Require {
    fn expression(&self) -> Result<Expression, OptionError> {
        self.that.parse().map_err(OptionError::at("that"))
    }

    fn unmet(&self, expression: &Expression, seen: Seen) -> Diagnostic {
        let values = list(
            expression
                .inputs(seen)
                .map(|(name, value)| format!("{name} is {}", printable(&value))),
            6,
        );
        let mut message = match &self.message {
            Some(message) => printable(message).to_string(),
            None => format!("{} does not hold", quoted(&self.that)),
        };
        if !values.is_empty() {
            message += &format!(": {values}");
        }
        let is_unproved = seen
            .level
            .outcome
            .as_ref()
            .is_some_and(|outcome| outcome.status != Status::Optimal);
        if expression.uses(&["length"]) && is_unproved {
            message += "; that length is not proved to be the shortest";
        }
        match &self.code {
            Some(code) => Diagnostic::foreign(code, Severity::Error, message),
            None => codes::REQUIREMENT_UNMET.says(message),
        }
    }

    /// The errors of a pack, each with the place of its level.
    fn errors(
        &self,
        expression: &Expression,
        pack: &Pack,
        run: &Run,
        context: Context,
    ) -> Result<Vec<(usize, Diagnostic)>, RunError> {
        let has_previous = |seen: &Seen| {
            !expression.uses(&["previous"])
                || seen
                    .previous
                    .is_some_and(|previous| has_verdict(previous, expression))
        };
        let levels: Vec<Seen> = seen_levels(pack)
            .filter(|seen| has_verdict(seen.level, expression) && has_previous(seen))
            .collect();
        let values = expression.evaluate(levels.iter().copied(), &run.memory, context.host)?;
        let error = |(seen, value): (Seen, Result<_, _>)| {
            let error = value.map_or_else(Some, |value| {
                (!is_true(&value)).then(|| self.unmet(expression, seen))
            })?;
            Some((seen.number as usize - 1, error))
        };
        Ok(levels.into_iter().zip(values).filter_map(error).collect())
    }
}

impl Stage for Require {
    const INFO: &'static StageInfo = &StageInfo::new(
        "require",
        "Report each level for which an expression does not hold",
    );

    fn needs(&self, context: Context) -> Vec<Need> {
        let Ok(expression) = self.expression() else {
            return Vec::new();
        };
        let mut needs = Vec::from_iter(needs_of("that", [&expression].into_iter()));
        if expression.uses_results() {
            needs.push(Need::After {
                key: "that",
                product: Product::Outcomes,
            });
            needs.extend(
                not_in_shards("that", &[Product::Outcomes], context)
                    .filter(|_| expression.uses(&["previous"])),
            );
        }
        needs
    }

    fn check(&self, context: Context) -> Result<(), OptionError> {
        match &self.code {
            Some(code) if !Diagnostic::is_code(code) => Err(OptionError::new(
                "code",
                "`code` must be a short name such as `three-stars`",
            )),
            Some(code) if context.registry.code(code).is_ok() => Err(OptionError::new(
                "code",
                format!(
                    "the code {} has a meaning already; choose another",
                    quoted(code)
                ),
            )),
            _ => self.expression().map(drop),
        }
    }

    fn run(&self, run: &mut Run, context: Context) -> Result<(), RunError> {
        let expression = self.expression()?;
        rank_in_order(&mut run.packs);
        for at in 0..run.packs.len() {
            for (place, error) in self.errors(&expression, &run.packs[at], run, context)? {
                run.packs[at].levels[place].report(error);
            }
        }
        Ok(())
    }
}
