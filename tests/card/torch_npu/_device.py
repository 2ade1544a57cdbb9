"""The device: its queue of launches, its clock, its L2 cache and its faults.

Results are computed at once. Only what the host can observe of time and of faults is put off until
it waits for the device."""
import collections
import dataclasses
import hashlib
import os
import statistics
import time

from . import _settings

WATCHDOG_S = 547
WARM_SHARE = 0.6  # of its time that a kernel takes when its data is in L2
FIRST_LAUNCH_FACTOR = 4
L2_MIB = {"Ascend910B4": 96, "Ascend910B4-1": 168, "Ascend910_9362": 168}
DEFAULT_STREAM = 2
HANG = -1
ERRORS = {
    107001: "Invalid device ID.",
    107027: "The stream is captured.",
    207001: "Failed to apply for memory.",
    507008: "Failed to obtain the SOC version.",
    507011: "Model execution failed.",
    507014: "The aicore execution times out.",
    507015: "The aicore execution is abnormal.",
    507018: "The aicpu execution is abnormal.",
    507033: "Failed to start the device.",
    507034: "Vector core execution timed out.",
    507035: "The vector core execution is abnormal.",
    507046: "In the specified timeout waiting event, all tasks in the specified stream are not "
            "completed.",
    507899: "An internal error occurs in the Driver module.",
}


@dataclasses.dataclass
class Launch:
    name: str
    type: str
    us: float  # with a cold cache, and a steady clock
    blocks: int = 1
    touched: tuple = ()  # (address, bytes)
    pipes: tuple = (0.1, 0.05, 0.6, 0.3)  # vector, scalar, MTE2, MTE3
    fault: int = 0  # an error code, or HANG
    cause: str = "The address for the MTE instruction is out of range"
    beside: bool = False  # it runs on another stream, from half-way through the launch before it
    lucky: bool = False
    inputs: tuple = ()  # shapes, which only a built-in operator reports
    # The rest is the device's to fill in.
    stream: int = DEFAULT_STREAM
    start_ns: int = 0
    duration_ns: int = 0
    step: object = None  # the profiler's, when the host launched it; None from a graph
    in_graph: bool = False


class State:
    started = False
    index = 0
    stream = DEFAULT_STREAM
    error = None  # once a fault has surfaced
    queue = []
    last = None
    free_ns = collections.defaultdict(int)  # by stream
    launches = collections.Counter()  # by name
    traffic = 0
    touched_at = {}  # the traffic so far when an address was last touched
    capture = None  # the list of work that a graph is being given
    replaying = False
    recording = None  # the profiler's list of finished launches
    step = None
    ever_recorded = False


_NORMAL = statistics.NormalDist()
_EPOCH_NS = time.time_ns() - time.monotonic_ns()


def acl_error(function, code, detail=""):
    return RuntimeError(
        f"{function}:build/CMakeFiles/torch_npu.dir/compiler_depend.ts:1 NPU function error: "
        f"{function}, error code is {code}\n"
        f"[ERROR] {time.strftime('%Y-%m-%d-%H:%M:%S')} (PID:{os.getpid()}, Device:{State.index}, "
        f"RankID:-1) ERR00100 PTA call acl api failed\n[Error]: {ERRORS[code]}\n"
        f"        Rectify the fault based on the error information in the ascend log.\n{detail}")


def device_count():
    present = _settings.card()["devices"]
    visible = os.environ.get("ASCEND_RT_VISIBLE_DEVICES")
    if visible is None:
        return present
    return sum(word.isdigit() and int(word) < present for word in visible.split(","))


def start(index=None):
    """What every use of the device begins with."""
    if State.error:
        raise RuntimeError(State.error)
    if State.started and index in (None, State.index):
        return
    card = _settings.card()
    index = State.index if index is None else index
    if index >= device_count():
        raise acl_error("aclrtSetDevice", 107001)
    if card["start_error"]:
        raise acl_error("aclrtSetDevice", card["start_error"])
    if card["dead_after_hang"] and os.path.exists(_settings.path("hung")):
        raise acl_error("aclrtSetDevice", 507033)
    State.started, State.index = True, index
    _settings.note("start", index)


def l2_bytes(card):
    return L2_MIB.get(card["soc"], 192) << 20


def _is_warm(launch, card):
    ages = [State.traffic - State.touched_at.get(address, -1 << 62)
            for address, _ in launch.touched]
    State.touched_at.update((address, State.traffic) for address, _ in launch.touched)
    State.traffic += sum(size for _, size in launch.touched)
    return bool(ages) and ages[0] < l2_bytes(card)


def _clock_factor(card):
    """The drift rises and falls with the launches of all processes, so it needs no real time."""
    tick = _settings.count("launch")
    phase = tick / card["drift_over"] % 2
    bits = hashlib.sha1(b"%d %d" % (card["seed"], tick)).digest()
    noise = card["noise"] * _NORMAL.inv_cdf((int.from_bytes(bits[:4], "big") + 0.5) / 2**32)
    return (1 + card["drift"] * min(phase, 2 - phase)) * (1 + noise)


def now_ns():
    return max(_EPOCH_NS + time.monotonic_ns(), State.free_ns[State.stream])


def enqueue(launch):
    card = _settings.card()
    factor = _clock_factor(card) * (WARM_SHARE if _is_warm(launch, card) else 1)
    State.launches[launch.name] += 1
    if State.launches[launch.name] <= card["slow_first"]:
        factor *= FIRST_LAUNCH_FACTOR
    launch = dataclasses.replace(
        launch, duration_ns=round(launch.us * factor * (100 if launch.lucky else 1000)),
        stream=State.stream + launch.beside, in_graph=State.replaying,
        step=None if State.replaying else State.step,
        start_ns=State.last.start_ns + State.last.duration_ns // 2 if launch.beside
        else now_ns() + 500)
    State.free_ns[State.stream] = max(State.free_ns[State.stream],
                                      launch.start_ns + launch.duration_ns)
    State.last = launch
    State.queue.append(launch)
    if os.environ.get("ASCEND_LAUNCH_BLOCKING") == "1":
        synchronize()


def submit(work):
    """Does `work`, which computes and enqueues; or gives it to the graph that is being captured."""
    start()
    if State.capture is None:
        work()
    else:
        State.capture.append(work)


def _surface(launch, function):
    code = launch.fault
    if code == HANG:
        with open(_settings.path("hung"), "w") as file:
            print(os.getpid(), file=file)
        time.sleep(WATCHDOG_S)
        code = 507034
    error = acl_error(
        function, code,
        "EZ9999: Inner Error!\n"
        f"EZ9999: [PID: {os.getpid()}] The error from device(chipId:0, dieId:0), serial number is "
        "1, there is an aivec error exception, core id is 0, error code = 0x800000\n"
        "        TraceBack (most recent call last):\n"
        f"        The extend info: errcode:(0x800000, 0, 0) errorStr: {launch.cause}. "
        "fixp_error0 info: 0x0\n"
        f"        Aicore kernel execute failed, device_id={State.index}, "
        f"stream_id={launch.stream}, fault kernel_name={launch.name}\n")
    State.error = str(error)
    _settings.note("fault", code)
    raise error


def synchronize(function="AclrtSynchronizeDeviceWithTimeout"):
    start()
    if State.capture is not None:
        raise acl_error(function, 107027)
    queue, State.queue = State.queue, []
    for launch in queue:
        if launch.fault:
            _surface(launch, function)
        if State.recording is not None:
            State.recording.append(launch)
