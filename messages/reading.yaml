# Why a part of an operator's source was not read. See docs/reading.md.
reading.syntax:
  en: "optim does not understand `{code}`"
  zh: "optim 无法解析 `{code}`"
reading.not_text:
  en: "the file holds NUL bytes, as UTF-16 does; save it as UTF-8"
  zh: "文件含有 NUL 字节（可能是 UTF-16）；请另存为 UTF-8"
reading.line_ends:
  en: "its lines end in CR alone; save it with LF or CRLF"
  zh: "文件仅以 CR 换行；请改用 LF 或 CRLF 保存"
reading.open_if:
  en: "this #if has no #endif"
  zh: "此 #if 没有对应的 #endif"
reading.stray_directive:
  en: "this #{directive} has no #if"
  zh: "此 #{directive} 没有对应的 #if"
reading.open_brace:
  en: "this brace is never closed in the branches that Atlas A2 compiles"
  zh: "在 Atlas A2 编译的分支中，此花括号没有闭合"
reading.open_comment:
  en: "a comment after this line is never closed"
  zh: "此行之后有一段注释没有闭合"
reading.macro_limit:
  en: "its macros make too much code, so those from here on were not expanded"
  zh: "宏展开的代码过多，此后的宏未展开"
reading.other_config:
  en: "its OpDef is configured for {chip}, and not for ascend910b"
  zh: "其 OpDef 配置的是 {chip}，没有 ascend910b"
reading.newer_api:
  en: "its kernel uses {word}, which Atlas A2 does not have"
  zh: "其核函数使用了 Atlas A2 不支持的 {word}"
reading.other_folder:
  en: "its kernel is in files that are named for another chip"
  zh: "其核函数位于以其他芯片命名的文件中"
reading.open_base:
  en: "the base class {name} is a template parameter, so calls into it are not followed"
  zh: "基类 {name} 是模板参数，无法跟踪对它的调用"
reading.absent:
  en: "the kernel relies on {name}, which is defined outside the operator's folder"
  zh: "核函数依赖 {name}，而它的定义不在算子目录中"
reading.no_entry:
  en: "no __global__ function is to be seen in the code that Atlas A2 compiles"
  zh: "在 Atlas A2 编译的代码中找不到 __global__ 函数"
