#include "packager/remote/curl_library.h"

#include "base/host_names.h"
#include "base/shared_library.h"
#include "base/threads.h"

#define LOAD(name)                                                                                 \
    library->name = ok ? KP_LIBRARY_FUNCTION("libcurl.so.4", curl_##name, diag) : NULL;            \
    ok = library->name != NULL;

static bool find_functions(kp_curl_library *library, kp_diag *diag)
{
    bool ok = true;
    KP_CURL_FUNCTIONS(LOAD)
    return ok || kp_cure(diag, "install the package libcurl4");
}

bool kp_load_curl_library(kp_curl_library *library, kp_diag *diag)
{
    if (!find_functions(library, diag))
        return false;
    kp_enter(kp_library_mutex());
#ifdef KP_LINKED_LIBRARIES
    kp_look_up_hosts_without_plug_ins();
#endif
    CURLcode code = library->global_init(CURL_GLOBAL_DEFAULT);
    kp_leave(kp_library_mutex());
    return code == CURLE_OK ||
           kp_fail(diag, KP_NOWHERE, "cannot start libcurl: %s", library->easy_strerror(code));
}
