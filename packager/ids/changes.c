/* The headers and change files are their own record: this reads back the lines that it wrote. */
#include "packager/ids/changes.h"

#include "base/files.h"
#include "base/path.h"
#include "base/text.h"
#include "kea.h"
#include "packager/ids/generate.h"

#include <inttypes.h>

#define CHANGE_FILE "assets-change-%u.h"
#define REMOVED "_no_longer_exists"

/* The number goes up when the headers' text changes, so that old ones are written anew. */
#define MACRO_PREFIX "KEA_CHANGES_2_"

/* Compilers limit how deep includes go, so the change files include each other as a tree. */
enum { BRANCHES = 16, LONGEST_STEP = 1 << 20 };

const char *kp_change_file_name(kp_id_changes *changes, unsigned number)
{
    return kp_arena_format(&changes->arena, CHANGE_FILE, number);
}

static const char *macro_of(kp_id_changes *changes, const char *header)
{
    return kp_arena_format(&changes->arena, MACRO_PREFIX "%016" PRIX64, kea_name_guid(header));
}

/* ---- Reading ---- */

static kp_old_header *find_header(kp_id_changes *changes, const char *macro)
{
    uint32_t index = kp_pool_find(&changes->macros, macro, strlen(macro));
    return index == KP_NONE ? NULL : &changes->headers.items[index];
}

static kp_declared *find_declared(kp_old_header *header, const char *symbol)
{
    uint32_t index = kp_pool_find(&header->symbols, symbol, strlen(symbol));
    return index == KP_NONE ? NULL : &header->declared.items[index];
}

/* Ends the word that starts at `*at`, and moves past it. */
static const char *take_word(char **at)
{
    char *word = *at, *end = word + strcspn(word, " ;\r");
    *at = end + (*end != '\0');
    *end = '\0';
    return word;
}

/* A weak ID goes with its strong one, and is not noted. */
static void read_declaration(kp_old_header *header, const char *type, const char *symbol)
{
    static const kp_id_kind kinds[] = {KP_ID_STRONG, KP_ID_TAG, KP_ID_KEY, KP_ID_TYPE, KP_ID_SET};
    for (size_t i = 0; i < KP_COUNT(kinds); i++)
        if (kp_equal(type, kp_id_type_name(kinds[i])) &&
            kp_pool_add(&header->symbols, symbol, strlen(symbol)) == header->declared.count)
            KP_PUSH(&header->declared, (kp_declared){.kind = kinds[i]});
}

static void read_line(kp_old_header *header, const char *const words[4])
{
    kp_declared *found;
    if (kp_equal(words[0], "extern"))
        read_declaration(header, words[2], words[3]);
    else if (kp_equal(words[0], "#undef") && (found = find_declared(header, words[1])))
        found->is_removed = false;
    else if (kp_equal(words[0], "#define") && (found = find_declared(header, words[2])))
        found->has_plain_name = true;
    else if (kp_equal(words[0], "#define") && (found = find_declared(header, words[1])))
        found->is_removed = true;
}

/* Splits off the first words of the next line. False at the end of the text. */
static bool take_line(char **text, const char *words[4])
{
    char *line = *text, *end = strchr(line, '\n');
    if (!end)
        return false;
    *end = '\0';
    *text = end + 1;
    for (size_t i = 0; i < 4; i++)
        words[i] = take_word(&line);
    return true;
}

static bool read_text(kp_id_changes *changes, const char *folder, const char *name, kp_buffer *text)
{
    kp_diag ignored = {0};
    kp_truncate(text, 0);
    bool found = kp_read_file(kp_path_join(&changes->arena, folder, name), NULL, text, &ignored);
    kp_append_char(text, '\0');
    kp_diag_free(&ignored);
    return found;
}

static void free_header(kp_old_header *header)
{
    kp_pool_free(&header->symbols);
    free(header->declared.items);
}

/* False if the header does not ask for change files. */
static bool read_header(kp_id_changes *changes, const char *name, char *text)
{
    const char *macro = macro_of(changes, name), *words[4];
    kp_old_header header = {0};
    while (take_line(&text, words)) {
        if (kp_equal(words[0], "#define") && kp_equal(words[1], macro)) {
            header.written_at = (unsigned)strtoul(words[2], NULL, 10);
            kp_pool_add(&changes->macros, macro, strlen(macro));
            KP_PUSH(&changes->headers, header);
            return true;
        }
        read_line(&header, words);
    }
    free_header(&header);
    return false;
}

static void read_change_file(kp_id_changes *changes, char *text)
{
    kp_old_header *header = NULL;
    for (const char *words[4]; take_line(&text, words);) {
        if (kp_equal(words[0], "#if") && kp_starts_with(words[2], MACRO_PREFIX))
            header = find_header(changes, words[2]);
        else if (header && header->written_at < changes->count)
            read_line(header, words);
    }
}

kp_id_changes kp_read_id_changes(const char *folder, const kp_strings *names)
{
    kp_id_changes changes = {0};
    kp_buffer text = {0};
    KP_EACH (name, names) {
        bool found = read_text(&changes, folder, *name, &text);
        if (!(found && read_header(&changes, *name, text.data)) && name == names->items)
            break;
    }
    while (changes.headers.count &&
           read_text(&changes, folder, kp_change_file_name(&changes, changes.count + 1), &text)) {
        changes.count++;
        read_change_file(&changes, text.data);
    }
    kp_buffer_free(&text);
    return changes;
}

void kp_free_id_changes(kp_id_changes *changes)
{
    KP_EACH (header, &changes->headers)
        free_header(header);
    free(changes->headers.items);
    kp_pool_free(&changes->macros);
    kp_buffer_free(&changes->pending);
    kp_arena_free(&changes->arena);
}

/* ---- Writing ---- */

/* A declaration cannot be taken back, so a macro turns the symbol into one that was never made. */
static void append_removal(kp_buffer *out, const char *symbol, kp_id_kind kind)
{
    kp_append_format(out, "#define %s %s" REMOVED "\n", symbol, symbol);
    if (kind == KP_ID_STRONG)
        kp_append_format(out, "#define " KP_WEAK_PREFIX "%s " KP_WEAK_PREFIX "%s" REMOVED "\n",
                         symbol, symbol);
}

static void append_return(kp_buffer *out, const char *symbol, kp_id_kind kind)
{
    kp_append_format(out, "#undef %s\n", symbol);
    if (kind == KP_ID_STRONG)
        kp_append_format(out, "#undef " KP_WEAK_PREFIX "%s\n", symbol);
}

/* False if a symbol has changed its type, or its plain name, which no later line can do. */
static bool append_differences(kp_buffer *out, kp_old_header *header, const kp_symbols *symbols,
                               const kp_indices *members)
{
    kp_indices added = {0};
    bool ok = true;
    KP_EACH (index, members) {
        const kp_symbol *symbol = &symbols->all.items[*index];
        kp_declared *old = find_declared(header, symbol->text);
        if (!old) {
            KP_PUSH(&added, *index);
            continue;
        }
        old->is_wanted = true;
        ok &= old->kind == symbol->id.kind && old->has_plain_name == symbol->avoids_windows;
        if (old->is_removed)
            append_return(out, symbol->text, old->kind);
    }
    KP_EACH (old, &header->declared)
        if (!old->is_wanted && !old->is_removed)
            append_removal(out, header->symbols.strings.items[old - header->declared.items],
                           old->kind);
    if (added.count)
        kp_append_more_declarations(out, symbols, &added);
    free(added.items);
    return ok;
}

bool kp_amend_header(kp_id_changes *changes, const char *name, const kp_symbols *symbols,
                     const kp_indices *members)
{
    const char *macro = macro_of(changes, name);
    kp_old_header *header = find_header(changes, macro);
    kp_buffer lines = {0};
    bool ok = header && header->written_at <= changes->count &&
              append_differences(&lines, header, symbols, members);
    if (ok && lines.size) {
        unsigned number = changes->count + 1;
        kp_append_format(&changes->pending,
                         "\n/* %s */\n#if defined %s && %s < %u\n#undef %s\n#define %s %u\n", name,
                         macro, macro, number, macro, macro, number);
        kp_append(&changes->pending, lines.data, lines.size);
        kp_append_string(&changes->pending, "#endif\n");
    }
    kp_buffer_free(&lines);
    return ok;
}

static void append_include(kp_buffer *out, unsigned number)
{
    kp_append_format(out, "#if __has_include(\"" CHANGE_FILE "\")\n", number);
    kp_append_format(out, "#include \"" CHANGE_FILE "\"\n#endif\n", number);
}

void kp_append_header_end(kp_buffer *out, kp_id_changes *changes, const char *name)
{
    kp_append_format(out,
                     "\n/* IDs that come or go from now on are in files of their own. */\n"
                     "#define %s %u\n#ifdef __has_include\n",
                     macro_of(changes, name), changes->count);
    append_include(out, 1);
    kp_append_string(out, "#endif\n");
}

void kp_append_change_file(kp_buffer *out, const kp_id_changes *changes)
{
    kp_append_format(out,
                     "/* Including any change file reads them all, in order. */\n"
                     "#if !defined KEA_READING_CHANGES && defined __has_include\n"
                     "#define KEA_READING_CHANGES\n"
                     "#include \"" CHANGE_FILE "\"\n"
                     "#undef KEA_READING_CHANGES\n"
                     "#elif defined KEA_READING_CHANGES\n",
                     1u);
    kp_append(out, changes->pending.data, changes->pending.size);
    kp_append_char(out, '\n');
    unsigned before = changes->count;
    for (unsigned step = 1; step <= LONGEST_STEP && before % step == 0; step *= BRANCHES)
        if (before / step % BRANCHES != BRANCHES - 1)
            append_include(out, before + 1 + step);
    kp_append_string(out, "#endif\n");
}

/* It names the last file, since clang skips one that the precompiled header was given too. gcc uses
 * a precompiled header only as the first -include, and puts -Xpreprocessor's words last. */
void kp_append_change_flags(kp_buffer *out, kp_id_changes *changes)
{
    if (changes->count)
        kp_append_format(out, "-Xpreprocessor -include -Xpreprocessor %s",
                         kp_change_file_name(changes, changes->count));
    kp_append_char(out, '\n');
}
