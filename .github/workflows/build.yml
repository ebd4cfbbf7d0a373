# Seeds derive from each test's name here, so a commit that passes once always passes.
name: Build

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}

jobs:
  verify:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    strategy:
      fail-fast: false
      matrix:
        java: [17, 25]
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-java@v5
        with:
          distribution: temurin
          java-version: ${{ matrix.java }}
          cache: maven
      # The runner's image has Chromium, its driver, Gradle and PostgreSQL, so the script installs nothing.
      - run: .ci/run
      - if: failure()
        uses: actions/upload-artifact@v4
        with:
          name: failures-jdk-${{ matrix.java }}
          path: "*/target/replicheck"
