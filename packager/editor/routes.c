#include "packager/editor/routes.h"

#include "base/embedded.h"
#include "base/text.h"
#include "packager/editor/messages.h"
#include "packager/editor/parts.h"

static bool answer_page(kp_exchange *x)
{
    const kp_embedded *page = kp_find_embedded("editor.html");
    if (!page)
        return kp_fail(&x->diag, KP_NOWHERE, "this keapack was built without the editor's page");
    kp_append(&x->bytes, page->data, page->size);
    x->media_type = KP_PAGE_TYPE;
    return true;
}

static bool answer_state(kp_exchange *x)
{
    kp_await_status(&x->editor->status, kp_optional_number(x, "after"), &x->bytes);
    return true;
}

static bool answer_quit(kp_exchange *x)
{
    kp_stop_queue(&x->editor->queue);
    x->json = json_object();
    return true;
}

static const kp_route routes[] = {
    {"", NULL, answer_page, KP_NO_BODY, KP_HTTP_NOT_FOUND},
    {"state", NULL, answer_state, KP_NO_BODY},
    {"catalog", kp_answer_catalog, NULL, KP_NO_BODY},
    {"tags", kp_answer_tags, NULL, KP_NO_BODY},
    {"skus", kp_answer_skus, NULL, KP_NO_BODY, KP_HTTP_CONFLICT},
    {"why", kp_answer_why, NULL, KP_NO_BODY},
    {"references", kp_answer_references, NULL, KP_NO_BODY},
    {"asset", kp_describe_asset, kp_measure_asset, KP_NO_BODY},
    {"thumbnail", kp_find_preview, kp_answer_thumbnail, KP_NO_BODY, KP_HTTP_UNDECODABLE},
    {"picture", kp_find_preview, kp_answer_picture, KP_NO_BODY, KP_HTTP_UNDECODABLE},
    {"sound", kp_find_preview, kp_answer_sound, KP_NO_BODY, KP_HTTP_UNDECODABLE},
    {"text", kp_find_preview, kp_answer_text, KP_NO_BODY, KP_HTTP_UNDECODABLE},
    {"world", kp_answer_world, NULL, KP_NO_BODY, KP_HTTP_UNDECODABLE},
    {"match", kp_answer_match, NULL, KP_JSON_BODY},
    {"selection", kp_answer_selection, NULL, KP_JSON_BODY},
    {"edit", kp_answer_edit, NULL, KP_JSON_BODY, KP_HTTP_CONFLICT},
    {"upload", kp_answer_upload, NULL, KP_FILE_BODY, KP_HTTP_CONFLICT},
    {"undo", kp_answer_undo, NULL, KP_JSON_BODY, KP_HTTP_CONFLICT},
    {"redo", kp_answer_redo, NULL, KP_JSON_BODY, KP_HTTP_CONFLICT},
    {"build", kp_check_build, kp_answer_build, KP_JSON_BODY, KP_HTTP_CONFLICT},
    {"cancel", NULL, kp_answer_cancel, KP_JSON_BODY},
    {"quit", answer_quit, NULL, KP_JSON_BODY},
};

const kp_route *kp_find_route(const char *path)
{
    for (size_t i = 0; i < KP_COUNT(routes); i++)
        if (kp_equal(routes[i].path, path))
            return &routes[i];
    return NULL;
}

typedef struct task {
    kp_handler *handler;
    kp_exchange *x;
    bool ok;
} task;

/* Only the main thread can tell which asset a message leads to. */
static void run_with_view(void *context)
{
    task *t = context;
    t->ok = t->handler(t->x);
    if (t->ok)
        return;
    json_decref(t->x->json);
    t->x->json = json_pack("{so}", "messages", kp_messages_json(&t->x->diag, &t->x->editor->view));
}

bool kp_follow_route(const kp_route *route, kp_exchange *x)
{
    task t = {route->with_view, x, true};
    if (t.handler && !kp_hand_over(&x->editor->queue, run_with_view, &t))
        return kp_refuse(x, KP_HTTP_UNAVAILABLE, "the editor is closing");
    if (t.ok && (!route->afterwards || route->afterwards(x)))
        return true;
    if (!x->failure)
        x->failure = route->failure ? route->failure : KP_HTTP_BAD_REQUEST;
    return false;
}
