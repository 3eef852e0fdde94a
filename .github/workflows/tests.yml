name: Unit tests

on: [push, pull_request]

permissions:
  contents: read

jobs:
  unit-tests:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, windows-latest, macos-latest]
        python: ["3.11", "3.15"]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 40
    steps:
      - uses: actions/checkout@v5
      - uses: astral-sh/setup-uv@v7
        with:
          python-version: ${{ matrix.python }}
      - run: uv sync --locked
      # The pages and the slides need browsers and Pandoc. .ci/run tests those.
      - run: uv run pytest tests rccnrs --ignore=tests/book --ignore=tests/teaching/course
