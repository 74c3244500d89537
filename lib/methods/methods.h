/* The search methods. Each has a file here that defines its descriptor, and a row in methods.c. */
#ifndef VC_METHODS_METHODS_H
#define VC_METHODS_METHODS_H

#include "plan/plan.h"

/* Ends with NULL. */
extern const vc_method *const vc_methods[];

#endif
