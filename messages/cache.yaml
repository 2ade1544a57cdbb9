# What optim says of its cache, under --verbose.
cache.tally:
  en: "Cache: {found} results recalled, {missed} worked out"
  zh: "缓存：{found} 项结果取自缓存，{missed} 项重新计算"
