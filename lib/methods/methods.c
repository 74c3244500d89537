#include "methods/methods.h"

#define METHODS(ROW) ROW(reference) ROW(tiles) ROW(tree) ROW(sieve) ROW(column) ROW(walk)

#define DECLARE(name) extern const vc_method vc_##name##_method;
#define LIST(name) &vc_##name##_method,

METHODS(DECLARE)

const vc_method *const vc_methods[] = {METHODS(LIST) NULL};
