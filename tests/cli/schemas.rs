//! Every schema against every fixture and every example in the docs.

use std::fs;

use jsonschema::Validator;
use serde_json::Value;

use crate::harness::{Folder, doc_blocks, repository};

fn validator(of: &str) -> Validator {
    jsonschema::validator_for(&Folder::new().run(&format!("schema {of}")).json()).unwrap()
}

#[track_caller]
fn assert_valid(validator: &Validator, value: &Value, name: &str) {
    let errors: Vec<_> = validator
        .iter_errors(value)
        .map(|error| error.to_string())
        .collect();
    assert!(errors.is_empty(), "{name}: {errors:#?}");
}

fn as_json(config: &str) -> Value {
    toml::from_str(config).unwrap()
}

#[test]
fn our_configs_fit_the_config_schema() {
    let validator = validator("config");
    let folder = Folder::new();
    folder.run("init").ends(0);
    let mut configs = vec![
        folder.read("puzzlepipe.toml"),
        fs::read_to_string(repository("puzzlepipe.toml")).unwrap(),
    ];
    let pipelines = folder
        .list("pipelines")
        .into_iter()
        .filter(|name| name.ends_with(".toml"));
    configs.extend(pipelines.map(|name| folder.read(&format!("pipelines/{name}"))));
    let in_docs = doc_blocks()
        .into_iter()
        .filter(|block| block.tag == "toml" && block.text.contains(r#"type = "parse""#));
    configs.extend(in_docs.map(|block| block.text));
    assert!(configs.len() > 6);
    for config in &configs {
        assert_valid(&validator, &as_json(config), config);
    }
    assert!(configs[0].starts_with("#:schema ./puzzlepipe.schema.json\n"));
    assert_eq!(
        folder.read("puzzlepipe.schema.json"),
        folder.run("schema config").out
    );
}

#[test]
fn the_config_schema_agrees_with_the_reader() {
    let validator = validator("config");
    let registry = puzzlepipe::builtin();
    for (stage, is_valid) in [
        (
            "type = 'parse', inputs = 'a', from = 'palm', zero = 'color', top-first = true",
            true,
        ),
        (
            "type = 'verify-against-stored-solution', rule = 'water'",
            true,
        ),
        (
            "type = 'exec', command = ['x'], time-limit = '1s', max-output = 100",
            true,
        ),
        (
            "type = 'emit', output = 'x', encoding = 'cp1252', line-ending = 'CRLF', kvexed = true",
            true,
        ),
        ("type = 'select', titles = 'a*', numbers = [1, '3-']", true),
        (
            "type = 'solve', extra-tubes = true, strategy = 'default', time-limit = 1.5",
            true,
        ),
        ("type = 'solve', max-state = 1", false),
        ("type = 'emit'", false),
        ("type = 'emit', output = 'x', encoding = 'latin-9'", false),
    ] {
        let config = format!("stage = [{{ type = 'parse', inputs = ['a'] }}, {{ {stage} }}]");
        assert_eq!(validator.is_valid(&as_json(&config)), is_valid, "{stage}");
        assert_eq!(
            puzzlepipe::Pipeline::from_toml(&config, ".", &registry).is_ok(),
            is_valid,
            "{stage}"
        );
    }
}

#[test]
fn the_model_of_every_fixture_fits_the_pack_schema() {
    let validator = validator("pack");
    let folder = Folder::new();
    let mut models = Vec::new();
    for parent in ["packs", "bad"] {
        for name in folder.list(parent) {
            models.push(
                folder
                    .run(&format!(
                        "convert {parent}/{name} --to json --skip-bad-levels --allow-errors"
                    ))
                    .out,
            );
        }
    }
    let in_docs = doc_blocks()
        .into_iter()
        .filter(|block| block.page == "json" && block.tag == "json");
    models.extend(in_docs.map(|block| block.text));
    models.retain(|model| !model.is_empty());
    assert!(models.len() > 15);
    for model in models {
        assert_valid(&validator, &serde_json::from_str(&model).unwrap(), &model);
    }
}

#[test]
fn every_kind_of_report_fits_the_report_schema() {
    let validator = validator("report");
    for flags in [
        "--solve --max-states 100",
        "--solve --shard 1/2",
        "missing.ini --target flipper",
    ] {
        let report = Folder::new()
            .run(&format!("check packs bad --report json {flags}"))
            .json();
        assert_valid(&validator, &report, flags);
    }
}
