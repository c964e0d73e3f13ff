#include "base/shared_library.h"

#include <dlfcn.h>

kp_any_function *kp_load_function(const char *library, const char *name, kp_diag *diag)
{
    void *handle = dlopen(library, RTLD_NOW);
    union {
        void *address;
        kp_any_function *function;
    } found = {handle ? dlsym(handle, name) : NULL};
    if (!found.address)
        kp_fail(diag, KP_NOWHERE, "cannot load a library: %s", dlerror());
    return found.function;
}
