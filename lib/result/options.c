#include "result/options.h"

#include "base/size.h"

#include <stddef.h>

#define MEMBER(part, type, member, flag, name)                                                     \
    { part, offsetof(type, member), sizeof(__typeof__(((type *)0)->member)), flag, name }

/* OPTIONS(k) is a field, and OPTIONS_FLAG(VICINAL_RANKS) a flag. */
#define OPTIONS(member) MEMBER(VC_IN_OPTIONS, vicinal_options, member, 0, #member)
#define CONDITION(member) MEMBER(VC_IN_CONDITION, vicinal_condition, member, 0, #member)
#define NETWORK(member) MEMBER(VC_IN_NETWORK, vicinal_network_request, member, 0, #member)
#define SCAN(member) MEMBER(VC_IN_SCAN, vicinal_pairwise_request, member, 0, #member)
#define EMBEDDING(member) MEMBER(VC_IN_EMBEDDING, vicinal_embedding_request, member, 0, #member)
#define SHARING(member) MEMBER(VC_IN_SHARING, vicinal_sharing, member, 0, #member)
#define EXTRAS(member) MEMBER(VC_IN_EXTRAS, vc_extras, member, 0, #member)
#define REPORT(member) MEMBER(VC_IN_REPORT, vicinal_report, member, 0, #member)
#define SUMMARY(member) MEMBER(VC_IN_SUMMARY, vicinal_analysis, member, 0, #member)
#define STUDY(member) MEMBER(VC_IN_EXTRAS, vc_extras, study.member, 0, #member)
#define OPTIONS_FLAG(flag) MEMBER(VC_IN_OPTIONS, vicinal_options, flags, flag, #flag)
#define CONDITION_FLAG(flag) MEMBER(VC_IN_CONDITION, vicinal_condition, flags, flag, #flag)
#define NETWORK_FLAG(flag) MEMBER(VC_IN_NETWORK, vicinal_network_request, flags, flag, #flag)
#define SCAN_FLAG(flag) MEMBER(VC_IN_SCAN, vicinal_pairwise_request, flags, flag, #flag)
#define SHARING_FLAG(flag) MEMBER(VC_IN_SHARING, vicinal_sharing, flags, flag, #flag)
#define EXTRAS_FLAG(flag) MEMBER(VC_IN_EXTRAS, vc_extras, flags, flag, #flag)
#define STUDY_FLAG(flag) MEMBER(VC_IN_EXTRAS, vc_extras, study.flags, flag, #flag)

#define OPTION(option_name, option_type, calls, sentence)                                          \
    .info.name = (option_name), .info.topic = TOPIC, .info.type = VICINAL_OPTION_##option_type,    \
    .uses = (calls), .info.help = (sentence)
#define RANGE(from, to) .info.least = (from), .info.most = (to)
#define WORDS(...) .info.choices = ((const char *const[]){__VA_ARGS__, NULL})
#define CHOICES(first, ...)                                                                        \
    WORDS(__VA_ARGS__), RANGE(first, (first)-1 + VC_LENGTH(((const char *[]){__VA_ARGS__})))
#define BY_DEFAULT(text) .info.by_default = (text)
#define TEXT_OF(number) #number
#define DEFAULT(number) .default_value = (number), BY_DEFAULT(TEXT_OF(number))
#define ECHO .echo = VC_ECHOED
#define ECHO_OR_NULL .echo = VC_ECHOED_OR_NULL
#define SETTING(number, words) .place = (number), .other_setting = (words)
#define FOR_PROGRAMS .info.flags = VICINAL_FOR_PROGRAMS
#define NOT_BY_NAME .unnamed_for = UINT32_MAX

#define ALPHA 0.05
#define CORRECTIONS CHOICES(0, "fdr", "none", "bonferroni", "fdr_bh", "fdr_by"), BY_DEFAULT("fdr")

/* One of the four tests of a network. */
#define TEST_SURROGATES(test, count, number)                                                       \
    OPTION(#test "_surrogates", INTEGER, VC_USES_NETWORK, "of the " #test " test alone"),          \
        RANGE(1, INT32_MAX), .default_from = OPTIONS(surrogates), DEFAULT(count), FOR_PROGRAMS,    \
                             SETTING(number, "another number of surrogates")
#define TEST_ALPHA(test, number)                                                                   \
    OPTION(#test "_alpha", LEVEL, VC_USES_NETWORK, "of the " #test " test alone"),                 \
        .default_from = NETWORK(alpha), BY_DEFAULT("alpha"), FOR_PROGRAMS,                         \
        SETTING(number, "another alpha")

/* A network has a row of its own only for its help, since its procedure decides the default. */
#define NEIGHBOURS(calls)                                                                          \
    OPTION("k", NEIGHBOURS, calls, "how many neighbours, or what fraction of the points"),         \
        .field = OPTIONS(k), .second = OPTIONS(k_fraction), RANGE(1, ROWS)

/* Networks, scans and studies have these two in requests of their own. */
#define CONDITIONAL(calls)                                                                         \
    OPTION("conditional", COLUMNS, calls, "confounds: always given, and never source or target"),  \
        .echo = VC_ECHOED_IF_SET, SETTING(60, "other confounds")
#define INSTANTANEOUS(calls)                                                                       \
    OPTION("instantaneous", SWITCH, calls, "test each source given its own lag 0"),                \
        .echo = VC_ECHOED_IF_SET, SETTING(61, "another choice of instantaneous")

#define DELAYS(calls)                                                                              \
    OPTION("delays", INTEGERS, calls, "rows from source to target"), RANGE(0, ROWS),               \
        .longest = VICINAL_MAX_DELAYS, .default_list = {(const int64_t[]){1}, 1}, BY_DEFAULT("1"), \
        SETTING(21, "other delays")

enum {
    EVERY_CALL = 0,
    LINKS = VC_USES_NETWORK | VC_USES_SCAN | VC_USES_STUDY,
    SCHEMES = VC_USES_TEST | VC_USES_NETWORK | VC_USES_SCAN | VC_USES_GROUP,
    ANALYSES = LINKS | VC_USES_EMBEDDING,
    ROWS = VICINAL_MAX_CHUNK_ROWS
};

/* clang-format off */
const vc_option vc_options[] = {
#define TOPIC "Rows"
    {OPTION("chunks", DIVISION, EVERY_CALL,
            "independent point sets: so many equal ones, or their lengths"),
     .unnamed_for = ANALYSES, .field = OPTIONS(chunks), .second = OPTIONS(chunk_lengths),
     RANGE(1, INT64_MAX)},
    {OPTION("trials", DIVISION, VC_USES_WINDOW,
            "trials within a chunk: so many equal ones, or their lengths"),
     .field = OPTIONS(trials), .second = OPTIONS(trial_lengths), RANGE(1, INT64_MAX)},
    {OPTION("query_lengths", INTEGERS, VC_USES_QUERIES, "the lengths of the queries' chunks"),
     .second = OPTIONS(query_lengths)},
    {OPTION("theiler", INTEGER, VC_USES_WINDOW, "rows up to so far apart are no neighbours"),
     .field = OPTIONS(theiler), RANGE(0, ROWS), DEFAULT(0), ECHO, SETTING(3, "another theiler")},

#undef TOPIC
#define TOPIC "Values"
    {OPTION("names", TEXTS, ANALYSES, "a name for each channel"),
     .field = EXTRAS(name_count), .second = EXTRAS(names), FOR_PROGRAMS},
    {OPTION("missing", CHOICE, VC_USES_K, "what becomes of points that touch a missing value"),
     .flag = OPTIONS_FLAG(VICINAL_DROP_MISSING), CHOICES(0, "error", "drop"), BY_DEFAULT("error"),
     ECHO},
    {OPTION("discrete", COLUMNS, VC_USES_K, "these hold classes"),
     .unnamed_for = VC_USES_COLUMN_VARIABLES,
     .field = OPTIONS(discrete_count), .second = OPTIONS(discrete), ECHO,
     SETTING(52, "other discrete channels")},
    /* A binding marks columns of labels by itself, and these measures then say why they refuse. */
    {OPTION("discrete", COLUMNS, VC_USES_COLUMN_VARIABLES, "must be empty"),
     .field = OPTIONS(discrete_count), .second = OPTIONS(discrete), FOR_PROGRAMS},
    {OPTION("transform", CHOICE, VC_USES_K, "of each column that is not discrete"),
     .flag = OPTIONS_FLAG(VICINAL_RANKS), CHOICES(0, "none", "ranks"), BY_DEFAULT("none"),
     ECHO_OR_NULL, SETTING(51, "another transform")},
    {OPTION("as_given", SWITCH, VC_USES_PREPARATION,
            "apply the formula to the data as it is, whatever is found in it"),
     .flag = OPTIONS_FLAG(VICINAL_AS_GIVEN), .echo = VC_ECHOED_IF_SET,
     SETTING(53, "another choice of as_given")},
    {OPTION("axes_named", SWITCH, VC_USES_K, "the rows are known to be the samples"),
     .flag = OPTIONS_FLAG(VICINAL_AXES_NAMED), FOR_PROGRAMS},

#undef TOPIC
#define TOPIC "Search"
    {OPTION("metric", CHOICE, VC_USES_METRIC, "how distances are measured"),
     .field = OPTIONS(metric), CHOICES(0, "chebyshev", "euclidean", "manhattan"),
     BY_DEFAULT("chebyshev"), ECHO},
    {OPTION("box", NUMBERS, VC_USES_BOX, "each column's period, or one for all; 0 for none"),
     .field = OPTIONS(box_count), .second = OPTIONS(box), .longest = VICINAL_MAX_COLUMNS,
     .echo = VC_ECHOED_IF_SET},
    {OPTION("upper_bound", NUMBER, VC_USES_UPPER_BOUND, "find only the neighbours nearer than this"),
     .field = OPTIONS(upper_bound), .flag = OPTIONS_FLAG(VICINAL_ZERO_UPPER_BOUND),
     .echo = VC_ECHOED_IF_SET},
    {OPTION("inclusive", SWITCH, VC_USES_INCLUSIVE, "also take the neighbours at the radius or bound"),
     .flag = OPTIONS_FLAG(VICINAL_INCLUSIVE), ECHO},
    {OPTION("k", INTEGER, VC_USES_NEAREST, "how many neighbours"),
     .field = EXTRAS(k), RANGE(1, ROWS), .info.flags = VICINAL_REQUIRED, ECHO},
    {OPTION("query_chunks", DIVISION, VC_USES_SEARCH,
            "the lengths of the queries' chunks, if they are unequal"),
     .field = EXTRAS(query_chunks.count), .second = EXTRAS(query_chunks.values),
     RANGE(1, INT64_MAX)},

#undef TOPIC
#define TOPIC "Analysis"
    /* By name, the third measure is the switch "storage". */
    {OPTION("measure", CHOICE, VC_USES_NETWORK, "transfer entropy or mutual information"),
     .field = NETWORK(measure), WORDS("te", "mi"), RANGE(0, VICINAL_MEASURE_AIS), BY_DEFAULT("te"),
     ECHO, SETTING(20, "another measure")},
    {OPTION("procedure", CHOICE, VC_USES_NETWORK, "how the links are selected and tested"),
     .field = NETWORK(procedure), CHOICES(VICINAL_PROCEDURE_FITTED, "fitted", "idtxl"),
     BY_DEFAULT("fitted, or that of the checkpoint"), ECHO, .in_effect = SUMMARY(procedure)},
    {OPTION("storage", SWITCH, VC_USES_NETWORK, "select and test each target's own past alone"),
     .flag = EXTRAS_FLAG(VC_WANTS_STORAGE), FOR_PROGRAMS},
    {OPTION("measure", CHOICE, VC_USES_SCAN, "transfer entropy or mutual information"),
     .field = SCAN(measure), CHOICES(0, "te", "mi"), BY_DEFAULT("te"), ECHO,
     SETTING(20, "another measure")},
    {OPTION("measure", CHOICE, VC_USES_STUDY, "transfer entropy, mutual information or storage"),
     .field = STUDY(measure), CHOICES(0, "te", "mi", "ais"), BY_DEFAULT("te"), ECHO,
     SETTING(20, "another measure")},
    {OPTION("links", LINKS, VC_USES_STUDY, "test only these"),
     .field = STUDY(links), BY_DEFAULT("all pairs"), SETTING(24, "other links")},
    {OPTION("paired", SWITCH, VC_USES_CONTRAST, "the n-th of a and the n-th of b belong together"),
     .flag = STUDY_FLAG(VC_PAIRED), ECHO, SETTING(29, "another choice of paired")},
    {OPTION("multivariate", SWITCH, VC_USES_NETWORK, "test each source given the others"),
     .flag = NETWORK_FLAG(VICINAL_BIVARIATE), .is_inverse = true, BY_DEFAULT("true"), ECHO,
     SETTING(21, "another choice of multivariate or bivariate")},
    {OPTION("targets", COLUMNS, VC_USES_NETWORK, "find the links into these"),
     .field = NETWORK(target_count), .second = NETWORK(targets), BY_DEFAULT("all"),
     SETTING(25, "other targets or confounds")},
    {OPTION("sources", COLUMNS, VC_USES_NETWORK, "try only these as sources"),
     .field = NETWORK(source_count), .second = NETWORK(sources), BY_DEFAULT("all"),
     SETTING(26, "other sources")},
    {OPTION("targets", COLUMNS, VC_USES_SCAN, "take only these as targets"),
     .field = SCAN(target_count), .second = SCAN(targets), BY_DEFAULT("all"),
     SETTING(62, "other targets or confounds")},
    {OPTION("sources", COLUMNS, VC_USES_SCAN, "take only these as sources"),
     .field = SCAN(source_count), .second = SCAN(sources), BY_DEFAULT("all"),
     SETTING(63, "other sources")},
    {CONDITIONAL(VC_USES_NETWORK), .field = NETWORK(conditional_count),
     .second = NETWORK(conditional)},
    {CONDITIONAL(VC_USES_SCAN), .field = SCAN(conditional_count), .second = SCAN(conditional)},
    {CONDITIONAL(VC_USES_STUDY), .field = STUDY(conditional_count), .second = STUDY(conditional)},
    {INSTANTANEOUS(VC_USES_STUDY), .flag = STUDY_FLAG(VICINAL_INSTANTANEOUS)},
    {INSTANTANEOUS(VC_USES_NETWORK), .flag = NETWORK_FLAG(VICINAL_INSTANTANEOUS)},
    {INSTANTANEOUS(VC_USES_SCAN), .flag = SCAN_FLAG(VICINAL_INSTANTANEOUS)},
    {OPTION("source_counts", INTEGERS, VC_USES_NETWORK, "how many of the sources each target has"),
     .field = EXTRAS(source_counts.count), .second = EXTRAS(source_counts.values),
     RANGE(0, INT32_MAX), FOR_PROGRAMS, SETTING(27, "other sources")},
    {OPTION("condition_channels", COLUMNS, VC_USES_NETWORK, "these are selected from the start"),
     .field = EXTRAS(condition_channels.count), .second = EXTRAS(condition_channels.values),
     FOR_PROGRAMS, SETTING(28, "other conditions")},
    {OPTION("condition_lags", INTEGERS, VC_USES_NETWORK, "the lag of each of those conditions"),
     .field = EXTRAS(condition_lags.count), .second = EXTRAS(condition_lags.values),
     RANGE(0, ROWS), FOR_PROGRAMS},
    {OPTION("condition_counts", INTEGERS, VC_USES_NETWORK, "how many conditions each target has"),
     .field = EXTRAS(condition_counts.count), .second = EXTRAS(condition_counts.values),
     RANGE(0, INT32_MAX), FOR_PROGRAMS},
    {OPTION("criterion", CHOICE, VC_USES_EMBEDDING, "by which the embeddings are scored"),
     .field = EMBEDDING(criterion), CHOICES(0, "storage", "ragwitz"), BY_DEFAULT("storage"), ECHO},
    {OPTION("checkpoint", TEXT, LINKS, "save the progress here; the same call resumes from it"),
     .field = EXTRAS(checkpoint)},

#undef TOPIC
#define TOPIC "Time"
    {OPTION("rate", NUMBER, ANALYSES, "samples a second; results then give seconds too"),
     .field = EXTRAS(rate), .echo = VC_ECHOED_IF_SET},
    {OPTION("start_time", NUMBER, VC_USES_TIME_COURSE, "of each trial's first sample, in seconds"),
     .field = STUDY(start_time), RANGE(INT64_MIN, INT64_MAX), BY_DEFAULT("0"),
     .echo = VC_ECHOED_IF_SET},
    {OPTION("window", INTEGER, VC_USES_TIME_COURSE, "present samples of each trial in an estimate"),
     .field = STUDY(window), RANGE(1, ROWS), .info.flags = VICINAL_REQUIRED, ECHO,
     SETTING(27, "another window")},
    {OPTION("hop", INTEGER, VC_USES_TIME_COURSE, "samples from one window to the next"),
     .field = STUDY(hop), RANGE(1, ROWS), .default_from = STUDY(window), BY_DEFAULT("the window"),
     ECHO, SETTING(28, "another hop")},
    {OPTION("lag", INTEGER, VC_USES_LAG, "pair x[t - lag] with y[t]"),
     .field = OPTIONS(lag), RANGE(-ROWS, ROWS), DEFAULT(0), ECHO},
    {OPTION("min_lag", INTEGER, VC_USES_NETWORK, "the shortest lag of the sources"),
     .field = NETWORK(min_lag), .flag = NETWORK_FLAG(VICINAL_ZERO_MIN_LAG), RANGE(0, ROWS),
     DEFAULT(1), ECHO, .in_effect = SUMMARY(min_lag), SETTING(22, "another min_lag")},
    {OPTION("max_lag", INTEGER, VC_USES_NETWORK, "the longest lag of the sources"),
     .field = NETWORK(max_lag), .flag = NETWORK_FLAG(VICINAL_ZERO_MAX_LAG), RANGE(0, ROWS),
     DEFAULT(5), ECHO, .in_effect = SUMMARY(max_lag), SETTING(23, "another max_lag")},
    {OPTION("max_history", INTEGER, VC_USES_NETWORK, "the longest lag of a target's own past"),
     .field = NETWORK(max_history), RANGE(1, ROWS), .default_from = NETWORK(max_lag),
     .default_value = 1, BY_DEFAULT("the longest lag of the sources"), ECHO,
     .in_effect = SUMMARY(max_history), SETTING(24, "another max_history")},
    {DELAYS(VC_USES_SCAN), .field = SCAN(delay_count), .second = SCAN(delays)},
    {DELAYS(VC_USES_STUDY), .field = STUDY(delay_count), .second = STUDY(delays), ECHO},
    {OPTION("history", INTEGER, VC_USES_STUDY, "past values of the target"),
     .field = OPTIONS(history), RANGE(1, VICINAL_MAX_COLUMNS),
     BY_DEFAULT("chosen for each target; 1 for ais"), ECHO_OR_NULL, SETTING(22, "another history")},
    {OPTION("history", INTEGER, VC_USES_HISTORY, "past values of the predicted series"),
     .field = OPTIONS(history), RANGE(1, VICINAL_MAX_COLUMNS), DEFAULT(1), ECHO,
     .in_effect = REPORT(history)},
    {OPTION("history", INTEGER, VC_USES_SCAN, "past values of the target"),
     .field = OPTIONS(history), .flag = SCAN_FLAG(VICINAL_AUTO_HISTORY), WORDS("auto"),
     RANGE(1, VICINAL_MAX_COLUMNS), DEFAULT(1), ECHO, .in_effect = REPORT(history),
     SETTING(22, "another history")},
    {OPTION("max_history", INTEGER, VC_USES_SCAN, "the longest history to choose from"),
     .field = SCAN(max_history), RANGE(1, VICINAL_MAX_COLUMNS - 1),
     DEFAULT(VICINAL_DEFAULT_MAX_HISTORY), ECHO, .in_effect = SUMMARY(max_history),
     SETTING(24, "another max_history")},
    {OPTION("max_step", INTEGER, VC_USES_SCAN, "the longest step to choose from"),
     .field = SCAN(max_step), RANGE(1, VICINAL_MAX_STEPS), DEFAULT(VICINAL_DEFAULT_MAX_STEP), ECHO,
     .in_effect = SUMMARY(max_step), SETTING(25, "another max_step")},
    {OPTION("max_history", INTEGER, VC_USES_EMBEDDING, "the longest history to choose from"),
     .field = EMBEDDING(max_history), RANGE(1, VICINAL_MAX_COLUMNS - 1),
     DEFAULT(VICINAL_DEFAULT_MAX_HISTORY), ECHO},
    {OPTION("max_step", INTEGER, VC_USES_EMBEDDING, "the longest step to choose from"),
     .field = EMBEDDING(max_step), RANGE(1, VICINAL_MAX_STEPS), DEFAULT(VICINAL_DEFAULT_MAX_STEP),
     ECHO},
    {OPTION("step", INTEGER, VC_USES_HISTORY | LINKS, "rows between past values"),
     .field = OPTIONS(step), RANGE(1, ROWS), DEFAULT(1), ECHO, .in_effect = REPORT(step),
     SETTING(10, "another step")},
    {OPTION("source_history", INTEGER, VC_USES_SOURCE | VC_USES_SCAN | VC_USES_STUDY,
            "past values of the source"),
     .field = OPTIONS(source_history), RANGE(1, VICINAL_MAX_COLUMNS), DEFAULT(1), ECHO,
     .in_effect = REPORT(source_history), SETTING(23, "another source_history")},
    {OPTION("source_step", INTEGER, VC_USES_SOURCE | VC_USES_SCAN | VC_USES_STUDY,
            "rows between the source's past values"),
     .field = OPTIONS(source_step), RANGE(1, ROWS), .default_from = OPTIONS(step),
     BY_DEFAULT("the step"), ECHO, .in_effect = REPORT(source_step),
     SETTING(11, "another source_step")},
    {OPTION("source_step", INTEGER, VC_USES_NETWORK, "rows between the sources' lags"),
     .field = OPTIONS(source_step), RANGE(1, ROWS), DEFAULT(1), ECHO,
     .in_effect = REPORT(source_step), SETTING(11, "another source_step")},
    {OPTION("delay", INTEGER, VC_USES_SOURCE, "rows from source to target"),
     .field = OPTIONS(delay), .flag = OPTIONS_FLAG(VICINAL_ZERO_DELAY), RANGE(0, ROWS), DEFAULT(1),
     ECHO, .in_effect = REPORT(delay)},
    {OPTION("conditional_history", INTEGER, VC_USES_SOURCE, "past values of the conditional"),
     .field = CONDITION(history), RANGE(1, VICINAL_MAX_COLUMNS), DEFAULT(1), ECHO},
    {OPTION("conditional_delay", INTEGER, VC_USES_SOURCE, "rows from conditional to target"),
     .field = CONDITION(delay), .flag = CONDITION_FLAG(VICINAL_ZERO_DELAY), RANGE(0, ROWS),
     DEFAULT(1), ECHO},
    {OPTION("conditional_step", INTEGER, VC_USES_SOURCE,
            "rows between the conditional's past values"),
     .field = CONDITION(step), RANGE(1, ROWS), .default_from = OPTIONS(step),
     BY_DEFAULT("the step")},

#undef TOPIC
#define TOPIC "Estimator"
    {NEIGHBOURS(VC_USES_K), .unnamed_for = VC_USES_NETWORK, DEFAULT(4), ECHO,
     .in_effect = REPORT(k), SETTING(1, "another k")},
    {NEIGHBOURS(VC_USES_NETWORK), BY_DEFAULT("10, and for idtxl 4")},
    {OPTION("k_fraction", LEVEL, VC_USES_K, "what fraction of the points are neighbours"),
     NOT_BY_NAME, .field = OPTIONS(k_fraction), SETTING(50, "another k")},
    {OPTION("algorithm", INTEGER, VC_USES_ALGORITHM, "Kraskov's algorithm 1 or 2"),
     .field = OPTIONS(algorithm), RANGE(1, 2), DEFAULT(1), ECHO, .in_effect = REPORT(algorithm),
     SETTING(2, "another algorithm")},
    {OPTION("normalise", SWITCH, VC_USES_PREPARATION, "bring each column to deviation 1"),
     .flag = OPTIONS_FLAG(VICINAL_NO_NORMALISE), .is_inverse = true, BY_DEFAULT("true"), ECHO,
     SETTING(5, "another choice of normalising")},
    {OPTION("noise", NUMBER, VC_USES_PREPARATION, "breaks ties; in deviations, 0 for none"),
     .field = OPTIONS(noise), .flag = OPTIONS_FLAG(VICINAL_NO_NOISE),
     BY_DEFAULT("1e-8 (float32: 1e-4)"), ECHO, .in_effect = REPORT(noise),
     SETTING(6, "another noise")},
    {OPTION("seed", SEED, EVERY_CALL, "of all random numbers"),
     .field = OPTIONS(seed), DEFAULT(0), ECHO, SETTING(7, "another seed")},

#undef TOPIC
#define TOPIC "Permutation test"
    {OPTION("surrogates", INTEGER, VC_USES_TEST, "test against so many"),
     .field = OPTIONS(surrogates), RANGE(1, INT64_MAX / 2), ECHO},
    {OPTION("surrogates", INTEGER, VC_USES_NETWORK, "of every test, or of every fitted null"),
     .field = OPTIONS(surrogates), RANGE(1, INT32_MAX),
     BY_DEFAULT("1000; for idtxl 200 to include a variable, else 500")},
    {OPTION("surrogates", INTEGER, VC_USES_SCAN, "test each pair against so many"),
     .field = OPTIONS(surrogates), .flag = SCAN_FLAG(VICINAL_AUTO_SURROGATES), WORDS("auto"),
     RANGE(0, INT32_MAX), DEFAULT(0), ECHO,
     SETTING(26, "another number of surrogates")},
    {OPTION("surrogates", INTEGER, VC_USES_STUDY, "test against so many arrangements"),
     .field = OPTIONS(surrogates), RANGE(1, INT32_MAX), DEFAULT(999), ECHO,
     SETTING(26, "another number of surrogates")},
    {OPTION("alpha", LEVEL, VC_USES_STUDY, "the level of significance"),
     .field = STUDY(alpha), DEFAULT(ALPHA), ECHO},
    {OPTION("correction", CHOICE, VC_USES_TIME_COURSE, "over the windows and links"),
     .field = STUDY(correction), CHOICES(VC_BY_CLUSTER, "cluster", "max", "fdr", "none"),
     BY_DEFAULT("cluster"), ECHO_OR_NULL, SETTING(37, "another correction")},
    {OPTION("correction", CHOICE, VC_USES_CONTRAST, "over the links"),
     .field = STUDY(correction), CHOICES(VC_BY_MAXIMUM, "max", "fdr", "none"),
     .default_value = VC_BY_MAXIMUM, BY_DEFAULT("max"), ECHO_OR_NULL},
    {OPTION("alpha", LEVEL, VC_USES_NETWORK, "the level of significance"),
     .field = NETWORK(alpha), DEFAULT(ALPHA), ECHO},
    {OPTION("alpha", LEVEL, VC_USES_SCAN, "the level of significance"),
     .field = SCAN(alpha), DEFAULT(ALPHA), ECHO, SETTING(27, "another alpha")},
    {OPTION("correction", CHOICE, VC_USES_NETWORK, "over the pairs, or for idtxl the targets"),
     .field = NETWORK(correction), CORRECTIONS, .default_value = VICINAL_CORRECTION_FDR_BY,
     ECHO_OR_NULL, .in_effect = SUMMARY(correction), SETTING(37, "another correction")},
    {OPTION("correction", CHOICE, VC_USES_SCAN, "over the pairs"),
     .field = SCAN(correction), CORRECTIONS, .default_value = VICINAL_CORRECTION_FDR_BH,
     ECHO_OR_NULL},
    {OPTION("correction_alpha", LEVEL, VC_USES_NETWORK, "the level of the correction alone"),
     .field = NETWORK(correction_alpha), .default_from = NETWORK(alpha), BY_DEFAULT("alpha"),
     FOR_PROGRAMS},
    {TEST_SURROGATES(inclusion, 200, 29), .field = NETWORK(inclusion.surrogates)},
    {TEST_ALPHA(inclusion, 30), .field = NETWORK(inclusion.alpha)},
    {TEST_SURROGATES(pruning, 500, 31), .field = NETWORK(pruning.surrogates)},
    {TEST_ALPHA(pruning, 32), .field = NETWORK(pruning.alpha)},
    {TEST_SURROGATES(omnibus, 500, 33), .field = NETWORK(omnibus.surrogates)},
    {TEST_ALPHA(omnibus, 34), .field = NETWORK(omnibus.alpha)},
    {TEST_SURROGATES(sequential, 500, 35), .field = NETWORK(sequential.surrogates)},
    {TEST_ALPHA(sequential, 36), .field = NETWORK(sequential.alpha)},
    {OPTION("scheme", CHOICE, SCHEMES, "how a surrogate reorders the rows"),
     .field = OPTIONS(scheme), CHOICES(0, "auto", "samples", "trials", "blocks", "shift", "local"),
     BY_DEFAULT("auto"), ECHO_OR_NULL, SETTING(8, "another scheme")},
    {OPTION("scheme_size", INTEGER, SCHEMES,
            "the block's length, the least shift, or the neighbours in Z"),
     .field = OPTIONS(scheme_size), RANGE(1, ROWS), ECHO_OR_NULL,
     SETTING(9, "another scheme_size")},
    {OPTION("first_surrogate", INTEGER, VC_USES_TEST, "to do a test in parts"),
     .field = OPTIONS(first_surrogate), RANGE(0, INT64_MAX / 2), DEFAULT(0), ECHO},

#undef TOPIC
#define TOPIC "Output"
    {OPTION("kth", SWITCH, VC_USES_NEAREST, "give only the k-th distance"),
     .flag = EXTRAS_FLAG(VC_WANTS_KTH)},
    {OPTION("indices", SWITCH, VC_USES_NEAREST, "give the neighbours' rows within their chunk"),
     .flag = EXTRAS_FLAG(VC_WANTS_NO_INDICES), .is_inverse = true, BY_DEFAULT("true"),
     FOR_PROGRAMS},
    {OPTION("distances", SWITCH, VC_USES_LISTS, "give each neighbour's distance too"),
     .flag = EXTRAS_FLAG(VC_WANTS_DISTANCES)},
    {OPTION("each_pair_once", SWITCH, VC_USES_LISTS, "list only the rows after a point's own"),
     .flag = EXTRAS_FLAG(VC_WANTS_EACH_PAIR_ONCE), .echo = VC_ECHOED_IF_SET},
    {OPTION("local", SWITCH, VC_USES_K, "give each point's local value"),
     .unnamed_for = ANALYSES, .flag = EXTRAS_FLAG(VC_WANTS_LOCAL)},
    {OPTION("null_values", SWITCH, VC_USES_TEST, "give each surrogate's estimate"),
     .flag = EXTRAS_FLAG(VC_WANTS_NULL_VALUES)},
    {OPTION("counts", SWITCH, VC_USES_LAG, "give each point's counts in the sub-spaces"),
     .flag = EXTRAS_FLAG(VC_WANTS_COUNTS), FOR_PROGRAMS},
    {OPTION("versions", SWITCH, VC_USES_LAG, "give the original's and the surrogates' points alone"),
     .flag = EXTRAS_FLAG(VC_WANTS_VERSIONS), FOR_PROGRAMS},

#undef TOPIC
#define TOPIC "Device"
    {OPTION("device", TEXT, EVERY_CALL, "an index from 0, cpu, gpu or part of a name"),
     .field = OPTIONS(device), BY_DEFAULT("VICINAL_DEVICE, else the best")},
    {OPTION("precision", CHOICE, EVERY_CALL, "of the distances"),
     .field = OPTIONS(precision), CHOICES(VICINAL_FLOAT64, "float64", "float32"), ECHO,
     .in_effect = REPORT(precision), SETTING(4, "another precision")},
    {OPTION("validate", SWITCH, EVERY_CALL, "compare with the reference scan on PoCL, or fail"),
     .flag = OPTIONS_FLAG(VICINAL_VALIDATE)},
    {OPTION("profile", SWITCH, EVERY_CALL, "time the phases for the report"),
     .flag = OPTIONS_FLAG(VICINAL_PROFILE), FOR_PROGRAMS},
    {OPTION("method", CHOICE, EVERY_CALL, "all give the same bits"),
     .field = OPTIONS(method), CHOICES(0, "auto", "reference", "tree", "tiles", "walk"),
     BY_DEFAULT("auto")},
    {OPTION("memory_limit", INTEGER, EVERY_CALL, "bytes of device memory to use at most"),
     .field = OPTIONS(memory_limit), RANGE(1, INT64_MAX)},

#undef TOPIC
#define TOPIC "Sharing"
    {OPTION("local_rank", INTEGER, EVERY_CALL, "this worker's number on its machine, from 0"),
     .field = OPTIONS(local_rank), RANGE(0, INT64_MAX), DEFAULT(0), FOR_PROGRAMS},
    {OPTION("first_chunk", INTEGER, EVERY_CALL, "how many chunks come before this call's"),
     .unnamed_for = ANALYSES, .field = OPTIONS(first_chunk), RANGE(0, INT64_MAX / 2), DEFAULT(0),
     FOR_PROGRAMS},
    {OPTION("parts", INTEGER, LINKS, "among how many calls the targets are shared"),
     .field = SHARING(parts), RANGE(1, INT32_MAX), DEFAULT(1), FOR_PROGRAMS},
    {OPTION("part", INTEGER, LINKS, "which of those calls this is, from 0"),
     .field = SHARING(part), RANGE(0, INT32_MAX), DEFAULT(0), FOR_PROGRAMS},
    {OPTION("states", STATES, LINKS, "what other calls have found"),
     .field = SHARING(state_count), .second = SHARING(states), FOR_PROGRAMS},
    {OPTION("gather", SWITCH, LINKS, "only check the request and join the states"),
     .flag = SHARING_FLAG(VICINAL_GATHER), FOR_PROGRAMS},

    {.info.name = NULL},
};
/* clang-format on */

_Static_assert(VC_LENGTH(vc_options) <= VC_MOST_OPTIONS, "the reader keeps a mark for each row");
