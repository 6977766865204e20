# The programs that read the built-in `cloud-provider` job's files. README.md explains the keys.

# Upstream mounts the file from the host, so there is no usual Secret.
- &gce
  cloud: gce
  name: built-in
  reader: gce
  file: config/cloud-provider.ini
  mount: {key: cloud.config, folder: /etc/kubernetes, beside: [config/service_key.json]}
- {<<: *gce, name: controller-manager}
- {<<: *gce, name: csi}

- &openstack
  cloud: openstack
  name: built-in
  reader: openstack
  file: config/cloud-provider.ini
  mount: {secret: kube-system/cloud-config, key: cloud.conf, folder: /etc/config, beside: [config/openstack-ca.crt]}
- {<<: *openstack, name: controller-manager}
- {<<: *openstack, name: csi, reader: openstack-csi}

- cloud: vsphere
  name: built-in
  reader: vsphere-intree
  file: config/cloud-provider.ini
  mount: {key: vsphere.conf, folder: /etc/cloud, beside: [config/vsphere-ca.crt]}
- cloud: vsphere
  name: controller-manager
  reader: vsphere
  file: config/vsphere.yaml
  typed_by: server
  map_file: config/cloud-provider.ini
  mount:
    config_map: kube-system/vsphere-cloud-config
    secret: kube-system/vsphere-cloud-secret
    key: vsphere.conf
    folder: /etc/cloud
    beside: [config/vsphere-ca.crt]
- cloud: vsphere
  name: csi
  reader: vsphere-csi
  file: config/csi-vsphere.ini
  typed_by: server
  mount:
    secret: vmware-system-csi/vsphere-config-secret
    key: csi-vsphere.conf
    folder: /etc/cloud
    beside: [config/vsphere-ca.crt]

# Upstream's chart mounts no file.
- &aws
  cloud: aws
  name: built-in
  reader: aws
  file: config/cloud-provider.ini
  mount: {key: cloud.conf, folder: /etc/kubernetes}
- {<<: *aws, name: controller-manager}
- {<<: *aws, name: csi}

- &azure
  cloud: azure
  name: built-in
  reader: azure
  file: config/cloud-provider.ini
  mount: {secret: kube-system/azure-cloud-provider, key: cloud-config, folder: /etc/kubernetes}
- {<<: *azure, name: controller-manager, file: config/azure.json, typed_by: subscription-id}
- {<<: *azure, name: csi, file: config/azure.json, typed_by: subscription-id}
