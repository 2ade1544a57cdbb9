# optim calibrate, and chips from users' files.
backend.calibrating: {en: "for the calibration", zh: "用于校准"}
chip.calibrated: {en: "{soc}, calibrated", zh: "{soc}，已校准"}
chip.from_file: {en: "{soc}, from a chip file", zh: "{soc}，来自芯片文件"}
chip.file: {en: "Simulated times use the chip file `{file}` (digest {digest}).", zh: "模拟耗时依据芯片文件 `{file}`（摘要 {digest}）。"}

calibrate.tracing: {en: "Simulating the cases of {op}", zh: "正在模拟 {op} 的用例"}
calibrate.fitting: {en: "Fitting to {count} rows", zh: "正在拟合 {count} 行数据"}
calibrate.leaving_out: {en: "Fitting again, without the family {family}", zh: "正在去掉 {family} 组重新拟合"}
calibrate.times_saved:
  en: "The measured times are in {file}. `optim calibrate --times` fits to them again, with no card."
  zh: "实测耗时已存入 {file}。用 `optim calibrate --times` 可再次拟合，无需实卡。"
calibrate.some_times_saved:
  en: "Measuring stopped early. The times of the operators that were finished are in {file}; `optim calibrate --times` fits to those alone."
  zh: "测量提前中止。已测完的算子的耗时已存入 {file}；用 `optim calibrate --times` 可仅按这些数据拟合。"

calibrate.title: {en: "{soc}: simulated times against measured ones", zh: "{soc}：模拟耗时与实测耗时对比"}
calibrate.layer_title:
  en: "The architecture's constants: simulated times against measured ones"
  zh: "架构常数：模拟耗时与实测耗时对比"
calibrate.stage.before: {en: "Before the fit", zh: "拟合前"}
calibrate.stage.after: {en: "After the fit", zh: "拟合后"}
calibrate.stage.left_out: {en: "With each row's family left out of the fit", zh: "拟合时去掉该行所在的组"}
calibrate.score:
  en: "{stage}: median error {median} and worst {worst}, over {count} rows of grades A and B."
  zh: "{stage}：{count} 行 A、B 级数据的误差中位数为 {median}，最大为 {worst}。"
calibrate.poor:
  en: "The model does not explain these times, so do not rely on this fit. Check that they are device times in µs, of the cases named, on a card that was otherwise idle."
  zh: "模型无法解释这些耗时，请勿依赖本次拟合。请确认它们是所列用例的设备耗时（单位 µs），且测量时实卡没有其他负载。"
calibrate.pairs:
  en: "The direction is right on all {count} pairs that differ by 5% or more."
  zh: "相差 5% 及以上的 {count} 对数据，快慢方向全部正确。"
calibrate.wrong_pairs:
  en: "Of {count} pairs that differ by 5% or more, the direction is wrong on {rows}."
  zh: "相差 5% 及以上的 {count} 对数据中，{rows} 的快慢方向有误。"

calibrate.rows: {en: "Rows", zh: "各行数据"}
calibrate.column.row: {en: "Row", zh: "行"}
calibrate.column.grade: {en: "Grade", zh: "等级"}
calibrate.column.card: {en: "Measured, µs", zh: "实测（µs）"}
calibrate.column.simulated: {en: "Simulated, µs", zh: "模拟（µs）"}
calibrate.error.before: {en: "Error before", zh: "拟合前误差"}
calibrate.error.after: {en: "Error after", zh: "拟合后误差"}
calibrate.error.left_out: {en: "Left out", zh: "留出误差"}
calibrate.problem: {en: "{row} is left out: {why}", zh: "未使用 {row}：{why}"}

calibrate.constants: {en: "Constants", zh: "模型常数"}
calibrate.column.constant: {en: "Constant", zh: "常数"}
calibrate.column.prior: {en: "Before", zh: "拟合前"}
calibrate.column.value: {en: "After", zh: "拟合后"}
calibrate.column.calibrated: {en: "Calibrated", zh: "已校准"}
calibrate.yes: {en: "yes", zh: "是"}
calibrate.no: {en: "no", zh: "否"}
calibrate.column.standing: {en: "What the rows say", zh: "数据的支持程度"}
calibrate.standing.undetermined: {en: "too little: left as it was", zh: "不足以确定，保持原值"}
calibrate.standing.bounded: {en: "they only bound it", zh: "只能给出界限"}
calibrate.standing.one_row: {en: "it rests on the one row {row}", zh: "仅由 {row} 一行确定"}
calibrate.standing.determined:
  en: "{count} depend on it; standard error {doubt}"
  zh: "{count} 行与之相关，标准误差 {doubt}"

calibrate.use: {en: "Using it", zh: "使用方法"}
calibrate.written:
  en: "The chip is in `{file}`. Name it with `--soc`, or as `soc:` in optim.yaml. Its times are still simulated."
  zh: "芯片文件已写入 `{file}`。用 `--soc` 或 optim.yaml 中的 `soc:` 指定它即可。所得耗时仍是模拟值。"
calibrate.layer_written:
  en: "The layer is in `{file}`. Its place is in simulator/chips/fitted/, under its architecture's name."
  zh: "拟合层已写入 `{file}`。请以所属架构命名，放入 simulator/chips/fitted/。"
