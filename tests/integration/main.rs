//! Tests that drive the binary and the library. One program, because each would be linked on its own.

mod baseline;
mod built_in;
mod compatibility;
mod credhub;
mod diff;
mod docs;
mod encodings;
mod erb;
mod explain;
mod formats;
mod golden;
mod layers;
mod library;
mod limits;
mod links;
mod lint;
mod masking;
mod output;
mod owners;
mod project;
mod releases;
mod secrets;
mod stand_ins;
mod store;
mod support;
mod usage;
