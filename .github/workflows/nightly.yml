# Each night runs a new series, named after the run, and split among shards. Each shard starts from the corpus
# that the last night's merge left in the cache.
name: Nightly

on:
  schedule:
    - cron: "17 2 * * *"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  soak:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-java@v5
        with:
          distribution: temurin
          java-version: 17
          cache: maven
      - uses: actions/cache/restore@v4
        with:
          path: soak/corpus
          key: replicheck-corpus-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: replicheck-corpus-
      - run: >-
          ci/soak --budget 30m --threads auto --output soak
          --series ${{ github.run_id }} --shard ${{ matrix.shard }}/${{ strategy.job-total }}
      - if: always()
        uses: actions/upload-artifact@v4
        with:
          name: shard-${{ matrix.shard }}
          path: soak
          overwrite: true

  kills:
    runs-on: ubuntu-latest
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-java@v5
        with:
          distribution: temurin
          java-version: 17
          cache: maven
      # The runner's image has PostgreSQL.
      - run: ci/kills
      - if: failure()
        uses: actions/upload-artifact@v4
        with:
          name: kills
          path: ci/target/replicheck
          overwrite: true

  # With the build's own series: a new one might not reach a rare bug, which would say nothing about a change.
  libraries:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-java@v5
        with:
          distribution: temurin
          java-version: 17
          cache: maven
      - run: ci/real-bugs
      - if: ${{ !cancelled() }}
        run: PARTS=libraries ci/determinism
      - if: failure()
        uses: actions/upload-artifact@v4
        with:
          name: real-bugs
          path: libraries/target/real-bugs
          overwrite: true

  merge:
    needs: soak
    if: ${{ !cancelled() }}
    runs-on: ubuntu-latest
    timeout-minutes: 10
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-java@v5
        with:
          distribution: temurin
          java-version: 17
          cache: maven
      - uses: actions/download-artifact@v5
        with:
          pattern: shard-*
          path: shards
      - run: ci/soak merge --output soak shards
      - if: ${{ !cancelled() && hashFiles('soak/corpus/**') != '' }}
        uses: actions/cache/save@v4
        with:
          path: soak/corpus
          key: replicheck-corpus-${{ github.run_id }}-${{ github.run_attempt }}
      - if: ${{ !cancelled() }}
        run: cat soak/summary.md >> "$GITHUB_STEP_SUMMARY"
      - if: failure()
        uses: actions/upload-artifact@v4
        with:
          name: plans-and-timelines
          path: soak
          overwrite: true
