/* The one table of options. The checks and defaults of every call come from it, and so do the
 * reading of named arguments, the echo in a result, a checkpoint's settings and the help. */
#ifndef VC_RESULT_OPTIONS_H
#define VC_RESULT_OPTIONS_H

#include "analysis/studies/request.h"

#include <stdbool.h>

/* The groups of options that a call has a use for. Setting any other is an error, since ignoring it
 * would give a result that the caller did not ask for. */
typedef uint32_t vc_uses;
enum {
    VC_USES_WINDOW = 1 << 0,
    VC_USES_QUERIES = 1 << 1,
    VC_USES_METRIC = 1 << 2,
    VC_USES_INCLUSIVE = 1 << 3,
    VC_USES_PREPARATION = 1 << 4,
    VC_USES_K = 1 << 5,
    VC_USES_ALGORITHM = 1 << 6,
    VC_USES_LAG = 1 << 7,
    VC_USES_HISTORY = 1 << 8,
    VC_USES_SOURCE = 1 << 9,
    VC_USES_TEST = 1 << 10,
    VC_USES_BOX = 1 << 14,
    VC_USES_UPPER_BOUND = 1 << 15,
    /* All those of the typed searches and estimates */
    VC_USES_ALL = ((1 << 11) - 1) | VC_USES_BOX | VC_USES_UPPER_BOUND,

    VC_USES_NETWORK = 1 << 11,
    VC_USES_SCAN = 1 << 12,
    VC_USES_EMBEDDING = 1 << 13,
    VC_USES_COLUMN_VARIABLES = 1 << 24, /* each column of the one array is a variable */

    /* Every study, and those of one kind */
    VC_USES_STUDY = 1 << 16,
    VC_USES_TIME_COURSE = 1 << 17,
    VC_USES_CONTRAST = 1 << 18,
    VC_USES_GROUP = 1 << 19,

    /* The searches by name */
    VC_USES_SEARCH = 1 << 20,
    VC_USES_NEAREST = 1 << 21,
    VC_USES_LISTS = 1 << 22,

    VC_USES_OF_SEARCH =
        VC_USES_SEARCH | VC_USES_WINDOW | VC_USES_METRIC | VC_USES_BOX | VC_USES_INCLUSIVE,
    VC_USES_OF_ENTROPY = VC_USES_WINDOW | VC_USES_PREPARATION | VC_USES_K,
    VC_USES_OF_ANALYSIS = VC_USES_OF_ENTROPY | VC_USES_ALGORITHM,
    VC_USES_OF_STUDY = VC_USES_OF_ANALYSIS | VC_USES_STUDY,
    VC_USES_OF_INFORMATION = VC_USES_OF_ANALYSIS | VC_USES_TEST
};

typedef struct vc_integer_list {
    const int64_t *values;
    int64_t count;
} vc_integer_list;

/* vc_extras.flags */
enum {
    VC_WANTS_LOCAL = 1 << 0,
    VC_WANTS_NULL_VALUES = 1 << 1,
    VC_WANTS_COUNTS = 1 << 2,
    VC_WANTS_STORAGE = 1 << 3,
    VC_WANTS_VERSIONS = 1 << 4,
    VC_WANTS_KTH = 1 << 16,
    VC_WANTS_NO_INDICES = 1 << 17,
    VC_WANTS_DISTANCES = 1 << 18,
    VC_WANTS_EACH_PAIR_ONCE = 1 << 19
};

/* The options that a call by name does not hand to a typed function as they are. */
typedef struct vc_extras {
    uint32_t flags;
    double rate;
    const char *checkpoint;
    const char *const *names;
    int64_t name_count;
    vc_integer_list source_counts, condition_counts, condition_channels, condition_lags;
    int64_t k;                    /* of a kNN search */
    vc_integer_list query_chunks; /* without values, they are so many equal ones */
    vc_study_request study;
} vc_extras;

/* The structs in which options have their fields. */
typedef enum vc_part {
    VC_NO_PART,
    VC_IN_OPTIONS,
    VC_IN_CONDITION,
    VC_IN_NETWORK,
    VC_IN_SCAN,
    VC_IN_EMBEDDING,
    VC_IN_SHARING,
    VC_IN_EXTRAS,
    /* These two say what was in effect, once the call is done. */
    VC_IN_REPORT,
    VC_IN_SUMMARY,
    VC_PARTS
} vc_part;

/* The structs of one call. Those that it does not have are NULL. */
typedef struct vc_parts {
    void *structs[VC_PARTS];
} vc_parts;

typedef struct vc_field {
    vc_part part;
    uint16_t offset, bytes;
    uint32_t flag;    /* 0 unless the field holds flags, of which this one is meant */
    const char *name; /* in vicinal.h */
} vc_field;

typedef enum vc_echo {
    VC_SILENT,
    VC_ECHOED,
    VC_ECHOED_OR_NULL, /* null stands for 0, "none" and "auto" */
    VC_ECHOED_IF_SET   /* for a new option, so that results without it stay as they were */
} vc_echo;

/* A field that is 0 has not been set. A choice is stored as `least` plus its place among the
 * choices. An option may have one row for some calls, and another for others. */
typedef struct vc_option {
    vicinal_option_info info;
    vc_uses uses;        /* the calls that take it; 0 for all */
    vc_uses unnamed_for; /* those of them that do not take it by name */

    vc_field field;  /* the value, or the length of a list */
    vc_field second; /* a list's elements, or the fraction for k */
    /* The flag holds a switch or a choice of two that has no field. Beside a field, it says that
     * the value is the option's only choice, or if it has none that the value is really 0. */
    vc_field flag;
    bool is_inverse; /* the flag is set for false */
    int64_t longest; /* of a list; 0 for no limit */

    vc_field default_from; /* if it is not 0, this other field is the default */
    double default_value;
    vc_integer_list default_list;

    vc_field in_effect; /* where the call reports the value that it took, if that can differ */
    vc_echo echo;

    /* If a result depends on the option: its place among the settings of a checkpoint, and the
     * words that complete "was made with". A new option takes a place after all others. */
    int place;
    const char *other_setting;
} vc_option;

enum { VC_MOST_OPTIONS = 192 };

/* Ended by a row without a name. */
extern const vc_option vc_options[];

/* Where the value is. */
static inline vc_field vc_field_of(const vc_option *option) {
    return option->field.part ? option->field : option->flag;
}

static inline bool vc_takes(vc_uses uses, const vc_option *option) {
    return !option->uses || (option->uses & uses);
}

static inline bool vc_takes_by_name(vc_uses uses, const vc_option *option) {
    return vc_takes(uses, option) && !(option->unnamed_for & uses);
}

#endif
