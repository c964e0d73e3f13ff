#include "packager/editor/http_library.h"

#include "base/shared_library.h"

static kp_any_function *load(const char *name, bool *ok, kp_diag *diag)
{
    kp_any_function *function = *ok ? kp_load_function("libmicrohttpd.so.12", name, diag) : NULL;
    *ok = function != NULL;
    return function;
}

#define LOAD(name) library->name = (__typeof__(library->name))load("MHD_" #name, &ok, diag);

bool kp_load_http_library(kp_http_library *library, kp_diag *diag)
{
    bool ok = true;
    KP_HTTP_FUNCTIONS(LOAD)
    return ok || kp_cure(diag, "install the package libmicrohttpd12");
}
