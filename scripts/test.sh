#!/usr/bin/env bash
# test [--slow] [PYTEST ARGUMENTS...]          build and run every test, or those chosen; --slow adds the heavy ones
source scripts/lib/trees.sh
need_debian build test
need_python

# Chosen tests build what they use as they go; a whole run builds first, on every core.
if [[ -z $* || $* == --slow ]]; then
    build_tree linux
    build_tree windows dllwhy tests
    build_tree sanitize dllwhy tests
    set -- "$@" --numprocesses "$jobs" --dist loadfile
fi
exec python -m pytest "$@"
