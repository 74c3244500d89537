#include "estimate/version_classes.h"

int vc_count_discrete(const vc_classified *own, uint32_t variables) {
    const vc_variables *points = &own->versions.model->points;
    int count = 0;
    for (int i = 0, column = 0; i < points->count; i++)
        for (int64_t left = points->arrays[i].columns; left > 0; left--, column++)
            count += (variables >> i & 1) && own->is_discrete[column];
    return count;
}

bool vc_is_all_discrete(const vc_classified *own, uint32_t variables) {
    const vc_variables *points = &own->versions.model->points;
    return vc_count_discrete(own, variables) ==
           vc_columns_in(points, variables & vc_all_variables(points));
}

/* Divides the classes by the discrete columns of a variable, and lists their members. */
static bool divide(vc_classes *classes, const vc_classified *own, int variable, int64_t candidate,
                   const int32_t *map) {
    const vc_table *table = own->versions.table;
    const vc_job *model = own->versions.model;
    const vc_column *columns = table->columns + candidate * model->points.columns;
    const uint32_t all = vc_all_variables(&model->points);
    const int end = vc_columns_in(&model->points, ((2U << variable) - 1) & all);
    for (int i = vc_columns_in(&model->points, ((1U << variable) - 1) & all); i < end; i++)
        if (own->is_discrete[i])
            vc_refine_classes(classes, table->recording + columns[i].first_sample, model->class_gap,
                              table->times, map, own->call->error);
    return vc_list_members(classes, own->call->error);
}

bool vc_classify(vc_classified *own, vc_call *call, vc_versions versions, const bool *is_discrete) {
    *own = (vc_classified){call, versions, .is_discrete = is_discrete};
    return vc_begin_classes(&own->of_z, versions.trials->rows, call->error) &&
           divide(&own->of_z, own, VC_Z, 0, versions.table->part) &&
           vc_copy_classes(&own->of_y_and_z, &own->of_z, call->error) &&
           divide(&own->of_y_and_z, own, VC_Y, 0, versions.table->part);
}

void vc_free_classified(vc_classified *own) {
    vc_free_classes(&own->of_y_and_z);
    vc_free_classes(&own->of_z);
}

bool vc_divide_by_x(vc_classes *divided, const vc_classes *shared, int count,
                    const vc_classified *own, int64_t version) {
    const vc_table *table = own->versions.table;
    const int64_t number = own->versions.first + version;
    vc_error *error = own->call->error;
    int32_t *map =
        vc_count_discrete(own, 1 << VC_X) ? vc_map_of_version(table, number, error) : NULL;
    for (int i = 0; i < count; i++)
        if (vc_copy_classes(&divided[i], &shared[i], error))
            divide(&divided[i], own, VC_X, number % table->candidates, map);
    free(map);
    return vc_ok(error);
}

vc_shortfall vc_find_shortfall(const vc_classified *own, const vc_classes *joint,
                               bool *holds_small_class) {
    const vc_job *model = own->versions.model;
    vc_shortfall shortfall = {0};
    for (int64_t i = 0; i < joint->count; i++) {
        if (!vc_is_small_class(model, vc_class_size(joint, i)))
            continue;
        for (int32_t place = joint->starts[i]; place < joint->starts[i + 1]; place++) {
            const int32_t row = joint->members[place];
            shortfall.points++;
            shortfall.lone_points += vc_count_mates(joint, row, vc_own_window(model, 0, row)) == 0;
            if (holds_small_class)
                holds_small_class[(int64_t)own->of_z.numbers[row]] = true;
        }
    }
    return shortfall;
}
