title: the Cinder CSI driver
source: {repository: kubernetes/cloud-provider-openstack, commit: c453fb7c, date: 2026-07-15}
shares_file_with: [openstack]
unknown_keys: skipped
ini:
  # pkg/csi/cinder/openstack/openstack.go, Config and BlockStorageOpts.
  properties:
    Global:
      description: A cloud's login; since 1.31 a cloud may have a name, which --cloud-name selects
      additionalProperties: {use: openstack/Global}
    Metadata: {use: openstack/Metadata}
    BlockStorage:
      properties:
        node-volume-attach-limit:
          {type: integer, since: "1.15", description: "The most volumes that one node may have, up to 256"}
        rescan-on-resize: {type: boolean, since: "1.18", description: Rescan a device before its file system grows}
        ignore-volume-az: {type: boolean, description: "Do not tie a volume to nodes in the volume's zone"}
        ignore-volume-microversion:
          {type: boolean, since: "1.25", description: "Ask for no API microversion, for an old Cinder"}
        # The controller had these until 1.24, and the provider built into Kubernetes until 1.26.
        bs-version:
          harmless: auto
          type: string
          removed: "1.24"
          description: The version of Cinder's API
          help: "remove it: the driver always uses version 3"
        trust-device-path:
          harmless: "false"
          type: boolean
          removed: "1.24"
          description: Believe the device name that Cinder reports
          help: "remove it: the driver finds a device by the volume's id"

  checks:
    # GetConfigFromFiles merges several files and the node plugin needs no login, so [Global] may be missing.
    # CreateOpenStackProvider takes each cloud by itself, with nothing from the unnamed one.
    - {in: /Global/*, use: openstack/login}

    # pkg/csi/cinder/utils.go, NewNodeServer.
    - in: /BlockStorage
      needs: {properties: {node-volume-attach-limit: {minimum: 0, maximum: 256}}}
      at: [node-volume-attach-limit]
      warning: is out of range, so the driver uses 256
      help: write a number from 0 to 256

    # pkg/util/metadata/metadata.go, Get. Unlike the controller, the driver does not check the order at start.
    - in: /Metadata
      needs:
        properties:
          search-order: {pattern: '^\s*(configDrive|metadataService)\s*(,\s*(configDrive|metadataService)\s*)*$'}
      at: [search-order]
      warning: names a source of metadata that the driver does not know
      help: write `configDrive`, `metadataService`, or both with a comma between them
