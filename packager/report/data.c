#include "packager/report/data.h"

#include "base/text.h"

#include <inttypes.h>

static void separate(kp_data *data)
{
    if (data->json.size && !strchr("[{:", data->json.data[data->json.size - 1]))
        kp_append_char(&data->json, ',');
}

void kp_data_open(kp_data *data, const char *key, char bracket)
{
    if (key)
        kp_data_key(data, key);
    separate(data);
    kp_append_char(&data->json, bracket);
}

void kp_data_close(kp_data *data, char bracket)
{
    kp_append_char(&data->json, bracket);
}

void kp_data_key(kp_data *data, const char *key)
{
    separate(data);
    kp_append_format(&data->json, "\"%s\":", key);
}

void kp_data_number(kp_data *data, uint64_t number)
{
    separate(data);
    kp_append_format(&data->json, "%" PRIu64, number);
}

void kp_data_text(kp_data *data, const char *text)
{
    kp_buffer printable = {0};
    kp_append_printable(&printable, text);
    separate(data);
    kp_append_char(&data->json, '"');
    for (const char *c = kp_buffer_text(&printable); *c; c++) {
        if (*c == '"' || *c == '\\')
            kp_append_char(&data->json, '\\');
        kp_append_char(&data->json, *c);
    }
    kp_append_char(&data->json, '"');
    kp_buffer_free(&printable);
}

void kp_data_index(kp_data *data, uint32_t index)
{
    if (index != KP_NONE) {
        kp_data_number(data, index);
        return;
    }
    separate(data);
    kp_append_string(&data->json, "-1");
}

void kp_data_word(kp_data *data, const char *text)
{
    kp_data_index(data, text ? kp_pool_add(&data->words, text, strlen(text)) : KP_NONE);
}

void kp_data_place(kp_data *data, kp_place place)
{
    kp_buffer text = {0};
    if (place.file)
        kp_append_format(&text, place.line ? "%s:%u" : "%s", place.file, place.line);
    kp_data_word(data, text.data);
    kp_buffer_free(&text);
}

void kp_free_data(kp_data *data)
{
    kp_buffer_free(&data->json);
    kp_pool_free(&data->words);
}
