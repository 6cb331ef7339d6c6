name: Test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  official-images:
    name: Node ${{ matrix.node }}, official images
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    strategy:
      fail-fast: false
      matrix:
        node: [20, 24]
    env:
      REDELIVER_RUNNER: container
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
          # The compatibility test builds the first release from history.
          fetch-depth: 0
      - uses: actions/setup-node@v5
        with:
          node-version: ${{ matrix.node }}
          # The build script installs pnpm, which is not yet there for this action to ask about its cache.
          package-manager-cache: false
      - run: npm test
      # The packaging tests fetch other versions of Node with it.
      - uses: mamba-org/setup-micromamba@v2
      - run: npm run test:slow
      - run: npm run demo -- all
