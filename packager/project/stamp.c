#include "packager/project/stamp.h"

#include "base/table.h"

#include <inttypes.h>
#include <string.h>

/* As for a compiler, the last value of a name counts, and NAME means NAME=1. */
uint64_t kp_defines_stamp(const kp_strings *defines)
{
    kp_pool names = {0};
    kp_digest all = {0};
    for (size_t i = defines->count; i-- > 0;) {
        const char *define = defines->items[i];
        size_t length = strcspn(define, "="), known = names.strings.count;
        if (kp_pool_add(&names, define, length) != known)
            continue;
        kp_digest one = kp_digest_of(define, length);
        kp_digest_add_string(&one, define[length] ? define + length + 1 : "1");
        kp_digest_include(&all, one);
    }
    kp_pool_free(&names);
    return all.low | UINT8_MAX;
}

uint64_t kp_pack_stamp(const kp_project *project, const kp_sku *sku)
{
    KP_EACH (other, &project->skus)
        if (sku->code && other->defines.count > 0)
            return kp_defines_stamp(&sku->defines);
    return 0;
}

const char *kp_stamp_flag(kp_arena *arena, const kp_sku *sku)
{
    return kp_arena_format(arena, "-DKEA_STAMP=0x%016" PRIx64 "u", kp_defines_stamp(&sku->defines));
}
