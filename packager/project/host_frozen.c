/* The C half of lua/sandbox/state.lua, which explains frozen tables. Lua's functions that bypass
 * metamethods are replaced here by ones that know of them. */
#include "packager/project/host.h"

/* The upvalues of each replacement. The two tables are host.contents and host.stands_for. */
enum { ORIGINAL = 1, CONTENTS, STANDS_FOR };

/* Their addresses are the keys of host.contents and host.stands_for in the registry. */
static const char registry_keys[2];

/* Lua's own function shares our stack frame, so that its messages name it as they always do. */
static int call_original(lua_State *state)
{
    return lua_tocfunction(state, lua_upvalueindex(ORIGINAL))(state);
}

/* If the first argument is frozen, pushes its contents. */
static bool push_contents(lua_State *state)
{
    if (!kp_host_of(state)->is_frozen || lua_isnone(state, 1))
        return false;
    lua_pushvalue(state, 1);
    if (lua_rawget(state, lua_upvalueindex(CONTENTS)) != LUA_TNIL)
        return true;
    lua_pop(state, 1);
    return false;
}

static int read_raw(lua_State *state)
{
    if (lua_istable(state, 1) && push_contents(state))
        lua_replace(state, 1);
    return call_original(state);
}

/* A table with holes has several lengths, and its copy might give another. */
static int raw_length(lua_State *state)
{
    if (!lua_istable(state, 1) || !push_contents(state))
        return call_original(state);
    lua_getmetatable(state, 1);
    lua_getfield(state, -1, "length");
    return 1;
}

static int write_raw(lua_State *state)
{
    if (lua_gettop(state) < 3 || !lua_istable(state, 1) || !push_contents(state))
        return call_original(state);
    lua_pushvalue(state, 2);
    if (lua_rawget(state, -2) == LUA_TNIL || !kp_is_same_value(state, 3, -1))
        kp_refuse_state(state);
    lua_settop(state, 1);
    return 1;
}

static int get_metatable(lua_State *state)
{
    call_original(state);
    lua_pushvalue(state, -1);
    if (lua_rawget(state, lua_upvalueindex(STANDS_FOR)) == LUA_TNIL)
        lua_pop(state, 1);
    else if (!lua_toboolean(state, -1))
        lua_pushnil(state);
    return 1;
}

void kp_thaw_metatable(lua_State *state, int index)
{
    int top = lua_gettop(state);
    lua_rawgetp(state, LUA_REGISTRYINDEX, &registry_keys[0]);
    lua_pushvalue(state, index);
    if (lua_rawget(state, -2) == LUA_TTABLE) {
        lua_rawgetp(state, LUA_REGISTRYINDEX, &registry_keys[1]);
        lua_pushvalue(state, -2);
        lua_pushvalue(state, index);
        lua_rawset(state, -3);
        lua_copy(state, -2, index);
    }
    lua_settop(state, top);
}

static int set_metatable(lua_State *state)
{
    if (lua_istable(state, 2))
        kp_thaw_metatable(state, 2);
    call_original(state);
    if (push_contents(state))
        kp_refuse_state(state);
    return 1;
}

static int change_coroutine(lua_State *state)
{
    if (lua_isthread(state, 1) && push_contents(state))
        kp_refuse_state(state);
    return call_original(state);
}

/* The module "host" is on top of the stack. */
static void replace(lua_State *state, const char *library, const char *name, lua_CFunction by)
{
    int host = lua_gettop(state);
    lua_getglobal(state, library);
    lua_getfield(state, -1, name);
    lua_getfield(state, host, "contents");
    lua_getfield(state, host, "stands_for");
    lua_pushcclosure(state, by, STANDS_FOR);
    lua_setfield(state, -2, name);
    lua_pop(state, 1);
}

void kp_open_frozen_tables(lua_State *state)
{
    static const char *const fields[] = {"contents", "stands_for"};
    for (size_t i = 0; i < KP_COUNT(fields); i++) {
        lua_newtable(state);
        lua_pushvalue(state, -1);
        lua_rawsetp(state, LUA_REGISTRYINDEX, &registry_keys[i]);
        lua_setfield(state, -2, fields[i]);
    }
    replace(state, "_G", "next", read_raw);
    replace(state, "_G", "rawget", read_raw);
    replace(state, "_G", "rawlen", raw_length);
    replace(state, "_G", "rawset", write_raw);
    replace(state, "_G", "getmetatable", get_metatable);
    replace(state, "_G", "setmetatable", set_metatable);
    replace(state, "coroutine", "resume", change_coroutine);
    replace(state, "coroutine", "close", change_coroutine);
}
