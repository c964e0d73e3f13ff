/* docs/json.md describes the fields. */
#include "packager/explain/why_json.h"

#include "packager/formats/json.h"

static json_t *name_of(const kp_why *why, uint32_t asset)
{
    return kp_json_text(asset == KP_NONE ? NULL : why->plan->catalog->assets.items[asset].name);
}

static json_t *names_of(const kp_why *why, const kp_indices *assets)
{
    json_t *list = json_array();
    KP_EACH (asset, assets)
        json_array_append_new(list, name_of(why, *asset));
    return list;
}

static json_t *texts(const kp_strings *strings)
{
    json_t *list = json_array();
    KP_EACH (text, strings)
        json_array_append_new(list, kp_json_text(*text));
    return list;
}

static json_t *share_json(kp_share share)
{
    return json_pack("{sI sI}", "bytes", (json_int_t)share.bytes, "assets",
                     (json_int_t)share.assets);
}

static json_t *chain_json(const kp_chain *chain)
{
    static const char *const kinds[] = {[KP_STEP_CODE] = "code",
                                        [KP_STEP_ID] = "id",
                                        [KP_STEP_KEEP] = "keep",
                                        [KP_STEP_SUPPORTS] = "supports",
                                        [KP_STEP_ASSET] = "asset"};
    json_t *steps = json_array();
    KP_EACH (step, &chain->steps) {
        json_t *item =
            json_pack("{ss so}", "kind", kinds[step->kind], "name", kp_json_text(step->name));
        json_array_append_new(steps, kp_json_with_place(item, step->place));
    }
    return steps;
}

static json_t *roots_json(const kp_chains *chains)
{
    json_t *roots = json_array();
    KP_EACH (chain, chains)
        json_array_append_new(roots, json_pack("{so so}", "chain", chain_json(chain), "advice",
                                               kp_json_text(chain->advice)));
    return roots;
}

static json_t *removal_json(const kp_why *why, const kp_removal *removal)
{
    json_t *places = json_array(), *name = name_of(why, removal->to);
    const char *kind = "reference";
    KP_EACH (place, &removal->places)
        json_array_append_new(places,
                              kp_json_with_place(json_object(), why->plan->places.items[*place]));
    if (removal->holder && removal->holder->live) {
        kind = "id";
        kp_arena arena = {0};
        name = kp_json_text(kp_name_holder(why->plan, removal->holder, &arena));
        kp_arena_free(&arena);
    } else if (removal->holder && removal->holder->supported) {
        const kp_base *addon = removal->holder->supported;
        kind = "supports";
        name = kp_json_text(addon->path);
        json_array_append_new(places, kp_json_with_place(json_object(), addon->place));
    } else if (removal->holder) {
        kind = "keep";
        name = kp_json_text(removal->holder->keep->text);
        json_array_append_new(places,
                              kp_json_with_place(json_object(), removal->holder->keep->place));
    }
    return json_pack("{ss so so so so}", "kind", kind, "name", name, "from",
                     name_of(why, removal->from), "places", places, "frees",
                     share_json(removal->frees));
}

static json_t *references_json(const kp_referrers *referrers)
{
    static const char *const kinds[] = {
        [KP_REFERRER_HOLE] = "hole", [KP_REFERRER_WEAK] = "weak", [KP_REFERRER_DEAD] = "dead"};
    json_t *list = json_array();
    KP_EACH (referrer, &referrers->references) {
        json_t *item = json_pack("{ss so}", "kind", kinds[referrer->kind], "from",
                                 kp_json_text(referrer->from));
        json_array_append_new(list, kp_json_with_place(item, referrer->place));
    }
    return list;
}

json_t *kp_judged_packs_json(const kp_judged_packs *packs)
{
    static const char *const states[] = {[KP_PACK_PRESENT] = "present",
                                         [KP_PACK_REPLACED] = "replaced",
                                         [KP_PACK_REMOVED] = "removed",
                                         [KP_PACK_UNWRITTEN] = "unwritten"};
    json_t *list = json_array();
    KP_EACH (pack, &packs->list)
        json_array_append_new(list,
                              json_pack("{so so ss}", "sku", kp_json_text(pack->sku->name), "path",
                                        kp_json_text(pack->path), "state", states[pack->state]));
    return list;
}

json_t *kp_why_json(const kp_why *why, const kp_judged_packs *packs)
{
    const kp_plan *plan = why->plan;
    bool ships = kp_ships(plan, why->asset);
    const kp_packed_page *page = kp_page_of(why->packing, why->asset);
    json_t *drops = json_array(), *object = json_object();
    KP_EACH (removal, &why->removals)
        json_array_append_new(drops, removal_json(why, removal));
    const struct {
        const char *key;
        json_t *value;
    } fields[] = {
        {"sku", kp_json_text(plan->sku->name)},
        {"name", name_of(why, why->asset)},
        {"guid", kp_json_guid(plan->catalog->assets.items[why->asset].guid)},
        {"ships", json_boolean(ships)},
        {"new_name", kp_json_text(plan->catalog->assets.items[why->asset].new_name)},
        {"ingredients", names_of(why, &why->ingredients)},
        {"cooked_into", names_of(why, &why->cooked_into)},
        {"chain", chain_json(&why->chain)},
        {"advice", kp_json_text(why->chain.advice)},
        {"roots", roots_json(&why->all)},
        {"stored", json_integer((json_int_t)why->packing->sizes[why->asset].stored)},
        {"page", kp_json_text(page ? page->name : NULL)},
        {"retained", share_json(ships ? why->retained.assets[why->asset].retained : (kp_share){0})},
        {"drops", drops},
        {"barred_by", kp_json_text(why->bar)},
        {"references", references_json(&why->referrers)},
        {"pieces", names_of(why, &why->referrers.pieces)},
        {"read", json_boolean(why->referrers.is_read)},
        {"unscanned", names_of(why, &why->referrers.unscanned)},
        {"shipped_by", texts(&why->shipped_by)},
        {"unknown_skus", texts(&why->unknown)},
        {"packs", kp_judged_packs_json(packs)},
    };
    for (size_t i = 0; i < KP_COUNT(fields); i++)
        json_object_set_new(object, fields[i].key, fields[i].value);
    return object;
}
