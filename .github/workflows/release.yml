name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: write

jobs:
  tarballs:
    name: Attach the tarballs
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 24
          package-manager-cache: false
      - name: Check that the tag is the version
        run: test "$GITHUB_REF_NAME" = "v$(node -p "require('./package.json').version")"
      - run: npm run pack
      - name: Create the release, or add to it
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          gh release view "$GITHUB_REF_NAME" >/dev/null ||
            gh release create "$GITHUB_REF_NAME" --verify-tag --notes 'CHANGELOG.md says what is new and how to upgrade.'
          gh release upload "$GITHUB_REF_NAME" tarballs/*.tgz --clobber
