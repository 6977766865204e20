# Tells a provider file's reader from its content. The first row that fits decides.
#
# A row fits if the file has one word of each list under `has`. Words are in lower case, with `-` for `_`:
#   ini:  a key; `[name]` for any header of that name; `[name *]` for one with a subsection. A final `*` matches any rest
#   yaml: a top-level key, or `parent.key`
# With `readers`, each of them reads the file. With `either`, only one does, and the content does not say which.
- {syntax: yaml, readers: [azure], has: [[subscriptionid, aadclientid, usemanagedidentityextension,
                                          usefederatedworkloadidentityextension, useinstancemetadata, loadbalancersku]]}
- {syntax: yaml, readers: [vsphere], has: [[vcenter, global.server, global.secretname]]}
- {syntax: ini, readers: [vsphere-intree], has: [["[workspace]", "[disk]", working-dir, vm-uuid, vm-name,
                                                  public-network]]}
- {syntax: ini, readers: [vsphere-csi], has: [["[gc]"], [tanzukubernetescluster-uid]]}
- {syntax: ini, readers: [vsphere-csi], has: [[cluster-id, topology-categories, "[netpermissions]", "[topologycategory]",
                                               "[snapshot]"],
                                              ["[virtualcenter]", user, insecure-flag, topology-categories]]}
- {syntax: ini, readers: [vsphere], has: [["[virtualcenter]", insecure-flag, datacenters],
                                          [secret-name, secrets-directory, server, ip-family, "[nodes]", "[nsxt]"]]}
- {syntax: ini, either: [vsphere, vsphere-csi], has: [["[virtualcenter]"]]}
- {syntax: ini, readers: [openstack-csi], has: [["[global *]"], [auth-url, use-clouds, application-credential-*]]}
- {syntax: ini, readers: [openstack, openstack-csi], has: [[auth-url, use-clouds, tenant-*, application-credential-*,
                                                            domain-*, user-domain-*, "[networking]", lb-*, floating-*]]}
- {syntax: ini, readers: [openstack, openstack-csi], has: [["[blockstorage]"], ["[global]"]]}
# The driver merges several files, so one of them may have no login.
- {syntax: ini, readers: [openstack-csi], has: [["[blockstorage]"]]}
- {syntax: ini, readers: [gce], has: [[project-id, network-name, node-tags, multizone, local-zone, token-url,
                                       subnetwork-name, node-instance-prefix]]}
- {syntax: ini, readers: [aws], has: [[kubernetescluster*, kubernetes-cluster-*, nodeipfamilies, vpc, rolearn,
                                       nlbsecuritygroupmode, "[serviceoverride]"]]}
