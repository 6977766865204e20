//! The commands. Each returns data, and leaves printing to `cli`.

pub mod diff;
pub mod explain;
pub mod fix;
pub mod interpolate;
pub mod release;
pub mod render;
#[cfg(feature = "cli")]
pub mod schema;
pub mod secret;
pub mod test;
pub mod validate;

use crate::diagnostic::wording;

/// Text with colour codes, as the command line writes it to a pipe.
pub fn without_colour(styled: &str) -> String {
    anstream::adapter::strip_str(&wording::escape_bidi(styled)).to_string()
}
