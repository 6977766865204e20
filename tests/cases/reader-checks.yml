# Our own cases for the checks in readers/. Their verdicts are model-labelled, from the readers' source.

# The checks of gce.yml, openstack.yml and openstack-csi.yml that the suite `readers` does not reach.

- name: gce-region-as-zone
  why: The reader starts, but misreads it or fails later.
  source: design
  files:
    gce.conf: |
      [global]
      project-id = demo
      local-zone = europe-west1
  args: [validate, gce.conf, --strict]
  expect: {exit: 1, mentions: ["is a region"]}

- name: gce-features-with-commas
  why: The reader starts, but misreads it or fails later.
  source: design
  files:
    gce.conf: |
      [global]
      project-id = demo
      alpha-features = A,B
  args: [validate, gce.conf, --strict]
  expect: {exit: 1, mentions: ["alpha-features"]}

- name: gce-token-url-without-scheme
  why: The reader starts, but misreads it or fails later.
  source: design
  files:
    gce.conf: |
      [global]
      project-id = demo
      token-url = auth.example.com/token
  args: [validate, gce.conf, --strict]
  expect: {exit: 1, mentions: ["token-url"]}

- name: gce-token-body-alone
  why: The reader starts, but misreads it or fails later.
  source: design
  files:
    gce.conf: |
      [global]
      project-id = demo
      token-body = x
  args: [validate, gce.conf, --strict]
  expect: {exit: 1, mentions: ["token-url"]}

- name: gce-endpoint-without-slash
  why: The reader starts, but misreads it or fails later.
  source: design
  files:
    gce.conf: |
      [global]
      project-id = demo
      api-endpoint = https://c.example.com/compute/v1
  args: [validate, gce.conf, --strict]
  expect: {exit: 1, mentions: ["slash"]}

- name: gce-endpoint-with-network-url
  why: A near miss that the reader takes.
  source: design
  files:
    gce.conf: |
      [global]
      project-id = demo
      api-endpoint = https://c.example.com/v1
      network-name = global/networks/a
  args: [validate, gce.conf, --strict]
  expect: {exit: 0}

- name: gce-near-misses
  why: A near miss that the reader takes.
  source: design
  files:
    gce.conf: |
      [global]
      project-id = demo
      local-zone = europe-west1-b
      zone = europe-west1-b
      alpha-features = A
      stack-type = IPV4_IPV6
      token-url = nil
      token-body = x
      api-endpoint = https://c.example.com/v1/
  args: [validate, gce.conf, --strict]
  expect: {exit: 0}

- name: openstack-url-without-scheme
  why: The reader refuses it.
  source: design
  files:
    cloud.conf: |
      [Global]
      auth-url = k.example.com/v3
      application-credential-id = 5a4b
      application-credential-secret = fig-Heron-4482
  args: [validate, cloud.conf]
  expect: {exit: 1, mentions: ["https://"], never_mentions: [Heron]}

- name: openstack-scheme-in-capitals
  why: A near miss that the reader takes.
  source: design
  files:
    cloud.conf: |
      [Global]
      auth-url = HTTPS://k.example.com
      application-credential-id = 5a4b
      application-credential-secret = fig-Heron-4482
  args: [validate, cloud.conf, --strict]
  expect: {exit: 0, never_mentions: [Heron]}

- name: openstack-cloud-without-url
  why: The reader refuses it.
  source: design
  files:
    cloud.conf: |
      [Global]
      cloud = one
      region = a
  args: [validate, cloud.conf, --reader, openstack]
  expect: {exit: 1, mentions: ["auth-url"]}

- name: openstack-cloud-with-url
  why: A near miss that the reader takes.
  source: design
  files:
    cloud.conf: |
      [Global]
      auth-url = https://k.example.com/v3
      cloud = one
  args: [validate, cloud.conf, --strict]
  expect: {exit: 0}

- name: openstack-clouds-file-unused
  why: The reader starts, but misreads it or fails later.
  source: design
  files:
    cloud.conf: |
      [Global]
      auth-url = https://k.example.com/v3
      application-credential-id = 5a4b
      application-credential-secret = fig-Heron-4482
      clouds-file = /etc/clouds.yaml
  args: [validate, cloud.conf, --strict]
  expect: {exit: 1, mentions: ["use-clouds"], never_mentions: [Heron]}

- name: openstack-no-login
  why: The reader refuses it.
  source: design
  files:
    cloud.conf: |
      [Global]
      auth-url = https://k.example.com/v3
      username = kube
      tenant-id = 0f1e
      domain-name = corp
  args: [validate, cloud.conf]
  expect: {exit: 1, mentions: ["to log in with"]}

- name: openstack-v2-password
  why: A near miss that the reader takes.
  source: design
  files:
    cloud.conf: |
      [Global]
      auth-url = https://k.example.com/v2.0
      username = kube
      password = plum-Otter-7319
      tenant-name = kube
      domain-name = Default
  args: [validate, cloud.conf, --strict]
  expect: {exit: 0, never_mentions: [Otter]}

- name: openstack-v2-token
  why: A near miss that the reader takes.
  source: design
  files:
    cloud.conf: |
      [Global]
      auth-url = https://k.example.com/v2.0
      token = elm-Otter-2210
  args: [validate, cloud.conf, --strict]
  expect: {exit: 0, never_mentions: [Otter]}

- name: openstack-v2-domain
  why: The reader starts, but misreads it or fails later.
  source: design
  files:
    cloud.conf: |
      [Global]
      auth-url = https://k.example.com/v2.0
      username = kube
      password = plum-Otter-7319
      tenant-name = kube
      domain-name = corp
  args: [validate, cloud.conf, --strict]
  expect: {exit: 1, mentions: ["domain is dropped"], never_mentions: [Otter]}

- name: openstack-v2-trust
  why: The reader refuses it.
  source: design
  files:
    cloud.conf: |
      [Global]
      auth-url = https://k.example.com/v2.0
      username = kube
      password = plum-Otter-7319
      trust-id = 1a2b
  args: [validate, cloud.conf]
  expect: {exit: 1, mentions: ["trust-id"], never_mentions: [Otter]}

- name: openstack-v2-trustee
  why: A near miss that the reader takes.
  source: design
  files:
    cloud.conf: |
      [Global]
      auth-url = https://k.example.com/v2.0
      trust-id = 1a2b
      trustee-id = 9d8c
      trustee-password = plum-Otter-7319
  args: [validate, cloud.conf, --strict]
  expect: {exit: 0, never_mentions: [Otter]}

- name: openstack-token
  why: A near miss that the reader takes.
  source: design
  files:
    cloud.conf: |
      [Global]
      auth-url = https://k.example.com/v3
      token = elm-Otter-2210
      tenant-name = kube
      domain-name = corp
  args: [validate, cloud.conf, --strict]
  expect: {exit: 0, never_mentions: [Otter]}

- name: openstack-token-alone
  why: The reader refuses it.
  source: design
  files:
    cloud.conf: |
      [Global]
      auth-url = https://k.example.com/v3
      token = elm-Otter-2210
  args: [validate, cloud.conf]
  expect: {exit: 1, mentions: ["needs a project"], never_mentions: [Otter]}

- name: openstack-token-and-credential
  why: The reader refuses it.
  source: design
  files:
    cloud.conf: |
      [Global]
      auth-url = https://k.example.com/v3
      application-credential-id = 5a4b
      application-credential-secret = fig-Heron-4482
      token = elm-Otter-2210
      tenant-id = 0f1e
  args: [validate, cloud.conf]
  expect: {exit: 1, mentions: ["cannot be used beside"], never_mentions: [Otter, Heron]}

- name: openstack-token-and-trust
  why: The reader refuses it.
  source: design
  files:
    cloud.conf: |
      [Global]
      auth-url = https://k.example.com/v3
      token = elm-Otter-2210
      trust-id = 1a2b
      tenant-id = 0f1e
  args: [validate, cloud.conf]
  expect: {exit: 1, mentions: ["trust-id"], never_mentions: [Otter]}

- name: openstack-token-and-password
  why: The reader starts, but misreads it or fails later.
  source: design
  files:
    cloud.conf: |
      [Global]
      auth-url = https://k.example.com/v3
      token = elm-Otter-2210
      username = kube
      password = plum-Otter-7319
      tenant-id = 0f1e
  args: [validate, cloud.conf, --strict]
  expect: {exit: 1, mentions: ["is dropped"], never_mentions: [Otter]}

- name: openstack-password-without-user
  why: The reader refuses it.
  source: design
  files:
    cloud.conf: |
      [Global]
      auth-url = https://k.example.com/v3
      password = plum-Otter-7319
      tenant-id = 0f1e
  args: [validate, cloud.conf]
  expect: {exit: 1, mentions: ["user-id"], never_mentions: [Otter]}

- name: openstack-stray-password
  why: The reader refuses it.
  source: design
  files:
    cloud.conf: |
      [Global]
      auth-url = https://k.example.com/v3
      application-credential-id = 5a4b
      application-credential-secret = fig-Heron-4482
      password = plum-Otter-7319
  args: [validate, cloud.conf]
  expect: {exit: 1, mentions: ["wins over"], never_mentions: [Otter, Heron]}

- name: openstack-domain-without-project
  why: The reader refuses it.
  source: design
  files:
    cloud.conf: |
      [Global]
      auth-url = https://k.example.com/v3
      username = kube
      password = plum-Otter-7319
      domain-name = corp
  args: [validate, cloud.conf]
  expect: {exit: 1, mentions: ["count only beside"], never_mentions: [Otter]}

- name: openstack-user-id-with-domain
  why: The reader refuses it.
  source: design
  files:
    cloud.conf: |
      [Global]
      auth-url = https://k.example.com/v3
      user-id = 9d8c
      password = plum-Otter-7319
      tenant-id = 0f1e
      domain-name = corp
  args: [validate, cloud.conf]
  expect: {exit: 1, mentions: ["must not have"], never_mentions: [Otter]}

- name: openstack-user-id-with-project-domain
  why: A near miss that the reader takes.
  source: design
  files:
    cloud.conf: |
      [Global]
      auth-url = https://k.example.com/v3
      user-id = 9d8c
      password = plum-Otter-7319
      tenant-name = kube
      tenant-domain-name = corp
  args: [validate, cloud.conf, --strict]
  expect: {exit: 0, never_mentions: [Otter]}

- name: openstack-login-without-project
  why: The reader starts, but misreads it or fails later.
  source: design
  files:
    cloud.conf: |
      [Global]
      auth-url = https://k.example.com/v3
      username = kube
      password = plum-Otter-7319
      user-domain-name = corp
  args: [validate, cloud.conf, --strict]
  expect: {exit: 1, mentions: ["no project"], never_mentions: [Otter]}

- name: openstack-trust-by-name
  why: A near miss that the reader takes.
  source: design
  files:
    cloud.conf: |
      [Global]
      auth-url = https://k.example.com/v3
      username = kube
      password = plum-Otter-7319
      user-domain-name = corp
      trust-id = 1a2b
  args: [validate, cloud.conf, --strict]
  expect: {exit: 0, never_mentions: [Otter]}

- name: openstack-secret-alone
  why: The reader refuses it.
  source: design
  files:
    cloud.conf: |
      [Global]
      auth-url = https://k.example.com/v3
      application-credential-secret = fig-Heron-4482
  args: [validate, cloud.conf]
  expect: {exit: 1, mentions: ["application-credential-id"], never_mentions: [Heron]}

- name: openstack-named-credential-by-name
  why: A near miss that the reader takes.
  source: design
  files:
    cloud.conf: |
      [Global]
      auth-url = https://k.example.com/v3
      application-credential-name = kube
      application-credential-secret = fig-Heron-4482
      username = kube
      domain-name = corp
  args: [validate, cloud.conf, --strict]
  expect: {exit: 0, never_mentions: [Heron]}

- name: openstack-trustee-without-trust
  why: The reader refuses it.
  source: design
  files:
    cloud.conf: |
      [Global]
      auth-url = https://k.example.com/v3
      trustee-id = 9d8c
      trustee-password = plum-Otter-7319
  args: [validate, cloud.conf]
  expect: {exit: 1, mentions: ["trust-id"], never_mentions: [Otter]}

- name: openstack-trustee-unused
  why: The reader starts, but misreads it or fails later.
  source: design
  files:
    cloud.conf: |
      [Global]
      auth-url = https://k.example.com/v3
      application-credential-id = 5a4b
      application-credential-secret = fig-Heron-4482
      trustee-id = 9d8c
  args: [validate, cloud.conf, --strict]
  expect: {exit: 1, mentions: ["trust-id"], never_mentions: [Heron]}

- name: openstack-key-without-cert
  why: The reader starts, but misreads it or fails later.
  source: design
  files:
    cloud.conf: |
      [Global]
      auth-url = https://k.example.com/v3
      application-credential-id = 5a4b
      application-credential-secret = fig-Heron-4482
      key-file = /etc/a.key
  args: [validate, cloud.conf, --strict]
  expect: {exit: 1, mentions: ["cert-file"], never_mentions: [Heron]}

- name: openstack-tls-insecure-off
  why: A near miss that the reader takes.
  source: design
  files:
    cloud.conf: |
      [Global]
      auth-url = https://k.example.com/v3
      application-credential-id = 5a4b
      application-credential-secret = fig-Heron-4482
      tls-insecure = False
  args: [validate, cloud.conf, --strict]
  expect: {exit: 0, never_mentions: [Heron]}

- name: openstack-built-in-key
  why: The reader starts, but misreads it or fails later.
  source: design
  files:
    cloud.conf: |
      [Global]
      auth-url = https://k.example.com/v3
      application-credential-id = 5a4b
      application-credential-secret = fig-Heron-4482
      secret-name = login
  args: [validate, cloud.conf, --strict]
  expect: {exit: 1, mentions: ["secret-name"], never_mentions: [Heron]}

- name: openstack-search-order-unknown
  why: The reader refuses it.
  source: design
  files:
    cloud.conf: |
      [Global]
      auth-url = https://k.example.com/v3
      application-credential-id = 5a4b
      application-credential-secret = fig-Heron-4482
      [Metadata]
      search-order = configdrive
  args: [validate, cloud.conf]
  expect: {exit: 1, mentions: ["search-order"], never_mentions: [Heron]}

- name: openstack-search-order-blank
  why: A near miss that the reader takes.
  source: design
  files:
    cloud.conf: |
      [Global]
      auth-url = https://k.example.com/v3
      application-credential-id = 5a4b
      application-credential-secret = fig-Heron-4482
      [Metadata]
      search-order = metadataService, configDrive
  args: [validate, cloud.conf, --strict]
  expect: {exit: 0, never_mentions: [Heron]}

- name: openstack-balancers-off
  why: A near miss that the reader takes.
  source: design
  files:
    cloud.conf: |
      [Global]
      auth-url = https://k.example.com/v3
      application-credential-id = 5a4b
      application-credential-secret = fig-Heron-4482
      [LoadBalancer]
      enabled = false
      lb-version = v1
      lb-provider = ovn
  args: [validate, cloud.conf, --strict]
  expect: {exit: 0, never_mentions: [Heron]}

- name: openstack-provider-unknown
  why: The reader starts, but misreads it or fails later.
  source: design
  files:
    cloud.conf: |
      [Global]
      auth-url = https://k.example.com/v3
      application-credential-id = 5a4b
      application-credential-secret = fig-Heron-4482
      [LoadBalancer]
      lb-provider = haproxy
  args: [validate, cloud.conf, --strict]
  expect: {exit: 1, mentions: ["lb-provider"], never_mentions: [Heron]}

- name: openstack-store-unknown
  why: The reader starts, but misreads it or fails later.
  source: design
  files:
    cloud.conf: |
      [Global]
      auth-url = https://k.example.com/v3
      application-credential-id = 5a4b
      application-credential-secret = fig-Heron-4482
      [LoadBalancer]
      container-store = vault
  args: [validate, cloud.conf, --strict]
  expect: {exit: 1, mentions: ["container-store"], never_mentions: [Heron]}

- name: openstack-method-unknown
  why: The reader starts, but misreads it or fails later.
  source: design
  files:
    cloud.conf: |
      [Global]
      auth-url = https://k.example.com/v3
      application-credential-id = 5a4b
      application-credential-secret = fig-Heron-4482
      [LoadBalancer]
      lb-method = LEAST_CONN
  args: [validate, cloud.conf, --strict]
  expect: {exit: 1, mentions: ["lb-method"], never_mentions: [Heron]}

- name: openstack-ovn
  why: A near miss that the reader takes.
  source: design
  files:
    cloud.conf: |
      [Global]
      auth-url = https://k.example.com/v3
      application-credential-id = 5a4b
      application-credential-secret = fig-Heron-4482
      [LoadBalancer]
      lb-provider = ovn
      lb-method = SOURCE_IP_PORT
      lb-version = v2
  args: [validate, cloud.conf, --strict]
  expect: {exit: 0, never_mentions: [Heron]}

- name: openstack-no-retries
  why: The reader starts, but misreads it or fails later.
  source: design
  files:
    cloud.conf: |
      [Global]
      auth-url = https://k.example.com/v3
      application-credential-id = 5a4b
      application-credential-secret = fig-Heron-4482
      [LoadBalancer]
      create-monitor = true
      monitor-max-retries = 0
  args: [validate, cloud.conf, --strict]
  expect: {exit: 1, mentions: ["monitor-max-retries"], never_mentions: [Heron]}

- name: openstack-many-retries-down
  why: The reader starts, but misreads it or fails later.
  source: design
  files:
    cloud.conf: |
      [Global]
      auth-url = https://k.example.com/v3
      application-credential-id = 5a4b
      application-credential-secret = fig-Heron-4482
      [LoadBalancer]
      create-monitor = true
      monitor-max-retries-down = 11
  args: [validate, cloud.conf, --strict]
  expect: {exit: 1, mentions: ["monitor-max-retries-down"], never_mentions: [Heron]}

- name: openstack-short-delay
  why: The reader starts, but misreads it or fails later.
  source: design
  files:
    cloud.conf: |
      [Global]
      auth-url = https://k.example.com/v3
      application-credential-id = 5a4b
      application-credential-secret = fig-Heron-4482
      [LoadBalancer]
      create-monitor = true
      monitor-delay = 0s
  args: [validate, cloud.conf, --strict]
  expect: {exit: 1, mentions: ["monitor-delay"], never_mentions: [Heron]}

- name: openstack-short-timeout
  why: The reader starts, but misreads it or fails later.
  source: design
  files:
    cloud.conf: |
      [Global]
      auth-url = https://k.example.com/v3
      application-credential-id = 5a4b
      application-credential-secret = fig-Heron-4482
      [LoadBalancer]
      create-monitor = true
      monitor-timeout = 500ms
  args: [validate, cloud.conf, --strict]
  expect: {exit: 1, mentions: ["monitor-timeout"], never_mentions: [Heron]}

- name: openstack-monitor-at-limits
  why: A near miss that the reader takes.
  source: design
  files:
    cloud.conf: |
      [Global]
      auth-url = https://k.example.com/v3
      application-credential-id = 5a4b
      application-credential-secret = fig-Heron-4482
      [LoadBalancer]
      create-monitor = true
      monitor-max-retries = 10
      monitor-delay = 1s
      monitor-timeout = 1000ms
  args: [validate, cloud.conf, --strict]
  expect: {exit: 0, never_mentions: [Heron]}

- name: openstack-monitor-off
  why: A near miss that the reader takes.
  source: design
  files:
    cloud.conf: |
      [Global]
      auth-url = https://k.example.com/v3
      application-credential-id = 5a4b
      application-credential-secret = fig-Heron-4482
      [LoadBalancer]
      monitor-max-retries = 0
      monitor-delay = 0s
  args: [validate, cloud.conf, --strict]
  expect: {exit: 0, never_mentions: [Heron]}

- name: openstack-container-by-id
  why: The reader starts, but misreads it or fails later.
  source: design
  files:
    cloud.conf: |
      [Global]
      auth-url = https://k.example.com/v3
      application-credential-id = 5a4b
      application-credential-secret = fig-Heron-4482
      [LoadBalancer]
      default-tls-container-ref = 7c1f
  args: [validate, cloud.conf, --strict]
  expect: {exit: 1, mentions: ["Barbican"], never_mentions: [Heron]}

- name: openstack-container-by-url
  why: A near miss that the reader takes.
  source: design
  files:
    cloud.conf: |
      [Global]
      auth-url = https://k.example.com/v3
      application-credential-id = 5a4b
      application-credential-secret = fig-Heron-4482
      [LoadBalancer]
      default-tls-container-ref = https://b.example.com/v1/secrets/7c1f
  args: [validate, cloud.conf, --strict]
  expect: {exit: 0, never_mentions: [Heron]}

- name: openstack-container-external
  why: A near miss that the reader takes.
  source: design
  files:
    cloud.conf: |
      [Global]
      auth-url = https://k.example.com/v3
      application-credential-id = 5a4b
      application-credential-secret = fig-Heron-4482
      [LoadBalancer]
      default-tls-container-ref = 7c1f
      container-store = external
  args: [validate, cloud.conf, --strict]
  expect: {exit: 0, never_mentions: [Heron]}

- name: openstack-subnet-twice
  why: The reader starts, but misreads it or fails later.
  source: design
  files:
    cloud.conf: |
      [Global]
      auth-url = https://k.example.com/v3
      application-credential-id = 5a4b
      application-credential-secret = fig-Heron-4482
      [LoadBalancer]
      floating-subnet-id = 7c1f
      floating-subnet = a*
  args: [validate, cloud.conf, --strict]
  expect: {exit: 1, mentions: ["floating-subnet-id"], never_mentions: [Heron]}

- name: openstack-class-subnet-twice
  why: The reader starts, but misreads it or fails later.
  source: design
  files:
    cloud.conf: |
      [Global]
      auth-url = https://k.example.com/v3
      application-credential-id = 5a4b
      application-credential-secret = fig-Heron-4482
      [LoadBalancerClass "a"]
      floating-subnet-id = 7c1f
      floating-subnet-tags = a
  args: [validate, cloud.conf, --strict]
  expect: {exit: 1, mentions: ["floating-subnet-id"], never_mentions: [Heron]}

- name: openstack-subnet-by-name-and-tags
  why: A near miss that the reader takes.
  source: design
  files:
    cloud.conf: |
      [Global]
      auth-url = https://k.example.com/v3
      application-credential-id = 5a4b
      application-credential-secret = fig-Heron-4482
      [LoadBalancer]
      floating-subnet = a*
      floating-subnet-tags = a
  args: [validate, cloud.conf, --strict]
  expect: {exit: 0, never_mentions: [Heron]}

- name: openstack-sort-order-blanks
  why: A near miss that the reader takes.
  source: design
  files:
    cloud.conf: |
      [Global]
      auth-url = https://k.example.com/v3
      application-credential-id = 5a4b
      application-credential-secret = fig-Heron-4482
      [Networking]
      address-sort-order = 10.0.0.0/8, 2001:db8::/32
      public-network-name = a b
  args: [validate, cloud.conf, --strict]
  expect: {exit: 0, never_mentions: [Heron]}

- name: openstack-sort-order-blanks-bad
  why: The reader starts, but misreads it or fails later.
  source: design
  files:
    cloud.conf: |
      [Global]
      auth-url = https://k.example.com/v3
      application-credential-id = 5a4b
      application-credential-secret = fig-Heron-4482
      [Networking]
      address-sort-order = 10.0.0.0/8, 10.1.0.0
  args: [validate, cloud.conf, --strict]
  expect: {exit: 1, mentions: ["address-sort-order"], never_mentions: [Heron]}

- name: openstack-public-names-with-commas
  why: The reader starts, but misreads it or fails later.
  source: design
  files:
    cloud.conf: |
      [Global]
      auth-url = https://k.example.com/v3
      application-credential-id = 5a4b
      application-credential-secret = fig-Heron-4482
      [Networking]
      public-network-name = a,b
  args: [validate, cloud.conf, --strict]
  expect: {exit: 1, mentions: ["public-network-name"], never_mentions: [Heron]}

- name: openstack-internal-names-with-commas
  why: The reader starts, but misreads it or fails later.
  source: design
  files:
    cloud.conf: |
      [Global]
      auth-url = https://k.example.com/v3
      application-credential-id = 5a4b
      application-credential-secret = fig-Heron-4482
      [Networking]
      internal-network-name = a,b
  args: [validate, cloud.conf, --strict]
  expect: {exit: 1, mentions: ["internal-network-name"], never_mentions: [Heron]}

- name: cinder-cloud-inherits-nothing
  why: The reader refuses it.
  source: design
  files:
    cloud.conf: |
      [Global]
      auth-url = https://k.example.com/v3
      application-credential-id = 5a4b
      application-credential-secret = fig-Heron-4482
      [Global "south"]
      auth-url = https://k.example.com/v3
  args: [validate, cloud.conf, --reader, openstack-csi]
  expect: {exit: 1, mentions: ["south"], never_mentions: [Heron]}

- name: cinder-bare-header
  why: A near miss that the reader takes.
  source: design
  files:
    cloud.conf: |
      [Global]
      [BlockStorage]
      node-volume-attach-limit = 256
  args: [validate, cloud.conf, --reader, openstack-csi, --strict]
  expect: {exit: 0}

- name: cinder-search-order-unknown
  why: The reader starts, but misreads it or fails later.
  source: design
  files:
    cloud.conf: |
      [Global]
      auth-url = https://k.example.com/v3
      application-credential-id = 5a4b
      application-credential-secret = fig-Heron-4482
      [Metadata]
      search-order = configdrive
  args: [validate, cloud.conf, --reader, openstack-csi, --strict]
  expect: {exit: 1, mentions: ["search-order"], never_mentions: [Heron]}

- name: cinder-removed-key
  why: The reader starts, but misreads it or fails later.
  source: design
  files:
    cloud.conf: |
      [Global]
      auth-url = https://k.example.com/v3
      application-credential-id = 5a4b
      application-credential-secret = fig-Heron-4482
      [BlockStorage]
      bs-version = v2
  args: [validate, cloud.conf, --strict]
  expect: {exit: 1, mentions: ["bs-version"], never_mentions: [Heron]}

# The vSphere readers: each check on a faulty file, and on a near miss. Verdicts are read from the source, not run.
- name: vsphere-ini-nameless
  why: The reader refuses this.
  source: design
  files: {v.conf: "[VirtualCenter]\nuser = k@d\npassword = p\n"}
  args: [validate, v.conf, --reader, vsphere]
  expect: {exit: 1, mentions: [name]}
- name: vsphere-ini-nameless-mended
  why: The reader takes this.
  source: design
  files: {v.conf: "[VirtualCenter \"vc\"]\nuser = k@d\npassword = p\n"}
  args: [validate, v.conf, --reader, vsphere, --strict]
  expect: {exit: 0}
- name: vsphere-ini-both-kinds
  why: The reader refuses this.
  source: design
  files: {v.conf: "[Global]\nsecrets-directory = /s\nsecret-name = s\nsecret-namespace = n\n[VirtualCenter \"vc\"]\n"}
  args: [validate, v.conf, --reader, vsphere]
  expect: {exit: 1, mentions: [secrets-directory]}
- name: vsphere-ini-both-kinds-mended
  why: The reader takes this.
  source: design
  files: {v.conf: "[Global]\nsecrets-directory = /s\n[VirtualCenter \"vc\"]\n"}
  args: [validate, v.conf, --reader, vsphere, --strict]
  expect: {exit: 0}
- name: vsphere-ini-split-secret
  why: The reader refuses this.
  source: design
  files: {v.conf: "[Global]\nsecret-namespace = n\n[VirtualCenter \"vc\"]\nsecret-name = s\n"}
  args: [validate, v.conf, --reader, vsphere]
  expect: {exit: 1, mentions: [secret-namespace]}
- name: vsphere-ini-split-secret-mended
  why: The reader takes this.
  source: design
  files: {v.conf: "[Global]\nsecret-namespace = n\n[VirtualCenter \"vc\"]\nsecret-name = s\nsecret-namespace = n\n"}
  args: [validate, v.conf, --reader, vsphere, --strict]
  expect: {exit: 0}
- name: vsphere-ini-no-user
  why: The reader refuses this.
  source: design
  files: {v.conf: "[Global]\nport = 443\n[VirtualCenter \"vc\"]\npassword = p\n"}
  args: [validate, v.conf, --reader, vsphere]
  expect: {exit: 1, mentions: [user]}
- name: vsphere-ini-no-user-mended
  why: The reader takes this.
  source: design
  files: {v.conf: "[Global]\nuser = k\n[VirtualCenter \"vc\"]\npassword = p\n"}
  args: [validate, v.conf, --reader, vsphere, --strict]
  expect: {exit: 0}
- name: vsphere-ini-no-password
  why: The reader refuses this.
  source: design
  files: {v.conf: "[Global]\nport = 443\n[VirtualCenter \"vc\"]\nuser = k\n"}
  args: [validate, v.conf, --reader, vsphere]
  expect: {exit: 1, mentions: [password]}
- name: vsphere-ini-no-password-mended
  why: The reader takes this.
  source: design
  files: {v.conf: "[Global]\npassword = p\n[VirtualCenter \"vc\"]\nuser = k\n"}
  args: [validate, v.conf, --reader, vsphere, --strict]
  expect: {exit: 0}
- name: vsphere-ini-lone-server
  why: The reader refuses this.
  source: design
  files: {v.conf: "[Global]\nserver = vc\nuser = k\n"}
  args: [validate, v.conf, --reader, vsphere]
  expect: {exit: 1, mentions: [password]}
- name: vsphere-ini-lone-server-mended
  why: The reader takes this.
  source: design
  files: {v.conf: "[Global]\nserver = vc\nsecret-name = s\nsecret-namespace = n\nsecrets-directory = /s\n"}
  args: [validate, v.conf, --reader, vsphere, --strict]
  expect: {exit: 0}
- name: vsphere-ini-unused-secret
  why: The reader starts, and drops or misreads this.
  source: design
  files: {v.conf: "[Global]\nsecret-name = s\nsecret-namespace = n\n[VirtualCenter \"vc\"]\nsecret-name = t\n"}
  args: [validate, v.conf, --reader, vsphere, --strict]
  expect: {exit: 1, mentions: [secret-namespace]}
- name: vsphere-ini-unused-secret-mended
  why: The reader takes this.
  source: design
  files:
    v.conf: |
      [Global]
      secret-name = s
      secret-namespace = n
      [VirtualCenter "vc"]
      secret-name = s
      secret-namespace = n
  args: [validate, v.conf, --reader, vsphere, --strict]
  expect: {exit: 0}
- name: vsphere-ini-global-family
  why: The reader refuses this.
  source: design
  files: {v.conf: "[Global]\nip-family = dual\nserver = vc\nuser = k@d\npassword = p\n"}
  args: [validate, v.conf, --reader, vsphere]
  expect: {exit: 1, mentions: [ip-family]}
- name: vsphere-ini-global-family-mended
  why: The reader takes this.
  source: design
  files: {v.conf: "[Global]\nip-family = dual\n[VirtualCenter \"vc\"]\nuser = k@d\npassword = p\nip-family = ipv6,\n"}
  args: [validate, v.conf, --reader, vsphere, --strict]
  expect: {exit: 0}
- name: vsphere-ini-inherited-family
  why: The reader refuses this.
  source: design
  files: {v.conf: "[Global]\nip-family = ,ipv4\n[VirtualCenter \"vc\"]\nuser = k@d\npassword = p\n"}
  args: [validate, v.conf, --reader, vsphere]
  expect: {exit: 1, mentions: [ip-family]}
- name: vsphere-ini-family-blank
  why: The reader starts, and drops or misreads this.
  source: design
  files: {v.conf: "[VirtualCenter \"vc\"]\nuser = k@d\npassword = p\nip-family = ipv4, ipv6\n"}
  args: [validate, v.conf, --reader, vsphere, --strict]
  expect: {exit: 1, mentions: [ip-family]}
- name: vsphere-ini-family-blank-mended
  why: The reader takes this.
  source: design
  files: {v.conf: "[VirtualCenter \"vc\"]\nuser = k@d\npassword = p\nip-family = ipv4,ipv6\n"}
  args: [validate, v.conf, --reader, vsphere, --strict]
  expect: {exit: 0}
- name: vsphere-ini-global-family-case
  why: The reader starts, and drops or misreads this.
  source: design
  files: {v.conf: "[Global]\nip-family = IPv6\n[VirtualCenter \"vc\"]\nuser = k@d\npassword = p\n"}
  args: [validate, v.conf, --reader, vsphere, --strict]
  expect: {exit: 1, mentions: [ip-family]}
- name: vsphere-ini-flag
  why: The reader starts, and drops or misreads this.
  source: design
  files: {v.conf: "[Global]\ninsecure-flag = 1\n[VirtualCenter \"vc\"]\nuser = k@d\npassword = p\ninsecure-flag = 0\n"}
  args: [validate, v.conf, --reader, vsphere, --strict]
  expect: {exit: 1, mentions: [insecure-flag]}
- name: vsphere-ini-flag-mended
  why: The reader takes this.
  source: design
  files: {v.conf: "[Global]\ninsecure-flag = 0\n[VirtualCenter \"vc\"]\nuser = k@d\npassword = p\ninsecure-flag = 0\n"}
  args: [validate, v.conf, --reader, vsphere, --strict]
  expect: {exit: 0}
- name: vsphere-ini-global-host
  why: The reader starts, and drops or misreads this.
  source: design
  files: {v.conf: "[Global]\nuser = k@d\npassword = p\nserver = vc:443\n"}
  args: [validate, v.conf, --reader, vsphere, --strict]
  expect: {exit: 1, mentions: [server]}
- name: vsphere-ini-global-host-mended
  why: The reader takes this.
  source: design
  files: {v.conf: "[Global]\nuser = k@d\npassword = p\nserver = fd00::1\n"}
  args: [validate, v.conf, --reader, vsphere, --strict]
  expect: {exit: 0}
- name: vsphere-ini-entry-host
  why: The reader starts, and drops or misreads this.
  source: design
  files: {v.conf: "[VirtualCenter \"vc\"]\nuser = k@d\npassword = p\nserver = vc/sdk\n"}
  args: [validate, v.conf, --reader, vsphere, --strict]
  expect: {exit: 1, mentions: [server]}
- name: vsphere-ini-header-host
  why: The reader starts, and drops or misreads this.
  source: design
  files: {v.conf: "[VirtualCenter \"vc:443\"]\nuser = k@d\npassword = p\n"}
  args: [validate, v.conf, --reader, vsphere, --strict]
  expect: {exit: 1, mentions: [host]}
- name: vsphere-ini-header-host-mended
  why: The reader takes this.
  source: design
  files: {v.conf: "[VirtualCenter \"vc:443\"]\nuser = k@d\npassword = p\nserver = vc\n"}
  args: [validate, v.conf, --reader, vsphere, --strict]
  expect: {exit: 0}
- name: vsphere-ini-global-port
  why: The reader starts, and drops or misreads this.
  source: design
  files: {v.conf: "[Global]\nport = https\n[VirtualCenter \"vc\"]\nuser = k@d\npassword = p\n"}
  args: [validate, v.conf, --reader, vsphere, --strict]
  expect: {exit: 1, mentions: [port]}
- name: vsphere-ini-global-port-mended
  why: The reader takes this.
  source: design
  files: {v.conf: "[Global]\nport = 443\n[VirtualCenter \"vc\"]\nuser = k@d\npassword = p\n"}
  args: [validate, v.conf, --reader, vsphere, --strict]
  expect: {exit: 0}
- name: vsphere-ini-entry-port
  why: The reader starts, and drops or misreads this.
  source: design
  files: {v.conf: "[VirtualCenter \"vc\"]\nuser = k@d\npassword = p\nport = 443/tcp\n"}
  args: [validate, v.conf, --reader, vsphere, --strict]
  expect: {exit: 1, mentions: [port]}
- name: vsphere-ini-datacenter
  why: The reader starts, and drops or misreads this.
  source: design
  files: {v.conf: "[VirtualCenter \"vc\"]\nuser = k@d\npassword = p\ndatacenter = dc\n"}
  args: [validate, v.conf, --reader, vsphere, --strict]
  expect: {exit: 1, mentions: [datacenters]}
- name: vsphere-ini-service-account
  why: The reader starts, and drops or misreads this.
  source: design
  files: {v.conf: "[Global]\nservice-account = a\n[VirtualCenter \"vc\"]\nuser = k@d\npassword = p\n"}
  args: [validate, v.conf, --reader, vsphere, --strict]
  expect: {exit: 1, mentions: [service-account]}
- name: vsphere-ini-region-alone
  why: The reader starts, and drops or misreads this.
  source: design
  files: {v.conf: "[VirtualCenter \"vc\"]\nuser = k@d\npassword = p\n[Labels]\nregion = r\n"}
  args: [validate, v.conf, --reader, vsphere, --strict]
  expect: {exit: 1, mentions: [zone]}
- name: vsphere-ini-region-alone-mended
  why: The reader takes this.
  source: design
  files: {v.conf: "[VirtualCenter \"vc\"]\nuser = k@d\npassword = p\n[Labels]\nregion = r\nzone = z\n"}
  args: [validate, v.conf, --reader, vsphere, --strict]
  expect: {exit: 0}
- name: vsphere-ini-internal-subnet
  why: The reader starts, and drops or misreads this.
  source: design
  files:
    v.conf: |
      [VirtualCenter "vc"]
      user = k@d
      password = p
      [Nodes]
      internal-network-subnet-cidr = 10.0.0.0/8, fd00::/8
  args: [validate, v.conf, --reader, vsphere, --strict]
  expect: {exit: 1, mentions: [internal-network-subnet-cidr]}
- name: vsphere-yaml-internal-subnet
  why: The reader starts, and drops or misreads this.
  source: design
  files:
    v.conf: |
      vcenter: {a: {server: vc, user: k, password: p}}
      nodes: {internalNetworkSubnetCidr: '10.0.0.0/8, fd00::/8'}
  args: [validate, v.conf, --reader, vsphere, --strict]
  expect: {exit: 1, mentions: [internalNetworkSubnetCidr]}
- name: vsphere-ini-internal-subnet-mended
  why: The reader takes this.
  source: design
  files:
    v.conf: |
      [VirtualCenter "vc"]
      user = k@d
      password = p
      [Nodes]
      internal-network-subnet-cidr = 10.0.0.0/8,fd00::/8
  args: [validate, v.conf, --reader, vsphere, --strict]
  expect: {exit: 0}
- name: vsphere-yaml-internal-subnet-mended
  why: The reader takes this.
  source: design
  files:
    v.conf: |
      vcenter: {a: {server: vc, user: k, password: p}}
      nodes: {internalNetworkSubnetCidr: '10.0.0.0/8,fd00::/8'}
  args: [validate, v.conf, --reader, vsphere, --strict]
  expect: {exit: 0}
- name: vsphere-ini-external-subnet
  why: The reader starts, and drops or misreads this.
  source: design
  files:
    v.conf: |
      [VirtualCenter "vc"]
      user = k@d
      password = p
      [Nodes]
      external-network-subnet-cidr = 10.0.0.1
  args: [validate, v.conf, --reader, vsphere, --strict]
  expect: {exit: 1, mentions: [external-network-subnet-cidr]}
- name: vsphere-yaml-external-subnet
  why: The reader starts, and drops or misreads this.
  source: design
  files: {v.conf: "vcenter: {a: {server: vc, user: k, password: p}}\nnodes: {externalNetworkSubnetCidr: 10.0.0.1}\n"}
  args: [validate, v.conf, --reader, vsphere, --strict]
  expect: {exit: 1, mentions: [externalNetworkSubnetCidr]}
- name: vsphere-ini-exclude-internal-subnet
  why: The reader starts, and drops or misreads this.
  source: design
  files:
    v.conf: |
      [VirtualCenter "vc"]
      user = k@d
      password = p
      [Nodes]
      exclude-internal-network-subnet-cidr = 10.0.0.0/33
  args: [validate, v.conf, --reader, vsphere, --strict]
  expect: {exit: 1, mentions: [exclude-internal-network-subnet-cidr]}
- name: vsphere-yaml-exclude-internal-subnet
  why: The reader starts, and drops or misreads this.
  source: design
  files:
    v.conf: |
      vcenter: {a: {server: vc, user: k, password: p}}
      nodes: {excludeInternalNetworkSubnetCidr: 10.0.0.0/33}
  args: [validate, v.conf, --reader, vsphere, --strict]
  expect: {exit: 1, mentions: [excludeInternalNetworkSubnetCidr]}
- name: vsphere-ini-exclude-external-subnet
  why: The reader starts, and drops or misreads this.
  source: design
  files:
    v.conf: |
      [VirtualCenter "vc"]
      user = k@d
      password = p
      [Nodes]
      exclude-external-network-subnet-cidr = 10.0.0.0/8,
  args: [validate, v.conf, --reader, vsphere, --strict]
  expect: {exit: 1, mentions: [exclude-external-network-subnet-cidr]}
- name: vsphere-yaml-exclude-external-subnet
  why: The reader starts, and drops or misreads this.
  source: design
  files:
    v.conf: |
      vcenter: {a: {server: vc, user: k, password: p}}
      nodes: {excludeExternalNetworkSubnetCidr: '10.0.0.0/8,'}
  args: [validate, v.conf, --reader, vsphere, --strict]
  expect: {exit: 1, mentions: [excludeExternalNetworkSubnetCidr]}
- name: vsphere-ini-no-size
  why: The reader starts, and drops or misreads this.
  source: design
  files:
    v.conf: |
      [VirtualCenter "vc"]
      user = k@d
      password = p
      [NSXT]
      host = n
      user = u
      password = p
      [LoadBalancer]
      lb-service-id = i
      tcp-app-profile-path = t
      udp-app-profile-path = u
      ip-pool-id = p
  args: [validate, v.conf, --reader, vsphere, --strict]
  expect: {exit: 1, mentions: [size]}
- name: vsphere-yaml-no-size
  why: The reader starts, and drops or misreads this.
  source: design
  files:
    v.conf: |
      vcenter: {a: {server: vc, user: k, password: p}}
      nsxt: {host: n, user: u, password: p}
      loadBalancer: {lbServiceId: i, tcpAppProfilePath: t, udpAppProfilePath: u, ipPoolId: p}
  args: [validate, v.conf, --reader, vsphere, --strict]
  expect: {exit: 1, mentions: [size]}
- name: vsphere-ini-no-lb-service-id
  why: The reader starts, and drops or misreads this.
  source: design
  files:
    v.conf: |
      [VirtualCenter "vc"]
      user = k@d
      password = p
      [NSXT]
      host = n
      user = u
      password = p
      [LoadBalancer]
      size = DLB
      tcp-app-profile-path = t
      udp-app-profile-path = u
      ip-pool-id = p
  args: [validate, v.conf, --reader, vsphere, --strict]
  expect: {exit: 1, mentions: [lb-service-id]}
- name: vsphere-yaml-no-lb-service-id
  why: The reader starts, and drops or misreads this.
  source: design
  files:
    v.conf: |
      vcenter: {a: {server: vc, user: k, password: p}}
      nsxt: {host: n, user: u, password: p}
      loadBalancer: {size: DLB, tcpAppProfilePath: t, udpAppProfilePath: u, ipPoolId: p}
  args: [validate, v.conf, --reader, vsphere, --strict]
  expect: {exit: 1, mentions: [lbServiceId]}
- name: vsphere-ini-no-tcp-app-profile-path
  why: The reader starts, and drops or misreads this.
  source: design
  files:
    v.conf: |
      [VirtualCenter "vc"]
      user = k@d
      password = p
      [NSXT]
      host = n
      user = u
      password = p
      [LoadBalancer]
      size = DLB
      lb-service-id = i
      udp-app-profile-path = u
      ip-pool-id = p
  args: [validate, v.conf, --reader, vsphere, --strict]
  expect: {exit: 1, mentions: [tcp-app-profile-path]}
- name: vsphere-yaml-no-tcp-app-profile-path
  why: The reader starts, and drops or misreads this.
  source: design
  files:
    v.conf: |
      vcenter: {a: {server: vc, user: k, password: p}}
      nsxt: {host: n, user: u, password: p}
      loadBalancer: {size: DLB, lbServiceId: i, udpAppProfilePath: u, ipPoolId: p}
  args: [validate, v.conf, --reader, vsphere, --strict]
  expect: {exit: 1, mentions: [tcpAppProfilePath]}
- name: vsphere-ini-no-udp-app-profile-path
  why: The reader starts, and drops or misreads this.
  source: design
  files:
    v.conf: |
      [VirtualCenter "vc"]
      user = k@d
      password = p
      [NSXT]
      host = n
      user = u
      password = p
      [LoadBalancer]
      size = DLB
      lb-service-id = i
      tcp-app-profile-path = t
      ip-pool-id = p
  args: [validate, v.conf, --reader, vsphere, --strict]
  expect: {exit: 1, mentions: [udp-app-profile-path]}
- name: vsphere-yaml-no-udp-app-profile-path
  why: The reader starts, and drops or misreads this.
  source: design
  files:
    v.conf: |
      vcenter: {a: {server: vc, user: k, password: p}}
      nsxt: {host: n, user: u, password: p}
      loadBalancer: {size: DLB, lbServiceId: i, tcpAppProfilePath: t, ipPoolId: p}
  args: [validate, v.conf, --reader, vsphere, --strict]
  expect: {exit: 1, mentions: [udpAppProfilePath]}
- name: vsphere-ini-no-ip-pool-id
  why: The reader starts, and drops or misreads this.
  source: design
  files:
    v.conf: |
      [VirtualCenter "vc"]
      user = k@d
      password = p
      [NSXT]
      host = n
      user = u
      password = p
      [LoadBalancer]
      size = DLB
      lb-service-id = i
      tcp-app-profile-path = t
      udp-app-profile-path = u
  args: [validate, v.conf, --reader, vsphere, --strict]
  expect: {exit: 1, mentions: [ip-pool-id]}
- name: vsphere-yaml-no-ip-pool-id
  why: The reader starts, and drops or misreads this.
  source: design
  files:
    v.conf: |
      vcenter: {a: {server: vc, user: k, password: p}}
      nsxt: {host: n, user: u, password: p}
      loadBalancer: {size: DLB, lbServiceId: i, tcpAppProfilePath: t, udpAppProfilePath: u}
  args: [validate, v.conf, --reader, vsphere, --strict]
  expect: {exit: 1, mentions: [ipPoolId]}
- name: vsphere-ini-no-ip-pool-id-mended
  why: The reader takes this.
  source: design
  files:
    v.conf: |
      [VirtualCenter "vc"]
      user = k@d
      password = p
      [NSXT]
      host = n
      user = u
      password = p
      [LoadBalancer]
      size = DLB
      lb-service-id = i
      tcp-app-profile-path = t
      udp-app-profile-path = u
      [LoadBalancerClass "default"]
      ip-pool-id = p
  args: [validate, v.conf, --reader, vsphere, --strict]
  expect: {exit: 0}
- name: vsphere-yaml-no-ip-pool-id-mended
  why: The reader takes this.
  source: design
  files:
    v.conf: |
      vcenter: {a: {server: vc, user: k, password: p}}
      nsxt: {host: n, user: u, password: p}
      loadBalancer: {size: DLB, lbServiceId: i, tcpAppProfilePath: t, udpAppProfilePath: u}
      loadBalancerClass: {default: {ipPoolId: p}}
  args: [validate, v.conf, --reader, vsphere, --strict]
  expect: {exit: 0}
- name: vsphere-ini-two-pools
  why: The reader starts, and drops or misreads this.
  source: design
  files:
    v.conf: |
      [VirtualCenter "vc"]
      user = k@d
      password = p
      [NSXT]
      host = n
      user = u
      password = p
      [LoadBalancer]
      size = DLB
      lb-service-id = i
      tcp-app-profile-path = t
      udp-app-profile-path = u
      ip-pool-id = p
      ip-pool-name = q
  args: [validate, v.conf, --reader, vsphere, --strict]
  expect: {exit: 1, mentions: [ip-pool-name]}
- name: vsphere-yaml-two-pools
  why: The reader starts, and drops or misreads this.
  source: design
  files:
    v.conf: |
      vcenter: {a: {server: vc, user: k, password: p}}
      nsxt: {host: n, user: u, password: p}
      loadBalancer: {size: DLB, lbServiceId: i, tcpAppProfilePath: t, udpAppProfilePath: u, ipPoolId: p, ipPoolName: q}
  args: [validate, v.conf, --reader, vsphere, --strict]
  expect: {exit: 1, mentions: [ipPoolName]}
- name: vsphere-ini-two-pools-mended
  why: The reader takes this.
  source: design
  files:
    v.conf: |
      [VirtualCenter "vc"]
      user = k@d
      password = p
      [NSXT]
      host = n
      user = u
      password = p
      [LoadBalancer]
      size = DLB
      lb-service-id = i
      tcp-app-profile-path = t
      udp-app-profile-path = u
      ip-pool-id = p
  args: [validate, v.conf, --reader, vsphere, --strict]
  expect: {exit: 0}
- name: vsphere-yaml-two-pools-mended
  why: The reader takes this.
  source: design
  files:
    v.conf: |
      vcenter: {a: {server: vc, user: k, password: p}}
      nsxt: {host: n, user: u, password: p}
      loadBalancer: {size: DLB, lbServiceId: i, tcpAppProfilePath: t, udpAppProfilePath: u, ipPoolId: p}
  args: [validate, v.conf, --reader, vsphere, --strict]
  expect: {exit: 0}
- name: vsphere-ini-size
  why: The reader starts, and drops or misreads this.
  source: design
  files:
    v.conf: |
      [VirtualCenter "vc"]
      user = k@d
      password = p
      [NSXT]
      host = n
      user = u
      password = p
      [LoadBalancer]
      size = dlb
      lb-service-id = i
      tcp-app-profile-path = t
      udp-app-profile-path = u
      ip-pool-id = p
  args: [validate, v.conf, --reader, vsphere, --strict]
  expect: {exit: 1, mentions: [size]}
- name: vsphere-ini-class-alone
  why: The reader starts, and drops or misreads this.
  source: design
  files:
    v.conf: |
      [VirtualCenter "vc"]
      user = k@d
      password = p
      [NSXT]
      host = n
      user = u
      password = p
      [LoadBalancerClass "a"]
      ip-pool-id = p
  args: [validate, v.conf, --reader, vsphere, --strict]
  expect: {exit: 1, mentions: [load balancers]}
- name: vsphere-yaml-class-alone
  why: The reader starts, and drops or misreads this.
  source: design
  files:
    v.conf: |
      vcenter: {a: {server: vc, user: k, password: p}}
      nsxt: {host: n, user: u, password: p}
      loadBalancerClass: {a: {ipPoolId: p}}
  args: [validate, v.conf, --reader, vsphere, --strict]
  expect: {exit: 1, mentions: [load balancers]}
- name: vsphere-ini-class-alone-mended
  why: The reader takes this.
  source: design
  files:
    v.conf: |
      [VirtualCenter "vc"]
      user = k@d
      password = p
      [NSXT]
      host = n
      user = u
      password = p
      [LoadBalancer]
      tcp-app-profile-name = t
  args: [validate, v.conf, --reader, vsphere, --strict]
  expect: {exit: 0}
- name: vsphere-yaml-class-alone-mended
  why: The reader takes this.
  source: design
  files:
    v.conf: |
      vcenter: {a: {server: vc, user: k, password: p}}
      nsxt: {host: n, user: u, password: p}
      loadBalancer: {tcpAppProfileName: t}
  args: [validate, v.conf, --reader, vsphere, --strict]
  expect: {exit: 0}
- name: vsphere-ini-tags
  why: The reader starts, and drops or misreads this.
  source: design
  files:
    v.conf: |
      [VirtualCenter "vc"]
      user = k@d
      password = p
      [NSXT]
      host = n
      user = u
      password = p
      [LoadBalancer]
      size = DLB
      lb-service-id = i
      tcp-app-profile-path = t
      udp-app-profile-path = u
      ip-pool-id = p
      tags = a=b
  args: [validate, v.conf, --reader, vsphere, --strict]
  expect: {exit: 1, mentions: [tags]}
- name: vsphere-ini-tags-mended
  why: The reader takes this.
  source: design
  files:
    v.conf: |
      [VirtualCenter "vc"]
      user = k@d
      password = p
      [NSXT]
      host = n
      user = u
      password = p
      [LoadBalancer]
      size = DLB
      lb-service-id = i
      tcp-app-profile-path = t
      udp-app-profile-path = u
      ip-pool-id = p
      tags = {\"a\": \"b\"}
  args: [validate, v.conf, --reader, vsphere, --strict]
  expect: {exit: 0}
- name: vsphere-ini-balancer-type
  why: The reader starts, and drops or misreads this.
  source: design
  files:
    v.conf: |
      [VirtualCenter "vc"]
      user = k@d
      password = p
      [NSXT]
      host = n
      user = u
      password = p
      [LoadBalancer]
      size = DLB
      lb-service-id = i
      tcp-app-profile-path = t
      udp-app-profile-path = u
      ip-pool-id = p
      snat-disabled = maybe
  args: [validate, v.conf, --reader, vsphere, --strict]
  expect: {exit: 1, mentions: [snat-disabled]}
- name: vsphere-ini-route-alone
  why: The reader starts, and drops or misreads this.
  source: design
  files: {v.conf: "[VirtualCenter \"vc\"]\nuser = k@d\npassword = p\n[Route]\nrouter-path = /r\n"}
  args: [validate, v.conf, --reader, vsphere, --strict]
  expect: {exit: 1, mentions: [NSXT]}
- name: vsphere-yaml-route-alone
  why: The reader starts, and drops or misreads this.
  source: design
  files: {v.conf: "vcenter: {a: {server: vc, user: k, password: p}}\nroute: {routerPath: /r}\n"}
  args: [validate, v.conf, --reader, vsphere, --strict]
  expect: {exit: 1, mentions: [nsxt]}
- name: vsphere-ini-route-alone-mended
  why: The reader takes this.
  source: design
  files:
    v.conf: |
      [VirtualCenter "vc"]
      user = k@d
      password = p
      [Route]
      router-path = /r
      [NSXT]
      host = n
      user = u
      password = p
  args: [validate, v.conf, --reader, vsphere, --strict]
  expect: {exit: 0}
- name: vsphere-yaml-route-alone-mended
  why: The reader takes this.
  source: design
  files:
    v.conf: |
      vcenter: {a: {server: vc, user: k, password: p}}
      route: {routerPath: /r}
      nsxt: {host: n, user: u, password: p}
  args: [validate, v.conf, --reader, vsphere, --strict]
  expect: {exit: 0}
- name: vsphere-ini-nsxt-no-host
  why: The reader starts, and drops or misreads this.
  source: design
  files: {v.conf: "[VirtualCenter \"vc\"]\nuser = k@d\npassword = p\n[NSXT]\nsecret-name = s\nsecret-namespace = n\n"}
  args: [validate, v.conf, --reader, vsphere, --strict]
  expect: {exit: 1, mentions: [host]}
- name: vsphere-yaml-nsxt-no-host
  why: The reader starts, and drops or misreads this.
  source: design
  files: {v.conf: "vcenter: {a: {server: vc, user: k, password: p}}\nnsxt: {secretName: s, secretNamespace: n}\n"}
  args: [validate, v.conf, --reader, vsphere, --strict]
  expect: {exit: 1, mentions: [host]}
- name: vsphere-ini-nsxt-no-host-mended
  why: The reader takes this.
  source: design
  files: {v.conf: "[VirtualCenter \"vc\"]\nuser = k@d\npassword = p\n[NSXT]\n"}
  args: [validate, v.conf, --reader, vsphere, --strict]
  expect: {exit: 0}
- name: vsphere-yaml-nsxt-no-host-mended
  why: The reader takes this.
  source: design
  files: {v.conf: "vcenter: {a: {server: vc, user: k, password: p}}\nnsxt: {}\n"}
  args: [validate, v.conf, --reader, vsphere, --strict]
  expect: {exit: 0}
- name: vsphere-ini-nsxt-scheme
  why: The reader starts, and drops or misreads this.
  source: design
  files:
    v.conf: |
      [VirtualCenter "vc"]
      user = k@d
      password = p
      [NSXT]
      secret-name = s
      secret-namespace = n
      host = https://n
  args: [validate, v.conf, --reader, vsphere, --strict]
  expect: {exit: 1, mentions: [host]}
- name: vsphere-yaml-nsxt-scheme
  why: The reader starts, and drops or misreads this.
  source: design
  files:
    v.conf: |
      vcenter: {a: {server: vc, user: k, password: p}}
      nsxt: {secretName: s, secretNamespace: n, host: 'https://n'}
  args: [validate, v.conf, --reader, vsphere, --strict]
  expect: {exit: 1, mentions: [host]}
- name: vsphere-ini-nsxt-scheme-mended
  why: The reader takes this.
  source: design
  files:
    v.conf: |
      [VirtualCenter "vc"]
      user = k@d
      password = p
      [NSXT]
      secret-name = s
      secret-namespace = n
      host = n:8443
  args: [validate, v.conf, --reader, vsphere, --strict]
  expect: {exit: 0}
- name: vsphere-yaml-nsxt-scheme-mended
  why: The reader takes this.
  source: design
  files:
    v.conf: |
      vcenter: {a: {server: vc, user: k, password: p}}
      nsxt: {secretName: s, secretNamespace: n, host: 'n:8443'}
  args: [validate, v.conf, --reader, vsphere, --strict]
  expect: {exit: 0}
- name: vsphere-ini-nsxt-no-login
  why: The reader starts, and drops or misreads this.
  source: design
  files: {v.conf: "[VirtualCenter \"vc\"]\nuser = k@d\npassword = p\n[NSXT]\nhost = n\n"}
  args: [validate, v.conf, --reader, vsphere, --strict]
  expect: {exit: 1, mentions: [user]}
- name: vsphere-yaml-nsxt-no-login
  why: The reader starts, and drops or misreads this.
  source: design
  files: {v.conf: "vcenter: {a: {server: vc, user: k, password: p}}\nnsxt: {host: n}\n"}
  args: [validate, v.conf, --reader, vsphere, --strict]
  expect: {exit: 1, mentions: [user]}
- name: vsphere-ini-nsxt-token
  why: The reader starts, and drops or misreads this.
  source: design
  files: {v.conf: "[VirtualCenter \"vc\"]\nuser = k@d\npassword = p\n[NSXT]\nhost = n\nvmc-access-token = t\n"}
  args: [validate, v.conf, --reader, vsphere, --strict]
  expect: {exit: 1, mentions: [vmc-auth-host]}
- name: vsphere-yaml-nsxt-token
  why: The reader starts, and drops or misreads this.
  source: design
  files: {v.conf: "vcenter: {a: {server: vc, user: k, password: p}}\nnsxt: {host: n, vmcAccessToken: t}\n"}
  args: [validate, v.conf, --reader, vsphere, --strict]
  expect: {exit: 1, mentions: [vmcAuthHost]}
- name: vsphere-ini-nsxt-token-mended
  why: The reader takes this.
  source: design
  files:
    v.conf: |
      [VirtualCenter "vc"]
      user = k@d
      password = p
      [NSXT]
      host = n
      vmc-access-token = t
      vmc-auth-host = h
      user = u
  args: [validate, v.conf, --reader, vsphere, --strict]
  expect: {exit: 0}
- name: vsphere-yaml-nsxt-token-mended
  why: The reader takes this.
  source: design
  files:
    v.conf: |
      vcenter: {a: {server: vc, user: k, password: p}}
      nsxt: {host: n, vmcAccessToken: t, vmcAuthHost: h, user: u}
  args: [validate, v.conf, --reader, vsphere, --strict]
  expect: {exit: 0}
- name: vsphere-ini-nsxt-user
  why: The reader starts, and drops or misreads this.
  source: design
  files:
    v.conf: |
      [VirtualCenter "vc"]
      user = k@d
      password = p
      [NSXT]
      host = n
      secret-name = s
      secret-namespace = n
      user = u
  args: [validate, v.conf, --reader, vsphere, --strict]
  expect: {exit: 1, mentions: [password]}
- name: vsphere-yaml-nsxt-user
  why: The reader starts, and drops or misreads this.
  source: design
  files:
    v.conf: |
      vcenter: {a: {server: vc, user: k, password: p}}
      nsxt: {host: n, secretName: s, secretNamespace: n, user: u}
  args: [validate, v.conf, --reader, vsphere, --strict]
  expect: {exit: 1, mentions: [password]}
- name: vsphere-ini-nsxt-certificate
  why: The reader starts, and drops or misreads this.
  source: design
  files: {v.conf: "[VirtualCenter \"vc\"]\nuser = k@d\npassword = p\n[NSXT]\nhost = n\nclient-auth-cert-file = c\n"}
  args: [validate, v.conf, --reader, vsphere, --strict]
  expect: {exit: 1, mentions: [client-auth-key-file]}
- name: vsphere-yaml-nsxt-certificate
  why: The reader starts, and drops or misreads this.
  source: design
  files: {v.conf: "vcenter: {a: {server: vc, user: k, password: p}}\nnsxt: {host: n, clientAuthCertFile: c}\n"}
  args: [validate, v.conf, --reader, vsphere, --strict]
  expect: {exit: 1, mentions: [clientAuthKeyFile]}
- name: vsphere-ini-nsxt-certificate-mended
  why: The reader takes this.
  source: design
  files:
    v.conf: |
      [VirtualCenter "vc"]
      user = k@d
      password = p
      [NSXT]
      host = n
      client-auth-cert-file = c
      client-auth-key-file = k
      secret-name = s
  args: [validate, v.conf, --reader, vsphere, --strict]
  expect: {exit: 0}
- name: vsphere-yaml-nsxt-certificate-mended
  why: The reader takes this.
  source: design
  files:
    v.conf: |
      vcenter: {a: {server: vc, user: k, password: p}}
      nsxt: {host: n, clientAuthCertFile: c, clientAuthKeyFile: k, secretName: s}
  args: [validate, v.conf, --reader, vsphere, --strict]
  expect: {exit: 0}
- name: vsphere-ini-nsxt-secret
  why: The reader starts, and drops or misreads this.
  source: design
  files: {v.conf: "[VirtualCenter \"vc\"]\nuser = k@d\npassword = p\n[NSXT]\nhost = n\nsecret-name = s\n"}
  args: [validate, v.conf, --reader, vsphere, --strict]
  expect: {exit: 1, mentions: [secret-namespace]}
- name: vsphere-yaml-nsxt-secret
  why: The reader starts, and drops or misreads this.
  source: design
  files: {v.conf: "vcenter: {a: {server: vc, user: k, password: p}}\nnsxt: {host: n, secretName: s}\n"}
  args: [validate, v.conf, --reader, vsphere, --strict]
  expect: {exit: 1, mentions: [secretNamespace]}
- name: vsphere-yaml-no-vcenter
  why: The reader refuses this.
  source: design
  files: {v.conf: "global: {user: k, password: p}\n"}
  args: [validate, v.conf, --reader, vsphere]
  expect: {exit: 1, mentions: [vcenter]}
- name: vsphere-yaml-split-secret
  why: The reader refuses this.
  source: design
  files: {v.conf: "global: {secretNamespace: n}\nvcenter: {a: {server: vc, secretName: s}}\n"}
  args: [validate, v.conf, --reader, vsphere]
  expect: {exit: 1, mentions: [secretNamespace]}
- name: vsphere-yaml-split-secret-mended
  why: The reader takes this.
  source: design
  files: {v.conf: "global: {secretNamespace: n}\nvcenter: {a: {server: vc, secretName: s, secretNamespace: n}}\n"}
  args: [validate, v.conf, --reader, vsphere, --strict]
  expect: {exit: 0}
- name: vsphere-yaml-no-user
  why: The reader refuses this.
  source: design
  files: {v.conf: "global: {}\nvcenter: {a: {server: vc, password: p}}\n"}
  args: [validate, v.conf, --reader, vsphere]
  expect: {exit: 1, mentions: [user]}
- name: vsphere-yaml-no-user-mended
  why: The reader takes this.
  source: design
  files: {v.conf: "global: {secretsDirectory: /s}\nvcenter: {a: {server: vc, password: p}}\n"}
  args: [validate, v.conf, --reader, vsphere, --strict]
  expect: {exit: 0}
- name: vsphere-yaml-no-password
  why: The reader refuses this.
  source: design
  files: {v.conf: "global: {}\nvcenter: {a: {server: vc, user: k}}\n"}
  args: [validate, v.conf, --reader, vsphere]
  expect: {exit: 1, mentions: [password]}
- name: vsphere-yaml-no-password-mended
  why: The reader takes this.
  source: design
  files: {v.conf: "global: {password: p}\nvcenter: {a: {server: vc, user: k}}\n"}
  args: [validate, v.conf, --reader, vsphere, --strict]
  expect: {exit: 0}
- name: vsphere-yaml-lone-server
  why: The reader refuses this.
  source: design
  files: {v.conf: "global: {server: vc, user: k}\n"}
  args: [validate, v.conf, --reader, vsphere]
  expect: {exit: 1, mentions: [password]}
- name: vsphere-yaml-unused-secret
  why: The reader starts, and drops or misreads this.
  source: design
  files: {v.conf: "vcenter: {a: {server: vc, user: k, password: p, secretName: s}}\n"}
  args: [validate, v.conf, --reader, vsphere, --strict]
  expect: {exit: 1, mentions: [secretNamespace]}
- name: vsphere-yaml-global-host
  why: The reader starts, and drops or misreads this.
  source: design
  files: {v.conf: "global: {user: k, password: p, server: \"[fd00::1]\"}\n"}
  args: [validate, v.conf, --reader, vsphere, --strict]
  expect: {exit: 1, mentions: [server]}
- name: vsphere-yaml-global-host-mended
  why: The reader takes this.
  source: design
  files: {v.conf: "global: {user: k, password: p, server: \"fd00::1\"}\n"}
  args: [validate, v.conf, --reader, vsphere, --strict]
  expect: {exit: 0}
- name: vsphere-yaml-global-port
  why: The reader starts, and drops or misreads this.
  source: design
  files: {v.conf: "vcenter: {a: {server: vc, user: k, password: p}}\nglobal: {port: 65536}\n"}
  args: [validate, v.conf, --reader, vsphere, --strict]
  expect: {exit: 1, mentions: [port]}
- name: vsphere-yaml-global-port-mended
  why: The reader takes this.
  source: design
  files: {v.conf: "vcenter: {a: {server: vc, user: k, password: p}}\nglobal: {port: 65535}\n"}
  args: [validate, v.conf, --reader, vsphere, --strict]
  expect: {exit: 0}
- name: vsphere-yaml-entry-port
  why: The reader starts, and drops or misreads this.
  source: design
  files: {v.conf: "vcenter: {a: {server: vc, user: k, password: p, port: 65536}}\n"}
  args: [validate, v.conf, --reader, vsphere, --strict]
  expect: {exit: 1, mentions: [port]}
- name: vsphere-yaml-global-family
  why: The reader starts, and drops or misreads this.
  source: design
  files: {v.conf: "vcenter: {a: {server: vc, user: k, password: p}}\nglobal: {ipFamily: [dual]}\n"}
  args: [validate, v.conf, --reader, vsphere, --strict]
  expect: {exit: 1, mentions: [ipFamily]}
- name: vsphere-yaml-global-family-mended
  why: The reader takes this.
  source: design
  files: {v.conf: "vcenter: {a: {server: vc, user: k, password: p}}\nglobal: {ipFamily: [ipv6]}\n"}
  args: [validate, v.conf, --reader, vsphere, --strict]
  expect: {exit: 0}
- name: vsphere-yaml-null-class
  why: The reader refuses this.
  source: design
  files:
    v.conf: |
      vcenter: {a: {server: vc, user: k, password: p}}
      nsxt: {host: n, user: u, password: p}
      loadBalancer: {size: DLB, lbServiceId: i, tcpAppProfilePath: t, udpAppProfilePath: u, ipPoolId: p}
      loadBalancerClass: {a: null}
  args: [validate, v.conf, --reader, vsphere]
  expect: {exit: 1, mentions: [crashes]}
- name: vsphere-yaml-null-class-mended
  why: The reader takes this.
  source: design
  files:
    v.conf: |
      vcenter: {a: {server: vc, user: k, password: p}}
      nsxt: {host: n, user: u, password: p}
      loadBalancer: {size: DLB, lbServiceId: i, tcpAppProfilePath: t, udpAppProfilePath: u, ipPoolId: p}
      loadBalancerClass: {a: {}}
  args: [validate, v.conf, --reader, vsphere, --strict]
  expect: {exit: 0}
- name: vsphere-yaml-nsxt-type
  why: The reader starts, and drops or misreads this.
  source: design
  files:
    v.conf: |
      vcenter: {a: {server: vc, user: k, password: p}}
      nsxt: {host: n, user: u, password: p, remoteAuth: 1}
  args: [validate, v.conf, --reader, vsphere, --strict]
  expect: {exit: 1, mentions: [remoteAuth]}
- name: csi-no-vcenter
  why: The reader refuses this.
  source: design
  files: {v.conf: "[Global]\nuser = k@d\npassword = p\n"}
  args: [validate, v.conf, --reader, vsphere-csi]
  expect: {exit: 1, mentions: [VirtualCenter]}
- name: csi-no-vcenter-mended
  why: The reader takes this.
  source: design
  files: {v.conf: "[Global]\nuser = k@d\npassword = p\nVCenterIP = vc\n"}
  args: [validate, v.conf, --reader, vsphere-csi, --strict]
  expect: {exit: 0}
- name: csi-six-vcenters
  why: The reader refuses this.
  source: design
  files:
    v.conf: |
      [Global]
      user = k@d
      password = p
      [VirtualCenter "v0"]
      [VirtualCenter "v1"]
      [VirtualCenter "v2"]
      [VirtualCenter "v3"]
      [VirtualCenter "v4"]
      [VirtualCenter "v5"]
      [Labels]
      topology-categories = a
  args: [validate, v.conf, --reader, vsphere-csi]
  expect: {exit: 1, mentions: [five]}
- name: csi-six-vcenters-mended
  why: The reader takes this.
  source: design
  files:
    v.conf: |
      [Global]
      user = k@d
      password = p
      [VirtualCenter "v0"]
      [VirtualCenter "v1"]
      [VirtualCenter "v2"]
      [VirtualCenter "v3"]
      [VirtualCenter "v4"]
      [Labels]
      topology-categories = a
  args: [validate, v.conf, --reader, vsphere-csi, --strict]
  expect: {exit: 0}
- name: csi-supervisor-id-bytes
  why: The reader refuses this.
  source: design
  files:
    v.conf: |
      [Global]
      supervisor-id = ééééééééééééééééééééééééééééééééé
      [VirtualCenter "vc"]
      user = k@d
      password = p
  args: [validate, v.conf, --reader, vsphere-csi]
  expect: {exit: 1, mentions: [supervisor-id]}
- name: csi-supervisor-id-bytes-mended
  why: The reader takes this.
  source: design
  files:
    v.conf: |
      [Global]
      supervisor-id = éééééééééééééééééééééééééééééééé
      [VirtualCenter "vc"]
      user = k@d
      password = p
  args: [validate, v.conf, --reader, vsphere-csi, --strict]
  expect: {exit: 0}
- name: csi-nameless
  why: The reader refuses this.
  source: design
  files: {v.conf: "[VirtualCenter]\nuser = k@d\npassword = p\n"}
  args: [validate, v.conf, --reader, vsphere-csi]
  expect: {exit: 1, mentions: [name]}
- name: csi-no-password
  why: The reader refuses this.
  source: design
  files: {v.conf: "[VirtualCenter \"vc\"]\nuser = k@d\n"}
  args: [validate, v.conf, --reader, vsphere-csi]
  expect: {exit: 1, mentions: [password]}
- name: csi-inherited-user
  why: The reader refuses this.
  source: design
  files: {v.conf: "[Global]\nuser = k\npassword = p\n[VirtualCenter \"vc\"]\n"}
  args: [validate, v.conf, --reader, vsphere-csi]
  expect: {exit: 1, mentions: [user]}
- name: csi-inherited-user-mended
  why: The reader takes this.
  source: design
  files: {v.conf: "[Global]\nuser = k\npassword = p\n[VirtualCenter \"vc\"]\nuser = k@d\n"}
  args: [validate, v.conf, --reader, vsphere-csi, --strict]
  expect: {exit: 0}
- name: csi-lone-host-login
  why: The reader refuses this.
  source: design
  files: {v.conf: "[Global]\nVCenterIP = vc\nuser = k@d\n"}
  args: [validate, v.conf, --reader, vsphere-csi]
  expect: {exit: 1, mentions: [password]}
- name: csi-lone-host-user
  why: The reader refuses this.
  source: design
  files: {v.conf: "[Global]\nVCenterIP = vc\npassword = p\nuser = k\n"}
  args: [validate, v.conf, --reader, vsphere-csi]
  expect: {exit: 1, mentions: [user]}
- name: csi-flag
  why: The reader starts, and drops or misreads this.
  source: design
  files: {v.conf: "[Global]\ninsecure-flag = 1\n[VirtualCenter \"vc\"]\nuser = k@d\npassword = p\ninsecure-flag = 0\n"}
  args: [validate, v.conf, --reader, vsphere-csi, --strict]
  expect: {exit: 1, mentions: [insecure-flag]}
- name: csi-flag-mended
  why: The reader takes this.
  source: design
  files: {v.conf: "[Global]\ninsecure-flag = 1\n[VirtualCenter \"vc\"]\nuser = k@d\npassword = p\ninsecure-flag = 1\n"}
  args: [validate, v.conf, --reader, vsphere-csi, --strict]
  expect: {exit: 0}
- name: csi-six-categories
  why: The reader refuses this.
  source: design
  files: {v.conf: "[VirtualCenter \"vc\"]\nuser = k@d\npassword = p\n[Labels]\ntopology-categories = a,b,c,d,e,f\n"}
  args: [validate, v.conf, --reader, vsphere-csi]
  expect: {exit: 1, mentions: [topology-categories]}
- name: csi-six-categories-mended
  why: The reader takes this.
  source: design
  files: {v.conf: "[VirtualCenter \"vc\"]\nuser = k@d\npassword = p\n[Labels]\ntopology-categories = a,b,c,d,e\n"}
  args: [validate, v.conf, --reader, vsphere-csi, --strict]
  expect: {exit: 0}
- name: csi-no-label
  why: The reader refuses this.
  source: design
  files: {v.conf: "[VirtualCenter \"vc\"]\nuser = k@d\npassword = p\n[TopologyCategory \"a\"]\n"}
  args: [validate, v.conf, --reader, vsphere-csi]
  expect: {exit: 1, mentions: [label]}
- name: csi-no-label-mended
  why: The reader takes this.
  source: design
  files:
    v.conf: |
      [VirtualCenter "vc"]
      user = k@d
      password = p
      [TopologyCategory "a"]
      label = topology.kubernetes.io/zone
  args: [validate, v.conf, --reader, vsphere-csi, --strict]
  expect: {exit: 0}
- name: csi-empty-permissions
  why: The reader takes this.
  source: design
  files: {v.conf: "[VirtualCenter \"vc\"]\nuser = k@d\npassword = p\n[NetPermissions \"a\"]\npermissions =\n"}
  args: [validate, v.conf, --reader, vsphere-csi, --strict]
  expect: {exit: 0}
- name: csi-guest-no-endpoint
  why: The reader refuses this.
  source: design
  files: {v.conf: "[GC]\ntanzukubernetescluster-uid = u\n"}
  args: [validate, v.conf, --reader, vsphere-csi]
  expect: {exit: 1, mentions: [endpoint]}
- name: csi-guest-no-endpoint-mended
  why: The reader takes this.
  source: design
  files: {v.conf: "[GC]\ntanzukubernetescluster-uid = u\nendpoint = e\n"}
  args: [validate, v.conf, --reader, vsphere-csi, --strict]
  expect: {exit: 0}
- name: csi-guest-no-uid
  why: The reader refuses this.
  source: design
  files: {v.conf: "[GC]\nendpoint = e\n"}
  args: [validate, v.conf, --reader, vsphere-csi]
  expect: {exit: 1, mentions: [tanzukubernetescluster-uid]}
- name: csi-header-host
  why: The reader starts, and drops or misreads this.
  source: design
  files: {v.conf: "[VirtualCenter \"https://vc\"]\nuser = k@d\npassword = p\n"}
  args: [validate, v.conf, --reader, vsphere-csi, --strict]
  expect: {exit: 1, mentions: [host]}
- name: csi-header-host-mended
  why: The reader takes this.
  source: design
  files: {v.conf: "[VirtualCenter \"fd00::1\"]\nuser = k@d\npassword = p\n"}
  args: [validate, v.conf, --reader, vsphere-csi, --strict]
  expect: {exit: 0}
- name: csi-global-port
  why: The reader starts, and drops or misreads this.
  source: design
  files: {v.conf: "[Global]\nport = https\n[VirtualCenter \"vc\"]\nuser = k@d\npassword = p\n"}
  args: [validate, v.conf, --reader, vsphere-csi, --strict]
  expect: {exit: 1, mentions: [port]}
- name: csi-global-port-mended
  why: The reader takes this.
  source: design
  files: {v.conf: "[Global]\nport = 443\n[VirtualCenter \"vc\"]\nuser = k@d\npassword = p\n"}
  args: [validate, v.conf, --reader, vsphere-csi, --strict]
  expect: {exit: 0}
- name: csi-entry-port
  why: The reader starts, and drops or misreads this.
  source: design
  files: {v.conf: "[VirtualCenter \"vc\"]\nuser = k@d\npassword = p\nport = https\n"}
  args: [validate, v.conf, --reader, vsphere-csi, --strict]
  expect: {exit: 1, mentions: [port]}
- name: csi-zone-alone
  why: The reader starts, and drops or misreads this.
  source: design
  files: {v.conf: "[VirtualCenter \"vc\"]\nuser = k@d\npassword = p\n[Labels]\nzone = z\n"}
  args: [validate, v.conf, --reader, vsphere-csi, --strict]
  expect: {exit: 1, mentions: [region]}
- name: csi-zone-alone-mended
  why: The reader takes this.
  source: design
  files: {v.conf: "[VirtualCenter \"vc\"]\nuser = k@d\npassword = p\n[Labels]\nzone = z\nregion = r\n"}
  args: [validate, v.conf, --reader, vsphere-csi, --strict]
  expect: {exit: 0}
- name: csi-removed-key
  why: The reader starts, and drops or misreads this.
  source: design
  files: {v.conf: "[Global]\nvc-client-timeout = soon\n[VirtualCenter \"vc\"]\nuser = k@d\npassword = p\n"}
  args: [validate, v.conf, --reader, vsphere-csi, --strict]
  expect: {exit: 1, mentions: [vc-client-timeout]}
- name: vsphere-built-in-controller-type
  why: The reader refuses this.
  source: design
  files:
    v.conf: |
      [VirtualCenter "vc"]
      user = k@d
      password = p
      [Workspace]
      server = vc
      datacenter = d
      folder = f
      [Disk]
      scsicontrollertype = lsilogic-sas
  args: [validate, v.conf, --reader, vsphere-intree]
  expect: {exit: 1, mentions: [scsicontrollertype]}
- name: vsphere-built-in-controller-type-mended
  why: The reader takes this.
  source: design
  files:
    v.conf: |
      [VirtualCenter "vc"]
      user = k@d
      password = p
      [Workspace]
      server = vc
      datacenter = d
      folder = f
      [Disk]
      scsicontrollertype = lsiLogic-sas
  args: [validate, v.conf, --reader, vsphere-intree, --strict]
  expect: {exit: 0}
- name: vsphere-built-in-global-no-server
  why: The reader refuses this.
  source: design
  files: {v.conf: "[Global]\npassword = p\nuser = k\ndatacenter = d\nworking-dir = w\n"}
  args: [validate, v.conf, --reader, vsphere-intree]
  expect: {exit: 1, mentions: [server]}
- name: vsphere-built-in-global-no-server-mended
  why: The reader takes this.
  source: design
  files: {v.conf: "[Global]\npassword = p\nuser = k\ndatacenter = d\nworking-dir = w\nserver = vc\n"}
  args: [validate, v.conf, --reader, vsphere-intree, --strict]
  expect: {exit: 0}
- name: vsphere-built-in-global-no-user
  why: The reader refuses this.
  source: design
  files: {v.conf: "[Global]\npassword = p\nserver = vc\ndatacenter = d\nworking-dir = w\n"}
  args: [validate, v.conf, --reader, vsphere-intree]
  expect: {exit: 1, mentions: [user]}
- name: vsphere-built-in-global-no-datacenter
  why: The reader refuses this.
  source: design
  files: {v.conf: "[Global]\npassword = p\nserver = vc\nuser = k\nworking-dir = w\n"}
  args: [validate, v.conf, --reader, vsphere-intree]
  expect: {exit: 1, mentions: [datacenter]}
- name: vsphere-built-in-global-no-working-dir
  why: The reader refuses this.
  source: design
  files: {v.conf: "[Global]\npassword = p\nserver = vc\nuser = k\ndatacenter = d\n"}
  args: [validate, v.conf, --reader, vsphere-intree]
  expect: {exit: 1, mentions: [working-dir]}
- name: vsphere-built-in-no-workspace
  why: The reader refuses this.
  source: design
  files: {v.conf: "[VirtualCenter \"vc\"]\nuser = k@d\npassword = p\n"}
  args: [validate, v.conf, --reader, vsphere-intree]
  expect: {exit: 1, mentions: [Workspace]}
- name: vsphere-built-in-workspace-no-server
  why: The reader refuses this.
  source: design
  files: {v.conf: "[VirtualCenter \"vc\"]\nuser = k@d\npassword = p\n[Workspace]\ndatacenter = d\nfolder = f\n"}
  args: [validate, v.conf, --reader, vsphere-intree]
  expect: {exit: 1, mentions: [server]}
- name: vsphere-built-in-workspace-no-datacenter
  why: The reader refuses this.
  source: design
  files: {v.conf: "[VirtualCenter \"vc\"]\nuser = k@d\npassword = p\n[Workspace]\nserver = vc\nfolder = f\n"}
  args: [validate, v.conf, --reader, vsphere-intree]
  expect: {exit: 1, mentions: [datacenter]}
- name: vsphere-built-in-workspace-no-folder
  why: The reader refuses this.
  source: design
  files: {v.conf: "[VirtualCenter \"vc\"]\nuser = k@d\npassword = p\n[Workspace]\nserver = vc\ndatacenter = d\n"}
  args: [validate, v.conf, --reader, vsphere-intree]
  expect: {exit: 1, mentions: [folder]}
- name: vsphere-built-in-nameless
  why: The reader refuses this.
  source: design
  files: {v.conf: "[VirtualCenter]\nuser = k@d\npassword = p\n[Workspace]\nserver = vc\ndatacenter = d\nfolder = f\n"}
  args: [validate, v.conf, --reader, vsphere-intree]
  expect: {exit: 1, mentions: [name]}
- name: vsphere-built-in-no-user
  why: The reader refuses this.
  source: design
  files:
    v.conf: |
      [Global]
      secret-name = s
      [VirtualCenter "vc"]
      [Workspace]
      server = vc
      datacenter = d
      folder = f
  args: [validate, v.conf, --reader, vsphere-intree]
  expect: {exit: 1, mentions: [user]}
- name: vsphere-built-in-no-user-mended
  why: The reader takes this.
  source: design
  files:
    v.conf: |
      [Global]
      secret-name = s
      secret-namespace = n
      [VirtualCenter "vc"]
      [Workspace]
      server = vc
      datacenter = d
      folder = f
  args: [validate, v.conf, --reader, vsphere-intree, --strict]
  expect: {exit: 0}
- name: vsphere-built-in-no-password
  why: The reader refuses this.
  source: design
  files: {v.conf: "[Global]\nuser = k\n[VirtualCenter \"vc\"]\n[Workspace]\nserver = vc\ndatacenter = d\nfolder = f\n"}
  args: [validate, v.conf, --reader, vsphere-intree]
  expect: {exit: 1, mentions: [password]}
- name: vsphere-built-in-no-password-mended
  why: The reader takes this.
  source: design
  files:
    v.conf: |
      [Global]
      user = k@d
      password = p
      [VirtualCenter "vc"]
      [Workspace]
      server = vc
      datacenter = d
      folder = f
  args: [validate, v.conf, --reader, vsphere-intree, --strict]
  expect: {exit: 0}
- name: vsphere-built-in-entry-flag
  why: The reader refuses this.
  source: design
  files:
    v.conf: |
      [VirtualCenter "vc"]
      user = k@d
      password = p
      insecure-flag = 1
      [Workspace]
      server = vc
      datacenter = d
      folder = f
  args: [validate, v.conf, --reader, vsphere-intree]
  expect: {exit: 1, mentions: [insecure-flag]}
- name: vsphere-built-in-thumbprint
  why: The reader starts, and drops or misreads this.
  source: design
  files:
    v.conf: |
      [Global]
      thumbprint = AA
      [VirtualCenter "vc"]
      user = k@d
      password = p
      [Workspace]
      server = vc
      datacenter = d
      folder = f
  args: [validate, v.conf, --reader, vsphere-intree, --strict]
  expect: {exit: 1, mentions: [thumbprint]}
- name: vsphere-built-in-thumbprint-mended
  why: The reader takes this.
  source: design
  files:
    v.conf: |
      [Global]
      thumbprint = AA
      [VirtualCenter "vc"]
      user = k@d
      password = p
      thumbprint = AA
      [Workspace]
      server = vc
      datacenter = d
      folder = f
  args: [validate, v.conf, --reader, vsphere-intree, --strict]
  expect: {exit: 0}
- name: vsphere-built-in-other-server
  why: The reader starts, and drops or misreads this.
  source: design
  files:
    v.conf: |
      [VirtualCenter "vc"]
      user = k@d
      password = p
      [Workspace]
      server = vc2
      datacenter = d
      folder = f
  args: [validate, v.conf, --reader, vsphere-intree, --strict]
  expect: {exit: 1, mentions: [Workspace]}
- name: vsphere-built-in-other-server-mended
  why: The reader takes this.
  source: design
  files:
    v.conf: |
      [VirtualCenter "vc"]
      user = k@d
      password = p
      [VirtualCenter "vc2"]
      user = k@d
      password = p
      [Workspace]
      server = vc2
      datacenter = d
      folder = f
  args: [validate, v.conf, --reader, vsphere-intree, --strict]
  expect: {exit: 0}
- name: vsphere-built-in-header-host
  why: The reader starts, and drops or misreads this.
  source: design
  files:
    v.conf: |
      [VirtualCenter "vc:443"]
      user = k@d
      password = p
      [Workspace]
      server = vc:443
      datacenter = d
      folder = f
  args: [validate, v.conf, --reader, vsphere-intree, --strict]
  expect: {exit: 1, mentions: [host]}
- name: vsphere-built-in-global-host
  why: The reader starts, and drops or misreads this.
  source: design
  files: {v.conf: "[Global]\npassword = p\nserver = https://vc\nuser = k\ndatacenter = d\nworking-dir = w\n"}
  args: [validate, v.conf, --reader, vsphere-intree, --strict]
  expect: {exit: 1, mentions: [server]}
- name: vsphere-built-in-global-port
  why: The reader starts, and drops or misreads this.
  source: design
  files:
    v.conf: |
      [Global]
      port = https
      [VirtualCenter "vc"]
      user = k@d
      password = p
      [Workspace]
      server = vc
      datacenter = d
      folder = f
  args: [validate, v.conf, --reader, vsphere-intree, --strict]
  expect: {exit: 1, mentions: [port]}
- name: vsphere-built-in-global-port-mended
  why: The reader takes this.
  source: design
  files:
    v.conf: |
      [Global]
      port = 443
      [VirtualCenter "vc"]
      user = k@d
      password = p
      [Workspace]
      server = vc
      datacenter = d
      folder = f
  args: [validate, v.conf, --reader, vsphere-intree, --strict]
  expect: {exit: 0}
- name: vsphere-built-in-entry-port
  why: The reader starts, and drops or misreads this.
  source: design
  files:
    v.conf: |
      [VirtualCenter "vc"]
      user = k@d
      password = p
      port = https
      [Workspace]
      server = vc
      datacenter = d
      folder = f
  args: [validate, v.conf, --reader, vsphere-intree, --strict]
  expect: {exit: 1, mentions: [port]}
- name: vsphere-built-in-zone-alone
  why: The reader starts, and drops or misreads this.
  source: design
  files:
    v.conf: |
      [VirtualCenter "vc"]
      user = k@d
      password = p
      [Workspace]
      server = vc
      datacenter = d
      folder = f
      [Labels]
      zone = z
  args: [validate, v.conf, --reader, vsphere-intree, --strict]
  expect: {exit: 1, mentions: [region]}
- name: vsphere-built-in-zone-alone-mended
  why: The reader takes this.
  source: design
  files:
    v.conf: |
      [VirtualCenter "vc"]
      user = k@d
      password = p
      [Workspace]
      server = vc
      datacenter = d
      folder = f
      [Labels]
      zone = z
      region = r
  args: [validate, v.conf, --reader, vsphere-intree, --strict]
  expect: {exit: 0}
- name: csi-inherited-placeholder
  why: The reader takes this.
  source: design
  files: {v.conf: "[Global]\nuser = ${USER}\npassword = p\n[VirtualCenter \"vc\"]\n"}
  args: [validate, v.conf, --reader, vsphere-csi, --strict]
  expect: {exit: 0}
- name: vsphere-ini-inherited-placeholder
  why: The reader takes this.
  source: design
  files: {v.conf: "[Global]\nip-family = <family>\n[VirtualCenter \"vc\"]\nuser = k@d\npassword = p\n"}
  args: [validate, v.conf, --reader, vsphere, --strict]
  expect: {exit: 0}
- name: vsphere-built-in-placeholder-host
  why: The reader takes this.
  source: design
  files:
    v.conf: |
      [VirtualCenter "<host>"]
      user = k@d
      password = p
      [Workspace]
      server = vc
      datacenter = d
      folder = f
  args: [validate, v.conf, --reader, vsphere-intree, --strict]
  expect: {exit: 0}

# Cases for the checks of aws.yml and azure.yml that readers.yml lacks: a fault, then a near miss.

- name: aws-role-by-name
  why: The role is parsed as an ARN at start.
  source: design
  files:
    cloud.conf: |
      [Global]
      KubernetesClusterID = demo
      RoleARN = kube-master
  args: [validate, cloud.conf]
  expect: {exit: 1, mentions: [RoleARN]}

- name: aws-tag-differs
  why: The tag and the id are compared exactly.
  source: design
  files:
    cloud.conf: |
      [Global]
      KubernetesClusterID = demo
      KubernetesClusterTag = Demo
  args: [validate, cloud.conf]
  expect: {exit: 1, mentions: [KubernetesClusterTag]}

- name: aws-topology-no-regexp
  why: The pattern is compiled at start.
  source: design
  files:
    cloud.conf: |
      [Global]
      KubernetesClusterID = demo
      SupportedTopologyInstanceTypePattern = ^(p5
  args: [validate, cloud.conf]
  expect: {exit: 1, mentions: [SupportedTopologyInstanceTypePattern]}

- name: aws-probe-port-too-wide
  why: The port has 32 bits.
  source: design
  files:
    cloud.conf: |
      [Global]
      KubernetesClusterID = demo
      ClusterServiceSharedLoadBalancerHealthProbePort = 9999999999
  args: [validate, cloud.conf]
  expect: {exit: 1, mentions: [ClusterServiceSharedLoadBalancerHealthProbePort]}

- name: aws-probe-port-no-port
  why: AWS takes no such port.
  source: design
  files:
    cloud.conf: |
      [Global]
      KubernetesClusterID = demo
      ClusterServiceLoadBalancerHealthProbeMode = Shared
      ClusterServiceSharedLoadBalancerHealthProbePort = 70000
  args: [validate, cloud.conf, --strict]
  expect: {exit: 1, mentions: [ClusterServiceSharedLoadBalancerHealthProbePort]}

- name: aws-probe-mode-case
  why: The mode is compared exactly.
  source: design
  files:
    cloud.conf: |
      [Global]
      KubernetesClusterID = demo
      ClusterServiceLoadBalancerHealthProbeMode = shared
  args: [validate, cloud.conf, --strict]
  expect: {exit: 1, mentions: [ClusterServiceLoadBalancerHealthProbeMode]}

- name: aws-strict-zone-check
  why: The key went in 1.27.
  source: design
  files:
    cloud.conf: |
      [Global]
      KubernetesClusterID = demo
      DisableStrictZoneCheck = true
  args: [validate, cloud.conf, --strict]
  expect: {exit: 1, mentions: [DisableStrictZoneCheck]}

- name: aws-global-near-misses
  why: Each value is just within its rule.
  source: design
  files:
    cloud.conf: |
      [Global]
      KubernetesClusterID = demo
      Zone = us-gov-west-1
      RoleARN = arn:aws-cn:iam::123456789012:role/a/b
      SupportedTopologyInstanceTypePattern = ^(p5)[0-9]
      ClusterServiceLoadBalancerHealthProbeMode = Shared
      ClusterServiceSharedLoadBalancerHealthProbePort = 65535
  args: [validate, cloud.conf, --strict]
  expect: {exit: 0}

- name: aws-override-without-service
  why: An override needs a service.
  source: design
  files:
    cloud.conf: |
      [Global]
      KubernetesClusterID = demo
      [ServiceOverride "1"]
      Region = eu-west-1
      URL = https://ec2.example.com
      SigningRegion = eu-west-1
  args: [validate, cloud.conf]
  expect: {exit: 1, mentions: [Service]}

- name: aws-override-blank-region
  why: Values are trimmed before they are checked.
  source: design
  files:
    cloud.conf: |
      [Global]
      KubernetesClusterID = demo
      [ServiceOverride "1"]
      Service = EC2
      Region = " "
      URL = https://ec2.example.com
      SigningRegion = eu-west-1
  args: [validate, cloud.conf]
  expect: {exit: 1, mentions: [Region]}

- name: aws-override-without-url
  why: An override needs a URL.
  source: design
  files:
    cloud.conf: |
      [Global]
      KubernetesClusterID = demo
      [ServiceOverride "1"]
      Service = EC2
      Region = eu-west-1
      SigningRegion = eu-west-1
  args: [validate, cloud.conf]
  expect: {exit: 1, mentions: [URL]}

- name: aws-override-old-id
  why: Since 1.34 only the SDK's id counts.
  source: design
  files:
    cloud.conf: |
      [Global]
      KubernetesClusterID = demo
      [ServiceOverride "1"]
      Service = ec2
      Region = eu-west-1
      URL = https://ec2.example.com
      SigningRegion = eu-west-1
  args: [validate, cloud.conf, --strict]
  expect: {exit: 1, mentions: [Service]}

- name: aws-override-old-id-twice
  why: A repeat is refused even if the service is not used.
  source: design
  files:
    cloud.conf: |
      [Global]
      KubernetesClusterID = demo
      [ServiceOverride "1"]
      Service = ec2
      Region = eu-west-1
      URL = https://ec2.example.com
      SigningRegion = eu-west-1
      [ServiceOverride "2"]
      Service = ec2
      Region = eu-west-1
      URL = https://ec2.example.com
      SigningRegion = eu-west-1
  args: [validate, cloud.conf]
  expect: {exit: 1, mentions: [ServiceOverride]}

- name: aws-override-no-scheme
  why: The URL is used as it is.
  source: design
  files:
    cloud.conf: |
      [Global]
      KubernetesClusterID = demo
      [ServiceOverride "1"]
      Service = EC2
      Region = eu-west-1
      URL = ec2.example.com
      SigningRegion = eu-west-1
  args: [validate, cloud.conf, --strict]
  expect: {exit: 1, mentions: [URL]}

- name: aws-override-balancers
  why: The two ids differ only in their end.
  source: design
  files:
    cloud.conf: |
      [Global]
      KubernetesClusterID = demo
      [ServiceOverride "1"]
      Service = Elastic Load Balancing
      Region = eu-west-1
      URL = https://ec2.example.com
      SigningRegion = eu-west-1
      [ServiceOverride "2"]
      Service = Elastic Load Balancing v2
      Region = eu-west-1
      URL = https://ec2.example.com
      SigningRegion = eu-west-1
  args: [validate, cloud.conf, --strict]
  expect: {exit: 0}

- name: aws-override-both-ids
  why: The reader tells ec2 from EC2, so this is no repeat.
  source: design
  files:
    cloud.conf: |
      [Global]
      KubernetesClusterID = demo
      [ServiceOverride "1"]
      Service = ec2
      Region = eu-west-1
      URL = https://ec2.example.com
      SigningRegion = eu-west-1
      [ServiceOverride "2"]
      Service = EC2
      Region = eu-west-1
      URL = https://ec2.example.com
      SigningRegion = eu-west-1
  args: [validate, cloud.conf]
  expect: {exit: 0}

- name: azure-quoted-boolean
  why: Text is no boolean.
  source: design
  files:
    azure.yaml: |
      subscriptionId: s
      resourceGroup: kube
      location: westeurope
      useInstanceMetadata: "true"
  args: [validate, azure.yaml]
  expect: {exit: 1, mentions: [useInstanceMetadata]}

- name: azure-availability-sets-capitals
  why: Here vmType is compared exactly.
  source: design
  files:
    azure.yaml: |
      subscriptionId: s
      resourceGroup: kube
      location: westeurope
      vmType: VMSS
      disableAvailabilitySetNodes: true
  args: [validate, azure.yaml]
  expect: {exit: 1, mentions: [vmType]}

- name: azure-config-type
  why: There are three types.
  source: design
  files:
    azure.yaml: |
      subscriptionId: s
      resourceGroup: kube
      location: westeurope
      cloudConfigType: configmap
  args: [validate, azure.yaml]
  expect: {exit: 1, mentions: [cloudConfigType]}

- name: azure-probe-mode
  why: There are two modes.
  source: design
  files:
    azure.yaml: |
      subscriptionId: s
      resourceGroup: kube
      location: westeurope
      clusterServiceLoadBalancerHealthProbeMode: nodeport
  args: [validate, azure.yaml]
  expect: {exit: 1, mentions: [clusterServiceLoadBalancerHealthProbeMode]}

- name: azure-snat-basic
  why: It needs the standard SKU.
  source: design
  files:
    azure.yaml: |
      subscriptionId: s
      resourceGroup: kube
      location: westeurope
      loadBalancerSku: basic
      disableOutboundSNAT: true
  args: [validate, azure.yaml]
  expect: {exit: 1, mentions: [disableOutboundSNAT]}

- name: azure-unknown-sku
  why: An unknown SKU is not the standard one.
  source: design
  files:
    azure.yaml: |
      subscriptionId: s
      resourceGroup: kube
      location: westeurope
      loadBalancerSku: standart
  args: [validate, azure.yaml, --strict]
  expect: {exit: 1, mentions: [loadBalancerSku]}

- name: azure-near-misses
  why: Defaults satisfy two flags, and most names match in any case.
  source: design
  files:
    azure.yaml: |
      subscriptionId: s
      resourceGroup: kube
      location: westeurope
      disableAvailabilitySetNodes: true
      disableOutboundSNAT: true
      cloudConfigType: Merge
      clusterServiceLoadBalancerHealthProbeMode: Shared
      cloud: azureusgovernment
      tags: a=b, c=,
      preConfiguredBackendPoolLoadBalancerTypes: all
      extendedLocationName: losangeles
      extendedLocationType: EdgeZone
      providerVaultName: kms
  args: [validate, azure.yaml, --strict]
  expect: {exit: 0}

- name: azure-gateway-in-part
  why: The three settings go together.
  source: design
  files:
    azure.yaml: |
      subscriptionId: s
      resourceGroup: kube
      location: westeurope
      loadBalancerBackendPoolConfigurationType: podIP
  args: [validate, azure.yaml]
  expect: {exit: 1, mentions: [serviceGatewayEnabled]}

- name: azure-gateway-whole
  why: The three settings are there.
  source: design
  files:
    azure.yaml: |
      subscriptionId: s
      resourceGroup: kube
      location: westeurope
      serviceGatewayEnabled: true
      loadBalancerBackendPoolConfigurationType: podIP
      loadBalancerSku: Service
  args: [validate, azure.yaml, --strict]
  expect: {exit: 0}

- name: azure-gateway-several-balancers
  why: They exclude each other.
  source: design
  files:
    azure.yaml: |
      subscriptionId: s
      resourceGroup: kube
      location: westeurope
      serviceGatewayEnabled: true
      loadBalancerBackendPoolConfigurationType: podIP
      loadBalancerSku: Service
      multipleStandardLoadBalancerConfigurations: [{name: a, primaryVMSet: a}]
  args: [validate, azure.yaml]
  expect: {exit: 1, mentions: [multipleStandardLoadBalancerConfigurations]}

- name: azure-gateway-migration
  why: They exclude each other.
  source: design
  files:
    azure.yaml: |
      subscriptionId: s
      resourceGroup: kube
      location: westeurope
      serviceGatewayEnabled: true
      loadBalancerBackendPoolConfigurationType: podIP
      loadBalancerSku: Service
      enableMigrateToIPBasedBackendPoolAPI: true
  args: [validate, azure.yaml]
  expect: {exit: 1, mentions: [enableMigrateToIPBasedBackendPoolAPI]}

- name: azure-balancers-basic
  why: The list counts only with the standard SKU.
  source: design
  files:
    azure.yaml: |
      subscriptionId: s
      resourceGroup: kube
      location: westeurope
      loadBalancerSku: basic
      multipleStandardLoadBalancerConfigurations: [{name: a}]
  args: [validate, azure.yaml, --strict]
  expect: {exit: 1, mentions: [multipleStandardLoadBalancerConfigurations]}

- name: azure-balancer-without-set
  why: Each needs a set of VMs.
  source: design
  files:
    azure.yaml: |
      subscriptionId: s
      resourceGroup: kube
      location: westeurope
      loadBalancerBackendPoolConfigurationType: nodeIP
      multipleStandardLoadBalancerConfigurations:
      - {name: a}
  args: [validate, azure.yaml]
  expect: {exit: 1, mentions: [primaryVMSet]}

- name: azure-balancer-name-twice
  why: Names are compared in any case.
  source: design
  files:
    azure.yaml: |
      subscriptionId: s
      resourceGroup: kube
      location: westeurope
      loadBalancerBackendPoolConfigurationType: nodeIP
      multipleStandardLoadBalancerConfigurations:
      - {name: a, primaryVMSet: a}
      - {name: A, primaryVMSet: b}
  args: [validate, azure.yaml]
  expect: {exit: 1, mentions: [name]}

- name: azure-balancer-set-twice
  why: A set belongs to one load balancer.
  source: design
  files:
    azure.yaml: |
      subscriptionId: s
      resourceGroup: kube
      location: westeurope
      loadBalancerBackendPoolConfigurationType: nodeIP
      multipleStandardLoadBalancerConfigurations:
      - {name: a, primaryVMSet: a}
      - {name: b, primaryVMSet: a}
  args: [validate, azure.yaml]
  expect: {exit: 1, mentions: [primaryVMSet]}

- name: azure-balancer-without-name
  why: The load balancer is made under this name.
  source: design
  files:
    azure.yaml: |
      subscriptionId: s
      resourceGroup: kube
      location: westeurope
      loadBalancerBackendPoolConfigurationType: nodeIP
      multipleStandardLoadBalancerConfigurations:
      - {primaryVMSet: a}
  args: [validate, azure.yaml, --strict]
  expect: {exit: 1, mentions: [name]}

- name: azure-balancer-node-selector
  why: The selector is parsed when it is used.
  source: design
  files:
    azure.yaml: |
      subscriptionId: s
      resourceGroup: kube
      location: westeurope
      loadBalancerBackendPoolConfigurationType: nodeIP
      multipleStandardLoadBalancerConfigurations:
      - {name: a, primaryVMSet: a, nodeSelector: {matchExpressions: [{key: k, operator: in, values: [a]}]}}
  args: [validate, azure.yaml, --strict]
  expect: {exit: 1, mentions: [nodeSelector]}

- name: azure-balancer-service-selector
  why: The selector is parsed when it is used.
  source: design
  files:
    azure.yaml: |
      subscriptionId: s
      resourceGroup: kube
      location: westeurope
      loadBalancerBackendPoolConfigurationType: nodeIP
      multipleStandardLoadBalancerConfigurations:
      - {name: a, primaryVMSet: a, serviceLabelSelector: {matchExpressions: [{key: k, operator: In}]}}
  args: [validate, azure.yaml, --strict]
  expect: {exit: 1, mentions: [serviceLabelSelector]}

- name: azure-balancer-namespace-selector
  why: The selector is parsed when it is used.
  source: design
  files:
    azure.yaml: |
      subscriptionId: s
      resourceGroup: kube
      location: westeurope
      loadBalancerBackendPoolConfigurationType: nodeIP
      multipleStandardLoadBalancerConfigurations:
      - {name: a, primaryVMSet: a, serviceNamespaceSelector: {matchExpressions: [{key: k, operator: Exists, values: [a]}]}}
  args: [validate, azure.yaml, --strict]
  expect: {exit: 1, mentions: [serviceNamespaceSelector]}

- name: azure-balancers-whole
  why: Two load balancers with selectors.
  source: design
  files:
    azure.yaml: |
      subscriptionId: s
      resourceGroup: kube
      location: westeurope
      loadBalancerBackendPoolConfigurationType: nodeIP
      multipleStandardLoadBalancerConfigurations:
      - {name: a, primaryVMSet: a, nodeSelector: {matchExpressions: [{key: k, operator: Exists}]}}
      - {name: b, primaryVMSet: b, serviceLabelSelector: {matchLabels: {k: v}}}
  args: [validate, azure.yaml, --strict]
  expect: {exit: 0}

- name: azure-balancers-none
  why: An empty list turns nothing on.
  source: design
  files:
    azure.yaml: |
      subscriptionId: s
      resourceGroup: kube
      location: westeurope
      multipleStandardLoadBalancerConfigurations: []
  args: [validate, azure.yaml, --strict]
  expect: {exit: 0}

- name: azure-secret-without-tenant
  why: The SDK refuses an empty tenant.
  source: design
  files:
    azure.yaml: |
      subscriptionId: s
      resourceGroup: kube
      location: westeurope
      aadClientId: app
      aadClientSecret: fig-Heron
      tenantId: ""
  args: [validate, azure.yaml]
  expect: {exit: 1, mentions: [tenantId]}

- name: azure-tenant-underscore
  why: A certificate login checks the tenant too.
  source: design
  files:
    azure.yaml: |
      subscriptionId: s
      resourceGroup: kube
      location: westeurope
      aadClientId: app
      aadClientCertPath: /c.pfx
      tenantId: my_tenant
  args: [validate, azure.yaml]
  expect: {exit: 1, mentions: [tenantId]}

- name: azure-network-tenant-underscore
  why: The second tenant gets a login too.
  source: design
  files:
    azure.yaml: |
      subscriptionId: s
      resourceGroup: kube
      location: westeurope
      aadClientId: app
      aadClientSecret: fig-Heron
      tenantId: one
      networkResourceTenantID: my_tenant
  args: [validate, azure.yaml]
  expect: {exit: 1, mentions: [networkResourceTenantID]}

- name: azure-secret-without-client
  why: The login fails at its first use.
  source: design
  files:
    azure.yaml: |
      subscriptionId: s
      resourceGroup: kube
      location: westeurope
      aadClientSecret: fig-Heron
      tenantId: one
  args: [validate, azure.yaml, --strict]
  expect: {exit: 1, mentions: [aadClientId]}

- name: azure-secret-across-tenants
  why: A secret needs no auxiliary token, and a domain names a tenant.
  source: design
  files:
    azure.yaml: |
      subscriptionId: s
      resourceGroup: kube
      location: westeurope
      aadClientId: app
      aadClientSecret: fig-Heron
      tenantId: one.example.com
      networkResourceTenantID: two
  args: [validate, azure.yaml, --strict]
  expect: {exit: 0}

- name: azure-identity-beats-secret
  why: The secret is not used, so it needs no tenant.
  source: design
  files:
    azure.yaml: |
      subscriptionId: s
      resourceGroup: kube
      location: westeurope
      useManagedIdentityExtension: true
      aadClientSecret: msi
      userAssignedIdentityID: id
  args: [validate, azure.yaml, --strict]
  expect: {exit: 0}

- name: azure-identity-across-tenants
  why: The second tenant needs a token.
  source: design
  files:
    azure.yaml: |
      subscriptionId: s
      resourceGroup: kube
      location: westeurope
      useManagedIdentityExtension: true
      tenantId: one
      networkResourceTenantID: two
  args: [validate, azure.yaml]
  expect: {exit: 1, mentions: [auxiliaryTokenProvider]}

- name: azure-identity-only-network-tenant
  why: A missing tenant differs too.
  source: design
  files:
    azure.yaml: |
      subscriptionId: s
      resourceGroup: kube
      location: westeurope
      useManagedIdentityExtension: true
      networkResourceTenantID: two
  args: [validate, azure.yaml]
  expect: {exit: 1, mentions: [auxiliaryTokenProvider]}

- name: azure-identity-one-tenant
  why: Tenants are compared in any case.
  source: design
  files:
    azure.yaml: |
      subscriptionId: s
      resourceGroup: kube
      location: westeurope
      useManagedIdentityExtension: true
      tenantId: one
      networkResourceTenantID: ONE
  args: [validate, azure.yaml, --strict]
  expect: {exit: 0}

- name: azure-auxiliary-in-part
  why: The token is not found.
  source: design
  files:
    azure.yaml: |
      subscriptionId: s
      resourceGroup: kube
      location: westeurope
      useManagedIdentityExtension: true
      tenantId: one
      networkResourceTenantID: two
      auxiliaryTokenProvider: {subscriptionID: s, resourceGroup: g, vaultName: v}
  args: [validate, azure.yaml, --strict]
  expect: {exit: 1, mentions: [secretName]}

- name: azure-auxiliary-whole
  why: The token can be found.
  source: design
  files:
    azure.yaml: |
      subscriptionId: s
      resourceGroup: kube
      location: westeurope
      useManagedIdentityExtension: true
      tenantId: one
      networkResourceTenantID: two
      auxiliaryTokenProvider: {subscriptionID: s, resourceGroup: g, vaultName: v, secretName: t}
  args: [validate, azure.yaml, --strict]
  expect: {exit: 0}

- name: azure-file-without-login
  why: Nothing else can supply a login.
  source: design
  files:
    azure.yaml: |
      subscriptionId: s
      resourceGroup: kube
      location: westeurope
      cloudConfigType: file
  args: [validate, azure.yaml]
  expect: {exit: 1, mentions: [useInstanceMetadata]}

- name: azure-file-with-metadata
  why: The metadata service makes up for a login.
  source: design
  files:
    azure.yaml: |
      subscriptionId: s
      resourceGroup: kube
      location: westeurope
      cloudConfigType: file
      useInstanceMetadata: true
  args: [validate, azure.yaml, --strict]
  expect: {exit: 0}

- name: azure-identity-not-on
  why: The id alone is no login.
  source: design
  files:
    azure.yaml: |
      subscriptionId: s
      resourceGroup: kube
      location: westeurope
      userAssignedIdentityID: id
  args: [validate, azure.yaml, --strict]
  expect: {exit: 1, mentions: [useManagedIdentityExtension]}

- name: azure-endpoint-no-scheme
  why: The endpoint is asked at start.
  source: design
  files:
    azure.yaml: |
      subscriptionId: s
      resourceGroup: kube
      location: westeurope
      resourceManagerEndpoint: management.example.com
  args: [validate, azure.yaml]
  expect: {exit: 1, mentions: [resourceManagerEndpoint]}

- name: azure-unknown-cloud
  why: An unknown cloud is the public one.
  source: design
  files:
    azure.yaml: |
      subscriptionId: s
      resourceGroup: kube
      location: westeurope
      cloud: AzureChina
  args: [validate, azure.yaml, --strict]
  expect: {exit: 1, mentions: [AzureChinaCloud]}

- name: azure-own-cloud
  why: The endpoint describes the cloud.
  source: design
  files:
    azure.yaml: |
      subscriptionId: s
      resourceGroup: kube
      location: westeurope
      cloud: Contoso
      resourceManagerEndpoint: https://management.example.com
  args: [validate, azure.yaml, --strict]
  expect: {exit: 0}

- name: azure-no-subscription
  why: Calls need it.
  source: design
  files:
    azure.yaml: |
      useManagedIdentityExtension: true
      resourceGroup: kube
      location: westeurope
  args: [validate, azure.yaml, --strict]
  expect: {exit: 1, mentions: [subscriptionId]}

- name: azure-no-resource-group
  why: Calls need it.
  source: design
  files:
    azure.yaml: |
      subscriptionId: s
      location: westeurope
  args: [validate, azure.yaml, --strict]
  expect: {exit: 1, mentions: [resourceGroup]}

- name: azure-no-location
  why: New resources need it.
  source: design
  files:
    azure.yaml: |
      subscriptionId: s
      resourceGroup: kube
  args: [validate, azure.yaml, --strict]
  expect: {exit: 1, mentions: [location]}

- name: azure-rest-in-secret
  why: A Secret supplies the rest.
  source: design
  files:
    azure.yaml: |
      useManagedIdentityExtension: true
      cloudConfigType: secret
  args: [validate, azure.yaml, --strict]
  expect: {exit: 0}

- name: azure-edge-zone-without-type
  why: The name alone is skipped.
  source: design
  files:
    azure.yaml: |
      subscriptionId: s
      resourceGroup: kube
      location: westeurope
      extendedLocationName: losangeles
  args: [validate, azure.yaml, --strict]
  expect: {exit: 1, mentions: [extendedLocationType]}

- name: azure-tag-without-value
  why: An item with no equals sign is dropped.
  source: design
  files:
    azure.yaml: |
      subscriptionId: s
      resourceGroup: kube
      location: westeurope
      tags: a=b,c
  args: [validate, azure.yaml, --strict]
  expect: {exit: 1, mentions: [tags]}

- name: azure-preconfigured-case
  why: It is compared exactly.
  source: design
  files:
    azure.yaml: |
      subscriptionId: s
      resourceGroup: kube
      location: westeurope
      preConfiguredBackendPoolLoadBalancerTypes: All
  args: [validate, azure.yaml, --strict]
  expect: {exit: 1, mentions: [preConfiguredBackendPoolLoadBalancerTypes]}

- name: azure-client-rate-limit
  why: The limits for single clients went in 1.32.
  source: design
  files:
    azure.yaml: |
      subscriptionId: s
      resourceGroup: kube
      location: westeurope
      routeRateLimit: {cloudProviderRateLimit: true}
  args: [validate, azure.yaml, --strict]
  expect: {exit: 1, mentions: [routeRateLimit]}

- name: azure-misspelt-key
  why: A near miss is skipped.
  source: design
  files:
    azure.yaml: |
      subscriptionId: s
      resourceGroup: kube
      location: westeurope
      vnetResourceGruop: net
  args: [validate, azure.yaml, --strict]
  expect: {exit: 1, mentions: [vnetResourceGroup]}

- name: azure-bare-placeholder-in-json
  why: Upstream's own test files have a number as a placeholder.
  source: design
  files: {azure.json: '{"subscriptionId": "s", "putVMSSVMBatchSize": ${SIZE}, "vmType": "vms"}'}
  args: [validate, azure.json]
  expect: {exit: 0, mentions: [1 placeholder, vmType]}

- name: azure-comment-before-the-json
  why: The file is still known for Azure's, and refused.
  source: design
  files: {azure.json: "// exported\n{\n  \"subscriptionId\": \"s\"\n}\n"}
  args: [validate, azure.json]
  expect: {exit: 1, mentions: [provider-invalid]}

- name: vsphere-yaml-with-lone-carriage-returns
  why: YAML takes them for line breaks.
  source: design
  files: {v.conf: "global:\r  server: vc\r  user: u\r  password: p\r"}
  args: [validate, v.conf, --strict]
  expect: {exit: 0, mentions: [checked 1 provider file]}

- name: openstack-password-starts-with-a-hash
  why: All of the password is a comment.
  source: design
  files: {c.conf: "[Global]\nuse-clouds=true\npassword=#Otter\n"}
  args: [validate, c.conf, --strict]
  expect: {exit: 1, mentions: [cut off], never_mentions: [Otter]}

- name: an-indented-manifest-is-a-manifest
  why: Its keys are not at the start of a line.
  source: design
  files: {m.yml: "  name: d\n  instance_groups: []\n"}
  args: [validate, m.yml]
  expect: {exit: 0, never_mentions: [provider]}
