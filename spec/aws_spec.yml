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
- name: the controller manager needs a cluster id
  properties: {cloud-provider: {consumers: [controller-manager]}}
  expect:
    errors: [{rule: property-missing, property: cloud-provider.aws.cluster-id}]
