# Enters a place (card/link/route.h). optim sends this text to a bash on its standard input, after
# values for these variables: optim_cann, optim_conda, optim_python, optim_mark, optim_command.
# shellcheck shell=bash disable=SC1090,SC2154

set +eu # which BASH_ENV may have set

optim_refuse() {
    printf '%s\n' "$1" >&2
    exit 127
}

optim_expand_home() {
    [[ ${!1} != \~/* ]] || printf -v "$1" %s "$HOME${!1:1}"
}

optim_source_all() {
    for optim_file in "$1"/*.sh; do
        [[ ! -f $optim_file ]] || optim_source
    done
}

# A function without arguments, since a script that is sourced would take them for its own.
optim_source() {
    trap 'optim_refuse "$optim_file ended the shell that sourced it"' EXIT
    source "$optim_file"
    set +eu
    trap - EXIT
}

# Commands run in other folders, where a relative entry would mean something else.
optim_anchor_python_path() {
    local entries entry anchored=

    IFS=: read -ra entries <<<"$PYTHONPATH" || return
    for entry in "${entries[@]}"; do
        [[ $entry != [!/]* ]] || entry=$PWD/$entry
        anchored+=${entry:+:$entry}
    done
    [[ -z $PYTHONPATH ]] || PYTHONPATH=${anchored#:}
}

# Prints the variables of packages, and then those of `conda env config vars`.
optim_conda_variables() {
    [[ -s $CONDA_PREFIX/conda-meta/state || -d $CONDA_PREFIX/etc/conda/env_vars.d ]] || return
    "$CONDA_PREFIX/bin/python" -I -S -c '
import json, os, pathlib, shlex
prefix, found = pathlib.Path(os.environ["CONDA_PREFIX"]), {}
for file in sorted(prefix.glob("etc/conda/env_vars.d/*")):
    found.update(json.loads(file.read_bytes()))
for file in prefix.glob("conda-meta/state"):
    found.update(json.loads(file.read_bytes()).get("env_vars", {}))
for name, value in found.items():
    if value != "***unset***":
        os.write(1, os.fsencode("export %s\n" % shlex.quote("%s=%s" % (name, value))))'
}

# What `conda activate` does. conda itself is seldom on the PATH of a shell that is not interactive.
optim_activate_conda() {
    [[ -d $optim_conda ]] || optim_refuse "there is no conda environment at $optim_conda"
    [[ -z $CONDA_PREFIX ]] || optim_source_all "$CONDA_PREFIX/etc/conda/deactivate.d"
    export CONDA_PREFIX=$optim_conda CONDA_DEFAULT_ENV=${optim_conda##*/} CONDA_SHLVL=1
    export PATH=$optim_conda/bin:$PATH
    eval "$(optim_conda_variables)"
    optim_source_all "$optim_conda/etc/conda/activate.d"
}

optim_choose_python() {
    local found

    [[ $optim_python || -z $optim_conda ]] || optim_python=$optim_conda/bin/python
    optim_python=${optim_python:-python3}
    found=$(type -P -- "$optim_python")
    [[ -z $found || $found == /* ]] || found=$PWD/$found
    export OPTIM_PYTHON=${found:-$optim_python}
    # A folder such as /usr/bin is not moved ahead of the user's own tools without need.
    [[ -z $found || $(type -P -- "${found##*/}") == "$found" ]] || export PATH=${found%/*}:$PATH
}

optim_prepare() {
    optim_anchor_python_path
    optim_expand_home optim_cann
    optim_expand_home optim_conda
    optim_expand_home optim_python
    if [[ $optim_cann ]]; then
        [[ -f $optim_cann && -r $optim_cann ]] || optim_refuse "cannot read $optim_cann"
        optim_file=$optim_cann
        optim_source
    fi
    [[ -z $optim_conda ]] || optim_activate_conda
    optim_choose_python
}

# Becomes the command. What was printed before the mark is not the command's.
optim_enter() {
    optim_prepare </dev/null >&2
    unset BASH_ENV
    echo "$optim_mark"
    echo "$optim_mark" >&2
    exec "$BASH" --norc -c "${optim_command[@]}"
}

# Runs the command in a process group of its own, which ends when optim hangs up, or else after $1
# seconds, in case the hang-up never arrives. The exit status follows the output.
optim_supervise() {
    local job watcher status

    set -m
    optim_enter </dev/null &
    job=$!
    {
        read -r ${1:+-t "$1"}
        kill -KILL -- "-$job"
    } <&0 >/dev/null 2>&1 &
    watcher=$!
    set +m
    exec 2>/dev/null
    wait "$job"
    status=$?
    kill -KILL -- "-$job" "-$watcher"
    echo "$optim_mark=$status"
    exit 0
}
