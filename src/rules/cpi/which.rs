//! Tells which CPI gets an instance's `cloud_properties`.

use super::data::{self, ALL, Cpi};
use crate::bosh::manifest::{CloudConfig, Group, Name};
use crate::bosh::plan::PlanInput;
use crate::yaml::Node;

/// The entry of the CPI configs that an AZ names.
pub fn config_entry<'a>(input: &'a PlanInput, az: &Node) -> Option<&'a Node> {
    let name = Name::at(az, "cpi")?;
    let mut entries = input
        .cpi_configs
        .iter()
        .flat_map(|config| config.items_of("cpis"));
    entries.find(|entry| {
        name.is_at(entry, "name")
            || Name::of_entries(entry, "migrated_from", "name").contains(&name)
    })
}

/// None unless the inputs leave no doubt. `az` is the entry of the cloud config.
pub fn of(
    input: &PlanInput,
    cloud: &CloudConfig,
    group: &Group,
    az: Option<&Node>,
) -> Option<&'static Cpi> {
    if let Some(name) = &input.cpi {
        return data::named(name);
    }
    if let Some(entry) = az.and_then(|az| config_entry(input, az)) {
        return data::named(&entry.get("type")?.key_text());
    }
    let deployment = &input.deployment;
    if let Some(provider) = deployment
        .groups
        .iter()
        .find(|group| group.is_cloud_provider)
    {
        return ALL
            .iter()
            .find(|cpi| provider.jobs.iter().any(|job| job.name.as_str() == cpi.job));
    }
    let stemcell = deployment
        .stemcell(group)
        .and_then(|stemcell| Name::at(stemcell.0, "name").or_else(|| Name::at(stemcell.0, "url")));
    if let Some(name) = stemcell.filter(Name::is_known) {
        return ALL.iter().find(|cpi| name.as_str().contains(&cpi.stemcell));
    }
    by_keys(cloud)
}

/// Not for AZs that name their CPIs, which may be on several clouds.
fn by_keys(cloud: &CloudConfig) -> Option<&'static Cpi> {
    let mut maps = Vec::new();
    for file in &cloud.files {
        file.walk(&mut |node| maps.extend(node.get("cloud_properties")));
    }
    let has_signs = |cpi: &&Cpi| {
        cpi.signs
            .iter()
            .all(|sign| maps.iter().any(|map| map.get(sign).is_some()))
    };
    let mut azs = cloud.files.iter().flat_map(|file| file.items_of("azs"));
    match Vec::from_iter(ALL.iter().filter(has_signs))[..] {
        [only] if azs.all(|az| az.get("cpi").is_none()) => Some(only),
        _ => None,
    }
}
