/* Programs, compiled as the card would allow. Each is built once in a process, since failure tests
 * open thousands of contexts. */
#include "objects.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* No double, not even a literal. */
static const char WITHOUT_FLOAT64[] =
    "#pragma clang diagnostic ignored \"-Weverything\"\n"
    "#pragma clang diagnostic error \"-Wdouble-promotion\"\n"
    "#pragma clang diagnostic error \"-Wimplicit-float-conversion\"\n"
    "#define double this_device_has_no_float64\n";

typedef struct build {
    struct build *next;
    const machine *machine;
    cl_program real;
    cl_int outcome;
    char source[];
} build;

static build *builds;

static cl_program create_program(cl_context handle, cl_uint count, const char **parts,
                                 const size_t *lengths, cl_int *result) {
    TAKE_TURN;
    const object *context = object_of(handle, CONTEXT);
    if (fails_with(count_call("clCreateProgramWithSource"), result))
        return NULL;
    object *made = new_object(PROGRAM, NULL, context);
    size_t length;
    FILE *source = open_memstream(&made->source, &length);
    if (!source)
        give_up("out of memory");
    if (made->card && !has_float64(made->card))
        fputs(WITHOUT_FLOAT64, source);
    for (cl_uint i = 0; i < count; i++)
        fwrite(parts[i], 1, lengths && lengths[i] ? lengths[i] : strlen(parts[i]), source);
    fclose(source);
    /* Without PTX each work-item of a warp decides alone, which gives the same results. */
    char *ptx = strstr(made->source, "#define HAS_PTX 1");
    if (ptx)
        *strchr(ptx, '1') = '0';
    return (cl_program)made;
}

static const build *build_of(const object *program, const char *options) {
    for (const build *each = builds; each; each = each->next)
        if (each->machine == program->machine && strcmp(each->source, program->source) == 0)
            return each;
    size_t bytes = strlen(program->source) + 1;
    build *made = malloc(sizeof *made + bytes);
    if (!made)
        give_up("out of memory");
    *made = (build){.next = builds, .machine = program->machine};
    const char *source = memcpy(made->source, program->source, bytes);
    made->real = driver->clCreateProgramWithSource(made->machine->context, 1, &source, NULL, NULL);
    made->outcome = driver->clBuildProgram(made->real, 0, NULL, options, NULL, NULL);
    return builds = made;
}

static cl_int build_program(cl_program handle, UNUSED cl_uint count,
                            UNUSED const cl_device_id *devices, const char *options,
                            UNUSED void (*notify)(cl_program, void *), UNUSED void *data) {
    TAKE_TURN;
    object *program = object_of(handle, PROGRAM);
    const card *of = program->card;
    cl_int code = count_call("clBuildProgram");
    if (code)
        return code;
    layer.seen.builds++;
    char passed[256];
    snprintf(passed, sizeof passed, "%s ", options ? options : "");
    if (of && of->has_inexact_sqrt && strstr(passed, "correctly-rounded"))
        return break_rule(CL_INVALID_BUILD_OPTIONS, "the card cannot round a root correctly");
    if (layer.set.on_build)
        layer.set.on_build(program->source, passed);
    if (layer.set.skips_kernels)
        return CL_SUCCESS;
    char *silence = strstr(passed, "-w ");
    if (of && !has_float64(of) && silence) /* which would silence the errors above too */
        memset(silence, ' ', 2);
    const build *built = build_of(program, passed);
    program->real = built->real;
    return built->outcome;
}

static cl_int get_build_info(cl_program handle, UNUSED cl_device_id device,
                             cl_program_build_info question, size_t room, void *place,
                             size_t *size) {
    TAKE_TURN;
    static const char log[] = "the layer refused this build";
    const object *program = object_of(handle, PROGRAM);
    cl_int code = count_call("clGetProgramBuildInfo");
    if (code)
        return code;
    if (!program->real)
        return answer(log, sizeof log, room, place, size);
    return driver->clGetProgramBuildInfo(program->real, program->machine->device, question, room,
                                         place, size);
}

static cl_int retain_program(cl_program handle) {
    TAKE_TURN;
    return retain_object(object_of(handle, PROGRAM), "clRetainProgram");
}

static cl_int release_program(cl_program handle) {
    TAKE_TURN;
    release_object(object_of(handle, PROGRAM));
    return count_call("clReleaseProgram");
}

void intercept_programs(cl_icd_dispatch *table) {
    table->clCreateProgramWithSource = create_program;
    table->clBuildProgram = build_program;
    table->clGetProgramBuildInfo = get_build_info;
    table->clRetainProgram = retain_program;
    table->clReleaseProgram = release_program;
}
