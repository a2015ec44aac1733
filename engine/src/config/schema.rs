//! The JSON Schema of a config, with every registered stage and code.

use puzzlepipe_api::Registry;
use schemars::SchemaGenerator;
use serde_json::{Value, json};

use super::file::File;
use crate::policy::Setting;

/// The schema, for editors.
pub fn schema(registry: &Registry) -> Value {
    let mut generator = SchemaGenerator::default();
    let mut stages = Vec::new();
    for stage in registry.stages() {
        let mut options = (stage.schema)(&mut generator).to_value();
        let names: Vec<_> = [stage.info.name].into_iter().chain(stage.info.aliases.iter().copied()).collect();
        let mut required = options["required"].as_array().cloned().unwrap_or_default();
        required.push("type".into());
        options["required"] = required.into();
        options["properties"]["type"] = json!({"enum": names});
        stages.push(options);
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
