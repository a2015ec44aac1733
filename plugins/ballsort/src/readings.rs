//! What else a file of tubes could have meant. Most files state neither their rule nor which end of
//! a tube they list first.

use puzzlepipe_api::OtherReading;

use crate::{Rule, Tubes};

const TURN: &str =
    "Pass `--top-first` if the file lists each tube from the top, and leave it out if not.";

fn turned(position: &Tubes) -> Option<Tubes> {
    let mut tubes = position.named();
    tubes.iter_mut().for_each(|tube| tube.reverse());
    Tubes::with_heights(&tubes, &position.heights(), position.rule).ok()
}

/// The position under the other rule, with its tubes turned over, and with both.
pub(crate) fn others(position: &Tubes) -> Vec<OtherReading<Tubes>> {
    let rule = match position.rule.unwrap_or_default() {
        Rule::Ball => Rule::Water,
        Rule::Water => Rule::Ball,
    };
    let under_rule = |mut position: Tubes| {
        position.rule = Some(rule);
        position
    };
    let name = rule.name();
    let by_rule = format!("under the {name} rule");
    let by_order = "with the tubes read from the other end";
    let state_rule = format!(
        "If that is its rule, give the level the key `rule` with `{name}`, or pass `--rule {name}`."
    );
    let mut readings = vec![OtherReading::new(
        under_rule(position.clone()),
        by_rule.clone(),
        state_rule.clone(),
    )];
    if let Some(turned) = turned(position) {
        readings.push(OtherReading::new(
            turned.clone(),
            by_order.to_owned(),
            TURN.to_owned(),
        ));
        readings.push(OtherReading::new(
            under_rule(turned),
            format!("{by_rule}, {by_order}"),
            format!("{state_rule} {TURN}"),
        ));
    }
    readings
}
