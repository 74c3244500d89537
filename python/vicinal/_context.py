"""Contexts, which keep devices open and kernels compiled, and the calls made on them."""

import ctypes
import threading
import weakref
from collections.abc import Callable, Generator
from typing import Any

from ._errors import DeviceError, ForkedError, NoDeviceError, OutOfMemoryError, ValidationError
from ._library import C, library

Progress = Callable[[float], object]

_ERRORS: dict[int, type[Exception]] = {
    C.BAD_ARGUMENT: ValueError,
    C.BAD_DATA: ValueError,
    C.NO_DEVICE: NoDeviceError,
    C.OUT_OF_MEMORY: OutOfMemoryError,
    C.MISMATCH: ValidationError,
    C.CANNOT_VALIDATE: ValidationError,
    C.FORKED: ForkedError,
}

# vicinal_progress, less the trailing `data`, which a C function is free to leave unread.
_Callback = ctypes.CFUNCTYPE(ctypes.c_int, ctypes.c_double)


def _watch(progress: Progress | None, raised: list[BaseException]) -> Generator[int, float, None]:
    """The progress callback: an exception in it, such as Ctrl-C's, cancels the call.

    Python runs a pending signal handler as soon as it is entered. In a function that is before any
    `try`, and ctypes would swallow the exception. A generator resumes inside its `try`.
    """
    try:
        while True:
            done = yield 0
            if progress:
                progress(done)
    except GeneratorExit:
        raise
    except BaseException as error:
        raised.append(error)
    while True:
        yield 1


class Context:
    """A vicinal_context. `with borrow() as context` gives one that no other thread is using."""

    def __init__(self, pool: list["Context"]) -> None:
        self._pool = pool
        self.handle = library().create()
        # At exit the driver may already be gone, or another thread still be in a call.
        weakref.finalize(self, library().destroy, self.handle).atexit = False

    def __enter__(self) -> "Context":
        return self

    def __exit__(self, *exception: object) -> None:
        self._pool.append(self)

    def check(self, status: int) -> None:
        if status != C.OK:
            message = library().error(self.handle).decode(errors="replace")
            raise _ERRORS.get(status, DeviceError)(message)

    def call_watched(
        self, options: Any, progress: Progress | None, call: Callable[[], int]
    ) -> None:
        """Makes a call that takes `options`, with progress, and so that signals can stop it."""
        raised: list[BaseException] = []
        if progress or threading.current_thread() is threading.main_thread():
            watcher = _watch(progress, raised)
            next(watcher)
            callback = _Callback(watcher.send)
            options.progress = ctypes.c_void_p.from_buffer(callback).value
        status = call()
        if raised:
            raise raised.pop()
        self.check(status)


# By device. Not by thread: compiled kernels should outlive a short-lived thread.
_idle: dict[bytes | None, list[Context]] = {}


def borrow(device: bytes | None = None) -> Context:
    pool = _idle.setdefault(device, [])
    try:
        return pool.pop()
    except IndexError:
        return Context(pool)


def release() -> None:
    """Frees the device memory and the compiled kernels that are kept between calls."""
    for pool in list(_idle.values()):
        pool.clear()
