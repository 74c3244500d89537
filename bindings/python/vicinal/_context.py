"""Contexts, which keep devices open and kernels compiled, and the calls made on them."""

import ctypes
import threading
import weakref
from collections.abc import Callable, Generator, Mapping
from typing import Any

from ._errors import (
    CheckpointError,
    DeviceError,
    ForkedError,
    NoDeviceError,
    OutOfMemoryError,
    ValidationError,
)
from ._library import C, library, sized
from ._text import printable
from ._values import Tree, encode_arguments
from ._warnings import RawWarning

Progress = Callable[[float], object]

_ERRORS: dict[int, type[Exception]] = {
    C.BAD_ARGUMENT: ValueError,
    C.BAD_DATA: ValueError,
    C.NO_DEVICE: NoDeviceError,
    C.OUT_OF_MEMORY: OutOfMemoryError,
    C.MISMATCH: ValidationError,
    C.CANNOT_VALIDATE: ValidationError,
    C.FORKED: ForkedError,
    C.BAD_CHECKPOINT: CheckpointError,
}

_REPORT_SIZE = ctypes.sizeof(C.report)

# vicinal_progress, less the trailing `data`, which a C function is free to leave unread.
_Callback = ctypes.CFUNCTYPE(ctypes.c_int, ctypes.c_double)


class _Watcher:
    """The progress callback: an exception in it, such as Ctrl-C's, cancels the call."""

    def __init__(self) -> None:
        self.progress: Progress | None = None
        self.raised: BaseException | None = None
        listener = self._listen()
        next(listener)
        self._callback = _Callback(listener.send)
        self.address = ctypes.cast(self._callback, ctypes.c_void_p).value

    def _listen(self) -> Generator[int, float, None]:
        # Python runs a pending signal handler as soon as the callback is entered. A plain function
        # would not have reached its `try` by then, and ctypes would swallow the KeyboardInterrupt.
        # A generator resumes inside its `try`.
        try:
            while True:
                done = yield 0
                if self.progress:
                    self.progress(done)
        except GeneratorExit:
            raise
        except BaseException as error:
            self.raised = error
        while True:
            yield 1


class Context:
    """A vicinal_context. `with borrow() as context` gives one that no other thread is using."""

    def __init__(self, pool: list["Context"]) -> None:
        self._pool = pool
        self.progress: Progress | None = None  # the borrower's
        self._watcher = _Watcher()
        self._library = library()
        self._host = sized(C.host)
        self._result: Any = (ctypes.c_void_p * 1)()
        self.handle = library().create()
        # At exit the driver may already be gone, or another thread still be in a call.
        weakref.finalize(self, library().destroy, self.handle).atexit = False

    def __enter__(self) -> "Context":
        return self

    def __exit__(self, kind: object, error: object, traceback: object) -> None:
        self.progress = None
        self._pool.append(self)

    def check(self, status: int) -> None:
        if status == C.OK:
            return
        message = library().error(self.handle).decode(errors="replace")
        if status == C.FILE_FAILED:
            raise OSError(self.report().error_number, message)
        message = message.replace("set axes_named", "name the axes")  # Python sets it by `axes`.
        error = _ERRORS.get(status, DeviceError)
        raise error(printable(message) if error is ValueError else message)  # it may quote a name

    def call(self, function: Any, arguments: tuple[object, ...], watched: Any) -> None:
        """`watched` is the struct among the arguments that takes the progress callback."""
        watcher = self._watcher
        # Only the main thread gets signals, and Ctrl-C needs the callback to stop a call.
        is_watched = self.progress or threading.get_ident() == threading.main_thread().ident
        watched.progress = watcher.address if is_watched else None
        watcher.progress = self.progress
        try:
            status = function(self.handle, *arguments)
        finally:
            watcher.progress = None
            if watcher.raised is not None:
                self._watcher = _Watcher()
                raise watcher.raised
        if status:
            self.check(status)

    def run(self, command: str, arrays: Mapping[str, Any], options: Mapping[str, Any]) -> Tree:
        """The call by name."""
        values = encode_arguments(arrays, options)
        arguments = command.encode(), values, len(values), self._host
        return self._receive(self._library.run, arguments)

    def load(self, path: bytes) -> Tree:
        return self._receive(library().load, (path, self._host))

    def _receive(self, function: Any, arguments: tuple[object, ...]) -> Tree:
        """Calls a function whose last argument is the place for a result."""
        self.call(function, (*arguments, self._result), self._host)
        return Tree(self._result[0])

    def last_call(self) -> tuple[ctypes.Structure, list[RawWarning]]:
        """The vicinal_report and the warnings of the last call."""
        report = self.report()
        count = report.warning_count
        return report, [self._warning(index) for index in range(count)] if count else []

    def report(self) -> ctypes.Structure:
        report: ctypes.Structure = C.report(_REPORT_SIZE)
        if status := self._library.last_report(self.handle, report):
            self.check(status)
        # Reading a string copies it, and the report then owns the copy and outlives the context.
        if (name := report.device_name) != b"host":  # The host's strings are constants.
            report.device_name, report.device_reason = name, report.device_reason
        return report

    def _warning(self, index: int) -> RawWarning:
        found = sized(C.warning)
        self.check(library().describe_warning(self.handle, index, found))
        message = printable(found.message.decode(errors="replace"))
        return RawWarning(found.flag, found.name.decode(), message, found.chunks)


# Kept by what chooses their device, so that each opens only one. Not by thread: compiled kernels
# should outlive a short-lived thread.
_idle: dict[tuple[str | None, int], list[Context]] = {}


def borrow(
    device: str | None = None, local_rank: int = 0, progress: Progress | None = None
) -> Context:
    pool = _idle.setdefault((device, local_rank), [])
    try:
        context = pool.pop()
    except IndexError:
        context = Context(pool)
    context.progress = progress
    return context


def release() -> None:
    """Frees the device memory and the compiled kernels that are kept between calls."""
    for pool in list(_idle.values()):
        pool.clear()
