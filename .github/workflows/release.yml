# Tests on each system, and builds the wheel and the VS Code packages. A version tag also puts them in a draft release.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        runner: [ubuntu-24.04, windows-2025, macos-15]
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - run: python -m pip install -e '.[test,plot]'
      # With CI set, a test fails for want of torch or Chromium. Those and the real editors are for .ci/run.
      - run: CI='' python -m pytest -m '' --ignore tests/vscode --ignore tests/editors

  wheel:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.x" # the newest, where a dependency is likeliest to lack a wheel
      - run: python -m pip install build && python -m build
      - name: Try the wheel
        run: |
          python -m pip install --only-binary=:all: dist/*.whl && merihari score client-vscode/media/sample.md
      - uses: actions/upload-artifact@v4
        with:
          name: wheel
          path: dist/
          if-no-files-found: error

  extension:
    strategy:
      fail-fast: false
      matrix:
        include:
          # A frozen program needs a C library at least as new as the one that it was built on. AlmaLinux 8 has
          # glibc 2.28, the oldest that numpy's and Sudachi's wheels run on.
          - { runner: ubuntu-24.04, target: linux-x64, container: "almalinux:8" }
          - { runner: ubuntu-24.04-arm, target: linux-arm64, container: "almalinux:8" }
          - { runner: windows-2025, target: win32-x64 }
          - { runner: macos-15, target: darwin-arm64 }
          - { runner: macos-15-intel, target: darwin-x64 }
    runs-on: ${{ matrix.runner }}
    container: ${{ matrix.container }}
    defaults:
      run:
        shell: bash
        working-directory: client-vscode
    env:
      PICTURES: ${{ github.server_url }}/${{ github.repository }}/raw/${{ github.sha }}/client-vscode
    steps:
      - uses: actions/checkout@v5
      - if: matrix.container
        run: dnf install -y binutils python3.11 && echo PYTHON=python3.11 >>"$GITHUB_ENV"
      - if: ${{ !matrix.container }}
        uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      - run: npm ci
      - run: npm run package:standalone -- --pictures-url "$PICTURES"
      - if: matrix.target == 'linux-x64'
        run: npm run package -- --pictures-url "$PICTURES"
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.target }}
          path: client-vscode/*.vsix
          if-no-files-found: error

  release:
    if: github.ref_type == 'tag'
    needs: [test, wheel, extension]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          path: files
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" files/* --draft --generate-notes --repo "$GITHUB_REPOSITORY"
        env:
          GH_TOKEN: ${{ github.token }}
