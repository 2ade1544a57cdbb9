"""Prints a kernel_details.csv of a million rows, as wide as a real one, for scripts/benchmark.

`typical` has 200 kernels, in the order of time. `worst` gives every launch a name of its own, as
collective operations have, and shuffles the starts.
"""
import random
import sys

ROWS = 1_000_000
CUBE = ["mac", "scalar", "mte1", "mte2", "fixpipe"]
VECTOR = ["vec", "scalar", "mte2", "mte3"]


def core_headings(prefix, time, pipes):
    pairs = [f"{prefix}_{pipe}_{what}" for pipe in pipes for what in ("time(us)", "ratio")]
    return [time, f"{prefix}_total_cycles", *pairs, f"{prefix}_icache_miss_rate"]


def header():
    return ",".join([
        "Step Id,Model ID,Task ID,Stream ID,Name,Type,OP State,Accelerator Core,Start Time(us)",
        "Duration(us),Wait Time(us),Block Dim,Mix Block Dim,HF32 Eligible",
        *(f"{side} {what}" for side in ("Input", "Output")
          for what in ("Shapes", "Data Types", "Formats")),
        "Context ID",
        *core_headings("aic", "aicore_time(us)", CUBE),
        *core_headings("aiv", "aiv_time(us)", VECTOR),
        "cube_utilization(%)",
    ])


def details(rng):
    """The cells after the duration."""
    shape = f"{rng.randrange(1, 65)},{rng.randrange(1, 9000)},{rng.randrange(1, 9000)}"
    cells = [f"{rng.uniform(0, 90):.3f}", str(rng.randrange(1, 25)), "48", "NO",
             f'"""{shape};{shape}"""', "DT_BF16;DT_BF16", "ND;ND",
             f'"""{shape}"""', "DT_BF16", "ND", "N/A"]
    for pipes in (CUBE, VECTOR):
        cells += [f"{rng.uniform(1, 400):.3f}", str(rng.randrange(10**7))]
        for _ in pipes:
            cells += [str(round(rng.uniform(0, 300), 3)), str(round(rng.random(), 3))]
        cells.append(str(round(rng.random() / 10, 3)))
    return ",".join([*cells, f"{rng.uniform(0, 100):.3f}"])


def main(worst):
    rng = random.Random(1)
    tails = [details(rng) for _ in range(5000)]
    order = list(range(ROWS))
    if worst:
        rng.shuffle(order)
    sys.stdout.write(header() + "\r\n")
    for i in order:
        bits = rng.getrandbits(48)
        kernel = i if worst else bits % 200
        start, duration = 1790000000000000000 + i * 60_000 + bits % 997, 2000 + bits % 99_991
        sys.stdout.write(
            f"{i // 10_000},4294967295,{i % 65536},{bits % 3},"
            f"aclnnFusedBlend_FusedBlendAiCore_FusedBlend_{kernel},FusedBlend,dynamic,MIX_AIC,"
            f"{start // 1000}.{start % 1000:03}\t,{duration / 1000},{tails[bits % 5000]}\r\n")


if __name__ == "__main__":
    main({"typical": False, "worst": True}[sys.argv[1]])
