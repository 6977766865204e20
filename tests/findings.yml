# Small inputs, and the errors and warnings that `validate` gives for each, as RULE:LINE.
# docs/contributing.md has the format. tests/integration/cases/tables.rs runs the tables.

- name: create-env
  specs: {app: "properties: {a: {}}", cpi: ""}
  templates: {cpi: bin/cpi}
  manifest: |
    name: lab
    releases: [{name: r, url: 'file://r.tgz'}]
    networks: [{name: net, type: manual, subnets: [{range: 10.0.0.0/24, gateway: 10.0.0.1}]}]
    resource_pools: [{name: vms, network: net, stemcell: {url: 'file://s.tgz'}}]
    cloud_provider: {template: {name: cpi, release: r}}
    instance_groups:
    - {name: box, instances: 1, resource_pool: vms, properties: {}, jobs: [{name: app, release: r}],
       networks: [{name: net, static_ips: [10.0.0.6]}]}
  edits:
  # Exactly one job is the CPI.
  - [&cpi "template: {name: cpi, release: r}", "mbus: x", missing-key:5]
  - [*cpi, "templates: [{name: app, release: r}, {name: cpi, release: r}]", quiet]
  - [*cpi, "template: ((cpi))", quiet]
  # Keys and certificates are PEM.
  - ["r}}", "r}, cert: {ca: ca.pem}}", invalid-value:5]
  - ["r}}", "r}, ssh_tunnel: {private_key: '-----BEGIN PRIVATE KEY-----'}}", invalid-value:5]
  - ["r}}", "r}, cert: ((tls)), ssh_tunnel: {private_key: ../key.pem}}", quiet]
  # A download has a known scheme and a digest.
  - ["file://r.tgz", "r.tgz", invalid-value:2]
  - ["file://s.tgz", "https://a.example/((v))", missing-key:4]
  - ["'file://r.tgz'", "'https://a.example/r', sha1: ((digest))", quiet]
  - ["'file://r.tgz'", "((url))", quiet]
  # There is one instance of one group.
  - ["instances: 1", "instances: ((n))", quiet]
  - ["instance_groups:", "jobs:", quiet]
  - ["instance_groups:", "instance_groups:\n- ((more))", invalid-value:8]
  - ["jobs: [", "templates: [{name: app, release: r}], jobs: [", conflicting-keys:7]
  # The pools of the group must exist.
  - ["resource_pool: vms", "resource_pool: vm", unknown-reference:7]
  - ["instances: 1", "instances: 1, persistent_disk_pool: d", unknown-reference:7]
  # The job may have the properties in place of its group.
  - - "properties: {}, jobs: [{name: app, release: r"
    - "jobs: [{name: app, release: r, properties: {}"
    - quiet
  # A manual network has one subnet with a gateway.
  - ["subnets: [", "subnets: [{range: 10.0.0.0/24}, ", network-invalid:3]
  - [", gateway: 10.0.0.1", "", missing-key:3]
  - ["10.0.0.1", "10.0.1.1", network-invalid:3]
  - ["/24", "/255.255.255.0", invalid-value:3]
  - ["type: manual, ", "", missing-key:3]
  - ["10.0.0.0/24", "((cidr))", quiet]
  # The VM has one address, on a network that exists.
  - ["10.0.0.6", "10.0.0.6-10.0.0.7", invalid-value:8]
  - [", static_ips: [10.0.0.6]", "", static-ip:8]
  - ["network: net", "network: other", unknown-reference:4]
  - ["10.0.0.6", "((ip))", quiet]
  # A free map has only string keys.
  - ["properties: {}", "properties: {a: [{8080: web}]}", wrong-type:7]
  - ["network: net", "network: net, env: {n: 1}", wrong-type:4]
  - ["properties: {}", "properties: {a: {'8080': web, ((key)): x}}", quiet]

- name: only a subnet with an AWS id must reserve addresses
  manifest: &no_groups "instance_groups: []"
  cloud: |
    azs: [{name: z1}, {name: z2}]
    networks:
    - {name: net, subnets: [{range: 10.0.0.64/26, gateway: 10.0.0.65, reserved: [$2],
                             cloud_properties: {subnet: $1}}]}
  rows:
  - [subnet-0a1b2c3d, "10.0.0.66", unreserved-address:3]
  - [subnet-0a1b2c3d, "10.0.0.66-10.0.0.67", quiet]
  - [subnet-main, "", quiet]

- name: the addresses and AZs of a subnet
  manifest: *no_groups
  cloud: |
    azs: [{name: z1}, {name: z2}]
    networks:
    - {name: net, subnets: [{range: 10.0.0.0/24, $1}]}
  rows:
  # The gateway lies strictly inside the range.
  - ["gateway: 10.0.0.0", network-invalid:3]
  - ["gateway: 10.0.0.254", quiet]
  - ["gateway: ((router))", quiet]
  # Reserved and static addresses lie inside the range.
  - ["reserved: [10.0.0.250-10.0.1.2]", network-invalid:3]
  - ["static: 10.0.1.0/28", network-invalid:3]
  - ["reserved: [10.0.0.0/28], static: [10.0.0.16-10.0.0.40]", quiet]
  # No static block starts at a restricted address.
  - ["gateway: 10.0.0.1, static: [10.0.0.1-10.0.0.9]", network-invalid:3]
  - ["reserved: [10.0.0.2-10.0.0.9], static: [10.0.0.9-10.0.0.20]", network-invalid:3]
  - ["static: [10.0.0.0/28]", network-invalid:3]
  - ["gateway: 10.0.0.17, static: [10.0.0.16/28]", quiet]
  # A prefix must fit the range.
  - ["prefix: 33", network-invalid:3]
  - ["prefix: '28'", quiet]
  # A subnet lists known AZs.
  - ["azs: [z1, z9]", cloud-config-mismatch:3]
  - ["azs: [z1, ((other))]", quiet]
  # All subnets have an AZ, or none has.
  - ["az: z1}, {range: 10.0.1.0/24", network-invalid:3]
  - ["name: a}, {range: 10.0.1.0/24", quiet]

- name: the subnets of a network
  manifest: *no_groups
  cloud: "networks: [{name: a, $1}]"
  rows:
  # Subnets do not overlap.
  - ["subnets: [{range: 10.0.0.128/25}, {range: 10.0.0.0/24}]", network-invalid:1]
  - ["subnets: [{range: 10.0.0.128/25}, {range: 10.0.0.0/25}]", quiet]
  - ["subnets: [{range: ((a))}, {range: ((a))}]", quiet]
  # A dynamic network with subnets keeps its settings there.
  - ["type: dynamic, dns: [1.1.1.1], subnets: [{}]", conflicting-keys:1]
  - ["type: dynamic, dns: [1.1.1.1]", quiet]
  # A managed subnet may lack a range.
  - ["managed: true, subnets: [{name: s}]", quiet]

- name: subnets agree on their prefix
  manifest: *no_groups
  cloud: >-
    networks: [{name: a, subnets:
    [{range: 10.0.0.0/24}, {range: 10.0.1.0/24, prefix: $1}, {range: 10.0.2.0/24}]}]
  rows:
  - ["28", network-invalid:1]
  - ["32", quiet]

- name: compilation
  manifest: *no_groups
  cloud: |
    $1
    azs: [{name: z1}, {name: z2}]
    vm_types: [{name: small}]
    vm_extensions: [{name: lb}]
    networks: [{name: net, subnets: [{az: z1, range: 10.0.0.0/24}]}]
  rows:
  - ["", quiet]
  # The network needs a subnet in the AZ.
  - ["compilation: {workers: 1, network: net, az: z2}", cloud-config-mismatch:1]
  - ["compilation: {workers: 1, network: ((net)), az: ((az))}", quiet]
  # Empty cloud properties do not conflict with the VM type that extensions need.
  - - "compilation: {workers: 1, network: net, az: z1,
       vm_type: small, cloud_properties: {}, vm_extensions: [lb]}"
    - quiet

- name: a group and the cloud config
  manifest: &group "instance_groups:\n- {name: web, jobs: [], $1}"
  cloud: |
    azs: [{name: z1}, {name: z2}]
    vm_types: [{name: small}]
    networks:
    - name: net
      subnets: [{az: z1, range: 10.0.0.0/24, gateway: 10.0.0.1, static: [10.0.0.10-10.0.0.20]}]
    compilation: {workers: 1, network: net, az: z1, vm_type: small}
  rows:
  # Disk types, AZs and networks are looked up.
  - ["persistent_disks: [{name: a, type: other}]", cloud-config-mismatch:2]
  - ["azs: [other]", cloud-config-mismatch:2]
  - ["networks: [{name: other}]", cloud-config-mismatch:2]
  # An address must be in a static list.
  - ["azs: [z1], networks: [{name: net, static_ips: [10.0.0.21]}]", static-ip:2]
  - ["azs: [z1], networks: [{name: net, static_ips: [10.0.0.20]}]", quiet]
  - ["azs: [z1], networks: [{name: net, static_ips: [((address))]}]", quiet]
  # An unresolved AZ may have a subnet.
  - ["azs: [((az))], networks: [{name: net}]", quiet]

- name: each role has one default network
  manifest: |
    instance_groups:
    - {name: web, jobs: [], networks: [{name: a, default: $1}, {name: b, default: $2}]}
  rows:
  - ["[dns]", "[]", network-default:2]
  - ["[dns, gateway]", "[dns]", network-default:2]
  - ["[dns]", "((roles))", quiet]

- name: an unresolved address may be in the AZ of the instance's other address
  manifest: |
    instance_groups:
    - {name: web, jobs: [], azs: [z1, z2], networks: [
       {name: a, default: [dns, gateway], static_ips: [10.0.1.9]}, {name: b, static_ips: [$1]}]}
  cloud: |
    azs: [{name: z1}, {name: z2}]
    networks:
    - name: a
      subnets: [{az: z1, range: 10.0.1.0/24, static: [10.0.1.9]}, {az: z2, range: 10.0.2.0/24}]
    - name: b
      subnets:
      - {az: z1, range: 10.1.1.0/24, static: [10.1.1.9]}
      - {az: z2, range: 10.1.2.0/24, static: [10.1.2.9]}
  rows:
  - ["((address))", quiet]

- name: a range counts as its addresses, and what is unresolved is not counted
  manifest: |
    instance_groups:
    - {name: web, jobs: [], instances: $1, networks: [{name: a, static_ips: [$2]}]}
  rows:
  - ["1", "10.0.0.1-10.0.0.2", static-ip:2]
  - ["1", "[10.0.0.1], [10.0.0.2]", static-ip:2]
  - ["((count))", "10.0.0.1-10.0.0.2", quiet]
  - ["2", "((range))", quiet]

- name: an address is unique across networks
  manifest: |
    instance_groups:
    - {name: x, jobs: [], networks: [{name: a, static_ips: [10.0.0.1]}]}
    - {name: z, jobs: [], networks: [{name: $1, static_ips: [$2]}]}
  rows:
  - [b, "10.0.0.1", static-ip:3]
  - [a, "((address))", quiet]

- name: vip addresses come from one place
  manifest: |
    instance_groups:
    - {name: web, jobs: [], azs: [$1], networks: [{name: net, default: [dns, gateway]}, $2]}
  cloud: |
    azs: [{name: z1}, {name: z2}]
    networks:
    - {name: net, subnets: [{azs: [z1, z2], range: 10.0.0.0/24}]}
    - {name: bare, type: vip}
    - {name: pool, type: vip, subnets: [{az: z1, static: [203.0.113.5]}]}
  rows:
  - [z1, "{name: pool, static_ips: [203.0.113.5]}", static-ip:2]
  - [z2, "{name: pool}", static-ip:2]
  - [z1, "{name: bare, static_ips: ((ips))}", quiet]

- name: a manual link has instances
  specs: {j: "consumes: [{name: db, type: db}]"}
  manifest: &job "instance_groups:\n- name: web\n  jobs:\n  - {name: j, $1}\n"
  rows:
  - ["consumes: {db: {properties: {}}}", link-invalid:4]
  - ["consumes: {db: {instances: [], properties: {}}}", quiet]
  - ["consumes: {db: {instances: ((all)), properties: {}}}", quiet]

- name: an errand on an unresolved network may have an address for its link
  specs: {db: "provides: [{name: db, type: sql}]", app: "consumes: [{name: db, type: sql}]"}
  manifest: |
    instance_groups:
    - {name: e, lifecycle: errand, networks: [{name: $1}], jobs: [{name: db}, {name: app}]}
  cloud: |
    networks: [{name: manual, subnets: [{range: 10.0.0.0/24}]}, {name: dynamic, type: dynamic}]
  rows:
  - ["((network))", quiet]
