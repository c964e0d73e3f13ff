/* A request to the editor: its path on the first line, and then its arguments as JSON. Every edit
 * is a dry run, which must leave the records as they are. */
#include "base/text.h"
#include "packager/editor/parts.h"
#include "packager/editor/routes.h"
#include "tests/fuzz/fuzz.h"

#include <sys/stat.h>

static const char records[] = "asset b.txt tag:k=1 needs=a.txt\n";

static kp_editor *open_editor(void)
{
    static const char project[] = "project { name = 'game' }\n"
                                  "import '*.tga' { type = 'spritesheet', cut = { 1, 1 } }\n"
                                  "import '{name}.txt' {}\n"
                                  "sku 's' { code = false, keep = { 'b.txt', 's.tga#0' } }\n";
    static const unsigned char image[26] = {[2] = 2, [12] = 2, [14] = 1, [16] = 32, [17] = 8};
    (void)mkdir("assets", 0755);
    fuzz_write("keapack.lua", project, strlen(project));
    fuzz_write("assets.kesa", records, strlen(records));
    fuzz_write("assets/a.txt", "a", 1);
    fuzz_write("assets/b.txt", "b", 1);
    fuzz_write("assets/s.tga", image, sizeof image);
    kp_diag diag = {0};
    kp_editor *editor = kp_open_editor(&(kp_workspace_options){.location = KP_HERE}, 0, &diag);
    REQUIRE(editor);
    kp_refresh_view(&editor->view);
    REQUIRE(!kp_is_view_broken(&editor->view));
    return editor;
}

/* These wait, end the editor, or cannot be tried without writing. */
static bool is_left_out(const kp_route *route)
{
    return !route->with_view || kp_equal(route->path, "upload") || kp_equal(route->path, "build") ||
           kp_equal(route->path, "quit");
}

static void answer(kp_editor *editor, const kp_route *route, json_t *arguments)
{
    kp_exchange x = {editor, arguments};
    kp_json_set(arguments, "dry_run", json_true());
    bool ok = route->with_view(&x) && (!route->afterwards || route->afterwards(&x));
    REQUIRE(ok ? x.json || x.bytes.size : x.diag.errors > 0);
    json_decref(x.json);
    kp_buffer_free(&x.bytes);
    kp_diag_free(&x.diag);
    kp_arena_free(&x.arena);

    kp_buffer now = {0};
    REQUIRE(kp_read_file("assets.kesa", NULL, &now, &x.diag) && kp_equal(now.data, records));
    kp_buffer_free(&now);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static kp_editor *editor;
    editor = editor ? editor : open_editor();
    char *path = strndup((const char *)data, size), *body = path + strcspn(path, "\n");
    if (*body)
        *body++ = '\0';
    const kp_route *route = kp_find_route(path);
    json_t *arguments = json_loads(body, 0, NULL);
    if (route && !is_left_out(route) && json_is_object(arguments))
        answer(editor, route, arguments);
    json_decref(arguments);
    free(path);
    return 0;
}
