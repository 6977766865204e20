# cloudfoundry/bosh-aws-cpi-release. It checks few types itself, and Ruby fails on these.
commit: f8ae83b
job: aws_cpi
stemcell: aws-xen
signs: [subnet, instance_type]
vm_resources: {instance_type: m5.large, ephemeral_disk: {size: 1024}}
most_networks: [{types: [vip], most: 1}]

vm:
  keys:
    instance_type: {}
    availability_zone: {}
    security_groups: &list {type: array}
    key_name: {}
    spot_bid_price: {}
    spot_ondemand_fallback: {}
    elbs: *list
    lb_target_groups: *list
    metadata_options: &map {type: object}
    iam_instance_profile: {}
    placement_group: {}
    tenancy: {}
    auto_assign_public_ip: {}
    advertised_routes: {type: array, items: {type: object, properties: {table_id: {}, destination: {}}}}
    raw_instance_storage: {}
    source_dest_check: {}
    tags: *map
    ephemeral_disk:
      type: object
      properties: {size: {type: number}, type: {}, iops: {}, throughput: {}, use_instance_storage: {}, use_root_disk: {},
        encrypted: {}, kms_key_arn: {}}
    root_disk: {type: object, properties: {size: {type: number}, type: {}, iops: {}, throughput: {}}}
  checks:
  - {message: needs `instance_type`, needs: {required: [instance_type]}}
  - {message: needs `availability_zone`, needs: {required: [availability_zone]}}
  - message: refuses `raw_instance_storage` beside `ephemeral_disk.use_instance_storage`
    when: &instance_storage
      required: [ephemeral_disk]
      properties: {ephemeral_disk: {type: object, required: [use_instance_storage], properties: {use_instance_storage: {const: true}}}}
    needs: {properties: {raw_instance_storage: {const: false}}}
  - message: refuses `size`, `type`, `iops` and `encrypted` beside `use_instance_storage`
    when: *instance_storage
    needs: {properties: {ephemeral_disk: {properties: {size: false, type: false, iops: false, encrypted: {const: false}}}}}
  - message: takes the text "false" for true; leave out the quotes
    is_warning: true
    needs:
      properties:
        spot_ondemand_fallback: &no_text {not: {const: "false"}}
        raw_instance_storage: *no_text
        source_dest_check: *no_text
        ephemeral_disk: {properties: {use_instance_storage: *no_text, use_root_disk: *no_text, encrypted: *no_text}}
  - message: ignores a `tenancy` other than dedicated
    is_warning: true
    needs: {properties: {tenancy: {enum: [dedicated, default]}}}
  - message: ignores the root disk's `iops`, unless its type is io1 or gp3
    is_warning: true
    needs: {properties: {root_disk: {if: {required: [type], properties: {type: {enum: [gp2, standard, io2]}}}, then: {properties: {iops: false}}}}}
  ignored:
    root_disk.encrypted: the root disk is encrypted if the stemcell is, by the CPI's own `encrypted`
    root_disk.kms_key_arn: the root disk takes the stemcell's key

network:
  keys: {subnet: {}, security_groups: {}}
  checks:
  - {message: needs `subnet`, needs: {required: [subnet]}}

disk:
  keys: {type: {}, iops: {}, throughput: {}, encrypted: {}, kms_key_arn: {}, tags: *map}
  checks:
  - {message: takes the text "false" for true; leave out the quotes, is_warning: true, needs: {properties: {encrypted: *no_text}}}
  ignored:
    volume_type: use `type`
    disk_type: use `type`
