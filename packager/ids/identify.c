#include "packager/ids/identify.h"

#include "base/encoding.h"
#include "base/path.h"
#include "base/text.h"

#include <errno.h>

/* A shorter number is no GUID, even with its leading zeros dropped. */
enum { FEWEST_DIGITS = 9 };

static char *with_slashes(char *text)
{
    for (char *c = text; (c = strchr(c, '\\'));)
        *c = '/';
    return text;
}

uint32_t kp_asset_named(const kp_catalog *catalog, const char *typed)
{
    kp_buffer name = {0};
    uint32_t asset = KP_NONE;
    if (kp_append_nfc(&name, typed) && name.size) {
        kp_path_tidy(with_slashes(name.data));
        asset = kp_find_asset(catalog, name.data);
    }
    kp_buffer_free(&name);
    return asset;
}

/* Links give one file several names: the one that the path spells is meant. */
static uint32_t source_at(const kp_catalog *catalog, const char *path)
{
    kp_stamp stamp;
    uint32_t found = KP_NONE;
    if (kp_look(path, &stamp) != KP_FILE)
        return KP_NONE;
    KP_EACH (asset, &catalog->assets)
        if (!asset->piece && kp_same_stamp(asset->source->stamp, stamp) &&
            (found == KP_NONE || kp_ends_with_folded(path, asset->path)))
            found = (uint32_t)(asset - catalog->assets.items);
    return found;
}

uint32_t kp_asset_at(const kp_catalog *catalog, const char *path)
{
    kp_arena scratch = {0};
    char *file = with_slashes(kp_arena_string(&scratch, path)), *mark = strrchr(file, '#');
    uint32_t asset = source_at(catalog, file);
    if (asset == KP_NONE && mark) {
        *mark = '\0';
        uint32_t sheet = source_at(catalog, file);
        if (sheet != KP_NONE)
            asset = kp_asset_named(
                catalog,
                kp_arena_format(&scratch, "%s#%s", catalog->assets.items[sheet].name, mark + 1));
    }
    kp_arena_free(&scratch);
    return asset;
}

static void add_numbers(const char *word, bool is_negative, kp_guids *guids)
{
    static const int bases[] = {16, 10};
    for (size_t i = 0; i < KP_COUNT(bases); i++) {
        char *end;
        errno = 0;
        uint64_t number = strtoull(word, &end, bases[i]);
        if (errno || end - word < FEWEST_DIGITS || end[strspn(end, "uUlLhH")])
            continue;
        KP_PUSH(guids, number);
        if (is_negative)
            KP_PUSH(guids, 0 - number);
    }
}

static void add_symbol(const kp_symbols *symbols, const char *word, kp_guids *guids)
{
    kp_id id;
    /* Mach-O and 32-bit Windows put an underscore first. */
    if ((kp_find_symbol(symbols, word, &id) ||
         (word[0] == '_' && kp_find_symbol(symbols, word + 1, &id))) &&
        (id.kind == KP_ID_STRONG || id.kind == KP_ID_WEAK))
        KP_PUSH(guids, id.guid);
}

void kp_guids_in(const kp_symbols *symbols, const char *scrap, kp_guids *guids)
{
    kp_buffer word = {0};
    for (const char *c = scrap; *c;) {
        bool is_negative = c > scrap && c[-1] == '-';
        kp_truncate(&word, 0);
        for (; kp_is_alphanumeric(*c) || *c == '_' || *c == '`'; c++)
            if (*c != '`') /* WinDbg parts the halves of a number so */
                kp_append_char(&word, *c);
        if (word.size && symbols)
            add_symbol(symbols, word.data, guids);
        if (word.size)
            add_numbers(word.data, is_negative, guids);
        c += *c != '\0';
    }
    kp_buffer_free(&word);
}
