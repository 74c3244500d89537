#ifndef CLI_WRITE_H
#define CLI_WRITE_H

#include "command/call.h"

/* Writes the table or the document, as the format asks. The document of a search or an estimate
 * gets the keys that describe the file and the device. */
bool call_write(const struct call *call, const struct result_table *table,
                const struct document *document);

/* Writes the table of an analysis, or its whole result as JSON. */
bool write_analysis(const struct call *call, const vicinal_value *result);

#endif
