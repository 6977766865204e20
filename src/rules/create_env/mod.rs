//! What `bosh create-env` refuses, much of it only after it has made the VM.

pub mod cloud_provider;
pub mod download_urls;
pub mod group;
pub mod networks;
pub mod non_string_key;
