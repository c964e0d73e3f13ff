/* Finds dominators in a graph whose nodes are the assets, then a start, then the holders that it
 * leads to, then the payloads that several assets share. */
#include "packager/explain/retained.h"

#include "deps/dominators.h"
#include "packager/catalog/select.h"

typedef struct model {
    const kp_plan *plan;
    const kp_packing *packing;
    const bool *counted;
    kp_retained *result;
    uint32_t start, first_holder, first_payload;
    uint32_t *payload;  /* by asset: the node of the payload that it shares, or 0 */
    kp_indices sharers; /* by payload: one asset that has it */
} model;

static void hold(kp_retained *retained, kp_table *known, uint64_t key, kp_root root)
{
    uint32_t number = kp_table_add(known, key, (uint32_t)retained->holders.count);
    if (number >= retained->holders.count)
        KP_PUSH(&retained->holders, (kp_holder){root.live, root.keep, root.supported});
    KP_PUSH(&retained->holders.items[number].roots, root.asset);
}

static void list_holders(const kp_plan *plan, kp_retained *retained)
{
    kp_table ids = {0}, selectors = {0}, addons = {0};
    kp_diag ignored = {0};
    KP_EACH (root, &plan->roots) {
        if (root->live)
            hold(retained, &ids, kp_record_check(root->live->id.guid, root->live->id.kind), *root);
        if (root->supported)
            hold(retained, &addons, (uintptr_t)root->supported, *root);
        /* Without the selector that decided, an earlier one may keep the asset still. */
        kp_selection earlier = plan->sku->keep;
        for (const kp_selector *keep = root->keep; keep;) {
            earlier.count = (size_t)(keep - earlier.items);
            hold(retained, &selectors, earlier.count, (kp_root){root->asset, .keep = keep});
            keep = kp_picked_by(plan->catalog, &earlier, root->asset, &ignored);
        }
    }
    kp_table_free(&ids);
    kp_table_free(&selectors);
    kp_table_free(&addons);
    kp_diag_free(&ignored);
}

static bool counts(const model *m, uint32_t asset)
{
    return !m->counted || m->counted[asset];
}

static uint64_t bytes_of(const model *m, uint32_t asset)
{
    const kp_asset_size *sizes = &m->packing->sizes[asset];
    return counts(m, asset) && sizes->file != KP_NONE ? sizes->stored : 0;
}

/* Bytes are shared only within one file. */
static uint32_t first_alike(kp_table *firsts, const kp_packing *packing, uint32_t asset)
{
    return kp_table_add(firsts, packing->sizes[asset].content + packing->sizes[asset].file, asset);
}

static void find_shared_payloads(model *m)
{
    kp_table firsts = {0};
    KP_EACH (asset, &m->plan->graph.reached) {
        if (!bytes_of(m, *asset))
            continue;
        uint32_t first = first_alike(&firsts, m->packing, *asset);
        if (first != *asset && !m->payload[first]) {
            m->payload[first] = m->first_payload + (uint32_t)m->sharers.count;
            KP_PUSH(&m->sharers, first);
        }
        m->payload[*asset] = m->payload[first];
    }
    kp_table_free(&firsts);
}

static uint32_t successor(const void *context, uint32_t node, size_t number)
{
    const model *m = context;
    if (node < m->start) {
        const kp_node *asset = &m->plan->graph.nodes[node];
        if (number < asset->edge_count)
            return m->plan->graph.edges.items[asset->first_edge + number].to;
        return number == asset->edge_count && m->payload[node] ? m->payload[node] : KP_NONE;
    }
    if (node == m->start)
        return number < m->result->holders.count ? m->first_holder + (uint32_t)number : KP_NONE;
    if (node >= m->first_payload)
        return KP_NONE;
    const kp_indices *roots = &m->result->holders.items[node - m->first_holder].roots;
    return number < roots->count ? roots->items[number] : KP_NONE;
}

/* For any node but a payload. */
static kp_share *share_of(const model *m, uint32_t node)
{
    if (node < m->start)
        return &m->result->assets[node].retained;
    return node == m->start ? &m->result->total
                            : &m->result->holders.items[node - m->first_holder].retained;
}

static void add_up(const model *m, const kp_dominators *tree)
{
    for (size_t i = tree->order.count - 1; i > 0; i--) {
        uint32_t node = tree->order.items[i];
        kp_share *above = share_of(m, tree->nearest[node]);
        if (node >= m->first_payload) {
            above->bytes += bytes_of(m, m->sharers.items[node - m->first_payload]);
            continue;
        }
        kp_share *own = share_of(m, node);
        if (node < m->start) {
            own->bytes += m->payload[node] ? 0 : bytes_of(m, node);
            own->assets += counts(m, node);
        }
        above->bytes += own->bytes;
        above->assets += own->assets;
    }
}

static void note_dominators(const model *m, const kp_dominators *tree)
{
    kp_retained_asset *assets = m->result->assets;
    for (uint32_t i = 0; i < m->start; i++)
        assets[i].dominator = assets[i].holder = KP_NONE;
    KP_EACH (node, &tree->order) {
        if (*node >= m->start)
            continue;
        uint32_t above = tree->nearest[*node];
        assets[*node].hangs = tree->hangs[*node];
        if (above < m->start) {
            assets[*node].dominator = above;
            assets[*node].holder = assets[above].holder;
        } else if (above != m->start) {
            assets[*node].holder = above - m->first_holder;
        }
    }
}

kp_retained kp_find_retained_among(const kp_plan *plan, const kp_packing *packing,
                                   const bool *counted)
{
    uint32_t count = (uint32_t)plan->graph.node_count;
    kp_retained result = {.assets = kp_alloc(count, sizeof *result.assets)};
    list_holders(plan, &result);
    model m = {.plan = plan,
               .packing = packing,
               .counted = counted,
               .result = &result,
               .start = count,
               .first_holder = count + 1,
               .first_payload = count + 1 + (uint32_t)result.holders.count,
               .payload = kp_alloc(count, sizeof *m.payload)};
    find_shared_payloads(&m);
    kp_dominators tree =
        kp_find_dominators(&(kp_flow){m.first_payload + m.sharers.count, m.start, successor, &m});
    add_up(&m, &tree);
    note_dominators(&m, &tree);
    kp_free_dominators(&tree);
    free(m.payload);
    free(m.sharers.items);
    return result;
}

kp_retained kp_find_retained(const kp_plan *plan, const kp_packing *packing)
{
    return kp_find_retained_among(plan, packing, NULL);
}

uint64_t kp_stored_size(const kp_plan *plan, const kp_packing *packing, const bool *counted)
{
    model m = {plan, packing, counted};
    kp_table firsts = {0};
    uint64_t total = 0;
    KP_EACH (asset, &plan->graph.reached)
        if (bytes_of(&m, *asset) && first_alike(&firsts, packing, *asset) == *asset)
            total += bytes_of(&m, *asset);
    kp_table_free(&firsts);
    return total;
}

void kp_free_retained(kp_retained *retained)
{
    KP_EACH (holder, &retained->holders)
        free(holder->roots.items);
    free(retained->holders.items);
    free(retained->assets);
    *retained = (kp_retained){0};
}

const char *kp_name_holder(const kp_plan *plan, const kp_holder *holder, kp_arena *arena)
{
    if (holder->live)
        return kp_symbol_of(plan->symbols, holder->live->id, arena);
    const kp_base *addon = holder->supported;
    if (addon)
        return kp_arena_format(arena, "supports '%s' (%s:%u)", addon->path, addon->place.file,
                               addon->place.line);
    const kp_selector *keep = holder->keep;
    return kp_arena_format(arena, "keep '%s' (%s:%u)", keep->text, keep->place.file,
                           keep->place.line);
}
