/* The text of the keapack.lua that `init` writes. */
#include "base/encoding.h"
#include "base/text.h"
#include "packager/init/survey.h"

enum { MOST_ON_A_LINE = 3 };

static void append_lua_string(kp_buffer *out, const char *prefix, const char *text)
{
    bool is_utf8 = kp_is_utf8(text, strlen(text));
    kp_append_format(out, "\"%s", prefix);
    for (; *text; text++) {
        unsigned char byte = (unsigned char)*text;
        if (byte == '"' || byte == '\\')
            kp_append_format(out, "\\%c", byte);
        else if (byte < ' ' || (byte > '~' && !is_utf8))
            kp_append_format(out, "\\x%02x", byte);
        else
            kp_append_char(out, *text);
    }
    kp_append_char(out, '"');
}

/* `first`, unless NULL, is an item that goes before the others and gets no prefix. */
static void append_list(kp_buffer *out, const char *field, const char *first, const char *prefix,
                        const kp_strings *items)
{
    bool is_long = items->count > MOST_ON_A_LINE;
    const char *gap = is_long ? "\n    " : " ";
    kp_append_format(out, "  %s = {", field);
    if (first)
        kp_append_format(out, "%s\"%s\"", gap, first);
    KP_EACH (item, items) {
        kp_append_format(out, "%s%s", first || item > items->items ? "," : "", gap);
        append_lua_string(out, prefix, *item);
    }
    kp_append_string(out, is_long ? ",\n  },\n" : " },\n");
}

static void append_asset_folders(kp_buffer *out, const kp_survey *survey)
{
    kp_append_string(out, "  assets = ");
    if (survey->is_one_tree) {
        append_lua_string(out, "", survey->asset_folders.items[0]);
        kp_append_string(out, ",\n");
        return;
    }
    kp_append_string(out, "{\n");
    KP_EACH (folder, &survey->asset_folders) {
        kp_append_string(out, "    { dir = ");
        append_lua_string(out, "", *folder);
        kp_append_string(out, ", at = ");
        append_lua_string(out, "", *folder);
        kp_append_string(out, " },\n");
    }
    kp_append_string(out, "  },\n");
}

static void append_search_paths(kp_buffer *out, const kp_survey *survey)
{
    if (survey->shader_includes.count) {
        kp_append_string(out, "-- A guess at where the game seeks a shader's #include.\nimport {");
        KP_EACH (glob, &survey->shaders) {
            kp_append_string(out, glob == survey->shaders.items ? " " : ", ");
            append_lua_string(out, "", *glob);
        }
        kp_append_string(out, " } {\n");
        append_list(out, "include", NULL, "", &survey->shader_includes);
        kp_append_string(out, "}\n\n");
    }
    if (survey->lua_path.count) {
        kp_append_string(out, "-- A guess at where the game seeks what a script requires.\n"
                              "import \"**.lua\" {\n");
        append_list(out, "lua_path", NULL, "", &survey->lua_path);
        kp_append_string(out, "}\n\n");
    }
}

static void append_game(kp_buffer *out, const kp_survey *survey)
{
    if (survey->sources.count == 0) {
        kp_append_string(out, "-- game { sources = { \"src/*.c\" }, cflags = { \"-O2\" } }\n\n");
        return;
    }
    kp_append_string(out, "game {\n");
    append_list(out, "sources", NULL, "", &survey->sources);
    append_list(out, "cflags", "-O2", "-I", &survey->includes);
    kp_append_string(out, "  libs = { \"m\" }, -- add the others that the game links, such as "
                          "\"SDL2\"\n}\n\n");
}

static const char sku_with_code[] =
    "-- Each SKU is one build. Its pack holds the assets that its code can reach.\n"
    "sku \"master\" {}\n"
    "-- sku \"demo\" { defines = { \"DEMO\" } }\n";

static const char sku_of_everything[] =
    "-- No code names an asset by its ID yet, so nothing tells which are needed: this SKU\n"
    "-- compiles nothing and packs them all. Once the sources of `game` include \"assets.h\"\n"
    "-- and load with kea_get(pack, &FILE_HERO_PNG, &asset), change it to\n"
    "--   sku \"master\" {}\n"
    "-- and its pack will hold only what the code can reach.\n"
    "sku \"master\" { code = false, keep = { optional \"**\" } }\n";

void kp_append_first_project(kp_buffer *out, const kp_survey *survey)
{
    kp_append_format(out, "project {\n  name = \"%s\",\n", survey->name);
    append_asset_folders(out, survey);
    if (survey->ignore.count) {
        kp_append_string(out, "  -- Working files, which are no assets.\n");
        append_list(out, "ignore", NULL, "", &survey->ignore);
    }
    if (survey->dangling.count) {
        kp_append_string(out, "  -- The assets refer to these, but they do not exist. Mend each "
                              "reference, then delete\n  -- its entry. 'keapack deps FILE' shows "
                              "what a file refers to.\n");
        append_list(out, "allow_missing", NULL, "", &survey->dangling);
    }
    kp_append_string(out, "}\n\n");
    append_search_paths(out, survey);
    append_game(out, survey);
    kp_append_string(out, survey->uses_ids ? sku_with_code : sku_of_everything);
}
