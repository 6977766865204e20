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

- name: the top-level keys of a manifest
  manifest: &top_level "$1\ninstance_groups: []"
  rows:
  # Link DNS names need DNS addresses.
  - ["features: {use_link_dns_names: true, use_dns_addresses: true}", quiet]
  - ["features: {use_link_dns_names: true, use_dns_addresses: ((dns))}", quiet]
  # Only a filter that names a deployment is refused.
  - ["addons: [{name: a, jobs: [], exclude: {deployments: [shop]}}]", refused-key:1]
  - ["addons: [{name: a, jobs: [], exclude: {deployments: []}}]", quiet]
  - ["addons: [{name: a, jobs: [], exclude: {deployments: ((list))}}]", quiet]
  # These names are distinct, and valid in DNS.
  - ["releases:\n- {name: b, version: x}\n- {name: a, version: z}", quiet]
  - ["name: my_demo.1", quiet]
  - ["name: ((env))-", quiet]
  # The finding on a missing key points at the misspelling.
  - ["variables:\n- type: password\n  nmae: a", missing-key:3 unknown-key:3]
  # A key that holds an anchor passes, unless it is misspelt. So does an unresolved key.
  - ["tag: &t {}", unknown-key:1]
  - ["shared: &s {}", quiet]
  - ["((key)): 1", quiet]
  # Versions and tags are retyped, as properties are.
  - ["releases: [{name: a, version: 1.10}]", retyped-value:1]
  - ["releases: [{name: a, version: '1.10'}]", quiet]
  - ["tags: {a: 1.10}", retyped-value:1]
  - ["tags: {a: '1.10'}", quiet]

- name: the list of groups
  manifest: "instance_groups: $1"
  rows:
  - ["((groups))", quiet]
  # A name starts and ends with a letter or a digit. An unresolved name is not judged.
  - ["[{name: web_1, jobs: []}]", quiet]
  - ["[{name: ((env))_, jobs: []}]", quiet]
  - ["[{name: a, jobs: []}, {name: ((a)), jobs: []}]", quiet]
  # An unresolved key may be the missing one.
  - ["[{((key)): a}]", quiet]
  - ["[{name: a, jobs: []}]", quiet]

- name: the keys of a group
  manifest: *group
  rows:
  - ["azs: []", invalid-value:2]
  - ["azs: z1", wrong-type:2]
  - ["instances: -1", invalid-value:2]
  - ["update: {canaries: few}", invalid-value:2]
  - ["lifecycle: ((kind)), update: {canaries: 10%, canary_watch_time: 1000-2000}", quiet]
  - ["azs: [z1], migrated_from: [{name: old, az: ((az))}]", quiet]

- name: the names and keys of networks
  manifest: *no_groups
  cloud: "networks: [$1]"
  rows:
  - ["{name: a_b, type: vip}, {name: A-b, type: vip}", duplicate-name:1]
  # Only a dynamic network refuses `az`.
  - ["{name: n1, subnets: [], az: z1}", unknown-key:1]

- name: a subnet has a CIDR and single addresses
  manifest: *no_groups
  cloud: "azs: [{name: z1}, {name: z2}]\nnetworks:\n- {name: net, subnets: [{$1}]}"
  rows:
  - ["range: 10.0.0.1/32", invalid-value:3]
  - ["range: 10.0.0.5/255.255.255.0, dns: [10.0.0.2/32]", quiet]

- name: a group may migrate from itself
  manifest: |
    instance_groups:
    - {name: a, jobs: [], migrated_from: [{name: $1}]}
    - {name: b, jobs: [], migrated_from: [{name: old}]}
  rows:
  - [a, quiet]
  - ["((old))", quiet]

- name: a link must be in the same list of the spec
  specs: {j: "provides: [{name: db, type: db}]"}
  manifest: *job
  rows:
  - ["consumes: {db: nil}", unknown-link:4]
  - ["provides: {db: {as: a}}", quiet]
  - ["provides: {((link)): {as: a}}", quiet]

- name: an unresolved name may be that of any release
  manifest: |
    instance_groups: [{name: web, jobs: [{name: j, release: $1}]}]
    releases: [{name: $2, version: x}]
  rows:
  - ["((a))", b, quiet]
  - [a, "((b))", quiet]

- name: an unresolved name may be that of the supplied release
  specs: {j: ""}
  manifest: *top_level
  rows:
  - ["releases: [{name: ((name)), version: x}]", quiet]

- name: the OS and the major version of a compiled release match the stemcell
  manifest: |
    releases: [{name: r, version: 1, exported_from: [{os: $2, version: '1.1'}]}]
    stemcells: [{alias: s, $1}]
    name: d
    update: {canaries: 1, max_in_flight: 1, canary_watch_time: 1, update_watch_time: 1}
    instance_groups:
    - {name: g, instances: 1, stemcell: s, vm_type: t, networks: [{name: a}],
       jobs: [{name: j, release: r}]}
  rows:
  - ["os: jammy, version: latest", noble, conflicting-keys:1]
  - ["os: jammy, version: 1.latest", jammy, quiet]
  - ["name: bosh-jammy-go_agent, version: '1.5'", jammy, quiet]
  - ["os: ((os)), version: '1.5'", noble, quiet]

- name: a release has one exact version in the manifest and in a runtime config
  manifest: "releases: [{name: a, version: $1}]\ninstance_groups: [{name: web, jobs: []}]"
  runtime: |
    addons: [{name: x, jobs: [{name: j, release: a}], include: {instance_groups: [$3]}}]
    releases: [{name: a, version: $2}]
  rows:
  - ["1", latest, web, invalid-value:2]
  - ["1", "2", web, conflicting-keys:1]
  - ["1", "1", web, quiet]
  # A latest or unresolved version may be the same.
  - [latest, "2", web, quiet]
  - ["((version))", "2", web, quiet]
  - ["1", "((version))", web, quiet]
  # An addon that does not apply brings no release.
  - ["1", "2", other, quiet]

- name: a CA that is unresolved may be declared later
  manifest: &late_ca |
    variables:
    - {name: tls, type: certificate, options: {common_name: a, ca: $1}}
    - {name: ca, type: certificate, options: {common_name: a, is_ca: true}}
    instance_groups: []
  rows:
  - ["((name))", quiet]

- name: a CA that is given may be declared later
  manifest: *late_ca
  vars: "ca: {}"
  rows:
  - [ca, quiet]

- name: an absolute or unresolved CA needs no declaration
  manifest: &undeclared_ca |
    variables: [{name: tls, type: certificate, options: {common_name: a, ca: $1}}]
    instance_groups: []
  rows:
  - [/shared/ca, quiet]
  - ["((name))", quiet]

- name: a given CA needs no declaration
  manifest: *undeclared_ca
  vars: "ca: {}"
  rows:
  - [ca, quiet]

- name: the signer is a CA
  manifest: |
    variables:
    - {name: root, type: certificate, options: {common_name: r, $1}}
    - {name: leaf, type: certificate, options: {ca: root, common_name: a}}
    instance_groups: []
  rows:
  - ["self_sign: true", variable-invalid:3]
  - ["is_ca: ((flag))", quiet]

- name: double brackets must hold a name
  manifest: "tags: {a: '$1'}\ninstance_groups: []"
  rows:
  - ["$((1+2))", variable-invalid:1]
  - ["((a.))", variable-invalid:1]
  - ["(( a ))", variable-invalid:1]
  - ["((!a))", quiet]
  - ["(1+(2))", quiet]
  - ["((/shared/tls.ca))", quiet]

- name: a part of a variable is one that its type has
  manifest: &typed_variable "variables: [{name: v, type: $1}]\nproperties: {a: $2}\ninstance_groups: []"
  rows:
  - [rsa, "((v.key))", variable-invalid:2]
  - [password, "((v.password))", variable-invalid:2]
  - [user, "((v.username.x))", variable-invalid:2]
  - [user, "a-((v))", variable-invalid:2]
  - [ssh, "a-((v.public_key_fingerprint))", quiet]
  - [user, "((v))", quiet]

- name: a given value may have any part
  manifest: *typed_variable
  vars: "v: {key: k}"
  rows:
  - [rsa, "((v.key))", quiet]

- name: an unused variable is reported where it is set
  manifest: "tags: {a: ((a)), c: ((unresolved))}\ninstance_groups: []"
  vars: $1
  rows:
  - ["a: x\nb: x", unused-variable:2]
  - ["a: x", quiet]

- name: a dot inside a value or a variable is no path
  specs: {j: "properties: {a.b: {}, labels: {}}"}
  manifest: *job
  rows:
  - ["properties: {labels: {example.com: 1}}", quiet]
  - ["properties: {((a.b)): 1}", quiet]

- name: a property that the job may get anyway is not hidden
  specs: {j: "properties: {a: {}, b: {}}"}
  manifest: "instance_groups:\n- name: web\n  jobs:\n  - {name: j, $1}\n  properties: {a: 1}"
  rows:
  - ["properties: {a: 2}", quiet]
  - ["properties: ((own))", quiet]
  - ["", quiet]

- name: only the old name of a renamed property is reported
  specs: {j: "properties: {new: {renamed_from: [old]}}"}
  manifest: *job
  rows:
  - ["properties: {old: 1}", renamed-property:4]
  - ["properties: {new: 1}", quiet]
  - ["properties: ((properties))", quiet]

- name: either YAML library may retype a property
  specs: {j: "properties: {id: {}, port: {default: 80}}"}
  manifest: *job
  rows:
  - ["properties: {id: 0123}", retyped-value:4]
  - ["properties: {id: [{a: yes}]}", retyped-value:4]
  - ["properties: {id: '80,443'}", retyped-value:4]
  # A value that is quoted, expected or unresolved passes.
  - ["properties: {id: '0123'}", quiet]
  - ["properties: {port: 8_080}", quiet]
  - ["properties: {id: ((id))}", quiet]

- name: the first undeclared key on a path is reported
  specs: {j: "properties: {a.b: {}}"}
  manifest: "instance_groups:\n- name: web\n  jobs:\n  - {name: j, $1}\n$2"
  rows:
  - ["properties: {a: {c: {d: 1, e: 1}}}", "", unknown-property:4]
  - ["properties: {a: {b: {c: 1}}}", "", quiet]
  - ["properties: {a: {((key)): 1}}", "", quiet]
  - ["properties: ((properties))", "", quiet]
  # A job that is not supplied may take a shared key.
  - ["", "properties: {c: 1}", unknown-property:5]
  - ["", "  - {name: k, release: other}\nproperties: {c: 1}", quiet]

- name: the schema of the built-in job
  manifest: |
    instance_groups:
    - name: web
      jobs:
      - name: cloud-provider
        properties:
          cloud-provider:
            type: gce
            gce:
              project-id: acme
              $1
    $2
  rows:
  - ["network-name: [net]", "", property-invalid:10]
  - ["network-name: ((net))", "", quiet]
  # No schema applies to a group without instances.
  - ["", "  instances: 0", quiet]
