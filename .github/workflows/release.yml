name: release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  build:
    strategy:
      matrix:
        include:
          - { os: ubuntu-24.04, target: x86_64-unknown-linux-musl }
          - { os: ubuntu-24.04-arm, target: aarch64-unknown-linux-musl }
          - { os: macos-15, target: x86_64-apple-darwin }
          - { os: macos-15, target: aarch64-apple-darwin }
    runs-on: ${{ matrix.os }}
    env:
      TARGET: ${{ matrix.target }}
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - name: Install musl's C compiler, which ring needs
        if: runner.os == 'Linux'
        run: |
          sudo apt-get update
          sudo apt-get install --yes --no-install-recommends musl-tools
          echo "CC_${TARGET//-/_}=musl-gcc" >> "$GITHUB_ENV"
      - name: Build
        run: |
          rustup update stable
          rustup target add "$TARGET"
          cargo build --release --locked --target "$TARGET"
      - name: Try the binary, and pack it
        run: |
          name="jobsmith-$GITHUB_REF_NAME-$TARGET"
          mkdir -p "$name/completions" dist
          cp "target/$TARGET/release/jobsmith" README.md LICENSE "$name"
          test "$("$name/jobsmith" --version)" = "jobsmith ${GITHUB_REF_NAME#v}"
          CI=true "$name/jobsmith" test --coverage
          "$name/jobsmith" man > "$name/jobsmith.1"
          for shell in bash zsh fish; do "$name/jobsmith" completions "$shell" > "$name/completions/jobsmith.$shell"; done
          tar -czf "dist/$name.tar.gz" "$name"
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.target }}
          path: dist

  publish:
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - name: Publish
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          sha256sum ./*.tar.gz > SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --generate-notes ./*.tar.gz SHA256SUMS
