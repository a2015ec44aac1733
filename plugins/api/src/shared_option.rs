//! An option as the user sees it: one name, which several plugins may have declared.

use serde_json::{Value, json};

use crate::text::unknown;
use crate::{OptionError, OptionKind, OptionValue, PluginOption};

/// The plugin that declared an option.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Owner {
    /// A game, by its name.
    Game(&'static str),
    /// A format, by its name.
    Format(&'static str),
}

impl Owner {
    /// The plugin's name.
    pub fn name(self) -> &'static str {
        let (Self::Game(name) | Self::Format(name)) = self;
        name
    }
}

/// All declarations of one name. The first gives the kind and the scope.
#[derive(Clone, Debug)]
pub struct SharedOption {
    /// The first declaration.
    pub first: PluginOption,
    /// Every declaration, with its plugin.
    pub declarations: Vec<(Owner, PluginOption)>,
}

impl SharedOption {
    /// Wraps an option of a generator or a command, which is not shared.
    pub fn alone(option: PluginOption) -> Self {
        Self {
            first: option,
            declarations: Vec::new(),
        }
    }

    fn options(&self) -> impl Iterator<Item = &PluginOption> {
        [&self.first]
            .into_iter()
            .chain(self.declarations.iter().map(|(_, option)| option))
    }

    /// The choices of all the declarations, without duplicates.
    pub fn choices(&self) -> Vec<&'static str> {
        let mut choices = Vec::new();
        for choice in self.options().flat_map(PluginOption::choices) {
            if !choices.contains(choice) {
                choices.push(*choice);
            }
        }
        choices
    }

    /// The help of each plugin that declares the option.
    pub fn help(&self) -> String {
        let with_default = |option: &PluginOption| match option.default {
            Some(default) => format!("{} [default: {default}]", option.help),
            None => option.help.to_owned(),
        };
        if self.declarations.is_empty() {
            return with_default(&self.first);
        }
        // Plugins with the same help are named together.
        let mut helps: Vec<(Vec<&str>, String)> = Vec::new();
        for (owner, option) in &self.declarations {
            let help = with_default(option);
            match helps.iter_mut().find(|(_, known)| *known == help) {
                Some((owners, _)) => owners.push(owner.name()),
                None => helps.push((vec![owner.name()], help)),
            }
        }
        let helps = helps
            .iter()
            .map(|(owners, help)| format!("{}: {help}", owners.join(", ")));
        helps.collect::<Vec<_>>().join(". ")
    }

    /// Fails unless one of the declarations accepts `value`.
    pub fn check(&self, value: &OptionValue) -> Result<(), OptionError> {
        if self.options().any(|option| option.accepts(value)) {
            return Ok(());
        }
        let name = self.first.name;
        let message = match (self.first.kind, value) {
            (OptionKind::Choice(_), OptionValue::Text(text)) => unknown(name, text, self.choices()),
            (OptionKind::Choice(_), _) => {
                format!("`{name}` must be one of {}", self.choices().join(", "))
            }
            (OptionKind::Text, _) => format!("`{name}` must be text"),
            (OptionKind::Switch, _) => format!("`{name}` must be `true` or `false`"),
            (OptionKind::Number(min, max) | OptionKind::Numbers(min, max), _) => {
                format!("`{name}` takes whole numbers from {min} to {max}")
            }
        };
        Err(OptionError::new(name, message))
    }

    /// The JSON Schema of the option's value in a config.
    pub fn schema(&self) -> Value {
        let number =
            |min: u64, max: u64| json!({"type": "integer", "minimum": min, "maximum": max});
        let mut schema = match self.first.kind {
            OptionKind::Text => json!({"type": ["string", "integer"]}),
            OptionKind::Switch => json!({"type": "boolean"}),
            OptionKind::Number(min, max) => {
                let widest = self
                    .options()
                    .fold((min, max), |widest, option| match option.kind {
                        OptionKind::Number(min, max) => (widest.0.min(min), widest.1.max(max)),
                        _ => widest,
                    });
                number(widest.0, widest.1)
            }
            OptionKind::Numbers(min, max) => {
                json!({"anyOf": [number(min, max), {"type": "array", "items": number(min, max)}]})
            }
            OptionKind::Choice(_) => {
                let spellings: std::collections::BTreeSet<_> =
                    self.options().flat_map(|option| option.spellings).collect();
                let spellings = spellings
                    .into_iter()
                    .map(|(other, choice)| json!({"const": other, "x-alias-of": choice}));
                let variants: Vec<_> = std::iter::once(json!({"enum": self.choices()}))
                    .chain(spellings)
                    .collect();
                json!({"oneOf": variants})
            }
        };
        schema["description"] = self.help().into();
        schema
    }
}
