name: CI

on: [push, pull_request]

jobs:
  test:
    runs-on: ubuntu-24.04
    strategy:
      matrix:
        python: ["3.11", "3.13"]
    # Debian, for its Chromium.
    container: python:${{ matrix.python }}-bookworm
    steps:
      - uses: actions/checkout@v4
      - run: git config --global --add safe.directory "*"
      - run: .ci/run

  docker:
    runs-on: ubuntu-24.04
    defaults:
      run:
        shell: bash # which has pipefail
    steps:
      - uses: actions/checkout@v4
      - run: docker build -t mlcourse .
      - name: Make a class
        run: |
          mkdir work
          docker run --rm --network none -v "${PWD}/work:/private/course" mlcourse demo
          cp work/demo/grades.csv expected.csv
      - name: Grade it again, without Landlock
        working-directory: work/demo
        run: |
          refuse='{"names": ["landlock_create_ruleset"], "action": "SCMP_ACT_ERRNO"}'
          echo "{\"defaultAction\": \"SCMP_ACT_ALLOW\", \"syscalls\": [$refuse]}" >../profile.json
          docker run --rm --network none --security-opt seccomp=../profile.json \
            -v "${PWD}:/private/course" mlcourse grade ps1 --force | tee ../printed.txt
          grep "confined by a user id" ../printed.txt
          docker run --rm -v "${PWD}:/private/course" mlcourse export | diff - ../../expected.csv
      - name: Every file is the instructor's
        run: test -z "$(find work ! -user "$(id -u)")"
