# Validates each pull request and posts its plan. Copy it to .github/workflows/, and set two variables of the repository:
# JOBSMITH_URL, the archive of a jobsmith release for x86_64-unknown-linux-musl, and JOBSMITH_SHA256, its digest.
name: review
on: pull_request
permissions: {}

jobs:
  # This job runs the templates that the pull request names, so it may only read.
  review:
    runs-on: ubuntu-latest
    permissions: {contents: read}
    steps:
    - uses: actions/checkout@v4
      with: {fetch-depth: 0, submodules: recursive, persist-credentials: false}
    - uses: actions/cache@v4
      with:
        path: ~/.cache/jobsmith
        key: jobsmith-${{ hashFiles('**/*.yml') }}
        restore-keys: jobsmith-
    - name: Install jobsmith
      env:
        JOBSMITH_URL: ${{ vars.JOBSMITH_URL }}
        JOBSMITH_SHA256: ${{ vars.JOBSMITH_SHA256 }}
      run: |
        mkdir "$RUNNER_TEMP/jobsmith" && cd "$RUNNER_TEMP/jobsmith"
        curl --fail --silent --show-error --location --output archive "$JOBSMITH_URL"
        echo "$JOBSMITH_SHA256  archive" | sha256sum --check --quiet
        tar -xzf archive --strip-components 1
        pwd >> "$GITHUB_PATH"
    - name: Validate
      run: jobsmith validate --fetch --strict --format github
    - name: Plan
      if: ${{ !cancelled() }}
      # The checkout is the pull request merged into its target branch, which is the first parent.
      shell: bash
      run: jobsmith diff --base HEAD^1 --fetch --format markdown | tee "$RUNNER_TEMP/plan.md" >> "$GITHUB_STEP_SUMMARY"
    - uses: actions/upload-artifact@v4
      if: ${{ !cancelled() }}
      with: {name: plan, path: "${{ runner.temp }}/plan.md"}

  # A pull request from a fork gets no token that can write. Its plan is in the summary of the run.
  comment:
    needs: review
    if: ${{ !cancelled() && github.event.pull_request.head.repo.full_name == github.repository }}
    runs-on: ubuntu-latest
    permissions: {pull-requests: write}
    steps:
    - uses: actions/download-artifact@v4
      with: {name: plan}
    - name: Post the plan
      env:
        GH_TOKEN: ${{ github.token }}
        PULL_REQUEST: ${{ github.event.pull_request.html_url }}
      run: |
        test -s plan.md || echo 'There is no plan, since the inputs could not be read.' > plan.md
        gh pr comment "$PULL_REQUEST" --body-file plan.md --edit-last --create-if-none
