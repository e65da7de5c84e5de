name: Test and publish the site

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  build:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - uses: r-lib/actions/setup-r@v2
        id: r
        with:
          # renv::status() fails on any R but the one in renv.lock.
          r-version: renv
          use-public-rspm: true
      # The library holds links into renv's cache, so both are kept.
      - uses: actions/cache@v4
        with:
          path: |
            renv/library
            ~/.cache/R/renv
          key: renv-ubuntu-24.04-${{ steps.r.outputs.installed-r-version }}-${{ hashFiles('renv.lock') }}
      # This only puts micromamba on the PATH. make creates the environments.
      - uses: mamba-org/setup-micromamba@v2
      # Chromium's sandbox needs user namespaces, and Ubuntu's AppArmor withholds
      # them from the runner's build of it.
      - run: sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
      - run: make setup-all install
      - run: make test
      - run: make lint
      - run: bash tools/lint-js.sh
      - run: make check
      - run: make test-devtools
      - run: make site
      - uses: actions/upload-pages-artifact@v3
        with:
          path: out/site

  current-r:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
      - run: sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
      - run: make test-current
      - run: make test-engines

  publish:
    if: github.event_name == 'push'
    needs: [build, current-r]
    runs-on: ubuntu-24.04
    concurrency: pages
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    steps:
      - uses: actions/deploy-pages@v4
        id: deploy
