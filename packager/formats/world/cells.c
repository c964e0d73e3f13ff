/* A tile layer's cells: decoded from any of Tiled's encodings, and regrouped in chunks. */
#include "packager/formats/world/builder.h"

#define ZLIB_CONST
#include <zlib.h>
#include <zstd.h>

enum { CSV, BASE64, ELEMENTS };
enum { GZIP, ZLIB, ZSTD, PLAIN };

typedef struct chunk {
    uint32_t words[KEA_CHUNK_WORDS];
} chunk;

typedef struct layer_cells {
    kp_world_builder *b;
    uint32_t encoding, compression;
    KP_ARRAY(chunk) chunks;
    kp_table chunk_by_key;
    int32_t left, top, right, bottom; /* of the tiles so far, all inclusive */
    /* The block being read: a whole layer, or one of Tiled's chunks. */
    const kp_element *block;
    int32_t x, y;
    uint32_t width, height;
    uint64_t count;
} layer_cells;

static uint32_t *cell_at(layer_cells *l, uint32_t x, uint32_t y)
{
    uint32_t left = kea_chunk_start(x), top = kea_chunk_start(y);
    uint32_t index =
        kp_table_add(&l->chunk_by_key, kea_chunk_key(left, top), (uint32_t)l->chunks.count);
    if (index == l->chunks.count) {
        kp_world_spend(l->b, l->block, sizeof(chunk));
        KP_PUSH(&l->chunks, (chunk){{[KEA_CHUNK_X] = left, [KEA_CHUNK_Y] = top}});
    }
    return &l->chunks.items[index].words[kea_cell_word(x, y)];
}

static void put(layer_cells *l, uint32_t gid)
{
    uint64_t index = l->count++;
    if (!(gid & KEA_CELL_MASK) || index >= (uint64_t)l->width * l->height || l->b->has_failed)
        return;
    int32_t x = l->x + (int32_t)(index % l->width), y = l->y + (int32_t)(index / l->width);
    uint32_t cell = kp_use_gid(l->b, l->block, gid);
    if (!cell) {
        kp_detail(l->b->diag, "in the cell at %d, %d", x, y);
        return;
    }
    *cell_at(l, (uint32_t)x, (uint32_t)y) = cell;
    l->left = x < l->left ? x : l->left;
    l->top = y < l->top ? y : l->top;
    l->right = x > l->right ? x : l->right;
    l->bottom = y > l->bottom ? y : l->bottom;
}

static const char *pass_blanks(const char *c)
{
    while (*c == ' ' || *c == '\n' || *c == '\t' || *c == '\r')
        c++;
    return c;
}

static void read_csv(layer_cells *l)
{
    for (const char *c = pass_blanks(l->block->text); *c && !l->b->has_failed;) {
        const char *start = c;
        uint64_t gid = 0;
        while (kp_is_digit(*c) && gid <= UINT32_MAX)
            gid = gid * 10 + (uint64_t)(*c++ - '0');
        bool is_number = c > start && gid <= UINT32_MAX;
        c = pass_blanks(c);
        if (!is_number || (*c && *c != ',')) {
            kp_element here = *l->block;
            for (const char *before = here.text; before < start; before++)
                here.line += *before == '\n';
            size_t length = strcspn(start, ",\n");
            kp_world_fail(l->b, &here, KP_SAVE_AGAIN,
                          "expected a tile's number and a comma, but found '%.*s'",
                          length < 20 ? (int)length : 20, start);
        }
        put(l, (uint32_t)gid);
        c = pass_blanks(c + (*c == ','));
    }
}

static bool decode_base64(const char *text, kp_buffer *out)
{
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    uint32_t bits = 0, held = 0;
    for (text = pass_blanks(text); *text && *text != '='; text = pass_blanks(text + 1)) {
        const char *digit = strchr(digits, *text);
        if (!digit)
            return false;
        bits = bits << 6 | (uint32_t)(digit - digits);
        held += 6;
        if (held >= 8) {
            held -= 8;
            kp_append_char(out, (char)(bits >> held));
        }
    }
    return !text[strspn(text, "= \t\r\n")];
}

/* Never writes past `*size`, which becomes the length. */
static bool expand(uint32_t compression, const kp_buffer *in, unsigned char *out, size_t *size)
{
    if (compression == ZSTD) {
        *size = ZSTD_decompress(out, *size, kp_buffer_text(in), in->size);
        return !ZSTD_isError(*size);
    }
    z_stream stream = {.next_in = (const unsigned char *)kp_buffer_text(in),
                       .avail_in = (uInt)in->size,
                       .avail_out = (uInt)*size};
    stream.next_out = out;
    enum { ZLIB_OR_GZIP = MAX_WBITS + 32 };
    bool ok =
        inflateInit2(&stream, ZLIB_OR_GZIP) == Z_OK && inflate(&stream, Z_FINISH) == Z_STREAM_END;
    *size = stream.total_out;
    inflateEnd(&stream);
    return ok;
}

static void read_base64(layer_cells *l)
{
    kp_buffer raw = {0};
    unsigned char *expanded = NULL;
    if (!decode_base64(l->block->text, &raw))
        kp_world_fail(l->b, l->block, KP_SAVE_AGAIN, "the layer's data is not base64");
    size_t size = raw.size;
    if (l->compression != PLAIN && size && !l->b->has_failed) {
        size = (size_t)l->width * l->height * 4;
        expanded = kp_alloc(size + 1, 1);
        if (!expand(l->compression, &raw, expanded, &size))
            kp_world_fail(
                l->b, l->block, KP_SAVE_AGAIN,
                "the layer's compressed data is damaged, or holds more than %u x %u cells",
                l->width, l->height);
    }
    if (size % 4)
        kp_world_fail(l->b, l->block, KP_SAVE_AGAIN, "the layer's data ends inside a cell");
    const unsigned char *bytes = expanded ? expanded : (const unsigned char *)kp_buffer_text(&raw);
    for (size_t at = 0; at < size && !l->b->has_failed; at += 4)
        put(l, kea_load32(bytes + at));
    free(expanded);
    kp_buffer_free(&raw);
}

static int32_t position(kp_world_builder *b, const kp_element *element, const char *name)
{
    return (int32_t)kp_tiled_integer(b, element, name, -KP_FARTHEST_CELL, KP_FARTHEST_CELL, 0);
}

/* `frame` gives its position and size. */
static void read_block(layer_cells *l, const kp_element *block, const kp_element *frame)
{
    kp_world_builder *b = l->b;
    l->block = block;
    l->x = position(b, frame, "x");
    l->y = position(b, frame, "y");
    l->width = kp_tiled_count(b, frame, "width");
    l->height = kp_tiled_count(b, frame, "height");
    l->count = 0;
    uint64_t expected = (uint64_t)l->width * l->height;
    b->cells += expected;
    if (b->cells > KP_MOST_WORLD_CELLS)
        kp_world_fail(b, frame, "divide the map, or make it infinite",
                      "the map's layers pass the limit of %d cells", KP_MOST_WORLD_CELLS);
    if (b->has_failed)
        return;
    if (l->encoding == CSV)
        read_csv(l);
    else if (l->encoding == BASE64)
        read_base64(l);
    else
        KP_EACH_CHILD (tile, block, "tile")
            put(l, (uint32_t)kp_tiled_integer(b, tile, "gid", 0, UINT32_MAX, 0));
    if (l->count != expected)
        kp_world_fail(b, block, KP_SAVE_AGAIN, "the %s is %u x %u, but has %zu cell%s", frame->name,
                      l->width, l->height, (size_t)l->count, kp_plural(l->count));
}

static int compare_chunks(const void *a, const void *b)
{
    const uint32_t *one = a, *other = b;
    return KP_ORDER(kea_chunk_key(one[KEA_CHUNK_X], one[KEA_CHUNK_Y]),
                    kea_chunk_key(other[KEA_CHUNK_X], other[KEA_CHUNK_Y]));
}

void kp_add_layer_cells(kp_world_builder *b, const kp_element *layer, uint32_t *words)
{
    const kp_element *data = kp_child(layer, "data");
    layer_cells l = {.b = b,
                     .encoding = kp_tiled_choice(b, data, "encoding", "csv base64", ELEMENTS),
                     .compression =
                         kp_tiled_choice(b, data, "compression", "gzip zlib zstd", PLAIN),
                     .left = INT32_MAX,
                     .top = INT32_MAX,
                     .right = INT32_MIN,
                     .bottom = INT32_MIN};
    KP_EACH_CHILD (block, data, "chunk")
        read_block(&l, block, block);
    /* An infinite map's empty layer has a size, but no cells. */
    if (data && !l.block && (!b->is_infinite || data->first_child || *pass_blanks(data->text)))
        read_block(&l, data, layer);
    if (l.chunks.count && !b->has_failed) {
        uint32_t first = kp_world_count(b, KEA_CHUNKS);
        KP_SORT(&l.chunks, compare_chunks);
        KP_EACH (each, &l.chunks)
            kp_world_add(b, layer, KEA_CHUNKS, each->words);
        kp_world_range(b, KEA_CHUNKS, first, words + KEA_LAYER_CHUNKS);
        words[KEA_LAYER_X] = (uint32_t)l.left;
        words[KEA_LAYER_Y] = (uint32_t)l.top;
        words[KEA_LAYER_WIDTH] = (uint32_t)l.right - (uint32_t)l.left + 1;
        words[KEA_LAYER_HEIGHT] = (uint32_t)l.bottom - (uint32_t)l.top + 1;
    }
    free(l.chunks.items);
    kp_table_free(&l.chunk_by_key);
}
