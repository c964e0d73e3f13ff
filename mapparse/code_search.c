#include "mapparse/code_search.h"

#include "mapparse/code_relocations.h"

#include <string.h>

/* How far before a table the address for `table[i - n]` is taken to lie, at most. */
enum { FOLDED_INDEX_REACH = 64 };

typedef enum doubt { CERTAIN, DOUBTFUL, FAR_FETCHED } doubt;

typedef struct edge {
    uint64_t site;
    uint32_t to, next; /* `next` leaves the same piece */
    doubt doubt;
} edge;

typedef struct search {
    kp_code_ways *ways;
    KP_ARRAY(edge) edges;
    uint32_t *first_edge; /* for each piece */
    bool *is_referred_to;
    kp_table table_users; /* has a key for each function and static table that it uses */
    kp_indices queue;
    size_t done;
} search;

static void add_edge(search *s, uint32_t from, uint32_t to, uint64_t site, doubt level)
{
    if (from == to)
        return;
    KP_PUSH(&s->edges, (edge){site, to, s->first_edge[from], level});
    s->first_edge[from] = (uint32_t)(s->edges.count - 1);
    s->is_referred_to[to] |= level == CERTAIN;
}

static uint64_t pair(uint32_t from, uint32_t to)
{
    return (uint64_t)from << 32 | to;
}

static void note_table_user(search *s, const kp_code_reference *reference)
{
    const kp_pieces *pieces = &s->ways->pieces;
    uint32_t to = kp_piece_at(pieces, reference->target);
    if (to != KP_NONE && pieces->items[to].symbol && !pieces->items[to].is_code)
        kp_table_add(&s->table_users, pair(kp_piece_at(pieces, reference->site), to), 0);
}

/* A relocation gives something static only by address, and an optimiser also makes addresses just
 * before a table and at its end. Those fall in a neighbour, so such an edge is doubtful. */
static void add_reference(search *s, const kp_code_reference *reference)
{
    const kp_pieces *pieces = &s->ways->pieces;
    uint64_t site = reference->site, target = reference->target;
    uint32_t from = kp_piece_at(pieces, site);
    if (from == KP_NONE)
        return;
    if (reference->aim == KP_AIM_FROM_TABLE)
        target -= site - pieces->items[from].start;
    uint32_t to = kp_piece_at(pieces, target);
    if (to == KP_NONE)
        return;
    const kp_piece *piece = &pieces->items[to];
    bool is_doubtful = false, is_named_start = piece->symbol && target == piece->start;
    if (reference->aim == KP_AIM_COMPUTED && !piece->is_code) {
        for (uint32_t near = to + 1;
             near < pieces->count && pieces->items[near].start - target <= FOLDED_INDEX_REACH;
             near++)
            if (!pieces->items[near].is_id) {
                add_edge(s, from, near, site, is_named_start ? FAR_FETCHED : DOUBTFUL);
                is_doubtful = target != piece->start;
            }
        if (target == piece->start)
            is_doubtful = kp_table_get(&s->table_users, pair(from, to - 1)) != KP_NONE;
    }
    add_edge(s, from, to, site, is_doubtful ? DOUBTFUL : CERTAIN);
}

static void read_graph(search *s, Elf *elf)
{
    kp_pieces *pieces = &s->ways->pieces;
    kp_code_references references = {0};
    kp_guids targets = {0};
    kp_read_code_references(elf, &references);
    KP_EACH (reference, &references)
        if (reference->aim != KP_AIM_FROM_TABLE)
            KP_PUSH(&targets, reference->target);
    KP_SORT_UNIQUE(&targets, kp_compare_guids);
    kp_cut_into_pieces(elf, &targets, pieces);

    s->is_referred_to = kp_alloc(pieces->count, sizeof(bool));
    s->first_edge = kp_alloc(pieces->count, sizeof(uint32_t));
    for (size_t i = 0; i < pieces->count; i++)
        s->first_edge[i] = KP_NONE;
    KP_EACH (reference, &references)
        if (reference->aim == KP_AIM_COMPUTED)
            note_table_user(s, reference);
    /* Backwards, so that each list of edges starts with the earliest. */
    for (size_t i = references.count; i-- > 0;)
        add_reference(s, &references.items[i]);
    kp_table_free(&s->table_users);
    free(references.items);
    free(targets.items);
}

static void reach(search *s, uint32_t piece, kp_arrival arrival)
{
    if (piece == KP_NONE || s->ways->arrivals[piece].is_reached)
        return;
    arrival.is_reached = true;
    s->ways->arrivals[piece] = arrival;
    KP_PUSH(&s->queue, piece);
}

static void start_at(search *s, uint32_t piece, kp_origin origin)
{
    reach(s, piece, (kp_arrival){.from = KP_NONE, .origin = origin});
}

static void leave(search *s, uint32_t from, doubt level)
{
    for (uint32_t i = s->first_edge[from]; i < s->edges.count; i = s->edges.items[i].next) {
        const edge *out = &s->edges.items[i];
        if (out->doubt <= level)
            reach(s, out->to, (kp_arrival){out->site, from, s->ways->arrivals[from].origin});
    }
}

static void spread(search *s)
{
    while (s->done < s->queue.count)
        leave(s, s->queue.items[s->done++], CERTAIN);
}

static void spread_from_linker_roots(search *s, Elf *elf)
{
    const kp_pieces *pieces = &s->ways->pieces;
    for (uint32_t i = 0; i < pieces->count; i++)
        if (pieces->items[i].symbol && strcmp(pieces->items[i].symbol, "main") == 0)
            start_at(s, i, KP_FROM_MAIN);
    spread(s);
    for (uint32_t i = 0; i < pieces->count; i++)
        if (pieces->items[i].is_hook_list)
            start_at(s, i, KP_FROM_HOOK);
    spread(s);
    /* Functions first: that an ID is exported says less than which function uses it. */
    kp_symbol_table exports = kp_find_symbol_table(elf, SHT_DYNSYM);
    for (int pass = 0; pass < 2; pass++) {
        GElf_Sym symbol;
        for (size_t i = 0; i < exports.count; i++)
            if (kp_defined_symbol(&exports, i, &symbol) && symbol.st_size > 0 &&
                (pass > 0 || GELF_ST_TYPE(symbol.st_info) == STT_FUNC))
                start_at(s, kp_piece_at(pieces, symbol.st_value), KP_FROM_EXPORT);
        spread(s);
    }
    GElf_Ehdr header;
    if (gelf_getehdr(elf, &header))
        start_at(s, kp_piece_at(pieces, header.e_entry), KP_FROM_ENTRY);
    spread(s);
}

void kp_search_code(Elf *elf, kp_code_ways *ways)
{
    search s = {ways};
    read_graph(&s, elf);
    ways->arrivals = kp_alloc(ways->pieces.count, sizeof *ways->arrivals);
    spread_from_linker_roots(&s, elf);
    /* What is left is alive all the same, so now a doubtful edge is the best explanation. */
    for (doubt level = DOUBTFUL; level <= FAR_FETCHED; level++)
        for (size_t i = 0; i < s.queue.count; i++) {
            leave(&s, s.queue.items[i], level);
            spread(&s);
        }
    for (uint32_t i = 0; i < ways->pieces.count; i++)
        if (!s.is_referred_to[i])
            start_at(&s, i, KP_FROM_UNKNOWN);
    spread(&s);
    KP_EACH (index, &s.queue) {
        const kp_piece *piece = &ways->pieces.items[*index];
        if (piece->is_id)
            kp_table_add(&ways->ids, kp_record_check(piece->id.guid, piece->id.kind), *index);
    }
    free(s.edges.items);
    free(s.first_edge);
    free(s.is_referred_to);
    free(s.queue.items);
}

void kp_free_code_ways(kp_code_ways *ways)
{
    free(ways->pieces.items);
    free(ways->arrivals);
    kp_table_free(&ways->ids);
}
