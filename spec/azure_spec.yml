job: cloud-provider
properties:
  cloud-provider:
    type: azure
    azure: {tenant-id: tenant, subscription-id: subscription, resource-group-name: k8s, location: westeurope}
cases:
- name: a service principal and every option
  properties:
    cloud-provider:
      consumers: [controller-manager]
      azure:
        cloud: AzureUSGovernmentCloud
        service-principal-id: 12345
        service-principal-secret: 'a"b\c'
        vnet-name: net
        vnet-resource-group-name: shared
        subnet-name: nodes
        network-security-group-name: k8s-nsg
        route-table-name: k8s-routes
        availability-set: workers
        vm-type: vmss
  expect:
    golden: [config/azure.json]
    values:
      config/azure.json: {/aadClientId: "12345", /aadClientSecret: 'a"b\c'}
- name: a managed identity for the provider built into Kubernetes
  properties: {cloud-provider: {azure: {use-managed-identity: true}}}
  expect:
    contains:
      config/cloud-provider.ini: ['"useManagedIdentityExtension": true', '"subscriptionId": "subscription"']
    absent: [config/azure.json]
- name: a user-assigned identity
  properties:
    cloud-provider: {consumers: [csi], azure: {use-managed-identity: true, user-assigned-identity-id: 5e1f}}
  expect:
    values:
      config/azure.json: {/userAssignedIdentityID: 5e1f, /useManagedIdentityExtension: true}
- name: no way to log in
  expect:
    errors:
    - {rule: property-missing, property: cloud-provider.azure.service-principal-id}
    - {rule: property-missing, property: cloud-provider.azure.service-principal-secret}
- name: the free map is written as YAML
  properties:
    cloud-provider: {azure: null}
    cloud-config: {useInstanceMetadata: true, location: "no"}
  expect:
    contains:
      config/cloud-provider.ini: ["---\nlocation: \"no\"\nuseInstanceMetadata: true\n"]
- name: overrides match in any case
  properties:
    cloud-provider:
      consumers: [controller-manager]
      azure: {use-managed-identity: true, tenant-id: null}
      overrides: {azure.json: {VMType: vmss, useInstanceMetadata: null, tagsMap: {team: core}}}
  expect:
    golden: [config/azure.json]
- name: without a subscription the free map fills azure.json
  properties:
    cloud-provider: {consumers: [csi], azure: null}
    cloud-config: {subscriptionId: s, resourceGroup: k8s, location: "no", useManagedIdentityExtension: true}
  expect:
    values:
      config/azure.json: {/location: "no", /useManagedIdentityExtension: true}
- name: the kind of VM in any case
  properties: {cloud-provider: {consumers: [csi], azure: {use-managed-identity: true, vm-type: VMSS}}}
  expect:
    values:
      config/azure.json: {/vmType: VMSS}
