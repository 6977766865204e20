# cloudfoundry/bosh-azure-cpi-release.
commit: eb3489e
job: azure_cpi
stemcell: azure-hyperv
signs: [virtual_network_name]
vm_resources: {instance_types: [Standard_D2s_v3], ephemeral_disk: {size: 1024}}
most_networks: [{types: [vip], most: 1}]

vm:
  keys:
    instance_type: {}
    instance_types: {}
    root_disk:
      type: object
      properties: {size: {type: integer}, type: {}, placement: {enum: [resource-disk, cache-disk, remote]}, disk_encryption_set_name: {}}
    ephemeral_disk:
      type: object
      properties: {use_root_disk: {}, size: {}, type: {}, caching: {}, iops: {}, mbps: {}, disk_encryption_set_name: {}}
    caching: &caching {enum: [None, ReadOnly, ReadWrite]}
    availability_zone: {enum: [1, 2, 3, "1", "2", "3"]}
    availability_set:
      type: [string, object]
      properties: {name: {}, platform_update_domain_count: {}, platform_fault_domain_count: {}}
    platform_update_domain_count: {}
    platform_fault_domain_count: {}
    load_balancer: {type: [string, object, array]}
    application_gateway: {type: [string, object, array]}
    managed_identity:
      type: object
      properties: {type: {}, user_assigned_identity_name: {}}
      if: {required: [type], properties: {type: {const: UserAssigned}}}
      then: {required: [user_assigned_identity_name]}
    security_group: &group {type: [string, object]}
    application_security_groups: {}
    assign_dynamic_public_ip: {}
    ip_forwarding: {}
    accelerated_networking: {}
    storage_account_name: {}
    storage_account_kind: {}
    storage_account_type: {}
    storage_account_max_disk_number: {}
    resource_group_name: {}
    tags: {}
    capacity_reservation_group: {}
    capacity_reservation_group_id: {}
  checks:
  - message: needs `instance_type` or `instance_types`
    needs: {anyOf: [{required: [instance_type]}, {required: [instance_types], properties: {instance_types: {minItems: 1}}}]}
  - message: refuses `availability_set` beside `availability_zone`
    when: {required: [availability_zone]}
    needs: {properties: {availability_set: {type: object, properties: {name: false}}}}
  - message: fails on a null `root_disk` or `ephemeral_disk`; give `{}`
    sees_null: true
    needs: {properties: {root_disk: &no_null {not: {type: "null"}}, ephemeral_disk: *no_null}}
  - message: needs `ephemeral_disk.size` to be an integer of at least 1024
    needs:
      properties:
        ephemeral_disk: {if: {properties: {use_root_disk: {const: false}}}, then: {properties: {size: {type: integer, minimum: 1024}}}}
  - message: needs `use_managed_disks` for an `availability_zone`
    when: {required: [_settings], properties: {_settings: {required: [use_managed_disks], properties: {use_managed_disks: {const: false}}}}}
    needs: {properties: {availability_zone: false}}
  ignored:
    root_disk.storage_account_type: use `type`
    ephemeral_disk.storage_account_type: use `type`

network:
  keys:
    virtual_network_name: {}
    subnet_name: {}
    resource_group_name: {}
    security_group: *group
    application_security_groups: {}
    ip_forwarding: {}
    accelerated_networking: {}
  checks:
  - {message: needs `virtual_network_name`, needs: {required: [virtual_network_name]}}
  - {message: needs `subnet_name`, needs: {required: [subnet_name]}}

disk:
  keys: {caching: *caching, storage_account_type: {}, iops: {}, mbps: {}, disk_encryption_set_name: {}}
  ignored:
    type: use `storage_account_type`
