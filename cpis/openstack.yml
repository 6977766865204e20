# cloudfoundry/bosh-openstack-cpi-release: the Ruby job. The Go job differs, and is not described.
commit: e2856a3
job: openstack_cpi
stemcell: openstack-kvm
signs: [net_id, instance_type]
vm_resources: {instance_type: m1.small}
most_networks: [{types: [dynamic], most: 1}, {types: [vip], most: 1}]
unique_in_networks: net_id

vm:
  keys:
    instance_type: {}
    availability_zone: {}
    availability_zones: {type: array}
    key_name: {}
    security_groups: &list {type: array}
    scheduler_hints: {}
    boot_from_volume: {}
    root_disk: {properties: {size: {}}}
    allowed_address_pairs: {}
    loadbalancer_pools: {type: array, items: {type: object, required: [name, port], properties: {name: {}, port: {}}}}
  checks:
  - {message: needs `instance_type`, needs: {required: [instance_type]}}
  - message: refuses `availability_zones` beside `availability_zone`, even a null one
    sees_null: true
    when: {required: [availability_zone]}
    needs: {properties: {availability_zones: false}}
  - message: needs `root_disk.size`, in GiB and at least 1, to boot from a volume
    when: {required: [boot_from_volume], properties: {boot_from_volume: {const: true}}}
    needs: {properties: {root_disk: {type: object, required: [size], properties: {size: {type: number, minimum: 1}}}}}
  - message: needs `ignore_server_availability_zone` for `availability_zones`
    when:
      required: [_settings]
      properties: {_settings: {required: [ignore_server_availability_zone], properties: {ignore_server_availability_zone: {const: false}}}}
    needs: {properties: {availability_zones: false}}
  ignored:
    flavor: use `instance_type`

network:
  keys: {net_id: {}, security_groups: *list}
  checks:
  - {message: needs `net_id`, when: {properties: {_type: {const: manual}}}, needs: {required: [net_id]}}

disk:
  keys: {type: {}}
  ignored:
    volume_type: use `type`
    disk_type: use `type`
