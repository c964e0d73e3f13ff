#include "packager/editor/exchange.h"

#include "packager/ids/identify.h"

const char *kp_optional_text(const kp_exchange *x, const char *key)
{
    return kp_json_text_at(x->arguments, key);
}

uint64_t kp_optional_number(const kp_exchange *x, const char *key)
{
    const char *text = kp_optional_text(x, key);
    return text ? strtoull(text, NULL, 10) : kp_json_number_at(x->arguments, key);
}

const char *kp_required_text(kp_exchange *x, const char *key)
{
    const char *text = kp_optional_text(x, key);
    if (!text)
        kp_refuse(x, KP_HTTP_BAD_REQUEST, "the request needs `%s`, as text", key);
    return text;
}

bool kp_required_list(kp_exchange *x, const char *key, size_t fewest, kp_strings *list)
{
    const json_t *array = json_object_get(x->arguments, key);
    size_t count = json_array_size(array);
    *list = (kp_strings){kp_arena_alloc(&x->arena, count + 1, sizeof *list->items), count};
    bool ok = count >= fewest && (!array || json_is_array(array));
    for (size_t i = 0; ok && i < count; i++) {
        list->items[i] = json_string_value(json_array_get(array, i));
        ok = list->items[i] != NULL;
    }
    return ok || kp_refuse(x, KP_HTTP_BAD_REQUEST, "`%s` must be a list of %zu or more texts", key,
                           fewest);
}

uint32_t kp_required_asset(kp_exchange *x, const kp_catalog *catalog)
{
    const char *name = kp_required_text(x, "name");
    uint32_t asset = name ? kp_asset_named(catalog, name) : KP_NONE;
    if (name && asset == KP_NONE)
        kp_refuse(x, KP_HTTP_NOT_FOUND, "there is no asset '%s'", name);
    return asset;
}

static int append_part(const char *bytes, size_t size, void *out)
{
    kp_append(out, bytes, size);
    return 0;
}

void kp_append_json(kp_buffer *out, const json_t *value)
{
    json_dump_callback(value, append_part, out,
                       JSON_COMPACT | JSON_ENCODE_ANY | JSON_REAL_PRECISION(9));
}

void kp_finish_data(kp_exchange *x, kp_data *data)
{
    kp_data_open(data, "words", '[');
    KP_EACH (word, &data->words.strings)
        kp_data_text(data, *word);
    kp_data_close(data, ']');
    kp_data_close(data, '}');
    x->bytes = data->json;
    kp_pool_free(&data->words);
}
