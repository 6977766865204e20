//! What the templates wrote.

pub mod gce_nodes;
pub mod ini_misread;
pub mod invalid_syntax;
pub mod provider_file;
