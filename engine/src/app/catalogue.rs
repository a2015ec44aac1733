//! What the plugins declare, for the app to build its controls from.

use puzzlepipe_api::{Format, OptionKind, Registry, Rgb, Scope, SharedOption};
use serde_json::{Value, json};

use super::input::SCOPES;
use crate::report::drawings::hex;

/// After this many, the colours of pieces repeat.
const PALETTE: usize = 16;

fn option(shared: &SharedOption) -> Value {
    let (kind, least, most) = match shared.first.kind {
        OptionKind::Switch => ("switch", 0, 0),
        OptionKind::Choice(_) => ("choice", 0, 0),
        OptionKind::Number(least, most) | OptionKind::Numbers(least, most) => {
            ("number", least, most)
        }
        _ => ("text", 0, 0),
    };
    let owners: Vec<_> = shared
        .declarations
        .iter()
        .map(|(owner, _)| owner.name())
        .collect();
    json!({
        "name": shared.first.name,
        "help": shared.help(),
        "scope": if shared.first.scope == Scope::Writing { "writing" } else { "input" },
        "owners": owners,
        "kind": kind,
        "choices": shared.choices(),
        "least": least,
        "most": most,
    })
}

fn format(format: &dyn Format) -> Value {
    let info = format.info();
    json!({"name": info.name, "about": info.about, "can_read": format.can_read(), "can_write": format.can_write()})
}

pub(super) fn of(registry: &Registry) -> Value {
    let samples = registry.games().iter().filter_map(|game| game.sample);
    let samples = samples.map(|sample| json!({"name": sample.name, "text": sample.text}));
    json!({
        "formats": registry.formats().map(format).collect::<Value>(),
        "options": registry.options(&SCOPES).iter().map(option).collect::<Value>(),
        "samples": samples.collect::<Value>(),
        "palette": (0..PALETTE).map(Rgb::nth).map(hex).collect::<Value>(),
    })
}
