#!/usr/bin/env bash
# format [FILE...]                             rewrite C and Python files in the project's style
source scripts/lib/common.sh
need_debian lint
need_python

project_files '\.[ch]$' "$@" | xargs -r clang-format -i
project_files '\.py$' "$@" | xargs -r ruff check --quiet --select I --fix
project_files '\.py$' "$@" | xargs -r ruff format --quiet
