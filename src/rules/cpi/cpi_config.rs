//! CPI configs, and the AZs that name their CPIs. The Director stores a faulty config, and fails
//! the next deploy.

use std::collections::HashSet;

use super::which;
use crate::bosh::manifest::Name;
use crate::diagnostic::{Diagnostic, Rule};
use crate::rules::Subject;
use crate::rules::walk::InputRule;
use crate::yaml::Node;

#[derive(Default)]
pub struct CpiConfig;

impl InputRule for CpiConfig {
    fn visit_manifest(&mut self, subject: &Subject<'_>, findings: &mut Vec<Diagnostic>) {
        let input = subject.plan_input;
        let mut names = HashSet::new();
        for entry in input
            .cpi_configs
            .iter()
            .flat_map(|config| config.items_of("cpis"))
        {
            for name in Name::at(entry, "name").into_iter().chain(Name::of_entries(
                entry,
                "migrated_from",
                "name",
            )) {
                if !names.insert(name.as_str().to_owned()) {
                    let message =
                        format!("the CPI name `{name}` is used twice, counting `migrated_from`");
                    findings.push(name.finding(Rule::DuplicateName, message));
                }
            }
        }
        let Some(cloud) = &input.cloud else {
            return;
        };
        let instances = subject
            .plan
            .groups
            .iter()
            .flat_map(|group| &group.instances);
        let used: HashSet<&str> = instances
            .filter_map(|one| Some(one.az.as_ref()?.as_str()))
            .collect();
        let azs = cloud.files.iter().flat_map(|file| file.items_of("azs"));
        let azs: Vec<(Name, &Node)> = azs
            .filter_map(|az| Some((Name::at(az, "name")?, az)))
            .filter(|(name, _)| used.contains(name.as_str()))
            .collect();
        // Without a CPI config no AZ may name a CPI, and with one all must.
        let has_config = !input.cpi_configs.is_empty();
        let must_name = has_config || azs.iter().any(|(_, az)| az.get_non_null("cpi").is_some());
        for (name, az) in azs.into_iter().filter(|_| must_name) {
            match Name::at(az, "cpi") {
                None => {
                    let message = format!(
                        "AZ `{name}` has no `cpi`, which every AZ needs once there is a CPI config"
                    );
                    findings.push(name.finding(Rule::MissingKey, message));
                }
                Some(cpi)
                    if has_config && cpi.is_known() && which::config_entry(input, az).is_none() =>
                {
                    let finding = cpi.finding(
                        Rule::UnknownReference,
                        format!("no CPI config has the CPI `{cpi}`"),
                    );
                    findings
                        .push(finding.suggesting(cpi.as_str(), names.iter().map(String::as_str)));
                }
                Some(_) => {}
            }
        }
    }
}
