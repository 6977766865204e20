use std::sync::Arc;

use serde_json::json;

use super::*;
use crate::bosh::release::OpenReleases;
use crate::test_support::{Folder, parse};

const CLOUD: &str = "
azs: [{name: z1}, {name: z2}]
networks:
- name: net
  subnets:
  - {az: z1, range: 10.0.1.0/24, gateway: 10.0.1.1, static: [10.0.1.200]}
  - {az: z2, range: 10.0.2.0/24, gateway: 10.0.2.1, reserved: [10.0.2.2 - 10.0.2.9]}
";
const SHARED_DB: &str = "{name: db, provides: {db: {shared: true}}}";
const CONSUMING_APP: &str = "{name: app, consumes: {db: {deployment: data}}}";

/// Deployments to plan, and a release whose job `app` consumes a link from its job `db`.
struct Fixture {
    releases: Arc<Releases>,
    inputs: Vec<PlanInput>,
    _folder: Folder,
}

impl Fixture {
    fn new() -> Self {
        let folder = Folder::new();
        let provides = "provides: [{name: db, type: sql, properties: [db.port]}]";
        folder.job(
            "db",
            &format!("{provides}\nproperties: {{db.port: {{default: 5432}}}}"),
            &[],
        );
        folder.job("app", "consumes: [{name: db, type: sql}]", &[]);
        let releases = OpenReleases::default()
            .open(&[(None, folder.path("r"))], &[])
            .unwrap();
        Self {
            releases,
            inputs: Vec::new(),
            _folder: folder,
        }
    }

    fn add(&mut self, manifest: &str) -> &mut PlanInput {
        self.inputs.push(PlanInput {
            on_director: None,
            cpi_configs: Vec::new(),
            cpi: None,
            id: DeploymentId(self.inputs.len()),
            director: None,
            deployment: Deployment::new(parse(manifest), Vec::new()),
            cloud: Some(CloudConfig::new(vec![parse(CLOUD)])),
            existing_instances: Vec::new(),
            earlier_numbers: None,
            releases: Arc::clone(&self.releases),
            stand_ins: None,
            unread_deployments: Vec::new(),
        });
        self.inputs.last_mut().unwrap()
    }

    /// A deployment with one instance of one job.
    fn add_job(&mut self, name: &str, job: &str) -> &mut PlanInput {
        self.add(&format!(
            "{{name: {name}, instance_groups: [{}]}}",
            group("g", job, "")
        ))
    }

    fn plans(&self) -> Vec<Plan> {
        let inputs: Vec<&PlanInput> = self.inputs.iter().collect();
        place(&inputs).collect_providers().resolve_links()
    }

    fn addresses(&self) -> Vec<String> {
        self.plans().iter().flat_map(addresses).collect()
    }

    /// The link of the last deployment's first job.
    fn link(&self) -> Link {
        self.plans().last().unwrap().groups[0].jobs[0].links["db"].clone()
    }

    fn first_message(&self) -> String {
        self.plans().last().unwrap().findings[0]
            .message()
            .to_owned()
    }
}

fn group(name: &str, job: &str, more: &str) -> String {
    format!("{{name: {name}, azs: [z1], networks: [{{name: net}}], jobs: [{job}], {more}}}")
}

fn addresses(plan: &Plan) -> Vec<String> {
    let instances = plan.groups.iter().flat_map(|group| &group.instances);
    instances
        .map(|instance| instance.attachments[0].ip().key_text().into_owned())
        .collect()
}

#[test]
fn only_deployments_that_a_link_joins_share_addresses_and_do_so_in_order() {
    let mut fixture = Fixture::new();
    fixture.add_job("early", CONSUMING_APP);
    fixture.add_job("apart", "{name: db}");
    fixture.add_job("data", SHARED_DB);
    fixture.add_job("late", CONSUMING_APP);
    assert_eq!(
        fixture.addresses(),
        ["10.0.1.2", "10.0.1.2", "10.0.1.3", "10.0.1.4"]
    );
    let instances = fixture.link().content.get("instances").unwrap().to_json();
    assert_eq!(instances[0]["address"], "10.0.1.3");
}

#[test]
fn an_errand_takes_no_address_from_a_later_deployment() {
    let mut fixture = Fixture::new();
    let errand = group("task", "", "lifecycle: errand");
    fixture.add(&format!(
        "{{name: data, instance_groups: [{errand}, {}]}}",
        group("g", SHARED_DB, "")
    ));
    fixture.add_job("shop", CONSUMING_APP);
    assert_eq!(fixture.addresses(), ["10.0.1.4", "10.0.1.2", "10.0.1.3"]);
}

#[test]
fn a_manual_link_joins_no_deployments() {
    let mut fixture = Fixture::new();
    fixture.add_job("data", SHARED_DB);
    fixture.add_job(
        "shop",
        "{name: app, consumes: {db: {deployment: data, instances: []}}}",
    );
    assert_eq!(fixture.addresses(), ["10.0.1.2", "10.0.1.2"]);
}

#[test]
fn a_director_keeps_deployments_of_one_name_apart() {
    let mut fixture = Fixture::new();
    fixture.add_job("data", SHARED_DB);
    fixture.add_job(
        "data",
        "{name: db, provides: {db: {shared: true}}, properties: {db: {port: 1}}}",
    );
    fixture.add_job("shop", CONSUMING_APP);
    let LinkResolution::Unavailable(why) = fixture.link().resolution else {
        panic!("two deployments match")
    };
    assert!(why.help().unwrap().contains("`director`"));

    for input in &mut fixture.inputs[1..] {
        input.director = Some("production".to_owned());
    }
    assert_eq!(
        fixture.link().content.get("properties").unwrap().to_json(),
        json!({"db": {"port": 1}})
    );
}

#[test]
fn an_unshared_provider_causes_no_ambiguity() {
    let mut fixture = Fixture::new();
    let groups = [group("a", "{name: db}", ""), group("b", SHARED_DB, "")].join(", ");
    fixture.add(&format!("{{name: data, instance_groups: [{groups}]}}"));
    fixture.add_job("shop", CONSUMING_APP);
    assert_eq!(
        fixture
            .link()
            .content
            .get("instance_group")
            .unwrap()
            .to_json(),
        "b"
    );
}

#[test]
fn an_unsupplied_job_may_be_the_provider_only_if_its_manifest_shares_that_name() {
    let mut fixture = Fixture::new();
    fixture.add_job("data", SHARED_DB).releases = Arc::default();
    fixture.add_job("shop", CONSUMING_APP);
    assert!(matches!(
        fixture.link().resolution,
        LinkResolution::Unavailable(_)
    ));

    let mut fixture = Fixture::new();
    fixture
        .add_job(
            "data",
            "{name: db, provides: {db: {as: other, shared: true}}}",
        )
        .releases = Arc::default();
    fixture.add_job("shop", CONSUMING_APP);
    assert!(
        fixture
            .first_message()
            .contains("needs a shared provider named `db` in deployment `data`")
    );
}

#[test]
fn short_dns_numbers_continue_from_the_earlier_deployment() {
    let mut fixture = Fixture::new();
    fixture.add_job("data", SHARED_DB);
    let features = "{use_dns_addresses: true, use_short_dns_addresses: true}";
    fixture.add(&format!(
        "{{name: shop, features: {features}, instance_groups: [{}]}}",
        group("g", CONSUMING_APP, "")
    ));
    let spec = fixture.plans()[1].groups[0].instances[0].spec.to_json();
    assert_eq!(spec["address"], "q-m2n1s0.q-g3.bosh");
}
