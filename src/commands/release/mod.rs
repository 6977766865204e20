//! `jobsmith release`: the commands that work on a release, with no manifest.

pub mod export;
