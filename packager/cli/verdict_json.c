/* docs/why.md describes the fields. */
#include "packager/cli/console.h"
#include "packager/cli/verdict.h"

static json_t *name_of(const kp_verdict *v, uint32_t asset)
{
    return kp_json_text(asset == KP_NONE ? NULL : v->plan->catalog->assets.items[asset].name);
}

static json_t *names_of(const kp_verdict *v, const kp_indices *assets)
{
    json_t *list = json_array();
    KP_EACH (asset, assets)
        json_array_append_new(list, name_of(v, *asset));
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

static json_t *chain_json(const kp_trail *trail)
{
    static const char *const kinds[] = {[KP_STEP_CODE] = "code",
                                        [KP_STEP_ID] = "id",
                                        [KP_STEP_KEEP] = "keep",
                                        [KP_STEP_ASSET] = "asset"};
    json_t *steps = json_array();
    KP_EACH (step, &trail->steps) {
        json_t *item =
            json_pack("{ss so}", "kind", kinds[step->kind], "name", kp_json_text(step->name));
        json_array_append_new(steps, kp_json_with_place(item, step->place));
    }
    return steps;
}

static json_t *roots_json(const kp_trails *trails)
{
    json_t *roots = json_array();
    KP_EACH (trail, trails)
        json_array_append_new(roots, json_pack("{so so}", "chain", chain_json(trail), "advice",
                                               kp_json_text(trail->advice)));
    return roots;
}

static json_t *lever_json(const kp_verdict *v, const kp_lever *lever)
{
    json_t *places = json_array(), *name = name_of(v, lever->to);
    const char *kind = "reference";
    KP_EACH (place, &lever->places)
        json_array_append_new(places,
                              kp_json_with_place(json_object(), v->plan->places.items[*place]));
    if (lever->holder && lever->holder->live) {
        kind = "id";
        name = kp_json_text(kp_name_holder(v->plan, lever->holder));
    } else if (lever->holder) {
        kind = "keep";
        name = kp_json_text(lever->holder->keep->text);
        json_array_append_new(places,
                              kp_json_with_place(json_object(), lever->holder->keep->place));
    }
    return json_pack("{ss so so so so}", "kind", kind, "name", name, "from",
                     name_of(v, lever->from), "places", places, "frees", share_json(lever->frees));
}

static json_t *references_json(const kp_mentions *mentions)
{
    static const char *const kinds[] = {
        [KP_MENTION_HOLE] = "hole", [KP_MENTION_WEAK] = "weak", [KP_MENTION_DEAD] = "dead"};
    json_t *list = json_array();
    KP_EACH (mention, &mentions->references) {
        json_t *item =
            json_pack("{ss so}", "kind", kinds[mention->kind], "from", kp_json_text(mention->from));
        json_array_append_new(list, kp_json_with_place(item, mention->place));
    }
    return list;
}

void kp_print_verdict_json(const kp_verdict *verdict)
{
    const kp_verdict *v = verdict;
    const kp_plan *plan = v->plan;
    bool ships = kp_ships(plan, v->asset);
    json_t *drops = json_array(), *object = json_object();
    KP_EACH (lever, &v->levers)
        json_array_append_new(drops, lever_json(v, lever));
    const struct {
        const char *key;
        json_t *value;
    } fields[] = {
        {"sku", kp_json_text(plan->sku->name)},
        {"name", name_of(v, v->asset)},
        {"guid", kp_json_guid(plan->catalog->assets.items[v->asset].guid)},
        {"ships", json_boolean(ships)},
        {"chain", chain_json(&v->trail)},
        {"advice", kp_json_text(v->trail.advice)},
        {"roots", roots_json(&v->all)},
        {"stored", json_integer((json_int_t)plan->weights[v->asset].stored)},
        {"retained", share_json(ships ? v->retained.assets[v->asset].retained : (kp_share){0})},
        {"drops", drops},
        {"barred_by", kp_json_text(v->bar)},
        {"references", references_json(&v->mentions)},
        {"pieces", names_of(v, &v->mentions.pieces)},
        {"read", json_boolean(v->mentions.is_read)},
        {"unscanned", names_of(v, &v->mentions.unscanned)},
        {"shipped_by", texts(&v->shipped_by)},
        {"unknown_skus", texts(&v->unknown)},
    };
    for (size_t i = 0; i < KP_COUNT(fields); i++)
        json_object_set_new(object, fields[i].key, fields[i].value);
    kp_print_json(object);
}
