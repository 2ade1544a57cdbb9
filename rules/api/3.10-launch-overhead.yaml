id: "3.10"
stage: api
title: {en: Launch overhead, zh: 启动开销}
check: launch_overhead
reads_host: true
why:
  en: Every launch starts its cores before any work is done, also cores of a kind that the kernel does not use. In a kernel of a few microseconds that is much of the time.
  zh: 每次启动都要先拉起各个核，其中也包括 kernel 用不到的那一类核。对只有几微秒的 kernel，这部分占比很大。
not_when:
  - {en: The kernel is long., zh: kernel 耗时较长。}
  - {en: Vector work follows the matmul., zh: Matmul 之后还有 Vector 计算。}
fix: agent
priority: 10
minor: true
relies_on_absence: true
thresholds:
  many_launches: 4 # of one kernel in one call
  short_us: 30 # in a longer kernel, the start does not matter
messages:
  repeated:
    en: "Case {case} launches {kernel} {count} times. Starting cores takes {launch_us} of its {time_us} us."
    zh: "用例 {case} 启动了 {count} 次 {kernel}。总耗时 {time_us} us 中有 {launch_us} us 用于启动。"
  cube_only:
    en: "The kernel has a matmul and no vector work, but ASCENDC_CUBE_ONLY is not defined in its source, so vector cores start only to pass messages."
    zh: "kernel 只有 Matmul、没有 Vector 计算，但源码中未定义 ASCENDC_CUBE_ONLY，Vector 核被启动后只用来传递消息。"
  mixed:
    en: "The kernel is declared as mixed, but has no cube work, so cube cores start for nothing."
    zh: "kernel 声明为 MIX 类型，却没有 Cube 计算，Cube 核被白白启动。"
  workspace:
    en: "An operator project sets the workspace up already, so SetSysWorkspace and the tests around it are redundant."
    zh: "算子工程已经设置好 workspace，SetSysWorkspace 及相关判断是多余的。"
  untyped:
    en: "The kernel does not declare its type, which leaves the compiler to work out which cores to start."
    zh: "kernel 没有声明类型，启动哪类核只能由编译器推断。"
advice:
  en: Declare the narrowest type with KERNEL_TASK_TYPE_DEFAULT, define ASCENDC_CUBE_ONLY for a plain matmul, and drop redundant set-up. Move a host loop over launches into the kernel. The simulator times only the last of these; measure the others on a card.
  zh: 用 KERNEL_TASK_TYPE_DEFAULT 声明最小够用的类型，纯 Matmul 定义 ASCENDC_CUBE_ONLY，并删除多余的初始化。把 host 侧循环启动改为 kernel 内循环。仿真器只能估算最后一项，其余需在实卡上测量。
source:
  - asc-devkit, 头尾开销优化
  - asc-devkit, 优秀实践 (17.85 us to 11.21 us in cube-only mode)
examples:
  given:
    host: |
      ge::graphStatus Tiling(gert::TilingContext *context) { context->SetBlockDim(8); }
    kernel: |
      __global__ __aicore__ void op(GM_ADDR x, GM_ADDR workspace) {
          KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_AIV_ONLY);
          pipe.InitBuffer(queue, 1, 1024);
      }
    run: {time_us: 12, launch_us: 8, launches: 1}
    what_if: {scaled: 1.25}
  match:
    - {why: no type, edit: ["KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_AIV_ONLY);", ""], at: __global__}
    - {why: mixed without cube work, edit: ["AIV_ONLY", "MIX_AIC_1_2"], at: MIX_AIC}
    - {why: redundant set-up, edit: ["pipe.Init", "SetSysWorkspace(workspace); pipe.Init"], at: SetSysWorkspace}
    - why: a plain matmul
      edit: ["AIV_ONLY", "MIX_AIC_1_2", "pipe.InitBuffer(queue, 1, 1024)", "REGIST_MATMUL_OBJ(&pipe, workspace, mm); mm.IterateAll(z)"]
      at: REGIST_MATMUL_OBJ
    - why: a launch for each batch
      run: {launches: 4, launch_list: [{name: op, at: void op}, {name: op, at: void op}, {name: op, at: void op}, {name: op, at: void op}]}
      speedup: [1.6, 1.7]
  no_match:
    - {why: a vector kernel that says so, verdict: clean}
    - {why: a long kernel, edit: ["AIV_ONLY", "MIX_AIC_1_2"], run: {time_us: 500}, verdict: clean}
    - why: vector work after the matmul
      edit: ["AIV_ONLY", "MIX_AIC_1_2", "pipe.Init", "REGIST_MATMUL_OBJ(&pipe, workspace, mm); Relu(y, z, 64); pipe.Init"]
