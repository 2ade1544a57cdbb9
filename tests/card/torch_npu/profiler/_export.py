"""Writes the files of one profiling cycle."""
import collections
import csv
import json
import multiprocessing
import os
import shutil
import time

from .. import _device, _settings
from ..version import __version__

NO_MODEL = 4294967295
LEVEL0 = ["Step Id", "Device_id", "Name", "Type", "Accelerator Core", "Start Time(us)",
          "Duration(us)", "Wait Time(us)", "Block Dim", "Block Num"]


def say(level, message):
    print(f"{time.strftime('[%Y-%m-%d %H:%M:%S]')} [{level}] [{os.getpid()}] profiler.py: "
          f"{message}", flush=True)


def _us(ns):
    return f"{ns // 1000}.{ns % 1000:03}"


def _pipe_columns(launch):
    busy = launch.duration_ns / 1000 * 0.9
    columns = {"aicore_time(us)": 0.0, "aic_total_cycles": 0}
    for pipe in ("mac", "scalar", "mte1", "mte2", "fixpipe"):
        columns.update({f"aic_{pipe}_time(us)": 0.0, f"aic_{pipe}_ratio": 0.0})
    columns.update({"aic_icache_miss_rate": 0.0, "aiv_time(us)": round(busy, 3),
                    "aiv_total_cycles": round(busy * 1650 * launch.blocks)})
    for pipe, share in zip(("vec", "scalar", "mte2", "mte3"), launch.pipes):
        columns.update({f"aiv_{pipe}_time(us)": round(busy * share, 3),
                        f"aiv_{pipe}_ratio": round(share, 3)})
    return {**columns, "aiv_icache_miss_rate": 0.01, "cube_utilization(%)": 0}


def _step_ranges(launches):
    """A row gets the step whose own launches span its start, so a graph's rows may get none."""
    starts = collections.defaultdict(list)
    for launch in launches:
        if launch.step is not None:
            starts[launch.step].append(launch.start_ns)
    return {step: range(min(times), max(times) + 1) for step, times in starts.items()}


def _kernel_rows(launches, level, has_pipes, card):
    steps = {} if card["no_step_ids"] else _step_ranges(launches)
    block = "Block " + card["block_column"]
    end_ns = launches[0].start_ns
    for task, launch in enumerate(launches):
        step = next((step for step, span in steps.items() if launch.start_ns in span), None)
        shapes = ";".join(",".join(map(str, shape)) for shape in launch.inputs)
        row = {
            **({"Step Id": step} if steps else {}), "Device_id": _device.State.index,
            "Model ID": 48 if launch.in_graph else NO_MODEL, "Task ID": task,
            "Stream ID": launch.stream, "Name": launch.name, "Type": launch.type,
            "OP State": "dynamic", "Accelerator Core": "AI_VECTOR_CORE",
            "Start Time(us)": _us(launch.start_ns) + "\t", "Duration(us)": _us(launch.duration_ns),
            "Wait Time(us)": _us(max(launch.start_ns - end_ns, 0)), block: launch.blocks,
            "Mix " + block: 0, "HF32 Eligible": "NO",
            "Input Shapes": f'"{shapes}"' if launch.inputs else "N/A",
            **dict.fromkeys(("Input Data Types", "Input Formats", "Output Shapes",
                             "Output Data Types", "Output Formats"), "N/A"),
            "Context ID": "N/A", **(_pipe_columns(launch) if has_pipes else {})}
        if level == "Level0":
            row = {name: row[name] for name in LEVEL0 if name in row}
            row.update({"Type": "N/A", block: 0})
        end_ns = launch.start_ns + launch.duration_ns
        yield row


def _statistic_rows(launches):
    durations = collections.defaultdict(list)
    for launch in launches:
        durations[launch.type].append(launch.duration_ns)
    total = sum(launch.duration_ns for launch in launches)
    for kind, times in sorted(durations.items(), key=lambda item: -sum(item[1])):
        yield {"Device_id": _device.State.index, "OP Type": kind, "Core Type": "AI_VECTOR_CORE",
               "Count": len(times), "Total Time(us)": _us(sum(times)),
               "Min Time(us)": _us(min(times)), "Avg Time(us)": _us(sum(times) // len(times)),
               "Max Time(us)": _us(max(times)), "Ratio(%)": round(100 * sum(times) / total, 3)}


def _write_table(path, rows):
    rows = list(rows)
    with open(path, "w", newline="") as file:
        writer = csv.DictWriter(file, rows[0])
        writer.writeheader()
        writer.writerows(rows)


def export(folder, launches, level, has_pipes):
    card = _settings.card()
    output = os.path.join(folder, "ASCEND_PROFILER_OUTPUT")
    with open(os.path.join(folder, "profiler_info.json"), "w") as file:
        json.dump({"config": {"experimental_config": {"_profiler_level": level}},
                   "torch_npu_version": __version__}, file)
    if multiprocessing.current_process().daemon:
        say("ERROR", "The profiling data cannot be parsed during the daemon process, it is "
                     "recommended that you use an offline parsing interface to parse the data.")
        return
    say("INFO", f"Start parsing profiling data: {folder}")
    for name in ("FRAMEWORK", "PROF_000001_STANDIN/device_0", output):
        os.makedirs(os.path.join(folder, name), exist_ok=True)
    while card["export_hangs"]:
        time.sleep(60)
    if card["lose"] and not 0 < card["lose_times"] < _settings.count("lose"):
        launches = launches[card["lose"]:]
    for launch in launches:
        if launch.lucky:
            _settings.note("lucky", launch.step)
    _settings.note("profile", len(launches))
    if not shutil.which("msprof"):
        say("ERROR", "Export CANN Profiling data failed! msprof command not found!")
    elif launches and not card["no_csv"] and level != "Level_none":
        launches = sorted(launches, key=lambda launch: launch.start_ns)
        _write_table(f"{output}/kernel_details.csv", _kernel_rows(launches, level, has_pipes, card))
        if level != "Level0":
            _write_table(f"{output}/op_statistic.csv", _statistic_rows(launches))
    say("INFO", "All profiling data parsed in a total time of 0:00:00.010000")
