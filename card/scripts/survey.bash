# shellcheck shell=bash
# Gathers raw text about a machine, for card/survey/ to read. It changes nothing, and runs no
# program but those that it asks about. usage: FUNCTION [ARGUMENT...]

# section NAME SUBJECT [COMMAND...]: what the command prints, between separators.
section() {
    printf '\036%s\037%s\037' "$1" "$2"
    "${@:3}" </dev/null 2>&1
    printf '\036'
}

# files NAME PATH...: a section for each that can be read.
files() {
    local path text
    for path in "${@:2}"; do
        if [ -f "$path" ] && [ -r "$path" ]; then
            IFS= read -r -d '' -n 65536 text <"$path"
            section "$1" "$path" printf %s "$text"
        fi
    done
}

# physical FOLDER: without links. A `..` takes off the name before it, even a link's.
physical() {
    (CDPATH='' cd -L -- "$1" 2>/dev/null && pwd -P)
}

# locate PROGRAM FOLDER...: on PATH, else in a folder that only a login would have added to it.
locate() {
    local IFS=:
    PATH="$PATH:${*:2}" type -P -- "$1"
}

variables() {
    local name
    for name in "$@"; do
        [ -z "${!name+set}" ] || section variable "$name" printf %s "${!name}"
    done
}

shell() {
    local folders folder name
    variables HOME ASCEND_HOME_PATH ASCEND_TOOLKIT_HOME ASCEND_RT_VISIBLE_DEVICES
    files registry /etc/Ascend/ascend_cann_install.info
    files own_registry "$HOME/Ascend/ascend_cann_install.info"
    IFS=: read -ra folders <<<"$PATH"
    for folder in "${folders[@]}" /usr/local/python3*/bin /usr/bin; do
        for name in python3 python; do
            if [[ $folder == /* && -f $folder/$name && -x $folder/$name ]]; then
                section python "$(physical "$folder")/$name"
                break
            fi
        done
    done
}

# cann_home SECTION FOLDER
cann_home() {
    local home folder
    [ -d "$2" ] && home=$(physical "$2") || return 0
    section "$1" "$home"
    files version "$home"/{,"$HOSTTYPE"-linux/,*-linux/}ascend_toolkit_install.info \
        "$home"/version.cfg "$home"/{,toolkit/,compiler/,runtime/,opp/}*version.info
    for folder in "$home" "$(physical "$2/..")" "${home%/*}"; do
        if [ -f "$folder/set_env.sh" ]; then
            section script "$folder/set_env.sh"
            break
        fi
    done
}

# cann ROOT...: each folder at or below a root that may be a toolkit. The homes come first, the
# likeliest first; then the releases, which are named by their versions.
cann() {
    local root home
    for root in "$@"; do
        section root "$root"
        [[ $root == /* ]] || root=./$root
        [ ! -f "$root" ] || root=${root%/*}
        for home in "$root"{,/latest,/cann,/cann/latest,/ascend-toolkit/latest}; do
            cann_home home "$home"
        done
        for home in "$root"/{cann-,ascend-toolkit/,}[0-9]*.*; do
            cann_home release "$home"
        done
    done
}

# driver FOLDER: beside that CANN, if there is one, or in its usual place.
driver() {
    [ -z "$1" ] || files driver "$1"/{,../,../../}driver/version.info
    files driver /usr/local/Ascend/driver/version.info
}

# smi QUERY...: each is npu-smi's arguments, between spaces.
smi() {
    local program query words
    program=$(locate npu-smi /usr/local/{bin,sbin} /usr/local/Ascend/driver/tools) || return 0
    for query in "$@"; do
        read -ra words <<<"$query"
        section smi "$query" "$program" "${words[@]}"
    done
}

conda_environments() {
    local name program root roots
    roots=({"$HOME",/opt,/usr/local}/{,.}{conda,{ana,mini}conda*,miniforge*,mambaforge,micromamba}
        "$HOME/.local/share/mamba" ${MAMBA_ROOT_PREFIX:+"$MAMBA_ROOT_PREFIX"})
    for name in conda mamba micromamba; do
        if program=$(locate "$name" "${roots[@]/%//bin}" "$HOME/.local/bin" \
            ${CONDA_EXE:+"${CONDA_EXE%/*}"} ${MAMBA_EXE:+"${MAMBA_EXE%/*}"}); then
            section listing "$name" "$program" env list
        fi
    done
    files listing "$HOME/.conda/environments.txt"
    for root in ${CONDA_PREFIX:+"$CONDA_PREFIX"} "${roots[@]}"; do
        for name in "$root" "$root"/envs/*; do
            [ ! -d "$name/conda-meta" ] || section listing "$root" printf %s "$name"
        done
    done
}

# with_python PREFIX...
with_python() {
    local prefix
    for prefix in "$@"; do
        [ ! -x "$prefix/bin/python" ] || section prefix "$prefix"
    done
}

containers() {
    type -P -- "$1" >/dev/null || return 0
    printf '\036containers\037\037'
    "$1" ps --format '{{.Names}}' </dev/null
}

# python SOURCE QUESTION [VARIABLE...]: away from any folder whose files could pass for a package.
python() {
    local program
    variables "${@:3}"
    if ! program=$(type -P -- "$OPTIM_PYTHON"); then
        echo "$OPTIM_PYTHON: no such program" >&2
        return 127
    fi
    section python "$program"
    cd / && "$program" -B -c "$1" "$2" </dev/null
}

"$@"
