/* Converts R's vectors and lists to the library's values and back. A matrix of doubles named "data"
 * is an array of samples, which the library reads where it lies. */
#define R_NO_REMAP
#include <R.h>
#include <R_ext/Rdynload.h>
#include <R_ext/Visibility.h>
#include <Rinternals.h>
#include <inttypes.h>
#include <limits.h>
#include <setjmp.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <vicinal.h>

/* The library refuses a value of this kind, and names the argument. */
#define UNKNOWN_KIND UINT32_MAX

/* R has no integers of 64 bits, so a seed that large is its digits, with this class. */
static const char *const LONG_INTEGER = "vicinal_long_integer";

/* ---- To the library. R frees all that is allocated here when the call ends. ---- */

/* NOLINTBEGIN(misc-no-recursion): the conversions go as deep as the values do. */

static void *allocate(R_xlen_t count, size_t bytes) {
    return R_alloc((size_t)count + 1, (int)bytes);
}

static vicinal_value from_samples(const char *name, SEXP matrix) {
    vicinal_array *view = allocate(1, sizeof *view);
    *view = vicinal_doubles(REAL_RO(matrix), Rf_nrows(matrix), Rf_ncols(matrix));
    view->row_stride = sizeof(double);
    view->column_stride = view->rows * view->row_stride;
    return vicinal_data(name, view);
}

static vicinal_value from_r(const char *name, SEXP object);

static vicinal_value from_list(const char *name, SEXP list) {
    SEXP names = Rf_getAttrib(list, R_NamesSymbol);
    vicinal_value *members = allocate(XLENGTH(list), sizeof *members);
    for (R_xlen_t i = 0; i < XLENGTH(list); i++)
        members[i] = from_r(Rf_isNull(names) ? "" : Rf_translateCharUTF8(STRING_ELT(names, i)),
                            VECTOR_ELT(list, i));
    return vicinal_values(name, Rf_isNull(names) ? VICINAL_KIND_LIST : VICINAL_KIND_RECORD, members,
                          XLENGTH(list));
}

/* NULL if an element is missing, which no option may be. */
static const void *elements_of(SEXP vector, vicinal_kind kind) {
    void *elements = allocate(XLENGTH(vector), sizeof(int64_t));
    SEXP levels = Rf_getAttrib(vector, R_LevelsSymbol);
    for (R_xlen_t i = 0; i < XLENGTH(vector); i++) {
        const int code = Rf_isString(vector) ? 0 : INTEGER_RO(vector)[i];
        if (Rf_isString(vector) ? STRING_ELT(vector, i) == NA_STRING : code == NA_INTEGER)
            return NULL;
        if (kind == VICINAL_KIND_TEXT)
            ((const char **)elements)[i] = Rf_translateCharUTF8(
                Rf_isString(vector) ? STRING_ELT(vector, i) : STRING_ELT(levels, code - 1));
        else if (kind == VICINAL_KIND_BOOLEAN)
            ((uint8_t *)elements)[i] = code != 0;
        else
            ((int64_t *)elements)[i] = code;
    }
    return elements;
}

static vicinal_value as_single(vicinal_value vector) {
    if (vector.kind == VICINAL_KIND_NUMBER)
        return vicinal_number(vector.name, *(const double *)vector.data);
    if (vector.kind == VICINAL_KIND_TEXT)
        return vicinal_text(vector.name, *(const char *const *)vector.data);
    if (vector.kind == VICINAL_KIND_BOOLEAN)
        return vicinal_boolean(vector.name, *(const uint8_t *)vector.data);
    return vicinal_integer(vector.name, *(const int64_t *)vector.data);
}

static vicinal_value from_r(const char *name, SEXP object) {
    if (Rf_isNull(object))
        return (vicinal_value){.name = name};
    if (TYPEOF(object) == VECSXP)
        return from_list(name, object);
    if (Rf_isReal(object) && Rf_isMatrix(object) && strcmp(name, "data") == 0)
        return from_samples(name, object);
    if (Rf_isString(object) && XLENGTH(object) == 1 && Rf_inherits(object, LONG_INTEGER)) {
        const int64_t bits = (int64_t)strtoull(CHAR(STRING_ELT(object, 0)), NULL, 10);
        return (vicinal_value){name, bits < 0 ? VICINAL_KIND_UNSIGNED : VICINAL_KIND_INTEGER,
                               .integer = bits};
    }
    const vicinal_kind kind = Rf_isString(object) || Rf_isFactor(object) ? VICINAL_KIND_TEXT
                              : Rf_isLogical(object)                     ? VICINAL_KIND_BOOLEAN
                              : Rf_isInteger(object)                     ? VICINAL_KIND_INTEGER
                              : Rf_isReal(object)                        ? VICINAL_KIND_NUMBER
                                                                         : VICINAL_KIND_NULL;
    const void *elements = kind == VICINAL_KIND_NULL     ? NULL
                           : kind == VICINAL_KIND_NUMBER ? REAL_RO(object)
                                                         : elements_of(object, kind);
    SEXP shape = Rf_getAttrib(object, R_DimSymbol);
    if (!elements || Rf_length(shape) > VICINAL_MAX_AXES)
        return (vicinal_value){name, .kind = UNKNOWN_KIND};
    vicinal_value value = vicinal_values(name, kind, elements, XLENGTH(object));
    for (int axis = 0; axis < Rf_length(shape); axis++) {
        value.shape[axis] = INTEGER_RO(shape)[axis];
        value.axes = axis + 1;
    }
    return Rf_isNull(shape) && XLENGTH(object) == 1 ? as_single(value) : value;
}

/* ---- From the library ---- */

static SEXP integers_to_r(const int64_t *integers, R_xlen_t count) {
    bool fit = true;
    for (R_xlen_t i = 0; i < count; i++)
        fit &= integers[i] > INT_MIN && integers[i] <= INT_MAX;
    SEXP vector = Rf_allocVector(fit ? INTSXP : REALSXP, count);
    int *narrow = fit ? INTEGER(vector) : NULL;
    double *wide = fit ? NULL : REAL(vector);
    for (R_xlen_t i = 0; i < count; i++)
        if (fit)
            narrow[i] = (int)integers[i];
        else
            wide[i] = (double)integers[i];
    return vector;
}

static SEXP long_integer_to_r(int64_t bits) {
    char digits[24];
    (void)snprintf(digits, sizeof digits, "%" PRIu64, (uint64_t)bits);
    SEXP text = PROTECT(Rf_mkString(digits));
    Rf_classgets(text, PROTECT(Rf_mkString(LONG_INTEGER)));
    UNPROTECT(2);
    return text;
}

static SEXP to_r(const vicinal_value *value);

static SEXP list_to_r(const vicinal_value *members, R_xlen_t count, bool has_names) {
    SEXP list = PROTECT(Rf_allocVector(VECSXP, count));
    SEXP names = PROTECT(Rf_allocVector(STRSXP, has_names ? count : 0));
    for (R_xlen_t i = 0; i < count; i++) {
        SET_VECTOR_ELT(list, i, to_r(&members[i]));
        if (has_names)
            SET_STRING_ELT(names, i, Rf_mkCharCE(members[i].name, CE_UTF8));
    }
    Rf_setAttrib(list, R_NamesSymbol, has_names ? names : R_NilValue);
    UNPROTECT(2);
    return list;
}

static SEXP elements_to_r(const vicinal_value *value, R_xlen_t count) {
    if (value->kind == VICINAL_KIND_LIST || value->kind == VICINAL_KIND_RECORD)
        return list_to_r(value->data, count, value->kind == VICINAL_KIND_RECORD);
    if (value->kind == VICINAL_KIND_INTEGER)
        return integers_to_r(value->axes ? value->data : &value->integer, count);
    SEXP vector = PROTECT(Rf_allocVector(value->kind == VICINAL_KIND_NUMBER  ? REALSXP
                                         : value->kind == VICINAL_KIND_TEXT  ? STRSXP
                                         : value->kind == VICINAL_KIND_BYTES ? INTSXP
                                                                             : LGLSXP,
                                         count));
    if (Rf_isReal(vector) && count > 0)
        memcpy(REAL(vector), value->axes ? value->data : &value->number,
               (size_t)count * sizeof(double));
    const char *const *texts = value->axes ? value->data : &value->text;
    for (R_xlen_t i = 0; !Rf_isReal(vector) && i < count; i++)
        if (Rf_isString(vector))
            SET_STRING_ELT(vector, i, Rf_mkCharCE(texts[i], CE_UTF8));
        else
            INTEGER(vector)[i] = value->axes ? ((const uint8_t *)value->data)[i] : !!value->integer;
    UNPROTECT(1);
    return vector;
}

static SEXP to_r(const vicinal_value *value) {
    if (!value || value->kind == VICINAL_KIND_NULL)
        return R_NilValue;
    if (value->kind == VICINAL_KIND_UNSIGNED ||
        (value->kind == VICINAL_KIND_INTEGER && value->integer > INT64_C(1) << 53))
        return long_integer_to_r(value->integer);
    R_xlen_t count = 1;
    for (int64_t axis = 0; axis < value->axes; axis++)
        count *= value->shape[axis];
    SEXP vector = PROTECT(elements_to_r(value, count));
    SEXP shape = PROTECT(value->axes > 1 ? integers_to_r(value->shape, value->axes) : R_NilValue);
    Rf_setAttrib(vector, R_DimSymbol, shape);
    UNPROTECT(2);
    return vector;
}

/* NOLINTEND(misc-no-recursion) */

/* ---- Calls ---- */

/* A call takes it away meanwhile, since R's handlers may make another call before it has ended. */
static vicinal_context *idle_context;

typedef struct call {
    const char *command;
    vicinal_value arguments;
    SEXP show_progress; /* a function of the part that is done, or NULL */
    double done;
    SEXP jump; /* where R was going when it was interrupted */
    bool is_interrupted;
    jmp_buf before_jump;
    vicinal_context *context;
    vicinal_value *result;
} call;

static SEXP let_r_run(void *data) {
    const call *running = data;
    R_CheckUserInterrupt();
    if (!Rf_isNull(running->show_progress)) {
        Rf_eval(PROTECT(Rf_lang2(running->show_progress, PROTECT(Rf_ScalarReal(running->done)))),
                R_BaseEnv);
        UNPROTECT(2);
    }
    return R_NilValue;
}

static void hold_jump(void *data, Rboolean is_jumping) {
    if (is_jumping)
        longjmp(((call *)data)->before_jump, 1);
}

/* R must not jump through the library, so its jump is held until the call has been cancelled. */
static int report_progress(double done, void *data) {
    call *running = data;
    running->done = done;
    if (setjmp(running->before_jump))
        running->is_interrupted = true;
    else if (!running->is_interrupted)
        R_UnwindProtect(let_r_run, running, hold_jump, running, running->jump);
    return running->is_interrupted;
}

static SEXP call_and_convert(void *data) {
    call *running = data;
    const vicinal_host host = {
        sizeof host, VICINAL_COUNT_FROM_ONE | VICINAL_COLUMN_MAJOR | VICINAL_WHOLE_NUMBERS,
        report_progress, running};
    const vicinal_value *arguments = &running->arguments;
    const vicinal_value *path = vicinal_find(arguments, "path");
    vicinal_status status;
    if (path && strcmp(running->command, "save") == 0)
        status =
            vicinal_save(running->context, vicinal_find(arguments, "result"), path->text, &host);
    else if (path && strcmp(running->command, "load") == 0)
        status = vicinal_load(running->context, path->text, &host, &running->result);
    else
        status = vicinal_run(running->context, running->command, arguments->data,
                             arguments->shape[0], &host, &running->result);
    if (running->is_interrupted)
        R_ContinueUnwind(running->jump);
    const vicinal_value outcome[] = {running->result ? *running->result : (vicinal_value){0},
                                     vicinal_text(NULL, vicinal_status_name(status)),
                                     vicinal_text(NULL, vicinal_error(running->context))};
    return list_to_r(outcome, 3, false);
}

static SEXP release(void) {
    vicinal_destroy(idle_context);
    idle_context = NULL;
    return R_NilValue;
}

static void end_call(void *data) {
    call *running = data;
    vicinal_free(running->result);
    release();
    idle_context = running->context;
}

/* Returns list(result, status, message). */
static SEXP call_library(SEXP command, SEXP arguments, SEXP show_progress) {
    call running = {CHAR(Rf_asChar(command)), from_list("", arguments), show_progress,
                    .jump = PROTECT(R_MakeUnwindCont())};
    running.context = idle_context ? idle_context : vicinal_create();
    idle_context = NULL;
    SEXP outcome = R_ExecWithCleanup(call_and_convert, &running, end_call, &running);
    UNPROTECT(1);
    return outcome;
}

attribute_visible void R_init_vicinal(DllInfo *library) {
    static const R_CallMethodDef routines[] = {
        {"call_library", (DL_FUNC)call_library, 3}, {"release", (DL_FUNC)release, 0}, {0}};
    R_registerRoutines(library, NULL, routines, NULL, NULL);
    R_useDynamicSymbols(library, FALSE);
}
