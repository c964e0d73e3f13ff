#include "packager/editor/messages.h"

#include "base/text.h"
#include "packager/editor/exchange.h"
#include "packager/ids/identify.h"

enum { MOST_MESSAGES = 200 };

static uint32_t asset_of_record(const kp_view *view, kp_place place)
{
    KP_EACH (record, &view->workspace.store.assets.all)
        if (record->line == place.line)
            return kp_find_asset(view->catalog, record->name);
    return KP_NONE;
}

/* A name may hold an apostrophe itself, so any later one may close the quotation. */
static uint32_t first_quoted_asset(const kp_catalog *catalog, const char *text)
{
    uint32_t asset = KP_NONE;
    kp_buffer name = {0};
    for (const char *open = text; asset == KP_NONE && (open = strchr(open, '\'')); open++) {
        const char *close = open;
        while (asset == KP_NONE && (close = strchr(close + 1, '\'')) &&
               close - open <= KP_LONGEST_NAME) {
            kp_truncate(&name, 0);
            kp_append(&name, open + 1, (size_t)(close - open - 1));
            asset = kp_find_asset(catalog, kp_buffer_text(&name));
        }
    }
    kp_buffer_free(&name);
    return asset;
}

static const char *asset_of(const kp_message *message, const kp_view *view)
{
    const kp_catalog *catalog = view->catalog;
    kp_place place = message->place;
    uint32_t asset = place.file ? kp_asset_at(catalog, place.file) : KP_NONE;
    if (asset == KP_NONE)
        asset = first_quoted_asset(catalog, message->cause);
    if (asset == KP_NONE && place.line && kp_equal_or_null(place.file, KP_KESA_FILE))
        asset = asset_of_record(view, place);
    return asset == KP_NONE ? NULL : catalog->assets.items[asset].name;
}

static json_t *message_json(const kp_message *message, const kp_view *view)
{
    kp_buffer details = {0};
    KP_EACH (line, &message->details)
        kp_append_format(&details, "%s%s", details.size ? "\n" : "", *line);
    json_t *object = json_pack(
        "{ss so so so so}", "severity", message->is_error ? "error" : "warning", "text",
        kp_json_text(message->cause), "details", kp_json_text(details.data), "fix",
        kp_json_text(message->cure), "asset", kp_json_text(view ? asset_of(message, view) : NULL));
    kp_buffer_free(&details);
    return kp_json_with_place(object, message->place);
}

json_t *kp_messages_json(const kp_diag *diag, const kp_view *view)
{
    json_t *list = json_array();
    for (int are_errors = 1; are_errors >= 0; are_errors--)
        KP_EACH (message, &diag->messages)
            if (message->is_error == are_errors && json_array_size(list) < MOST_MESSAGES)
                kp_json_push(list, message_json(message, view));
    if (diag->messages.count > MOST_MESSAGES) {
        kp_diag rest = {0};
        kp_warn(&rest, KP_NOWHERE, "and %zu more messages", diag->messages.count - MOST_MESSAGES);
        kp_json_push(list, message_json(rest.messages.items, NULL));
        kp_diag_free(&rest);
    }
    return list;
}
