#!/usr/bin/env bash
# bench [NAME...]                              the benchmarks, or bench/NAME.py; use a quiet machine
source scripts/lib/common.sh
need_debian build test
need_python

(($#)) || set -- bench/*.py
for name in "$@"; do
    name=$(basename "$name" .py)
    [[ -f bench/$name.py ]] || fail "there is no bench/$name.py"
    echo "$name"
    PYTHONPATH=tests DLLWHY_TEST_BUILD=linux python "bench/$name.py"
done
