#include "packager/plan/record_path.h"

#include "base/files.h"
#include "base/path.h"
#include "packager/plan/record.h"

static const char *real_folder(kp_arena *arena, const char *folder)
{
    const char *real = kp_real_path(arena, folder);
    return real ? real : kp_absolute_path(arena, folder);
}

/* Both must be absolute and tidy. A path on another drive stays absolute. */
static const char *relative_path(kp_arena *arena, const char *folder, const char *path)
{
    const char *up = "", *below;
    while (!(below = kp_path_below(folder, path))) {
        if (kp_is_root(folder) || !kp_is_absolute(folder))
            return path;
        up = kp_arena_format(arena, "%s../", up);
        folder = kp_path_folder(arena, folder);
    }
    return kp_arena_format(arena, "%s%s", up, below);
}

kp_record_path kp_make_record_path(kp_arena *arena, kp_location location, const char *path)
{
    const char *real =
        kp_path_join(arena, real_folder(arena, kp_path_folder(arena, path)), kp_path_leaf(path));
    const char *state = real_folder(arena, location.state);
    const char *below = kp_path_below(state, real);
    if (below)
        return (kp_record_path){"", below};
    if (!kp_is_absolute(path))
        return (kp_record_path){path, ""};
    below = kp_path_below(real_folder(arena, location.root), real);
    if (below)
        return (kp_record_path){kp_path_join(arena, location.root, below), ""};
    /* A build folder outside the project may stay where it is, or move with the state folder. */
    return (kp_record_path){path, relative_path(arena, state, real)};
}

const char *kp_state_of_last_pack(kp_arena *arena, kp_location location, const char *sku)
{
    const char *note = kp_arena_format(arena, KP_STATE_NOTE_PATH, location.state, sku);
    const char *state = location.state;
    kp_buffer text = {0};
    kp_diag ignored = {0};
    if (kp_look(note, NULL) == KP_FILE && kp_read_file(note, NULL, &text, &ignored) && text.size) {
        const char *named = kp_path_join(arena, location.root, kp_buffer_text(&text));
        if (kp_look(kp_arena_format(arena, KP_RECORD_PATH, named, sku), NULL) == KP_FILE)
            state = kp_arena_string(arena, named);
    }
    kp_buffer_free(&text);
    kp_diag_free(&ignored);
    return state;
}

const char *kp_find_record_path(kp_arena *arena, kp_location location, kp_record_path path)
{
    if (!path.from_state[0])
        return path.direct;
    if (!path.direct[0])
        return kp_path_join(arena, location.state, path.from_state);
    const char *moved = kp_absolute_path(
        arena, kp_path_join(arena, real_folder(arena, location.state), path.from_state));
    return kp_look(moved, NULL) == KP_FILE ? moved : path.direct;
}
