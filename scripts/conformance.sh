#!/usr/bin/env bash
# conformance [FOLDER]                         dllwhy-conformance.zip, to hold the model against real Windows
source scripts/lib/common.sh
need_debian build test
need_python

out=$(realpath -m "${1:-dist}")
kit=dllwhy-conformance
rm -rf "build/$kit" "$out/$kit.zip"
PYTHONPATH=tests python -m conformance "build/$kit"
mkdir -p "$out"
(cd build && python -m zipfile --create "$out/$kit.zip" "$kit")
echo "${1:-dist}/$kit.zip"
