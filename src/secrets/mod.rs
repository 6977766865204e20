//! What may be shown of a rendered file, of a template's message and of an input's line.

pub mod deployed;
pub mod literal;
pub mod masking;
pub mod message;
pub mod snippet;

pub use crate::yaml::fragment::MASK;
