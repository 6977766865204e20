# Validates each pull request and posts its plan. Set this pipeline with four variables: `repository` as OWNER/NAME,
# `github_token`, `jobsmith_url`, the archive of a jobsmith release for x86_64-unknown-linux-musl, and `jobsmith_sha256`.
resource_types:
- name: pull-request
  type: registry-image
  source: {repository: teliaoss/github-pr-resource}

resources:
- name: pull-request
  type: pull-request
  source: {repository: ((repository)), access_token: ((github_token))}

jobs:
- name: review
  plan:
  - get: pull-request
    trigger: true
    version: every
    params: {submodules: true}
  - task: review
    config:
      platform: linux
      image_resource: {type: registry-image, source: {repository: ruby, tag: "3.4"}}
      inputs: [{name: pull-request}]
      outputs: [{name: plan}]
      caches: [{path: cache}]
      params: {JOBSMITH_URL: ((jobsmith_url)), JOBSMITH_SHA256: ((jobsmith_sha256))}
      run:
        path: bash
        args:
        - -ec
        - |
          curl --fail --silent --show-error --location --output archive "$JOBSMITH_URL"
          echo "$JOBSMITH_SHA256  archive" | sha256sum --check --quiet
          mkdir bin
          tar -xzf archive -C bin --strip-components 1
          export PATH="$PWD/bin:$PATH" JOBSMITH_CACHE_DIR="$PWD/cache"
          cd pull-request
          # The plan is written even if the pull request has errors.
          status=0
          jobsmith validate --fetch --strict || status=$?
          jobsmith diff --base "$(cat .git/resource/base_sha)" --fetch --format markdown > ../plan/plan.md || status=$?
          exit "$status"
    ensure:
      put: pull-request
      params: {path: pull-request, comment_file: plan/plan.md, delete_previous_comments: true}
