id: "3.1"
stage: api
title: {en: TPipe as a class member, zh: TPipe 作为类成员}
why:
  en: A TPipe's constructor publishes its address, so the compiler must assume that anything may change the object around it. That object's scalars are then read from memory at every use. In the published case, scalar time fell from 281 to 236 us. No gain in task time is published, so the finding is in sight only where the scalar unit is the limit.
  zh: TPipe 的构造函数会把自身地址写入全局指针，编译器只能假定包含它的对象随时可能被修改，于是该对象的标量每次使用都要重新从内存读取。公开案例中标量耗时从 281 us 降到 236 us，但没有给出任务总耗时的收益，因此只有标量单元成为瓶颈时才默认显示。
not_when:
  - {en: The class holds a pointer or a reference., zh: 类中保存的是指针或引用。}
  - {en: The TPipe is a local of the entry function., zh: TPipe 是核函数入口处的局部变量。}
  - {en: Scalar time is not the limit., zh: 标量耗时不是瓶颈。}
check: pipe_member
fix: mechanical
priority: 5
thresholds:
  limit_share: 0.5 # of the time, from which the scalar unit is the limit
  least_share: 0.2 # below this the rule is clean; between the two, the finding is minor
  tiny_tile_bytes: 1024 # without a run, tiles up to this size show that the scalar unit matters
messages:
  member:
    en: "The TPipe {name} lives inside the kernel's object, which stops the compiler from folding that object's scalars. Only a card can show what it costs."
    zh: "TPipe 对象 {name} 位于 kernel 类内部，使编译器无法对类内标量做常量折叠与传播。实际开销只能在真实的卡上测出。"
  tiny_tiles:
    en: "The TPipe {name} lives inside the kernel's object, which stops the compiler from folding that object's scalars, and with tiles this small the scalar unit's work counts. Only a card can show what it costs."
    zh: "TPipe 对象 {name} 位于 kernel 类内部，使编译器无法对类内标量做常量折叠与传播；而 tile 很小，标量开销不可忽略。实际开销只能在真实的卡上测出。"
  run:
    en: "The scalar unit is busy for {percent}% of the time, and the TPipe {name} lives inside the kernel's object, which stops the compiler from folding that object's scalars. Only a card can show what it costs."
    zh: "标量单元忙碌时间占 {percent}%，而 TPipe 对象 {name} 位于 kernel 类内部，使编译器无法对类内标量做常量折叠与传播。实际开销只能在真实的卡上测出。"
advice:
  en: Declare the TPipe in the kernel's entry function, and give the class a pointer to it.
  zh: 在核函数入口处定义 TPipe，类中只保存它的指针。
source:
  - Ascend/agent-skills, ascendc-operator-performance-optim
  - asc-devkit, the operator practice guide (scalar time from 281 to 236 us; no task time is given)
examples:
  given:
    kernel: |
      class Kernel {
          __aicore__ void Run(GlobalTensor<half> xGm, LocalTensor<half> x, int n) {
              for (int i = 0; i < n; i++) DataCopy(x, xGm[i * 128], 128);
          }
          AscendC::TPipe pipe;
      };
    run: {time_us: 100, scalar_us: 80, vector_us: 10, mte2_us: 10, mte3_us: 10}
  match:
    - {why: a member by value beside tiny tiles, at: TPipe, says: tiles this small}
    - {why: "minor without a run: a member by value beside tiles of any size", edit: [", 128)", ", n)"], says: scalars. Only}
    - {why: a kernel that is bound by its scalar unit, run: {}, says: 80%}
    - why: a card that shows more scalar time than the simulator
      run: {scalar_us: 10}
      card: {time_us: 100, pipe_share: [0.7, 0.1, 0.1, 0.1]}
      says: 70%
  no_match:
    - {why: a pointer, edit: [" pipe", " *pipe"], verdict: clean}
    - {why: a reference, edit: [" pipe", " &pipe"]}
    - {why: a local of the entry, edit: ["AscendC::TPipe pipe;", "}; __aicore__ void op() { TPipe pipe;"], verdict: clean}
    - {why: scalar time is not the limit, run: {scalar_us: 10, vector_us: 10, mte2_us: 90, mte3_us: 40}}
    - {why: no pipe, edit: ["AscendC::TPipe", "int"], verdict: not_applicable}
