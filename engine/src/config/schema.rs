//! The JSON Schema of a config, with every registered stage, option and code.

use puzzlepipe_api::{Registry, StageEntry};
use schemars::SchemaGenerator;
use serde_json::{Value, json};

use super::file::File;
use crate::policy::Setting;

/// The schema of a stage's table without its `type`: its own keys, and the options of games and
/// formats that it takes.
pub(super) fn of_stage(
    stage: &StageEntry,
    registry: &Registry,
    generator: &mut SchemaGenerator,
) -> Value {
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
    let mut schema = generator.into_root_schema_for::<File>().to_value();
    schema["properties"]["stage"]["items"] = json!({"oneOf": stages});
    for code in registry.codes() {
        schema["properties"]["severity"]["properties"][code.name] =
            json!({"description": code.summary, "allOf": [setting]});
    }
    schema
}
