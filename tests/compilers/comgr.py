"""Compiles OpenCL C to assembly with AMD's code object manager, as ROCm's runtime does.

usage: comgr.py LIBRARY PROCESSOR SOURCE OPTION...
"""

import ctypes
import sys
from pathlib import Path

# From amd_comgr.h
OPENCL_1_2 = 1
SOURCE, LOG = 1, 5
COMPILE_WITH_DEVICE_LIBRARIES, GENERATE_ASSEMBLY = 0xF, 0x7

comgr = ctypes.CDLL(sys.argv[1])


def call(name: str, *arguments: object) -> None:
    if getattr(comgr, f"amd_comgr_{name}")(*arguments) != 0:
        sys.exit(f"amd_comgr_{name} failed")


def new(name: str, *arguments: object) -> ctypes.c_uint64:
    handle = ctypes.c_uint64()
    call(name, *arguments, ctypes.byref(handle))
    return handle


def text_of(results: ctypes.c_uint64, kind: int) -> str:
    data = new("action_data_get_data", results, kind, ctypes.c_size_t(0))
    size = ctypes.c_size_t()
    call("get_data", data, ctypes.byref(size), None)
    text = ctypes.create_string_buffer(size.value)
    call("get_data", data, ctypes.byref(size), text)
    return text.raw.decode(errors="replace")


def act(action: int, inputs: ctypes.c_uint64, options: list[str]) -> ctypes.c_uint64:
    info = new("create_action_info")
    call("action_info_set_language", info, OPENCL_1_2)
    call("action_info_set_isa_name", info, f"amdgcn-amd-amdhsa--{sys.argv[2]}".encode())
    call("action_info_set_logging", info, True)
    words = (ctypes.c_char_p * len(options))(*map(str.encode, options))
    call("action_info_set_option_list", info, words, ctypes.c_size_t(len(options)))
    results = new("create_data_set")
    if comgr.amd_comgr_do_action(action, info, inputs, results) != 0:
        sys.exit(text_of(results, LOG))
    return results


def main() -> None:
    text = Path(sys.argv[3]).read_bytes()
    source = new("create_data", SOURCE)
    call("set_data", source, ctypes.c_size_t(len(text)), text)
    call("set_data_name", source, b"program.cl")
    inputs = new("create_data_set")
    call("data_set_add", inputs, source)
    bitcode = act(COMPILE_WITH_DEVICE_LIBRARIES, inputs, ["-O3", *sys.argv[4:]])
    print(text_of(act(GENERATE_ASSEMBLY, bitcode, ["-O3"]), SOURCE))


if __name__ == "__main__":
    main()
