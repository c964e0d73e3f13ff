#include "packager/editor/previews.h"

#include "base/encoding.h"
#include "base/text.h"
#include "packager/editor/parts.h"
#include "packager/editor/routes.h"
#include "packager/formats/bytes.h"
#include "packager/report/pictures.h"

enum {
    DECODERS = 4,
    THUMBNAIL_ROOM = 128000000,
    SMALLEST_SIDE = 16,
    USUAL_SIDE = 128,
    LARGEST_SIDE = 512,
    LARGEST_UNDECODED = 64000000,
    MOST_TEXT = 256000
};

/* The pieces of one sheet all go to one decoder, which keeps the sheet's pixels. */
typedef struct decoder {
    kp_mutex *mutex;
    kp_build_scratch scratch;
} decoder;

struct kp_previews {
    decoder decoders[DECODERS];
    kp_mutex *mutex; /* guards the rest */
    KP_ARRAY(kp_buffer) thumbnails;
    kp_table thumbnail_by_key;
    size_t size;
};

kp_previews *kp_open_previews(void)
{
    kp_previews *previews = kp_alloc(1, sizeof *previews);
    previews->mutex = kp_new_mutex();
    for (size_t i = 0; i < DECODERS; i++)
        previews->decoders[i].mutex = kp_new_mutex();
    return previews;
}

static void drop_thumbnails(kp_previews *previews)
{
    KP_EACH (png, &previews->thumbnails)
        kp_buffer_free(png);
    kp_table_free(&previews->thumbnail_by_key);
    previews->thumbnails.count = previews->size = 0;
}

void kp_close_previews(kp_previews *previews)
{
    for (size_t i = 0; i < DECODERS; i++) {
        kp_free_mutex(previews->decoders[i].mutex);
        kp_free_build_scratch(&previews->decoders[i].scratch);
    }
    drop_thumbnails(previews);
    free(previews->thumbnails.items);
    kp_free_mutex(previews->mutex);
    free(previews);
}

/* For the pictures that only the browser can decode; else NULL. */
static const char *browser_type_of(const char *name)
{
    static const char *const types[][2] = {
        {".svg", "image/svg+xml"}, {".gif", "image/gif"}, {".webp", "image/webp"}};
    for (size_t i = 0; i < KP_COUNT(types); i++)
        if (kp_ends_with_folded(name, types[i][0]))
            return types[i][1];
    return NULL;
}

bool kp_has_picture(const kp_asset *asset)
{
    return kp_is_picture(asset) || browser_type_of(asset->name);
}

bool kp_find_preview(kp_exchange *x)
{
    const kp_catalog *catalog = x->editor->view.catalog;
    uint32_t asset = kp_required_asset(x, catalog);
    if (asset == KP_NONE)
        return false;
    kp_preview *preview = x->carried = kp_preview_of(x->editor, asset, &x->arena);
    const char *stamp = kp_optional_text(x, "stamp");
    x->never_changes =
        stamp && strtoull(stamp, NULL, 16) == preview->stamp && !catalog->assets.items[asset].cook;
    return true;
}

/* A PNG has straight alpha, so the pixels are not premultiplied here. */
static bool decode(kp_exchange *x, kp_image *image)
{
    kp_build_input input = ((const kp_preview *)x->carried)->input;
    if (!input.type->is_image) {
        input.type = kp_type_of(KEA_TYPE_BITMAP);
        input.recipe = (kp_recipe){0};
    }
    input.recipe.premultiply = false;
    decoder *chosen = &x->editor->previews->decoders[(input.source_id >> 1) % DECODERS];
    kp_built built = {0};
    kp_enter(chosen->mutex);
    bool ok = kp_build(&input, &chosen->scratch, &built, &x->diag);
    kp_leave(chosen->mutex);
    *image =
        (kp_image){kea_load32(built.info + KEA_INFO_WIDTH),
                   kea_load32(built.info + KEA_INFO_HEIGHT), (unsigned char *)built.bytes.data};
    return ok;
}

/* A `side` of 0 means the full size. */
static bool answer_image(kp_exchange *x, uint32_t side)
{
    const kp_source *source = &((const kp_preview *)x->carried)->source;
    x->media_type = source->product ? NULL : browser_type_of(source->name);
    if (x->media_type && source->stamp.size > LARGEST_UNDECODED)
        return kp_fail(&x->diag, KP_IN(source->path), "the file is too large to show");
    if (x->media_type)
        return kp_read_source(source, &x->bytes, &x->diag);
    x->media_type = "image/png";
    kp_image image;
    bool ok = decode(x, &image);
    if (ok && side) {
        kp_image small = kp_thumbnail_of(&image, side);
        free(image.pixels);
        image = small;
    }
    if (ok)
        kp_append_png(&x->bytes, &image, true);
    free(image.pixels);
    return ok;
}

bool kp_answer_picture(kp_exchange *x)
{
    return answer_image(x, 0);
}

static bool recall_thumbnail(kp_previews *previews, uint64_t key, kp_buffer *out)
{
    kp_enter(previews->mutex);
    uint32_t number = kp_table_get(&previews->thumbnail_by_key, key);
    if (number != KP_NONE)
        kp_append(out, previews->thumbnails.items[number].data,
                  previews->thumbnails.items[number].size);
    kp_leave(previews->mutex);
    return number != KP_NONE;
}

static void keep_thumbnail(kp_previews *previews, uint64_t key, const kp_buffer *png)
{
    kp_buffer copy = {0};
    kp_append(&copy, png->data, png->size);
    kp_enter(previews->mutex);
    if (previews->size > THUMBNAIL_ROOM)
        drop_thumbnails(previews);
    kp_table_set(&previews->thumbnail_by_key, key, (uint32_t)previews->thumbnails.count);
    KP_PUSH(&previews->thumbnails, copy);
    previews->size += copy.capacity;
    kp_leave(previews->mutex);
}

bool kp_answer_thumbnail(kp_exchange *x)
{
    const kp_preview *preview = x->carried;
    uint64_t side = kp_optional_text(x, "side") ? kp_optional_number(x, "side") : USUAL_SIDE;
    if (side < SMALLEST_SIDE || side > LARGEST_SIDE)
        return kp_refuse(x, KP_HTTP_BAD_REQUEST, "`side` must be from %d to %d", SMALLEST_SIDE,
                         LARGEST_SIDE);
    uint64_t parts[] = {preview->stamp, side}, key = kp_hash(parts, sizeof parts);
    x->media_type = "image/png";
    if (recall_thumbnail(x->editor->previews, key, &x->bytes))
        return true;
    bool ok = answer_image(x, (uint32_t)side);
    if (ok && !browser_type_of(preview->source.name))
        keep_thumbnail(x->editor->previews, key, &x->bytes);
    return ok;
}

static void append_wav(kp_buffer *out, const kp_built *sound)
{
    enum { FORMAT_SIZE = 16, BEFORE_SAMPLES = 36, PCM = 1, BITS = 16 };
    uint64_t rate = kea_load32(sound->info + KEA_INFO_RATE);
    uint64_t channels = kea_load32(sound->info + KEA_INFO_CHANNELS), frame = channels * BITS / 8;
    kp_append_string(out, "RIFF");
    kp_append32(out, BEFORE_SAMPLES + sound->bytes.size);
    kp_append_string(out, "WAVEfmt ");
    kp_append32(out, FORMAT_SIZE);
    kp_append32(out, PCM | channels << 16);
    kp_append32(out, rate);
    kp_append32(out, rate * frame);
    kp_append32(out, frame | BITS << 16);
    kp_append_string(out, "data");
    kp_append32(out, sound->bytes.size);
    kp_append(out, kp_buffer_text(&sound->bytes), sound->bytes.size);
}

bool kp_answer_sound(kp_exchange *x)
{
    kp_built sound = {0};
    bool ok = kp_build_sound(x->carried, kp_optional_number(x, "whole"), &sound, &x->diag);
    if (ok)
        append_wav(&x->bytes, &sound);
    x->media_type = "audio/wav";
    kp_buffer_free(&sound.bytes);
    return ok;
}

/* A cut in the middle of a character would make UTF-8 look like another encoding. */
static size_t whole_characters(const char *bytes, size_t size)
{
    for (size_t dropped = 0; dropped < 4; dropped++)
        if (kp_is_utf8(bytes, size - dropped))
            return size - dropped;
    return size;
}

bool kp_answer_text(kp_exchange *x)
{
    const kp_source *source = &((const kp_preview *)x->carried)->source;
    bool is_cut = source->stamp.size > MOST_TEXT;
    size_t size = is_cut ? MOST_TEXT : (size_t)source->stamp.size;
    char *bytes = kp_arena_alloc(&x->arena, size + 1, 1);
    if (!kp_read_source_at(source, 0, bytes, size, &x->diag))
        return false;
    kp_buffer text = {0};
    bool is_text = kp_decode_text(&text, bytes, is_cut ? whole_characters(bytes, size) : size);
    x->json = json_pack("{so sb sb}", "text", kp_json_text(kp_buffer_text(&text)), "is_cut", is_cut,
                        "is_binary", !is_text);
    kp_buffer_free(&text);
    return true;
}
