name: Tests

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
        python: ["3.11", "3.13"]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 90
    env:
      MPLBACKEND: agg # Windows and macOS would open windows.
      OMP_NUM_THREADS: "1"
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
          cache: pip
      - run: python -m pip install -r requirements.txt -e .
      - run: echo "COURSE=$(python tests/shipped.py)" >> "$GITHUB_ENV"
        shell: bash
      # The lines of `make test`, since Windows has no make. An instructor's course needs only one.
      - run: python -m pytest -q -n auto
      - if: ${{ !cancelled() && env.COURSE == 'ours' }}
        run: python -m pytest -q -m kernels
      - if: ${{ !cancelled() && env.COURSE == 'ours' }}
        run: python -m pytest -q --nbval notebooks solutions
      - if: ${{ !cancelled() && env.COURSE == 'ours' }}
        run: python -m pytest -q --nbval-lax source
