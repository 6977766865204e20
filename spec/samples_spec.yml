cases:
- name: both jobs in one deployment
  deployment: {manifest: ../fixtures/samples/gce.yml}
  expect:
    contains:
      master/0/provider-id/config/kubelet.conf.d/50-provider-id.conf: [gce://acme-prod/europe-west1-b/master-0]
    values:
      master/0/cloud-provider/config/cloud-provider.ini: {/Global/multizone: true}
