name: Release
on:
  push:
    tags: ["v*"]
permissions:
  contents: read
defaults:
  run:
    shell: bash
jobs:
  test:
    uses: ./.github/workflows/test.yml

  slow:
    uses: ./.github/workflows/slow.yml

  build:
    strategy:
      matrix:
        os: [ubuntu-24.04, ubuntu-24.04-arm, macos-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - run: rustup update stable && rustup default stable
      - name: The tag must be the version in Cargo.toml
        run: grep -Fx "version = \"${GITHUB_REF_NAME#v}\"" Cargo.toml
      - if: runner.os == 'Linux'
        uses: mamba-org/setup-micromamba@v2
      - if: runner.os == 'Linux'
        run: sudo apt-get update && sudo apt-get install --yes rpm
      - run: packaging/build
      - if: matrix.os == 'ubuntu-24.04'
        run: sudo apt-get install --yes gcc-mingw-w64-x86-64-win32 zip && packaging/windows-zip
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.os }}
          path: dist/cldoctor[-_]*
          if-no-files-found: error

  draft:
    needs: [test, slow, build]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          path: dist
          merge-multiple: true
      - run: packaging/installers "$GITHUB_SERVER_URL/$GITHUB_REPOSITORY/releases/download/$GITHUB_REF_NAME" dist >notes.md
      - run: gh release create "$GITHUB_REF_NAME" --draft --verify-tag --notes-file notes.md --generate-notes dist/*
        env:
          GH_REPO: ${{ github.repository }}
          GH_TOKEN: ${{ github.token }}
