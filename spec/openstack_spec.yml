job: cloud-provider
properties:
  cloud-provider:
    type: openstack
    openstack: {auth-url: "https://keystone.example.com:5000/v3"}
cases:
- name: defaults
  properties:
    cloud-provider:
      openstack: {auth-url: "https://keystone.example.com:5000/v2.0", username: k8s, password: plain, tenant-id: 4f1c}
  expect:
    golden: [config/cloud-provider.ini, config/openstack-ca.crt]
- name: every option and a CA
  properties:
    cloud-provider:
      openstack:
        username: k8s
        password: "semi;colon"
        tenant-id: ""
        tenant-name: platform
        trust-id: 7a2e
        domain-id: default
        domain-name: ""
        region: RegionOne
        bs-version: v3
        trust-device-path: true
        ignore-volume-az: true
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
    golden: [config/cloud-provider.ini, config/openstack-ca.crt]
- name: an application credential by id
  properties: {cloud-provider: {openstack: {application-credential-id: 9b1d, application-credential-secret: plain}}}
  expect:
    golden: [config/cloud-provider.ini]
- name: an application credential by name needs a user, a domain and a secret
  properties: {cloud-provider: {openstack: {application-credential-name: k8s}}}
  expect:
    errors:
    - {rule: property-missing, property: cloud-provider.openstack.username}
    - {rule: property-missing, property: cloud-provider.openstack.domain-name}
    - {rule: property-missing, property: cloud-provider.openstack.application-credential-secret}
- name: overrides add, replace and remove keys
  properties:
    cloud-provider:
      consumers: [controller-manager]
      openstack: {application-credential-id: 9b1d, application-credential-secret: plain, region: one}
      overrides:
        cloud-provider.ini:
          Global: {Region: two, username: null, os-endpoint-type: internal}
          BlockStorage: null
          Networking: {internal-network-name: [nodes, "pods #2"]}
  expect:
    golden: [config/cloud-provider.ini]
- name: a login that only the overrides give
  properties:
    cloud-provider:
      consumers: [csi]
      openstack: {auth-url: null}
      overrides: {cloud-provider.ini: {Global: {use-clouds: true, cloud: prod}}}
  expect:
    values:
      config/cloud-provider.ini: {/Global/cloud: prod}
- name: a URL without a scheme
  properties:
    cloud-provider: {openstack: {auth-url: keystone/v3, application-credential-id: 9b1d, application-credential-secret: plain}}
  expect:
    warnings: [{rule: misleading-property, property: cloud-provider.openstack.auth-url}]
