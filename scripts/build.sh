#!/usr/bin/env bash
# build [linux|windows|sanitize] [TARGET...]   build/linux/dllwhy and build/windows/dllwhy.exe, or one tree
source scripts/lib/trees.sh
need_debian build

if (($#)); then
    build_tree "$@"
else
    build_tree linux
    build_tree windows
fi
