# The review's own words. Those of each rule are in its file in rules/.
review.also:
  en: "Also at {places}."
  zh: "同类位置：{places}。"
review.also_many:
  en: "Also at {count} more lines, among them {places}."
  zh: "另有 {count} 处，包括 {places}。"
review.pattern_limit:
  en: "The pattern of {rule} hit its match limit on {file}, and the check stopped there. Simplify the pattern, at {place}."
  zh: "{rule} 的匹配模式在 {file} 上超出匹配上限，检查就此中止。请简化 {place} 处的模式。"

design.type.elementwise:
  en: "design.md: an element-wise operator."
  zh: "design.md：逐元素（elementwise）算子。"
design.type.row:
  en: "design.md: a row-wise operator."
  zh: "design.md：按行处理的算子。"
design.type.cube:
  en: "design.md: a cube operator."
  zh: "design.md：Cube 算子。"
design.core_tiling:
  en: "design.md, between cores: {words}"
  zh: "design.md，核间切分：{words}"
design.ub_tiling:
  en: "design.md, within a core: {words}"
  zh: "design.md，核内切分：{words}"
design.plan:
  en: "design.md, UB plan: {buffers}."
  zh: "design.md，UB 分配：{buffers}。"
