"""What the agent does for optim. card/link/wire.h describes the messages."""

import json
import os
import socket
import stat
import sys
import time
from contextlib import suppress
from functools import partial
from itertools import count
from typing import Any, Dict, Iterable, Iterator, Optional, Sequence, Tuple

from optim_card.agent import remove_tree
from optim_card.agent_processes import Command, Stuck

FRAME_SIZE = 1 << 18
PULSE_S = 1.0
LEAVING_S = 5.0  # for a process to end by itself once its conversation is over

Message = Dict[str, Any]
Answer = Tuple[Message, Sequence[Iterable[bytes]]]  # a reply, and the streams that follow it


def read_exactly(size: int) -> bytes:
    data = sys.stdin.buffer.read(size)
    if len(data) < size:
        raise EOFError
    return data


def read_frame() -> bytes:
    return read_exactly(int.from_bytes(read_exactly(4), "big"))


def write_frame(data: bytes) -> None:
    sys.stdout.buffer.write(len(data).to_bytes(4, "big"))
    sys.stdout.buffer.write(data)


def in_frames(data: bytes) -> Iterator[bytes]:
    return (data[start:start + FRAME_SIZE] for start in range(0, len(data), FRAME_SIZE))


def describe(error: Exception, path: Optional[str]) -> str:
    if isinstance(error, OSError) and error.strerror:
        path = error.filename or path
        return f"{path}: {error.strerror}" if path else error.strerror
    return str(error)


class Server:
    def __init__(self, folder: str) -> None:
        self.folder = folder
        self.numbers = count(1)
        self.processes: Dict[int, Command] = {}
        self.put_failure: Optional[str] = None
        self.last_pulse = 0.0

    def serve(self, greeting: str) -> None:
        sys.stdout.buffer.write(greeting.encode())
        while True:
            sys.stdout.buffer.flush()
            request = json.loads(read_frame().decode("utf-8", "surrogateescape"))
            self.last_pulse = time.monotonic()
            try:
                answer = getattr(self, "do_" + request["do"])(request)
            except (OSError, Stuck) as error:
                answer = {"error": describe(error, request.get("path"))}, []
            if answer:
                self.send(answer)

    def send(self, answer: Answer) -> None:
        reply, streams = answer
        write_frame(json.dumps(reply, ensure_ascii=False).encode("utf-8", "surrogateescape"))
        for stream in streams:
            for frame in stream:
                write_frame(frame)
            write_frame(b"")

    def pulse(self) -> None:
        if time.monotonic() - self.last_pulse > PULSE_S:
            self.last_pulse = time.monotonic()
            write_frame(b"")
            sys.stdout.buffer.flush()

    def own(self, path: str) -> str:
        """Nothing is written or removed outside the folder, even through a symbolic link."""
        parent, name = os.path.split(os.path.normpath(path))
        parent = os.path.realpath(parent)
        if not (parent + os.sep).startswith(self.folder + os.sep):
            raise PermissionError(f"{path} is outside optim's own folder")
        return os.path.join(parent, name)

    def do_folder(self, _: Message) -> Answer:
        path = os.path.join(self.folder, str(next(self.numbers)))
        os.mkdir(path, 0o700)
        return {"path": path}, []

    def do_remove(self, request: Message) -> Answer:
        remove_tree(self.own(request["path"]))
        return {}, []

    def store(self, request: Message, content: Iterator[bytes]) -> None:
        path = self.own(request["path"])
        os.makedirs(os.path.dirname(path), exist_ok=True)
        with suppress(FileNotFoundError):
            os.unlink(path)
        if "target" in request:
            os.symlink(request["target"], path)
            return
        mode = 0o755 if request["is_executable"] else 0o644
        try:
            with open(path, "xb", opener=partial(os.open, mode=mode)) as file:
                file.writelines(content)
        except OSError:
            remove_tree(path)
            raise

    def do_put(self, request: Message) -> None:
        """No reply, so that many files need not wait for each other: `settle` tells of failure."""
        content = iter(read_frame, b"")
        try:
            if not self.put_failure:
                self.store(request, content)
        except OSError as error:
            self.put_failure = describe(error, request["path"])
        for _ in content:
            pass

    def do_settle(self, _: Message) -> Answer:
        failure, self.put_failure = self.put_failure, None
        return {"error": failure} if failure else {}, []

    def do_get(self, request: Message) -> Answer:
        status = os.stat(request["path"])
        if not stat.S_ISREG(status.st_mode):
            raise OSError(f"{request['path']} is not a regular file")
        file = open(request["path"], "rb")

        def content() -> Iterator[bytes]:
            with file:
                yield from iter(partial(file.read, FRAME_SIZE), b"")

        return {"is_executable": bool(status.st_mode & stat.S_IXUSR)}, [content()]

    def attend(self, command: Command, timeout_s: float) -> Answer:
        reply = command.attend(timeout_s)
        if reply is None:
            command.end()
        return command.ending(), [in_frames(data)
                                  for data in (*command.take_output(), reply or b"")]

    def do_run(self, request: Message) -> Answer:
        return self.attend(Command(request, self.folder, self.pulse), request["timeout_s"])

    def do_start(self, request: Message) -> Answer:
        number = next(self.numbers)
        self.processes[number] = Command(request, self.folder, self.pulse, converses=True)
        return {"process": number}, []

    def do_ask(self, request: Message) -> Answer:
        command = self.processes[request["process"]]
        if command.process.returncode is not None:
            return command.ending(), [[], [], []]
        command.unsent = request["line"].encode("utf-8", "surrogateescape") + b"\n"
        return self.attend(command, request["timeout_s"])

    def do_stop(self, request: Message) -> Answer:
        command = self.processes.pop(request["process"])
        if not command.has_ended():
            command.socket.shutdown(socket.SHUT_WR)
            command.attend(LEAVING_S)
        command.end()
        return {}, []
