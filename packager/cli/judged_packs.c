#include "packager/cli/judged_packs.h"

#include "packager/cli/console.h"

#include <stdio.h>

static const char *const remarks[] = {
    [KP_PACK_PRESENT] = "",
    [KP_PACK_REPLACED] = ", which has since been replaced",
    [KP_PACK_REMOVED] = ", which has since been removed",
    [KP_PACK_UNWRITTEN] = ", which failed and was not written",
};

void kp_print_judged_packs(const kp_judged_packs *packs)
{
    fflush(stdout);
    KP_EACH (pack, &packs->list)
        kp_print_remark("this describes %s's last pack%s%s%s", pack->sku->name,
                        pack->path ? ", " : "", pack->path ? pack->path : "", remarks[pack->state]);
}
