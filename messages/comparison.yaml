# optim compare.
comparison.title: {en: "{candidate} against {baseline}: {result}", zh: "{candidate} 对比 {baseline}：{result}"}
comparison.ratio: {en: "speed-up {speedup}", zh: "加速比 {speedup}"}
comparison.objection.lost_case:
  en: "NO GAIN, since a case fails or is missing"
  zh: "不计收益，有用例未通过或缺失"
comparison.objection.nothing: {en: "no case passes in both", zh: "没有在两个文件中都通过的用例"}
comparison.objection.regression: {en: "REGRESSION", zh: "性能回退"}
comparison.objection.failure: {en: "a case FAILS", zh: "有用例失败"}

comparison.baseline: {en: "Baseline (us)", zh: "基线(us)"}
comparison.candidate: {en: "Candidate (us)", zh: "候选(us)"}
comparison.samples: {en: "Samples", zh: "样本数"}
comparison.spread: {en: "Spread", zh: "波动"}

comparison.status.pass: {en: "pass", zh: "通过"}
comparison.status.fail: {en: "fail", zh: "失败"}
comparison.status.skip: {en: "skip", zh: "跳过"}
comparison.status.missing: {en: "missing", zh: "缺失"}
comparison.status.no_baseline: {en: "no baseline", zh: "无基线"}
comparison.status.regression: {en: "regression", zh: "回退"}

comparison.missing: {en: "Case {case} is missing from {file}", zh: "{file} 中缺少用例 {case}"}
comparison.no_pass: {en: "Case {case} does not pass in {file}: {why}", zh: "用例 {case} 在 {file} 中未通过：{why}"}
comparison.slower:
  en: "Case {case} is {loss}% slower, beyond the limits of {percent}% and {time} us"
  zh: "用例 {case} 慢了 {loss}%，超过 {percent}% 和 {time} us 的阈值"

comparison.mean:
  en: "Cases that pass in both files: {count} of {total}. The geometric mean of their speed-ups, from medians, is {speedup}."
  zh: "{total} 个用例中有 {count} 个在两个文件中都通过，按中位数计算的加速比几何平均为 {speedup}。"
comparison.no_gain:
  en: "That is no gain while the candidate loses a case that the baseline passes."
  zh: "只要基线通过的用例在候选中未通过，该数字就不算收益。"
comparison.too_few:
  en: "Noise is unknown: an interval needs {count} rows of each case in each file."
  zh: "噪声未知：每个文件中每个用例至少有 {count} 行才能给出置信区间。"
comparison.interval:
  en: "Its 99% interval is {low}x to {high}x, if the rows are independent."
  zh: "若各行相互独立，其 99% 置信区间为 {low}x 至 {high}x。"
comparison.within_noise: {en: "The difference is within the noise.", zh: "差异在噪声范围内。"}
comparison.caveat:
  en: "optim does not know which clock made these files (`optim bench --csv` may be simulated), and did not interleave them: a machine that drifted between the two shows as a gain or a loss."
  zh: "optim 不知道这些时间是实测还是模拟（`optim bench --csv` 可能是模拟值），也没有交错测量：两次测量之间的机器漂移会表现为收益或回退。"
