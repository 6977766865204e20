//! The one certain remedy of a finding, as edits of a file.

use std::ops::Range;

use crate::base::source::Span;

/// Neither its title nor its edits hold a value.
#[derive(Clone, Debug)]
pub struct Fix {
    /// An imperative, as in "rename it to `port`".
    pub title: String,
    pub edits: Vec<Edit>,
}

#[derive(Clone, Debug)]
pub struct Edit {
    /// The key or the value that changes.
    pub node: Span,
    /// The bytes to replace, in the decoded text of that node's source.
    pub range: Range<usize>,
    pub text: String,
}
