name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}

jobs:
  test:
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false

      # Ubuntu forbids perf_event_open, and 2 is the kernel's own default. Only the host can set
      # it, which is why the job starts its container itself.
      - name: Allow timer samples
        run: sudo sysctl kernel.perf_event_paranoid=2

      - name: Build the Debian 12 image
        run: docker build --tag updraft-ci --file .github/Dockerfile .

      # Docker's system call filter blocks perf_event_open, --init reaps the tests' orphans, and
      # Chromium needs more shared memory than the default.
      - name: Run every linter and test
        run: >-
          docker run --rm --init --shm-size 1g --cap-add SYS_PTRACE --security-opt seccomp=unconfined
          updraft-ci .ci/run
