/* The text of a header of IDs. */
#include "packager/ids/generate.h"

#include <string.h>

/* The types are incomplete so that an ID cannot be copied: the optimiser could then fold the copy
 * and remove the variable. */
static const char opening[] = "#pragma once\n"
                              "\n"
                              "#ifndef KEA_ID_TYPES\n"
                              "#define KEA_ID_TYPES\n"
                              "typedef struct AssetID AssetID;\n"
                              "typedef struct WeakAssetID WeakAssetID;\n"
                              "typedef struct TagID TagID;\n"
                              "typedef struct TagKeyID TagKeyID;\n"
                              "typedef struct AssetTypeID AssetTypeID;\n"
                              "#endif\n"
                              "\n"
                              "/* A weak ID passed as a strong one would ship nothing. */\n"
                              "#if !defined __cplusplus && !defined KEA_LENIENT_POINTERS\n"
                              "#if defined __GNUC__ || defined __clang__\n"
                              "#pragma GCC diagnostic error \"-Wincompatible-pointer-types\"\n"
                              "#elif defined _MSC_VER\n"
                              "#pragma warning(error : 4133)\n"
                              "#endif\n"
                              "#endif\n"
                              "\n";

/* IDs are hidden, so that a shared library that lacks one fails to link. g++ is not told: it would
 * hide a template that has an ID as its argument, and warn of each class that is built on it. */
#define IF_HIDDEN                                                                                  \
    "#if defined __GNUC__ && !defined _WIN32 && (defined __clang__ || !defined __cplusplus)\n"

static const char linkage[] = "#ifdef __cplusplus\n"
                              "extern \"C\" {\n"
                              "#endif\n" IF_HIDDEN "#pragma GCC visibility push(hidden)\n"
                              "#endif\n"
                              "\n";

static const char closing[] = "\n" IF_HIDDEN "#pragma GCC visibility pop\n"
                              "#endif\n"
                              "#ifdef __cplusplus\n"
                              "}\n"
                              "#endif\n";

/* Apart from the other types, whose guard an older kea.h may have defined. */
static const char set_type[] = "#ifndef KEA_SET_ID_TYPE\n"
                               "#define KEA_SET_ID_TYPE\n"
                               "typedef struct AssetSetID AssetSetID;\n"
                               "#endif\n";

bool kp_holds_set(const kp_symbols *symbols, const kp_indices *members)
{
    KP_EACH (index, members)
        if (symbols->all.items[*index].id.kind == KP_ID_SET)
            return true;
    return false;
}

const char *kp_id_type_name(kp_id_kind kind)
{
    static const char *const names[] = {
        [KP_ID_STRONG] = "AssetID", [KP_ID_WEAK] = "WeakAssetID", [KP_ID_TAG] = "TagID",
        [KP_ID_KEY] = "TagKeyID",   [KP_ID_TYPE] = "AssetTypeID", [KP_ID_CANARY] = "AssetID",
        [KP_ID_SET] = "AssetSetID",
    };
    return names[kind];
}

/* Escapes what could end the comment, open another, or form a trigraph. */
static void append_comment(kp_buffer *out, const char *text)
{
    kp_append_string(out, " /* ");
    for (; *text; text++) {
        if (*text == '*' || *text == '?' || *text == '\\' || (unsigned char)*text < ' ')
            kp_append_format(out, "\\x%02x", (unsigned)*text);
        else
            kp_append_char(out, *text);
    }
    kp_append_string(out, " */");
}

static void append_plain_name(kp_buffer *out, const kp_symbol *symbol)
{
    const char *text = symbol->text;
    int plain = (int)strlen(text) - symbol->guid_digits - 1;
    kp_append_format(out, "#ifndef _WIN32\n#define %.*s %s\n", plain, text, text);
    if (symbol->id.kind == KP_ID_STRONG)
        kp_append_format(out, "#define " KP_WEAK_PREFIX "%.*s " KP_WEAK_PREFIX "%s\n", plain, text,
                         text);
    kp_append_string(out, "#endif\n");
}

void kp_append_more_declarations(kp_buffer *out, const kp_symbols *symbols,
                                 const kp_indices *members)
{
    kp_append_string(out, linkage);
    if (kp_holds_set(symbols, members))
        kp_append_string(out, set_type);
    KP_EACH (index, members) {
        const kp_symbol *symbol = &symbols->all.items[*index];
        kp_append_format(out, "extern const %s %s;", kp_id_type_name(symbol->id.kind),
                         symbol->text);
        if (symbol->guid_digits) /* the symbol alone no longer says which it is */
            append_comment(out, symbol->meaning);
        if (symbol->id.kind == KP_ID_STRONG)
            kp_append_format(out, "\nextern const WeakAssetID " KP_WEAK_PREFIX "%s;", symbol->text);
        kp_append_char(out, '\n');
        if (symbol->avoids_windows)
            append_plain_name(out, symbol);
    }
    kp_append_string(out, closing);
}

void kp_append_declarations(kp_buffer *out, const kp_symbols *symbols, const kp_indices *members)
{
    kp_append_string(out, opening);
    kp_append_more_declarations(out, symbols, members);
}
