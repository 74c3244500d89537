#include "arguments/names.h"

#include <vicinal.h>

const struct choice METHODS[] = {
    {"auto", VICINAL_METHOD_AUTO}, {"reference", VICINAL_METHOD_REFERENCE},
    {"tree", VICINAL_METHOD_TREE}, {"tiles", VICINAL_METHOD_TILES},
    {"walk", VICINAL_METHOD_WALK}, {0}};

const struct choice METRICS[] = {
    {"chebyshev", VICINAL_CHEBYSHEV}, {"euclidean", VICINAL_EUCLIDEAN}, {0}};

const struct choice PRECISIONS[] = {
    {"float32", VICINAL_FLOAT32}, {"float64", VICINAL_FLOAT64}, {0}};

const struct choice SCHEMES[] = {{"auto", VICINAL_SCHEME_AUTO},
                                 {"samples", VICINAL_SCHEME_SAMPLES},
                                 {"trials", VICINAL_SCHEME_TRIALS},
                                 {"blocks", VICINAL_SCHEME_BLOCKS},
                                 {"shift", VICINAL_SCHEME_SHIFT},
                                 {"local", VICINAL_SCHEME_LOCAL},
                                 {0}};

const struct choice LINK_MEASURES[] = {{"te", VICINAL_MEASURE_TE}, {"mi", VICINAL_MEASURE_MI}, {0}};

const struct choice CORRECTIONS[] = {
    {"fdr", VICINAL_CORRECTION_FDR},       {"fdr_bh", VICINAL_CORRECTION_FDR_BH},
    {"fdr_by", VICINAL_CORRECTION_FDR_BY}, {"bonferroni", VICINAL_CORRECTION_BONFERRONI},
    {"none", VICINAL_CORRECTION_NONE},     {0}};

const struct choice CRITERIA[] = {
    {"storage", VICINAL_CRITERION_STORAGE}, {"ragwitz", VICINAL_CRITERION_RAGWITZ}, {0}};

const char *name_of(const struct choice *choices, int64_t value) {
    for (; choices->name; choices++)
        if (choices->value == value)
            return choices->name;
    return "unknown";
}
