# shellcheck shell=bash
# A real sshd on loopback, for whoever runs the tests, with all its files in one folder.

# sshd_start FOLDER [NAME=VALUE...]: afterwards `ssh -F FOLDER/config card` logs in. Its sessions get
# the variables (no double quotes in them), FOLDER/home as HOME and FOLDER/tmp as TMPDIR.
sshd_start() {
    local folder=$1 attempt port variables

    mkdir -p "$folder/home" "$folder/tmp"
    [ "$EUID" -ne 0 ] || mkdir -p /run/sshd # its empty chroot, which the service would make
    ssh-keygen -q -t ed25519 -N '' -f "$folder/host_key"
    ssh-keygen -q -t ed25519 -N '' -f "$folder/key"
    printf -v variables ' "%s"' "${@:2}" "HOME=$folder/home" "TMPDIR=$folder/tmp"
    for attempt in {1..20}; do
        port=$((20000 + (RANDOM + attempt) % 12000))
        sshd_configure "$folder" "$port" "$variables"
        ! sshd_listen "$folder" || return 0
    done
    cat "$folder/log" >&2
    return 1
}

sshd_configure() {
    cat >"$1/sshd_config" <<END
ListenAddress 127.0.0.1:$2
HostKey "$1/host_key"
AuthorizedKeysFile "$1/key.pub"
PidFile none
StrictModes no
PermitUserRC no
PasswordAuthentication no
KbdInteractiveAuthentication no
SetEnv$3
END
    cat >"$1/config" <<END
Host card
HostName 127.0.0.1
Port $2
HostKeyAlias card
KexAlgorithms curve25519-sha256
IdentityFile "$1/key"
IdentitiesOnly yes
IdentityAgent none
UserKnownHostsFile "$1/known_hosts"
GlobalKnownHostsFile none
END
    echo "card $(<"$1/host_key.pub")" >"$1/known_hosts"
}

# Fails if the port is taken.
sshd_listen() {
    local pid

    : >"$1/log"
    setsid /usr/sbin/sshd -D -f "$1/sshd_config" -E "$1/log" </dev/null >/dev/null 2>&1 3>&- &
    pid=$!
    until grep -q 'Server listening' "$1/log"; do
        kill -0 "$pid" 2>/dev/null || return 1
        sleep 0.02
    done
    echo "$pid" >"$1/pid"
    disown "$pid"
}

# Prints the sshd processes that serve connections.
sshd_servers() {
    local child

    for child in $(pgrep -P "$1" '^sshd'); do
        echo "$child"
        sshd_servers "$child"
    done
}

# sshd_cut FOLDER: drops every connection without a word. New ones can be made.
sshd_cut() {
    sshd_servers "$(<"$1/pid")" | xargs -r kill -KILL 2>/dev/null || true
}

# sshd_logins FOLDER: prints how many there have been.
sshd_logins() {
    grep -c '^Accepted ' "$1/log" || true
}

# sshd_stop FOLDER: does nothing if it is not running.
sshd_stop() {
    [ -f "$1/pid" ] || return 0
    sshd_cut "$1"
    kill "$(<"$1/pid")"
    rm "$1/pid"
}
