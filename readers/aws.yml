title: the AWS cloud controller manager
source: {repository: kubernetes/cloud-provider-aws, commit: 63ec440c, date: 2026-07-07}
unknown_keys: skipped
ini:
  # pkg/providers/v1/config/config.go, CloudConfig. Some keys also went into late patches of releases before `since`.
  properties:
    Global:
      properties:
        Zone: {type: string, description: "An availability zone. The region is cut from it, and wins over Region"}
        Region: {type: string, since: "1.27", description: "The region, in place of the one in the instance's metadata"}
        VPC: {type: string, mistaken_as: [VPCID, vpc-id],
          description: "The nodes' VPC. It counts only beside a cluster id, and SubnetID or RoleARN"}
        SubnetID: {type: string, description: "With VPC, the subnet for load balancers if none has the cluster's tag"}
        RouteTableID: {type: string, description: "The table for pod routes, in place of the tagged one"}
        RoleARN: {type: string, description: An IAM role to assume for calls to AWS}
        SourceARN: {type: string, since: "1.29", description: The source that is named to STS when RoleARN is assumed}
        KubernetesClusterTag: {type: string, description: "The cluster's id, for the older tag KubernetesCluster"}
        KubernetesClusterID: {type: string, mistaken_as: [ClusterID, ClusterName, KubernetesClusterName],
          description: "The id in the tags of the cluster's resources. Without it, the instance's tags tell"}
        DisableSecurityGroupIngress: {type: boolean,
          description: Add no rules for load balancers to the nodes' security groups}
        ElbSecurityGroup: {type: string, description: One security group for all classic load balancers to share}
        NodeIPFamilies: {items: {type: string}, since: "1.22",
          description: "ipv4 or ipv6, one to a line, in the order of a node's addresses. The default is ipv4"}
        ClusterServiceLoadBalancerHealthProbeMode: {type: string, since: "1.33",
          description: "ServiceNodePort (the default) probes each service's port, and Shared probes kube-proxy"}
        ClusterServiceSharedLoadBalancerHealthProbePort: {type: integer, format: int32, since: "1.33",
          description: The port of the shared probe. The default is 10256}
        ClusterServiceSharedLoadBalancerHealthProbePath: {type: string, since: "1.33",
          description: The path of the shared probe. The default is /healthz}
        SupportedTopologyInstanceTypePattern: {type: string, since: "1.33",
          description: A regular expression for the instance types whose nodes wait for topology labels}
        NLBSecurityGroupMode: {type: string, since: "1.35",
          description: Managed gives each new network load balancer a security group of its own}
        DisableStrictZoneCheck: {type: boolean, removed: "1.27", description: Took a region that the SDK did not know,
          help: "remove it: the region is no longer held against a list"}
    ServiceOverride:
      additionalProperties:
        properties:
          Service: {type: string, description: "The SDK's id of the service, such as EC2 or Elastic Load Balancing v2"}
          Region: {type: string, description: The region in which the override applies}
          URL: {type: string, mistaken_as: [Endpoint], description: The endpoint to call}
          SigningRegion: {type: string, description: The region in the signature of a request}
          SigningMethod: {type: string, description: "Has no effect: requests are signed with SigV4"}
          SigningName: {type: string, description: The service's name in the signature of a request}
  checks:
    # pkg/providers/v1/aws.go, getRegionFromMetadata and azToRegion
    - in: /Global
      needs: {properties: {Zone: {pattern: '^([a-zA-Z]+-)+[0-9]'}}}
      at: [Zone]
      error: does not start with the name of a region
      help: write an availability zone such as `us-west-2a`, or remove the key
    # pkg/services/aws_sts.go, NewStsClient
    - in: /Global
      needs: {properties: {RoleARN: {pattern: '^arn:([^:]*:){4}'}}}
      at: [RoleARN]
      error: is not an ARN
      help: write it as `arn:aws:iam::ACCOUNT:role/NAME`
    # pkg/providers/v1/tags.go, awsTagging.init
    - in: /Global
      equal: [KubernetesClusterTag, KubernetesClusterID]
      at: [KubernetesClusterTag]
      error: differs from `KubernetesClusterID`
      help: give both the same value, or keep only one
    # pkg/providers/v1/topology.go, NewInstanceTopologyManager
    - in: /Global
      needs: {properties: {SupportedTopologyInstanceTypePattern: {format: regex}}}
      at: [SupportedTopologyInstanceTypePattern]
      error: is not a regular expression
      help: write it in Go's syntax, which has no look-around and no back-references
    # pkg/providers/v1/config/config.go, IsNLBSecurityGroupModeManaged
    - in: /Global
      needs: {properties: {NLBSecurityGroupMode: {const: Managed}}}
      at: [NLBSecurityGroupMode]
      warning: is not a known mode, so network load balancers fail
      help: write `Managed`, with its capital, or remove the key
    # pkg/providers/v1/aws.go, buildNLBHealthCheckConfiguration
    - in: /Global
      needs: {properties: {ClusterServiceLoadBalancerHealthProbeMode: {enum: [Shared, ServiceNodePort]}}}
      at: [ClusterServiceLoadBalancerHealthProbeMode]
      warning: is not a known mode, so network load balancers fail
      help: write `Shared` or `ServiceNodePort`, with these capitals
    - in: /Global
      when:
        required: [ClusterServiceLoadBalancerHealthProbeMode]
        properties: {ClusterServiceLoadBalancerHealthProbeMode: {const: Shared}}
      needs: {properties: {ClusterServiceSharedLoadBalancerHealthProbePort: {minimum: 0, maximum: 65535}}}
      at: [ClusterServiceSharedLoadBalancerHealthProbePort]
      warning: is not a port, so health checks cannot be set up
      help: write a number from 1 to 65535, or remove the key to use 10256
    # pkg/providers/v1/aws.go, getInstanceNodeAddress
    - in: /Global
      needs: {properties: {NodeIPFamilies: {items: {enum: [ipv4, ipv6]}}}}
      at: [NodeIPFamilies]
      warning: has an item that is no IP family, and nodes get no address for it
      help: write `ipv4` or `ipv6` in lower case, and repeat the key on a new line for the second family
    # pkg/providers/v1/config/config.go, ValidateOverrides, which trims each value
    - in: /ServiceOverride/*
      needs: {required: [Service], properties: {Service: {pattern: '\S'}}}
      error: has no `Service`
      help: &whole an override needs `Service`, `Region`, `URL` and `SigningRegion`
    - in: /ServiceOverride/*
      needs: {required: [Region], properties: {Region: {pattern: '\S'}}}
      error: has no `Region`
      help: *whole
    - in: /ServiceOverride/*
      needs: {required: [URL], properties: {URL: {pattern: '\S'}}}
      error: has no `URL`
      help: *whole
    - in: /ServiceOverride/*
      needs: {required: [SigningRegion], properties: {SigningRegion: {pattern: '\S'}}}
      error: has no `SigningRegion`
      help: add it; as a rule it is the same as `Region`
    # The reader tells `ec2` from `EC2`, and `unique` does not. A file for old and new releases may have both.
    - in: /ServiceOverride
      when:
        anyOf:
          - additionalProperties: {properties: {Service: {not: {enum: [ec2, kms]}}}}
          - additionalProperties: {properties: {Service: {not: {enum: [EC2, KMS]}}}}
      unique: [Service, Region]
      error: repeats the `Service` and `Region` of another override
      help: keep one override for each service and region
    # pkg/providers/v1/config/config.go, each ResolveEndpoint and GetIMDSEndpointOpts
    - in: /ServiceOverride/*
      needs: {properties: {Service: &used {pattern: '^\s*(EC2|Elastic Load Balancing( v2)?|KMS|ec2imds)?\s*$'}}}
      at: [Service]
      warning: is not the exact id of a service that can be overridden, so the override is skipped since 1.34
      help: write `EC2`, `Elastic Load Balancing`, `Elastic Load Balancing v2`, `KMS` or `ec2imds`
    - in: /ServiceOverride/*
      when: {properties: {Service: *used}}
      needs: {properties: {URL: {pattern: '(?i)^(https?://|\s*$)'}}}
      at: [URL]
      warning: has no scheme, so calls to the service fail
      help: start it with `https://`
