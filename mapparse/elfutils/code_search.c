#include "mapparse/elfutils/code_search.h"

#include "mapparse/elfutils/code_relocations.h"

#include <string.h>

/* How far before a table the address for `table[i - n]` is taken to lie, at most. */
enum { FOLDED_INDEX_REACH = 64 };

typedef enum certainty { CERTAIN, UNCERTAIN, UNLIKELY } certainty;

typedef struct edge {
    uint64_t site;
    uint32_t to, next; /* `next` leaves the same piece */
    certainty certainty;
} edge;

typedef struct search {
    kp_code_paths *paths;
    KP_ARRAY(edge) edges;
    uint32_t *first_edge; /* for each piece */
    bool *is_referred_to;
    kp_table table_users; /* has a key for each function and static table that it uses */
    kp_indices queue;
    size_t done;
} search;

static void add_edge(search *s, uint32_t from, uint32_t to, uint64_t site, certainty level)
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
    const kp_pieces *pieces = &s->paths->pieces;
    uint32_t to = kp_piece_at(pieces, reference->target);
    if (to != KP_NONE && pieces->items[to].symbol && !pieces->items[to].is_code)
        kp_table_add(&s->table_users, pair(kp_piece_at(pieces, reference->site), to), 0);
}

/* A relocation gives something static only by address, and an optimiser also makes addresses just
 * before a table and at its end. Those fall in a neighbour, so such an edge is uncertain. */
static void add_reference(search *s, const kp_code_reference *reference)
{
    const kp_pieces *pieces = &s->paths->pieces;
    uint64_t site = reference->site, target = reference->target;
    uint32_t from = kp_piece_at(pieces, site);
    if (from == KP_NONE)
        return;
    if (reference->kind == KP_TARGET_FROM_TABLE)
        target -= site - pieces->items[from].start;
    uint32_t to = kp_piece_at(pieces, target);
    if (to == KP_NONE)
        return;
    const kp_piece *piece = &pieces->items[to];
    bool is_uncertain = false, is_named_start = piece->symbol && target == piece->start;
    if (reference->kind == KP_TARGET_COMPUTED && !piece->is_code) {
        for (uint32_t near = to + 1;
             near < pieces->count && pieces->items[near].start - target <= FOLDED_INDEX_REACH;
             near++)
            if (!pieces->items[near].is_id) {
                add_edge(s, from, near, site, is_named_start ? UNLIKELY : UNCERTAIN);
                is_uncertain = target != piece->start;
            }
        if (target == piece->start)
            is_uncertain = kp_table_get(&s->table_users, pair(from, to - 1)) != KP_NONE;
    }
    add_edge(s, from, to, site, is_uncertain ? UNCERTAIN : CERTAIN);
}

static void read_graph(search *s, Elf *elf)
{
    kp_pieces *pieces = &s->paths->pieces;
    kp_code_references references = {0};
    kp_guids targets = {0};
    kp_read_code_references(elf, &references);
    KP_EACH (reference, &references)
        if (reference->kind != KP_TARGET_FROM_TABLE)
            KP_PUSH(&targets, reference->target);
    KP_SORT_UNIQUE(&targets, kp_compare_guids);
    kp_cut_into_pieces(elf, &targets, pieces);

    s->is_referred_to = kp_alloc(pieces->count, sizeof(bool));
    s->first_edge = kp_alloc(pieces->count, sizeof(uint32_t));
    for (size_t i = 0; i < pieces->count; i++)
        s->first_edge[i] = KP_NONE;
    KP_EACH (reference, &references)
        if (reference->kind == KP_TARGET_COMPUTED)
            note_table_user(s, reference);
    /* Backwards, so that each list of edges starts with the earliest. */
    for (size_t i = references.count; i-- > 0;)
        add_reference(s, &references.items[i]);
    kp_table_free(&s->table_users);
    free(references.items);
    free(targets.items);
}

static void reach(search *s, uint32_t piece, kp_path_step step)
{
    if (piece == KP_NONE || s->paths->last_steps[piece].is_reached)
        return;
    step.is_reached = true;
    s->paths->last_steps[piece] = step;
    KP_PUSH(&s->queue, piece);
}

static void start_at(search *s, uint32_t piece, kp_origin origin)
{
    reach(s, piece, (kp_path_step){.from = KP_NONE, .origin = origin});
}

static void follow_edges(search *s, uint32_t from, certainty level)
{
    for (uint32_t i = s->first_edge[from]; i < s->edges.count; i = s->edges.items[i].next) {
        const edge *out = &s->edges.items[i];
        if (out->certainty <= level)
            reach(s, out->to, (kp_path_step){out->site, from, s->paths->last_steps[from].origin});
    }
}

static void drain_queue(search *s)
{
    while (s->done < s->queue.count)
        follow_edges(s, s->queue.items[s->done++], CERTAIN);
}

static void search_from_linker_roots(search *s, Elf *elf)
{
    const kp_pieces *pieces = &s->paths->pieces;
    for (uint32_t i = 0; i < pieces->count; i++)
        if (pieces->items[i].symbol && strcmp(pieces->items[i].symbol, "main") == 0)
            start_at(s, i, KP_FROM_MAIN);
    drain_queue(s);
    for (uint32_t i = 0; i < pieces->count; i++)
        if (pieces->items[i].is_hook_list)
            start_at(s, i, KP_FROM_HOOK);
    drain_queue(s);
    /* Functions first: that an ID is exported says less than which function uses it. */
    kp_symbol_table exports = kp_find_symbol_table(elf, SHT_DYNSYM);
    for (int pass = 0; pass < 2; pass++) {
        GElf_Sym symbol;
        for (size_t i = 0; i < exports.count; i++)
            if (kp_defined_symbol(&exports, i, &symbol) && symbol.st_size > 0 &&
                (pass > 0 || GELF_ST_TYPE(symbol.st_info) == STT_FUNC))
                start_at(s, kp_piece_at(pieces, symbol.st_value), KP_FROM_EXPORT);
        drain_queue(s);
    }
    GElf_Ehdr header;
    if (gelf_getehdr(elf, &header))
        start_at(s, kp_piece_at(pieces, header.e_entry), KP_FROM_ENTRY);
    drain_queue(s);
}

void kp_search_code(Elf *elf, kp_code_paths *paths)
{
    search s = {paths};
    read_graph(&s, elf);
    paths->last_steps = kp_alloc(paths->pieces.count, sizeof *paths->last_steps);
    search_from_linker_roots(&s, elf);
    /* What is left is live too, so an uncertain edge is the best explanation. */
    for (certainty level = UNCERTAIN; level <= UNLIKELY; level++)
        for (size_t i = 0; i < s.queue.count; i++) {
            follow_edges(&s, s.queue.items[i], level);
            drain_queue(&s);
        }
    for (uint32_t i = 0; i < paths->pieces.count; i++)
        if (!s.is_referred_to[i])
            start_at(&s, i, KP_FROM_UNKNOWN);
    drain_queue(&s);
    KP_EACH (index, &s.queue) {
        const kp_piece *piece = &paths->pieces.items[*index];
        if (piece->is_id)
            kp_table_add(&paths->ids, kp_record_check(piece->id.guid, piece->id.kind), *index);
    }
    free(s.edges.items);
    free(s.first_edge);
    free(s.is_referred_to);
    free(s.queue.items);
}

void kp_free_code_paths(kp_code_paths *paths)
{
    free(paths->pieces.items);
    free(paths->last_steps);
    kp_table_free(&paths->ids);
}
