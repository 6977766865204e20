//! What the templates wrote.

pub mod built_in_mismatch;
pub mod invalid_syntax;
