//! A job's `properties_schema.json`, applied as the Director applies it.

mod compile;
mod describe;
mod keys;
mod ruby_regex;
mod violations;

use std::sync::{Arc, OnceLock};

use jsonschema::Validator;
use serde_json::Value as Json;

pub use violations::Violation;

use crate::base::source::{Source, Span};
use crate::diagnostic::{Diagnostic, Rule};

const DRAFT: &str = "https://json-schema.org/draft/2020-12/schema";

/// How many `$ref`s in a row are followed, since they may form a cycle.
const MAX_REF_HOPS: usize = 4;

pub struct Schema {
    pub(super) document: Json,
    span: Span,
    validator: OnceLock<Result<Validator, String>>,
}

impl Schema {
    pub(super) fn parse(source: &Arc<Source>) -> Result<Self, Diagnostic> {
        let document: Json = serde_json::from_str(&source.text).map_err(|error| {
            let message = format!("the schema is not JSON: {error}");
            let line = source.line_span(error.line());
            Diagnostic::new(Rule::ReleaseInvalid, &line, message)
        })?;
        let span = source.span(0..0);
        let draft = document["$schema"].as_str().unwrap_or_default();
        if draft.trim_end_matches('#') != DRAFT {
            let message = format!("the schema's `$schema` must be {DRAFT}");
            return Err(Diagnostic::new(Rule::ReleaseInvalid, &span, message));
        }
        Ok(Self {
            document,
            span,
            validator: OnceLock::new(),
        })
    }

    pub(super) fn validator(&self) -> Result<&Validator, &String> {
        self.validator
            .get_or_init(|| compile::validator(self.document.clone()))
            .as_ref()
    }

    /// What a subschema's `$ref` points at, within this document.
    fn ref_target(&self, schema: &Json) -> Option<&Json> {
        self.document
            .pointer(schema.get("$ref")?.as_str()?.strip_prefix('#')?)
    }
}
