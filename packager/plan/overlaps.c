#include "packager/plan/overlaps.h"

#include "base/path.h"
#include "base/text.h"
#include "packager/formats/polygon.h"

/* Pieces are filed by the squares of their sheet that they touch, so few pairs are compared. */
enum { SQUARE = 32 };

static uint64_t square_key(uint32_t sheet, uint32_t x, uint32_t y)
{
    return (uint64_t)sheet << 32 | (x / SQUARE) << 16 | y / SQUARE;
}

static uint64_t file_key(const kp_asset *asset)
{
    return kp_hash(&asset->source->stamp, sizeof asset->source->stamp);
}

static void file_under(kp_overlaps *o, kp_table *lists, uint64_t key, uint32_t asset)
{
    uint32_t next = (uint32_t)(o->file_lists.count + o->square_lists.count);
    kp_add_link(&o->barred, kp_table_add(lists, key, next), asset);
}

static void file_piece(kp_overlaps *o, uint32_t asset, const kp_piece *piece)
{
    kp_table_add(&o->piece_by_sheet, piece->sheet, asset);
    kp_extent columns = kp_columns_of(&piece->frame), rows = kp_rows_of(&piece->frame);
    for (uint32_t y = rows.first / SQUARE * SQUARE; y < rows.end; y += SQUARE)
        for (uint32_t x = columns.first / SQUARE * SQUARE; x < columns.end; x += SQUARE)
            file_under(o, &o->square_lists, square_key(piece->sheet, x, y), asset);
}

static void index_barred(kp_overlaps *o)
{
    const kp_plan *plan = o->plan;
    if (o->is_indexed || (!plan->sku->exclude.count && !plan->sku->only.count))
        return;
    o->is_indexed = true;
    for (uint32_t i = 0; i < plan->catalog->assets.count; i++) {
        const kp_asset *asset = &plan->catalog->assets.items[i];
        if (!kp_is_forbidden(plan, i) || kp_is_animation(asset))
            continue;
        if (asset->piece && !kp_is_forbidden(plan, asset->piece->sheet))
            file_piece(o, i, asset->piece);
        /* With `only`, a link is how one language borrows another's file. */
        else if (!asset->piece && plan->bars[i] == KP_BY_EXCLUDE && asset->source->stamp.size)
            file_under(o, &o->file_lists, file_key(asset), i);
    }
}

/* Whether a symbolic link leads from the source to a file that has its own name as an asset. */
static bool is_second_name(const kp_project *project, const kp_source *source)
{
    kp_arena scratch = {0};
    const char *real = kp_real_path(&scratch, source->path);
    bool found = false;
    KP_EACH (folder, &project->folders) {
        const char *top = kp_real_path(&scratch, folder->dir);
        const char *below = real && top ? kp_path_below(top, real) : NULL;
        found |= below && !kp_equal(kp_path_join(&scratch, folder->dir, below), source->path);
    }
    kp_arena_free(&scratch);
    return found;
}

uint32_t kp_find_linked_file(kp_overlaps *o, uint32_t asset)
{
    index_barred(o);
    const kp_project *project = o->plan->project;
    const kp_asset *assets = o->plan->catalog->assets.items;
    uint32_t list =
        o->file_lists.count ? kp_table_get(&o->file_lists, file_key(&assets[asset])) : KP_NONE;
    if (list == KP_NONE)
        return KP_NONE;
    /* To exclude a symbolic link says nothing about the asset that it leads to. */
    KP_EACH_LINK(barred, &o->barred, list)
    if (!is_second_name(project, assets[barred->value].source))
        return barred->value;
    return KP_NONE;
}

static kp_extent common_part(kp_extent a, kp_extent b)
{
    return (kp_extent){a.first > b.first ? a.first : b.first, a.end < b.end ? a.end : b.end};
}

static bool meet_in_square(const kp_frame *a, const kp_frame *b, uint32_t x, uint32_t y)
{
    kp_extent columns =
        common_part(common_part(kp_columns_of(a), kp_columns_of(b)), (kp_extent){x, x + SQUARE});
    kp_extent rows =
        common_part(common_part(kp_rows_of(a), kp_rows_of(b)), (kp_extent){y, y + SQUARE});
    for (uint32_t row = rows.first; columns.first < columns.end && row < rows.end; row++) {
        bool in_a[SQUARE], in_b[SQUARE];
        kp_cover_row(a, row, columns, in_a);
        kp_cover_row(b, row, columns, in_b);
        for (uint32_t i = 0; i < columns.end - columns.first; i++)
            if (in_a[i] && in_b[i])
                return true;
    }
    return false;
}

/* Atlas tools store equal pictures once, such as a button that is the same in two languages. */
static bool is_alias(const kp_piece *a, const kp_piece *b)
{
    return a->cut == b->cut && a->frame.x == b->frame.x && a->frame.y == b->frame.y &&
           a->frame.width == b->frame.width && a->frame.height == b->frame.height;
}

static uint32_t find_in_square(const kp_overlaps *o, const kp_piece *piece, uint32_t x, uint32_t y)
{
    uint32_t list = kp_table_get(&o->square_lists, square_key(piece->sheet, x, y));
    if (list == KP_NONE)
        return KP_NONE;
    KP_EACH_LINK(barred, &o->barred, list)
    {
        const kp_piece *other = o->plan->catalog->assets.items[barred->value].piece;
        if (!(o->plan->bars[barred->value] == KP_BY_ONLY && is_alias(piece, other)) &&
            meet_in_square(&piece->frame, &other->frame, x, y))
            return barred->value;
    }
    return KP_NONE;
}

uint32_t kp_find_covered_piece(kp_overlaps *o, uint32_t index)
{
    index_barred(o);
    const kp_asset *asset = &o->plan->catalog->assets.items[index];
    const kp_piece *piece = asset->piece;
    uint32_t found = kp_table_get(&o->piece_by_sheet, piece ? piece->sheet : index);
    if (!piece || found == KP_NONE)
        return kp_is_sheet_type(asset->type) ? KP_NONE : found; /* a sheet holds no pixels */
    kp_extent columns = kp_columns_of(&piece->frame), rows = kp_rows_of(&piece->frame);
    for (uint32_t y = rows.first / SQUARE * SQUARE; y < rows.end; y += SQUARE)
        for (uint32_t x = columns.first / SQUARE * SQUARE; x < columns.end; x += SQUARE)
            if ((found = find_in_square(o, piece, x, y)) != KP_NONE)
                return found;
    return KP_NONE;
}

void kp_free_overlaps(kp_overlaps *o)
{
    kp_table_free(&o->file_lists);
    kp_table_free(&o->square_lists);
    kp_table_free(&o->piece_by_sheet);
    kp_free_links(&o->barred);
}
