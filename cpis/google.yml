# cloudfoundry/bosh-google-cpi-release. Go's JSON is strict on types.
commit: d5cf5a0
job: google_cpi
stemcell: google-kvm
signs: [subnetwork_name, machine_type]
ignores_case: true
vm_resources: {cpu: 1, ram: 1024, root_disk_size_gb: 10}
most_networks: [{types: [manual, dynamic], most: 1}, {types: [vip], most: 1}]

vm:
  keys:
    zone: &text {type: string}
    name: *text
    machine_type: *text
    machine_series: *text
    cpu: &integer {type: integer}
    ram: *integer
    root_disk_size_gb: *integer
    root_disk_type: *text
    automatic_restart: &flag {type: boolean}
    on_host_maintenance: *text
    preemptible: *flag
    provisioning_model: {enum: [SPOT, STANDARD, ""]}
    service_account: *text
    service_scopes: {type: array, items: *text}
    target_pool: *text
    backend_service: {type: [string, object], required: [name]}
    tags: &tags
      type: array
      items:
        type: string
        pattern: ^[A-Za-z][A-Za-z0-9-]{0,61}[A-Za-z0-9]$
        description: 2 to 63 letters, digits and hyphens, with a letter first and no hyphen last
    labels:
      type: object
      additionalProperties:
        type: string
        pattern: ^[a-z0-9]([-_a-z0-9]{0,61}[a-z0-9])?$
        description: 1 to 63 small letters, digits, hyphens and underscores
    ephemeral_external_ip: *flag
    ephemeral_disk_type: *text
    ip_forwarding: *flag
    accelerators: {type: array, items: {type: object, properties: {type: *text, count: *integer}}}
    node_group: *text
  checks:
  - {message: needs `zone`, needs: {required: [zone]}}
  - message: needs `machine_type`, or both `cpu` and `ram`
    needs: {anyOf: [{required: [machine_type]}, {required: [cpu, ram]}]}
  - message: refuses `machine_type` beside `cpu` or `ram`, which `vm_resources` also sets
    when: {anyOf: [{required: [cpu]}, {required: [ram]}]}
    needs: {properties: {machine_type: {const: ""}}}
  - message: needs each key of `labels` to be 1 to 63 small letters, digits and hyphens, with a letter first
    needs: {properties: {labels: {propertyNames: {pattern: "^[a-z]([-a-z0-9]{0,61}[a-z0-9])?$|\\(\\("}}}}
  - message: ignores an `ephemeral_disk_type` other than local-ssd
    is_warning: true
    needs: {properties: {ephemeral_disk_type: {enum: [local-ssd, ""]}}}
  - message: ignores `preemptible` beside `provisioning_model`
    is_warning: true
    when: {required: [provisioning_model]}
    needs: {properties: {preemptible: {const: false}}}
  ignored:
    root_disk: use `root_disk_size_gb` and `root_disk_type`
    ephemeral_disk: the root disk holds the ephemeral data, so use `root_disk_size_gb`
    instance_type: use `machine_type`

network:
  keys:
    network_name: *text
    xpn_host_project_id: *text
    subnetwork_name: *text
    tags: *tags
    ephemeral_external_ip: *flag
    ip_forwarding: *flag

disk:
  keys: {type: *text}
  ignored:
    disk_type: use `type`
    zone: a disk is made in its VM's zone
