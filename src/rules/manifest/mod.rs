//! Keys, types and names in the manifest and the configs.

pub mod conflicting_keys;
pub mod deployment_filter;
pub mod duplicate_name;
pub mod empty_list;
pub mod idle_addon;
pub mod invalid_dns_name;
pub mod invalid_value;
pub mod migrations;
pub mod missing_key;
pub mod misspelt_os;
pub mod no_instance_groups;
pub mod refused_key;
pub mod sketch;
pub mod unknown_key;
pub mod unknown_link;
pub mod unknown_reference;
pub mod wrong_type;
