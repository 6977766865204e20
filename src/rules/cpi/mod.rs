//! What a CPI would refuse or ignore in `cloud_properties`, and the Director in a CPI config.

pub mod cloud_properties;
pub mod cpi_config;
mod data;
mod faults;
mod which;

pub use data::NAMES;
