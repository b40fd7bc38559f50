name: CI

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install 1.95 --profile minimal --component rustfmt,clippy && rustup default 1.95
      - uses: Swatinem/rust-cache@v2
      - if: runner.os == 'Linux'
        run: .ci/run
      # These runners have Metal and WARP. The tests that need bgolly or Xvfb are built for Linux alone.
      - if: runner.os != 'Linux'
        run: cargo test --locked --workspace
      - if: github.ref_type == 'tag'
        run: |
          if [ "$RUNNER_OS" = Windows ]; then features=static-dxc; fi
          cargo build --locked --release --features "${features-}"
          name=teralife-$GITHUB_REF_NAME-$RUNNER_OS-$RUNNER_ARCH
          mkdir "$name"
          cp -r "target/release/teralife$([ "$RUNNER_OS" != Windows ] || echo .exe)" \
            README.md LICENSE-* docs packaging scripts "$name"
          [ "$RUNNER_OS" != Windows ] || cp target/release/teralife-window.exe "$name"
          tar czf "$name.tar.gz" "$name"
      - if: github.ref_type == 'tag'
        uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.os }}
          path: teralife-*.tar.gz

  wheels:
    if: github.ref_type == 'tag'
    strategy:
      matrix:
        include:
          - { os: ubuntu-latest, target: x86_64, args: --sdist }
          - { os: macos-latest, target: universal2-apple-darwin }
          - { os: windows-latest, target: x64 }
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - uses: PyO3/maturin-action@v1
        with:
          rust-toolchain: "1.95"
          target: ${{ matrix.target }}
          manylinux: "2_28"
          args: --release --out dist ${{ matrix.args }}
      - shell: bash
        run: pip install dist/*.whl && python -c "import teralife; assert teralife.Board.named('glider').identify().period == 4"
      - uses: actions/upload-artifact@v4
        with:
          name: wheel-${{ matrix.os }}
          path: dist/*

  release:
    if: github.ref_type == 'tag'
    needs: [test, wheels]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" teralife-*.tar.gz teralife-*.whl --repo "$GITHUB_REPOSITORY" --generate-notes
        env:
          GH_TOKEN: ${{ github.token }}
