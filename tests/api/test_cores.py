"""Cores that wait for each other, and the faults of those that do not."""
import numpy as np

from family import Family
from operands import Global, Out, Scratch, random, single

cases = Family("""
#define CORE GetBlockIdx()
#define CORES GetBlockNum()

__gm__ static const int32_t squares[] = {0, 1, 4, 9, 16, 25, 36, 49};

template <class T>
void Store(const GlobalTensor<T> &to, const LocalTensor<T> &from)
{
    PipeBarrier<PIPE_ALL>();
    DataCopy(to, from, 8);
}

template <class T>
void Load(const LocalTensor<T> &to, const GlobalTensor<T> &from)
{
    PipeBarrier<PIPE_ALL>();
    DataCopy(to, from, 8);
    PipeBarrier<PIPE_ALL>();
}

template <class T>
void Clean(const GlobalTensor<T> &line)
{
    DataCacheCleanAndInvalid<T, CacheLine::SINGLE_CACHE_LINE, DcciDst::CACHELINE_OUT>(line);
}
""")
int32 = np.int32


def scratch(count=8, dtype=single):
    return Scratch(dtype, count)


def zeroed(count):
    return Global(Scratch(int32, count, before=np.zeros(count, int32)))


def rotation(wait, blocks, **more):
    """Each core doubles its row, and after `wait` takes that of the next."""
    x = random(single, 8 * blocks)
    return dict(code=f"""
Load(t, x[8 * CORE]); Adds(u, t, 0.0f, 8); Add(t, t, u, 8); Store(w[8 * CORE], t);
{wait}
Load(t, w[8 * ((CORE + 1) % CORES)]); Store(y[8 * CORE], t);""",
                x=Global(x), w=Global(scratch(8 * blocks)), y=Global(Out(np.roll(2 * x, -8))),
                t=scratch(), u=scratch(), blocks=blocks, **more)


def rotation_fault(name, kind, words, wait, blocks=4, **more):
    case = rotation(wait, blocks, **more)
    cases.fault(name, case.pop("code"), kind, words, **case)


def spins_briefly(sites):
    """Idle laps would be charged as time."""
    return all(site["calls"] < 400 for site in sites)


def soft(blocks):
    return dict(f=zeroed(8 * blocks), s=scratch(8 * blocks, int32))


for blocks in 1, 2, 48:
    cases.check(f"SyncAll orders {blocks} cores", **rotation("SyncAll();", blocks))
    cases.check(f"the software SyncAll orders {blocks} cores",
                **rotation("SyncAll(f, s); SyncAll(f, s, CORES);", blocks, **soft(blocks)))
cases.check("a cross-core flag orders all cores",
            **rotation("CrossCoreSetFlag<0, PIPE_MTE3>(3); CrossCoreWaitFlag(3);", 5))
cases.check("IBSet and IBWait order two cores", **rotation(
    "IBSet(f, s, CORE, 1); IBWait(f, s, (CORE + 1) % CORES, 1);", 5, f=zeroed(80),
    s=scratch(8, int32)))
cases.check("a barrier that a kernel builds from copies orders its cores", **rotation("""
Duplicate(s, 1, 8); Store(f[8 * CORE], s);
for (int count = 0; count < CORES;) {
    PipeBarrier<PIPE_ALL>(); DataCopy(s, f, 8 * CORES);
    count = 0;
    for (int i = 0; i < CORES; i++) count += s.GetValue(8 * i);
}""", 6, evidence=spins_briefly, **soft(6)))

cases.check("a GroupBarrier orders its groups", **rotation("""
GroupBarrier<PipeMode::MTE3_MODE> group((GM_ADDR)f.GetPhyAddr(), CORES, CORES);
for (int i = 0; i < 2; i++) { group.Arrive(CORE); group.Wait(CORE); }""", 3, f=zeroed(384)))
for gatherer in 0, 4:
    cases.check(f"core {gatherer} gathers the flags of all cores", """
f.SetValue(16 * CORE, 1); Clean(f[16 * CORE]);
for (int i = 0; CORE == gatherer && i < CORES; i++)
    do Clean(f[16 * i]); while (f.GetValue(16 * i) != 1);""",
                f=zeroed(80), gatherer=gatherer, blocks=5, evidence=spins_briefly)

cases.fault("cores race without a wait", """
DataCopy(w[8 * CORE], t, 8);
DataCopy(u, w[8 * ((CORE + 1) % CORES)], 8);""", "core_race", "SyncAll",
            w=Global(scratch(32)), t=random(single, 8), u=scratch(), blocks=4)
cases.fault("SyncAll does not order what follows it", """
SyncAll(); DataCopy(w[8 * CORE], t, 8); SyncAll(); DataCopy(u, w[8 * ((CORE + 1) % CORES)], 8);
PipeBarrier<PIPE_ALL>(); Adds(t, t, 1.0f, 8); PipeBarrier<PIPE_ALL>(); DataCopy(w[8 * CORE], t, 8);
""", "core_race", "either can come first", w=Global(scratch(32)), t=random(single, 8), u=scratch(),
            blocks=4)
cases.fault("a flag on the vector pipe does not wait for a store", """
DataCopy(w[8 * CORE], t, 8); CrossCoreSetFlag<0, PIPE_V>(0); CrossCoreWaitFlag(0);
DataCopy(u, w[8 * ((CORE + 1) % CORES)], 8); // here""", "core_race", "PIPE_MTE3",
            w=Global(scratch(32)), t=random(single, 8), u=scratch(), blocks=4)
cases.fault("IBWait orders only the core that it waits for", """
if (CORE < 2) DataCopy(w[8 * CORE], t, 8);
if (CORE == 0) IBSet(f, s, 0, 0);
if (CORE == 2) { IBWait(f, s, 0, 0); DataCopy(u, w, 8); PipeBarrier<PIPE_ALL>();
    DataCopy(u, w[8], 8); } // here""", "core_race", "on core 1",
            w=Global(scratch(32)), t=random(single, 8), u=scratch(), blocks=3, **soft(3))

rotation_fault("a core that leaves before SyncAll is a deadlock", "deadlock",
               "core 2, which has left the kernel after",
               "if (CORE == 2) return;\nSyncAll(); // here")
rotation_fault("cores at different waits are a deadlock", "deadlock",
               "core 1, which waits in CrossCoreWaitFlag at",
               "if (CORE == 1) CrossCoreWaitFlag(2);\nSyncAll(); // here")
rotation_fault("SyncAll with more blocks than cores is a deadlock", "deadlock", "49 blocks",
               "SyncAll();", 49)
rotation_fault("IBWait without its IBSet is a deadlock", "deadlock", "IBSet of its own",
               "IBWait(f, s, 0, 0); // here", **soft(4))
rotation_fault("the software SyncAll needs zeroed flags", "api_limit", "Zero that memory",
               "SyncAll(f, s); // here", f=Global(Scratch(int32, 32, np.arange(32, dtype=int32))),
               s=scratch(32, int32))
rotation_fault("the software SyncAll needs a flag for each core", "out_of_bounds", "",
               "SyncAll(f, s); // here", f=zeroed(8), s=scratch(32, int32), blocks=20)
rotation_fault("a flag's counter overflows", "api_limit", "overflows",
               "for (int i = 0; i < 16; i++) CrossCoreSetFlag<0, PIPE_V>(1); // here")
cases.unsupported("a flag for the cube core is refused", "CrossCoreSetFlag<2, PIPE_MTE3>(0);",
                  "mode 2")
cases.unsupported("a pipe of the cube core is refused", "PipeBarrier<PIPE_M>();", "cube core")

# Each turn multiplies before it adds, so any other order shows.
total = 0
for step in range(15):
    total = 2 * total + step % 5
cases.check("WaitPreBlock gives the cores their turns in order", """
InitDetermineComputeWorkspace(f, s);
for (int round = 0; round < 3; round++) {
    WaitPreBlock(f, s);
    Load(t, y); Muls(t, t, 2, 8); Adds(t, t, int(CORE), 8); Store(y, t);
    NotifyNextBlock(f, s);
}""", y=Global(Out(np.full(8, total, int32), before=np.zeros(8, int32))), t=scratch(8, int32),
            f=Global(scratch(40, int32)), s=scratch(48, int32), blocks=5)

x = random(single, 8)
for setter, waiter in (0, 1), (1, 0), (0, 3):
    relay = dict(x=Global(x), w=Global(scratch()), y=Global(Out(x)), f=zeroed(16), t=scratch(),
                 setter=setter, waiter=waiter, blocks=4, evidence=spins_briefly)
    cases.check(f"core {waiter} spins on a flag of core {setter} through the cache", """
if (CORE == setter) { Load(t, x); Store(w, t); PipeBarrier<PIPE_ALL>(); }
if (CORE == setter) { f.SetValue(0, 7); Clean(f); }
if (CORE == waiter) {
    while (f.GetValue(0) != 7) Clean(f);
    Load(t, w); Store(y, t);
}""", **relay)
    cases.check(f"core {waiter} spins on a flag of core {setter} past the cache", """
auto *flag = const_cast<int32_t *>(f.GetPhyAddr());
if (CORE == setter) { Load(t, x); Store(w, t); PipeBarrier<PIPE_ALL>(); }
if (CORE == setter) WriteGmByPassDCache(flag, 7);
if (CORE == waiter) {
    while (ReadGmByPassDCache(flag) != 7) {}
    Load(t, w); Store(y, t);
}""", **relay)
cases.fault("a spin on a flag that nobody sets is a deadlock", """
while (ReadGmByPassDCache(const_cast<int32_t *>(f.GetPhyAddr())) != 7) {} // here""",
            "deadlock", "no core is left", f=zeroed(16), blocks=1)
cases.fault("a spin that never refreshes its cache is no wait", """
if (CORE == 1) { f.SetValue(0, 7); Clean(f); }
if (CORE == 0) while (f.GetValue(0) != 7) {}""", "core_race", f=zeroed(16), blocks=2)
cases.check("a flag may fill a whole line", """
if (CORE == 0) { Duplicate(s, 7, 16); PipeBarrier<PIPE_ALL>(); DataCopy(f, s, 16); }
if (CORE == 1) while (f.GetValue(0) != 7) Clean(f);""",
            f=zeroed(16), s=scratch(16, int32), blocks=2)
cases.fault("a million reads hide no race", """
if (CORE == 0) for (int i = 0; i <= 1 << 20; i++) f.GetValue(i % 4000);
if (CORE == 0) f.GetValue(4080);
if (CORE == 1) f.SetValue(4080, 7); // here""", "core_race", f=zeroed(4096), blocks=2)
cases.fault("one look at a flag is no wait", """
if (CORE == 0) { f.SetValue(0, 7); Clean(f); }
if (CORE == 1) { Clean(f); t.SetValue(0, f.GetValue(0)); }""",
            "core_race", f=zeroed(16), t=scratch(8, int32), blocks=2)

PUBLISH = """
if (early) t.SetValue(0, w.GetValue(16 * ((CORE + 1) % CORES)));
SyncAll();
w.SetValue(16 * CORE, CORE + 1.0f);
if (clean == 1) Clean(w[16 * CORE]);
if (clean == 2) DataCacheCleanAndInvalid<float, CacheLine::ENTIRE_DATA_CACHE>(w);
SyncAll();
if (refresh) Clean(w[16 * ((CORE + 1) % CORES)]);
t.SetValue(0, w.GetValue(16 * ((CORE + 1) % CORES))); // here"""


def publishing(clean, early=False, refresh=False):
    return dict(w=Global(Scratch(single, 64, np.zeros(64, single))), t=Out(single([2])), blocks=4,
                clean=clean, early=early, refresh=refresh)


cases.check("a cleaned line reaches other cores", PUBLISH, **publishing(1))
cases.check("a cleaned cache reaches other cores", PUBLISH, **publishing(2))
cases.fault("a scalar store stays in its cache across SyncAll", PUBLISH, "core_race",
            "DataCacheCleanAndInvalid after", **publishing(0))
cases.fault("a line that was cached before SyncAll is stale", PUBLISH, "core_race",
            "as it was before", "warning", **publishing(1, early=True))
cases.check("an invalidated line is fresh", PUBLISH, **publishing(1, early=True, refresh=True))

OWN_STORE = "w.SetValue(0, 5.0f); if (clean) Clean(w);\nDataCopy(t, w, 8); // here"
own_store = dict(w=Global(Scratch(single, 16, np.zeros(16, single))),
                 t=Out(single([5, 0, 0, 0, 0, 0, 0, 0])))
cases.check("a copy sees a scalar store once it is cleaned", OWN_STORE, clean=True, **own_store)
cases.fault("a copy does not see it before", OWN_STORE, "pipe_hazard", clean=False, **own_store)
cases.check("stores past the cache may share a line",
            "WriteGmByPassDCache(const_cast<int32_t *>(y.GetPhyAddr()) + CORE, int(CORE));",
            y=Global(Out(np.arange(9, dtype=int32))), blocks=9)

TABLE = """GlobalTensor<int32_t> table;
int32_t own[8] = {};
table.SetGlobalBuffer(on_stack ? own : (__gm__ int32_t *)squares);
if (stores) DataCopy(table, t, 8); else DataCopy(t, table, 8); // here
t(0) = table.GetValue(7);"""
cases.check("every core may read a table at file scope as GM", TABLE, on_stack=False, stores=False,
            t=Out(int32([49, 1, 4, 9, 16, 25, 36, 49])), blocks=3)
cases.fault("a table cannot be written", TABLE, "out_of_bounds", "constant table",
            on_stack=False, stores=True, t=scratch(8, int32))
cases.fault("a table has its bounds",
            "GlobalTensor<int32_t> table; table.SetGlobalBuffer((__gm__ int32_t *)squares);"
            "table.GetValue(200);", "out_of_bounds", "of a constant table, which has 32")
cases.fault("the stack is no GM", TABLE, "out_of_bounds", "far from any", on_stack=True,
            stores=False, t=scratch(8, int32))

cases.main()
