//! The syntaxes of rendered files: writing a value into one, and reading one back.

pub mod escape;
pub mod gcfg;
pub mod monit;
pub mod overrides;
pub mod read_back;
pub mod shell;
#[cfg(test)]
mod tests;
