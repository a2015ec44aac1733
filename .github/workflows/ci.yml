name: ci
on:
  push:
    branches: [main]
  pull_request:
permissions:
  contents: read
jobs:
  ci:
    runs-on: ubuntu-latest
    container: rust:1.95
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
      - run: rustup component add clippy rustfmt
      - run: .ci/run
      - uses: actions/upload-artifact@v6
        if: always()
        with:
          name: screenshots
          path: target/screenshots
