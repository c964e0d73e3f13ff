#include "mapparse/linker_trace.h"

#include "mapparse/executable.h"

const char *kp_advise_linker_trace(const char *executable)
{
    static const char *const advice[] = {
        [KP_FORMAT_UNKNOWN] = "only an ELF file can show what uses it",
        [KP_FORMAT_ELF] = "to see which files use the ID, link with -Wl,--cref",
        [KP_FORMAT_PE] = "to see what uses it, link with /VERBOSE (link.exe) or -Wl,--cref (MinGW)",
        [KP_FORMAT_MACH_O] = "to see what uses it, link with -Wl,-why_live,_ and the ID's name",
        [KP_FORMAT_WASM] =
            "to see which files use it, link with -Wl,--trace-symbol= and the ID's name",
    };
    kp_diag ignored = {0};
    kp_executable file;
    kp_format format = KP_FORMAT_UNKNOWN;
    if (kp_executable_open(&file, executable, &ignored)) {
        format = file.format;
        kp_executable_close(&file);
    }
    kp_diag_free(&ignored);
    return advice[format];
}
