#include "packager/cli/judged_packs.h"

#include "packager/cli/console.h"

#include <stdio.h>

static const struct {
    const char *key, *remark;
} states[] = {
    [KP_PACK_PRESENT] = {"present", ""},
    [KP_PACK_REPLACED] = {"replaced", ", which has since been replaced"},
    [KP_PACK_REMOVED] = {"removed", ", which has since been removed"},
    [KP_PACK_UNWRITTEN] = {"unwritten", ", which failed and was not written"},
};

json_t *kp_judged_packs_json(const kp_judged_packs *packs)
{
    json_t *list = json_array();
    KP_EACH (pack, &packs->list)
        json_array_append_new(list, json_pack("{so so ss}", "sku", kp_json_text(pack->sku->name),
                                              "path", kp_json_text(pack->path), "state",
                                              states[pack->state].key));
    return list;
}

void kp_print_judged_packs(const kp_judged_packs *packs)
{
    fflush(stdout);
    KP_EACH (pack, &packs->list)
        kp_print_remark("this describes %s's last pack%s%s%s", pack->sku->name,
                        pack->path ? ", " : "", pack->path ? pack->path : "",
                        states[pack->state].remark);
}
