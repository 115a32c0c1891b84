#!/usr/bin/env bash
# format [FILE...]                             rewrite C, Python and page files in the project's style
source scripts/lib/common.sh
need_debian lint
need_python

project_files '\.[ch]$' "$@" | xargs -r clang-format -i
project_files '\.py$' "$@" | xargs -r ruff check --quiet --select I --fix
project_files '\.py$' "$@" | xargs -r ruff format --quiet
mapfile -t page_files < <(project_files '\.(js|css)$' "$@")
((${#page_files[@]} == 0)) || biome format --write "${page_files[@]}"
