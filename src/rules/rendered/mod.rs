//! What the templates wrote.

pub mod built_in_mismatch;
pub mod ini_misread;
pub mod invalid_syntax;
