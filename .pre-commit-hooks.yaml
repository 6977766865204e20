- id: jobsmith-validate
  name: jobsmith validate
  description: Validates the deployments of jobsmith.yml, or the manifest given in `args`.
  entry: jobsmith validate
  language: rust
  files: '\.(ya?ml|erb|j2|json)$|(^|/)(spec|monit)$'
  pass_filenames: false
- id: jobsmith-release-lint
  name: jobsmith release lint
  description: Holds the specs of a release's jobs against their templates.
  entry: jobsmith release lint
  language: rust
  files: '(^|/)(jobs|packages)/'
  pass_filenames: false
- id: jobsmith-provider-files
  name: jobsmith validate (provider files)
  description: Checks Kubernetes provider files, such as cloud.conf, as their readers would.
  entry: jobsmith validate
  language: rust
  files: '(^|/)((cloud|cloud[-_]config|cloud[-_]provider|gce|openstack|(csi-)?vsphere|aws)\.(conf|ini)|azure\.json)$'
  require_serial: true
