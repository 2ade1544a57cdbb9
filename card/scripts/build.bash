# shellcheck shell=bash
# Runs a project's own build in its private copy, which is the current folder.
#
# Arguments: a private folder that holds build_shim.bash, the command, a glob for what it makes, and
# the set_env.sh in use (may be empty). Standard output lists what it made, one path a line. All
# that the build prints goes to standard error.
tools=$1 command=$2 glob=$3 cann_script=$4

products() {
    local IFS='' file
    shopt -s nullglob extglob globstar
    for file in $glob; do
        # A link may lead out of the copy, to files that are not ours to remove.
        if [[ -f $file && $(cd -P -- "$(dirname -- "$file")" && pwd)/ == "${tools%/*}"/* ]]; then
            printf '%s\n' "$file"
        fi
    done
}

# ascend-kernel's build.sh takes CANN from a file in /etc, which a home installation lacks and which
# may name another toolkit than the one that will run the result.
redirect_cann() {
    local system=/etc/Ascend/ascend_cann_install.info own=$tools/cann_install.info script
    [[ -n $cann_script && -f build.sh ]] || return 0
    script=$(<build.sh)
    [[ $script == *"$system"* ]] || return 0
    printf 'Toolkit_InstallPath=%s\n' "${cann_script%/*}" >"$own" &&
        printf '%s\n' "${script//"$system"/$own}" >"$tools/build.sh" &&
        chmod +x "$tools/build.sh" && mv -f "$tools/build.sh" build.sh
}

place_shims() {
    local name
    # The interpreter itself: a version manager's wrapper might find the shim again.
    OPTIM_PYTHON=$("$OPTIM_PYTHON" -c 'import sys; print(sys.executable)') &&
        mkdir -p "$tools/bin" "$tools/tmp" && chmod +x "$tools/build_shim.bash" || return
    for name in python python3 pip pip3; do
        ln -sf ../build_shim.bash "$tools/bin/$name" || return
    done
}

redirect_cann && place_shims || exit
products | while IFS= read -r stale; do rm -f -- "$stale" || exit; done || exit
(
    # The same build.sh runs `cd ""`, which is an error from bash 5.3 and was `cd .` before: its
    # later `cd -` counts on that.
    # shellcheck disable=SC2317,SC2164
    cd() {
        [[ $# == 1 && -z $1 ]] && set -- .
        builtin cd "$@"
    }
    export -f cd
    export OPTIM_PYTHON PATH=$tools/bin:$PATH TMPDIR=$tools/tmp LANGUAGE=en
    exec bash -c "$command"
) >&2 </dev/null || exit
products
