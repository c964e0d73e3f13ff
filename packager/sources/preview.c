/* What the listing would be if a file were moved. */
#include "base/path.h"
#include "base/text.h"
#include "kea.h"
#include "packager/sources/entries.h"

/* keapack's own files lie among the assets when those are the project's folder. */
static bool is_own(const kp_project *project, const char *path)
{
    kp_arena arena = {0};
    const char *root = project->location.root;
    const char *const own[] = {project->location.state, kp_path_join(&arena, root, KP_BUILD_FOLDER),
                               kp_path_join(&arena, root, KP_KESA_FILE),
                               kp_path_join(&arena, root, KP_KET_FILE)};
    path = kp_absolute_path(&arena, path);
    bool found = false;
    for (size_t i = 0; i < KP_COUNT(own); i++) {
        const char *place = kp_absolute_path(&arena, own[i]);
        bool holds_assets = false;
        KP_EACH (folder, &project->folders)
            holds_assets |= kp_path_below(place, kp_absolute_path(&arena, folder->dir)) != NULL;
        found |= !holds_assets && kp_path_below(place, path);
    }
    kp_arena_free(&arena);
    return found;
}

void kp_preview_rename(kp_sources *sources, const kp_project *project, kp_source *source,
                       const char *name, const char *path)
{
    bool is_hidden = name[0] == '.' || strstr(name, "/.");
    if (is_hidden || kp_is_passed_over(project, name) || is_own(project, path)) {
        *source = (kp_source){.handle = source->handle};
        sources->count--;
        return;
    }
    source->name = kp_arena_string(&sources->names, name);
    source->guid = kea_name_guid(name);
}
