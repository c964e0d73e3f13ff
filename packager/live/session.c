#include "packager/live/session.h"

#include "base/clock.h"
#include "base/output.h"
#include "base/path.h"
#include "base/text.h"
#include "packager/live/program.h"
#include "packager/live/publisher.h"
#include "packager/plan/record.h"
#include "packager/plan/record_path.h"

struct kp_session {
    kp_workspace *workspace;
    kp_monitor *monitor;
    kp_pack_request request;
    kp_publisher *publisher;
    kp_link link; /* that the publisher has */
    kp_arena link_names;
    kp_program program;
    bool is_compiled;
};

kp_session *kp_open_session(kp_workspace *workspace, kp_monitor *monitor,
                            const kp_pack_request *request)
{
    kp_session *session = kp_alloc(1, sizeof *session);
    *session = (kp_session){workspace, monitor, *request};
    return session;
}

static void close_publisher(kp_session *session)
{
    if (session->publisher)
        kp_close_publisher(session->publisher);
    session->publisher = NULL;
    kp_arena_free(&session->link_names);
}

void kp_close_session(kp_session *session)
{
    close_publisher(session);
    kp_free_program(&session->program);
    free(session);
}

static void add_all(kp_strings *list, const kp_strings *more)
{
    KP_EACH (path, more)
        KP_PUSH(list, *path);
}

static const kp_sku *find_sku(const kp_session *session)
{
    const kp_project *project = session->workspace->project;
    for (size_t i = 0; project && i < project->skus.count; i++)
        if (kp_equal(project->skus.items[i].name, session->request.sku))
            return &project->skus.items[i];
    return NULL;
}

/* Its folder is made now, so that it can be listened to. The publisher reports a failure. */
static const char *prepare_lock(const kp_session *session, const kp_sku *sku, kp_arena *arena)
{
    const char *pack = kp_pack_path(session->workspace->project, sku, &session->request, arena);
    kp_diag ignored = {0};
    kp_make_folders(kp_path_folder(arena, pack), &ignored);
    kp_diag_free(&ignored);
    return kp_arena_format(arena, "%s" KP_PACK_LOCK_SUFFIX, pack);
}

static bool follow(kp_session *session, kp_diag *diag)
{
    kp_other_files others = {.code = session->program.code,
                             .code_folders = session->program.code_folders};
    kp_arena arena = {0};
    add_all(&others.link, &session->request.link.executables);
    add_all(&others.link, &session->request.link.maps);
    add_all(&others.bases, &session->request.bases);
    const kp_sku *sku = find_sku(session);
    others.lock = sku ? prepare_lock(session, sku, &arena) : NULL;
    for (size_t i = 0; sku && i < sku->base.count; i++) {
        const kp_base *base = &sku->base.items[i];
        KP_PUSH(&others.bases,
                base->path
                    ? kp_arena_string(&arena, base->path)
                    : kp_arena_format(&arena, KP_RECORD_PATH,
                                      kp_state_of_last_pack(
                                          &arena, session->workspace->options.location, base->sku),
                                      base->sku));
    }
    for (size_t i = 0; sku && i < sku->order.count; i++)
        KP_PUSH(&others.traces, kp_arena_string(&arena, sku->order.items[i].path));
    bool ok = kp_follow_workspace(session->monitor, &others, diag);
    free(others.link.items);
    free(others.bases.items);
    free(others.traces.items);
    kp_arena_free(&arena);
    return ok;
}

static bool compiles(const kp_session *session, const kp_sku *sku)
{
    const kp_link *given = &session->request.link;
    return sku && sku->code && !given->executables.count && !given->maps.count;
}

/* What goes wrong in following is said by the publisher, which reads the same files. */
static void follow_quietly(kp_session *session)
{
    kp_diag ignored = {0};
    follow(session, &ignored);
    kp_end_workspace_request(session->workspace);
    kp_diag_free(&ignored);
}

/* The code is followed before it is read, and again once the compiler has named its headers. */
static bool compile_once(kp_session *session, kp_diag *diag)
{
    kp_workspace *workspace = session->workspace;
    kp_diag ignored = {0};
    kp_find_program_files(&session->program, workspace, find_sku(session), &ignored);
    follow_quietly(session);
    const kp_sku *sku = find_sku(session);
    session->is_compiled = false;
    if (compiles(session, sku)) {
        bool ok = kp_compile_program(workspace, sku, diag);
        session->is_compiled =
            kp_find_program_files(&session->program, workspace, sku, ok ? diag : &ignored) && ok;
        if (!ok)
            kp_add_possible_headers(&session->program, workspace, sku);
        follow_quietly(session);
    }
    kp_diag_free(&ignored);
    return session->is_compiled || !sku || !compiles(session, find_sku(session));
}

/* A header that was not followed yet may have been saved while the compiler ran. */
static bool compile(kp_session *session, kp_diag *diag)
{
    int64_t start = kp_file_clock();
    kp_diag said = {0};
    bool ok = compile_once(session, &said);
    if (kp_has_code_since(&session->program, session->workspace->options.location.state, start)) {
        kp_diag_free(&said);
        kp_end_workspace_request(session->workspace);
        ok = compile_once(session, &said);
    }
    kp_diag_merge(diag, &said);
    return ok;
}

static kp_strings copy_list(const kp_strings *list, kp_arena *arena)
{
    kp_strings copy = {kp_arena_alloc(arena, list->count, sizeof *list->items)};
    KP_EACH (path, list)
        copy.items[copy.count++] = kp_arena_string(arena, *path);
    return copy;
}

static const char *first_program(const kp_link *link)
{
    return link->executables.count ? link->executables.items[0] : NULL;
}

/* Lua may rename the program, or take the SKU's code away. */
static json_t *publish(kp_session *session, kp_diag *diag)
{
    kp_link link =
        compiles(session, find_sku(session)) ? session->program.link : session->request.link;
    if (session->publisher &&
        !kp_equal_or_null(first_program(&link), first_program(&session->link)))
        close_publisher(session);
    if (!session->publisher) {
        kp_pack_request request = session->request;
        link.executables = copy_list(&link.executables, &session->link_names);
        link.maps = copy_list(&link.maps, &session->link_names);
        request.link = session->link = link;
        session->publisher = kp_open_publisher(session->workspace, &request);
    }
    return kp_publish(session->publisher, diag);
}

/* A change of names can change the symbols of IDs, which only a new link mends. */
static bool has_stale_ids(kp_session *session, const kp_diag *errors)
{
    kp_diag ignored = {0};
    kp_live_ids live = {0};
    const kp_symbols *symbols = kp_workspace_symbols(session->workspace, &ignored);
    kp_link link = session->program.link;
    link.allow_unstripped = true;
    bool is_stale =
        errors->errors && symbols && !kp_find_live_ids(&link, &symbols->names, &live, &ignored);
    free(live.items);
    kp_diag_free(&ignored);
    return is_stale;
}

static json_t *compile_and_publish(kp_session *session, bool must_compile, kp_diag *diag)
{
    kp_diag said = {0};
    json_t *result = must_compile ? NULL : publish(session, &said);
    if (must_compile || (!result && has_stale_ids(session, &said))) {
        kp_diag_free(&said);
        /* A compiler's warning does not count for --strict. */
        if (compile(session, diag))
            result = publish(session, &said);
    }
    kp_diag_merge(diag, &said);
    return result;
}

json_t *kp_update_session(kp_session *session, unsigned changes, kp_diag *diag)
{
    kp_diag said = {0};
    bool is_new = !find_sku(session);
    bool ok = follow(session, &said);
    if (ok && is_new) /* Only now are its bases and its pack known. */
        ok = follow(session, &said);
    if (!ok || !compiles(session, find_sku(session))) {
        json_t *result = ok ? publish(session, &said) : NULL;
        kp_diag_merge(diag, &said);
        session->is_compiled = false;
        return result;
    }
    kp_diag_free(&said);
    kp_end_workspace_request(session->workspace);
    return compile_and_publish(session, !session->is_compiled || changes & KP_OF_CODE, diag);
}
