#include "packager/project/host.h"

#include "base/embedded.h"
#include "base/encoding.h"
#include "base/files.h"
#include "base/text.h"
#include "packager/types/type.h"
#include "runtime/kea.h"

#include <lualib.h>

void kp_push_decoded(lua_State *state, const char *bytes, size_t size)
{
    kp_buffer *text = &kp_host_of(state)->text;
    text->size = 0;
    if (kp_decode_text(text, bytes, size))
        lua_pushlstring(state, kp_buffer_text(text), text->size);
    else
        lua_pushnil(state);
}

/* lua/host.lua describes the functions from here to open_host. */

static int host_report(lua_State *state)
{
    kp_diag *diag = kp_host_of(state)->diag;
    kp_place place = KP_AT(luaL_optstring(state, 2, NULL), luaL_optinteger(state, 3, 0));
    const char *cause = luaL_checkstring(state, 4), *cure = luaL_optstring(state, 5, NULL);
    kp_charge(&kp_host_of(state)->limiter,
              lua_rawlen(state, 2) + strlen(cause) + lua_rawlen(state, 5));
    kp_add_message(diag, lua_toboolean(state, 1), place, "%s", cause);
    if (cure)
        kp_set_cure(diag, "%s", cure);
    return 0;
}

static int host_nearest(lua_State *state)
{
    kp_spelling near = {.word = luaL_checkstring(state, 1)};
    luaL_checktype(state, 2, LUA_TTABLE);
    for (lua_Integer i = 1; lua_rawgeti(state, 2, i) == LUA_TSTRING; i++) {
        kp_consider(&near, lua_tostring(state, -1));
        lua_pop(state, 1);
    }
    lua_pushstring(state, near.best);
    return 1;
}

static int host_decode(lua_State *state)
{
    size_t size;
    const char *bytes = luaL_checklstring(state, 1, &size);
    kp_push_decoded(state, bytes, size);
    return 1;
}

static int host_compose(lua_State *state)
{
    const char *given = luaL_checkstring(state, 1);
    kp_buffer *text = &kp_host_of(state)->text;
    text->size = 0;
    if (!kp_append_nfc(text, given))
        return 0;
    lua_pushlstring(state, kp_buffer_text(text), text->size);
    return 1;
}

static int host_check_glob(lua_State *state)
{
    const char *pattern = luaL_checkstring(state, 1);
    kp_diag *scratch = &kp_host_of(state)->scratch;
    kp_diag_free(scratch);
    const kp_glob *glob = kp_compile_glob(&scratch->arena, pattern, KP_NOWHERE, scratch);
    lua_pushstring(state, glob && glob->is_literal ? glob->prefix : NULL);
    lua_pushstring(state, glob ? NULL : scratch->messages.items[0].cause);
    lua_pushstring(state, glob ? NULL : scratch->messages.items[0].cure);
    return 3;
}

static int host_parse_size(lua_State *state)
{
    uint64_t bytes = 0;
    const char *problem = kp_parse_size(luaL_checkstring(state, 1), &bytes);
    if (problem)
        lua_pushnil(state);
    else
        lua_pushinteger(state, (lua_Integer)bytes);
    lua_pushstring(state, problem);
    return 2;
}

static int host_exists(lua_State *state)
{
    lua_pushboolean(state, kp_look(luaL_checkstring(state, 1), NULL) != KP_ABSENT);
    return 1;
}

static int host_read_source(lua_State *state)
{
    kp_lua *lua = kp_host_of(state);
    kp_project *project = lua->project;
    const char *path = kp_arena_string(&project->arena, luaL_checkstring(state, 1));
    lua->bytes.size = 0;
    if (!kp_read_file(path, NULL, &lua->bytes, lua->diag))
        return 0;
    kp_allow_for_file(&lua->limiter, lua->bytes.size);
    KP_PUSH(&project->lua_files, path);
    kp_digest_add_string(&project->digest, path);
    kp_digest_add(&project->digest, kp_buffer_text(&lua->bytes), lua->bytes.size);
    lua_pushlstring(state, kp_buffer_text(&lua->bytes), lua->bytes.size);
    return 1;
}

static int host_add_to_digest(lua_State *state)
{
    kp_digest_add_string(&kp_host_of(state)->project->digest, luaL_checkstring(state, 1));
    return 0;
}

static int host_set_limits(lua_State *state)
{
    kp_set_limits(&kp_host_of(state)->limiter, luaL_optnumber(state, 1, 0),
                  (uint64_t)luaL_optinteger(state, 2, 0));
    return 0;
}

/* Sets `types` and `importable_types` in the table on top of the stack. */
static void add_types(lua_State *state)
{
    lua_newtable(state);
    lua_newtable(state);
    lua_Integer importable = 0;
    for (const kp_asset_type *const *type = kp_asset_types; *type; type++) {
        lua_pushinteger(state, (*type)->number);
        lua_setfield(state, -3, (*type)->name);
        if ((*type)->is_importable) {
            lua_pushstring(state, (*type)->name);
            lua_rawseti(state, -2, ++importable);
        }
    }
    lua_setfield(state, -3, "importable_types");
    lua_setfield(state, -2, "types");
}

static int open_host(lua_State *state)
{
    static const luaL_Reg functions[] = {
        {"report", host_report},
        {"nearest", host_nearest},
        {"decode", host_decode},
        {"compose", host_compose},
        {"check_glob", host_check_glob},
        {"parse_size", host_parse_size},
        {"exists", host_exists},
        {"read_source", host_read_source},
        {"add_to_digest", host_add_to_digest},
        {"set_limits", host_set_limits},
        {0},
    };
    luaL_newlib(state, functions);
    luaL_setfuncs(state, kp_host_asset_functions, 0);
    luaL_setfuncs(state, kp_host_parsing_functions, 0);
    add_types(state);
    return 1;
}

static int open_embedded(lua_State *state)
{
    const char *module = luaL_gsub(state, luaL_checkstring(state, 1), ".", "/");
    const char *chunk = lua_pushfstring(state, "=lua/%s.lua", module);
    const kp_embedded *file = kp_find_embedded(chunk + 1);
    if (!file)
        return luaL_error(state, "%s is not built in", chunk + 1);
    if (luaL_loadbufferx(state, file->data, file->size, chunk, "t") != LUA_OK)
        return lua_error(state);
    lua_call(state, 0, 1);
    return 1;
}

/* `require` for the files of lua/. Projects get another. */
static int require_embedded(lua_State *state)
{
    luaL_requiref(state, luaL_checkstring(state, 1), open_embedded, false);
    return 1;
}

static void open_libraries(kp_lua *lua, void *unused)
{
    (void)unused;
    static const luaL_Reg libraries[] = {
        {LUA_GNAME, luaopen_base},       {LUA_STRLIBNAME, luaopen_string},
        {LUA_TABLIBNAME, luaopen_table}, {LUA_MATHLIBNAME, luaopen_math},
        {LUA_UTF8LIBNAME, luaopen_utf8}, {LUA_COLIBNAME, luaopen_coroutine},
        {LUA_DBLIBNAME, luaopen_debug},
    };
    for (size_t i = 0; i < KP_COUNT(libraries); i++)
        luaL_requiref(lua->state, libraries[i].name, libraries[i].func, true);
    luaL_requiref(lua->state, "host", open_host, false);
    lua_register(lua->state, "require", require_embedded);
}

void kp_push_entry(kp_lua *lua, const char *name)
{
    luaL_requiref(lua->state, "main", open_embedded, false);
    lua_getfield(lua->state, -1, name);
    lua_remove(lua->state, -2);
}

typedef struct job {
    void (*work)(kp_lua *, void *);
    void *context;
} job;

static int run_job(lua_State *state)
{
    enum { STACK_ROOM = 64 };
    const job *given = lua_touserdata(state, 1);
    luaL_checkstack(state, STACK_ROOM, NULL);
    given->work(kp_host_of(state), given->context);
    return 0;
}

bool kp_with_lua(kp_lua *lua, kp_script script, void (*work)(kp_lua *, void *), void *context,
                 kp_diag *diag)
{
    size_t errors = diag->errors;
    lua->diag = diag;
    kp_begin_script(&lua->limiter, script);
    lua_pushcfunction(lua->state, run_job);
    lua_pushlightuserdata(lua->state, &(job){work, context});
    if (lua_pcall(lua->state, 1, 0, 0) != LUA_OK) {
        bool is_text = lua_type(lua->state, -1) == LUA_TSTRING;
        kp_fail(diag, KP_IN(KP_PROJECT_FILE), "Lua failed: %s",
                is_text ? lua_tostring(lua->state, -1) : "no reason given");
    }
    lua_settop(lua->state, 0);
    kp_end_script(&lua->limiter);
    lua->diag = NULL;
    return diag->errors == errors;
}

kp_lua *kp_open_lua(kp_project *project, kp_diag *diag)
{
    kp_lua *lua = kp_alloc(1, sizeof *lua);
    lua->project = project;
    if (!kp_open_limiter(&lua->limiter, diag)) {
        free(lua);
        return NULL;
    }
    lua->state = lua_newstate(kp_limited_alloc, &lua->limiter);
    kp_end_script(&lua->limiter); /* does not return if there was no memory for the state */
    *(kp_lua **)lua_getextraspace(lua->state) = lua;
    if (kp_with_lua(lua, (kp_script){.what = "Lua"}, open_libraries, NULL, diag))
        return lua;
    kp_close_lua(lua);
    return NULL;
}

void kp_close_lua(kp_lua *lua)
{
    if (!lua)
        return;
    lua_close(lua->state);
    kp_close_limiter(&lua->limiter);
    kp_forget_documents(lua);
    kp_buffer_free(&lua->bytes);
    kp_buffer_free(&lua->text);
    free(lua);
}
