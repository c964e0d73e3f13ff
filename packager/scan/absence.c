#include "packager/scan/absence.h"

#include "base/path.h"
#include "base/text.h"
#include "packager/catalog/select.h"
#include "packager/scan/resolve.h"

#include <ctype.h>

static bool is_on_disk(const kp_project *project, const char *name, kp_arena *arena)
{
    KP_EACH (folder, &project->folders)
        if (kp_starts_with(name, folder->at) &&
            kp_look(kp_path_join(arena, folder->dir, name + strlen(folder->at)), NULL) == KP_FILE)
            return true;
    return false;
}

/* Any other leading slash may well mean the asset folder. */
static bool is_machine_path(const char *written)
{
    static const char *const starts[] = {"//",     "~/",      "file:",     "/home/",   "/Users/",
                                         "/mnt/",  "/media/", "/Volumes/", "/tmp/",    "/usr/",
                                         "/root/", "/opt/",   "/var/",     "/private/"};
    for (size_t i = 0; i < KP_COUNT(starts); i++)
        if (kp_compare_folded(written, starts[i], strlen(starts[i])) == 0)
            return true;
    return kp_is_alphanumeric(written[0]) && written[1] == ':';
}

/* Undoes %20 and &amp;. */
static const char *unescape(const char *name, kp_arena *arena)
{
    char *plain = kp_arena_string(arena, name), *out = plain;
    for (const char *in = name; *in; in++) {
        *out = *in;
        if (in[0] == '%' && isxdigit((unsigned char)in[1]) && isxdigit((unsigned char)in[2])) {
            *out = (char)strtoul((char[]){in[1], in[2], '\0'}, NULL, 16);
            in += 2;
        } else if (kp_starts_with(in, "&amp;")) {
            in += strlen("amp;");
        }
        out++;
    }
    *out = '\0';
    return plain;
}

static const char *file_named(kp_guesser *guesser, const char *name)
{
    const char *similar = kp_similar_name(guesser, name);
    return similar && kp_equal_folded(kp_path_leaf(similar), kp_path_leaf(name)) ? similar : NULL;
}

kp_absence kp_explain_absence(const kp_project *project, kp_guesser *guesser, const char *written,
                              const char *name, kp_arena *arena)
{
    kp_absence why = {"does not exist", "add the file or remove the reference; if it is known to "
                                        "dangle, list it in the project's `allow_missing`"};
    if (!name)
        return (kp_absence){"matches no asset", why.cure};
    const char *plain = unescape(name, arena), *similar;
    if (is_machine_path(written)) {
        similar = file_named(guesser, plain);
        return (kp_absence){
            "is an absolute path from someone's machine",
            similar ? kp_arena_format(arena, "did you mean '%s'? Save the path as a relative one",
                                      similar)
                    : "copy the file among the assets, and save the path as a relative one"};
    }
    if (!kp_equal(plain, name) && (similar = file_named(guesser, plain)))
        return (kp_absence){
            "does not exist: this file's format takes escapes such as %20 and &amp; literally",
            kp_arena_format(arena, "did you mean '%s'? Write its name as it is", similar)};
    if (kp_starts_with(name, "../"))
        why.cause = "is outside the asset folder";
    else if (kp_strings_have(&guesser->catalog->orphans, name))
        why.cause = "has a record, but its file is gone";
    else if (kp_strings_have(&guesser->catalog->dangling, name))
        why.cause = "is a link that leads nowhere";
    else if (kp_is_dangling(guesser->catalog, name))
        why.cause = "is behind a link that leads nowhere";
    else if (kp_globs_select(&project->ignore, name))
        why.cause = "is no asset, because of the project's `ignore`";
    else if (is_on_disk(project, name, arena))
        return (kp_absence){
            "is no asset, like all dot files, backups, packs and keapack's own files",
            "rename the file, or remove the reference"};
    if ((similar = kp_similar_name(guesser, name)))
        why.cure = kp_arena_format(arena, "did you mean '%s'?", similar);
    return why;
}
