#include "packager/editor/http_library.h"

#include "base/shared_library.h"

#define LOAD(name)                                                                                 \
    library->name = ok ? KP_LIBRARY_FUNCTION("libmicrohttpd.so.12", MHD_##name, diag) : NULL;      \
    ok = library->name != NULL;

bool kp_load_http_library(kp_http_library *library, kp_diag *diag)
{
    bool ok = true;
    KP_HTTP_FUNCTIONS(LOAD)
    return ok || kp_cure(diag, "install the package libmicrohttpd12");
}
