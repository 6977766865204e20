title: the vSphere CSI driver
source: {repository: kubernetes-sigs/vsphere-csi-driver, commit: bf809025, date: 2026-08-07}
unknown_keys: skipped

anchors:
  - &has-entries {required: [VirtualCenter], properties: {VirtualCenter: {minProperties: 1}}}
  # A guest cluster's file, which ReadGCConfig reads by other rules.
  - &guest {required: [GC], not: *has-entries}
  - &not-guest {properties: {_file: {not: *guest}}}
  - &lone-server {required: [VCenterIP], properties: {_file: {not: {anyOf: [*has-entries, *guest]}}}}
  - &domain-user {pattern: '^([A-Za-z0-9.-]+\\[A-Za-z0-9._-]+|[A-Za-z0-9._-]+@[A-Za-z0-9.-]+)$'}
  - &port {pattern: '^\+?[0-9]{1,5}$'}

# Keys: pkg/common/config/types.go, Config.
ini:
  properties:
    Global:
      description: The cluster's identity, and what holds for every vCenter
      properties:
        cluster-id: {type: string, description: "The cluster's unique name in vCenter; else one is generated"}
        supervisor-id: {type: string, since: "2.5", description: The id of a supervisor cluster}
        cluster-distribution: {type: string, since: "2.2", description: The name of the Kubernetes distribution}
        VCenterIP: {type: string, description: "The host of one vCenter, which then needs no section"}
        user: &user {type: string, mistaken_as: [username], description: 'The user, as NAME@DOMAIN or DOMAIN\NAME'}
        password: &password {type: string, description: That user's password}
        port: &port-key {type: string, description: "vCenter's port, 443 by default"}
        insecure-flag: &insecure
          {type: boolean, mistaken_as: [insecure], description: Do not verify vCenter's certificate}
        ca-file: &ca-file {type: string, description: The path of the PEM certificates that vouch for vCenter}
        thumbprint: &thumbprint {type: string, since: "2.2", description: The fingerprint of vCenter's certificate}
        datacenters: &datacenters
          {type: string, mistaken_as: [datacenter], description: "The datacenters of the nodes, with commas"}
        query-limit: {type: integer, since: "2.6", description: "The volumes fetched in one query, 10000 by default"}
        list-volume-threshold:
          {type: integer, since: "2.6", description: By how many volumes vCenter and Kubernetes may differ in a listing}
        csi-auth-check-intervalinmin:
          {type: integer, since: "2.2", description: Minutes between checks of the user's rights on datastores}
        csi-fetch-preferred-datastores-intervalinmin:
          {type: integer, since: "2.6", description: Minutes between look-ups of the preferred datastores}
        cnsregistervolumes-cleanup-intervalinmin:
          {type: integer, since: "2.1", description: Minutes between sweeps of finished CnsRegisterVolume objects}
        cnspvcprotection-cleanup-intervalinmin:
          {type: integer, since: "3.7", description: Minutes between sweeps of orphaned volume claims}
        cnsvolumeoperationrequest-cleanup-intervalinmin:
          {type: integer, since: "2.3", description: Minutes between sweeps of old CnsVolumeOperationRequest objects}
        volumemigration-cr-cleanup-intervalinmin:
          {type: integer, since: "2.1", description: Minutes between sweeps of old CnsVSphereVolumeMigration objects}
        vc-client-timeout: {type: integer, since: "2.1", removed: "3.4", help: "remove it: no key replaces it"}
    VirtualCenter:
      description: One vCenter, named by its host
      additionalProperties:
        properties:
          user: *user
          password: *password
          port: *port-key
          insecure-flag: *insecure
          ca-file: *ca-file
          thumbprint: *thumbprint
          datacenters: *datacenters
          migration-datastore-url:
            {type: string, since: "3.0", description: The default datastore for volumes of the built-in provider}
          targetvSANFileShareClusters:
            {type: string, since: "2.3", description: "The vSAN clusters that may hold file volumes, with commas"}
          FileVolumeActivated: {type: boolean, description: Whether a vSAN cluster has the file service on}
          targetvSANFileShareDatastoreURLs:
            {type: string, since: "2.0", removed: "3.2", help: "remove it, and choose datastores by a storage policy"}
          vc-session-manager-url: &session-manager
            {type: string, since: "3.6", removed: "3.7", help: "remove it, and log in with `user` and `password`"}
          vc-session-manager-token: *session-manager
    Labels:
      description: The tag categories that make up the topology
      properties:
        topology-categories: {type: string, since: "2.4", description: "Up to five tag categories, with commas"}
        zone: {type: string, description: The tag category of zones. Deprecated for `topology-categories`}
        region: {type: string, description: The tag category of regions. Deprecated for `topology-categories`}
    TopologyCategory:
      since: "2.4.1"
      description: The node label for the tag category of this name
      additionalProperties:
        properties:
          label: {type: string, description: "The label, such as topology.kubernetes.io/zone"}
    NetPermissions:
      since: "2.0"
      description: Who may reach file volumes, under a free name
      additionalProperties:
        properties:
          ips: {type: string, description: "The clients' address, range or subnet; else all"}
          permissions: {type: string, description: "READ_WRITE, which is the default, READ_ONLY or NO_ACCESS"}
          rootsquash: {type: boolean, description: Deny these clients the rights of root}
    Snapshot:
      since: "2.4"
      description: Limits on snapshots
      properties:
        global-max-snapshots-per-block-volume:
          {type: integer, description: "The most snapshots of one volume, 3 by default"}
        granular-max-snapshots-per-block-volume-vsan: {type: integer, description: That limit on vSAN datastores}
        granular-max-snapshots-per-block-volume-vvol: {type: integer, description: That limit on vVol datastores}
    GC:
      since: "2.0"
      description: How a guest cluster reaches its supervisor
      properties:
        endpoint: {type: string, description: The supervisor's host}
        port: {type: string, description: "The supervisor's port, 6443 by default"}
        tanzukubernetescluster-uid: {type: string, description: The guest cluster's uid}
        tanzukubernetescluster-name: {type: string, description: The guest cluster's name}
        cluster-distribution: {type: string, description: The name of the Kubernetes distribution}
        cluster-api-version: {type: string, since: "2.7", description: The API version of the guest cluster's object}
        cluster-kind: {type: string, since: "2.7", description: The kind of the guest cluster's object}
        topology-enabled: {type: boolean, since: "3.7.3", description: Whether the guest cluster knows of zones}

  checks:
    # pkg/common/config/config.go: FromEnv and validateConfig. VSPHERE_* variables could supply a vCenter or a login,
    # but upstream's manifests set none.
    - when: {not: *guest}
      needs: {anyOf: [*has-entries, {required: [Global], properties: {Global: {required: [VCenterIP]}}}]}
      error: has no `[VirtualCenter "HOST"]`
      help: add such a section for each vCenter, since the driver reads no `server`
    - needs: {properties: {VirtualCenter: {maxProperties: 5}}}
      error: has more than five `[VirtualCenter]` sections
      help: keep five at most
    - when: {required: [VirtualCenter], properties: {VirtualCenter: {minProperties: 2, not: {required: [""]}}}}
      needs: {required: [Labels], properties: {Labels: {required: [topology-categories]}}}
      error: has several `[VirtualCenter]` sections, and no `topology-categories` in `[Labels]`
      help: set it to the tag categories that tell the vCenters apart
    - in: /Global/cluster-id
      max_bytes: 64
      error: is longer than 64 bytes
      help: shorten it
    - in: /Global/supervisor-id
      max_bytes: 64
      error: is longer than 64 bytes
      help: shorten it
    - in: /VirtualCenter/*
      needs: {properties: {_name: {minLength: 1}}}
      error: has no name
      help: write `[VirtualCenter "HOST"]`
    - in: /VirtualCenter/*
      inherit: /Global
      needs: {required: [user]}
      error: has no `user`, here or in `[Global]`
      help: set `user` and `password` in this file, since the driver reads no `secret-name`
    - in: /VirtualCenter/*
      inherit: /Global
      needs: {required: [password]}
      error: has no `password`, here or in `[Global]`
      help: set it in this file, since the driver reads no `secret-name`
    - in: /VirtualCenter/*
      when: {not: {required: [user]}}
      needs: {properties: {_file: {properties: {Global: {properties: {user: *domain-user}}}}}}
      error: gets a `user` from `[Global]` that is not NAME@DOMAIN or DOMAIN\NAME
      help: &user-help write the user with its domain; a backslash is doubled, inside double quotes
    - in: /VirtualCenter/*
      needs: {properties: {user: *domain-user}}
      at: [user]
      error: &bad-user must be NAME@DOMAIN or DOMAIN\NAME, of letters, digits, dots and dashes, or `_` in the name
      help: *user-help
    - in: /Global
      when: *lone-server
      needs: {required: [user, password]}
      error: has `VCenterIP`, and needs `user` and `password`
      help: set both
    - in: /Global
      when: *lone-server
      needs: {properties: {user: *domain-user}}
      at: [user]
      error: *bad-user
      help: *user-help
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
    - in: /NetPermissions/*
      when: *not-guest
      needs: {properties: {permissions: {enum: [READ_WRITE, READ_ONLY, NO_ACCESS]}}}
      at: [permissions]
      error: must be READ_WRITE, READ_ONLY or NO_ACCESS
      help: write one of these, in capitals
    - in: /Labels
      when: {allOf: [*not-guest, {required: [topology-categories]}]}
      needs: {not: {anyOf: [{required: [zone]}, {required: [region]}]}}
      at: [topology-categories]
      error: cannot be set beside `zone` or `region`
      help: list their categories in `topology-categories`, and remove those two keys
    - in: /Labels
      when: *not-guest
      needs: {properties: {topology-categories: {not: {pattern: "(,[^,]*){5}"}}}}
      at: [topology-categories]
      error: has more than five items
      help: keep five at most, with no comma at the end
    - in: /TopologyCategory/*
      when: *not-guest
      needs: {required: [label]}
      error: has no `label`
      help: set `label`, or remove the section
    - in: /TopologyCategory/*
      when: *not-guest
      needs:
        properties:
          label:
            pattern: '^(topology\.kubernetes\.io|failure-domain\.beta\.kubernetes\.io|topology\.csi\.vmware\.com)(/|$)'
      at: [label]
      error: is not under topology.kubernetes.io, failure-domain.beta.kubernetes.io or topology.csi.vmware.com
      help: start it with one of these and a slash

    # pkg/common/config/config.go: validateGCConfig.
    - in: /GC
      when: {properties: {_file: *guest}}
      needs: {required: [endpoint]}
      error: has no `endpoint`
      help: set it to the supervisor's host
    - in: /GC
      when: {properties: {_file: *guest}}
      needs: {required: [tanzukubernetescluster-uid]}
      error: has no `tanzukubernetescluster-uid`
      help: set it to the uid of the guest cluster's object

    # pkg/common/cns-lib/vsphere: GetVirtualCenterConfigs in utils.go, and NewClient in virtualcenter.go.
    - in: /VirtualCenter/*
      needs: {properties: {_name: {not: {pattern: '/|^\[.*:|^[^:]*:[0-9]+$'}}}}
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

    # pkg/syncer/cnsoperator/controller/csinodetopology/csinodetopology_controller.go: reconcileForVanilla.
    - in: /Labels
      when: {not: {required: [topology-categories]}}
      needs: {dependentRequired: {zone: [region], region: [zone]}}
      at: [zone, region]
      warning: gives the nodes no topology unless both `zone` and `region` are set
      help: name both tag categories, or use `topology-categories` alone
