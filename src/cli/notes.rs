//! Notes on flags that have no effect.

use puzzlepipe_api::{OptionValue, OptionValues, Owner, Pack, Scope};

use super::app::App;
use super::flags::Searching;

/// The flags that were given and that only some packs heed.
#[derive(Default)]
pub(super) struct Notes {
    /// Each with the games and formats that heed it.
    flags: Vec<(String, Vec<Owner>)>,
    certain: Vec<String>,
}

fn spelled(name: &str, value: &OptionValue) -> String {
    match value {
        OptionValue::Text(choice) => format!("--{name} {choice}"),
        _ => format!("--{name}"),
    }
}

fn has_pack_of(owner: Owner, packs: &[Pack]) -> bool {
    packs.iter().any(|pack| match owner {
        Owner::Game(name) => pack.game.is_some_and(|game| game.name == name),
        Owner::Format(name) => pack.format.as_deref() == Some(name),
    })
}

impl Notes {
    /// For the flags of a command that solves levels if `solves`.
    pub fn new(searching: &Searching, solves: bool, app: &App) -> Self {
        let mut notes = Self::default();
        let mut of_search: Vec<String> = Vec::new();
        of_search.extend(
            searching
                .limits
                .max_states
                .map(|_| "--max-states".to_owned()),
        );
        of_search.extend(
            searching
                .limits
                .time_limit
                .map(|_| "--time-limit".to_owned()),
        );
        of_search.extend(searching.cache.as_ref().map(|_| "--cache".to_owned()));
        for option in app
            .registry
            .options(&[Scope::Reading, Scope::Playing, Scope::Solving])
        {
            let Some(value) = app.options.given(option.first.name) else {
                continue;
            };
            let flag = spelled(option.first.name, &value);
            if option.first.scope == Scope::Solving && !solves {
                of_search.push(flag);
                continue;
            }
            let heeding = option
                .declarations
                .iter()
                .filter(|(_, declared)| declared.accepts(&value));
            notes.add(flag, heeding.map(|(owner, _)| *owner).collect());
        }
        if !solves {
            notes.certain.extend(
                of_search
                    .iter()
                    .map(|flag| format!("note: `{flag}` has no effect, since nothing is solved")),
            );
        }
        notes
    }

    /// Adds a flag that only the packs of these games and formats heed.
    pub fn add(&mut self, flag: String, owners: Vec<Owner>) {
        self.flags.push((flag, owners));
    }

    /// Adds a note for each option of writing that `format` does not have.
    pub fn add_for_output(&mut self, format: &str, app: &App) {
        for option in app.registry.options(&[Scope::Writing]) {
            let name = option.first.name;
            let is_heeded = option
                .declarations
                .iter()
                .any(|(owner, _)| owner.name().eq_ignore_ascii_case(format));
            if app.options.given(name).is_some() && !is_heeded {
                self.certain.push(format!(
                    "note: `--{name}` is not an option of the `{format}` format"
                ));
            }
        }
    }

    pub fn for_packs(&self, packs: &[Pack]) -> Vec<String> {
        let mut notes = self.certain.clone();
        for (flag, owners) in &self.flags {
            if !packs.is_empty() && !owners.iter().any(|&owner| has_pack_of(owner, packs)) {
                notes.push(format!("note: `{flag}` applies to none of the inputs"));
            }
        }
        notes
    }
}
