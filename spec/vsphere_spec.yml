job: cloud-provider
properties:
  cloud-provider:
    type: vsphere
    vsphere:
      user: k8s@vsphere.local
      password: plain
      server: vcenter.example.com
      datacenter: dc1
      datastore: ds1
      working-dir: /dc1/vm/k8s
cases:
- name: defaults
  expect:
    golden: [config/cloud-provider.ini]
    absent: [config/vsphere.yaml, config/csi-vsphere.ini]
- name: every option and awkward credentials
  properties:
    cloud-provider:
      vsphere:
        user: CORP\nina
        password: 'a;b#c"d\'
        port: "8443"
        insecure-flag: true
        vm-uuid: 4237a1b2-0c3d-4e5f-8a9b-0c1d2e3f4a5b
        scsicontrollertype: lsiLogic-sas
        resourcepool-path: /dc1/host/main/Resources
  expect:
    golden: [config/cloud-provider.ini]
    values:
      config/cloud-provider.ini: {/Global/user: CORP\nina, /Global/password: 'a;b#c"d\'}
- name: the controller manager and the CSI driver
  properties:
    cloud-provider:
      consumers: [controller-manager, csi]
      vsphere: {cluster-id: k8s-prod, password: 'no: #1', port: "8443", insecure-flag: "Yes", datastore: null, working-dir: null}
  expect:
    golden: [config/cloud-provider.ini, config/vsphere.yaml, config/csi-vsphere.ini]
    values:
      config/vsphere.yaml: {/global/port: 8443, /global/insecureFlag: true, /vcenter/vcenter.example.com/password: 'no: #1'}
- name: what the CSI driver demands
  properties: {cloud-provider: {consumers: [csi], vsphere: {user: administrator}}}
  expect:
    errors: [{rule: property-invalid, property: cloud-provider.vsphere.user}]
- name: the CSI driver without a cluster id
  properties: {cloud-provider: {consumers: [csi]}}
  expect:
    golden: [config/csi-vsphere.ini]
- name: a final newline
  properties: {cloud-provider: {vsphere: {password: "plain\n"}}}
  expect:
    warnings: [{rule: stray-characters, property: cloud-provider.vsphere.password}]
    values:
      config/cloud-provider.ini: {/Global/password: "plain\n"}
- name: values that Kubernetes cannot use
  properties: {cloud-provider: {vsphere: {password: "a\rb", server: "https://vcenter", port: 0, datacenter: ""}}}
  expect:
    errors:
    - {rule: property-invalid, property: cloud-provider.vsphere.password}
    - {rule: property-invalid, property: cloud-provider.vsphere.server}
    - {rule: property-invalid, property: cloud-provider.vsphere.port}
    - {rule: property-missing, property: cloud-provider.vsphere.datacenter}
- name: zones and a second vCenter from overrides
  properties:
    cloud-provider:
      consumers: [controller-manager, csi]
      overrides:
        vsphere.yaml:
          labels: {region: k8s-region, zone: k8s-zone}
          vcenter: {second: {server: second.example.com, user: other, password: "no", datacenters: [dc2]}}
        csi-vsphere.ini:
          Labels: {topology-categories: "k8s-region,k8s-zone"}
          VirtualCenter "second.example.com": {user: other@vsphere.local, password: "no"}
  expect:
    golden: [config/vsphere.yaml, config/csi-vsphere.ini]
- name: without a server the free map fills the consumers' files
  properties:
    cloud-provider: {consumers: [controller-manager, csi], vsphere: null}
    cloud-config:
      Global: {user: k8s@vsphere.local, password: "a;b", cluster-id: k8s-prod}
      VirtualCenter "vcenter.example.com": {datacenters: dc1}
  expect:
    golden: [config/cloud-provider.ini, config/csi-vsphere.ini]
    absent: [config/vsphere.yaml]
- name: a CA, a thumbprint and a login from a Secret
  properties:
    cloud-provider:
      consumers: [controller-manager, csi]
      vsphere:
        secret-name: login
        secret-namespace: kube-system
        thumbprint: "AA:BB:CC:DD:EE:FF:00:11:22:33:44:55:66:77:88:99:AA:BB:CC:DD"
        ca-file: |-
          -----BEGIN CERTIFICATE-----
          MIIBfjCCASWgAwIBAgIUTPLGqvZFeGQG9RXVLTPCGtbaKXAwCgYIKoZIzj0EAwIw
          FDESMBAGA1UEAwwJc2FtcGxlLWNhMCAXDTI2MTIyNTIwNTUwMVoYDzIxMjYxMjAx
          MjA1NTAxWjAUMRIwEAYDVQQDDAlzYW1wbGUtY2EwWTATBgcqhkjOPQIBBggqhkjO
          PQMBBwNCAAQMjJhd7ERqAw+Tm4KplEpqEhQpgxVNetZpdKl2EUDfypB7H1+OG7By
          dgsKKRdblTvda7r/69TL1QcE1P+Oeuxuo1MwUTAdBgNVHQ4EFgQUEaEZoQ6H4FnA
          kE39e20P0cDeT10wHwYDVR0jBBgwFoAUEaEZoQ6H4FnAkE39e20P0cDeT10wDwYD
          VR0TAQH/BAUwAwEB/zAKBggqhkjOPQQDAgNHADBEAiBkX+p/JIxdCKppugUjdfex
          B5HSg/Prtd1dYI7R1WZFswIgRokWYd4eUjJm7TNw7d+8cxDWhVJb9KOnoSyq3k5w
          CJ4=
          -----END CERTIFICATE-----
  expect:
    golden: [config/cloud-provider.ini, config/vsphere.yaml, config/csi-vsphere.ini, config/vsphere-ca.crt]
- name: a Secret replaces user and password
  properties: {cloud-provider: {vsphere: {user: null, password: null, secret-name: login, secret-namespace: kube-system}}}
  expect:
    values:
      config/cloud-provider.ini: {/Global/secret-name: login}
    absent: [config/vsphere-ca.crt]
- name: a Secret needs its namespace, and does not serve the CSI driver
  properties: {cloud-provider: {consumers: [csi], vsphere: {password: null, secret-name: login}}}
  expect:
    errors:
    - {rule: property-missing, property: cloud-provider.vsphere.secret-namespace}
    - {rule: property-missing, property: cloud-provider.vsphere.password}
- name: settings that cancel each other
  properties:
    cloud-provider: {vsphere: {secret-name: login, secret-namespace: kube-system, thumbprint: "aa:bb", insecure-flag: "yes"}}
  expect:
    warnings:
    - {rule: misleading-property, property: cloud-provider.vsphere.password}
    - {rule: misleading-property, property: cloud-provider.vsphere.thumbprint}
    - {rule: misleading-property, property: cloud-provider.vsphere.insecure-flag}
