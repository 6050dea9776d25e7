name: Test and release

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

defaults:
  run:
    shell: bash

env:
  CARGO_INCREMENTAL: "0"
  RUSTUP_TOOLCHAIN: "1.95"

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      - run: cargo test --workspace --locked --no-fail-fast

  programs:
    if: github.ref_type == 'tag'
    needs: test
    strategy:
      matrix:
        os: [ubuntu-latest, windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      - run: cargo build --release --locked -p fsm-cli -p fsm-inspector -p fsm-editor
      - name: Pack
        run: |
          name="fsm-$GITHUB_REF_NAME-$RUNNER_OS-$RUNNER_ARCH"
          suffix=""
          if [[ $RUNNER_OS == Windows ]]; then suffix=.exe; fi
          mkdir "$name"
          cp LICENSE-* target/release/{fsm,fsm-inspector,fsm-editor}"$suffix" "$name"
          tar -czf "$name.tar.gz" "$name"
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.os }}
          path: "*.tar.gz"

  extension:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - run: npm install --ignore-scripts && npm run check && npm test && npm run package
        working-directory: editors/vscode
      - uses: actions/upload-artifact@v4
        with:
          name: vscode
          path: editors/vscode/*.vsix

  site:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --target wasm32-unknown-unknown
      - run: cargo site --no-serve && cargo build --locked -p fsm-cli
      - run: npm install --ignore-scripts && npm run check && CHROMIUM=$(command -v google-chrome) npm test
        working-directory: site
      - run: tar -czf fsm-site.tar.gz -C site/dist .
      - uses: actions/upload-artifact@v4
        with:
          name: site
          path: fsm-site.tar.gz

  release:
    needs: [programs, site, extension]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" --draft --repo "$GITHUB_REPOSITORY" --title "$GITHUB_REF_NAME" --notes "See CHANGELOG.md." ./*
        env:
          GH_TOKEN: ${{ github.token }}
