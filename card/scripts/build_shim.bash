#!/usr/bin/env bash
# Is `python`, `python3`, `pip` and `pip3` to a project's build. It runs the interpreter that will
# load the result, and passes over what would change that interpreter's environment.
[[ ${0##*/} == pip* ]] && set -- -m pip "$@"

changes_environment() {
    local word is_change=false
    [[ $1 == -m && $2 == pip ]] || return
    for word in "${@:3}"; do
        case $word in
        install | uninstall) is_change=true ;;
        -t | --target | --target=*) return 1 ;;
        esac
    done
    $is_change
}

if changes_environment "$@"; then
    printf 'optim did not run: %s\n' "${*:2}" >&2
    exit 0
fi
exec "$OPTIM_PYTHON" "$@"
