title: the GCE cloud controller manager
source: {repository: kubernetes/cloud-provider-gcp, commit: 4e245312, date: 2026-08-19}
unknown_keys: skipped
ini:
  # providers/gce/gce.go, ConfigGlobal. No key is required: the VM's metadata has the project, zone and network.
  properties:
    global:
      properties:
        project-id:
          {type: string, mistaken_as: [project], description: "The project's id or number; by default the VM's"}
        network-project-id: {type: string, description: "The project that owns the network, for a shared VPC"}
        network-name:
          type: string
          mistaken_as: [network]
          description: The network's name, or its URL if it has a slash; by default the VM's
        subnetwork-name:
          type: string
          mistaken_as: [subnetwork, subnet, subnet-name]
          description: The subnetwork's name, or its URL if it has a slash; a network in custom mode needs it
        secondary-range-name: {type: string, description: "Deprecated: the subnetwork's range for alias addresses"}
        stack-type: {type: string, description: "The cluster's IP families: IPV4, IPV6 or IPV4_IPV6"}
        node-tags:
          items: {type: string}
          mistaken_as: [tags, network-tags]
          description: A network tag for firewall rules; without one, each VM needs a tag that starts its name
        node-instance-prefix: {type: string, description: The start of the name of every node's VM}
        local-zone: {type: string, description: "The controller's zone, which gives the region; by default the VM's"}
        multizone: {type: boolean, description: "Manage every zone of the region, not only the local one"}
        regional: {type: boolean, description: "The cluster is regional, so every zone of the region is managed"}
        token-url: {type: string, description: "Where to get tokens, or nil for Google's default credentials"}
        token-body: {type: string, description: The body of the request to token-url}
        api-endpoint: {type: string, description: "The base URL of the Compute API, with a slash at its end"}
        container-api-endpoint: {type: string, description: The base URL of the GKE API}
        alpha-features: {items: {type: string}, description: An alpha feature to turn on}
        # Other programs read these from the same file.
        zone: {type: string, description: "The zone, for the disk driver only; the controller reads local-zone"}
        external-instance-groups-prefix:
          {type: string, description: "OpenShift only: the start of the names of instance groups made elsewhere"}
        firewall-rules-management:
          {type: string, description: "OpenShift only: whether the controller manages firewall rules"}

  checks:
    - in: /global/node-tags/*
      needs: {minLength: 1}
      warning: has an empty value, which Kubernetes takes for a tag
      help: name the tag, or remove it
    # providers/gce/gce_util.go, GetGCERegion: the region is the zone up to its last dash.
    - in: /global
      needs: {properties: {local-zone: {pattern: "-"}}}
      at: [local-zone]
      error: is not a zone, since it has no dash
      help: write a zone's whole name, or remove the key to use the VM's zone
    - in: /global
      needs: {properties: {local-zone: {not: {pattern: "^[a-z]+-[a-z]+[0-9]+$"}}}}
      at: [local-zone]
      warning: is a region, so cutting it at its last dash gives a region that does not exist
      help: add a dash and the zone's letter

    - in: /global
      consumers: [built-in, controller-manager]
      needs: {not: {required: [zone]}}
      at: [zone]
      warning: is read only by the disk driver, so the controller skips it
      help: write `local-zone`, or add `csi` to `cloud-provider.consumers`

    # providers/gce/gce.go, GenerateCloudConfig: these values are taken as they are.
    - in: /global
      needs: {properties: {node-tags: {items: {not: {pattern: '[,\s]'}}}}}
      at: [node-tags]
      warning: has a comma or a blank, and is read as one tag that no VM can have
      help: repeat `node-tags`, with one tag on each line
    - in: /global
      needs: {properties: {alpha-features: {items: {not: {pattern: '[,\s]'}}}}}
      at: [alpha-features]
      warning: has a comma or a blank, and is read as one name that no feature has
      help: repeat `alpha-features`, with one feature on each line
    - in: /global
      needs: {properties: {stack-type: {enum: [IPV4, IPV6, IPV4_IPV6]}}}
      at: [stack-type]
      warning: is not a known stack type, so it has no effect
      help: write `IPV4`, `IPV6` or `IPV4_IPV6`, in capitals
    - in: /global
      needs: {properties: {token-url: {pattern: "^(nil$|[Hh][Tt][Tt][Pp][Ss]?://)"}}}
      at: [token-url]
      warning: is no HTTP or HTTPS URL, so no token can be fetched
      help: start it with `https://`, or write `nil` to use Google's default credentials
    - in: /global
      when: {required: [token-body]}
      needs: {required: [token-url]}
      at: [token-body]
      warning: has no effect without `token-url`
      help: add `token-url`, or remove `token-body`

    # providers/gce/gce.go, gceNetworkURL: the path is appended with no slash before it.
    - in: /global
      when: {properties: {network-name: {not: {pattern: /}}}}
      needs: {properties: {api-endpoint: {pattern: /$}}}
      at: [api-endpoint]
      warning: does not end in a slash, so the network's URL that is built from it is wrong
      help: add a slash at the end
