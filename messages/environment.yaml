# Finding an environment with a card, agreeing to it, and saying why there is none.
where.machine: {en: "this machine", zh: "本机"}
where.python: {en: "Python {path}", zh: "Python {path}"}
where.conda: {en: "conda environment {name}", zh: "conda 环境 {name}"}
where.container: {en: "container {name}", zh: "容器 {name}"}
where.inside: {en: "{what} in container {name}", zh: "容器 {name} 中的 {what}"}
where.remote: {en: "{what} on {host}", zh: "{host} 上的 {what}"}

site.none: {en: "none", zh: "无"}
site.closed: {en: "No command can be run there: {words}", zh: "无法在其中执行命令：{words}"}
site.held:
  en: "The card is held elsewhere, usually by another container. Work in that one (--container NAME), or wait until it ends. npu-smi said:\n{words}"
  zh: "NPU 卡已被占用，通常是被另一个容器占用。请改用该容器（--container NAME），或等待其退出。npu-smi 输出：\n{words}"
site.smi_failed: {en: "npu-smi lists no chip: {words}", zh: "npu-smi 未列出芯片：{words}"}
site.no_cann:
  en: "There is no CANN in {folder}. Name its base folder, or the one with its set_env.sh, or leave --cann and npu.cann out."
  zh: "{folder} 中没有 CANN。请指定其安装根目录或含 set_env.sh 的目录，或者不指定 --cann 与 npu.cann。"
site.searched:
  en: "neither layout, ascend-toolkit/latest before 8.5 or cann and cann/latest since, is in {places}"
  zh: "未找到 ascend-toolkit/latest（8.5 之前）或 cann、cann/latest（8.5 起）布局；候选目录：{places}"
site.no_version:
  en: "{folder} has a set_env.sh, but neither it nor a latest folder in it has a version file"
  zh: "{folder} 有 set_env.sh，但其中及其 latest 目录下都没有版本文件"
site.no_conda:
  en: "There is no conda environment {name} that has a Python. Give its prefix, or one of those found: {known}."
  zh: "没有名为 {name} 且带有 Python 的 conda 环境。请给出其路径，或从已找到的环境中选择：{known}。"
site.no_python: {en: "No Python was found.", zh: "未找到 Python。"}

python.broken: {en: "This Python cannot be used: {words}", zh: "该 Python 不可用：{words}"}
python.no_torch: {en: "torch is not installed.", zh: "未安装 torch。"}
python.no_torch_npu: {en: "torch_npu is not installed.", zh: "未安装 torch_npu。"}
python.does_not_load: {en: "torch_npu does not work:\n{words}", zh: "torch_npu 不可用：\n{words}"}
python.no_devices: {en: "torch_npu sees no device.", zh: "torch_npu 未发现任何设备。"}
python.devices_hidden:
  en: "torch_npu sees no device under ASCEND_RT_VISIBLE_DEVICES={value}, which must list existing devices in rising order."
  zh: "在 ASCEND_RT_VISIBLE_DEVICES={value} 下 torch_npu 未发现任何设备；该变量须按升序列出存在的设备。"
python.no_such_device:
  en: "There is no device {device}: torch_npu numbers its devices from 0 to {last}."
  zh: "没有设备 {device}：torch_npu 的设备编号为 0 到 {last}。"
python.no_soc:
  en: "Neither torch_npu nor npu-smi names the chip, so nothing can be built for it."
  zh: "torch_npu 与 npu-smi 都未给出芯片型号，因此无法为其编译。"
python.other_cann:
  en: "You named CANN {named}, but this environment ends up with CANN {used} in {folder}. Name a CANN that has a set_env.sh of its own."
  zh: "指定的是 CANN {named}，但该环境实际引用 {folder} 中的 CANN {used}。请指定自带 set_env.sh 的 CANN。"

caution.busy:
  en: "Warning: device {device} is busy with other work, which disturbs timing."
  zh: "警告：设备 {device} 正被其他任务使用，会干扰计时。"
caution.health:
  en: "Warning: the health of device {device} is {health}."
  zh: "警告：设备 {device} 的健康状态为 {health}。"
caution.unwatched:
  en: "Warning: npu-smi does not show device {device}, so whether it is busy is unknown."
  zh: "警告：npu-smi 未显示设备 {device}，无法得知它是否空闲。"
caution.blocking:
  en: "Warning: ASCEND_LAUNCH_BLOCKING is set, which spoils timing. Unset it."
  zh: "警告：已设置 ASCEND_LAUNCH_BLOCKING，会使计时失真。请取消该变量。"
caution.no_cann:
  en: "Warning: the version of CANN is unknown. Name its folder with --cann."
  zh: "警告：CANN 版本未知。请用 --cann 指定其目录。"
caution.other_cann:
  en: "Warning: optim builds and runs with the CANN in {used}. Run by hand, build.sh would take {other}, which /etc/Ascend names."
  zh: "警告：optim 使用 {used} 中的 CANN 编译和运行；手动运行 build.sh 则会使用 /etc/Ascend 指向的 {other}。"

connect.trying: {en: "Loading torch_npu in {where}", zh: "正在加载 torch_npu：{where}"}
connect.card:
  en: "Environment: {where}; CANN {cann}, torch {torch}, torch_npu {torch_npu}; device {device} ({soc})."
  zh: "测试环境：{where}；CANN {cann}，torch {torch}，torch_npu {torch_npu}；设备 {device}（{soc}）。"
connect.ask: {en: "Measure there?", zh: "在此环境中测量吗？"}
connect.ask_again:
  en: "It has changed since you agreed to it. Measure there?"
  zh: "该环境在上次确认后已有变化。仍在此环境中测量吗？"
connect.unasked:
  en: "the first measurement needs your consent, and there is no terminal to ask on.\n{card}\nAdd --yes to measure there, or use --backend sim"
  zh: "首次测量前需要确认，但没有可供询问的终端。\n{card}\n加上 --yes 即在此环境中测量，或改用 --backend sim"
connect.changed_unasked:
  en: "the environment has changed since you agreed to it, and there is no terminal to ask on.\n{card}\nAdd --yes to measure there, or use --backend sim"
  zh: "环境在上次确认后已有变化，但没有可供询问的终端。\n{card}\n加上 --yes 即在此环境中测量，或改用 --backend sim"
connect.declined:
  en: "no environment was accepted, so nothing was measured. Name another with --conda, --container or --ssh, or use --backend sim"
  zh: "没有接受任何环境，因此未做测量。请用 --conda、--container 或 --ssh 指定其他环境，或改用 --backend sim"

stopped.title:
  en: "The environment is unusable, so the test has stopped. Please provide one that works."
  zh: "环境不满足，已停止当前测试。请提供新的可用环境。"
stopped.environment: {en: "Environment", zh: "测试环境"}
stopped.torch: {en: "torch version", zh: "torch 版本"}
stopped.torch_npu: {en: "torch_npu version", zh: "torch_npu 版本"}
stopped.cann: {en: "CANN version in use", zh: "当前引用的 CANN 版本"}
stopped.demo: {en: "demo.py content", zh: "demo.py 内容"}
stopped.shapes: {en: "input/output tensor shape", zh: "input/output tensor shape"}
stopped.cause: {en: "Error", zh: "执行失败报错"}
stopped.simulate:
  en: "Without a card, --backend sim gives simulated times."
  zh: "没有可用的 NPU 卡时，可用 --backend sim 得到模拟耗时。"
stopped.nothing_run: {en: "none: nothing was run", zh: "无：尚未执行"}

offers.looking: {en: "Looking for environments", zh: "正在查找环境"}
offers.title: {en: "What {where} offers", zh: "环境检查：{where}"}
offers.site: {en: "Container {name}", zh: "容器 {name}"}
offers.cann: {en: "CANN", zh: "CANN"}
offers.cann_at: {en: "{version}, in {folder}", zh: "{version}，位于 {folder}"}
offers.cann_unknown: {en: "unknown ({why})", zh: "未知（{why}）"}
offers.driver: {en: "Driver", zh: "驱动"}
offers.no_chips: {en: "Chips: none found", zh: "芯片：未发现"}
offers.device: {en: "Device", zh: "设备"}
offers.npu: {en: "NPU/chip", zh: "NPU/芯片"}
offers.soc: {en: "SoC", zh: "芯片型号"}
offers.health: {en: "Health", zh: "健康状态"}
offers.aicore: {en: "AICore %", zh: "AICore %"}
offers.memory: {en: "Memory (MB)", zh: "内存（MB）"}
offers.state: {en: "State", zh: "状态"}
offers.hidden: {en: "hidden", zh: "不可见"}
offers.idle: {en: "idle", zh: "空闲"}
offers.busy: {en: "busy", zh: "忙"}
offers.environment: {en: "Environment", zh: "环境"}
offers.python: {en: "Python", zh: "Python"}
offers.torch: {en: "torch", zh: "torch"}
offers.torch_npu: {en: "torch_npu", zh: "torch_npu"}
offers.works: {en: "works", zh: "可用"}
offers.untried: {en: "not tested", zh: "未测试"}
offers.unusable: {en: "unusable", zh: "不可用"}
offers.no_containers: {en: "Containers could not be listed: {words}", zh: "无法列出容器：{words}"}
offers.verdict: {en: "Result", zh: "结论"}
offers.simulator:
  en: "No card was found, so optim will use its simulator."
  zh: "未发现 NPU 卡，optim 将使用模拟器。"
offers.unusable_card:
  en: "There is a card, but no environment can measure on it. Until one can, use the simulator with --backend sim."
  zh: "有 NPU 卡，但没有能在其上测量的环境。在此之前可用 --backend sim 使用模拟器。"
offers.no_usable_card:
  en: "No usable card was found. With these settings, the simulator needs --backend sim."
  zh: "未发现可用的 NPU 卡。在当前设置下，使用模拟器需加上 --backend sim。"
offers.card_elsewhere:
  en: "This machine shows no card by itself, so optim will use its simulator unless you add --backend npu."
  zh: "本机自身未显示有 NPU 卡，因此除非加上 --backend npu，optim 将使用模拟器。"
