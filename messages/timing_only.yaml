# `optim bench --timing-only`.
bench.timing_only:
  en: "Timing only: precision was not run, and faults may have been missed. A pass means only that the case ran to its end."
  zh: "仅计时：未校验精度，且可能漏检故障。“通过”仅表示该用例已运行完毕。"
