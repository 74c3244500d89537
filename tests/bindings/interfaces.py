"""Makes the calls through each interface, as its users would write them.

Each function returns a dictionary for each call, whose arrays are indexed as that interface indexes
them, and saves each analysis as NAME-NUMBER.json. Numbers cross as bytes or with all their digits.
"""

import json

import numpy as np
from calls import CALLS, CHANNELS, PLACES, Part, recording
from hosts import BUILD, ROOT, run

import vicinal

FURTHER_ARRAYS = {"z", "conditional"}  # Octave takes them by name


def as_arrays(call, document):
    return {key: np.array(document[key], float) for key in call.keys}


def through_python(folder):
    def cut(part):
        if isinstance(part, list):
            return [cut(member) for member in part]
        return recording()[np.ix_(part.rows, part.columns)]

    results = []
    for number, call in enumerate(CALLS):
        function, options = getattr(vicinal, call.function), dict(call.options)
        arrays = {name: cut(part) for name, part in call.arrays.items()}
        if options.pop("null_values", False):
            function, options["measure"] = vicinal.permutation_test, call.command
        result = function(*arrays.values(), *map(options.pop, call.positional), **options)
        if call.is_saved:
            result.save(folder / f"python-{number}.json")
        values = (
            [getattr(result, key) for key in call.keys] if call.is_saved else call.in_python(result)
        )
        results.append(as_arrays(call, dict(zip(call.keys, values, strict=True))))
    return results


# ---- The command line ----


def flag_for(name, value):
    name = "radius" if name == "radii" else name.replace("_", "-")
    flag = f"--{name}" if name[1:] else f"-{name}"
    if name == "links":
        return [flag, ",".join(f"{source}:{target}" for source, target in value)]
    return [flag] if value is True else [flag, ",".join(map(str, np.atleast_1d(value)))]


def through_command_line(folder):
    def file_of(part):
        np.savetxt(folder / part.file, recording()[part.rows], "%.17g", ",")
        return part.file

    results = []
    for number, call in enumerate(CALLS):
        parts = list(call.arrays.values())
        if call.command == "group":
            words = [*map(file_of, parts[0])]
            words += ["--versus", *map(file_of, parts[1])] if parts[1:] else []
        elif call.command == "compare":
            words = [*map(file_of, parts)]
        else:
            words = [file_of(parts[0])]
            for name, part in call.arrays.items():
                words += flag_for(name if parts[1:] else "columns", list(part.columns))
        words += [word for option in call.options.items() for word in flag_for(*option)]
        words += ["--indices"] if call.command == "knn" else []
        output = folder / f"command-{number}.json"
        run(BUILD / "vicinal", call.command, *words, "-o", output, cwd=folder)
        results.append(as_arrays(call, json.loads(output.read_text())))
    return results


# ---- C ----

C_PROGRAM = """
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <vicinal.h>

static const double DATA[] = {%s};
static vicinal_context *context;

static int put(const char *text, int64_t bytes, void *file) {
    return fwrite(text, 1, bytes, file) != (size_t)bytes;
}

static void call(const char *command, const vicinal_value *arguments, int count, const char *path,
                 int is_saved) {
    vicinal_value *result;
    FILE *file = is_saved ? NULL : fopen(path, "w");
    if (vicinal_run(context, command, arguments, count, NULL, &result) ||
        (is_saved ? vicinal_save(context, result, path, NULL)
                  : vicinal_write_json(context, result, put, file) || fclose(file)))
        exit(fputs(vicinal_error(context), stderr) || 1);
    vicinal_free(result);
}

int main(void) {
    context = vicinal_create();
    %s
    vicinal_destroy(context);
}
"""


def in_c(name, value):
    if isinstance(value, Part):
        start = value.rows.start * CHANNELS + value.columns.start
        shape = f"{len(value.rows)}, {len(value.columns)}, {8 * CHANNELS}, 8, 0"
        view = f"&(vicinal_array){{VICINAL_FLOAT64, 0, {shape}, DATA + {start}}}"
    elif name == "radii":
        view = f"&(vicinal_array){{VICINAL_FLOAT64, 0, 1, 1, 8, 8, 0, &(double){{{value}}}}}"
    elif isinstance(value, (list, tuple)):
        entries = f"(vicinal_value[]){{{', '.join(in_c('', entry) for entry in value)}}}"
        return f'vicinal_values("{name}", VICINAL_KIND_LIST, {entries}, {len(value)})'
    else:
        kind = {bool: "boolean", int: "integer", float: "number", str: "text"}[type(value)]
        return f'vicinal_{kind}("{name}", {json.dumps(value)})'
    return f'vicinal_data("{name}", {view})'


def through_c(folder):
    lines = []
    for number, call in enumerate(CALLS):
        values = [in_c(*argument) for argument in (call.arrays | call.options).items()]
        arguments = f"(vicinal_value[]){{{', '.join(values)}}}, {len(values)}"
        lines.append(f'call("{call.command}", {arguments}, "c-{number}.json", {call.is_saved:d});')
    data = ", ".join(value.hex() for value in recording().flat)
    (folder / "calls.c").write_text(C_PROGRAM % (data, "\n    ".join(lines)))
    libraries = BUILD / "libvicinal.a", "-lm", "-ldl", "-lpthread"
    run("cc", "calls.c", "-I", ROOT / "include", *libraries, "-o", "calls", cwd=folder)
    run(folder / "calls", cwd=folder)
    documents = (json.loads((folder / f"c-{i}.json").read_text()) for i in range(len(CALLS)))
    return list(map(as_arrays, CALLS, documents))


# ---- Octave and R, which count from 1 ----


def counted_from_one(options):
    return {
        name: (np.array(value) + 1).tolist() if name in PLACES else value
        for name, value in options.items()
    }


def read_arrays(folder, host):
    """Each file has the number of axes, the shape, and the elements with the first axis fastest."""

    def read(number, key):
        numbers = np.fromfile(folder / f"{host}-{number}-{key}.bin")
        shape = numbers[1 : 1 + int(numbers[0])].astype(int)
        return numbers[1 + len(shape) :].reshape(shape, order="F") - (key in PLACES)

    return [{key: read(number, key) for key in call.keys} for number, call in enumerate(CALLS)]


def span(places):
    return f"{places.start + 1}:{places.stop}"


def in_octave(value):
    if isinstance(value, Part):
        return f"data({span(value.rows)}, {span(value.columns)})"
    if isinstance(value, list):
        entries = ("; " if isinstance(value[0], list) else ", ").join(map(in_octave, value))
        return f"{{{entries}}}" if isinstance(value[0], Part) else f"[{entries}]"
    return json.dumps(value).replace('"', "'")


def through_octave(folder, octave):
    recording().T.tofile(folder / "data.bin")
    lines = [f"data = reshape(fread(fopen('data.bin'), 'double'), [], {CHANNELS});"]
    for number, call in enumerate(CALLS):
        words = []
        for name, value in (call.arrays | counted_from_one(call.options)).items():
            is_named = name in FURTHER_ARRAYS or name not in [*call.arrays, *call.positional]
            words += [f"'{name}'"] * is_named + [in_octave(value)]
        lines.append(f"result = vicinal.{call.function}({', '.join(words)});")
        lines += [f"vicinal.save_result(result, 'octave-{number}.json');"] * call.is_saved
        lines += [
            f"a = double(result.{key}); file = fopen('octave-{number}-{key}.bin', 'w');"
            "fwrite(file, [ndims(a), size(a), a(:)'], 'double'); fclose(file);"
            for key in call.keys
        ]
    octave.run("\n".join(lines), folder)
    return read_arrays(folder, "octave")


def in_r(value):
    if isinstance(value, Part):
        return f"data[{span(value.rows)}, {span(value.columns)}]"
    if isinstance(value, list):
        joiner = {Part: "list", list: "rbind"}.get(type(value[0]), "c")
        return f"{joiner}({', '.join(map(in_r, value))})"
    return str(value).upper() if isinstance(value, bool) else json.dumps(value)


def through_r(folder, r):
    recording().T.tofile(folder / "data.bin")
    lines = [f"data <- matrix(readBin('data.bin', 'double', 1e6), ncol = {CHANNELS})"]
    for number, call in enumerate(CALLS):
        words = [
            in_r(value) if name in [*call.arrays, *call.positional] else f"{name} = {in_r(value)}"
            for name, value in (call.arrays | counted_from_one(call.options)).items()
        ]
        lines.append(f"result <- vicinal::{call.function}({', '.join(words)})")
        lines += [f"vicinal::save_result(result, 'r-{number}.json')"] * call.is_saved
        lines += [
            f"a <- as.array(result${key});"
            f"writeBin(as.double(c(length(dim(a)), dim(a), a)), 'r-{number}-{key}.bin')"
            for key in call.keys
        ]
    r.run("\n".join(lines), folder)
    return read_arrays(folder, "r")
