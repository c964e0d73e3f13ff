#include "packager/cli/cache_choice.h"

#include "base/path.h"
#include "base/text.h"
#include "packager/cli/console.h"

const char *kp_chosen_cache_folder(kp_location location, kp_arena *arena)
{
    const char *folder = getenv(KP_CACHE_VARIABLE);
    return folder && folder[0] ? folder : kp_path_join(arena, location.state, ".cache");
}

static void say_waiting(void)
{
    kp_print_remark("waiting for another keapack, which is adding to the cache");
}

kp_cache *kp_open_chosen_cache(kp_location location)
{
    kp_arena scratch = {0};
    kp_cache *cache = kp_open_cache(kp_chosen_cache_folder(location, &scratch), false, say_waiting);
    kp_arena_free(&scratch);
    return cache;
}

bool kp_chosen_cache_limit(uint64_t *limit, kp_diag *diag)
{
    const char *text = getenv(KP_CACHE_LIMIT_VARIABLE);
    *limit = KP_DEFAULT_CACHE_LIMIT;
    const char *fault = text && text[0] ? kp_parse_size(text, limit) : NULL;
    if (!fault)
        return true;
    kp_fail(diag, KP_NOWHERE, "in " KP_CACHE_LIMIT_VARIABLE ", '%s' %s", text, fault);
    return kp_cure(diag, "write a size such as '20 GB'");
}
