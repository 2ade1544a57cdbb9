# A card's profiler files (card/profiler/), and `optim profile --from`.
profiler.flaw.ragged:
  en: "This row has more or fewer cells than the header, so its cells may have slipped. Its times are taken as they stand."
  zh: "该行的单元格数与表头不符，各列可能错位。其时间按原样计入。"
profiler.flaw.no_duration:
  en: "This row has no duration, and is left out."
  zh: "该行没有耗时，未计入。"
profiler.flaw.no_start:
  en: "This row has no start time, so the union and the gaps are unknown."
  zh: "该行没有开始时间，因此无法得出区间并集和空闲间隔。"
profiler.flaw.rounded_start:
  en: "This start time has been rounded, as a spreadsheet does on saving, so the union and the gaps are unknown. Use the file as the profiler wrote it."
  zh: "该开始时间已被舍入（电子表格保存时常见），因此无法得出区间并集和空闲间隔。请使用 profiler 生成的原始文件。"
profiler.flaw.totals:
  en: "This row holds totals, and is left out."
  zh: "该行是合计行，未计入。"
profiler.flaw.more:
  en: "{flaw} There are {count} such rows."
  zh: "{flaw}此类行共 {count} 行。"
