//! The sections and keys that each cloud's readers know, from the `gcfg` tags in their source.
//!
//! A table joins the provider that was built into Kubernetes, the controller manager and the CSI
//! driver, and keeps the keys that they have dropped since. gcfg ignores letter case in names.

use Kind::{Boolean, Count, Duration, Integer, List, Text};
use Subsections::{Dropped, Read};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Text,
    /// Text that is collected from each line with the key.
    List,
    Boolean,
    Integer,
    /// An integer without a sign.
    Count,
    Duration,
}

/// What becomes of `[Section "name"]`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Subsections {
    Read,
    Dropped,
}

pub struct Section {
    pub name: &'static str,
    pub subsections: Subsections,
    /// The keys of each kind, with blanks between them.
    keys: &'static [(Kind, &'static str)],
}

impl Section {
    pub fn keys(&self) -> impl Iterator<Item = &'static str> {
        self.keys.iter().flat_map(|(_, keys)| keys.split(' '))
    }

    pub fn kind_of(&self, key: &str) -> Option<Kind> {
        for (kind, keys) in self.keys {
            if keys.split(' ').any(|known| known.eq_ignore_ascii_case(key)) {
                return Some(*kind);
            }
        }
        None
    }
}

/// None for a `type` that reads no ini file, or whose reader is not known.
pub fn sections_of(cloud: &str) -> Option<&'static [Section]> {
    match cloud {
        "aws" => Some(AWS),
        "gce" => Some(GCE),
        "openstack" => Some(OPENSTACK),
        "vsphere" => Some(VSPHERE),
        _ => None,
    }
}

const fn section(
    name: &'static str,
    subsections: Subsections,
    keys: &'static [(Kind, &'static str)],
) -> Section {
    Section {
        name,
        subsections,
        keys,
    }
}

#[rustfmt::skip]
const AWS: &[Section] = &[
    section("Global", Dropped, &[
        (Text, "Zone Region VPC SubnetID RouteTableID RoleARN SourceARN KubernetesClusterTag \
                KubernetesClusterID ElbSecurityGroup NLBSecurityGroupMode \
                ClusterServiceLoadBalancerHealthProbeMode SupportedTopologyInstanceTypePattern \
                ClusterServiceSharedLoadBalancerHealthProbePath"),
        (List, "NodeIPFamilies"),
        (Boolean, "DisableSecurityGroupIngress DisableStrictZoneCheck"),
        (Integer, "ClusterServiceSharedLoadBalancerHealthProbePort"),
    ]),
    section("ServiceOverride", Read, &[
        (Text, "Service Region URL SigningRegion SigningMethod SigningName"),
    ]),
];

#[rustfmt::skip]
const GCE: &[Section] = &[
    section("Global", Dropped, &[
        (Text, "token-url token-body project-id network-project-id network-name subnetwork-name \
                stack-type secondary-range-name node-instance-prefix api-endpoint \
                container-api-endpoint local-zone zone"),
        (List, "node-tags alpha-features"),
        (Boolean, "multizone regional"),
    ]),
];

#[rustfmt::skip]
const OPENSTACK: &[Section] = &[
    // The Cinder driver takes a subsection for each cloud.
    section("Global", Read, &[
        (Text, "auth-url user-id username password token tenant-id tenant-name trust-id \
                trustee-id trustee-password domain-id domain-name tenant-domain-id \
                tenant-domain-name user-domain-id user-domain-name region os-endpoint-type \
                ca-file CAFileContents cert-file key-file tls-insecure clouds-file cloud \
                application-credential-id application-credential-name \
                application-credential-secret secret-name secret-namespace kubeconfig-path"),
        (Boolean, "use-clouds"),
    ]),
    section("LoadBalancer", Dropped, &[
        (Text, "lb-version lb-method lb-provider subnet-id member-subnet-id network-id \
                floating-network-id floating-subnet-id floating-subnet floating-subnet-tags \
                node-selector node-security-group flavor-id availability-zone \
                ingress-hostname-suffix container-store default-tls-container-ref"),
        (List, "NodeSecurityGroupIDs"),
        (Boolean, "enabled use-octavia create-monitor manage-security-groups internal-lb \
                   cascade-delete enable-ingress-hostname provider-requires-serial-api-calls"),
        (Integer, "max-shared-lb"),
        (Count, "monitor-max-retries monitor-max-retries-down"),
        (Duration, "monitor-delay monitor-timeout"),
    ]),
    section("LoadBalancerClass", Read, &[
        (Text, "floating-network-id floating-subnet-id floating-subnet floating-subnet-tags \
                network-id subnet-id member-subnet-id"),
    ]),
    section("BlockStorage", Dropped, &[
        (Text, "bs-version"),
        (Boolean, "trust-device-path ignore-volume-az ignore-volume-microversion \
                   rescan-on-resize"),
        (Integer, "node-volume-attach-limit"),
    ]),
    section("Networking", Dropped, &[
        (Text, "address-sort-order"),
        (List, "public-network-name internal-network-name"),
        (Boolean, "ipv6-support-disabled"),
    ]),
    section("Metadata", Dropped, &[
        (Text, "search-order dhcp-domain"),
        (Duration, "request-timeout"),
    ]),
    section("Route", Dropped, &[(Text, "router-id")]),
    // The Barbican plugin shares the file.
    section("KeyManager", Dropped, &[(Text, "key-id")]),
];

const NSXT_CLASS: &str = "ip-pool-name ip-pool-id tcp-app-profile-name tcp-app-profile-path \
                          udp-app-profile-name udp-app-profile-path";

#[rustfmt::skip]
const VSPHERE: &[Section] = &[
    section("Global", Dropped, &[
        (Text, "user password server port datacenter datacenters datastore working-dir vm-uuid \
                vm-name ca-file thumbprint secret-name secret-namespace secrets-directory \
                service-account api-binding ip-family cluster-id supervisor-id \
                cluster-distribution VCenterIP"),
        (Boolean, "insecure-flag api-disable"),
        (Integer, "query-limit list-volume-threshold vc-client-timeout \
                   csi-auth-check-intervalinmin csi-fetch-preferred-datastores-intervalinmin \
                   cnsregistervolumes-cleanup-intervalinmin \
                   cnspvcprotection-cleanup-intervalinmin \
                   cnsvolumeoperationrequest-cleanup-intervalinmin \
                   volumemigration-cr-cleanup-intervalinmin"),
        (Count, "soap-roundtrip-count"),
    ]),
    section("VirtualCenter", Read, &[
        (Text, "user password server port datacenters ca-file thumbprint secret-name \
                secret-namespace ip-family migration-datastore-url targetvSANFileShareClusters \
                targetvSANFileShareDatastoreURLs vc-session-manager-url \
                vc-session-manager-token TenantRef SecretRef"),
        (List, "IPFamilyPriority"),
        (Boolean, "insecure-flag FileVolumeActivated"),
        (Count, "soap-roundtrip-count"),
    ]),
    section("Workspace", Dropped, &[
        (Text, "server datacenter folder default-datastore resourcepool-path"),
    ]),
    section("Disk", Dropped, &[(Text, "scsicontrollertype")]),
    section("Network", Dropped, &[(Text, "public-network")]),
    section("Labels", Dropped, &[(Text, "zone region topology-categories")]),
    section("Nodes", Dropped, &[
        (Text, "internal-network-subnet-cidr external-network-subnet-cidr \
                internal-vm-network-name external-vm-network-name \
                exclude-internal-network-subnet-cidr exclude-external-network-subnet-cidr"),
    ]),
    section("NSXT", Dropped, &[
        (Text, "user password host secret-name secret-namespace vmc-access-token vmc-auth-host \
                client-auth-cert-file client-auth-key-file ca-file"),
        (Boolean, "insecure-flag remote-auth"),
    ]),
    section("LoadBalancer", Dropped, &[
        (Text, "size lb-service-id tier1-gateway-path tags"),
        (Text, NSXT_CLASS),
        (Boolean, "snat-disabled"),
    ]),
    section("LoadBalancerClass", Read, &[(Text, NSXT_CLASS)]),
    section("Route", Dropped, &[(Text, "router-path")]),
    section("NetPermissions", Read, &[(Text, "ips permissions"), (Boolean, "rootsquash")]),
    section("TopologyCategory", Read, &[(Text, "label")]),
    section("Snapshot", Dropped, &[
        (Integer, "global-max-snapshots-per-block-volume \
                   granular-max-snapshots-per-block-volume-vsan \
                   granular-max-snapshots-per-block-volume-vvol"),
    ]),
    section("GC", Dropped, &[
        (Text, "endpoint port tanzukubernetescluster-uid tanzukubernetescluster-name \
                cluster-distribution cluster-api-version cluster-kind"),
        (Boolean, "topology-enabled"),
    ]),
];
