use crate::support::{Folder, need_ruby};

const CLOUD: &str = "
azs: [{name: z1}, {name: z2}]
networks:
- {name: net, subnets: [{azs: [z1, z2], range: 10.0.0.0/24, gateway: 10.0.0.1}]}
- {name: six, subnets: [{azs: [z1, z2], range: '2001:db8::/56', prefix: 64, dns: ['2001:db8::0053']}]}
";

/// What the template gives on each of three instances.
fn rendered(top: &str, network: &str, template: &str) -> Vec<String> {
    need_ruby();
    let folder = Folder::new();
    let group = format!(
        "{{name: g, instances: 3, azs: [z1, z2, z1], networks: [{{name: {network}}}], jobs: [{{name: j}}]}}"
    );
    folder
        .job(
            "j",
            "provides: [{name: l, type: t}]\nconsumes: [{name: l, type: t}]",
            &[("out", template)],
        )
        .write("cloud.yml", CLOUD)
        .write(
            "m.yml",
            format!("name: d\n{top}\ninstance_groups: [{group}]"),
        );
    folder
        .run("render m.yml --release r --cloud-config cloud.yml --out out")
        .expect(0);
    (0..3)
        .map(|index| folder.read(&format!("out/g/{index}/j/out")))
        .collect()
}

#[test]
fn addresses_go_to_one_az_after_the_other() {
    assert_eq!(
        rendered("", "net", "<%= spec.az %> <%= spec.ip %>"),
        ["z1 10.0.0.2", "z2 10.0.0.4", "z1 10.0.0.3"]
    );
}

#[test]
fn an_ipv6_subnet_with_a_prefix_gives_blocks() {
    let template =
        "<% n = spec.networks.six %><%= [n.ip, n.prefix, n.netmask, *n.dns].join(' ') %>";
    assert_eq!(
        rendered("", "six", template)[0],
        "2001:db8:0:1:: 64 ffff:ffff:ffff:ff00:0000:0000:0000:0000 2001:db8::53"
    );
}

#[test]
fn a_link_gives_the_name_of_one_instance() {
    let template = "<%= link('l').address(uuid: spec.id).sub(spec.id, 'ID') %>";
    assert_eq!(rendered("", "net", template)[1], "ID.g.net.d.bosh");
    assert_eq!(
        rendered("features: {use_short_dns_addresses: true}", "net", template)[1],
        "q-m2n1s0.q-g1.bosh"
    );
}
