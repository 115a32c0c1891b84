# shellcheck shell=bash disable=SC2034
# Shared by the scripts behind ./dev, which run in the repository root.
set -euo pipefail

mkdir -p .cache
cache=$(realpath .cache)
venv=$cache/venv
jobs=$(nproc)

fail() {
    echo "dev: $*" >&2
    exit 1
}

# Prints a list file without its comments and blank lines.
list_entries() {
    sed -e 's/[[:space:]]*#.*//' -e '/^$/d' "$1"
}

# locked NAME COMMAND...: runs a command while no other checkout runs one under that name.
locked() {
    (
        flock 9
        "${@:2}" 9>&-
    ) 9>"$cache/$1.lock"
}

# Runs a command. If it fails, shows its output and stops.
quietly() {
    local output
    output=$("$@" 2>&1) || {
        echo "$output" >&2
        fail "$1 failed"
    }
}

install_debian() {
    local sudo=()
    ((EUID == 0)) || sudo=(sudo)
    echo "dev: installing $*" >&2
    # One unreachable third-party source must not stop the install.
    (quietly "${sudo[@]}" apt-get update) || true
    quietly "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -y --no-install-recommends -o DPkg::Lock::Timeout=600 "$@"
}

# need_debian LIST...: installs what is missing of scripts/packages/debian-LIST.txt.
need_debian() {
    # On another system the user brings the tools, and a missing one is named when it is called.
    command -v dpkg-query >/dev/null || return 0
    local list missing
    mapfile -t missing < <(
        for list in "$@"; do list_entries "scripts/packages/debian-$list.txt"; done |
            grep -vxFf <(dpkg-query -W -f '${db:Status-Status} ${Package}\n' | sed -n 's/^installed //p')
    )
    ((${#missing[@]} == 0)) || locked apt install_debian "${missing[@]}"
}

install_python() {
    echo "dev: installing the Python tools into .cache/venv" >&2
    "$venv/bin/python" -m pip --version &>/dev/null || python3 -m venv --clear "$venv"
    "$venv/bin/python" -m pip install --quiet --requirement scripts/packages/python.txt
    touch "$1"
}

# Installs scripts/packages/python.txt into the cache's virtual environment, and puts that on PATH.
need_python() {
    local stamp
    stamp=$venv/installed-$(cksum <scripts/packages/python.txt | cut -d' ' -f1)
    [[ -f $stamp && -x $venv/bin/python ]] || locked venv install_python "$stamp"
    PATH=$venv/bin:$PATH
}

# Biome formats and lints the report page. Debian has none, so it comes from conda-forge.
biome() {
    local fetch='from support import software; print(software.conda("biome==2.4.10", platform="linux-64"))'
    "$(PYTHONPATH=tests python -c "$fetch")/bin/biome" "$@"
}

# Prints the given files, those under the given folders, or all of the project's, that match a pattern.
project_files() {
    local file
    git ls-files --cached --others --exclude-standard -- "${@:2}" | { grep -E "$1" || true; } |
        while read -r file; do
            if [[ -f $file ]]; then echo "$file"; fi
        done
}
