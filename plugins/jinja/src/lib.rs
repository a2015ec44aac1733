//! Jinja templates and expressions, which are the only language in puzzlepipe's configs.
//!
//! Start with [`Template`], which writes a file, and [`Expression`], which computes a value for a
//! level. Both run within the limits in `sandbox`, and neither can load a file or reach anything
//! outside its input.

mod expression;
mod failure;
mod filters;
mod names;
mod outline;
mod sandbox;
mod seen;
mod template;

pub use expression::{Expression, ExpressionError, is_true};
pub use sandbox::serve_isolated;
pub use seen::Seen;
pub use template::Template;
