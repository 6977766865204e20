//! The table of rules. Each has an entry in `docs/rules.md`, which a test runs.

use super::Severity;

const REFERENCE: &str = include_str!("../../docs/rules.md");

macro_rules! rules {
    ($($rule:ident $name:literal $severity:ident $summary:literal)*) => {
        /// What a finding is about. Names are stable: users' scripts and ignore lists hold them.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub enum Rule { $($rule),* }

        impl Rule {
            pub const ALL: &[Self] = &[$(Self::$rule),*];

            pub fn name(self) -> &'static str {
                match self { $(Self::$rule => $name),* }
            }

            pub fn severity(self) -> Severity {
                match self { $(Self::$rule => Severity::$severity),* }
            }

            pub fn summary(self) -> &'static str {
                match self { $(Self::$rule => $summary),* }
            }
        }
    };
}

rules! {
    YamlSyntax "yaml-syntax" Error
        "A file is not YAML that BOSH can read"
    LimitExceeded "limit-exceeded" Error
        "An input is past one of jobsmith's limits"
    FileInvalid "file-invalid" Error
        "A project, case, vars or instances file has the wrong form"
    OpsInvalid "ops-invalid" Error
        "An ops file entry is malformed"
    OpsFailed "ops-failed" Error
        "An operation does not fit the manifest"
    VariableInvalid "variable-invalid" Error
        "A variable cannot be filled in or generated"
    VariableMissing "variable-missing" Error
        "A variable that is needed has no value"
    CaOrder "ca-order" Error
        "A certificate is declared before its CA"
    MissingKey "missing-key" Error
        "A required manifest key is absent"
    WrongType "wrong-type" Error
        "A manifest value has the wrong type"
    InvalidValue "invalid-value" Error
        "A manifest value is not one that BOSH accepts"
    RefusedKey "refused-key" Error
        "The Director refuses this key here"
    ConflictingKeys "conflicting-keys" Error
        "Two settings exclude each other"
    DuplicateName "duplicate-name" Error
        "A name that must be unique is used twice"
    UnknownReference "unknown-reference" Error
        "A release or stemcell is used but not listed"
    CloudConfigMismatch "cloud-config-mismatch" Error
        "The cloud config lacks something that the manifest uses"
    NetworkInvalid "network-invalid" Error
        "A network's subnets do not fit their ranges or each other"
    NetworkDefault "network-default" Error
        "A group's default networks are missing or ambiguous"
    StaticIp "static-ip" Error
        "A group's static IPs do not fit its instances or network"
    ReleaseInvalid "release-invalid" Error
        "A release, or a job in it, is malformed"
    ReleaseMissing "release-missing" Error
        "A release that is needed was not supplied"
    JobNotFound "job-not-found" Error
        "A release has no job of that name"
    PackageConflict "package-conflict" Error
        "Colocated jobs need different packages of one name"
    PropertyMissing "property-missing" Error
        "A required property is unset or empty"
    PropertyInvalid "property-invalid" Error
        "A property has a value that its job cannot use"
    LinkMissing "link-missing" Error
        "A link has no provider"
    LinkAmbiguous "link-ambiguous" Error
        "A link has several providers"
    LinkInvalid "link-invalid" Error
        "A link entry is malformed"
    TemplateFailed "template-failed" Error
        "A template raised an error"
    OutputInvalid "output-invalid" Error
        "A rendered JSON or YAML file does not parse"
    DuplicateIdentity "duplicate-identity" Error
        "Two instances would get one identity"
    IniMisread "ini-misread" Error
        "Kubernetes would read another value than the manifest gives"
    MonitInvalid "monit-invalid" Error
        "The services of a VM clash, or one cannot start"
    BpmInvalid "bpm-invalid" Error
        "bpm refuses a job's bpm.yml, or lacks the process that monit starts"
    DnsAliasInvalid "dns-alias-invalid" Error
        "bosh-dns refuses an alias file, or an alias leads nowhere"
    TemplateSyntax "template-syntax" Error
        "An ERB template is not valid Ruby"
    ProviderInvalid "provider-invalid" Error
        "The reader of a Kubernetes provider file refuses it"
    CpiInvalid "cpi-invalid" Error
        "The CPI refuses these cloud properties"
    CpiIgnored "cpi-ignored" Warning
        "A cloud property has no effect"
    NotUploaded "not-uploaded" Error
        "The Director lacks a release or a stemcell"
    LinkConsumed "link-consumed" Warning
        "A shared link goes while another deployment consumes it"
    DuplicateKey "duplicate-key" Warning
        "A key is given twice, and the first is dropped"
    IgnoredText "ignored-text" Warning
        "Text after the first YAML document is dropped"
    UnknownKey "unknown-key" Warning
        "BOSH ignores this key"
    NoInstanceGroups "no-instance-groups" Warning
        "Deploying this manifest would delete every VM"
    UnknownProperty "unknown-property" Warning
        "The job does not declare this property"
    RenamedProperty "renamed-property" Warning
        "The job now has another name for this property"
    DottedKey "dotted-key" Warning
        "A dot in a manifest key is not a path"
    HiddenProperty "hidden-property" Warning
        "A job's own properties hide an outer one"
    UnknownLink "unknown-link" Warning
        "The job does not declare this link"
    RetypedValue "retyped-value" Warning
        "A value does not arrive as it is written"
    StrayCharacters "stray-characters" Warning
        "A value has outer quotes, outer blanks, a final newline or a byte order mark"
    MisleadingProperty "misleading-property" Warning
        "Kubernetes takes a property otherwise than it seems to be meant"
    UnknownIniKey "unknown-ini-key" Warning
        "The reader does not know this section or key of a `cloud-provider` job"
    UnknownProviderKey "unknown-provider-key" Warning
        "The reader of a provider file skips this key or section"
    ProviderMisread "provider-misread" Warning
        "The reader of a provider file misreads this, or fails on it later"
    AbsentPath "absent-path" Warning
        "A path leads into a job or a package that is not on the VM"
    StoreWithoutDisk "store-without-disk" Warning
        "A job keeps data under /var/vcap/store, and its group has no persistent disk"
    UnescapedValue "unescaped-value" Warning
        "A value breaks out of its place in a shell script or a URL"
    PemDamaged "pem-damaged" Warning
        "A certificate or a key is glued to other text, cut short, or has lost its line breaks"
    CertificateUnfit "certificate-unfit" Warning
        "A certificate cannot do what its property is for"
    TextForBoolean "text-for-boolean" Warning
        "A template takes the text of a false value for true"
    MalformedValue "malformed-value" Warning
        "A value is not the port, address, CIDR block or URL that its property is for"
    PortConflict "port-conflict" Warning
        "Two jobs of one group listen on one port"
    UnreservedAddress "unreserved-address" Warning
        "A subnet offers addresses that AWS keeps for itself"
    UndeclaredRead "undeclared-read" Warning
        "A template reads a property or a link that its job's spec lacks"
    UnreadProperty "unread-property" Warning
        "No template reads this property, and no link carries it"
    UnusedVariable "unused-variable" Warning
        "A variable is given but never used"
    MisspeltVariable "misspelt-variable" Warning
        "A variable without a value is a near miss of a declared one"
    UndeclaredCa "undeclared-ca" Warning
        "A certificate's CA is neither declared nor given"
    CertificateExpired "certificate-expired" Warning
        "A certificate has expired"
    KeyMismatch "key-mismatch" Warning
        "A private key does not belong to its certificate"
    ReleaseMismatch "release-mismatch" Warning
        "A supplied release is not the one that the manifest names"
    FetchFailed "fetch-failed" Warning
        "A release could not be fetched, or not be kept in the cache"
    UnverifiedRelease "unverified-release" Note
        "A fetched release was not checked against a digest"
    ProviderFile "provider-file" Note
        "Names the reader for which a provider file was checked"
    Sketch "sketch" Note
        "The manifest renders but cannot be deployed"
    BuiltInOnly "built-in-only" Note
        "The manifest names kubo, but relies on what only jobsmith's jobs have"
    NotChecked "not-checked" Note
        "Something could not be checked with these inputs"
    AssumedValue "assumed-value" Note
        "A value that only a Director knows was assumed"
    RubyVersion "ruby-version" Note
        "This Ruby is older than the Director's"
    NoSandbox "no-sandbox" Note
        "This system cannot confine templates"
    StaleBaseline "stale-baseline" Note
        "An entry of the baseline no longer applies"
}

impl Rule {
    pub fn names() -> impl Iterator<Item = &'static str> {
        Self::ALL.iter().map(|rule| rule.name())
    }

    /// Whether the rule looks at rendered files or at the surveys of templates, so that a run with
    /// `--no-templates` may miss its findings.
    pub fn needs_templates(self) -> bool {
        matches!(
            self,
            Self::AbsentPath
                | Self::BpmInvalid
                | Self::DnsAliasInvalid
                | Self::IniMisread
                | Self::MonitInvalid
                | Self::OutputInvalid
                | Self::PemDamaged
                | Self::PortConflict
                | Self::StoreWithoutDisk
                | Self::TextForBoolean
                | Self::UnescapedValue
                | Self::UnreadProperty
        )
    }

    /// Its entry in the manual, as Markdown without the heading.
    pub fn reference(self) -> &'static str {
        let heading = format!("{}\n", self.name());
        let entry = REFERENCE
            .split("\n## ")
            .find_map(|entry| entry.strip_prefix(&heading));
        entry.unwrap_or(self.summary()).trim()
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|rule| rule.name() == name)
    }
}
