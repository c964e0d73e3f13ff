/* The text of one shard of ID definitions. It includes nothing, so it changes only with its IDs. */
#include "base/text.h"
#include "packager/ids/generate.h"

#include <inttypes.h>

/* Each ID has a section of its own, whatever the flags, so that the linker can drop it alone.
 * Volatile members keep link-time optimisation from folding a GUID into code. */
static const char opening[] =
    "/* Compile this file on its own, with -fno-lto -g0: debug information would put the name of\n"
    " * every asset into the executable. */\n"
    "#include <stdint.h>\n"
    "\n"
    "#if defined _MSC_VER\n"
    "#define KEA_PLACE(name) __declspec(selectany)\n"
    "#elif defined _WIN32 && !defined __clang__ && __GNUC__ < 6 /* it refuses both together */\n"
    "#define KEA_PLACE(name) __attribute__((section(\".rdata$\" name)))\n"
    "#elif defined _WIN32\n"
    "#define KEA_PLACE(name) __declspec(selectany) __attribute__((section(\".rdata$\" name)))\n"
    "#elif defined __APPLE__\n"
    "#define KEA_PLACE(name)\n"
    "#elif defined __clang__\n"
    "#define KEA_PLACE(name) __attribute__((section(\".rodata.\" name), "
    "no_sanitize(\"address\")))\n"
    "#else\n"
    "#define KEA_PLACE(name) __attribute__((section(\".rodata.\" name)))\n"
    "#endif\n"
    "#ifdef _WIN32\n"
    "#define KEA_HIDDEN\n"
    "#else\n"
    "#define KEA_HIDDEN __attribute__((visibility(\"hidden\")))\n"
    "#endif\n"
    "\n"
    "#ifdef __cplusplus\n"
    "#define KEA_EXTERN(type, symbol) extern KEA_HIDDEN\n"
    "extern \"C\" {\n"
    "#else\n"
    "#define KEA_EXTERN(type, symbol) extern KEA_HIDDEN const struct type symbol;\n"
    "#endif\n"
    "\n";

static void append_type(kp_buffer *out, kp_id_kind kind)
{
    kp_append_format(
        out, "struct %s { volatile uint64_t magic, guid, kind, check KEA_STAMP_FIELDS; };\n",
        kp_id_type_name(kind));
}

static void append_macro_and_types(kp_buffer *out, bool has_sets)
{
    kp_append_format(
        out,
        "/* `keapack flags SKU --cflags` defines this, to tie a program to its SKU. */\n"
        "#ifdef KEA_STAMP\n"
        "#define KEA_STAMP_FIELDS , stamp_magic, stamp\n"
        "#define KEA_STAMP_VALUES , 0x%016" PRIx64 "u, KEA_STAMP\n"
        "#else\n"
        "#define KEA_STAMP_FIELDS\n"
        "#define KEA_STAMP_VALUES\n"
        "#endif\n\n",
        KP_STAMP_MAGIC);
    kp_append_format(
        out,
        "#define KEA_ID(type, symbol, guid, kind, check) \\\n"
        "    KEA_EXTERN(type, symbol) KEA_PLACE(#symbol) const struct type symbol = \\\n"
        "        {0x%016" PRIx64 "u, guid, kind, check KEA_STAMP_VALUES}\n\n",
        KP_RECORD_MAGIC);
    for (kp_id_kind kind = KP_ID_STRONG; kind <= KP_ID_TYPE; kind++)
        append_type(out, kind);
    if (has_sets)
        append_type(out, KP_ID_SET);
    kp_append_char(out, '\n');
}

static void append_record(kp_buffer *out, const char *prefix, const char *symbol, kp_id id)
{
    kp_append_format(out, "KEA_ID(%s, %s%s, 0x%016" PRIx64 "u, %d, 0x%016" PRIx64 "u);\n",
                     kp_id_type_name(id.kind), prefix, symbol, id.guid, (int)id.kind,
                     kp_record_check(id.guid, id.kind));
}

static void append_canaries(kp_buffer *out, unsigned shard)
{
    kp_arena scratch = {0};
    const char *names[KP_CANARY_KINDS];
    kp_append_string(out, "\n/* No live code uses these: keapack looks for any that survive. */\n");
    for (kp_canary canary = 0; canary < KP_CANARY_KINDS; canary++) {
        names[canary] =
            kp_arena_format(&scratch, KP_CANARY_PREFIX "%s_%u", kp_canary_word(canary), shard);
        append_record(out, "", names[canary], (kp_id){kp_canary_guid(canary, shard), KP_ID_CANARY});
    }
    kp_append_format(out,
                     "const struct AssetID *kea_canary_function_%u(void);\n"
                     "const struct AssetID *kea_canary_function_%u(void) { return &%s; }\n"
                     "extern const struct AssetID *kea_canary_table_%u[1];\n"
                     "const struct AssetID *kea_canary_table_%u[1] = {&%s};\n",
                     shard, shard, names[KP_CANARY_FUNCTION], shard, shard, names[KP_CANARY_TABLE]);
    kp_arena_free(&scratch);
}

static void append_stamp_symbol(kp_buffer *out, unsigned shard)
{
    kp_append_format(out,
                     "\n/* This puts the stamp into the linker's map. */\n"
                     "#if defined KEA_STAMP && defined __has_attribute && !defined _WIN32\n"
                     "#pragma GCC diagnostic ignored \"-Wattributes\"\n"
                     "#if defined __ELF__ && __has_attribute(retain)\n"
                     "#define KEA_KEEP __attribute__((used, retain))\n"
                     "#else\n"
                     "#define KEA_KEEP __attribute__((used))\n"
                     "#endif\n"
                     "#define KEA_MARK(symbol) \\\n"
                     "    extern KEA_HIDDEN const char symbol; KEA_KEEP KEA_PLACE(#symbol) const "
                     "char symbol = 1\n"
                     "#define KEA_MARK_TOKEN(stamp) KEA_MARK(" KP_STAMP_PREFIX "%u_##stamp)\n"
                     "#define KEA_MARK_VALUE(stamp) KEA_MARK_TOKEN(stamp)\n"
                     "KEA_MARK_VALUE(KEA_STAMP);\n"
                     "#endif\n",
                     shard);
}

void kp_append_shard_start(kp_buffer *out, bool has_sets)
{
    kp_append_string(out, opening);
    append_macro_and_types(out, has_sets);
}

void kp_append_definition(kp_buffer *out, const kp_symbol *symbol)
{
    append_record(out, "", symbol->text, symbol->id);
    if (symbol->id.kind == KP_ID_STRONG)
        append_record(out, KP_WEAK_PREFIX, symbol->text, (kp_id){symbol->id.guid, KP_ID_WEAK});
}

void kp_append_shard_end(kp_buffer *out, unsigned shard)
{
    append_canaries(out, shard);
    append_stamp_symbol(out, shard);
    kp_append_string(out, "\n#ifdef __cplusplus\n}\n#endif\n");
}
