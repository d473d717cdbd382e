name: Release

# A tag makes a draft release. A run by hand only builds and tries the wheel.
on:
  push:
    tags: ["v[0-9]*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  wheel:
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false

      - name: Install Rust
        run: rustup toolchain install 1.95 --profile minimal && rustup default 1.95

      - name: Check that the tag is the version
        if: github.ref_type == 'tag'
        run: |
          version=$(cargo pkgid --locked --package updraft | sed 's/.*[#@]//')
          if [[ $GITHUB_REF_NAME != "v$version" ]]; then
            echo "The tag is $GITHUB_REF_NAME, and Cargo.toml has version $version" >&2
            exit 1
          fi

      - name: Build the wheel
        run: packaging/wheel

      - name: Optimize a C project with it, in a root without Rust
        run: sudo packaging/python/try-in-root target/wheel/dist/*.whl "$RUNNER_TEMP/root"

      - uses: actions/upload-artifact@v4
        with:
          name: wheel
          path: target/wheel/dist/*.whl
          if-no-files-found: error

  draft:
    if: github.event_name == 'push'
    needs: wheel
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          name: wheel

      - name: Draft a release with the wheel
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          sha256sum -- *.whl >SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --draft --verify-tag --generate-notes -- *.whl SHA256SUMS

  # PyPI must list this workflow and its environment as a trusted publisher, so no token is stored.
  pypi:
    if: vars.PUBLISH_TO_PYPI == 'true'
    needs: draft
    runs-on: ubuntu-24.04
    environment: pypi
    permissions:
      id-token: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          name: wheel
          path: dist

      - uses: pypa/gh-action-pypi-publish@release/v1
