#include "reading.h"

#include <stdlib.h>

struct reading read_bytes(const void *bytes, size_t size, const char *columns,
                          struct table_format format) {
    struct reading reading = {0};
    size_t length = 0;
    FILE *messages = open_memstream(&reading.messages, &length);
    FILE *file = size ? fmemopen((void *)bytes, size, "rb") : fopen("/dev/null", "rb");
    if (!messages || !file)
        abort();
    redirect_messages(messages);
    const struct table_request request = {"file", format, &columns, 1};
    reading.ok = table_read_stream(&reading.table, &request, file);
    redirect_messages(NULL);
    fclose(file);
    fclose(messages);
    return reading;
}

void reading_free(struct reading *reading) {
    table_free(&reading->table);
    free(reading->messages);
}

double value_at(const struct table *table, size_t index) {
    return table->type == VICINAL_FLOAT32 ? ((const float *)table->values)[index]
                                          : ((const double *)table->values)[index];
}
