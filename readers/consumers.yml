# The programs that read the built-in `cloud-provider` job's files. README.md explains the keys.
- {cloud: gce, name: built-in, reader: gce, file: config/cloud-provider.ini}
- {cloud: gce, name: controller-manager, reader: gce, file: config/cloud-provider.ini}
- {cloud: gce, name: csi, reader: gce, file: config/cloud-provider.ini}

- {cloud: openstack, name: built-in, reader: openstack, file: config/cloud-provider.ini}
- {cloud: openstack, name: controller-manager, reader: openstack, file: config/cloud-provider.ini}
- {cloud: openstack, name: csi, reader: openstack-csi, file: config/cloud-provider.ini}

- {cloud: vsphere, name: built-in, reader: vsphere-intree, file: config/cloud-provider.ini}
- cloud: vsphere
  name: controller-manager
  reader: vsphere
  file: config/vsphere.yaml
  typed_by: server
  map_file: config/cloud-provider.ini
- {cloud: vsphere, name: csi, reader: vsphere-csi, file: config/csi-vsphere.ini, typed_by: server}

- {cloud: aws, name: built-in, reader: aws, file: config/cloud-provider.ini}
- {cloud: aws, name: controller-manager, reader: aws, file: config/cloud-provider.ini}
- {cloud: aws, name: csi, reader: aws, file: config/cloud-provider.ini}

- {cloud: azure, name: built-in, reader: azure, file: config/cloud-provider.ini}
- {cloud: azure, name: controller-manager, reader: azure, file: config/azure.json, typed_by: subscription-id}
- {cloud: azure, name: csi, reader: azure, file: config/azure.json, typed_by: subscription-id}
