# For a runner whose image has gatesh installed, or its package at the path below.
name: test
on: [push, pull_request]

jobs:
  test:
    runs-on: ubuntu-24.04
    services:
      db:
        image: postgres:17
        env: {POSTGRES_HOST_AUTH_METHOD: trust}
        ports: ["5432:5432"]
    defaults:
      run:
        shell: gatesh -eo pipefail {0}
    steps:
      - uses: actions/checkout@v5
      # Name your own copy of this repository, at a fixed commit.
      - uses: your-org/gatesh/packaging/action@main
        with:
          from: /opt/packages/gatesh.deb
          policy: |
            permissions:
              deny: ["Bash(git push *)"]
      - run: make test
      - run: ./upload-coverage.sh
        env:
          COVERAGE_TOKEN: ${{ secrets.COVERAGE_TOKEN }}
          GATESH_SECRETS: COVERAGE_TOKEN
          GATESH_HOSTS: coverage.example.com
          GATESH_INTENT: Upload the coverage report to coverage.example.com
