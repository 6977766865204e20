job: cloud-provider
properties:
  cloud-provider:
    type: gce
    gce: {project-id: acme-prod, network-name: k8s}
cases:
- name: minimal
  expect:
    golden: [config/cloud-provider.ini, config/service_key.json, bin/cloud-provider_utils]
    absent: [config/vsphere.yaml, config/csi-vsphere.ini, config/azure.json]
- name: with a key and every option
  properties:
    cloud-provider:
      gce:
        subnetwork-name: nodes
        worker-node-tag: k8s-worker
        service_key: '{"type":"service_account"}'
        multizone: true
        regional: false
  expect:
    golden: [config/cloud-provider.ini, config/service_key.json, bin/cloud-provider_utils]
- name: a key given as a map
  properties: {cloud-provider: {gce: {service_key: {type: service_account, private_key: "a\nb"}}}}
  expect:
    values:
      config/service_key.json: {/private_key: "a\nb"}
      config/cloud-provider.ini: {/Global/token-url: nil}
- name: a path in place of the key
  properties: {cloud-provider: {gce: {service_key: /home/ops/key.json}}}
  expect:
    errors: [{rule: property-invalid, property: cloud-provider.gce.service_key}]
- name: every missing field at once
  properties: {cloud-provider: {gce: {project-id: null, network-name: null}}}
  expect:
    errors:
    - {rule: property-missing, property: cloud-provider.gce.project-id}
    - {rule: property-missing, property: cloud-provider.gce.network-name}
- name: the free map of later kubo versions
  properties:
    cloud-provider: {gce: null}
    cloud-config: {Global: {project-id: acme-prod, node-tags: 'a "b"', multizone: true}}
  expect:
    golden: [config/cloud-provider.ini]
- name: a list in the free map repeats its key
  properties:
    cloud-config: {Global: {node-tags: [a, 'b "c"', 7], alpha-features: [], project-id: acme-prod}}
  expect:
    golden: [config/cloud-provider.ini]
- name: the free map nests no deeper than a list
  properties:
    cloud-config: {Global: {node-tags: [a, [b]], project-id: {name: acme-prod}}}
  expect:
    errors:
    - {rule: property-invalid, property: cloud-config.Global.node-tags.1}
    - {rule: property-invalid, property: cloud-config.Global.project-id}
- name: the type alone from kubo 0.23.3 on
  instance: {release: {name: kubo, version: 0.23.3}}
  properties: {cloud-provider: {gce: null}}
  expect:
    golden: [config/cloud-provider.ini]
- name: the type alone before kubo 0.23.3
  instance: {release: {name: kubo, version: 0.23.2}}
  properties: {cloud-provider: {gce: null}}
  expect:
    errors: [{rule: property-missing}]
- name: a key that would add a line
  properties:
    cloud-config: {Global: {"a=b\ntoken-url": x}}
  expect:
    errors: [{rule: property-invalid, property: cloud-config.Global}]
- name: today's readers take project and network from the metadata
  properties: {cloud-provider: {consumers: [controller-manager], gce: {project-id: null, network-name: null, regional: true}}}
  expect:
    golden: [config/cloud-provider.ini]
- name: a shared VPC
  properties: {cloud-provider: {gce: {network-project-id: acme-host}}}
  expect:
    values:
      config/cloud-provider.ini: {/Global/network-project-id: acme-host}
