#include "packager/project/project.h"

#include "base/files.h"
#include "base/path.h"
#include "base/text.h"
#include "packager/project/interpreters.h"
#include "packager/project/selector_index.h"

bool kp_check_project_folder(const char *root, kp_diag *diag)
{
    kp_arena scratch = {0};
    bool exists = kp_look(kp_path_join(&scratch, root, KP_PROJECT_FILE), NULL) != KP_ABSENT;
    kp_arena_free(&scratch);
    if (exists)
        return true;
    kp_fail(diag, KP_NOWHERE, "there is no " KP_PROJECT_FILE " in this folder");
    return kp_cure(diag, "name the project's folder with -C, or start one with 'keapack init'");
}

kp_project *kp_load_project(kp_location location, const kp_strings *vars, kp_diag *diag)
{
    if (!kp_check_project_folder(location.root, diag))
        return NULL;
    kp_project *project = kp_alloc(1, sizeof *project);
    project->location = (kp_location){kp_arena_string(&project->arena, location.root),
                                      kp_arena_string(&project->arena, location.state)};
    if (kp_run_project(project, vars, diag)) {
        project->lua_digest = project->digest;
        return project;
    }
    kp_free_project(project);
    return NULL;
}

void kp_free_project(kp_project *project)
{
    if (!project)
        return;
    kp_free_interpreters(project->interpreters);
    free(project->lua_sought.items);
    free(project->lua_files.items);
    kp_arena_free(&project->arena);
    free(project);
}

const kp_sku *kp_find_sku(const kp_project *project, const char *name, kp_diag *diag)
{
    KP_EACH (sku, &project->skus)
        if (kp_equal(sku->name, name))
            return sku;

    kp_spelling near = {.word = name};
    kp_buffer names = {0};
    KP_EACH (sku, &project->skus) {
        kp_consider(&near, sku->name);
        kp_append_format(&names, "%s%s", names.size ? ", " : "", sku->name);
    }
    kp_fail(diag, KP_IN(project->lua_files.items[0]), "there is no SKU '%s'", name);
    if (near.best)
        kp_cure(diag, "did you mean '%s'?", near.best);
    else if (names.size)
        kp_cure(diag, "the SKUs are: %s", kp_buffer_text(&names));
    else
        kp_cure(diag, "declare it: sku \"%s\" {}", name);
    kp_buffer_free(&names);
    return NULL;
}

const kp_cooker *kp_find_cooker(const kp_project *project, const char *name)
{
    KP_EACH (cooker, &project->cookers)
        if (kp_equal(cooker->name, name))
            return cooker;
    return NULL;
}

bool kp_globs_select(const kp_selection *selection, const char *name)
{
    kp_shortlist list = kp_shortlist_for(selection->index, selection->count, name);
    const kp_selector *last = NULL;
    for (size_t i = list.count; !last && i-- > 0;) {
        const kp_selector *selector = &selection->items[kp_shortlisted(&list, i)];
        if (selector->glob && kp_glob_matches(selector->glob, name, NULL))
            last = selector;
    }
    kp_free_shortlist(&list);
    return last && !last->takes_back;
}
