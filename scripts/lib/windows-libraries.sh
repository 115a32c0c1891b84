# shellcheck shell=bash disable=SC2154
# Static MinGW builds of jansson, expat and libzip, from Debian's source packages. Needs common.sh.

windows_libraries=$cache/windows-libraries

# Unpacks the source packages into the current folder, with apt state of its own so that no root is needed.
fetch_debian_sources() {
    local mirror
    # shellcheck disable=SC2016
    mirror=$(apt-get indextargets --format '$(REPO_URI) $(RELEASE)' 'Label: Debian' 'Component: main' |
        grep -vE -- '-(updates|security|backports)$' | sed -n 1p)
    if [[ -z $mirror ]]; then
        fail "apt knows no Debian mirror: run 'apt-get update' first"
    fi
    mkdir -p apt/lists/partial apt/parts
    echo "deb-src $mirror main" >apt/sources.list
    local apt=(apt-get -o "Dir::Etc::SourceList=$PWD/apt/sources.list" -o "Dir::Etc::SourceParts=$PWD/apt/parts"
        -o "Dir::State::Lists=$PWD/apt/lists" -o "Dir::Cache=$PWD/apt" -o "APT::Sandbox::User=$(id -un)")
    quietly "${apt[@]}" update
    quietly "${apt[@]}" source "$@"
}

# cross_build SOURCE OPTION...
cross_build() {
    quietly cmake -S "$1" -B "$1/_build" -G Ninja --toolchain "$toolchain" -DCMAKE_BUILD_TYPE=MinSizeRel \
        -DCMAKE_INSTALL_PREFIX="$windows_libraries" -DBUILD_SHARED_LIBS=OFF \
        -DCMAKE_C_FLAGS="-D_WIN32_WINNT=0x0601" "${@:2}"
    quietly cmake --build "$1/_build" --target install --parallel "$jobs"
}

build_windows_libraries() {
    [[ ! -f $windows_libraries/complete ]] || return 0
    echo "dev: building jansson, expat and libzip for Windows (once)" >&2
    local toolchain=$PWD/cmake/mingw-w64.cmake
    rm -rf "$windows_libraries"
    mkdir -p "$windows_libraries/src"
    cd "$windows_libraries/src" || return
    fetch_debian_sources jansson expat libzip

    local expat=(expat-*/expat)
    # Debian's security patches test XML_DTD for a value, which the CMake template does not give it.
    sed -i 's/^#cmakedefine XML_DTD$/#define XML_DTD 1/' "${expat[0]}/expat_config.h.cmake"
    cross_build "${expat[0]}" -DEXPAT_{SHARED_LIBS,BUILD_TOOLS,BUILD_EXAMPLES,BUILD_TESTS,BUILD_DOCS}=OFF
    cross_build jansson-*/ -DJANSSON_{BUILD_DOCS,EXAMPLES}=OFF -DJANSSON_WITHOUT_TESTS=ON
    cross_build libzip-*/ -DBUILD_{TOOLS,REGRESS,EXAMPLES,DOC}=OFF \
        -DENABLE_{COMMONCRYPTO,GNUTLS,MBEDTLS,OPENSSL,WINDOWS_CRYPTO,BZIP2,LZMA,ZSTD}=OFF
    touch "$windows_libraries/complete"
}

need_windows_libraries() {
    [[ -f $windows_libraries/complete ]] || locked windows-libraries build_windows_libraries
}
