title: the OpenStack cloud controller manager
source: {repository: kubernetes/cloud-provider-openstack, commit: c453fb7c, date: 2026-07-15}
shares_file_with: [openstack-csi]
unknown_keys: skipped

anchors:
  # What a login has.
  - &use-clouds {required: [use-clouds], properties: {use-clouds: {const: true}}}
  - &v2-url {required: [auth-url], properties: {auth-url: {pattern: 'v2\.0', not: {pattern: v3}}}}
  - &token {required: [token]}
  - &trust {required: [trust-id]}
  - &username {required: [username]}
  - &user-id {anyOf: [{required: [user-id]}, {required: [trust-id, trustee-id]}]}
  - &password {anyOf: [{required: [password]}, {required: [trust-id, trustee-password]}]}
  - &project {anyOf: [{required: [tenant-id]}, {required: [tenant-name]}]}
  - &domain {anyOf: [{required: [domain-id]}, {required: [domain-name]}]}
  - &credential
    anyOf:
      - required: [application-credential-id]
      - required: [application-credential-name]
      - required: [application-credential-secret]
  # `domain-*` stands for the user's domain only beside a project or a credential.
  - &domain-is-shared {anyOf: [*project, *credential]}
  - &user-domain-id {anyOf: [{required: [user-domain-id]}, {required: [domain-id], allOf: [*domain-is-shared]}]}
  - &user-domain-name {anyOf: [{required: [user-domain-name]}, {required: [domain-name], allOf: [*domain-is-shared]}]}
  - &user-domain {anyOf: [*user-domain-id, *user-domain-name]}
  - &whole-user
    oneOf: [*username, *user-id]
    if: *username
    then: {oneOf: [*user-domain-id, *user-domain-name]}
    else: {not: *user-domain}

  # Which way it logs in. To the driver, a bare [Global] is as good as none.
  - &bare-header {properties: {_name: {const: ""}}, propertyNames: {pattern: ^_}}
  - &in-this-file {not: {anyOf: [*use-clouds, {required: [cloud]}, *bare-header]}}
  - &v2 {allOf: [*in-this-file, *v2-url]}
  - &v3 {allOf: [*in-this-file], not: *v2-url}
  - &by-token {allOf: [*v3, *token], not: *trust}
  - &by-password {allOf: [*v3, *password], not: *token}
  - &by-credential {allOf: [*v3], not: {anyOf: [*token, *password]}}

  - &balancing {properties: {enabled: {const: true}}}
  - &monitoring {allOf: [*balancing], required: [create-monitor], properties: {create-monitor: {const: true}}}
  - &ovn {required: [lb-provider], properties: {lb-provider: {const: ovn}}}
  - &a-second-or-more {not: {pattern: '^(0+[a-z]*|[0-9]{1,3}ms|0*\.[0-9]+s)$'}}
  - &one-name-each {items: {not: {pattern: ","}}}
  - &floating-id-alone
    when: {required: [floating-subnet-id]}
    needs: {not: {anyOf: [{required: [floating-subnet]}, {required: [floating-subnet-tags]}]}}
    at: [floating-subnet, floating-subnet-tags]
    warning: has no effect beside `floating-subnet-id`
    help: choose the subnet either by its id, or by name and tags

shared_checks:
  login:
    # pkg/client/client.go, NewOpenStackClient and ReadClouds. Only `use-clouds` takes the URL from clouds.yaml.
    - when: {not: {anyOf: [*use-clouds, *bare-header]}}
      needs: {required: [auth-url]}
      error: has no `auth-url`
      help: add Keystone's URL as `auth-url`, or set `use-clouds = true` to take the login from clouds.yaml
    - needs: {properties: {auth-url: {pattern: "^[Hh][Tt][Tt][Pp][Ss]?://"}}}
      at: [auth-url]
      error: does not start with `https://` or `http://`
      help: write Keystone's whole URL

    # gophercloud/utils, clientconfig/requests.go, determineIdentityAPI and v2auth; gophercloud, ToTokenV2CreateMap.
    - when: {allOf: [*v2], not: *trust}
      needs: {if: *username, then: {required: [password]}, else: *token}
      at: [auth-url]
      error: selects Keystone v2, which takes only `username` with `password`, or `token` alone
      help: use Keystone's v3 URL, or log in with `username` and `password`
    - when: {allOf: [*v2, *trust]}
      needs: {required: [trustee-id], allOf: [*password], not: *username}
      at: [trust-id]
      error: needs Keystone v3, but `auth-url` selects v2
      help: use Keystone's v3 URL
    - when: {allOf: [*v2], required: [username, password], not: *trust}
      needs:
        properties:
          domain-id: &default-domain {pattern: "^[Dd]efault$"}
          domain-name: *default-domain
          user-domain-id: *default-domain
          user-domain-name: *default-domain
          tenant-domain-id: *default-domain
          tenant-domain-name: *default-domain
      at: [auth-url]
      warning: selects Keystone v2, so the login's domain is dropped
      help: use Keystone's v3 URL

    # A token: clientconfig/requests.go, v3auth; gophercloud, openstack/client.go, v3auth; client.go, ToAuth3Options.
    - when: *by-token
      needs: {not: *credential}
      at: [token]
      error: cannot be used beside an `application-credential-*` key
      help: keep either `token` or the application credential
    - when: *by-token
      needs: {anyOf: [*project, *domain]}
      at: [token]
      error: needs a project beside it
      help: add `tenant-id`, or `tenant-name` and `domain-name`
    - when: {allOf: [*v3, *token, *trust]}
      needs:
        if: {required: [trustee-password]}
        then: {required: [trustee-id]}
        else:
          required: [application-credential-secret]
          anyOf: [{required: [application-credential-id]}, {required: [application-credential-name, trustee-id]}]
      at: [token]
      error: cannot be used with `trust-id`
      help: remove `trust-id`, or replace `token` with `trustee-id` and `trustee-password`
    - when: {allOf: [*by-token, {anyOf: [*project, *domain]}], not: *credential}
      needs: {not: {required: [password]}}
      at: [password]
      warning: is dropped, since `token` is set
      help: keep either `token` or `password`

    # A password: gophercloud, auth_options.go, ToTokenV3CreateMap; clientconfig/requests.go, setDomainIfNeeded.
    - when: {allOf: [*by-password, *credential]}
      needs: {anyOf: [*username, *user-id]}
      at: [password, trustee-password]
      error: wins over the application credential, and then needs `username` or `user-id`
      help: remove the password to log in with the credential
    - when: *by-password
      needs: {anyOf: [*username, *user-id]}
      at: [password, trustee-password]
      error: needs `username` or `user-id` beside it
      help: add one of them, or `trustee-id` for a trust
    - when: {allOf: [*by-password, *user-id]}
      needs: {not: *username}
      at: [user-id, trustee-id]
      error: cannot be used beside `username`
      help: name the user either by id or by name
    - when: {allOf: [*by-password, *username, *domain], not: *user-id}
      needs: *user-domain
      at: [username]
      error: has no domain, since `domain-name` and `domain-id` count only beside `tenant-id` or `tenant-name`
      help: add the project as `tenant-id` or `tenant-name`; for a trust, add `user-domain-name`
    - when: {allOf: [*by-password, *username], not: *user-id}
      needs: *user-domain
      at: [username]
      error: needs the user's domain beside it
      help: add `user-domain-name` or `user-domain-id`; beside a project, `domain-name` or `domain-id` serves too
    - when: {allOf: [*by-password, *username], not: *user-id}
      needs: {not: {allOf: [*user-domain-id, *user-domain-name]}}
      at: [user-domain-id, domain-id]
      error: gives the user's domain an id, while `domain-name` or `user-domain-name` gives it a name
      help: keep either the id or the name; `tenant-domain-id` and `tenant-domain-name` are for the project alone
    - when: {allOf: [*by-password, *user-id], not: *username}
      needs: {not: *user-domain}
      at: [user-domain-id, user-domain-name, domain-id, domain-name]
      error: gives the user a domain, which a login by `user-id` or `trustee-id` must not have
      help: remove it; the project's domain goes in `tenant-domain-id` or `tenant-domain-name`

    # An application credential: ToTokenV3CreateMap.
    - when: {allOf: [*by-credential], required: [application-credential-secret]}
      needs: &credential-named
        anyOf: [{required: [application-credential-id]}, {required: [application-credential-name]}]
      at: [application-credential-secret]
      error: needs `application-credential-id` or `application-credential-name` beside it
      help: add one of them
    - when: {allOf: [*by-credential, *credential-named]}
      needs: {required: [application-credential-secret]}
      at: [application-credential-id, application-credential-name]
      error: needs `application-credential-secret` beside it
      help: add the credential's secret
    - when:
        allOf: [*by-credential]
        required: [application-credential-name]
        not: {required: [application-credential-id]}
      needs: {anyOf: [*user-id, {allOf: [*username, *user-domain]}]}
      at: [application-credential-name]
      error: needs `user-id` beside it, or `username` and the user's domain
      help: add `user-id`, or `username` and `user-domain-name`; or use `application-credential-id`
    - when: {allOf: [*by-credential], required: [trustee-password]}
      needs: *credential
      at: [trustee-password]
      error: needs `trust-id` beside it
      help: add `trust-id`, or log in with `user-id` and `password`
    - when: {allOf: [*by-credential], not: {required: [trustee-password]}}
      needs: *credential
      error: has no `password`, `application-credential-secret` or `token` to log in with
      help: add `application-credential-id` and `application-credential-secret`, or a user and `password`

    # The project: clientconfig/requests.go, v3auth; gophercloud, auth_options.go, ToTokenV3ScopeMap.
    - when:
        required: [tenant-name]
        anyOf: [*by-token, {allOf: [*by-password], anyOf: [*user-domain, *user-id]}]
        not: {anyOf: [{required: [tenant-id]}, *trust, *credential]}
      needs: {anyOf: [{required: [tenant-domain-id]}, {required: [tenant-domain-name]}, *domain]}
      at: [tenant-name]
      error: needs `tenant-domain-name` or `tenant-domain-id` beside it
      help: add one of them, or name the project by `tenant-id`
    - when: {allOf: [*by-password, *whole-user], not: *trust}
      needs: {not: *credential}
      at: [password]
      warning: wins over the application credential, and the login then has no project
      help: remove either `password` or every `application-credential-*` key
    - when: {allOf: [*by-password, *whole-user], not: {anyOf: [*trust, *credential]}}
      needs: *project
      warning: has no `tenant-id` or `tenant-name`, so the login asks for no project
      help: add `tenant-id`, or `tenant-name` and `tenant-domain-name`

    # gophercloud, openstack/endpoint.go, V2Endpoint and V3Endpoint.
    - needs: {properties: {os-endpoint-type: {enum: [public, internal, admin]}}}
      at: [os-endpoint-type]
      error: is not a type of endpoint
      help: write `public`, `internal` or `admin`, in small letters

    # pkg/client/client.go, NewOpenStackClient; pkg/openstack/openstack.go, ReadConfig.
    - needs: {properties: {tls-insecure: {pattern: "^(true|[Ff]alse|FALSE|[Nn][Oo]|[Oo][Ff][Ff]|0)$"}}}
      at: [tls-insecure]
      warning: counts as false, since it is compared as text
      help: write exactly `true` or `false`
    - when: {required: [cert-file], not: *use-clouds}
      needs: {required: [key-file]}
      at: [cert-file]
      warning: has no effect without `key-file`
      help: add `key-file`, even if one file holds both; a CA's certificate goes in `ca-file`
    - when: {required: [key-file], not: *use-clouds}
      needs: {required: [cert-file]}
      at: [key-file]
      warning: has no effect without `cert-file`
      help: add `cert-file`, even if one file holds both
    - when: {anyOf: [*token, {required: [password]}, *credential], not: *trust}
      needs: {not: {anyOf: [{required: [trustee-id]}, {required: [trustee-password]}]}}
      at: [trustee-id, trustee-password]
      warning: has no effect without `trust-id`
      help: add `trust-id`, or remove the `trustee-*` keys
    - when: {required: [clouds-file, auth-url]}
      needs: {required: [use-clouds]}
      at: [clouds-file]
      warning: has no effect without `use-clouds`
      help: add `use-clouds = true`, or remove `clouds-file`

ini:
  properties:
    # pkg/client/client.go, AuthOpts.
    Global:
      properties:
        auth-url: {type: string, description: The URL of Keystone}
        username: {type: string, mistaken_as: [user], description: "The user's name, which needs a domain"}
        user-id: {type: string, description: "The user's id, in place of a name and a domain"}
        password: {type: string, description: The user's password}
        token: {type: string, since: "1.35", description: A Keystone token in place of a user and a password}
        tenant-id: {type: string, mistaken_as: [project-id], description: The project's id}
        tenant-name:
          {type: string, mistaken_as: [project-name, project, tenant], description: The project's name in its domain}
        domain-id: {type: string, description: The id of the domain of both user and project}
        domain-name: {type: string, mistaken_as: [domain], description: The name of the domain of both user and project}
        tenant-domain-id:
          {type: string, since: "1.15", mistaken_as: [project-domain-id], description: The id of the project's domain}
        tenant-domain-name:
          type: string
          since: "1.15"
          mistaken_as: [project-domain-name]
          description: The name of the project's domain
        user-domain-id: {type: string, since: "1.16", description: The id of the user's domain}
        user-domain-name: {type: string, since: "1.16", description: The name of the user's domain}
        application-credential-id: {type: string, since: "1.16", description: The id of an application credential}
        application-credential-name:
          {type: string, since: "1.16", description: "The name of an application credential, which needs its user"}
        application-credential-secret: {type: string, since: "1.16", description: The application credential's secret}
        trust-id: {type: string, description: "A Keystone trust to act under, in place of a project"}
        trustee-id: {type: string, since: "1.20", description: The id of the user who acts under the trust}
        trustee-password: {type: string, since: "1.20", description: The password of the user who acts under the trust}
        region: {type: string, mistaken_as: [region-name], description: The region whose endpoints are used}
        os-endpoint-type:
          type: string
          since: "1.21"
          mistaken_as: [endpoint-type, interface]
          description: "Which of the catalog's endpoints to use: public (the default), internal or admin"
        ca-file: {type: string, mistaken_as: [cacert, ca-cert], description: The path of the CA certificates to trust}
        CAFileContents: {type: string, description: "The CA certificates as PEM text, used if there is no ca-file"}
        cert-file: {type: string, since: "1.19", description: The path of a client certificate}
        key-file: {type: string, since: "1.19", description: The path of the client certificate's key}
        tls-insecure:
          type: string
          since: "1.20"
          mistaken_as: [insecure]
          description: If exactly true, the servers' certificates are not verified
        use-clouds: {type: boolean, description: Take what the login lacks from clouds.yaml}
        clouds-file: {type: string, description: "The path of clouds.yaml, with use-clouds"}
        cloud: {type: string, description: The entry of clouds.yaml to log in with}
        # Only the provider built into Kubernetes had these: legacy-cloud-providers v0.25.0, openstack/openstack.go.
        secret-name:
          type: string
          removed: "1.26"
          description: A Secret that holds the login
          help: &no-secret "remove it, and put the login in this file: only the built-in provider read a Secret"
        secret-namespace: {type: string, removed: "1.26", description: The namespace of that Secret, help: *no-secret}
        kubeconfig-path:
          {type: string, removed: "1.26", description: The kubeconfig for reading that Secret, help: *no-secret}

    # pkg/openstack/openstack.go, LoadBalancerOpts, LBClass, NetworkingOpts and RouterOpts. Defaults: ReadConfig.
    LoadBalancer:
      properties:
        enabled: {type: boolean, since: "1.24", description: Make load balancers for Services; on by default}
        lb-version: {type: string, description: "The version of the load balancer API, which can only be v2"}
        lb-provider: {type: string, description: Octavia's provider; amphora by default}
        lb-method: {type: string, description: How a pool picks a member; ROUND_ROBIN by default}
        network-id: &network-id {type: string, since: "1.17", description: The network of a load balancer's address}
        subnet-id: &subnet-id {type: string, description: The subnet of a load balancer's address}
        member-subnet-id: &member-subnet-id {type: string, since: "1.25", description: The subnet of the pool's members}
        floating-network-id: &floating-network-id {type: string, description: The external network for floating IPs}
        floating-subnet-id: &floating-subnet-id {type: string, since: "1.15", description: The subnet for floating IPs}
        floating-subnet: &floating-subnet
          {type: string, since: "1.21", description: "A glob, or ~ and a regexp, for names of subnets for floating IPs"}
        floating-subnet-tags: &floating-subnet-tags
          {type: string, since: "1.21", description: Tags that select the subnets for floating IPs}
        internal-lb: {type: boolean, description: Give load balancers no floating IP}
        create-monitor: {type: boolean, description: Give each pool a health monitor}
        monitor-delay: {type: string, format: duration, description: The time between probes; 5s by default}
        monitor-timeout: {type: string, format: duration, description: How long a probe may take; 3s by default}
        monitor-max-retries:
          {type: integer, format: uint, description: The good probes that bring a member online; 1 by default}
        monitor-max-retries-down:
          {type: integer, format: uint, since: "1.29", description: The bad probes that fail a member; 3 by default}
        manage-security-groups: {type: boolean, description: Open the nodes' ports with security groups}
        node-selector: {type: string, since: "1.31", description: "The labels of the nodes to use, with commas"}
        cascade-delete:
          {type: boolean, since: "1.19", description: Delete a load balancer and its parts in one call; on by default}
        flavor-id: {type: string, since: "1.19", description: The Octavia flavor of load balancers}
        availability-zone: {type: string, since: "1.20", description: The Octavia zone of load balancers}
        enable-ingress-hostname:
          {type: boolean, since: "1.21", description: "With the PROXY protocol, report a host name for the address"}
        ingress-hostname-suffix: {type: string, since: "1.23", description: That host name's domain; nip.io by default}
        max-shared-lb: {type: integer, since: "1.23", description: The most Services on one load balancer; 2 by default}
        default-tls-container-ref: {type: string, since: "1.21", description: The certificate with which TLS is ended}
        container-store:
          {type: string, since: "1.25", description: "Where that certificate is: barbican (the default) or external"}
        provider-requires-serial-api-calls:
          {type: boolean, since: "1.28", description: Build a load balancer with one call for each part}
        use-octavia:
          type: boolean
          removed: "1.26"
          description: Use Octavia in place of Neutron's load balancers
          help: "remove it: Octavia is always used"
        NodeSecurityGroupIDs:
          items: {type: string}
          removed: "1.28"
          description: A security group of the nodes
          help: &own-groups "remove it: with `manage-security-groups`, the controller makes its own groups"
        node-security-group:
          {type: string, removed: "1.9", description: The security group of the nodes, help: *own-groups}
    LoadBalancerClass:
      description: A named set of networks, which a Service selects by an annotation
      additionalProperties:
        properties:
          network-id: *network-id
          subnet-id: *subnet-id
          member-subnet-id: *member-subnet-id
          floating-network-id: *floating-network-id
          floating-subnet-id: *floating-subnet-id
          floating-subnet: *floating-subnet
          floating-subnet-tags: *floating-subnet-tags
    Networking:
      properties:
        ipv6-support-disabled: {type: boolean, description: Leave IPv6 addresses out of a node's addresses}
        public-network-name: {items: {type: string}, description: A network whose addresses are a node's external ones}
        internal-network-name:
          {items: {type: string}, description: A network whose addresses are a node's internal ones}
        address-sort-order:
          {type: string, since: "1.26", description: "CIDRs, with commas, that order a node's addresses"}
    Route:
      properties:
        router-id: {type: string, description: "The Neutron router for pods' routes; without it, none are made"}
    # pkg/util/metadata/metadata.go, Opts.
    Metadata:
      properties:
        search-order: {type: string, description: "Where to look for metadata; configDrive,metadataService by default"}
        request-timeout:
          {type: string, format: duration, description: The controller's limit for a call to OpenStack; 60s by default}
    # pkg/kms/barbican/barbican.go: the Barbican KMS plugin may share the file.
    KeyManager:
      properties:
        key-id: {type: string, description: "For the Barbican KMS plugin only: the key that encrypts Secrets"}

  # The built-in provider could take its login from a Secret. For today's reader that key is removed, and so never set.
  skip_checks_if: {required: [Global], properties: {Global: {required: [secret-name]}}}
  checks:
    # pkg/openstack/openstack.go, NewOpenStack. Only the driver reads [Global "name"].
    - needs: {required: [Global]}
      error: has no plain `[Global]` section, so the controller has no login
      help: add `[Global]` with a login; only a file for the Cinder driver alone can do without
    - {in: /Global, use: openstack/login}

    # pkg/util/metadata/metadata.go, CheckMetadataSearchOrder.
    - in: /Metadata
      needs:
        properties:
          search-order: {pattern: '^\s*(configDrive|metadataService)\s*(,\s*(configDrive|metadataService)\s*)?$'}
      at: [search-order]
      error: must name one or two known sources of metadata
      help: write `configDrive`, `metadataService`, or both with a comma between them

    # pkg/openstack/openstack.go, LoadBalancer and ReadConfig.
    - in: /LoadBalancer
      when: *balancing
      needs: {properties: {lb-version: {const: v2}}}
      at: [lb-version]
      error: can only be `v2`
      help: remove it
    - in: /LoadBalancer
      when: *balancing
      needs: {properties: {lb-provider: {enum: [amphora, amphorav2, octavia, ovn, f5]}}}
      at: [lb-provider]
      warning: is not a provider that the controller supports
      help: write `amphora`, `amphorav2`, `octavia`, `ovn` or `f5`
    - in: /LoadBalancer
      when: *balancing
      needs: {properties: {container-store: {enum: [barbican, external]}}}
      at: [container-store]
      warning: is not a store that the controller supports
      help: write `barbican` or `external`

    # legacy-cloud-providers v0.25.0, openstack/openstack.go, checkOpenStackOpts.
    - in: /LoadBalancer
      consumers: [built-in]
      when: *monitoring
      needs: {required: [monitor-delay, monitor-timeout, monitor-max-retries]}
      at: [create-monitor]
      error: needs `monitor-delay`, `monitor-timeout` and `monitor-max-retries` for the provider built into Kubernetes
      help: set all three, or name today's controller under `cloud-provider.consumers`

    # pkg/openstack/loadbalancer.go passes these to Octavia. The limits are from upstream's manual and gophercloud.
    - in: /LoadBalancer
      when: {allOf: [*balancing, *ovn]}
      needs: {required: [lb-method], properties: {lb-method: {const: SOURCE_IP_PORT}}}
      at: [lb-provider]
      warning: names a provider that makes pools only with `lb-method = SOURCE_IP_PORT`
      help: set `lb-method = SOURCE_IP_PORT`
    - in: /LoadBalancer
      when: {allOf: [*balancing], not: *ovn}
      needs: {properties: {lb-method: {enum: [ROUND_ROBIN, LEAST_CONNECTIONS, SOURCE_IP, SOURCE_IP_PORT]}}}
      at: [lb-method]
      warning: is not a method that Octavia knows
      help: write `ROUND_ROBIN`, `LEAST_CONNECTIONS`, `SOURCE_IP` or `SOURCE_IP_PORT`
    - in: /LoadBalancer
      when: *monitoring
      needs: {properties: {monitor-max-retries: {minimum: 1, maximum: 10}}}
      at: [monitor-max-retries]
      warning: is outside the range that Octavia takes for a monitor
      help: write a number from 1 to 10
    - in: /LoadBalancer
      when: *monitoring
      needs: {properties: {monitor-max-retries-down: {maximum: 10}}}
      at: [monitor-max-retries-down]
      warning: is outside the range that Octavia takes for a monitor
      help: write a number from 1 to 10
    - in: /LoadBalancer
      when: *monitoring
      needs: {properties: {monitor-delay: *a-second-or-more}}
      at: [monitor-delay]
      warning: is rounded down to no seconds, so no monitor can be made
      help: write `1s` or more
    - in: /LoadBalancer
      when: *monitoring
      needs: {properties: {monitor-timeout: *a-second-or-more}}
      at: [monitor-timeout]
      warning: is rounded down to no seconds, so no monitor can be made
      help: write `1s` or more

    # pkg/openstack/loadbalancer.go, checkService.
    - in: /LoadBalancer
      when: {allOf: [*balancing], properties: {container-store: {const: barbican}}}
      needs: {properties: {default-tls-container-ref: {pattern: "(^|/)(containers|secrets)/[^/]+$"}}}
      at: [default-tls-container-ref]
      warning: is not the URL of a Barbican container or secret, so no load balancer can be made with it
      help: write a URL that ends in `/containers/ID` or `/secrets/ID`, or set `container-store = external`
    - {in: /LoadBalancer, <<: *floating-id-alone}
    - {in: /LoadBalancerClass/*, <<: *floating-id-alone}

    # pkg/openstack/instances_addresses.go, buildAddressSortOrderList and nodeAddresses.
    - in: /Networking
      needs:
        properties:
          address-sort-order:
            # Blanks part the items too, and empty items are skipped. `cidr-list` allows neither.
            if: {pattern: '\s|^,|,,|,$'}
            then: {pattern: '^[,\s]*(([0-9]+(\.[0-9]+){3}|[0-9A-Fa-f]*:[0-9A-Fa-f:.]+)/[0-9]+([,\s]+|$))*$'}
            else: {format: cidr-list}
      at: [address-sort-order]
      warning: has an item that is no CIDR, which is dropped
      help: write each item as an address, a slash and a prefix length
    - in: /Networking
      needs: {properties: {public-network-name: *one-name-each}}
      at: [public-network-name]
      warning: has a comma, but is read as the name of one network
      help: repeat `public-network-name`, with one name on each line
    - in: /Networking
      needs: {properties: {internal-network-name: *one-name-each}}
      at: [internal-network-name]
      warning: has a comma, but is read as the name of one network
      help: repeat `internal-network-name`, with one name on each line
