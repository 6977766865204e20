title: the Azure cloud controller manager
source: {repository: kubernetes-sigs/cloud-provider-azure, commit: 7b31c76c, date: 2026-08-19}
unknown_keys: near-misses   # the disk and file drivers share the file, and may add keys
anchors:
  - &client-limit {removed: "1.32", description: The rate limit for calls about one kind of resource,
    help: "remove it: there are no limits for single clients any more"}
  - &selector
    matchLabels: {additionalProperties: {type: string}, description: Labels that must all be there}
    matchExpressions:
      description: Conditions on labels that must all hold
      items:
        properties:
          key: {type: string, description: The label's name}
          operator: {type: string, description: "In, NotIn, Exists or DoesNotExist"}
          values: {items: {type: string}, description: The values for In and NotIn}
  - &sound-selector
    properties:
      matchExpressions:
        items:
          required: [key, operator]
          properties: {operator: {enum: [In, NotIn, Exists, DoesNotExist]}}
          if: {properties: {operator: {enum: [In, NotIn]}}}
          then: {required: [values], properties: {values: {minItems: 1}}}
          else: {properties: {values: {maxItems: 0}}}
  # Logins, in the order of pkg/azclient/auth.go, NewAuthProvider
  - &no-workload-identity {properties: {useFederatedWorkloadIdentityExtension: {const: false}}}
  - &no-managed-identity {properties: {useManagedIdentityExtension: {const: false}}}
  - &application
    allOf: [*no-workload-identity, *no-managed-identity]
    anyOf: [{required: [aadClientSecret]}, {required: [aadClientCertPath]}]
  - &login
    anyOf:
      - not: *no-workload-identity
      - not: *no-managed-identity
      - required: [aadClientSecret]
      - required: [aadClientCertPath]
      - required: [aadMSIDataPlaneIdentityPath]
  - &login-demanded
    required: [cloudConfigType]
    properties: {cloudConfigType: {const: file}, useInstanceMetadata: {const: false}}
  - &identity-with-network-tenant
    allOf: [*no-workload-identity, {not: *no-managed-identity}]
    required: [networkResourceTenantID]
  - &tenant {pattern: '^[A-Za-z0-9.-]+$'}
  - &whole-file {properties: {cloudConfigType: {not: {pattern: '(?i)^(secret|merge)$'}}}}
  - &standard-sku {properties: {loadBalancerSku: {pattern: '(?i)^standard$'}}}
  - &several-balancers
    required: [multipleStandardLoadBalancerConfigurations]
    properties: {multipleStandardLoadBalancerConfigurations: {minItems: 1}}
  - &in-standard-file {properties: {_file: *standard-sku}}
  - &gateway-flag {required: [serviceGatewayEnabled], properties: {serviceGatewayEnabled: {const: true}}}
  - &gateway-sku {required: [loadBalancerSku], properties: {loadBalancerSku: {pattern: '(?i)^service$'}}}
  - &gateway-pool
    required: [loadBalancerBackendPoolConfigurationType]
    properties: {loadBalancerBackendPoolConfigurationType: {pattern: '(?i)^podIP$'}}
  - &gateway {allOf: [*gateway-flag, *gateway-sku, *gateway-pool]}
  - &known-pool
    properties: {loadBalancerBackendPoolConfigurationType: {pattern: '(?i)^(nodeIPConfiguration|nodeIP|podIP)$'}}
yaml:
  ignores_case: true
  properties:
    # pkg/azclient/arm_conf.go, ARMClientConfig
    cloud: {type: string,
      description: "AzurePublicCloud (the default), AzureChinaCloud, AzureUSGovernment or AzureStackCloud"}
    userAgent: {type: string, since: "1.1", description: The User-Agent of calls to Azure}
    resourceManagerEndpoint: {type: string,
      description: A Resource Manager URL that is asked for the cloud's endpoints at start}
    tenantId: {type: string, description: The tenant of the cluster's subscription. AZURE_TENANT_ID wins over it}
    networkResourceTenantID: {type: string, description: "The tenant of the network's resources, if it is another"}
    cloudProviderBackoff: {type: boolean, description: Retry failed calls with growing delays}
    disableAzureStackCloud: {type: boolean, since: "1.0",
      description: "Take only the endpoints from AzureStackCloud, and none of Azure Stack's limits"}
    enableMinimumRetryAfter: {type: boolean, since: "1.34",
      description: "Wait at least the retry delay, even if Azure asks for less"}
    # pkg/azclient/auth_conf.go, AzureAuthConfig
    aadClientId: {type: string, mistaken_as: [clientId, appId],
      description: The id of the application that logs in. AZURE_CLIENT_ID wins over it}
    aadClientSecret: {type: string, mistaken_as: [clientSecret],
      description: The application's secret. AZURE_CLIENT_SECRET wins over it}
    aadClientCertPath: {type: string,
      description: "A file with the application's certificate and key, in place of a secret"}
    aadClientCertPassword: {type: string, description: The password of that file}
    useManagedIdentityExtension: {type: boolean, mistaken_as: [useManagedIdentity],
      description: Log in with the VM's managed identity. It wins over a secret}
    userAssignedIdentityID: {type: string, description: "Which managed identity to use, by client id or resource id"}
    aadFederatedTokenFile: {type: string, since: "1.28",
      description: The token for workload identity. AZURE_FEDERATED_TOKEN_FILE wins over it}
    useFederatedWorkloadIdentityExtension: {type: boolean, since: "1.28",
      description: Log in with workload identity. It wins over any other login}
    aadMSIDataPlaneIdentityPath: {type: string, since: "1.33",
      description: "A JSON file with a managed identity's credentials, used if no other login is set"}
    auxiliaryTokenProvider:
      since: "1.30"
      description: The Key Vault secret that gives a managed identity its token for the network's tenant
      properties:
        subscriptionID: {type: string, since: "1.31", description: The vault's subscription}
        resourceGroup: {type: string, since: "1.31", description: The vault's resource group}
        vaultName: {type: string, since: "1.31", description: The vault's name}
        secretName: {type: string, description: The secret that holds the token}
        keyVaultURL: {removed: "1.31", description: The vault's URL,
          help: "name the vault with `subscriptionID`, `resourceGroup` and `vaultName`"}
    # pkg/provider/config/azure_auth.go, AzureClientConfig
    subscriptionId: {type: string, description: The cluster's subscription}
    networkResourceSubscriptionID: {type: string,
      description: "The subscription of the network's resources, if it is another"}
    identitySystem: {type: string,
      description: "azure_ad or adfs, for Azure Stack. The controller takes it and does not use it"}
    cloudProviderBackoffRetries: {type: integer, description: How often a failed call is retried}
    cloudProviderBackoffDuration: {type: integer, description: The seconds before the first retry}
    # pkg/azclient/policy/ratelimit/ratelimit.go, Config. InitializeCloudFromConfig hands none of them to its clients
    cloudProviderRateLimit: {type: boolean, description: Asks for rate limits that the controller does not apply}
    cloudProviderRateLimitQPS: {type: number, description: Reads a second under that limit}
    cloudProviderRateLimitBucket: {type: integer, description: The largest burst of reads}
    cloudProviderRateLimitQPSWrite: {type: number, description: Writes a second under that limit}
    cloudProviderRateLimitBucketWrite: {type: integer, description: The largest burst of writes}
    # pkg/provider/config/azure_cache.go, CloudProviderCacheConfig
    disableAPICallCache: {type: boolean, since: "1.28", description: Turn off most caches of Azure's answers}
    nonVmssUniformNodesCacheTTLInSeconds: {type: integer, since: "1.26",
      description: How long the list of nodes outside uniform scale sets is cached}
    vmssCacheTTLInSeconds: {type: integer, description: How long scale sets are cached}
    vmssVirtualMachinesCacheTTLInSeconds: {type: integer, description: How long the VMs of a scale set are cached}
    listVmssVirtualMachinesWithoutInstanceView: {type: boolean, since: "1.34",
      description: List a scale set's VMs without their run-time state}
    vmssFlexCacheTTLInSeconds: {type: integer, since: "1.25", description: How long flexible scale sets are cached}
    vmssFlexVMCacheTTLInSeconds: {type: integer, since: "1.25",
      description: How long the VMs of a flexible scale set are cached}
    vmCacheTTLInSeconds: {type: integer, description: How long VMs are cached}
    loadBalancerCacheTTLInSeconds: {type: integer, description: How long load balancers are cached}
    nsgCacheTTLInSeconds: {type: integer, description: How long security groups are cached}
    routeTableCacheTTLInSeconds: {type: integer, description: How long route tables are cached}
    plsCacheTTLInSeconds: {type: integer, since: "1.24", description: How long private link services are cached}
    availabilitySetsCacheTTLInSeconds: {type: integer, since: "1.0", description: How long availability sets are cached}
    publicIPCacheTTLInSeconds: {type: integer, since: "1.24", description: How long public addresses are cached}
    routeUpdateWaitingInSeconds: {type: integer, since: "1.0",
      description: The wait for changed routes to take effect. The default is 30}
    # pkg/provider/config/azure.go, Config
    cloudConfigType: {type: string, description: "Where the settings come from: file, secret or merge (the default)"}
    resourceGroup: {type: string, mistaken_as: [resourceGroupName], description: The cluster's resource group}
    location: {type: string, description: The cluster's region}
    extendedLocationName: {type: string, since: "1.0",
      description: The edge zone for load balancers and public addresses}
    extendedLocationType: {type: string, since: "1.0", description: "The kind of that place: EdgeZone"}
    vnetName: {type: string, description: The cluster's virtual network}
    vnetResourceGroup: {type: string, description: "The resource group of that network, if it is another"}
    subnetName: {type: string, description: The nodes' subnet}
    securityGroupName: {type: string, description: The security group that gets the rules for services}
    securityGroupResourceGroup: {type: string,
      description: "The resource group of that security group, if it is another"}
    routeTableName: {type: string, description: The table for pod routes}
    routeTableResourceGroup: {type: string, description: "The resource group of that table, if it is another"}
    primaryAvailabilitySetName: {type: string, description: The availability set behind a basic load balancer}
    vmType: {type: string, description: "The kind of nodes: vmss (the default since 1.28), vmssflex or standard"}
    primaryScaleSetName: {type: string, description: The scale set behind a basic load balancer}
    tags: {type: string, description: "Tags for shared resources, as text: a=b,c=d"}
    tagsMap: {additionalProperties: {type: string}, since: "1.23",
      description: "Tags as a map, where they may hold commas and equals signs"}
    systemTags: {type: string, since: "1.0",
      description: "Tags to keep, by name or prefix, with commas. If it is set, other unknown tags are deleted"}
    loadBalancerSku: {type: string,
      description: "standard (the default since 1.32), basic, or service for the service gateway"}
    loadBalancerName: {type: string, description: "The load balancer's name, in place of the cluster's"}
    loadBalancerResourceGroup: {type: string, description: "The load balancer's resource group, if it is another"}
    preConfiguredBackendPoolLoadBalancerTypes: {type: string,
      description: "Whose backend pools are filled by others: internal, external or all"}
    disableAvailabilitySetNodes: {type: boolean, description: "With vmss, look for no nodes in availability sets"}
    enableVmssFlexNodes: {type: boolean, since: "1.26",
      description: "With vmss, look for nodes in flexible scale sets too"}
    useInstanceMetadata: {type: boolean, description: Ask the VM's metadata service where it can answer}
    cloudProviderBackoffExponent: {type: number, description: The factor by which the delay between retries grows}
    cloudProviderBackoffJitter: {type: number, description: The random share that is added to that delay}
    excludeMasterFromStandardLB: {type: boolean,
      description: Keep control-plane nodes out of a standard load balancer. The default is true}
    disableOutboundSNAT: {type: boolean, description: Turn off outbound SNAT in the rules of a standard load balancer}
    maximumLoadBalancerRuleCount: {type: integer, description: The most rules that one load balancer gets}
    loadBalancerBackendPoolConfigurationType: {type: string, since: "1.23",
      description: "What a backend pool holds: nodeIPConfiguration (the default), nodeIP or podIP"}
    putVMSSVMBatchSize: {type: integer, since: "1.24", description: How many VMs of a scale set are updated at once}
    privateLinkServiceResourceGroup: {type: string, since: "1.24",
      description: "The resource group of private link services, if it is another"}
    enableMigrateToIPBasedBackendPoolAPI: {type: boolean, since: "1.28",
      description: Move backend pools to nodeIP with no downtime}
    enableIPTagMutationForExistingPublicIP: {type: boolean, since: "1.36",
      description: Change a public address's FirstPartyUsage tags in place}
    routeUpdateIntervalInSeconds: {type: integer, since: "1.28",
      description: The time between updates of routes. The default is 30}
    loadBalancerBackendPoolUpdateIntervalInSeconds: {type: integer, since: "1.28",
      description: The time between updates of local services' pools. The default is 30}
    clusterServiceLoadBalancerHealthProbeMode: {type: string, since: "1.29",
      description: "servicenodeport (the default) probes each service's port, and shared probes kube-proxy"}
    clusterServiceSharedLoadBalancerHealthProbePort: {type: integer, format: int32, since: "1.29",
      description: The port of the shared probe. The default is 10256}
    clusterServiceSharedLoadBalancerHealthProbePath: {type: string, since: "1.29",
      description: The path of the shared probe. The default is /healthz}
    serviceGatewayEnabled: {type: boolean, since: "1.36",
      description: "Use the service gateway, with podIP pools and the SKU service"}
    nodeInstanceNotFoundGracePeriodInSeconds: {type: integer, since: "1.36",
      description: How long a new node is kept while Azure does not show its VM}
    # pkg/provider/config/multi_slb.go, MultipleStandardLoadBalancerConfiguration
    multipleStandardLoadBalancerConfigurations:
      since: "1.28"
      description: Several standard load balancers, of which one has the cluster's name
      items:
        properties:
          name: {type: string, description: The name of the public load balancer}
          primaryVMSet: {type: string, description: The set of VMs whose nodes always belong to it}
          allowServicePlacement: {type: boolean, description: Whether it takes new services. The default is true}
          serviceLabelSelector: {properties: *selector, description: "The services that it takes, by their labels"}
          serviceNamespaceSelector: {properties: *selector, description: The namespaces whose services it takes}
          nodeSelector: {properties: *selector, description: The nodes that it prefers}
          activeServices: {description: "The controller's own record of its services"}
          activeNodes: {description: "The controller's own record of its nodes"}
    # Removed keys, from the tags
    enableMultipleStandardLoadBalancers: {removed: "1.28", description: Gave each node pool a load balancer,
      help: "remove it, and list any further load balancers in `multipleStandardLoadBalancerConfigurations`"}
    nodePoolsWithoutDedicatedSLB: {removed: "1.28", description: The node pools that shared the first load balancer,
      help: "remove it, and place nodes with `nodeSelector` in `multipleStandardLoadBalancerConfigurations`"}
    availabilitySetNodesCacheTTLInSeconds: {removed: "1.29", help: use `nonVmssUniformNodesCacheTTLInSeconds`,
      description: How long the list of nodes in availability sets was cached}
    attachDetachDiskRateLimit: *client-limit
    availabilitySetRateLimit: *client-limit
    containerServiceRateLimit: *client-limit
    deploymentRateLimit: *client-limit
    diskRateLimit: *client-limit
    interfaceRateLimit: *client-limit
    loadBalancerRateLimit: *client-limit
    privateDNSRateLimit: *client-limit
    privateDNSZoneGroupRateLimit: *client-limit
    privateEndpointRateLimit: *client-limit
    privateLinkServiceRateLimit: *client-limit
    publicIPAddressRateLimit: *client-limit
    routeRateLimit: *client-limit
    routeTableRateLimit: *client-limit
    securityGroupRateLimit: *client-limit
    snapshotRateLimit: *client-limit
    storageAccountRateLimit: *client-limit
    subnetsRateLimit: *client-limit
    virtualMachineRateLimit: *client-limit
    virtualMachineScaleSetRateLimit: *client-limit
    virtualMachineSizesRateLimit: *client-limit
    virtualNetworkRateLimit: *client-limit
  checks:
    # pkg/provider/azure.go, InitializeCloudFromConfig and setLBDefaults
    - when: {required: [disableAvailabilitySetNodes], properties: {disableAvailabilitySetNodes: {const: true}}}
      needs: {properties: {vmType: {const: vmss}}}
      at: [disableAvailabilitySetNodes]
      error: needs `vmType` to be `vmss`, in lower case
      help: set `vmType` to `vmss`, or remove `disableAvailabilitySetNodes`
    - when: {properties: {disableAvailabilitySetNodes: {const: false}}}
      needs: {properties: {vmType: {pattern: '(?i)^(vmss|vmssflex|standard)$'}}}
      at: [vmType]
      warning: is not a known type, and is taken for `standard`
      help: write `vmss`, `vmssflex` or `standard`
    - needs: {properties: {cloudConfigType: {pattern: '(?i)^(file|secret|merge)$'}}}
      at: [cloudConfigType]
      error: is not a known type
      help: write `file`, `secret` or `merge`
    - needs: *known-pool
      at: [loadBalancerBackendPoolConfigurationType]
      error: is not a known type
      help: write `nodeIPConfiguration`, `nodeIP` or `podIP`
    - needs: {properties: {clusterServiceLoadBalancerHealthProbeMode: {pattern: '(?i)^(servicenodeport|shared)$'}}}
      at: [clusterServiceLoadBalancerHealthProbeMode]
      error: is not a known mode
      help: write `servicenodeport` or `shared`
    - when: {required: [disableOutboundSNAT], properties: {disableOutboundSNAT: {const: true}}}
      needs: *standard-sku
      at: [disableOutboundSNAT]
      error: needs `loadBalancerSku` to be `standard`
      help: set `loadBalancerSku` to `standard`, or remove `disableOutboundSNAT`
    - when: {properties: {disableOutboundSNAT: {const: false}, serviceGatewayEnabled: {const: false}}}
      needs: {properties: {loadBalancerSku: {pattern: '(?i)^(standard|basic|service)$'}}}
      at: [loadBalancerSku]
      warning: is not a known SKU, so load balancers are not made as standard ones
      help: write `standard`, or remove the key
    - when: {allOf: [*known-pool], anyOf: [*gateway-flag, *gateway-sku, *gateway-pool]}
      needs: *gateway
      error: >-
        sets up only part of the service gateway, which takes `serviceGatewayEnabled`,
        `loadBalancerBackendPoolConfigurationType` and `loadBalancerSku` together
      help: set them to `true`, `podIP` and `service`, or use none of these three values
    - when: *gateway
      needs: {not: *several-balancers}
      at: [multipleStandardLoadBalancerConfigurations]
      error: cannot be used with `serviceGatewayEnabled`
      help: remove the list, or do without the service gateway
    - when: *gateway
      needs: {properties: {enableMigrateToIPBasedBackendPoolAPI: {const: false}}}
      at: [enableMigrateToIPBasedBackendPoolAPI]
      error: cannot be used with `serviceGatewayEnabled`
      help: remove it
    # pkg/provider/azure.go, checkEnableMultipleStandardLoadBalancers, which runs only with the standard SKU
    - when: {allOf: [*several-balancers, *standard-sku], properties: {serviceGatewayEnabled: {const: false}}}
      needs:
        required: [loadBalancerBackendPoolConfigurationType]
        properties: {loadBalancerBackendPoolConfigurationType: {not: {pattern: '(?i)^nodeIPConfiguration$'}}}
      at: [multipleStandardLoadBalancerConfigurations]
      error: needs `loadBalancerBackendPoolConfigurationType` to be `nodeIP`
      help: set `loadBalancerBackendPoolConfigurationType` to `nodeIP`
    - when: *several-balancers
      needs: {properties: {loadBalancerSku: {not: {pattern: '(?i)^basic$'}}}}
      at: [multipleStandardLoadBalancerConfigurations]
      warning: is skipped, since `loadBalancerSku` is not `standard`
      help: set `loadBalancerSku` to `standard`, or remove the list
    - in: /multipleStandardLoadBalancerConfigurations/*
      when: *in-standard-file
      needs: {required: [primaryVMSet]}
      error: has no `primaryVMSet`
      help: name the scale set or availability set whose nodes belong to this load balancer
    - in: /multipleStandardLoadBalancerConfigurations
      when: *in-standard-file
      unique: [name]
      error: repeats the `name` of another load balancer
      help: give each load balancer a name of its own
    - in: /multipleStandardLoadBalancerConfigurations
      when: *in-standard-file
      unique: [primaryVMSet]
      error: repeats the `primaryVMSet` of another load balancer
      help: give each load balancer a set of VMs of its own
    # pkg/provider/azure_loadbalancer.go, getAzureLoadBalancerName and getEligibleLoadBalancersForService
    - in: /multipleStandardLoadBalancerConfigurations/*
      when: *in-standard-file
      needs: {required: [name]}
      warning: has no `name`, so its load balancer cannot be made
      help: add one; one of the load balancers must have the cluster's name
    - in: /multipleStandardLoadBalancerConfigurations/*
      needs: {properties: {serviceLabelSelector: *sound-selector}}
      at: [serviceLabelSelector]
      warning: &bad-selector has a faulty item in `matchExpressions`, so it cannot be matched
      help: &selector-help >-
        give each item a `key` and an `operator`: `In` or `NotIn` with `values`, or `Exists` or `DoesNotExist` without
    - in: /multipleStandardLoadBalancerConfigurations/*
      needs: {properties: {serviceNamespaceSelector: *sound-selector}}
      at: [serviceNamespaceSelector]
      warning: *bad-selector
      help: *selector-help
    - in: /multipleStandardLoadBalancerConfigurations/*
      needs: {properties: {nodeSelector: *sound-selector}}
      at: [nodeSelector]
      warning: *bad-selector
      help: *selector-help
    # pkg/azclient/auth_func.go. The SDK checks a tenant's id when a login by secret or certificate is built.
    - when: *application
      needs: {required: [tenantId]}
      at: [aadClientSecret, aadClientCertPath]
      error: needs `tenantId` beside it
      help: add `tenantId`; only AZURE_TENANT_ID in the controller's environment can stand in for it
    - when: *application
      needs: {properties: {tenantId: *tenant}}
      at: [tenantId]
      error: &bad-tenant may hold only letters, digits, dots and dashes
      help: &tenant-help write the tenant's GUID or its domain name
    - when: *application
      needs: {properties: {networkResourceTenantID: *tenant}}
      at: [networkResourceTenantID]
      error: *bad-tenant
      help: *tenant-help
    - when: *application
      needs: {required: [aadClientId]}
      at: [aadClientSecret, aadClientCertPath]
      warning: has no `aadClientId` beside it, so the login fails unless AZURE_CLIENT_ID is set
      help: add the application's id as `aadClientId`
    # pkg/azclient/auth_func.go, newAuthProviderWithManagedIdentity, and arm_conf.go, IsMultiTenant
    - when: {allOf: [*identity-with-network-tenant], not: {required: [auxiliaryTokenProvider]}}
      needs: {required: [tenantId]}
      at: [networkResourceTenantID]
      error: &no-auxiliary is not the same as `tenantId`, so a managed identity needs `auxiliaryTokenProvider`
      help: &auxiliary-help add `auxiliaryTokenProvider`, or remove `networkResourceTenantID` if there is one tenant
    # The reader compares in any letter case and `equal` does not, so two ids in different cases are let through.
    - when:
        allOf: [*identity-with-network-tenant]
        not: {required: [auxiliaryTokenProvider]}
        anyOf:
          - properties: {tenantId: &lower {not: {pattern: '[A-Z]'}}, networkResourceTenantID: *lower}
          - properties: {tenantId: &upper {not: {pattern: '[a-z]'}}, networkResourceTenantID: *upper}
      equal: [networkResourceTenantID, tenantId]
      at: [networkResourceTenantID]
      error: *no-auxiliary
      help: *auxiliary-help
    # pkg/azclient/armauth, NewKeyVaultCredential
    - when: *identity-with-network-tenant
      needs: {properties: {auxiliaryTokenProvider: {required: [subscriptionID, resourceGroup, vaultName, secretName]}}}
      at: [auxiliaryTokenProvider]
      warning: needs `subscriptionID`, `resourceGroup`, `vaultName` and `secretName` to find its token
      help: add those that are missing
    # pkg/provider/azure.go, InitializeCloudFromConfig, after NewAuthProvider
    - when: *login-demanded
      needs: *login
      at: [cloudConfigType]
      error: allows only this file, which has no login and does not turn on `useInstanceMetadata`
      help: add a login, such as `useManagedIdentityExtension` or `aadClientSecret`, or set `useInstanceMetadata`
    - when: {allOf: [*whole-file], required: [userAssignedIdentityID], not: *login-demanded}
      needs: *login
      at: [userAssignedIdentityID]
      warning: counts only with `useManagedIdentityExtension`, so the file has no login
      help: set `useManagedIdentityExtension` to `true`
    # pkg/azclient/cloud.go, GetAzureCloudConfigAndEnvConfig
    - needs: {properties: {resourceManagerEndpoint: {pattern: '(?i)^https?://'}}}
      at: [resourceManagerEndpoint]
      error: is not a URL with a scheme
      help: start it with `https://`
    - when: {not: {required: [resourceManagerEndpoint]}}
      needs: {properties: {cloud: {pattern: '(?i)^\s*Azure((Public|China|USGovernment|Stack)?Cloud|USGovernment)\s*$'}}}
      at: [cloud]
      warning: is not a known cloud, and is taken for the public one
      help: write `AzurePublicCloud`, `AzureChinaCloud`, `AzureUSGovernmentCloud` or `AzureStackCloud`
    # Calls to Azure name these three. pkg/azclient/configloader/load.go, Load, may take them from a Secret.
    - when: *whole-file
      needs: {required: [subscriptionId]}
      warning: has no `subscriptionId`, so calls to Azure fail
      help: add the id of the cluster's subscription
    - when: *whole-file
      needs: {required: [resourceGroup]}
      warning: has no `resourceGroup`, so nodes and load balancers are not found
      help: add the resource group of the nodes
    - when: *whole-file
      needs: {required: [location]}
      warning: has no `location`, so load balancers and addresses cannot be made
      help: add the cluster's region, such as `westeurope`
    # pkg/provider/config/azure.go, HasExtendedLocation
    - needs: {dependentRequired: {extendedLocationName: [extendedLocationType]}}
      at: [extendedLocationName]
      warning: is skipped without `extendedLocationType`
      help: set `extendedLocationType` to `EdgeZone`
    # pkg/provider/azure_utils.go, parseTags
    - needs: {properties: {tags: {pattern: '^\s*([^,=\s][^,=]*=[^,=]*)?(,\s*([^,=\s][^,=]*=[^,=]*)?)*$'}}}
      at: [tags]
      warning: has an item that is not one name, an equals sign and a value, and that item is dropped
      help: write `a=b,c=d`, or use `tagsMap` for tags that hold commas or equals signs
    # pkg/provider/azure_loadbalancer.go, isBackendPoolPreConfigured
    - needs: {properties: {preConfiguredBackendPoolLoadBalancerTypes: {enum: [internal, external, all]}}}
      at: [preConfiguredBackendPoolLoadBalancerTypes]
      warning: is not a known type, so the controller manages all backend pools
      help: write `internal`, `external` or `all`, in lower case
