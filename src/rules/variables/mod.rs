//! Declared and given variables.

pub mod certificates;
pub mod declarations;
