#!/usr/bin/env bash
# conformance                                  dist/dllwhy-conformance.zip, to hold the model against real Windows
source scripts/lib/common.sh
need_debian build test
need_python

kit=dllwhy-conformance
rm -rf "build/$kit" "dist/$kit.zip"
PYTHONPATH=tests python -m conformance "build/$kit"
mkdir -p dist
(cd build && python -m zipfile --create "../dist/$kit.zip" "$kit")
echo "dist/$kit.zip"
