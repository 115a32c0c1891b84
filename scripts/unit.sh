#!/usr/bin/env bash
# unit [NAME...]                               the C unit tests, or tests/unit/test_NAME.c, under ASan and UBSan
source scripts/lib/trees.sh
need_debian build

(($#)) || set -- tests/unit/test_*.c
programs=()
for name in "$@"; do
    name=$(basename "$name" .c)
    name=test_${name#test_}
    [[ -f tests/unit/$name.c ]] || fail "there is no tests/unit/$name.c"
    programs+=("$name")
done

build_tree sanitize "${programs[@]}"
failed=()
for name in "${programs[@]}"; do
    echo "$name"
    UBSAN_OPTIONS=print_stacktrace=1 "build/sanitize/unit/$name" 2>&1 |
        { grep -vE '^\[( RUN  | +OK |=+\])' || true; } || failed+=("$name")
done
((${#failed[@]} == 0)) || fail "failed: ${failed[*]}"
