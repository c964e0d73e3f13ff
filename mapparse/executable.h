/* A linked program or shared library, of any file format. */
#pragma once

#include "base/files.h"

typedef enum kp_format {
    KP_FORMAT_UNKNOWN, /* such as a console's: only its bytes can be searched */
    KP_FORMAT_ELF,
    KP_FORMAT_PE,
    KP_FORMAT_MACH_O,
    KP_FORMAT_WASM,
} kp_format;

typedef struct kp_extent {
    uint64_t offset, size;
} kp_extent;

/* The output of one link. Only a universal Mach-O file has several. */
typedef struct kp_slice {
    const char *processor; /* a literal; NULL unless the file is universal */
    kp_extent bytes;
    kp_extent exports; /* where the names of exported symbols are */
} kp_slice;

typedef struct kp_executable {
    kp_input input;
    kp_format format;
    KP_ARRAY(kp_slice) slices;
    kp_strings libraries;   /* that it needs, as it spells them */
    kp_strings run_paths;   /* the folders to find them in */
    bool private_run_paths; /* its libraries do not inherit them, nor it its loader's */
    bool is_library;
    bool is_debug_only;     /* ELF: code and data were left out */
    bool is_from_gnu_ld;    /* PE */
    bool has_unwind_tables; /* PE */
    kp_buffer memory;       /* wasm: the data as loaded, with long gaps shortened */
    kp_arena arena;
} kp_executable;

/* Refuses what no linker has finished, such as an object file, and a file that is cut off. */
bool kp_executable_open(kp_executable *executable, const char *path, kp_diag *diag);
void kp_executable_close(kp_executable *executable);
