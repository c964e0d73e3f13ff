#include "packager/project/host.h"

#include "base/embedded.h"
#include "base/encoding.h"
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
    kp_diag *diag = &kp_host_of(state)->messages;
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

/* Calls its upvalue, which is safe from interruption until it returns or raises an error. */
static int call_uninterrupted(lua_State *state)
{
    kp_watchdog *watchdog = kp_host_of(state)->limiter.watchdog;
    bool was_interruptible = kp_set_interruptible(watchdog, false);
    lua_pushvalue(state, lua_upvalueindex(1));
    lua_insert(state, 1);
    int status = lua_pcall(state, lua_gettop(state) - 1, LUA_MULTRET, 0);
    kp_set_interruptible(watchdog, was_interruptible);
    return status == LUA_OK ? lua_gettop(state) : lua_error(state);
}

static void add_functions(lua_State *state, const luaL_Reg *functions)
{
    for (; functions->name; functions++) {
        lua_pushcfunction(state, functions->func);
        lua_pushcclosure(state, call_uninterrupted, 1);
        lua_setfield(state, -2, functions->name);
    }
}

static int open_host(lua_State *state)
{
    static const luaL_Reg functions[] = {
        {"report", host_report},         {"nearest", host_nearest},
        {"decode", host_decode},         {"compose", host_compose},
        {"check_glob", host_check_glob}, {"parse_size", host_parse_size},
        {"set_limits", host_set_limits}, {0},
    };
    lua_newtable(state);
    add_functions(state, functions);
    add_functions(state, kp_host_asset_functions);
    add_functions(state, kp_host_parsing_functions);
    add_functions(state, kp_host_source_functions);
    add_functions(state, kp_host_upvalue_functions);
    kp_open_frozen_tables(state);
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

static void open_libraries(kp_lua *lua)
{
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

void kp_call_entry(kp_lua *lua, int arguments)
{
    kp_set_interruptible(lua->limiter.watchdog, true);
    lua_call(lua->state, arguments, 1);
    kp_set_interruptible(lua->limiter.watchdog, false);
}

typedef struct job {
    kp_lua *lua;
    const kp_script *script;
    kp_lua_work *work;
    void *context;
    bool is_first;
} job;

static int run_protected(lua_State *state)
{
    enum { STACK_ROOM = 64 };
    const job *given = lua_touserdata(state, 1);
    luaL_checkstack(state, STACK_ROOM, NULL);
    if (given->is_first)
        open_libraries(given->lua);
    given->work(given->lua, given->context);
    return 0;
}

static void run_job(void *context)
{
    job *given = context;
    kp_lua *lua = given->lua;
    if (given->is_first) {
        lua->state = lua_newstate(kp_limited_alloc, &lua->limiter);
        if (!lua->state)
            return; /* the limiter reports its refusal */
        *(kp_lua **)lua_getextraspace(lua->state) = lua;
    }
    lua_pushcfunction(lua->state, run_protected);
    lua_pushlightuserdata(lua->state, given);
    int status = lua_pcall(lua->state, 1, 0, 0);
    kp_set_interruptible(lua->limiter.watchdog, false);
    if (status != LUA_OK) {
        bool is_text = lua_type(lua->state, -1) == LUA_TSTRING;
        kp_fail(&lua->messages, given->script->place, "Lua failed: %s",
                is_text ? lua_tostring(lua->state, -1) : "no reason given");
        kp_check_upvalues(lua);
    }
    lua_settop(lua->state, 0);
}

kp_script_outcome kp_with_lua(kp_lua *lua, const kp_script *script, kp_lua_work *work,
                              void *context, kp_diag *diag)
{
    size_t errors = diag->errors;
    job given = {lua, script, work, context, .is_first = !lua->state};
    if (!kp_run_limited(&lua->limiter, script, run_job, &given, diag))
        return diag->errors > errors ? KP_SCRIPT_STOPPED : KP_SCRIPT_KEEPS_STATE;
    bool has_failed = lua->messages.errors > 0;
    kp_diag_merge(diag, &lua->messages);
    return has_failed ? KP_SCRIPT_FAILED : KP_SCRIPT_DONE;
}

kp_lua *kp_open_lua(const char *root, kp_lua_sources *sources, kp_lua_limits limits)
{
    kp_lua *lua = kp_alloc(1, sizeof *lua);
    lua->root = root;
    lua->sources = sources;
    kp_open_limiter(&lua->limiter, limits);
    return lua;
}

/* Scripts cannot have finalizers, so freeing the state's memory is all that lua_close would do. */
void kp_close_lua(kp_lua *lua)
{
    if (!lua)
        return;
    kp_close_limiter(&lua->limiter);
    kp_diag_free(&lua->messages);
    kp_forget_documents(lua);
    kp_buffer_free(&lua->bytes);
    kp_buffer_free(&lua->text);
    free(lua);
}
