design.disagreement:
  en: "design.md and the code disagree: {fact} See {design} and {code}."
  zh: "design.md 与代码不一致：{fact}见 {design} 与 {code}。"
design.buffer_not_in_code:
  en: "it plans {name}, but no InitBuffer call has that name."
  zh: "文档规划了 {name}，但代码中没有同名的 InitBuffer。"
design.buffer_not_in_plan:
  en: "its UB table lacks {names}."
  zh: "UB 分配表中缺少 {names}。"
design.slots:
  en: "the buffer count of {name} is {planned} in the plan, but {coded} in the code."
  zh: "{name} 的缓冲块数在文档中为 {planned}，在代码中为 {coded}。"
design.size:
  en: "the size of {name} is {planned} in the plan, but {coded} in the code."
  zh: "{name} 的大小在文档中为 {planned}，在代码中为 {coded}。"
design.interface:
  en: "{name} takes ({planned}) in the plan, but ({coded}) in the code."
  zh: "{name} 的参数在文档中为 ({planned})，在代码中为 ({coded})。"
design.dtypes:
  en: "it lists the dtypes {planned}, but the host accepts {coded}."
  zh: "文档列出的数据类型为 {planned}，而 host 侧接受的是 {coded}。"
design.cores:
  en: "it plans {planned} cores, but the code has {coded}."
  zh: "文档规划使用 {planned} 个核，而代码中是 {coded} 个。"
design.all_cores:
  en: "it plans {planned} cores, but the code takes the count from the platform."
  zh: "文档规划使用 {planned} 个核，而代码的核数来自平台查询。"
design.not_doubled:
  en: "it plans double buffering, but every queue has one buffer."
  zh: "文档规划了 double buffer，但每个队列都只有一块缓冲。"
design.doubled:
  en: "it plans no double buffering, but every queue has several buffers."
  zh: "文档说明不使用 double buffer，但每个队列都有多块缓冲。"
design.widening:
  en: "it widens to float32, but the kernel has no Cast, and {api} computes in 16 bits."
  zh: "文档要求升精度到 float32，但 kernel 中没有 Cast，{api} 直接以 16 位浮点计算。"
design.call:
  en: "its code sample calls {api}, which the kernel never does."
  zh: "文档的示例代码调用了 {api}，而 kernel 中没有该调用。"
design.constant:
  en: "{name} is {planned} in the plan, but {coded} in the code."
  zh: "{name} 在文档中为 {planned}，在代码中为 {coded}。"
design.not_elementwise:
  en: "it describes an element-wise operator, but the kernel combines elements with {api}."
  zh: "文档称其为逐元素算子，但 kernel 用 {api} 做了跨元素计算。"
design.not_row:
  en: "it describes a row-wise operator, but the kernel multiplies matrices with {api}."
  zh: "文档称其为按行处理的算子，但 kernel 用 {api} 做了矩阵乘。"
design.not_cube:
  en: "it describes a cube operator, but the kernel never uses the cube unit."
  zh: "文档称其为 Cube 算子，但 kernel 没有使用 Cube 单元。"
design.tile:
  en: "it plans tiles of {planned} elements, but {name} holds {coded}."
  zh: "文档规划每个 tile 为 {planned} 个元素，而 {name} 的容量是 {coded} 个。"
