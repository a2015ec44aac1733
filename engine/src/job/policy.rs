//! The user's settings for the severity of each diagnostic.

use puzzlepipe_api::text::{misspelling_of, quoted};
use puzzlepipe_api::{Diagnostic, Pack, Registry, Severity};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Job;

/// A severity, or none.
#[derive(Clone, Copy, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Setting {
    /// Fails the run.
    Error,
    /// Odd, but playable.
    Warning,
    /// For information.
    Note,
    /// Not reported.
    Off,
}

/// What may be denied.
#[derive(Clone, Copy, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Deny {
    /// Treat every warning as an error
    Warnings,
}

impl Job {
    /// Sets the severity of `diagnostic`, and returns whether to keep it.
    fn judge(&self, diagnostic: &mut Diagnostic) -> bool {
        diagnostic.severity = match self.severities.get(&*diagnostic.code) {
            None => diagnostic.severity,
            Some(Setting::Error) => Severity::Error,
            Some(Setting::Warning) => Severity::Warning,
            Some(Setting::Note) => Severity::Note,
            Some(Setting::Off) => return false,
        };
        if self.deny.is_some() && diagnostic.severity == Severity::Warning {
            diagnostic.severity = Severity::Error;
        }
        true
    }

    /// Gives every diagnostic its severity, and removes those that are off. Applying it again
    /// changes nothing.
    pub(super) fn apply_severities(&self, packs: &mut [Pack]) {
        for pack in packs {
            pack.diagnostics
                .retain_mut(|diagnostic| self.judge(diagnostic));
            for level in &mut pack.levels {
                level
                    .diagnostics
                    .retain_mut(|diagnostic| self.judge(diagnostic));
            }
        }
    }

    /// A warning for each code that no program gave in this run, and that is close to a registered
    /// one.
    pub(super) fn misspelt_codes(&self, packs: &[Pack], registry: &Registry) -> Vec<String> {
        let was_given = |name: &str| {
            packs
                .iter()
                .flat_map(Pack::all_diagnostics)
                .any(|(_, given)| given.code == name)
        };
        let warning = |name: &String| {
            let meant = misspelling_of(name, registry.codes().iter().map(|code| code.name))?;
            let is_slip = meant != name && !was_given(name);
            is_slip.then(|| {
                format!(
                    "a severity is set for {}, which no plugin gave; did you mean `{meant}`?",
                    quoted(name)
                )
            })
        };
        self.severities.keys().filter_map(warning).collect()
    }
}
