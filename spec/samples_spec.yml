cases:
- name: both jobs in one deployment
  deployment:
    manifest: ../fixtures/samples/azure.yml
    ops_files: [../fixtures/samples/provider-id.yml]
    vars: {vm_id: master-0}
  expect:
    contains:
      master/0/provider-id/config/kubelet.conf.d/50-provider-id.conf: [/resourceGroups/k8s/providers/Microsoft.Compute/virtualMachines/master-0]
    values:
      master/0/cloud-provider/config/azure.json: {/resourceGroup: k8s}
