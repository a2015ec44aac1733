//! The module of the static site, with only the built-in plugins.

puzzlepipe_web::web_module!(std::convert::identity);
