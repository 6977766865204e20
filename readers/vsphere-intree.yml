title: the built-in vSphere provider
source: {repository: kubernetes/legacy-cloud-providers, commit: 488dcaf8, date: 2024-05-15}   # v0.29.5
unknown_keys: refused

anchors:
  - &has-entries {required: [VirtualCenter], properties: {VirtualCenter: {minProperties: 1}}}
  - &old-layout {properties: {_file: {not: *has-entries}}}
  - &new-layout {properties: {_file: *has-entries}}
  - &secret {required: [secret-name, secret-namespace]}
  - &host {not: {pattern: '/|^\[.*:|^[^:]*:[0-9]+$'}}
  - &port {pattern: '^[0-9]{1,5}$'}

# Keys: vsphere/vsphere.go, VSphereConfig. Versions are those of Kubernetes.
ini:
  properties:
    Global:
      description: What holds for every vCenter
      properties:
        user: &user {type: string, mistaken_as: [username], description: The user who logs in to vCenter}
        password: &password {type: string, description: That user's password}
        port: &port-key {type: string, description: "vCenter's port, 443 by default"}
        insecure-flag: {type: boolean, mistaken_as: [insecure], description: Do not verify vCenter's certificate}
        ca-file: {type: string, description: The path of the PEM certificates that vouch for vCenter}
        thumbprint: &thumbprint {type: string, description: The fingerprint of vCenter's certificate}
        datacenters: &datacenters {type: string, description: "The datacenters to search, with commas; else all"}
        soap-roundtrip-count: &tries
          {type: integer, format: uint, description: "How often a request is tried, 3 by default"}
        secret-name: {type: string, description: "The Secret that holds the login, which wins over one in the file"}
        secret-namespace: {type: string, description: That Secret's namespace}
        secret-not-managed: {type: boolean, since: "1.19", description: Do not watch that Secret for changes}
        vm-uuid: {type: string, description: "This machine's UUID, where it cannot be read from the system"}
        vm-name: {type: string, description: "This machine's name. Deprecated, since it is found by itself"}
        server: {type: string, description: "The host, in a file with no `[VirtualCenter]`"}
        datacenter: {type: string, description: "The datacenter, in a file with no `[VirtualCenter]`"}
        datastore: {type: string, description: "The default datastore, in a file with no `[VirtualCenter]`"}
        working-dir: {type: string, description: "The folder of the VMs, in a file with no `[VirtualCenter]`"}
    VirtualCenter:
      description: One vCenter, named by its host
      additionalProperties:
        properties:
          user: *user
          password: *password
          port: *port-key
          datacenters: *datacenters
          soap-roundtrip-count: *tries
          thumbprint: *thumbprint
    Workspace:
      description: Where volumes are created
      properties:
        server: {type: string, description: "The vCenter, as a `[VirtualCenter]` names it"}
        datacenter: {type: string, description: The datacenter}
        folder: {type: string, description: The folder for the temporary VMs that create volumes}
        default-datastore: {type: string, description: The datastore for a volume that names none}
        resourcepool-path: {type: string, description: The resource pool for those temporary VMs}
    Disk:
      description: How volumes are attached
      properties:
        scsicontrollertype: {type: string, description: "pvscsi, which is the default, lsiLogic-sas or lsiLogic"}
    Network:
      description: How a node's addresses are chosen
      properties:
        public-network: {type: string, description: The VM network that gives a node its addresses}
    Labels:
      description: The tag categories that give a node its topology labels
      properties:
        zone: {type: string, description: The tag category of zones}
        region: {type: string, description: The tag category of regions}

  checks:
    # vsphere/vsphere.go: buildVSphereFromConfig. vsphere/vclib/volumeoptions.go: CheckControllerSupported.
    - in: /Disk
      needs: {properties: {scsicontrollertype: {enum: [pvscsi, lsiLogic-sas, lsiLogic]}}}
      at: [scsicontrollertype]
      error: must be pvscsi, lsiLogic-sas or lsiLogic
      help: write one of these, in this letter case

    # vsphere/vsphere.go: populateVsphereInstanceMap, for a file with no [VirtualCenter].
    - needs: {anyOf: [*has-entries, {required: [Global], properties: {Global: {required: [server]}}}]}
      error: has no `[VirtualCenter "HOST"]`, and no `server` in `[Global]`
      help: add a `[VirtualCenter "HOST"]` section, and a `[Workspace]` that names it
    - in: /Global
      when: &lone-server {allOf: [*old-layout, {required: [server]}]}
      needs: {anyOf: [*secret, {required: [user, password]}]}
      error: needs `user` and `password`, or `secret-name` and `secret-namespace`
      help: complete one of these pairs
    - in: /Global
      when: *lone-server
      needs: {required: [working-dir]}
      error: needs `working-dir` in a file with no `[VirtualCenter]`
      help: set it to the folder of the VMs
    - in: /Global
      when: *lone-server
      needs: {required: [datacenter]}
      error: needs `datacenter` in a file with no `[VirtualCenter]`
      help: set it, since `datacenters` does not count here

    # The same function, for a file with [VirtualCenter].
    - when: *has-entries
      needs: {required: [Workspace]}
      error: has `[VirtualCenter]` and no `[Workspace]`
      help: add `[Workspace]` with `server`, `datacenter` and `folder`
    - in: /Workspace
      when: *new-layout
      needs: {required: [server]}
      error: has no `server`
      help: set it to the name of a `[VirtualCenter]`
    - in: /Workspace
      when: *new-layout
      needs: {required: [datacenter]}
      error: has no `datacenter`
      help: set it to the datacenter in which volumes are created
    - in: /Workspace
      when: *new-layout
      needs: {required: [folder]}
      error: has no `folder`
      help: set it to a VM folder in that datacenter
    - in: /VirtualCenter/*
      needs: {properties: {_name: {minLength: 1}}}
      error: has no name
      help: write `[VirtualCenter "HOST"]`
    - in: /VirtualCenter/*
      inherit: /Global
      needs: {anyOf: [*secret, {required: [user]}]}
      error: has no `user`, here or in `[Global]`, and no Secret is named in full
      help: set `user` and `password`, or both `secret-name` and `secret-namespace` in `[Global]`
    - in: /VirtualCenter/*
      inherit: /Global
      needs: {anyOf: [*secret, {required: [password]}]}
      error: has no `password`, here or in `[Global]`, and no Secret is named in full
      help: set `password`, or both `secret-name` and `secret-namespace` in `[Global]`
    - in: /VirtualCenter/*
      when:
        properties:
          _file:
            required: [Global]
            properties:
              Global:
                required: [thumbprint]
                not: {required: [ca-file]}
                properties: {insecure-flag: {const: false}}
      needs: {required: [thumbprint]}
      warning: has no `thumbprint`, and does not get the one in `[Global]`
      help: move `thumbprint` here

    # vsphere/vsphere.go: getVSphereInstanceForServer and Zones. vsphere/vclib/connection.go: NewClient.
    - in: /VirtualCenter/*
      inherit: /Workspace
      when: {properties: {_name: {minLength: 1}, _file: {properties: {VirtualCenter: {maxProperties: 1}}}}}
      equal: [_name, server]
      warning: is not the `server` of `[Workspace]`, so no volume can be created
      help: spell the host the same in both
    - in: /VirtualCenter/*
      needs: {properties: {_name: *host}}
      warning: is named by more than a host, so the connection fails
      help: &host-help give the name or address alone, with no scheme, path or brackets, and put a port in `port`
    - in: /Global
      when: *old-layout
      needs: {properties: {server: *host}}
      at: [server]
      warning: is more than a host, so the connection fails
      help: *host-help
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
    - in: /Labels
      needs: {dependentRequired: {zone: [region], region: [zone]}}
      at: [zone, region]
      warning: does nothing unless both `zone` and `region` are set
      help: name both tag categories
