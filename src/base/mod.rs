//! What every layer needs: files, places in them, limits, progress and scratch folders.

pub mod access;
pub mod files;
pub mod git;
pub mod hex;
pub mod limits;
pub mod memo;
pub mod progress;
pub mod replace;
pub mod scratch;
pub mod source;
pub mod words;
