#!/bin/bash
# The stand-in for a .run installer: this script, and a tar archive behind its last line.
private='' unpacked=$(mktemp -d) keeps='' installs=1
for argument; do
    case $argument in
    --quiet) ;;
    --noexec) installs='' ;;
    --extract=*) rmdir "$unpacked" && unpacked=${argument#*=} keeps=1 ;;
    --install-path=/*) private=${argument#*=} ;;
    *) echo "Usage: $0 [options]" && exit 1 ;;
    esac
done
mkdir -p "$unpacked"
tail -n "+$(($(grep -an -m 1 '^exit 0$' "$0" | cut -d: -f1) + 1))" "$0" | tar -xC "$unpacked" || exit
[[ -n $installs ]] || exit 0

target=${private:-${ASCEND_CUSTOM_OPP_PATH:-$ASCEND_OPP_PATH}}
vendor=$target/vendors/$(ls "$unpacked/packages/vendors")
echo "installed $$ $target" >>"$STANDIN_STATE/log"
[[ -d $target ]] || mkdir "$target" || exit
cp -rf "$unpacked/packages/vendors" "$target/"
[[ -n $keeps ]] || rm -rf "$unpacked"
if [[ ${STANDIN_PACKAGE:-} == old_library ]]; then
    echo >>"$vendor/op_api/lib/libcust_opapi.so"
fi
if [[ -n $private ]]; then
    mkdir -p "$vendor/bin"
    # shellcheck disable=SC2016
    printf 'export %s=%s:${%s}\n' ASCEND_CUSTOM_OPP_PATH "$vendor" ASCEND_CUSTOM_OPP_PATH \
        LD_LIBRARY_PATH "$vendor/op_api/lib/" LD_LIBRARY_PATH >"$vendor/bin/set_env.bash"
fi
chmod a-w "$vendor/op_api/include"
echo SUCCESS
exit 0
