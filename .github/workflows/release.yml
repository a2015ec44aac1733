name: release
on:
  push:
    tags: ["v*"]
  # Builds and tests everything, and publishes nothing.
  workflow_dispatch:
permissions:
  contents: read
defaults:
  run:
    shell: bash
env:
  RUSTUP_TOOLCHAIN: "1.95"
jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        runner: [ubuntu-24.04, ubuntu-24.04-arm, macos-15-intel, macos-15, windows-2025, windows-11-arm]
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 60
    env:
      # The npm package is the same on every system, so one makes it.
      NO_NPM: ${{ matrix.runner != 'ubuntu-24.04' && '1' || '' }}
      CHROMIUM: /usr/bin/google-chrome
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --target wasm32-unknown-unknown
      - run: cargo test --workspace --locked
      - run: scripts/release.sh
        env:
          PUZZLEPIPE_REPOSITORY: ${{ github.repository }}
      - run: python -m pip install -r tests/shipping/requirements.txt && python -m unittest discover -s tests/shipping
      - uses: actions/upload-artifact@v6
        with:
          name: ${{ matrix.runner }}
          path: dist
  source:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - if: github.ref_type == 'tag'
        name: The tag names the version
        run: grep -Fx "version = \"${GITHUB_REF_NAME#v}\"" Cargo.toml
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --target wasm32-unknown-unknown
      - run: scripts/released-plugins.sh
      - run: python -m pip install -r tests/shipping/requirements.txt && python -m unittest discover -s tests/shipping -p from_source.py
      - name: Build the static site
        run: |
          name=puzzlepipe-${GITHUB_REF_NAME#v}-site.tar.gz
          scripts/build-web.sh target/site
          mkdir dist
          tar -czf "dist/${name//\//-}" -C target site
          cd dist
          sha256sum "${name//\//-}" > "${name//\//-}.sha256"
          echo "$GITHUB_SHA" > commit.txt
      - uses: actions/upload-artifact@v6
        with:
          name: site
          path: dist
  github:
    if: github.ref_type == 'tag'
    needs: [build, source]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v7
        with:
          path: dist
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" dist/* --repo "$GITHUB_REPOSITORY" --verify-tag --generate-notes
        env:
          GH_TOKEN: ${{ github.token }}
  pypi:
    needs: github
    runs-on: ubuntu-24.04
    environment: pypi
    permissions:
      id-token: write
    steps:
      - uses: actions/download-artifact@v7
        with:
          path: dist
          merge-multiple: true
      - run: find dist -type f ! -name '*.whl' -delete
      - uses: pypa/gh-action-pypi-publish@release/v1
        with:
          skip-existing: true
  npm:
    needs: github
    runs-on: ubuntu-24.04
    environment: npm
    permissions:
      id-token: write
    steps:
      - uses: actions/download-artifact@v7
        with:
          name: ubuntu-24.04
          path: dist
      - uses: actions/setup-node@v6
        with:
          node-version: 24
      # Trusted publishing needs npm 11.5.1.
      - run: npm install --global npm@11
      # Without `./`, npm takes the path for a repository on GitHub.
      - run: npm view "puzzlepipe@${GITHUB_REF_NAME#v}" version | grep -q . || npm publish --provenance ./dist/*.tgz
  crates:
    needs: github
    runs-on: ubuntu-24.04
    environment: crates
    # A first release waits ten minutes for each crate after the fifth.
    timeout-minutes: 240
    steps:
      - uses: actions/checkout@v5
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      - run: scripts/publish_crates.py "$GITHUB_SERVER_URL/$GITHUB_REPOSITORY"
        env:
          CARGO_REGISTRY_TOKEN: ${{ secrets.CARGO_REGISTRY_TOKEN }}
