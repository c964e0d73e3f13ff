#include "mapparse/advice.h"

#include "mapparse/cross_check.h"
#include "mapparse/elf_headers.h"

#define SECTIONS "-ffunction-sections -fdata-sections"
#define HIDE "compile with -fvisibility=hidden"

static const struct cures {
    const char *compile; /* lets the linker drop each function and table; may be NULL */
    const char *strip;
    const char *program_exports, *library_exports;
} cures[] = {
    [KP_TOOLCHAIN_UNKNOWN] = {SECTIONS,
                              "-Wl,--gc-sections (Apple: -Wl,-dead_strip; Microsoft: /OPT:REF)",
                              HIDE, HIDE},
    [KP_TOOLCHAIN_ELF] = {SECTIONS, "-Wl,--gc-sections",
                          "link without -rdynamic (--export-dynamic), or " HIDE,
                          HIDE ", and mark what the library offers as visible"},
    [KP_TOOLCHAIN_MINGW] = {SECTIONS, "-Wl,--gc-sections", "link without -Wl,--export-all-symbols",
                            "mark what the DLL offers with __declspec(dllexport), and link with "
                            "-Wl,--exclude-all-symbols"},
    [KP_TOOLCHAIN_MICROSOFT] = {"/Gy /Gw", "/OPT:REF (which /DEBUG turns off)",
                                "export only what plug-ins call",
                                "export only what the DLL offers (in CMake, turn off "
                                "WINDOWS_EXPORT_ALL_SYMBOLS)"},
    [KP_TOOLCHAIN_APPLE] = {NULL, "-Wl,-dead_strip",
                            "link without -rdynamic (-export_dynamic), or " HIDE,
                            HIDE ", or link with -exported_symbols_list"},
    [KP_TOOLCHAIN_WASM] = {SECTIONS,
                           "-Wl,--gc-sections (Emscripten: set MAIN_MODULE and SIDE_MODULE to 2, "
                           "not 1)",
                           "link without --export-all and --export-dynamic (Emscripten: use "
                           "-sMAIN_MODULE=2)",
                           HIDE ", and link without --export-all (Emscripten: use "
                                "-sSIDE_MODULE=2)"},
};

static kp_toolchain toolchain_of(const kp_executable *executable, const kp_slice *slice)
{
    switch (executable->format) {
    case KP_FORMAT_ELF:
        return KP_TOOLCHAIN_ELF;
    case KP_FORMAT_PE:
        return executable->is_from_gnu_ld ||
                       kp_extent_mentions(&executable->input, slice->bytes, "Mingw-w64 runtime")
                   ? KP_TOOLCHAIN_MINGW
                   : KP_TOOLCHAIN_MICROSOFT;
    case KP_FORMAT_MACH_O:
        return KP_TOOLCHAIN_APPLE;
    case KP_FORMAT_WASM:
        return KP_TOOLCHAIN_WASM;
    default:
        return KP_TOOLCHAIN_UNKNOWN;
    }
}

static bool is_arm_from_old_mold(const kp_input *input, const kp_slice *slice)
{
    enum { EM_ARM = 40 };
    kp_elf elf;
    return kp_elf_identify(&elf, input) && elf.machine == EM_ARM &&
           kp_extent_mentions(input, slice->bytes, "mold 1.");
}

kp_build_traits kp_read_build_traits(const kp_executable *executable, const kp_slice *slice)
{
    const kp_input *input = &executable->input;
    /* The end of kea_canary_: Mach-O stores the start that it shares with kea_close apart. */
    const char *dead_code = "anary_";
    return (kp_build_traits){
        .toolchain = toolchain_of(executable, slice),
        .is_library = executable->is_library,
        .exports_ids = kp_extent_mentions(input, slice->exports, KP_CANARY_PREFIX),
        .exports_everything = kp_extent_mentions(input, slice->exports, dead_code),
        .has_asan = kp_extent_mentions(input, slice->bytes, "__asan_init"),
        .has_unwind_tables = executable->has_unwind_tables,
        .is_arm_from_old_mold = is_arm_from_old_mold(input, slice),
    };
}

static const char *export_cure(const kp_build_traits *traits)
{
    const struct cures *cure = &cures[traits->toolchain];
    return traits->is_library ? cure->library_exports : cure->program_exports;
}

static void name_slice(const kp_id_source *module, kp_diag *diag)
{
    if (module->processor)
        kp_detail(diag, "in the %s slice", module->processor);
}

bool kp_refuse_unstripped(const kp_id_source *module, const kp_dialect *dialect, kp_diag *diag)
{
    static const char allow[] = "or set allow_unstripped = true in the SKU";
    const kp_build_traits *traits = &module->traits;
    kp_fail(diag, KP_IN(module->path),
            "%s did not strip unused data, so every asset looks live and would ship",
            dialect ? dialect->linker : "the linker");
    name_slice(module, diag);
    if (traits->exports_ids) {
        kp_detail(diag, "every ID is exported, and a linker keeps what is exported");
        return kp_cure(diag, "%s; %s", export_cure(traits), allow);
    }
    bool map_only = dialect && traits->toolchain == KP_TOOLCHAIN_UNKNOWN;
    const struct cures *cure = &cures[traits->toolchain];
    const char *compile = map_only ? dialect->compile_flags : cure->compile;
    return kp_cure(diag, "%s%s%slink with %s; %s", compile ? "compile with " : "",
                   compile ? compile : "", compile ? " and " : "",
                   map_only ? dialect->strip_flags : cure->strip, allow);
}

static void add_cause(const char *cause, const char *cure, kp_buffer *all_cures, kp_diag *diag)
{
    kp_detail(diag, "%s", cause);
    kp_append_format(all_cures, "%s%s", all_cures->size > 0 ? "; " : "", cure);
}

static void explain_waste(const kp_build_traits *traits, bool functions, bool tables, kp_diag *diag)
{
    kp_buffer cure = {0};
    if (traits->exports_everything) {
        add_cause("every global symbol is exported, and a linker keeps what is exported",
                  export_cure(traits), &cure, diag);
        functions = tables = false;
    }
    if (traits->has_asan) {
        add_cause("AddressSanitizer lists every variable, which keeps it alive",
                  "pack from a build without -fsanitize=address", &cure, diag);
        functions = tables = false;
    }
    if (functions && traits->toolchain == KP_TOOLCHAIN_MINGW && traits->has_unwind_tables) {
        add_cause(
            "MinGW's unwind tables (.pdata) refer to every function",
            "compile the game with -flto and -O1 or more, and the definitions of the IDs with "
            "-fno-lto -fno-asynchronous-unwind-tables",
            &cure, diag);
        kp_append_string(&cure, traits->is_library ? "; for a DLL, also " HIDE : "");
        functions = false;
    }
    if (functions && traits->is_arm_from_old_mold) {
        add_cause("mold 1 keeps ARM's unwind tables (.ARM.exidx), which refer to every function",
                  "link with mold 2.40 or later, or with another linker", &cure, diag);
        functions = false;
    }
    const char *compile = cures[traits->toolchain].compile;
    if (traits->toolchain == KP_TOOLCHAIN_UNKNOWN) {
        add_cause("only an ELF, PE, Mach-O or WebAssembly executable shows the cause",
                  "give each function and variable its own section, export only what is needed "
                  "(no -rdynamic), and leave out -fsanitize=address",
                  &cure, diag);
    } else if (functions || tables) {
        add_cause("they probably share a section with others, and a linker keeps sections whole",
                  compile ? "compile with " : "give assembly files ", &cure, diag);
        kp_append_string(&cure, compile ? compile : ".subsections_via_symbols");
    }
    kp_set_cure(diag, "%s", kp_buffer_text(&cure));
    kp_buffer_free(&cure);
}

void kp_warn_wasteful(const kp_id_source *module, kp_diag *diag)
{
    bool functions = module->canaries[KP_CANARY_FUNCTION];
    bool tables = module->canaries[KP_CANARY_TABLE];
    if (!functions && !tables)
        return;
    kp_warn(diag, KP_IN(module->path),
            "the link is sound but wasteful: it keeps unused %s%s%s, so the assets that they "
            "name ship too",
            functions ? "functions" : "", functions && tables ? " and " : "",
            tables ? "tables" : "");
    name_slice(module, diag);
    explain_waste(&module->traits, functions, tables, diag);
}
