title: the vSphere cloud controller manager
source: {repository: kubernetes/cloud-provider-vsphere, commit: 60f6c5df, date: 2026-08-19}
unknown_keys: skipped

anchors:
  # pkg/common/vclib/connection.go, NewClient, joins the host and the port as they stand. A bare IPv6 address is fine.
  - &host {not: {pattern: '/|^\[.*:|^[^:]*:[0-9]+$'}}
  - &families {pattern: '^\s*([Ii][Pp][Vv][46]\s*(,\s*|$))*$'}
  - &exact-families {pattern: '^\s*$|^ipv[46](,ipv[46])*(,\s*)?$'}
  - &port {pattern: '^[0-9]{1,5}$'}
  # Conditions in the ini's names. Those that look at `_file` hold for a section, and the `has-` ones for the file.
  - &i-secret {required: [secret-name, secret-namespace]}
  - &i-some-secret {anyOf: [{required: [secret-name]}, {required: [secret-namespace]}]}
  - &i-directory {required: [secrets-directory]}
  - &i-only-directory {allOf: [*i-directory, {not: *i-some-secret}]}
  - &i-entry-secret                # for an entry: its own secret, or exactly one kind of global one
    anyOf:
      - *i-secret
      - properties:
          _file:
            required: [Global]
            properties: {Global: {anyOf: [{allOf: [*i-secret, {not: *i-directory}]}, *i-only-directory]}}
  - &i-entry-user
    anyOf:
      - required: [user]
      - properties: {_file: {required: [Global], properties: {Global: {required: [user]}}}}
  - &i-entry-password
    anyOf:
      - required: [password]
      - properties: {_file: {required: [Global], properties: {Global: {required: [password]}}}}
  - &i-entry-login {anyOf: [*i-entry-secret, {allOf: [*i-entry-user, *i-entry-password]}]}
  - &i-has-entries {required: [VirtualCenter], properties: {VirtualCenter: {minProperties: 1}}}
  - &i-lone-server {required: [server], properties: {_file: {not: *i-has-entries}}}
  - &i-pool {anyOf: [{required: [ip-pool-name]}, {required: [ip-pool-id]}]}
  - &i-placement {anyOf: [{required: [lb-service-id]}, {required: [tier1-gateway-path]}]}
  - &i-has-classes {required: [LoadBalancerClass], properties: {LoadBalancerClass: {minProperties: 1}}}
  - &i-balancer-set {anyOf: [{required: [size]}, *i-pool, *i-placement]}
  - &i-balancer-on {anyOf: [*i-balancer-set, {properties: {_file: *i-has-classes}}]}
  - &i-nsxt-token {required: [vmc-access-token]}
  - &i-nsxt-certificate {anyOf: [{required: [client-auth-cert-file]}, {required: [client-auth-key-file]}]}
  - &i-nsxt-login {anyOf: [*i-nsxt-token, {required: [user]}, *i-nsxt-certificate, *i-some-secret]}
  - &i-nsxt-on {anyOf: [{required: [host]}, {required: [password]}, *i-nsxt-login]}
  # The same in the YAML's names.
  - &y-secret {required: [secretName, secretNamespace]}
  - &y-some-secret {anyOf: [{required: [secretName]}, {required: [secretNamespace]}]}
  - &y-directory {required: [secretsDirectory]}
  - &y-only-directory {allOf: [*y-directory, {not: *y-some-secret}]}
  - &y-entry-secret                # for an entry: its own secret, or exactly one kind of global one
    anyOf:
      - *y-secret
      - properties:
          _file:
            required: [global]
            properties: {global: {anyOf: [{allOf: [*y-secret, {not: *y-directory}]}, *y-only-directory]}}
  - &y-entry-user
    anyOf:
      - required: [user]
      - properties: {_file: {required: [global], properties: {global: {required: [user]}}}}
  - &y-entry-password
    anyOf:
      - required: [password]
      - properties: {_file: {required: [global], properties: {global: {required: [password]}}}}
  - &y-entry-login {anyOf: [*y-entry-secret, {allOf: [*y-entry-user, *y-entry-password]}]}
  - &y-has-entries {required: [vcenter], properties: {vcenter: {minProperties: 1}}}
  - &y-lone-server {required: [server], properties: {_file: {not: *y-has-entries}}}
  - &y-pool {anyOf: [{required: [ipPoolName]}, {required: [ipPoolId]}]}
  - &y-placement {anyOf: [{required: [lbServiceId]}, {required: [tier1GatewayPath]}]}
  - &y-has-classes {required: [loadBalancerClass], properties: {loadBalancerClass: {minProperties: 1}}}
  - &y-balancer-set {anyOf: [{required: [size]}, *y-pool, *y-placement]}
  - &y-balancer-on {anyOf: [*y-balancer-set, {properties: {_file: *y-has-classes}}]}
  - &y-nsxt-token {required: [vmcAccessToken]}
  - &y-nsxt-certificate {anyOf: [{required: [clientAuthCertFile]}, {required: [clientAuthKeyFile]}]}
  - &y-nsxt-login {anyOf: [*y-nsxt-token, {required: [user]}, *y-nsxt-certificate, *y-some-secret]}
  - &y-nsxt-on {anyOf: [{required: [host]}, {required: [password]}, *y-nsxt-login]}

# The deprecated form. Keys: types_ini_legacy.go in pkg/common/config, pkg/nsxt/config, and the three config folders
# under pkg/cloudprovider/vsphere.
ini:
  properties:
    Global:
      description: What holds for every vCenter
      properties:
        server: {type: string, mistaken_as: [host], description: "The host of one vCenter, which then needs no entry"}
        user: &i-user {type: string, mistaken_as: [username], description: The user who logs in to vCenter}
        password: &i-password {type: string, description: That user's password}
        port: &i-port-key {type: string, description: "vCenter's port, 443 by default"}
        insecure-flag: &i-insecure
          {type: boolean, mistaken_as: [insecure], description: Do not verify vCenter's certificate}
        datacenters: &i-datacenters
          {type: string, mistaken_as: [datacenter], description: "The datacenters to search, with commas; else all"}
        soap-roundtrip-count: &i-tries
          {type: integer, format: uint, description: "How often a request is tried, 3 by default"}
        ca-file: &i-ca-key {type: string, description: The path of the PEM certificates that vouch for vCenter}
        thumbprint: &i-thumbprint {type: string, description: The fingerprint of vCenter's certificate}
        secret-name: &i-name-key {type: string, description: The Secret that holds the login}
        secret-namespace: &i-namespace-key {type: string, description: That Secret's namespace}
        secrets-directory: {type: string, description: "A directory that holds the login, in place of a Secret"}
        ip-family: &i-family-key
          {type: string, since: "1.0", description: "The nodes' address families in order, with commas: ipv4, ipv6"}
        api-disable: {type: boolean, description: "Once turned off the controller's own API, and now does nothing"}
        api-binding: {type: string, description: "Once the address of that API, and now does nothing"}
        service-account: {type: string, removed: "1.1", help: "remove it: the controller uses its own account"}
    VirtualCenter:
      description: One vCenter, named by its host, or freely if it has `server`
      additionalProperties:
        properties:
          server: {type: string, mistaken_as: [host], description: "The host, if the section's name is not"}
          user: *i-user
          password: *i-password
          port: *i-port-key
          insecure-flag: *i-insecure
          datacenters: *i-datacenters
          soap-roundtrip-count: *i-tries
          ca-file: *i-ca-key
          thumbprint: *i-thumbprint
          secret-name: *i-name-key
          secret-namespace: *i-namespace-key
          ip-family: *i-family-key
    Labels:
      description: The tag categories that give a node its topology labels
      properties:
        zone: {type: string, description: The tag category of zones}
        region: {type: string, description: The tag category of regions}
    Nodes:
      since: "1.1"
      description: How a node's addresses are chosen
      properties:
        internal-network-subnet-cidr: {type: string, description: "Subnets for the internal address, with commas"}
        external-network-subnet-cidr: {type: string, description: "Subnets for the external address, with commas"}
        internal-vm-network-name: {type: string, description: The VM network of the internal address}
        external-vm-network-name: {type: string, description: The VM network of the external address}
        exclude-internal-network-subnet-cidr:
          {type: string, since: "1.22.5", description: "Subnets that never give the internal address, with commas"}
        exclude-external-network-subnet-cidr:
          {type: string, since: "1.22.5", description: "Subnets that never give the external address, with commas"}
    NSXT:
      optional: true
      since: "1.2"
      description: The NSX-T manager, for load balancers and routes
      properties:
        host: {type: string, mistaken_as: [server], description: The manager's host}
        user: {type: string, mistaken_as: [username], description: The user who logs in to the manager}
        password: {type: string, description: That user's password}
        insecure-flag: {type: boolean, description: Do not verify the manager's certificate}
        remote-auth: {type: boolean, since: "1.18", description: The user is one of VMware Identity Manager}
        secret-name: {type: string, description: The Secret that holds the manager's login}
        secret-namespace: {type: string, description: That Secret's namespace}
        vmc-access-token: {type: string, description: "A VMware Cloud token, in place of a user"}
        vmc-auth-host: {type: string, description: Where that token is exchanged}
        client-auth-cert-file: {type: string, description: "The path of a client certificate, in place of a user"}
        client-auth-key-file: {type: string, description: The path of that certificate's key}
        ca-file: {type: string, description: The path of the PEM certificates that vouch for the manager}
    LoadBalancer:
      optional: true
      since: "1.2"
      description: NSX-T load balancers for Services
      properties:
        size: {type: string, description: "The service's size: SMALL, MEDIUM, LARGE, XLARGE or DLB"}
        lb-service-id: {type: string, description: An existing load balancer service to use}
        tier1-gateway-path: {type: string, description: The tier-1 gateway on which a service is created}
        snat-disabled: {type: boolean, since: "1.23", description: Keep the clients' source addresses}
        tags: {type: string, description: "More tags for what is created, as a JSON object"}
        ip-pool-name: &i-pool-name {type: string, description: "The pool of virtual addresses, by name"}
        ip-pool-id: &i-pool-id {type: string, description: "The pool of virtual addresses, by id"}
        tcp-app-profile-name: &i-tcp-name {type: string, description: "The TCP application profile, by name"}
        tcp-app-profile-path: &i-tcp-path {type: string, description: "The TCP application profile, by path"}
        udp-app-profile-name: &i-udp-name {type: string, description: "The UDP application profile, by name"}
        udp-app-profile-path: &i-udp-path {type: string, description: "The UDP application profile, by path"}
    LoadBalancerClass:
      optional: true
      since: "1.2"
      description: A pool and profiles that a Service may ask for by name
      additionalProperties:
        properties:
          ip-pool-name: *i-pool-name
          ip-pool-id: *i-pool-id
          tcp-app-profile-name: *i-tcp-name
          tcp-app-profile-path: *i-tcp-path
          udp-app-profile-name: *i-udp-name
          udp-app-profile-path: *i-udp-path
    Route:
      optional: true
      since: "1.18"
      description: Static routes to the nodes' pod networks
      properties:
        router-path: {type: string, description: The tier-1 router that gets the routes}

  checks:
    # pkg/common/config/config_ini_legacy.go: validateConfig, isSecretInfoProvided and validateIPFamily.
    # VSPHERE_* variables apply only afterwards, so they make up for nothing.
    - needs: {anyOf: [*i-has-entries, {required: [Global], properties: {Global: {required: [server]}}}]}
      error: has no `[VirtualCenter "HOST"]`, and no `server` in `[Global]`
      help: add a `[VirtualCenter "HOST"]` section for each vCenter
    - in: /VirtualCenter/*
      needs: {properties: {_name: {minLength: 1}}}
      error: has no name
      help: write `[VirtualCenter "HOST"]`
    - in: /VirtualCenter/*
      when:
        properties: {_file: {required: [Global], properties: {Global: {allOf: [*i-directory, *i-some-secret]}}}}
      needs: *i-entry-login
      error: has no login, since `secrets-directory` and a named Secret in `[Global]` cancel each other
      help: keep either `secrets-directory`, or `secret-name` and `secret-namespace`
    - in: /VirtualCenter/*
      when:
        anyOf: [*i-some-secret, {properties: {_file: {required: [Global], properties: {Global: *i-some-secret}}}}]
      needs: *i-entry-login
      error: has no login, since `secret-name` and `secret-namespace` count only side by side
      help: set both here, or both in `[Global]`
    - in: /VirtualCenter/*
      needs: {anyOf: [*i-entry-secret, *i-entry-user]}
      error: has no `user`, here or in `[Global]`, and no Secret is named
      help: set `user` and `password`, or `secret-name` and `secret-namespace`
    - in: /VirtualCenter/*
      needs: {anyOf: [*i-entry-secret, *i-entry-password]}
      error: has no `password`, here or in `[Global]`, and no Secret is named
      help: set `password`, or `secret-name` and `secret-namespace`
    - in: /Global
      when: *i-lone-server
      needs: {anyOf: [*i-secret, *i-only-directory, {required: [user, password]}]}
      error: has a `server`, and needs `user` and `password`, or `secret-name` and `secret-namespace`
      help: complete one of these pairs, or set `secrets-directory` with neither of the last two
    - in: /VirtualCenter/*
      when: {allOf: [{required: [secret-name]}, *i-entry-login]}
      needs: {required: [secret-namespace]}
      at: [secret-name]
      warning: is not used without `secret-namespace` beside it
      help: add `secret-namespace` here, since it is not taken from `[Global]`
    - in: /VirtualCenter/*
      when: {not: {required: [ip-family]}}
      needs: {properties: {_file: {properties: {Global: {properties: {ip-family: *families}}}}}}
      error: gets an `ip-family` from `[Global]` that is not ipv4, ipv6, or both with a comma
      help: for both families, write `ipv4,ipv6` in the order that you prefer
    - in: /VirtualCenter/*
      needs: {properties: {ip-family: *families}}
      at: [ip-family]
      error: must be ipv4, ipv6, or both with a comma
      help: for both families, write `ipv4,ipv6` in the order that you prefer
    - in: /Global
      when: *i-lone-server
      needs: {properties: {ip-family: *families}}
      at: [ip-family]
      error: must be ipv4, ipv6, or both with a comma
      help: for both families, write `ipv4,ipv6` in the order that you prefer
    - in: /VirtualCenter/*
      when:
        properties:
          _file:
            required: [Global]
            properties: {Global: {required: [insecure-flag], properties: {insecure-flag: {const: true}}}}
      needs: {properties: {insecure-flag: {const: true}}}
      at: [insecure-flag]
      warning: cannot turn off the `insecure-flag` of `[Global]`, so the certificate is not verified
      help: remove it from `[Global]`, and set it only for the vCenters that need it

    # pkg/common/vclib/connection.go: NewClient.
    - in: /Global
      needs: {properties: {server: *host}}
      at: [server]
      warning: is more than a host, so the connection fails
      help: give the name or address alone, with no scheme, path or brackets, and put a port in `port`
    - in: /VirtualCenter/*
      needs: {properties: {server: *host}}
      at: [server]
      warning: is more than a host, so the connection fails
      help: give the name or address alone, with no scheme, path or brackets, and put a port in `port`
    - in: /VirtualCenter/*
      when: {not: {required: [server]}}
      needs: {properties: {_name: *host}}
      warning: is named by more than a host, so the connection fails
      help: give the name or address alone, with no scheme, path or brackets, and put a port in `port`
    - in: /Global
      needs: {properties: {port: *port}}
      at: [port]
      warning: is no port number, so the connection fails
      help: give a number up to 65535, or leave it out for 443
    - in: /VirtualCenter/*
      needs: {properties: {port: *port}}
      at: [port]
      warning: is no port number, so the connection fails
      help: give a number up to 65535, or leave it out for 443

    # pkg/cloudprovider/vsphere/nodemanager.go: matchesFamily and parseCIDRs. zones.go: GetZone.
    - in: /Global
      when: {properties: {ip-family: *families}}
      needs: {properties: {ip-family: *exact-families}}
      at: [ip-family]
      warning: has a capital or a blank, so it matches no address of a node
      help: write ipv4 and ipv6 in lower case, with no blank at the comma
    - in: /VirtualCenter/*
      when: {properties: {ip-family: *families}}
      needs: {properties: {ip-family: *exact-families}}
      at: [ip-family]
      warning: has a capital or a blank, so it matches no address of a node
      help: write ipv4 and ipv6 in lower case, with no blank at the comma
    - in: /Nodes
      needs: {properties: {internal-network-subnet-cidr: {format: cidr-list}}}
      at: [internal-network-subnet-cidr]
      warning: &i-bad-subnets is no list of subnets, so no node gets its addresses
      help: &i-subnets-help write each as ADDRESS/BITS, with commas and no blanks between them
    - in: /Nodes
      needs: {properties: {external-network-subnet-cidr: {format: cidr-list}}}
      at: [external-network-subnet-cidr]
      warning: *i-bad-subnets
      help: *i-subnets-help
    - in: /Nodes
      needs: {properties: {exclude-internal-network-subnet-cidr: {format: cidr-list}}}
      at: [exclude-internal-network-subnet-cidr]
      warning: *i-bad-subnets
      help: *i-subnets-help
    - in: /Nodes
      needs: {properties: {exclude-external-network-subnet-cidr: {format: cidr-list}}}
      at: [exclude-external-network-subnet-cidr]
      warning: *i-bad-subnets
      help: *i-subnets-help
    - in: /Labels
      needs: {dependentRequired: {zone: [region], region: [zone]}}
      at: [zone, region]
      warning: does nothing unless both `zone` and `region` are set
      help: name both tag categories

    # pkg/cloudprovider/vsphere/cloud.go, init, drops a faulty one of the blocks below, and goes on.
    # pkg/cloudprovider/vsphere/loadbalancer/config: CompleteAndValidate and validateConfig.
    - when: *i-has-classes
      needs: {required: [LoadBalancer]}
      warning: has `[LoadBalancerClass]` and no `[LoadBalancer]`, so load balancers stay off
      help: add `[LoadBalancer]` with a size, a service or a gateway, and the TCP and UDP profiles
    - in: /LoadBalancer
      when: *i-balancer-on
      needs: {required: [size]}
      warning: has no `size`, so load balancers stay off
      help: set it to SMALL, MEDIUM, LARGE, XLARGE or DLB
    - in: /LoadBalancer
      needs: {properties: {size: {enum: [SMALL, MEDIUM, LARGE, XLARGE, DLB]}}}
      at: [size]
      warning: is not SMALL, MEDIUM, LARGE, XLARGE or DLB, so load balancers stay off
      help: write one of these, in capitals
    - in: /LoadBalancer
      when: *i-balancer-on
      needs: *i-placement
      warning: has neither `lb-service-id` nor `tier1-gateway-path`, so load balancers stay off
      help: name an existing service, or the gateway for a new one
    - in: /LoadBalancer
      when: *i-balancer-on
      needs: {anyOf: [{required: [tcp-app-profile-name]}, {required: [tcp-app-profile-path]}]}
      warning: has neither `tcp-app-profile-name` nor `tcp-app-profile-path`, so load balancers stay off
      help: set one here, even if each class has its own
    - in: /LoadBalancer
      when: *i-balancer-on
      needs: {anyOf: [{required: [udp-app-profile-name]}, {required: [udp-app-profile-path]}]}
      warning: has neither `udp-app-profile-name` nor `udp-app-profile-path`, so load balancers stay off
      help: set one here, even if no Service uses UDP
    - in: /LoadBalancer
      when: *i-balancer-on
      needs:
        anyOf:
          - *i-pool
          - properties:
              _file:
                required: [LoadBalancerClass]
                properties: {LoadBalancerClass: {required: [default], properties: {default: *i-pool}}}
      warning: has no `ip-pool-name` or `ip-pool-id`, nor has a class `default`, so load balancers stay off
      help: set one of them here
    - in: /LoadBalancer
      needs: {not: {required: [ip-pool-name, ip-pool-id]}}
      at: [ip-pool-id]
      warning: is set beside `ip-pool-name`, so load balancers stay off
      help: keep one of them
    - in: /LoadBalancer
      when: *i-balancer-on
      # With no quote at all inside the braces, the ini dropped them, which has its own warning.
      needs: {properties: {tags: {pattern: '^\s*(null|\{\s*("[\s\S]*:[\s\S]*|[^"\x27]*)\})\s*$'}}}
      at: [tags]
      warning: is no JSON object, so load balancers stay off
      help: write each double quote of the JSON as `\"`, since a bare one is dropped

    # pkg/nsxt/config: validateConfig, where the first kind of login that is begun must be whole.
    # pkg/nsxt/connector_manager.go: NewConnectorManager.
    - when:
        anyOf:
          - {required: [LoadBalancer], properties: {LoadBalancer: *i-balancer-set}}
          - {required: [Route], properties: {Route: {required: [router-path]}}}
      needs: {required: [NSXT], properties: {NSXT: *i-nsxt-on}}
      warning: sets up no `[NSXT]`, which `[LoadBalancer]` and `[Route]` cannot work without
      help: add `[NSXT]` with `host` and a login
    - in: /NSXT
      when: *i-nsxt-on
      needs: {required: [host]}
      warning: has no `host`, so it is dropped
      help: set `host` to the NSX-T manager
    - in: /NSXT
      needs: {properties: {host: {not: {pattern: "://"}}}}
      at: [host]
      warning: has a scheme, so the connection fails
      help: leave the scheme out, since the controller adds its own
    - in: /NSXT
      when: *i-nsxt-on
      needs: *i-nsxt-login
      warning: has no `user`, `secret-name`, `client-auth-cert-file` or `vmc-access-token`, so it is dropped
      help: add one login, such as `user` and `password`
    - in: /NSXT
      when: *i-nsxt-token
      needs: {required: [vmc-auth-host]}
      warning: has `vmc-access-token` and no `vmc-auth-host`, so it is dropped
      help: add `vmc-auth-host`
    - in: /NSXT
      when: {required: [user], not: *i-nsxt-token}
      needs: {required: [password]}
      warning: has `user` and no `password`, so it is dropped
      help: add `password`, or remove `user` to log in another way
    - in: /NSXT
      when: {allOf: [*i-nsxt-certificate], not: {anyOf: [*i-nsxt-token, {required: [user]}]}}
      needs: {required: [client-auth-cert-file, client-auth-key-file]}
      warning: has only one of `client-auth-cert-file` and `client-auth-key-file`, so it is dropped
      help: set both
    - in: /NSXT
      when: {allOf: [*i-some-secret], not: {anyOf: [*i-nsxt-token, {required: [user]}, *i-nsxt-certificate]}}
      needs: *i-secret
      warning: has only one of `secret-name` and `secret-namespace`, so it is dropped
      help: set both

# Read since 1.2, and tried first. Keys: types_yaml.go in the same folders.
yaml:
  properties:
    global:
      description: What holds for every vCenter
      properties:
        server: {type: string, mistaken_as: [host], description: "The host of one vCenter, which then needs no entry"}
        user: &y-user {type: string, mistaken_as: [username], description: The user who logs in to vCenter}
        password: &y-password {type: string, description: That user's password}
        port: &y-port-key {type: integer, format: uint, description: "vCenter's port, 443 by default"}
        insecureFlag: &y-insecure
          {type: boolean, mistaken_as: [insecure], description: Do not verify vCenter's certificate}
        datacenters: &y-datacenters
          {items: {type: string}, mistaken_as: [datacenter], description: The datacenters to search; else all}
        soapRoundtripCount: &y-tries
          {type: integer, format: uint, description: "How often a request is tried, 3 by default"}
        caFile: &y-ca-key {type: string, description: The path of the PEM certificates that vouch for vCenter}
        thumbprint: &y-thumbprint {type: string, description: The fingerprint of vCenter's certificate}
        secretName: &y-name-key {type: string, description: The Secret that holds the login}
        secretNamespace: &y-namespace-key {type: string, description: That Secret's namespace}
        secretsDirectory: {type: string, description: "A directory that holds the login, in place of a Secret"}
        ipFamily: &y-family-key
          {items: {type: string}, description: "The nodes' address families in order: ipv4, ipv6"}
        apiDisable: {type: boolean, description: "Once turned off the controller's own API, and now does nothing"}
        apiBinding: {type: string, description: "Once the address of that API, and now does nothing"}
    vcenter:
      description: The vCenters, each under a free name
      mistaken_as: [VirtualCenter, virtualCenter, vcenters]
      additionalProperties:
        properties:
          server: {type: string, mistaken_as: [host], description: This vCenter's host}
          user: *y-user
          password: *y-password
          port: *y-port-key
          insecureFlag: *y-insecure
          datacenters: *y-datacenters
          soapRoundtripCount: *y-tries
          caFile: *y-ca-key
          thumbprint: *y-thumbprint
          secretName: *y-name-key
          secretNamespace: *y-namespace-key
          ipFamily: *y-family-key
    labels:
      description: The tag categories that give a node its topology labels
      properties:
        zone: {type: string, description: The tag category of zones}
        region: {type: string, description: The tag category of regions}
    nodes:
      description: How a node's addresses are chosen
      properties:
        internalNetworkSubnetCidr: {type: string, description: "Subnets for the internal address, with commas"}
        externalNetworkSubnetCidr: {type: string, description: "Subnets for the external address, with commas"}
        internalVmNetworkName: {type: string, description: The VM network of the internal address}
        externalVmNetworkName: {type: string, description: The VM network of the external address}
        excludeInternalNetworkSubnetCidr:
          {type: string, since: "1.22.5", description: "Subnets that never give the internal address, with commas"}
        excludeExternalNetworkSubnetCidr:
          {type: string, since: "1.22.5", description: "Subnets that never give the external address, with commas"}
    nsxt:
      optional: true
      description: The NSX-T manager, for load balancers and routes
      properties:
        host: {type: string, mistaken_as: [server], description: The manager's host}
        user: {type: string, mistaken_as: [username], description: The user who logs in to the manager}
        password: {type: string, description: That user's password}
        insecureFlag: {type: boolean, description: Do not verify the manager's certificate}
        remoteAuth: {type: boolean, since: "1.18", description: The user is one of VMware Identity Manager}
        secretName: {type: string, description: The Secret that holds the manager's login}
        secretNamespace: {type: string, description: That Secret's namespace}
        vmcAccessToken: {type: string, description: "A VMware Cloud token, in place of a user"}
        vmcAuthHost: {type: string, description: Where that token is exchanged}
        clientAuthCertFile: {type: string, description: "The path of a client certificate, in place of a user"}
        clientAuthKeyFile: {type: string, description: The path of that certificate's key}
        caFile: {type: string, description: The path of the PEM certificates that vouch for the manager}
    loadBalancer:
      optional: true
      description: NSX-T load balancers for Services
      properties:
        size: {type: string, description: "The service's size: SMALL, MEDIUM, LARGE, XLARGE or DLB"}
        lbServiceId: {type: string, description: An existing load balancer service to use}
        tier1GatewayPath: {type: string, description: The tier-1 gateway on which a service is created}
        snatDisabled: {type: boolean, since: "1.23", description: Keep the clients' source addresses}
        tags: {additionalProperties: {type: string}, description: More tags for what is created}
        ipPoolName: &y-pool-name {type: string, description: "The pool of virtual addresses, by name"}
        ipPoolId: &y-pool-id {type: string, description: "The pool of virtual addresses, by id"}
        tcpAppProfileName: &y-tcp-name {type: string, description: "The TCP application profile, by name"}
        tcpAppProfilePath: &y-tcp-path {type: string, description: "The TCP application profile, by path"}
        udpAppProfileName: &y-udp-name {type: string, description: "The UDP application profile, by name"}
        udpAppProfilePath: &y-udp-path {type: string, description: "The UDP application profile, by path"}
    loadBalancerClass:
      optional: true
      description: A pool and profiles that a Service may ask for by name
      additionalProperties:
        properties:
          ipPoolName: *y-pool-name
          ipPoolId: *y-pool-id
          tcpAppProfileName: *y-tcp-name
          tcpAppProfilePath: *y-tcp-path
          udpAppProfileName: *y-udp-name
          udpAppProfilePath: *y-udp-path
    route:
      optional: true
      since: "1.18"
      description: Static routes to the nodes' pod networks
      properties:
        routerPath: {type: string, description: The tier-1 router that gets the routes}

  checks:
    # pkg/common/config/config_yaml.go: validateConfig and isSecretInfoProvided.
    - needs: {anyOf: [*y-has-entries, {required: [global], properties: {global: {required: [server]}}}]}
      error: has no entry under `vcenter`, and no `server` under `global`
      help: add an entry with a `server` under `vcenter`
    - in: /vcenter/*
      needs: {type: object}
      error: has no value, which crashes the controller
      help: give it a `server`, or remove it
    - in: /vcenter/*
      needs: {required: [server]}
      error: has no `server`
      help: set `server` to the host, which is taken neither from the entry's name nor from `global`
    - in: /vcenter/*
      when:
        properties: {_file: {required: [global], properties: {global: {allOf: [*y-directory, *y-some-secret]}}}}
      needs: *y-entry-login
      error: has no login, since `secretsDirectory` and a named Secret in `global` cancel each other
      help: keep either `secretsDirectory`, or `secretName` and `secretNamespace`
    - in: /vcenter/*
      when:
        anyOf: [*y-some-secret, {properties: {_file: {required: [global], properties: {global: *y-some-secret}}}}]
      needs: *y-entry-login
      error: has no login, since `secretName` and `secretNamespace` count only side by side
      help: set both here, or both in `global`
    - in: /vcenter/*
      needs: {anyOf: [*y-entry-secret, *y-entry-user]}
      error: has no `user`, here or in `global`, and no Secret is named
      help: set `user` and `password`, or `secretName` and `secretNamespace`
    - in: /vcenter/*
      needs: {anyOf: [*y-entry-secret, *y-entry-password]}
      error: has no `password`, here or in `global`, and no Secret is named
      help: set `password`, or `secretName` and `secretNamespace`
    - in: /global
      when: *y-lone-server
      needs: {anyOf: [*y-secret, *y-only-directory, {required: [user, password]}]}
      error: has a `server`, and needs `user` and `password`, or `secretName` and `secretNamespace`
      help: complete one of these pairs, or set `secretsDirectory` with neither of the last two
    - in: /vcenter/*
      when: {allOf: [{required: [secretName]}, *y-entry-login]}
      needs: {required: [secretNamespace]}
      at: [secretName]
      warning: is not used without `secretNamespace` beside it
      help: add `secretNamespace` here, since it is not taken from `global`
    - in: /vcenter/*
      when:
        properties:
          _file:
            required: [global]
            properties: {global: {required: [insecureFlag], properties: {insecureFlag: {const: true}}}}
      needs: {properties: {insecureFlag: {const: true}}}
      at: [insecureFlag]
      warning: cannot turn off the `insecureFlag` of `global`, so the certificate is not verified
      help: remove it from `global`, and set it only for the vCenters that need it

    # pkg/common/vclib/connection.go: NewClient.
    - in: /global
      needs: {properties: {server: *host}}
      at: [server]
      warning: is more than a host, so the connection fails
      help: give the name or address alone, with no scheme, path or brackets, and put a port in `port`
    - in: /vcenter/*
      needs: {properties: {server: *host}}
      at: [server]
      warning: is more than a host, so the connection fails
      help: give the name or address alone, with no scheme, path or brackets, and put a port in `port`
    - in: /global
      needs: {properties: {port: {maximum: 65535}}}
      at: [port]
      warning: is no port number, so the connection fails
      help: give a number up to 65535, or leave it out for 443
    - in: /vcenter/*
      needs: {properties: {port: {maximum: 65535}}}
      at: [port]
      warning: is no port number, so the connection fails
      help: give a number up to 65535, or leave it out for 443

    # pkg/cloudprovider/vsphere/nodemanager.go: matchesFamily and parseCIDRs. zones.go: GetZone.
    - in: /global
      needs: {properties: {ipFamily: {items: {enum: [ipv4, ipv6]}}}}
      at: [ipFamily]
      warning: has an item other than ipv4 and ipv6, which matches no address of a node
      help: write ipv4 or ipv6 in lower case, one to an item
    - in: /vcenter/*
      needs: {properties: {ipFamily: {items: {enum: [ipv4, ipv6]}}}}
      at: [ipFamily]
      warning: has an item other than ipv4 and ipv6, which matches no address of a node
      help: write ipv4 or ipv6 in lower case, one to an item
    - in: /nodes
      needs: {properties: {internalNetworkSubnetCidr: {format: cidr-list}}}
      at: [internalNetworkSubnetCidr]
      warning: &y-bad-subnets is no list of subnets, so no node gets its addresses
      help: &y-subnets-help write each as ADDRESS/BITS, with commas and no blanks between them
    - in: /nodes
      needs: {properties: {externalNetworkSubnetCidr: {format: cidr-list}}}
      at: [externalNetworkSubnetCidr]
      warning: *y-bad-subnets
      help: *y-subnets-help
    - in: /nodes
      needs: {properties: {excludeInternalNetworkSubnetCidr: {format: cidr-list}}}
      at: [excludeInternalNetworkSubnetCidr]
      warning: *y-bad-subnets
      help: *y-subnets-help
    - in: /nodes
      needs: {properties: {excludeExternalNetworkSubnetCidr: {format: cidr-list}}}
      at: [excludeExternalNetworkSubnetCidr]
      warning: *y-bad-subnets
      help: *y-subnets-help
    - in: /labels
      needs: {dependentRequired: {zone: [region], region: [zone]}}
      at: [zone, region]
      warning: does nothing unless both `zone` and `region` are set
      help: name both tag categories

    # pkg/cloudprovider/vsphere/cloud.go, init, drops a faulty one of the blocks below, and goes on.
    # pkg/cloudprovider/vsphere/loadbalancer/config: CompleteAndValidate and validateConfig.
    - in: /loadBalancerClass/*
      needs: {not: {type: "null"}}
      error: has no value, which crashes the controller
      help: give it a pool, write `{}`, or remove it
    - when: *y-has-classes
      needs: {required: [loadBalancer]}
      warning: has `loadBalancerClass` and no `loadBalancer`, so load balancers stay off
      help: add `loadBalancer` with a size, a service or a gateway, and the TCP and UDP profiles
    - in: /loadBalancer
      when: *y-balancer-on
      needs: {required: [size]}
      warning: has no `size`, so load balancers stay off
      help: set it to SMALL, MEDIUM, LARGE, XLARGE or DLB
    - in: /loadBalancer
      needs: {properties: {size: {enum: [SMALL, MEDIUM, LARGE, XLARGE, DLB]}}}
      at: [size]
      warning: is not SMALL, MEDIUM, LARGE, XLARGE or DLB, so load balancers stay off
      help: write one of these, in capitals
    - in: /loadBalancer
      when: *y-balancer-on
      needs: *y-placement
      warning: has neither `lbServiceId` nor `tier1GatewayPath`, so load balancers stay off
      help: name an existing service, or the gateway for a new one
    - in: /loadBalancer
      when: *y-balancer-on
      needs: {anyOf: [{required: [tcpAppProfileName]}, {required: [tcpAppProfilePath]}]}
      warning: has neither `tcpAppProfileName` nor `tcpAppProfilePath`, so load balancers stay off
      help: set one here, even if each class has its own
    - in: /loadBalancer
      when: *y-balancer-on
      needs: {anyOf: [{required: [udpAppProfileName]}, {required: [udpAppProfilePath]}]}
      warning: has neither `udpAppProfileName` nor `udpAppProfilePath`, so load balancers stay off
      help: set one here, even if no Service uses UDP
    - in: /loadBalancer
      when: *y-balancer-on
      needs:
        anyOf:
          - *y-pool
          - properties:
              _file:
                required: [loadBalancerClass]
                properties: {loadBalancerClass: {required: [default], properties: {default: *y-pool}}}
      warning: has no `ipPoolName` or `ipPoolId`, nor has a class `default`, so load balancers stay off
      help: set one of them here
    - in: /loadBalancer
      needs: {not: {required: [ipPoolName, ipPoolId]}}
      at: [ipPoolId]
      warning: is set beside `ipPoolName`, so load balancers stay off
      help: keep one of them

    # pkg/nsxt/config: validateConfig, where the first kind of login that is begun must be whole.
    # pkg/nsxt/connector_manager.go: NewConnectorManager.
    - when:
        anyOf:
          - {required: [loadBalancer], properties: {loadBalancer: *y-balancer-set}}
          - {required: [route], properties: {route: {required: [routerPath]}}}
      needs: {required: [nsxt], properties: {nsxt: *y-nsxt-on}}
      warning: sets up no `nsxt`, which `loadBalancer` and `route` cannot work without
      help: add `nsxt` with `host` and a login
    - in: /nsxt
      when: *y-nsxt-on
      needs: {required: [host]}
      warning: has no `host`, so it is dropped
      help: set `host` to the NSX-T manager
    - in: /nsxt
      needs: {properties: {host: {not: {pattern: "://"}}}}
      at: [host]
      warning: has a scheme, so the connection fails
      help: leave the scheme out, since the controller adds its own
    - in: /nsxt
      when: *y-nsxt-on
      needs: *y-nsxt-login
      warning: has no `user`, `secretName`, `clientAuthCertFile` or `vmcAccessToken`, so it is dropped
      help: add one login, such as `user` and `password`
    - in: /nsxt
      when: *y-nsxt-token
      needs: {required: [vmcAuthHost]}
      warning: has `vmcAccessToken` and no `vmcAuthHost`, so it is dropped
      help: add `vmcAuthHost`
    - in: /nsxt
      when: {required: [user], not: *y-nsxt-token}
      needs: {required: [password]}
      warning: has `user` and no `password`, so it is dropped
      help: add `password`, or remove `user` to log in another way
    - in: /nsxt
      when: {allOf: [*y-nsxt-certificate], not: {anyOf: [*y-nsxt-token, {required: [user]}]}}
      needs: {required: [clientAuthCertFile, clientAuthKeyFile]}
      warning: has only one of `clientAuthCertFile` and `clientAuthKeyFile`, so it is dropped
      help: set both
    - in: /nsxt
      when: {allOf: [*y-some-secret], not: {anyOf: [*y-nsxt-token, {required: [user]}, *y-nsxt-certificate]}}
      needs: *y-secret
      warning: has only one of `secretName` and `secretNamespace`, so it is dropped
      help: set both
