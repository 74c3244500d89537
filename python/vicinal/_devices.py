"""The devices of this machine."""

import ctypes
from typing import NamedTuple

from ._context import borrow
from ._library import C, library, sized


class Device(NamedTuple):
    """An OpenCL device. Its `number` is its place in `devices()`, and selects it as `device=`."""

    number: int
    gpu: bool
    float64: bool
    name: str
    vendor: str
    platform: str
    version: str
    driver: str
    compute_units: int
    alignment_bytes: int
    memory_bytes: int
    largest_allocation_bytes: int
    local_memory_bytes: int
    work_group_limit: int


def _device(number: int, described: ctypes.Structure) -> Device:
    fields = (getattr(described, name) for name in Device._fields[3:])
    return Device._make(
        (
            number,
            bool(described.flags & C.DEVICE_GPU),
            bool(described.flags & C.DEVICE_FLOAT64),
            *(
                each.decode(errors="replace") if isinstance(each, bytes) else each
                for each in fields
            ),
        )
    )


def devices() -> list[Device]:
    """The usable devices, best first. With none, NoDeviceError says what to install."""
    count = ctypes.c_int64()
    described = sized(C.device)
    found = []
    with borrow() as context:
        context.check(library().count_devices(context.handle, ctypes.byref(count)))
        for number in range(count.value):
            context.check(library().describe_device(context.handle, number, described))
            found.append(_device(number, described))
    if not found:
        chosen_number()  # fails with the library's advice
    return found


def chosen_number(device: bytes | None = None, precision: int = 0) -> int:
    """The number of the device that a call with these options would use."""
    number = ctypes.c_int64()
    options = sized(C.options, device=device, precision=precision)
    with borrow() as context:
        context.check(library().choose_device(context.handle, options, ctypes.byref(number)))
    return number.value
