# shellcheck shell=bash
# The far steps for a msopgen operator. The first argument names one; the current folder is the
# installation's own.

# scaffold FOLDER TYPE SOC: gives an operator that is only sources the build files of this CANN.
# Those do not depend on the prototype, so any will do: the OpDef in the sources is what is built.
scaffold() {
    local folder=$1 type=$2 soc=$3 msopgen file
    local port='"param_type": "required", "format": ["ND"], "type": ["float"]'
    msopgen=$(command -v msopgen) || msopgen=$ASCEND_HOME_PATH/python/site-packages/bin/msopgen
    if [[ ! -x $msopgen ]]; then
        echo "this CANN has no msopgen. Put the operator into a msopgen project, with its build.sh"
        return 1
    fi
    # msopgen refuses a prototype that others may write to.
    umask 077
    mkdir prototype || return
    printf '[{"op": "%s", "input_desc": [{"name": "x", %s}], "output_desc": [{"name": "y", %s}]}]\n' \
        "$type" "$port" "$port" >prototype/op.json
    "$msopgen" gen -i "$PWD/prototype/op.json" -f pytorch -c "ai_core-$soc" -lan cpp \
        -out "$PWD/scaffold" </dev/null && chmod -R u+w scaffold && cd scaffold || return
    find op_host op_kernel -type f ! -name CMakeLists.txt -delete || return
    while IFS= read -r file; do
        [[ -e $folder/$file ]] && continue
        mkdir -p "$folder/${file%/*}" && cp -p "$file" "$folder/$file" || return
    done < <(find -L . -type f)
    [[ -f $folder/build.sh ]]
}

# run_installer FILE FOLDER [OPTION...]: then lists the binaries in the folder, as sha256sum does.
run_installer() {
    local file=$1 folder=$2 status
    # With a display and no terminal, the installer would open an xterm.
    DISPLAY='' TMPDIR=$PWD bash "$file" --quiet "--install-path=$PWD/$folder" "${@:3}" >&2 </dev/null
    status=$?
    # It leaves folders read-only, which could not be removed.
    chmod -R u+w "$folder"
    ((status == 0)) && cd "$folder" &&
        find -L . -type f \( -name '*.so' -o -name '*.o' \) -exec sha256sum {} +
}

unpack() {
    run_installer "$1" "$2" --noexec "--extract=$PWD/$2"
}

"$@"
