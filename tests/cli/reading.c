#include "reading.h"

#include "base/memory.h"

#include <stdlib.h>

static char *contents_of(FILE *stream) {
    const size_t size = (size_t)ftell(stream);
    char *text = allocate(size + 1, 1);
    if (fseek(stream, 0, SEEK_SET) != 0 || fread(text, 1, size, stream) != size)
        abort();
    return text;
}

/* Windows has no streams in memory. */
struct reading read_bytes(const void *bytes, size_t size, const char *columns,
                          struct table_format format) {
    struct reading reading = {0};
    FILE *messages = tmpfile();
    FILE *file = tmpfile();
    if (!messages || !file || (size > 0 && fwrite(bytes, 1, size, file) != size) ||
        fseek(file, 0, SEEK_SET) != 0)
        abort();
    redirect_messages(messages);
    const struct table_request request = {"file", format, &columns, 1};
    reading.ok = table_read_stream(&reading.table, &request, file);
    redirect_messages(NULL);
    reading.messages = contents_of(messages);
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
