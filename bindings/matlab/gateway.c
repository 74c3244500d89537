/* The one MEX file of the package. It converts MATLAB's arrays to the library's values and back.
 *
 *     [result, status, message] = gateway(command, name, value, ...)
 *     [~, status, message] = gateway('save', path, result)
 *     [result, status, message] = gateway('load', path)
 *     gateway(), which releases the devices
 *
 * A numeric field named "data" is an array of samples, which the library reads where it lies. */
#include <mex.h>
#include <signal.h>
#include <stdbool.h>
#include <string.h>
#include <vicinal.h>

#ifdef HAVE_OCTAVE
extern volatile sig_atomic_t octave_interrupt_state;
#define IS_INTERRUPTED (octave_interrupt_state > 0)
#define TO_UTF8 mxArrayToString
#else
extern bool utIsInterruptPending(void);
#define IS_INTERRUPTED utIsInterruptPending()
#define TO_UTF8 mxArrayToUTF8String
#endif

/* The library refuses a value of this kind, and names the argument. */
#define UNKNOWN_KIND UINT32_MAX

/* A double holds every integer up to this. */
static const int64_t LARGEST_EXACT = INT64_C(1) << 53;

static vicinal_context *context;
/* It is kept here so that the next call frees it, if MATLAB leaves its conversion with an error. */
static vicinal_value *last_result;

/* ---- To the library. MATLAB frees all that is allocated here when the call ends. ---- */

/* NOLINTBEGIN(misc-no-recursion): the conversions go as deep as the values do. */

static void *allocate(size_t count, size_t bytes) {
    return mxCalloc(count + 1, bytes);
}

static mxArray *converted(const char *function, const mxArray *array) {
    mxArray *input = (mxArray *)array;
    mxArray *output = NULL;
    mexCallMATLAB(1, &output, 1, &input, function);
    return output;
}

static vicinal_value from_matlab(const char *name, const mxArray *array);

static vicinal_value from_samples(const char *name, const mxArray *array) {
    vicinal_array *view = allocate(1, sizeof *view);
    const int64_t bytes = (int64_t)mxGetElementSize(array);
    const int64_t rows = (int64_t)mxGetM(array);
    *view = (vicinal_array){.type = mxIsSingle(array) ? VICINAL_FLOAT32 : VICINAL_FLOAT64,
                            .rows = rows,
                            .columns = (int64_t)mxGetN(array),
                            .row_stride = bytes,
                            .column_stride = rows * bytes,
                            .data = mxGetData(array)};
    return vicinal_data(name, mxGetNumberOfDimensions(array) == 2 ? view : NULL);
}

static vicinal_value from_record(const char *name, const mxArray *array, size_t index) {
    const int count = mxGetNumberOfFields(array);
    vicinal_value *members = allocate((size_t)count, sizeof *members);
    for (int i = 0; i < count; i++)
        members[i] = from_matlab(mxGetFieldNameByNumber(array, i),
                                 mxGetFieldByNumber(array, (mwIndex)index, i));
    return vicinal_values(name, VICINAL_KIND_RECORD, members, count);
}

/* Of a cell array or a struct array. */
static vicinal_value from_entries(const char *name, const mxArray *array, size_t first, size_t step,
                                  size_t count) {
    vicinal_value *entries = allocate(count, sizeof *entries);
    for (size_t i = 0, at = first; i < count; i++, at += step)
        entries[i] = mxIsCell(array) ? from_matlab("", mxGetCell(array, (mwIndex)at))
                                     : from_record("", array, at);
    return vicinal_values(name, VICINAL_KIND_LIST, entries, (int64_t)count);
}

/* A cell array of several rows and columns is the list of its rows. */
static vicinal_value from_list(const char *name, const mxArray *array) {
    const size_t rows = mxGetM(array);
    const size_t columns = mxGetN(array);
    if (rows < 2 || columns < 2)
        return from_entries(name, array, 0, 1, rows * columns);
    vicinal_value *entries = allocate(rows, sizeof *entries);
    for (size_t row = 0; row < rows; row++)
        entries[row] = from_entries("", array, row, rows, columns);
    return vicinal_values(name, VICINAL_KIND_LIST, entries, (int64_t)rows);
}

/* MATLAB drops the last axes of length 1, and the library does not mind if all such are gone. */
static vicinal_value from_elements(const char *name, vicinal_kind kind, const mxArray *array) {
    vicinal_value value = {name, kind, .data = mxGetData(array)};
    for (mwSize axis = 0; axis < mxGetNumberOfDimensions(array); axis++) {
        const int64_t length = (int64_t)mxGetDimensions(array)[axis];
        if (length != 1 && value.axes++ < VICINAL_MAX_AXES)
            value.shape[value.axes - 1] = length;
    }
    if (value.axes == 0 && kind == VICINAL_KIND_NUMBER)
        return vicinal_number(name, mxGetScalar(array));
    if (value.axes == 0 && kind == VICINAL_KIND_BOOLEAN)
        return vicinal_boolean(name, mxIsLogicalScalarTrue(array));
    if (value.axes == 0) {
        memcpy(&value.integer, value.data, sizeof value.integer);
        value.kind = mxIsUint64(array) && value.integer < 0 ? VICINAL_KIND_UNSIGNED : kind;
    }
    return value;
}

static vicinal_value from_matlab(const char *name, const mxArray *array) {
    if (!array)
        return (vicinal_value){.name = name};
    if (mxIsClass(array, "string"))
        return from_matlab(name, converted("convertStringsToChars", array));
    if (mxIsChar(array))
        return mxGetM(array) > 1 ? from_matlab(name, converted("cellstr", array))
                                 : vicinal_text(name, TO_UTF8(array));
    if (mxIsStruct(array) && mxGetNumberOfElements(array) == 1)
        return from_record(name, array, 0);
    if (mxIsStruct(array) || mxIsCell(array))
        return from_list(name, array);
    if (!(mxIsNumeric(array) || mxIsLogical(array)) || mxIsComplex(array))
        return (vicinal_value){name, .kind = UNKNOWN_KIND};
    if (mxIsSparse(array))
        return from_matlab(name, converted("full", array));
    if (strcmp(name, "data") == 0)
        return from_samples(
            name, mxIsDouble(array) || mxIsSingle(array) ? array : converted("double", array));
    if (mxGetM(array) == 0 && mxGetN(array) == 0)
        return (vicinal_value){.name = name};
    if (mxIsLogical(array))
        return from_elements(name, VICINAL_KIND_BOOLEAN, array);
    if (mxIsInt64(array) || mxIsUint64(array))
        return from_elements(name, VICINAL_KIND_INTEGER, array);
    return from_elements(name, VICINAL_KIND_NUMBER,
                         mxIsDouble(array) ? array : converted("double", array));
}

/* ---- From the library ---- */

/* Only a seed can be too large for a double. */
static mxArray *integer_to_matlab(const vicinal_value *value) {
    if (value->kind == VICINAL_KIND_INTEGER && value->integer <= LARGEST_EXACT)
        return mxCreateDoubleScalar((double)value->integer);
    mxArray *array = mxCreateNumericMatrix(1, 1, mxUINT64_CLASS, mxREAL);
    memcpy(mxGetData(array), &value->integer, sizeof value->integer);
    return array;
}

static mxArray *single_to_matlab(const vicinal_value *value) {
    switch (value->kind) {
    case VICINAL_KIND_NULL:
        return mxCreateDoubleMatrix(0, 0, mxREAL);
    case VICINAL_KIND_BOOLEAN:
        return mxCreateLogicalScalar(value->integer != 0);
    case VICINAL_KIND_NUMBER:
        return mxCreateDoubleScalar(value->number);
    case VICINAL_KIND_TEXT:
        return mxCreateString(value->text);
    default:
        return integer_to_matlab(value);
    }
}

/* An array with one axis becomes a column. */
static mxArray *to_matlab(const vicinal_value *value) {
    if (value->axes == 0)
        return single_to_matlab(value);
    const vicinal_value *members = value->data;
    mwSize shape[VICINAL_MAX_AXES] = {1, 1, 1, 1};
    size_t count = 1;
    for (int64_t axis = 0; axis < value->axes; axis++) {
        shape[axis] = (mwSize)value->shape[axis];
        count *= (size_t)value->shape[axis];
    }
    mxArray *array = NULL;
    if (value->kind == VICINAL_KIND_RECORD) {
        array = mxCreateStructMatrix(1, 1, 0, NULL);
        for (size_t i = 0; i < count; i++) {
            const int field = mxAddField(array, members[i].name);
            if (field >= 0) /* a file may have options whose names MATLAB cannot take */
                mxSetFieldByNumber(array, 0, field, to_matlab(&members[i]));
        }
    } else if (value->kind == VICINAL_KIND_LIST || value->kind == VICINAL_KIND_TEXT) {
        array = mxCreateCellArray(VICINAL_MAX_AXES, shape);
        for (size_t i = 0; i < count; i++)
            mxSetCell(array, (mwIndex)i,
                      value->kind == VICINAL_KIND_LIST
                          ? to_matlab(&members[i])
                          : mxCreateString(((const char *const *)value->data)[i]));
    } else if (value->kind == VICINAL_KIND_BOOLEAN || value->kind == VICINAL_KIND_BYTES) {
        array = value->kind == VICINAL_KIND_BOOLEAN
                    ? mxCreateLogicalArray(VICINAL_MAX_AXES, shape)
                    : mxCreateNumericArray(VICINAL_MAX_AXES, shape, mxUINT8_CLASS, mxREAL);
        if (count > 0)
            memcpy(mxGetData(array), value->data, count);
    } else {
        array = mxCreateNumericArray(VICINAL_MAX_AXES, shape, mxDOUBLE_CLASS, mxREAL);
        double *numbers = mxGetData(array);
        for (size_t i = 0; i < count; i++)
            numbers[i] = value->kind == VICINAL_KIND_NUMBER
                             ? ((const double *)value->data)[i]
                             : (double)((const int64_t *)value->data)[i];
    }
    return array;
}

/* NOLINTEND(misc-no-recursion) */

/* ---- Calls ---- */

enum { NO_PROGRESS = -2, NONE_SHOWN = -1 };

/* `data` points to the percentage that was last shown. MATLAB or Octave acts on the interrupt
 * itself, once the call has returned. */
static int report_progress(double done, void *data) {
    int *shown = data;
    const int percent = (int)(100 * done);
    if (*shown != NO_PROGRESS && percent > *shown) {
        mexPrintf("%s%3d%%%s", *shown == NONE_SHOWN ? "" : "\b\b\b\b", percent,
                  percent == 100 ? "\n" : "");
        *shown = percent;
    }
    return IS_INTERRUPTED;
}

/* NULL, which the library refuses, if it is no text. */
static const char *text_of(const mxArray *array) {
    return from_matlab("", array).text;
}

static vicinal_status run(const char *command, int count, const mxArray *inputs[],
                          vicinal_host host) {
    int shown = NO_PROGRESS;
    host.progress = report_progress;
    host.progress_data = &shown;
    vicinal_value *arguments = allocate((size_t)count, sizeof *arguments);
    int64_t argument_count = 0;
    for (int i = 0; i < count; i += 2) {
        const char *name = text_of(inputs[i]);
        if (!name || i + 1 == count)
            mexErrMsgIdAndTxt("vicinal:bad_argument", "options go in pairs of a name and a value");
        else if (strcmp(name, "progress") == 0)
            shown = mxIsLogicalScalarTrue(converted("logical", inputs[i + 1])) ? NONE_SHOWN : shown;
        else
            arguments[argument_count++] = from_matlab(name, inputs[i + 1]);
    }
    return vicinal_run(context, command, arguments, argument_count, &host, &last_result);
}

static void drop_result(void) {
    vicinal_free(last_result);
    last_result = NULL;
}

static void release(void) {
    drop_result();
    vicinal_destroy(context);
    context = NULL;
}

void mexFunction(int nlhs, mxArray *plhs[], int nrhs, const mxArray *prhs[]) {
    const vicinal_host host = {.size = sizeof host,
                               .flags = VICINAL_COUNT_FROM_ONE | VICINAL_COLUMN_MAJOR |
                                        VICINAL_WHOLE_NUMBERS};
    /* Without the lock `clear all`, with which many scripts begin, would throw the compiled kernels
     * away. Octave's mexIsLocked takes milliseconds. */
    static bool is_locked;
    if (!is_locked) {
        is_locked = true;
        mexLock();
        mexAtExit(release);
    }
    drop_result();
    const char *command = nrhs > 0 && nlhs == 3 ? text_of(prhs[0]) : NULL;
    if (!command) {
        release();
        return;
    }
    context = context ? context : vicinal_create();
    vicinal_status status;
    if (strcmp(command, "save") == 0 && nrhs == 3) {
        const vicinal_value result = from_matlab("", prhs[2]);
        status = vicinal_save(context, &result, text_of(prhs[1]), &host);
    } else if (strcmp(command, "load") == 0 && nrhs == 2) {
        status = vicinal_load(context, text_of(prhs[1]), &host, &last_result);
    } else {
        status = run(command, nrhs - 1, prhs + 1, host);
    }
    plhs[0] = to_matlab(last_result ? last_result : &(vicinal_value){0});
    plhs[1] = mxCreateString(vicinal_status_name(status));
    plhs[2] = mxCreateString(vicinal_error(context));
    drop_result();
}
