//! The one language of puzzlepipe's configs, Jinja's: templates that write a file, and expressions over
//! a level. It has no loader, and no function that reaches outside.

mod expression;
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
