# cloudfoundry/bosh-vsphere-cpi-release. A plugin of the CPI may read more keys.
commit: 2cd4875
job: vsphere_cpi
stemcell: vsphere-esxi
signs: [datacenters]
vm_resources: {cpu: 1, ram: 1024, disk: 1024}

vm:
  keys:
    cpu: {}
    ram: {}
    disk: {}
    cpu_hot_add_enabled: {}
    cpu_reserve_full_mhz: {}
    datacenters:
      type: array
      prefixItems:
      - type: object
        properties:
          name: {}
          clusters:
            type: array
            items:
              type: object
              additionalProperties:
                type: object
                properties:
                  resource_pool: {}
                  host_group: {}
                  drs_rules: {type: array, maxItems: 1, items: {type: object, required: [type], properties: {type: {enum: [separate_vms]}}}}
    datastores: &list {type: array}
    device_groups: {}
    disable_drs: {}
    memory_hot_add_enabled: {}
    memory_reservation_locked_to_max: {}
    nested_hardware_virtualization: {}
    nsx: &map {type: object}
    nsxt: *map
    pci_passthroughs: {}
    root_disk_size_gb: {}
    storage_policy: *map
    tags: {}
    upgrade_hw_version: {}
    vgpus: {}
    vm_group: {}
    vmx_options: *map
  checks:
  - {message: needs `cpu`, needs: {required: [cpu]}}
  - {message: needs `ram`, needs: {required: [ram]}}
  - {message: needs `disk`, needs: {required: [disk]}}
  ignored:
    resource_pool: &in_cluster it belongs under a cluster of `datacenters`
    host_group: *in_cluster
    drs_rules: *in_cluster
    clusters: it belongs under an entry of `datacenters`
    memory: use `ram`
    cpus: use `cpu`

network:
  keys: {name: {}}
  checks:
  - {message: needs `name`, needs: {required: [name]}}

disk:
  keys: {type: {enum: [thin, thick, preallocated, eagerZeroedThick]}, datastores: *list, name: {}}
