/* The saved form of an analysis, which docs/reference/formats.md defines. */
#ifndef VC_RESULT_DOCUMENT_H
#define VC_RESULT_DOCUMENT_H

#include "result/value.h"

#define VC_FORMAT "vicinal"
enum { VC_FORMAT_VERSION = 1 };

/* Checks a document as JSON or a host with these flags gives it, whose messages call it `name`. It
 * pushes the members that the format has, with their proper kinds and shapes, row-major and counted
 * from 0. They may point into `given`. */
bool vc_conform(vc_builder *document, const vicinal_value *given, uint32_t host_flags,
                const char *name);

/* Channels without names are named by their numbers, and those depend on the host. */
vicinal_value vc_number_channels(vc_tree *tree, int64_t count, int64_t base);

/* The member "channels": copies of the names, or the numbers if those are NULL. */
vicinal_value vc_list_channels(vc_tree *tree, const char *const *names, int64_t count,
                               int64_t base);

/* Changes the member "channels" of a document that is being built, if they have no names. */
void vc_renumber_channels(vc_builder *document, int64_t old_base, int64_t new_base);

/* Pushes the member "table", with a row for each link, pair, window or embedding of a whole
 * document. */
void vc_tabulate(vc_builder *document);

#endif
