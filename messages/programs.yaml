# Stand-alone programs.
progress.build_program: {en: "Building {op}", zh: "正在编译 {op}"}
progress.prepare: {en: "Making the data with {script}", zh: "正在用 {script} 生成数据"}
progress.run_program: {en: "Running {op}", zh: "正在运行 {op}"}
progress.other_chip: {en: "Running it on {cores} vector cores", zh: "正在 {cores} 个向量核上运行"}
progress.control:
  en: "Running it again with spoilt results, to see that its check can fail"
  zh: "故意破坏结果后再运行一次，确认校验能够报错"

title.program_passed: {en: "{op}: passed ({clock}, {soc})", zh: "{op}：通过（{clock}，{soc}）"}
title.program_failed: {en: "{op}: FAILED ({clock}, {soc})", zh: "{op}：未通过（{clock}，{soc}）"}
title.program_bench:
  en: "{op}: time per launch ({clock}, {soc})"
  zh: "{op} 各次核函数调用耗时（{clock}，{soc}）"
heading.printed:
  en: "What the program printed (no time in it is a card's)"
  zh: "程序输出（其中的耗时均非真卡实测）"
heading.check_printed: {en: "What the checking script printed", zh: "校验脚本输出"}
column.launch_number: {en: "Launch", zh: "调用序号"}
column.kernel: {en: "Kernel", zh: "核函数"}
column.launched_at: {en: "At", zh: "位置"}
column.blocks: {en: "Blocks", zh: "Block 数"}

program.time:
  en: "{time} us in all, without copies to and from the host. Launches: {count}. Bandwidth floor: {floor} us."
  zh: "合计 {time} us（不含与 Host 之间的拷贝），共 {count} 次调用；带宽下限 {floor} us。"
program.judge.none:
  en: "Nothing compared its results with expected values, so only its faults count."
  zh: "没有任何校验将结果与期望值比较，因此只检查了故障。"
program.judge.script:
  en: "{script} accepts its results, and rejects spoilt ones."
  zh: "{script} 校验通过，且能识别被故意破坏的结果。"
program.judge.program:
  en: "The program's own check accepts its results, and rejects spoilt ones."
  zh: "程序自带的校验通过，且能识别被故意破坏的结果。"
program.judge.files:
  en: "Its output matches {files}, by optim's precision standard."
  zh: "按 optim 的精度标准，输出与 {files} 一致。"

program.stopped: {en: "A fault stopped the program.", zh: "程序因故障而中止。"}
program.no_launch: {en: "The program launched no kernel.", zh: "程序没有调用任何核函数。"}
program.complains: {en: "{who} reports a failure: `{line}`", zh: "{who} 报告失败：`{line}`"}
program.exits: {en: "{who} exits with status {status}.", zh: "{who} 的退出码为 {status}。"}
program.cannot_fail:
  en: "{script} also accepts results that were spoilt on purpose, so its verdict does not count. Make it exit with 1 on a mismatch."
  zh: "{script} 对被故意破坏的结果同样判为通过，其结论不予采信。请让它在结果不一致时以退出码 1 结束。"
program.needs_zeros:
  en: "Its check passes if fresh memory holds zeros. On a card it often does, but nothing promises that."
  zh: "若新分配的内存全为零，校验即可通过。真卡上往往如此，但并无保证。"
program.other_chip:
  en: "It fails on the chip with {cores} vector cores: {problem}"
  zh: "在 {cores} 个向量核的芯片上未通过：{problem}"
program.no_output:
  en: "The program wrote no file that goes with {golden}."
  zh: "程序没有写出与 {golden} 对应的文件。"
program.size_differs:
  en: "{output} has {bytes} bytes, and {golden} has {expected}."
  zh: "{output} 有 {bytes} 字节，而 {golden} 有 {expected} 字节。"
program.values_differ:
  en: "{output} differs from {golden}, as {dtype}: {where}"
  zh: "{output} 与 {golden} 不一致（按 {dtype} 比较）：{where}"
program.bytes_differ:
  en: "{output} differs from {golden}, whose type is not known, byte for byte: {where}. To allow for rounding, add a checking script."
  zh: "{golden} 的数据类型未知，逐字节比较发现 {output} 与之不一致：{where}。如需容许舍入误差，请添加校验脚本。"
program.other_architecture:
  en: "Its CMakeLists.txt builds for {architecture} by default. Here it was built for A2 (dav-2201)."
  zh: "其 CMakeLists.txt 默认面向 {architecture}，此处按 A2（dav-2201）编译。"
program.partial_copy:
  en: "It ran in a copy of its folder that lacks some files: they were too many, too large or unreadable."
  zh: "程序在其目录的副本中运行；部分文件因数量过多、体积过大或无法读取而未复制。"
