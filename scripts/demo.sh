#!/usr/bin/env bash
# demo                                         build, then diagnose a small broken Windows program
source scripts/lib/trees.sh
need_debian build
build_tree linux
build_tree windows

app=build/demo/viewer
rm -rf build/demo
mkdir -p "$app/codecs"
x86_64-w64-mingw32-gcc -s -shared examples/demo/codec.c -o "$app/codecs/codec.dll"
x86_64-w64-mingw32-gcc -s -shared examples/demo/render.c "$app/codecs/codec.dll" -o "$app/render.dll"
x86_64-w64-mingw32-gcc -s examples/demo/viewer.c "$app/render.dll" -o "$app/viewer.exe"

# show STATUS COMMAND...: prints a command and runs it. It must exit with that status.
show() {
    local status=0
    printf '\n$ %s\n' "${*:2}"
    "${@:2}" || status=$?
    ((status == $1)) || fail "the demo expected status $1, and got $status"
}

echo "viewer.exe needs render.dll, which needs codec.dll. As laid out in $app, Windows will not start it."
show 1 build/linux/dllwhy check "$app/viewer.exe"
show 1 build/linux/dllwhy tree "$app/viewer.exe"
show 0 cp "$app/codecs/codec.dll" "$app"
show 0 build/linux/dllwhy check "$app/viewer.exe"
