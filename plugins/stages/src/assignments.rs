//! Setting the keys of levels from expressions, for `fix` and `label`.

use puzzlepipe_api::{
    Context, Diagnostic, Extra, Field, Level, MemoryPool, Need, OptionError, Pack, Product,
    RunError,
};
use puzzlepipe_jinja::{Expression, Seen};
use serde_json::Value;

/// What earlier stages must provide for these expressions, which are given under `key`.
pub(crate) fn needs_of<'a>(
    key: &'static str,
    mut expressions: impl Iterator<Item = &'a Expression>,
) -> Option<Need> {
    expressions
        .any(Expression::uses_analysis)
        .then_some(Need::After {
            key,
            product: Product::Analyses,
        })
}

/// The results that some expressions use, so that a front end can add the stages that produce them.
#[derive(Clone, Copy, Debug, Default)]
pub struct Uses {
    /// The outcomes of `solve`.
    pub results: bool,
    /// The results of `analyse`.
    pub analysis: bool,
}

impl Uses {
    /// The results that `expressions` use. An invalid expression is ignored here, and reported by
    /// its stage.
    pub fn of<'a>(expressions: impl IntoIterator<Item = &'a str>) -> Self {
        let all: Vec<Expression> = expressions
            .into_iter()
            .filter_map(|text| text.trim().parse().ok())
            .collect();
        Self {
            results: all.iter().any(Expression::uses_results),
            analysis: all.iter().any(Expression::uses_analysis),
        }
    }
}

/// A key, and the expression for its value.
pub(crate) struct Assignment {
    key: String,
    pub expression: Expression,
}

/// The values for one level, in the order of the assignments.
pub(crate) type Values = Vec<Result<Value, Diagnostic>>;

impl Assignment {
    /// Parses an assignment. Errors point at `option`.
    pub fn new(option: &'static str, key: &str, expression: &str) -> Result<Self, OptionError> {
        if key.trim().is_empty() {
            return Err(OptionError::new(option, "a key to set has no name"));
        }
        Ok(Self {
            key: key.trim().to_owned(),
            expression: expression.trim().parse().map_err(OptionError::at(option))?,
        })
    }

    /// The field of the model that this assignment's key names in `pack`, by its usual name or by
    /// the file's.
    fn field(&self, pack: &Pack, level: &Level) -> Option<Field> {
        let mapped = |name: &str| {
            pack.layout
                .used
                .as_ref()?
                .table
                .get(name)?
                .as_str()?
                .strip_prefix("$.")
        };
        // A key such as `minMoves` that the level lacks would be read back as its par.
        let becomes_par = level.spans.par.is_none()
            && mapped("par").is_none()
            && puzzlepipe_api::keys::is_one_of(&self.key, puzzlepipe_api::keys::PAR)
            && level.key(&self.key).is_none();
        let is_named = |(name, field): &(&str, Field)| {
            [Some(*name), level.key_name(*field), mapped(name)].contains(&Some(&self.key))
        };
        let fields = [
            ("title", Field::Title),
            ("par", Field::Par),
            ("solution", Field::Solution),
        ];
        fields
            .into_iter()
            .find(is_named)
            .map(|(_, field)| field)
            .or(becomes_par.then_some(Field::Par))
    }

    /// Sets the key to `value` in `level`, which belongs to `pack`.
    pub fn apply(&self, value: &Value, pack: &Pack, level: &mut Level) -> Result<(), Diagnostic> {
        // Division in Jinja gives a float, but a count of moves is a whole number.
        let whole = value
            .as_f64()
            .filter(|number| value.is_f64() && number.fract() == 0.0 && number.abs() < 1e15);
        let value = whole.map_or(value.clone(), |number| Value::from(number as i64));
        let field = self.field(pack, level);
        if field == Some(Field::Par) && level.spans.par.is_none() && self.key != "par" {
            std::sync::Arc::make_mut(level.key_names.get_or_insert_default()).par =
                Some((*self.key).into());
        }
        match (field, &value) {
            (None, _) => level.set_key(Extra::new(&*self.key, &value)),
            (Some(field), Value::Null) => level.set_text(field, ""),
            (Some(Field::Par), _) => {
                let par = value.as_u64().and_then(|par| u32::try_from(par).ok());
                level.par = Some(par.ok_or_else(|| {
                    self.expression
                        .failed(&format!("a par is a whole number, and not {value}"))
                })?);
            }
            (Some(field), Value::String(text)) => level.set_text(field, text),
            (Some(field), _) => level.set_text(field, &value.to_string()),
        }
        Ok(())
    }
}

/// Evaluates all `assignments` for each of `levels`. No assignment sees the result of another.
pub(crate) fn evaluate(
    assignments: &[Assignment],
    levels: &[Seen],
    memory: &MemoryPool,
    context: Context,
) -> Result<Vec<Values>, RunError> {
    let mut all = vec![Values::new(); levels.len()];
    for assignment in assignments {
        let values =
            assignment
                .expression
                .evaluate(levels.iter().copied(), memory, context.host)?;
        all.iter_mut()
            .zip(values)
            .for_each(|(own, value)| own.push(value));
    }
    Ok(all)
}

/// Applies the evaluated values to `level`, and returns a diagnostic for each that failed.
pub(crate) fn apply(
    assignments: &[Assignment],
    values: Values,
    pack: &Pack,
    level: &mut Level,
) -> Vec<Diagnostic> {
    let apply = |(assignment, value): (&Assignment, Result<Value, Diagnostic>)| {
        value
            .and_then(|value| assignment.apply(&value, pack, level))
            .err()
    };
    assignments.iter().zip(values).filter_map(apply).collect()
}
