//! A file on its way from a page, or to one.

use std::path::Path;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use puzzlepipe_api::text::PathText;
use puzzlepipe_api::{Encoding, Source};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::refusal::Refusal;

/// A file, as text or as bytes.
#[derive(Clone, Deserialize, Serialize, JsonSchema)]
pub(crate) struct Upload {
    pub name: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    text: Option<String>,
    /// The encoding of `text`; by default UTF-8.
    #[serde(skip_serializing_if = "Option::is_none")]
    encoding: Option<Encoding>,
    #[serde(skip_serializing_if = "Option::is_none")]
    base64: Option<String>,
}

impl Upload {
    pub fn of_bytes(path: &Path, bytes: &[u8]) -> Self {
        Self {
            name: path.portable(),
            text: None,
            encoding: None,
            base64: Some(BASE64_STANDARD.encode(bytes)),
        }
    }

    pub fn of_text(name: &str, text: &str) -> Self {
        Self {
            name: name.to_owned(),
            text: Some(text.to_owned()),
            encoding: None,
            base64: None,
        }
    }

    pub fn bytes(&self) -> Result<Vec<u8>, Refusal> {
        match &self.text {
            Some(text) => {
                let bytes = self.encoding.unwrap_or_default().encode(text);
                bytes
                    .map(Vec::from)
                    .ok_or_else(|| Refusal::Unencodable(self.name.clone()))
            }
            None => Ok(BASE64_STANDARD.decode(self.base64.as_deref().unwrap_or_default())?),
        }
    }

    /// The same bytes as text with its encoding, if they are text.
    pub fn decoded(self) -> Result<Self, Refusal> {
        let source = Source::new(&self.name, self.bytes()?);
        Ok(match source.decoded() {
            Some((text, encoding)) => Self {
                encoding: Some(encoding),
                ..Self::of_text(&self.name, text)
            },
            None => self,
        })
    }
}
