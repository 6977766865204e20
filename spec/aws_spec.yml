job: cloud-provider
properties: {cloud-provider: {type: aws}}
cases:
- name: the type alone
  expect:
    golden: [config/cloud-provider.ini]
- name: the controller manager with an access key
  properties:
    cloud-provider:
      consumers: [controller-manager]
      aws: {cluster-id: k8s-prod, access_key_id: SAMPLE, secret_access_key: "a/b+c $HOME"}
  expect:
    golden: [config/cloud-provider.ini, bin/cloud-provider_utils]
- name: the controller manager takes the cluster id from the tags
  properties: {cloud-provider: {consumers: [controller-manager]}}
  expect:
    golden: [config/cloud-provider.ini]
