# shellcheck shell=bash
# What `optim env --self-test` looks at without the card. The argument names one of the functions.

# Writes a wheel with one module into the current folder.
make_wheel() {
    "$OPTIM_PYTHON" - "$1" <<'PYTHON'
import sys, zipfile
with zipfile.ZipFile(sys.argv[1], "w") as wheel:
    wheel.writestr("probe.py", "")
    wheel.writestr("probe-1.dist-info/METADATA", "Metadata-Version: 2.1\nName: probe\nVersion: 1\n")
    wheel.writestr("probe-1.dist-info/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\n")
    wheel.writestr("probe-1.dist-info/RECORD", "")
PYTHON
}

# Two lines: what is there, and what is missing.
list_tools() {
    local name found='' missing=''
    for name in cmake make c++ ccec; do
        if ! command -v "$name" >/dev/null; then
            missing+=", $name"
        elif [[ $name == cmake && $(cmake --version) =~ [0-9]+(\.[0-9]+)+ ]]; then
            found+=", cmake ${BASH_REMATCH[0]}"
        else
            found+=", $name"
        fi
    done
    for name in setuptools wheel pybind11 pytest; do
        if "$OPTIM_PYTHON" -c "import importlib.util as u, sys; sys.exit(not u.find_spec('$name'))"; then
            found+=", $name"
        else
            missing+=", $name"
        fi
    done
    printf '%s\n' "${found#, }" "${missing#, }"
}

# The toolkit that a build gets from the set_env.sh beside $1, as ascend-kernel's build.sh finds it.
build_cann() {
    unset ASCEND_HOME_PATH
    # shellcheck disable=SC1091
    source "${1%/*}/set_env.sh" >&2
    if [[ ! -d ${ASCEND_HOME_PATH:-} ]]; then
        echo "set_env.sh does not set ASCEND_HOME_PATH to a folder" >&2
        return 1
    fi
    echo "$ASCEND_HOME_PATH"
}

"$@"
