//! The `emit` stage. It only prepares files. Which of them are written is decided at the end of the
//! run.

mod file;
mod options;
mod pattern;
mod targets;
mod view;

use puzzlepipe_api::pending::Destination;
use puzzlepipe_api::text::PathText;
use puzzlepipe_api::{
    Access, Context, Need, OptionError, Pack, Product, Run, RunError, Scope, Stage, StageInfo,
};

use self::file::Draft;
pub use self::options::Emit;
pub use self::pattern::PLACEHOLDERS;
use self::pattern::Pattern;
pub use self::view::Solutions;
use crate::levels::for_each_playable;

/// The memory for a writer's copy of one level, including its text.
const BYTES_FOR_A_COPY: usize = 500;

impl Emit {
    fn pattern(&self) -> Result<Pattern<'_>, OptionError> {
        Pattern::parse(&self.output).map_err(|error| OptionError::new("output", error.to_string()))
    }
}

impl Stage for Emit {
    const INFO: &'static StageInfo = &StageInfo::new(
        "emit",
        "Write packs in any format, each to a file or joined into one",
    );

    const PROVIDES: &'static [Product] = &[Product::Files];
    const TAKES: &'static [Scope] = &[Scope::Writing];

    fn needs(&self, _: Context) -> Vec<Need> {
        let writes_found = self.solutions != Solutions::Stored;
        let solutions = writes_found.then_some(Need::After {
            key: "solutions",
            product: Product::Solutions,
        });
        let edits_inputs = self.format.is_none() && self.like.is_none() && !self.append;
        solutions
            .into_iter()
            .chain(edits_inputs.then_some(Need::PacksAsRead))
            .collect()
    }

    fn check(&self, context: Context) -> Result<(), OptionError> {
        if let Some(name) = &self.format {
            let format = context
                .registry
                .format(name)
                .map_err(OptionError::at("format"))?;
            if !format.traits().writes {
                return Err(OptionError::new(
                    "format",
                    format!("the format `{}` can only be read", format.name()),
                ));
            }
        }
        if let Some(path) = &self.like {
            if self.format.is_some() {
                return Err(OptionError::new(
                    "like",
                    "the file under `like` gives the format, so name no other",
                ));
            }
            context
                .host
                .check_access(Access::Read(&context.settings.base.join(path)))
                .map_err(OptionError::at("like"))?;
        }
        if let Some(name) = &self.game {
            context
                .registry
                .game(name)
                .map_err(OptionError::at("game"))?;
        }
        let pattern = self.pattern()?;
        if self.output.is_empty() {
            return Err(OptionError::new("output", "`output` is empty"));
        }
        if self.append
            && (!pattern.is_one_path()
                || self.output == "-"
                || self.like.is_some()
                || self.format.is_some())
        {
            return Err(OptionError::new(
                "append",
                "`append` needs one file or folder as its output, which also gives the format",
            ));
        }
        if self.join && (pattern.splits() || pattern.fills_a_folder()) {
            return Err(OptionError::new(
                "output",
                "a joined pack has one path, not one for each pack or level",
            ));
        }
        if self.max_levels.is_some() != pattern.has_parts()
            || (pattern.has_parts() && pattern.splits())
        {
            let message = "`max-levels` and `{part}` in the output go together, and not with `{level}` or `{title}`";
            return Err(OptionError::new("output", message));
        }
        if self.name.is_some() && !self.join {
            return Err(OptionError::new(
                "name",
                "`name` is for a joined pack, and needs `join`",
            ));
        }
        context.registry.check_options(&self.options, Self::TAKES)
    }

    fn check_packs(&self, packs: &[Pack], context: Context) -> Result<(), RunError> {
        let pattern = self.pattern()?;
        let targets = targets::plan(self, packs, &pattern, context)?;
        if let [first, _, ..] = &targets[..]
            && pattern.is_one_path()
            && !self.append
        {
            let output = if first.path == *"-" {
                "standard output".to_owned()
            } else {
                first.path.shown()
            };
            return Err(RunError::Usage(format!(
                "{} packs would all be written to {output}; pass `--join` (in a config, `join = true`) to make one pack \
             of them, or name a file for each, as a folder after `-o` does",
                targets.len()
            )));
        }
        let mut paths = targets.iter().map(|target| &target.path);
        paths.try_for_each(|path| context.host.check_access(Access::Read(path)))
    }

    fn destination(&self, context: Context) -> Option<Destination> {
        let pattern = self.pattern().ok().filter(|_| self.output != "-")?;
        // The new files of a folder have no names yet. Each is checked when it is written.
        let path = context.settings.base.join(&self.output);
        if self.append
            && matches!(
                context.host.kind(&path),
                Ok(puzzlepipe_api::PathKind::Folder)
            )
        {
            return None;
        }
        let is_used = |name: &str| {
            self.format
                .as_ref()
                .is_none_or(|own| own.eq_ignore_ascii_case(name))
        };
        let formats = context
            .registry
            .formats()
            .filter(|format| is_used(format.name()));
        Some(pattern.destination(&context.settings.base, formats))
    }

    fn run(&self, run: &mut Run, context: Context) -> Result<(), RunError> {
        let pattern = self.pattern()?;
        // Marks the levels that break their game's rules, if no stage has yet.
        for_each_playable(&mut run.packs, context, |_, _| {});
        let is_indexed = self.index.unwrap_or(pattern.fills_a_folder()) && self.output != "-";
        let inputs = crate::writer::Inputs::of(&run.packs, context.host);
        for target in targets::plan(self, &run.packs, &pattern, context)? {
            if context.is_interrupted() {
                break;
            }
            let out_of_memory = |_| RunError::Memory {
                action: "write",
                path: target.path.clone(),
            };
            let mut room = run.memory.lease();
            room.resize(BYTES_FOR_A_COPY * target.levels.len())
                .map_err(out_of_memory)?;
            let made = Draft::new(self, &target, run, is_indexed, context)
                .finish(&mut run.packs, &inputs)?;
            drop(room);
            run.memory
                .take(made.as_ref().map_or(0, |file| file.bytes.len()) + BYTES_FOR_A_COPY)
                .map_err(out_of_memory)?;
            run.files.extend(made);
            run.planned
                .push((target.path, target.format.name().to_owned()));
        }
        Ok(())
    }
}
