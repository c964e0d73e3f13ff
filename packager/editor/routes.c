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
    {"", KP_NO_BODY, NULL, answer_page, KP_HTTP_NOT_FOUND},
    {"state", KP_NO_BODY, NULL, answer_state},
    {"catalog", KP_NO_BODY, kp_answer_catalog},
    {"tags", KP_NO_BODY, kp_answer_tags},
    {"skus", KP_NO_BODY, kp_answer_skus, NULL, KP_HTTP_CONFLICT},
    {"why", KP_NO_BODY, kp_answer_why},
    {"references", KP_NO_BODY, kp_answer_references},
    {"asset", KP_NO_BODY, kp_describe_asset, kp_measure_asset},
    {"thumbnail", KP_NO_BODY, kp_find_preview, kp_answer_thumbnail, KP_HTTP_UNDECODABLE},
    {"picture", KP_NO_BODY, kp_find_preview, kp_answer_picture, KP_HTTP_UNDECODABLE},
    {"sound", KP_NO_BODY, kp_find_preview, kp_answer_sound, KP_HTTP_UNDECODABLE},
    {"text", KP_NO_BODY, kp_find_preview, kp_answer_text, KP_HTTP_UNDECODABLE},
    {"world", KP_NO_BODY, kp_answer_world, NULL, KP_HTTP_UNDECODABLE},
    {"match", KP_JSON_BODY, kp_answer_match},
    {"selection", KP_JSON_BODY, kp_answer_selection},
    {"edit", KP_JSON_BODY, kp_answer_edit, NULL, KP_HTTP_CONFLICT},
    {"upload", KP_FILE_BODY, kp_answer_upload, NULL, KP_HTTP_CONFLICT},
    {"undo", KP_JSON_BODY, kp_answer_undo, NULL, KP_HTTP_CONFLICT},
    {"redo", KP_JSON_BODY, kp_answer_redo, NULL, KP_HTTP_CONFLICT},
    {"build", KP_JSON_BODY, kp_check_build, kp_answer_build, KP_HTTP_CONFLICT},
    {"cancel", KP_JSON_BODY, NULL, kp_answer_cancel},
    {"quit", KP_JSON_BODY, answer_quit},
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
