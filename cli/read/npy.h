#ifndef CLI_NPY_H
#define CLI_NPY_H

#include "read/file.h"
#include "read/table.h"

/* NumPy's format, versions 1 to 3. float32 stays float32; every other type becomes float64. */
bool read_npy(struct table *table, const struct file *file, const struct table_request *request);

#endif
