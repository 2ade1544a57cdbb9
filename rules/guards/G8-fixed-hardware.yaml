id: G8
stage: guards
title: {en: Hard-coded core count or UB size, zh: 硬编码核数或 UB 大小}
why:
  en: "Atlas A2 chips have 40 or 48 vector cores, and other chips have other UB sizes. A constant that suits one leaves cores idle, runs a second wave or overflows on another. A review lists counts from 2 to 64; the tiling rules judge the rest."
  zh: "Atlas A2 各型号有 40 或 48 个 Vector 核，其他芯片的 UB 容量也不同。适合某款芯片的常量，换一款就会让核空闲、多跑一轮或导致溢出。审查时只列出 2 到 64 的核数，其余由 tiling 规则判断。"
not_when:
  - {en: "The constant only caps what the platform answers.", zh: "常量只是平台查询结果的上限。"}
  - {en: "One core is a fallback, as for a tiny input.", zh: "单核只是兜底路径，如输入极小时。"}
  - {en: "The UB budget is 128 KiB or less.", zh: "UB 预算不超过 128 KiB。"}
check: fixed_hardware
thresholds:
  most_cores: 1024 # a larger constant limits the number of blocks, and is no core count
  modest_bytes: 131072 # a budget up to this leaves room on every chip
  largest_ub_bytes: 262144 # a larger constant is no UB size
messages:
  cores:
    en: "The core count {value} is written into the source, but chips differ in how many cores they have."
    zh: "核数 {value} 被写死在源码中，而不同芯片的核数并不相同。"
  ub:
    en: "A UB size of {value} is written into the source, but chips differ in how much UB they have."
    zh: "UB 大小 {value} 被写死在源码中，而不同芯片的 UB 容量并不相同。"
advice:
  en: Ask the platform, with GetCoreNumAiv() or GetCoreMemSize(). A constant may cap what it answers, as in min(coreNum, 32).
  zh: 通过 GetCoreNumAiv() 或 GetCoreMemSize() 向平台查询。常量可以作为查询结果的上限，例如 min(coreNum, 32)。
source: Ascend/agent-skills, ascendc-operator-performance-optim
examples:
  given:
    host: |
      void op(at::Tensor x) {
          int64_t total = x.numel();
          int64_t cores = platform->GetCoreNumAiv();
          uint64_t ub = 0;
          platform->GetCoreMemSize(CoreMemType::UB, ub);
          int64_t tile = 2048;
          uint32_t blockDim = 8;
          EXEC_KERNEL_CMD(op, blockDim, x, tile);
      }
    kernel: |
      __global__ __aicore__ void op(GM_ADDR x, int64_t tile) {
          pipe.InitBuffer(queue, 2, tile * sizeof(float));
      }
  match:
    - {why: another literal, edit: ["= 8;", "= 48;"], at: "= 48"}
    - {why: a named constant, edit: ["= 8;", "= CORES;", "void op(at", "constexpr int CORES = 40;\nvoid op(at"], at: "= 40"}
    - {why: a cap on the work and not on the platform, edit: ["= 8;", "= std::min<int64_t>(total, 48);"]}
    - {why: a floor under the platform's count, edit: ["= 8;", "= std::max<int64_t>(cores, 48);"]}
    - {why: a choice by size, edit: ["= 8;", "= total > 4096 ? 48 : 8;"]}
    - why: the query is replaced behind a share
      before: ["uint32_t blockDim = 8;", "int64_t share = ((total + cores - 1) / cores + 511) / 512 * 512;\nuint32_t blockDim = (total + share - 1) / share;"]
      edit: ["platform->GetCoreNumAiv()", "48"]
    - {why: the old literal is multiplied, edit: ["= 8;", "= 8; blockDim *= 4;"]}
    - {why: always one core, edit: ["= 8;", "= 1;"]}
    - {why: a literal UB, edit: ["= 2048;", "= 192 * 1024 / 8;"], at: "192"}
    - {why: a literal UB less a reserve, edit: ["= 2048;", "= (196608 - total % 64) / x.element_size();"]}
    - {why: the UB query is replaced, before: ["= 2048;", "= ub / 8;"], edit: ["platform->GetCoreMemSize(CoreMemType::UB, ub);", "ub = 188416;"]}
  no_match:
    - {why: the old literal under a name, edit: ["= 8;", "= CORES;", "void op(at", "constexpr int CORES = 8;\nvoid op(at"]}
    - {why: the platform and the work, edit: ["= 8;", "= std::min(cores, (total + 4095) / 4096);"]}
    - {why: a cap under the query, edit: ["= 8;", "= std::min<int64_t>(cores, 32);"]}
    - {why: a cap as a conditional, edit: ["= 8;", "= cores > 32 ? 32 : cores;"]}
    - {why: a cap as an if, edit: ["= 8;", "= cores; if (blockDim > 32) blockDim = 32;"]}
    - {why: a wish that the platform bounds, edit: ["= 8;", "= 32; if (blockDim > cores) blockDim = cores;"]}
    - {why: the limit on blocks, edit: ["= 8;", "= std::min<int64_t>(total, 65535);"]}
    - {why: one core for a tiny input, edit: ["= 8;", "= total < 4096 ? 1 : cores;"]}
    - why: an aligned share
      edit: ["uint32_t blockDim = 8;", "int64_t share = ((total + cores - 1) / cores + 511) / 512 * 512;\nuint32_t blockDim = (total + share - 1) / share;"]
    - {why: a tile from the queried UB, edit: ["= 2048;", "= (ub - 8192) / 8 / 32 * 32;"]}
    - {why: a cap on the queried UB, edit: ["= 2048;", "= std::min<uint64_t>(ub, 184 * 1024) / 8;"]}
    - {why: a modest tile, edit: ["= 2048;", "= 65536 / 8;"]}
