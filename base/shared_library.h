/* Functions of a library that is loaded only when it is needed. */
#pragma once

#include "base/diag.h"

typedef void kp_any_function(void);

/* Cast it to its own type. NULL, with an error, if it cannot be had. The library stays loaded. */
kp_any_function *kp_load_function(const char *library, const char *name, kp_diag *diag);

/* The same, by the function's identifier. The Windows and static programs have it linked in. */
#ifdef KP_LINKED_LIBRARIES
#define KP_LIBRARY_FUNCTION(library, name, diag) ((void)(diag), &(name))
#else
#define KP_LIBRARY_FUNCTION(library, name, diag)                                                   \
    ((__typeof__(name) *)kp_load_function(library, #name, diag))
#endif
