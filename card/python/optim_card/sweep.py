"""Timed calls under torch_npu's profiler. card/calls/attribution.c reads what this lays down:

    step 0        the profiler's own warm-up
    step 2k + 1   anything else (lead-in, warm-ups, restoring inputs, evicting L2), then a marker
    step 2k + 2   sample k, alone
    step 2k + 3   a marker, then as in step 2k + 1
    the last      a marker, and LEAD_OUT more

The device is idle whenever a step ends or a marker starts, so all of a call's work, on whichever
stream, starts between its two markers, and no other work does.
"""

from __future__ import annotations

import contextlib
import time
from pathlib import Path
from typing import Any

from .conversation import beat
from .device import torch, torch_npu
from .operators import Json, Launch
from .tensors import Kept, attributes_of, copy_all, read_all

LEAD_IN = 32  # launches for the profiler to lose, as it may the first few
LEAD_OUT = 2
MARKER_SHAPE = (3, 7, 11)  # tells the marker from a call's own use of its kernel
CAPTURE_WARMUPS = 3
# The profiler ends a step by the host's clock, which the card's follows only roughly.
STEP_GAP_S = 0.001


class Replay:
    """A launch, captured as a graph. That cannot be done on the default stream, nor on first use,
    when kernels are loaded."""

    def __init__(self, launch: Launch) -> None:
        if not hasattr(torch.npu, "NPUGraph"):
            raise RuntimeError("this torch_npu has no NPUGraph")
        stream = torch.npu.Stream()
        torch.npu.synchronize()
        with torch.npu.stream(stream):
            for _ in range(CAPTURE_WARMUPS):
                launch()
        torch.npu.synchronize()
        self.graph = torch.npu.NPUGraph()
        with torch.npu.graph(self.graph, stream=stream):
            self.outputs = launch()  # each replay writes to them

    def __call__(self) -> Any:
        self.graph.replay()
        return self.outputs


def check_capture(device: str) -> None:
    """Raises if not even torch's own work can be captured here."""
    tensor = torch.zeros(MARKER_SHAPE).to(device)
    replay = Replay(lambda: torch.floor(tensor))
    replay()
    torch.npu.synchronize()


class TimedCase:
    def __init__(self, call: Json, kept: Kept, launch: Launch) -> None:
        """`launch` works on the kept tensors, which it may write, and other cases may share."""
        self.originals, self.attributes = read_all(call), attributes_of(call)
        self.kept, self.launch = kept, launch

    def capture(self) -> None:
        self.restore()
        self.launch = self.kept.replays[self.attributes] = Replay(self.launch)

    def restore(self) -> None:
        copy_all(self.kept.tensors, self.originals)
        torch.npu.synchronize()

    def call(self) -> float:
        """Gives the host's time, in microseconds."""
        beat()
        start = time.perf_counter()
        outputs = self.launch()
        torch.npu.synchronize()
        elapsed = time.perf_counter() - start
        del outputs  # only now, since another stream may have been writing them
        return elapsed * 1e6


class Window:
    """One session of the profiler, which is to hold exactly `samples` samples."""

    def __init__(self, folder: Path, samples: int, l2_bytes: int, device: str) -> None:
        self.folder = folder
        self.marker = torch.zeros(MARKER_SHAPE).to(device)
        self.ballast = torch.empty(l2_bytes // 4, dtype=torch.float32, device=device)
        profiler = torch_npu.profiler
        self.stack = contextlib.ExitStack()
        self.profile = self.stack.enter_context(profiler.profile(
            activities=[profiler.ProfilerActivity.CPU, profiler.ProfilerActivity.NPU],
            schedule=profiler.schedule(wait=0, warmup=1, active=2 * samples + 1, repeat=1,
                                       skip_first=0),
            on_trace_ready=profiler.tensorboard_trace_handler(str(folder)),
            experimental_config=profiler._ExperimentalConfig(
                profiler_level=profiler.ProfilerLevel.Level1)))  # which counts the pipes too
        self.evict()
        self.mark()
        self.step()
        for _ in range(LEAD_IN):
            torch.floor(self.marker)
        torch.npu.synchronize()

    def step(self) -> None:
        torch.npu.synchronize()  # the profiler does not
        self.profile.step()
        time.sleep(STEP_GAP_S)

    def mark(self) -> None:
        torch.ceil(self.marker)
        torch.npu.synchronize()

    def evict(self) -> None:
        """By reading, so that the call finds no dirty lines to write back."""
        self.ballast.sum()
        torch.npu.synchronize()

    def sample(self, case: TimedCase) -> float:
        case.restore()
        self.evict()
        self.mark()
        self.step()
        host_us = case.call()
        self.step()
        self.mark()
        return host_us

    def close(self) -> list[str]:
        """The last step parses the trace. If that fails it only prints, and no file is found."""
        for _ in range(LEAD_OUT):
            self.mark()
        self.step()
        self.stack.close()
        return sorted(map(str, self.folder.rglob("kernel_details.csv")))
