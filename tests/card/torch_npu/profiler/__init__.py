"""torch_npu.profiler. As in the real one, hardly anything here raises: it prints and goes on."""
import datetime
import enum
import functools
import os
import re
import shutil
import socket

from .. import _device
from .._device import State
from ._export import export, say

ProfilerActivity = enum.Enum("ProfilerActivity", "CPU NPU")
ProfilerAction = enum.Enum("ProfilerAction", "NONE WARMUP RECORD RECORD_AND_SAVE", start=0)
_RECORDING = ProfilerAction.RECORD, ProfilerAction.RECORD_AND_SAVE


class ProfilerLevel:
    Level0, Level1, Level2, Level_none = "Level0", "Level1", "Level2", "Level_none"


class AiCMetrics:
    PipeUtilization = "ACL_AICORE_PIPE_UTILIZATION"
    ArithmeticUtilization = "ACL_AICORE_ARITHMETIC_UTILIZATION"
    Memory = "ACL_AICORE_MEMORY_BANDWIDTH"
    AiCoreNone = "ACL_AICORE_NONE"


class ExportType:
    Text, Db = "text", "db"


class _ExperimentalConfig:
    """It takes the arguments that every release has."""

    def __init__(self, profiler_level=ProfilerLevel.Level0, aic_metrics=AiCMetrics.PipeUtilization,
                 l2_cache=False, data_simplification=True, record_op_args=False):
        self._profiler_level = profiler_level
        self._aic_metrics = aic_metrics


class _Destination:
    """One for the process: the handler sets it when it is made, not when it is called."""
    folder = None
    worker = None


def _swallowing(function):
    @functools.wraps(function)
    def wrapper(*args, **kwargs):
        try:
            return function(*args, **kwargs)
        except Exception as error:
            say("ERROR", f"Call {function.__name__} failed. Exception: {error}")
            return None
    return wrapper


def supported_activities():
    return set(ProfilerActivity)


class schedule:
    def __init__(self, wait, active, warmup=0, repeat=0, skip_first=0):
        self.wait, self.active, self.warmup = wait, max(active, 1), warmup
        self.repeat, self.skip_first = repeat, skip_first
        if not warmup:
            say("WARNING", "Profiler won't be using warmup, this can skew profiler results")

    def __call__(self, step):
        length = self.wait + self.warmup + self.active
        cycle, place = divmod(step - self.skip_first, length)
        if cycle < 0 or 0 < self.repeat <= cycle or place < self.wait:
            return ProfilerAction.NONE
        if place < self.wait + self.warmup:
            return ProfilerAction.WARMUP
        return _RECORDING[place == length - 1]


@_swallowing
def tensorboard_trace_handler(dir_name=None, worker_name=None, analyse_flag=True):
    if dir_name and not isinstance(dir_name, str):
        say("WARNING", "Invalid parameter dir_name, reset it to default.")
        dir_name = None
    if dir_name and os.path.islink(dir_name):
        raise RuntimeError(f"Invalid input path is a soft chain: {dir_name}")
    folder = dir_name and os.path.realpath(dir_name)
    if folder and not re.fullmatch(r"[A-Za-z0-9\u4e00-\u9fa5\s./_~-]+", folder):
        raise RuntimeError(f"Invalid input path: {folder}")
    _Destination.folder, _Destination.worker = folder, worker_name
    return lambda profiler: analyse_flag and profiler._analyse()


class profile:
    def __init__(self, *, activities=None, schedule=None, on_trace_ready=None, record_shapes=False,
                 profile_memory=False, with_stack=False, with_flops=False, with_modules=False,
                 experimental_config=None):
        self._activities = set(activities or supported_activities())
        self._has_steps = schedule is not None and ProfilerActivity.CPU in self._activities
        self._config = experimental_config or _ExperimentalConfig()
        self._folder = None
        self._launches = []
        self.schedule = schedule or (lambda step: ProfilerAction.RECORD)
        self.on_trace_ready = on_trace_ready
        self.step_num = 0
        self.current_action = self.schedule(0)
        self.stopped = False
        _device.start()

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *exception):
        self.stop()

    def _prepare(self):
        stamp = datetime.datetime.now().strftime("%Y%m%d%H%M%S%f")[:-3]
        name = f"{_Destination.worker or socket.gethostname()}_{os.getpid()}_{stamp}_ascend_pt"
        self._folder = os.path.join(_Destination.folder or os.getcwd(), name)
        os.makedirs(self._folder, 0o750, exist_ok=True)

    def _finish(self):
        try:
            if ProfilerActivity.NPU in self._activities:
                _device.synchronize()
                self._launches = State.recording
        finally:
            State.recording = State.step = None
        if self.on_trace_ready:
            self.on_trace_ready(self)

    def _analyse(self):
        export(self._folder, self._launches, self._config._profiler_level,
               self._config._aic_metrics == AiCMetrics.PipeUtilization)

    def _enter(self, before, action):
        if before == ProfilerAction.RECORD_AND_SAVE:
            self._finish()
            before = ProfilerAction.NONE
        if before == ProfilerAction.NONE and action != ProfilerAction.NONE:
            self._prepare()
        if action in _RECORDING:
            if before not in _RECORDING:
                # No wait for the device here, so whatever is still queued lands in the window.
                State.recording, State.ever_recorded = [], True
            State.step = self.step_num if self._has_steps else None

    @_swallowing
    def start(self):
        self.stopped = False
        self._enter(ProfilerAction.NONE, self.current_action)

    @_swallowing
    def step(self):
        if self.stopped:
            say("WARNING", "Profiler is stopped, step takes no effect!")
            return
        self.step_num += 1
        before, self.current_action = self.current_action, self.schedule(self.step_num)
        self._enter(before, self.current_action)

    @_swallowing
    def stop(self):
        if self.current_action != ProfilerAction.NONE:
            say("WARNING", "Incorrect schedule: Stop profiler while current state is "
                f"{self.current_action.name} which may result in incomplete parsed data.")
        if self.current_action in _RECORDING:
            self._finish()
        elif self.current_action == ProfilerAction.WARMUP:
            shutil.rmtree(self._folder)
        self.stopped = True
