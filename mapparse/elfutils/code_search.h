/* One breadth-first search through an ELF file, which finds a path to every piece of it. */
#pragma once

#include "mapparse/elfutils/code_pieces.h"

/* Why the linker kept the first piece of a path, in the order they are tried. */
typedef enum kp_origin {
    KP_FROM_MAIN,
    KP_FROM_HOOK,
    KP_FROM_EXPORT,
    KP_FROM_ENTRY,
    KP_FROM_UNKNOWN,
} kp_origin;

typedef struct kp_path_step {
    uint64_t site; /* the address, in `from`, of the reference */
    uint32_t from; /* a piece, or KP_NONE at the start of a path */
    kp_origin origin;
    bool is_reached;
} kp_path_step;

typedef struct kp_code_paths {
    kp_pieces pieces;
    kp_path_step *last_steps; /* for each piece */
    kp_table ids;             /* from a record's check to the first piece reached that is that ID */
} kp_code_paths;

void kp_search_code(Elf *elf, kp_code_paths *paths);
void kp_free_code_paths(kp_code_paths *paths);
