//! What `bosh create-env` refuses, much of it only after it has made the VM.

pub mod cloud_provider;
pub mod download_urls;
pub mod group;
pub mod networks;
pub mod non_string_key;

#[cfg(test)]
mod testing {
    use crate::test_support::{Folder, findings};

    const VALID: &str = "\
name: lab
releases: [{name: r, url: 'file://r.tgz'}]
networks: [{name: net, type: manual, subnets: [{range: 10.0.0.0/24, gateway: 10.0.0.1}]}]
resource_pools: [{name: vms, network: net, stemcell: {url: 'file://s.tgz'}}]
cloud_provider: {template: {name: cpi, release: r}}
instance_groups:
- {name: box, instances: 1, resource_pool: vms, properties: {}, jobs: [{name: app, release: r}],
   networks: [{name: net, static_ips: [10.0.0.6]}]}
";

    /// The findings for a valid manifest after the first `old` in it is replaced by `new`.
    pub fn replacing(old: &str, new: &str) -> Vec<String> {
        assert!(VALID.contains(old), "{old}");
        let folder = Folder::new();
        folder
            .job("app", "properties: {a: {}}", &[])
            .job("cpi", "", &[("bin/cpi", "")]);
        findings(&folder.inputs(&VALID.replacen(old, new, 1)))
    }
}
