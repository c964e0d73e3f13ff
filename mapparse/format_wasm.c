/* WebAssembly. Optimisers leave runs of zeros out of the data, even from the middle of a record,
 * so the data is put together again as it will lie in memory. */
#include "base/text.h"
#include "mapparse/formats.h"
#include "mapparse/record.h"
#include "mapparse/window.h"

enum { CUSTOM = 0, IMPORT = 2, FUNCTION = 3, EXPORT = 7, CODE = 10, DATA = 11, DATA_COUNT = 12 };
enum { END = 0x0b, GLOBAL_GET = 0x23, I32_CONST = 0x41, I64_CONST = 0x42 };
enum { I32_ADD = 0x6a, I64_ADD = 0x7c };
enum { PASSIVE = 1, NAMES_ITS_MEMORY = 2, NEEDED = 2, RUNTIME_PATH = 5, HEADER_SIZE = 8 };

typedef struct segment {
    uint64_t memory, base; /* the base is a global's number plus one, or 0 */
    uint64_t address;
    bool is_placed; /* otherwise code decides where it goes */
    kp_extent bytes;
} segment;

typedef struct module {
    kp_window file;
    uint64_t at;
    KP_ARRAY(segment) segments;
    uint64_t functions, bodies, promised_segments;
    unsigned last_section;
    bool has_relocations, imports_like_object;
} module;

static unsigned next_byte(module *m)
{
    return (unsigned)kp_window_number(&m->file, m->at++, 1);
}

static uint64_t next_leb(module *m, bool is_signed)
{
    uint64_t number = 0;
    for (unsigned shift = 0; shift < 64; shift += 7) {
        unsigned byte = next_byte(m);
        number |= (uint64_t)(byte & 0x7f) << shift;
        if (byte < 0x80)
            return is_signed && (byte & 0x40) && shift < 57 ? number | UINT64_MAX << (shift + 7)
                                                            : number;
    }
    m->file.damaged = true;
    return 0;
}

static uint64_t next_number(module *m)
{
    return next_leb(m, false);
}

/* Skips a length and that many bytes. */
static kp_extent next_bytes(module *m)
{
    uint64_t size = next_number(m);
    kp_extent bytes = {m->at, kp_window_has(&m->file, m->at, size) ? size : 0};
    m->at += bytes.size;
    return bytes;
}

static const char *next_name(module *m, kp_arena *arena)
{
    kp_extent name = next_bytes(m);
    return kp_window_name(&m->file, name.offset, name.size, arena);
}

/* Linkers write a constant, a global, or their sum. */
static void read_address(module *m, segment *data)
{
    for (unsigned code; (code = next_byte(m)) != END && !m->file.damaged;) {
        if (code == I32_CONST)
            data->address += (uint32_t)next_leb(m, true);
        else if (code == I64_CONST)
            data->address += next_leb(m, true);
        else if (code == GLOBAL_GET)
            data->base = next_number(m) + 1;
        else if (code != I32_ADD && code != I64_ADD)
            m->file.damaged = true;
    }
}

static void read_data(module *m)
{
    for (uint64_t left = next_number(m); left > 0 && !m->file.damaged; left--) {
        uint64_t mode = next_number(m);
        segment data = {.is_placed = mode != PASSIVE};
        if (mode == NAMES_ITS_MEMORY)
            data.memory = next_number(m);
        if (data.is_placed)
            read_address(m, &data);
        data.bytes = next_bytes(m);
        KP_PUSH(&m->segments, data);
    }
}

static void read_dynamic_linking(module *m, uint64_t end, kp_executable *executable)
{
    executable->is_library = true;
    while (m->at < end && !m->file.damaged) {
        unsigned kind = next_byte(m);
        kp_extent part = next_bytes(m);
        if (kind != NEEDED && kind != RUNTIME_PATH)
            continue;
        kp_strings *list = kind == NEEDED ? &executable->libraries : &executable->run_paths;
        m->at = part.offset;
        for (uint64_t left = next_number(m); left > 0 && !m->file.damaged; left--)
            KP_PUSH(list, next_name(m, &executable->arena));
        m->file.damaged = m->file.damaged || m->at != part.offset + part.size;
    }
}

static void read_section(module *m, kp_executable *executable)
{
    unsigned kind = next_byte(m);
    kp_extent section = next_bytes(m);
    uint64_t end = m->at;
    m->at = section.offset;
    m->last_section = kind;
    if (kind == CUSTOM) {
        const char *name = next_name(m, &executable->arena);
        m->has_relocations = m->has_relocations || kp_equal(name, "linking");
        if (kp_equal(name, "dylink.0"))
            read_dynamic_linking(m, end, executable);
    } else if (kind == IMPORT) {
        m->imports_like_object = kp_extent_mentions(m->file.input, section, "__linear_memory");
    } else if (kind == EXPORT) {
        executable->slices.items[0].exports = section;
    } else if (kind == FUNCTION) {
        m->functions = next_number(m);
    } else if (kind == CODE) {
        m->bodies = next_number(m);
    } else if (kind == DATA_COUNT) {
        m->promised_segments = next_number(m);
    } else if (kind == DATA) {
        read_data(m);
    }
    m->file.damaged = m->file.damaged || m->at > end;
    m->at = end;
}

static int compare_places(const void *a, const void *b)
{
    const segment *left = a, *right = b;
    if (left->is_placed != right->is_placed)
        return KP_ORDER(left->is_placed, right->is_placed);
    if (left->memory != right->memory)
        return KP_ORDER(left->memory, right->memory);
    if (left->base != right->base)
        return KP_ORDER(left->base, right->base);
    return left->address != right->address ? KP_ORDER(left->address, right->address)
                                           : KP_ORDER(left->bytes.offset, right->bytes.offset);
}

/* No record reaches across more zeros than its own size. */
static size_t gap_between(const segment *data, const segment *next)
{
    if (!next || !data->is_placed || data->memory != next->memory || data->base != next->base)
        return KP_RECORD_SIZE;
    uint64_t gap = next->address - (data->address + data->bytes.size);
    return gap < KP_RECORD_SIZE ? (size_t)gap : KP_RECORD_SIZE;
}

static bool rebuild_memory(module *m, kp_buffer *memory, kp_diag *diag)
{
    KP_SORT(&m->segments, compare_places);
    for (size_t i = 0; i < m->segments.count; i++) {
        const segment *data = &m->segments.items[i];
        size_t size = (size_t)data->bytes.size;
        size_t gap = gap_between(data, i + 1 < m->segments.count ? data + 1 : NULL);
        char *room = kp_extend(memory, size + gap);
        memset(room + size, 0, gap);
        if (!kp_input_read_at(m->file.input, data->bytes.offset, room, size, diag))
            return false;
    }
    return true;
}

/* Nothing marks a module's end, so one that is cut between two sections can still be valid. */
static bool refuse_without_data(const kp_executable *executable, kp_diag *diag)
{
    kp_fail(diag, KP_IN(executable->input.path),
            "this WebAssembly file is cut off before its data, or has none");
    return kp_cure(diag,
                   "link or copy it again; a module without data holds no ID, and can be left out");
}

bool kp_read_wasm(kp_executable *executable, kp_diag *diag)
{
    const kp_slice *slice = &executable->slices.items[0];
    module m = {.file = {.input = &executable->input, .extent = slice->bytes}, .at = HEADER_SIZE};
    /* A component, which wraps modules, has another version. */
    uint64_t version = kp_window_number(&m.file, 4, 4);
    if (version != 1 && !m.file.damaged)
        return kp_refuse_unlinked(executable, "a WebAssembly component", diag);
    while (m.at < slice->bytes.size && !m.file.damaged)
        read_section(&m, executable);
    bool ok;
    if (m.file.damaged || m.functions != m.bodies || m.promised_segments > m.segments.count)
        ok = kp_refuse_damaged(executable, diag);
    else if (m.has_relocations && (m.imports_like_object || slice->exports.size == 0))
        ok = kp_refuse_unlinked(executable, KP_OBJECT_FILE, diag);
    else if (m.segments.count == 0 && (m.last_section != CUSTOM || m.bodies == 0))
        ok = refuse_without_data(executable, diag);
    else
        ok = rebuild_memory(&m, &executable->memory, diag);
    free(m.segments.items);
    return ok;
}
