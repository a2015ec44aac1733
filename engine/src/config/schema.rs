//! The JSON Schema of a config, with every registered stage, option and code.

use puzzlepipe_api::{Registry, StageEntry};
use schemars::SchemaGenerator;
use serde_json::{Value, json};

use crate::job::{Job, Setting};

/// The schema of a stage's table without its `type`: its own keys, and the options of games and
/// formats that it takes.
fn of_stage(stage: &StageEntry, registry: &Registry, generator: &mut SchemaGenerator) -> Value {
    let mut schema = (stage.schema)(generator);
    let keys = schema
        .ensure_object()
        .entry("properties")
        .or_insert(json!({}));
    for option in registry.options(stage.takes) {
        if keys.get(option.first.name).is_none() {
            keys[option.first.name] = option.schema();
        }
    }
    schema.to_value()
}

/// The schema of a stage's table, together with the definitions that it refers to.
pub(super) fn of_stage_alone(stage: &StageEntry, registry: &Registry) -> Value {
    let mut generator = SchemaGenerator::default();
    let mut schema = of_stage(stage, registry, &mut generator);
    schema["$defs"] = generator.take_definitions(true).into();
    schema
}

/// The schema, for editors.
pub fn schema(registry: &Registry) -> Value {
    let mut generator = SchemaGenerator::default();
    let mut stages = Vec::new();
    for stage in registry.stages() {
        let mut table = of_stage(stage, registry, &mut generator);
        let names: Vec<_> = [&stage.info.name]
            .into_iter()
            .chain(stage.info.aliases)
            .collect();
        let mut required = table["required"].as_array().cloned().unwrap_or_default();
        required.push("type".into());
        table["required"] = required.into();
        table["properties"]["type"] = json!({"enum": names});
        stages.push(table);
    }
    let setting = generator.subschema_for::<Setting>();
    let mut schema = generator.into_root_schema_for::<Job>().to_value();
    schema["properties"]["stage"]["items"] = json!({"oneOf": stages});
    for code in registry.codes() {
        schema["properties"]["severity"]["properties"][code.name] =
            json!({"description": code.summary, "allOf": [setting]});
    }
    schema
}
