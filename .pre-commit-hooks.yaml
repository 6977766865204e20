- id: jobsmith-validate
  name: jobsmith validate
  description: Validates the deployments of jobsmith.yml, or the manifest given in `args`.
  entry: jobsmith validate
  language: rust
  files: '\.(ya?ml|erb|j2|json)$|(^|/)(spec|monit)$'
  pass_filenames: false
