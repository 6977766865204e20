job: provider-id
cases:
- name: gce from the VM and its AZ
  links: {cloud-provider: {properties: {cloud-provider: {type: gce, gce: {project-id: acme-prod}}}}}
  instance: {cid: vm-0a1b, az_cloud_properties: {zone: europe-west1-b}}
  expect: &golden {golden: [config/kubelet.conf.d/50-provider-id.conf]}
- name: gce from properties
  links: {cloud-provider: {properties: {cloud-provider: {type: gce}}}}
  properties: {provider-id: {project: acme-prod, zone: us-east1-c, instance: master-0}}
  expect: *golden
- name: aws from the VM and its AZ
  links: {cloud-provider: {properties: {cloud-provider: {type: aws}}}}
  instance: {cid: i-0123456789abcdef0, az_cloud_properties: {availability_zone: eu-west-1a}}
  expect: *golden
- name: openstack from the VM
  links: {cloud-provider: {properties: {cloud-provider: {type: openstack}}}}
  instance: {cid: 4237a1b2-0c3d-4e5f-8a9b-0c1d2e3f4a5b}
  expect: *golden
- name: openstack with a region
  links: {cloud-provider: {properties: {cloud-provider: {type: openstack}}}}
  properties: {provider-id: {region: RegionOne, instance: 4237a1b2-0c3d-4e5f-8a9b-0c1d2e3f4a5b}}
  expect: *golden
- name: vsphere in lower case
  links: {cloud-provider: {properties: {cloud-provider: {type: vsphere}}}}
  properties: {provider-id: {instance: 4237A1B2-0C3D-4E5F-8A9B-0C1D2E3F4A5B}}
  expect: *golden
- name: azure from the link
  links: {cloud-provider: {properties: {cloud-provider: {type: azure, azure: {subscription-id: sub, resource-group-name: k8s}}}}}
  properties: {provider-id: {instance: master-0}}
  expect: *golden
- name: azure in a scale set
  links: {cloud-provider: {properties: {cloud-provider: {type: azure}}}}
  properties: {provider-id: {subscription-id: sub, resource-group: k8s, scale-set: workers, instance: 0}}
  expect: *golden
- name: no link
  expect: {absent: [config/kubelet.conf.d/50-provider-id.conf]}
- name: no provider
  links: {cloud-provider: {properties: {cloud-provider: {type: null}}}}
  expect: {absent: [config/kubelet.conf.d/50-provider-id.conf]}
- name: an aws id that is no instance id
  links: {cloud-provider: {properties: {cloud-provider: {type: aws}}}}
  properties: {provider-id: {zone: eu-west-1a, instance: vol-01}}
  expect: {errors: [{rule: property-invalid, property: provider-id.instance}]}
- name: a slash in a part
  links: {cloud-provider: {properties: {cloud-provider: {type: gce}}}}
  properties: {provider-id: {project: a/b, zone: z, instance: m}}
  expect: {errors: [{rule: property-invalid, property: provider-id.project}]}
- name: a vsphere CID is not its UUID
  links: {cloud-provider: {properties: {cloud-provider: {type: vsphere}}}}
  instance: {cid: vm-4237a1b2-0c3d-4e5f-8a9b-0c1d2e3f4a5b}
  expect: {errors: [{rule: property-missing, message: provider-id.instance}]}
