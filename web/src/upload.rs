//! A file on its way from a page, or to one.

use std::path::Path;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use puzzlepipe_api::Source;
use puzzlepipe_api::text::PathText;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::refusal::Refusal;

/// A file, as text or as bytes.
#[derive(Clone, Deserialize, Serialize, JsonSchema)]
pub(crate) struct Upload {
    pub name: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    text: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    base64: Option<String>,
}

/// The text of a file as the readers see it, if it is text.
#[derive(Serialize, JsonSchema)]
pub(crate) struct Decoded {
    text: Option<String>,
}

impl Upload {
    pub fn of_bytes(path: &Path, bytes: &[u8]) -> Self {
        Self {
            name: path.portable(),
            text: None,
            base64: Some(BASE64_STANDARD.encode(bytes)),
        }
    }

    pub fn of_text(name: &str, text: &str) -> Self {
        Self {
            name: name.to_owned(),
            text: Some(text.to_owned()),
            base64: None,
        }
    }

    pub fn bytes(&self) -> Result<Vec<u8>, Refusal> {
        match &self.text {
            Some(text) => Ok(text.clone().into_bytes()),
            None => Ok(BASE64_STANDARD.decode(self.base64.as_deref().unwrap_or_default())?),
        }
    }

    pub fn decoded(&self) -> Result<Decoded, Refusal> {
        let source = Source::new(&self.name, self.bytes()?);
        Ok(Decoded {
            text: source.binary().is_none().then(|| source.text().to_owned()),
        })
    }
}
