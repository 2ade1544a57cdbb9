#!/usr/bin/env bats
# `optim env`, and what stops a measurement before it starts.
# shellcheck disable=SC2016,SC2030,SC2031,SC2154

load common
load ../card/card
load ../card/machine
load ../card/sshd

# A machine with two chips, whose Python has no torch_npu yet.
setup() {
    [ "${OPTIM_SANITIZED:-0}" != 1 ] || sampled 3
    MAMBA=$(type -P micromamba || true)
    unset "${!ASCEND_@}" "${!CONDA_@}" "${!MAMBA_@}" PYTHONPATH TASK_QUEUE_ENABLE
    export HOME="$BATS_TEST_TMPDIR/my home" PATH=$TESTS/card/bin:/usr/bin:/bin
    export STANDIN_STATE=$BATS_TEST_TMPDIR
    mkdir "$HOME"
    cd "$HOME" || return
}

teardown() {
    [ ! -d "$BATS_TEST_TMPDIR/sshd" ] || sshd_stop "$BATS_TEST_TMPDIR/sshd"
}

with_torch_npu() {
    machine_packages "$HOME/packages" 2.6.0
    export PYTHONPATH=$HOME/packages
}

without_card() {
    mkdir bin
    ln -s "$TESTS/card/bin/docker" bin/
    PATH=$HOME/bin:/usr/bin:/bin
}

@test "a machine without a card is a finding, and a failure only if a card is asked for" {
    without_card
    optim 0 env
    assert_output --partial "will use its simulator"
    optim 3 env --backend npu --json --lang zh
    json '.devices == [] and .cann_version == null and .torch_npu_version == null and
          (.torch_version | type) == "string" and .usable == false'
    json '.error.message | test("^环境不满足.*torch 版本:\n[0-9].*torch_npu 版本:\nunknown.*" +
          "CANN 版本:\nunknown .*latest.*my home/Ascend.*demo.py 内容:.*tensor shape:.*" +
          "执行失败报错:\n未安装 torch_npu"; "p")'
    assert_equal "$(ls -A)" bin
}

@test "chips have torch's numbers, the free one is chosen, and what spoils timing is named" {
    with_torch_npu
    card_cann "$HOME/Ascend" 8.5.0
    mkdir Ascend/driver
    echo Version=25.2.0 >Ascend/driver/version.info
    STANDIN_NPUS="2 4 6" STANDIN_BUSY=1 ASCEND_RT_VISIBLE_DEVICES=1,2 ASCEND_LAUNCH_BLOCKING=1 \
        optim 0 env --json
    json '[.cann_version, .driver_version, .torch_version, .torch_npu_version, .soc, .device] ==
          ["8.5.0", "25.2.0", "2.6.0+cpu", "2.6.0", "Ascend910B1", 1]'
    json '[.devices[] | [.npu, .device, .busy]] == [[2, null, false], [4, 0, true], [6, 1, false]]'
    json '.variables == ["ASCEND_LAUNCH_BLOCKING=1", "ASCEND_RT_VISIBLE_DEVICES=1,2"] and
          (.warnings | length == 1 and (.[0] | contains("ASCEND_LAUNCH_BLOCKING")))'
    STANDIN_LOADED=0 optim 0 env --device 0
    assert_output --partial "device 0 is busy"
}

@test "npu-smi alone names the chip of each family" {
    sampled 3
    for soc in Ascend910_9392 Ascend950PR_9579; do
        STANDIN_SOC=$soc STANDIN_NPUS="3 5" optim 0 env --json
        json "[.devices[].soc] | unique == [\"$soc\"]"
    done
}

@test "why npu-smi failed is shown, even if torch sees the devices" {
    sampled 3
    without_card
    with_torch_npu
    printf '#!/bin/sh\necho "libc_sec.so is missing"; exit 127\n' >bin/npu-smi
    chmod +x bin/npu-smi
    optim 0 env
    assert_output --regexp "Ascend910B1.*npu-smi lists no chip: libc_sec.so is missing"
}

@test "the named CANN wins, by whichever of its folders it is named" {
    without_card
    card_cann "$HOME/Ascend" 9.0.0
    export ASCEND_HOME_PATH=$CARD_CANN
    card_cann "$HOME/old" 8.1.RC1
    card_cann "$HOME/new" 8.5.0
    mkdir lone
    echo 'toolkit_running_version=[7.3.0.1:8.0.RC2]' >lone/version.cfg
    local named=(old:8.1.RC1 new:8.5.0 lone:8.0.RC2)
    [ -z "${OPTIM_TEST_FULL:-}" ] ||
        named+=(old/ascend-toolkit{,/,/latest,/8.1.RC1,/set_env.sh}:8.1.RC1 new/cann{,-8.5.0}:8.5.0)
    for pair in "${named[@]}"; do
        optim 0 env --cann "${pair%:*}" --json
        json ".cann_version == \"${pair#*:}\""
    done
}

@test "CANN is found by its variable, then by the installer's note, then in the home" {
    sampled 3
    without_card
    card_cann "$HOME/Ascend" 8.2.RC1
    optim 0 env --json
    json '.cann_version == "8.2.RC1"'
    card_cann "$HOME/elsewhere" 8.5.0
    echo "Toolkit_InstallPath=$CARD_CANN" >Ascend/ascend_cann_install.info
    optim 0 env --json
    json '.cann_version == "8.5.0"'
    card_cann "$HOME/third" 8.0.RC3
    ASCEND_HOME_PATH=$CARD_CANN optim 0 env --json
    json '.cann_version == "8.0.RC3"'
}

@test "what is named is never replaced by something else that would work" {
    sampled 3
    with_torch_npu
    card_cann "$HOME/Ascend" 8.1.RC1
    mkdir -p empty Ascend/ascend-toolkit/8.0.RC3
    echo version=8.0.RC3 >Ascend/ascend-toolkit/8.0.RC3/ascend_toolkit_install.info
    optim 3 env --cann empty --json
    json '.cann_version == null and (.error.message | contains("no CANN in"))'
    optim 3 env --cann Ascend/ascend-toolkit/8.0.RC3 --backend npu --json
    json '.error.message | contains("named CANN 8.0.RC3, but this environment ends up with CANN 8.1")'
    optim 3 env --conda 'gone; touch x' --json
    json '.error.message | contains("no conda environment gone; touch x")'
    STANDIN_CONTAINERS=$HOME optim 3 env --container gone --json
    json '.devices == [] and (.error.message | contains("No such container: gone"))'
    echo 'npu: {python: no/python}' >optim.yaml
    optim 3 env --json
    json '.error.message | contains("my home/no/python")'
}

@test "conda comes before containers, each with its versions, and one that does not load is passed over" {
    sampled 3
    export STANDIN_CONTAINERS=$HOME/containers
    machine_conda "$HOME/miniforge3/envs/a" 2.1.0
    echo 'raise ImportError("libhccl.so: cannot open")' >>miniforge3/envs/a/packages/torch_npu/__init__.py
    machine_conda "$HOME/data/b" 2.5.1
    card_cann "$HOME/data/b/Ascend" 8.3.RC1
    mkdir .conda
    printf '%s\n' "$HOME/data/b" "$HOME/data/removed" >.conda/environments.txt
    machine_container lab 2.7.1
    card_cann "$STANDIN_CONTAINERS/Ascend" 9.0.0
    optim 0 env --json
    json '[.environments[] | select(.torch_npu_version) | [.torch_npu_version, .cann_version, .usable]]
          == [["2.5.1", "8.3.RC1", true], ["2.1.0", null, null], ["2.7.1", "9.0.0", null]]'
    json '.conda == "\(env.HOME)/data/b" and .containers[0].name == "lab"'
    assert_equal "$(find . -name imports)" ./data/b/packages/imports

    printf '%s\n' "$HOME/miniforge3/envs/a" "$HOME/data/b" >.conda/environments.txt
    optim 0 env
    assert_output --regexp "conda environment a: .*libhccl.so.*Environment: conda environment .*/data/b"
}

@test "a machine needs only bash and Python, and its folders may have Chinese names" {
    mkdir bin .conda
    ln -s /bin/bash /usr/bin/python3 "$TESTS/card/bin/docker" bin/
    for version in 8.5.0 9.0.0 9.0.0-beta.1; do
        mkdir -p "公司/cann-$version/aarch64-linux"
        printf 'version=%s\r\n' "$version" >"公司/cann-$version/aarch64-linux/ascend_toolkit_install.info"
    done
    machine_conda "$HOME/公司/envs/张全" 2.5.1
    echo "$HOME/公司/envs/张全" >.conda/environments.txt
    run --separate-stderr env PATH="$HOME/bin" "$OPTIM" env --cann 公司 --conda 张全 --json
    json '[.cann_version, .conda, .usable] == ["9.0.0", "张全", true]'
}

@test "a conda name is the manager's, and is not guessed between two folders" {
    sampled 3
    without_card
    machine_conda "$HOME/anaconda3/envs/x" 2.1.0
    machine_conda "$HOME/miniforge3/envs/x" 2.5.1
    optim 3 env --conda x --json
    json '.error.message | test("anaconda3/envs/x.*miniforge3/envs/x")'
    printf '#!/bin/sh\necho "   $HOME/anaconda3/envs/x"; echo "x  $HOME/miniforge3/envs/x"\n' >bin/conda
    chmod +x bin/conda
    optim 0 env --conda x --json
    json '.torch_npu_version == "2.5.1"'
}

@test "a relative PYTHONPATH counts, and an old Python or a set_env.sh that exits is named as the cause" {
    sampled 3
    without_card
    machine_packages "$HOME/packages" 2.6.0
    PYTHONPATH=packages optim 0 env --json
    json '.usable'
    echo 'import sys; sys.version_info = (3, 7, 5)' >packages/sitecustomize.py
    PYTHONPATH=packages optim 3 env --backend npu --json
    json '.torch_npu_version == "2.6.0" and (.problem | contains("needs Python 3.8"))'
    echo 'exit 0' >set_env.sh
    optim 3 env --cann . --backend npu --json
    json '.problem | contains("set_env.sh ended the shell")'
}

@test "a card that is held elsewhere stops a run before it spends a round or changes anything" {
    with_torch_npu
    new_project "$BATS_TEST_TMPDIR/project"
    before=$(user_state && git branch --all && git status --short)
    for code in -8020 -8005; do
        STANDIN_SMI_ERROR=$code optim 3 run blend --yes --json
        json ".error.message | contains(\"held elsewhere\") and contains(\"ret is $code\")"
    done
    assert_equal "$(user_state && git branch --all && git status --short)" "$before"
    optim 2 log blend
}

@test "the container that holds the card is offered" {
    sampled 3
    with_torch_npu
    STANDIN_SMI_ERROR=-8020 optim 3 env --json
    json '.torch_npu_version == "2.6.0" and (.error.message | contains("held elsewhere"))'
    export STANDIN_CONTAINERS=$HOME/containers
    machine_container lab 2.7.1
    STANDIN_SMI_ERROR=-8020 optim 0 env --json
    json '.container == "lab" and [.devices[] | [.device, .busy]] == [[0, null], [1, null]]'
}

@test "another machine is surveyed through ssh, and one that is down gets the failure report" {
    sampled 3
    local far=$BATS_TEST_TMPDIR/sshd
    sshd_start "$far" "PATH=$PATH" STANDIN_NPUS=5
    machine_conda "$far/home/.conda/envs/far" 2.5.1
    card_cann "$far/home/tools" 8.5.0
    echo "npu: {ssh: card, ssh_options: [-F, '$far/config'], cann: ~/tools}" >optim.yaml
    optim 0 env --json
    json '[.ssh, .conda, .cann_version, .devices[0].npu] == ["card", "far", "8.5.0", 5]'
    mv "$far/key.pub" "$far/revoked"
    optim 3 env --json
    json '.devices == [] and .torch_version == null and
          (.error.message | contains("torch version:\nunknown") and contains("Permission denied"))'
}

@test "a real conda manager's environment with real torch is found" {
    [ -n "${OPTIM_TEST_FULL:-}" ] || skip "runs with --full"
    [ -n "$MAMBA" ] || skip "micromamba is not installed"
    export MAMBA_EXE=$MAMBA MAMBA_ROOT_PREFIX=$HOME/root
    "$MAMBA" create --quiet --yes --offline --name real
    /usr/bin/python3 -m venv --without-pip --system-site-packages root/envs/real
    card_torch_npu "$(echo root/envs/real/lib/python3*/site-packages)"
    card_cann "$HOME/Ascend" 8.5.0
    touch "$STANDIN_STATE/settings"
    optim 0 env --conda real --json
    json ".usable and .torch_version == \"$(/usr/bin/python3 -c 'import torch; print(torch.__version__)')\""
}
