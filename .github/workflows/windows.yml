# Holds the loader model against real Windows. Checked by actionlint, but not yet run.
name: Real Windows

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  build:
    runs-on: ubuntu-latest
    container: debian:12
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v4
      - run: ./dev conformance
      - run: ./dev build windows && cp build/windows/dllwhy.exe dist/
      - uses: actions/upload-artifact@v4
        with:
          name: kit
          path: dist/

  conformance:
    needs: build
    strategy:
      fail-fast: false
      matrix:
        os: [windows-2022, windows-2025]
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: pwsh
    timeout-minutes: 20
    steps:
      - uses: actions/download-artifact@v4
        with:
          name: kit
      - run: Expand-Archive dllwhy-conformance.zip -DestinationPath .
      - name: The model agrees with the loader
        run: .\dllwhy-conformance\conformance.exe -v
      - name: Programs that work get no error
        if: ${{ !cancelled() }}
        run: .\dllwhy.exe check (Get-Command notepad.exe, python.exe, node.exe, git.exe).Source
