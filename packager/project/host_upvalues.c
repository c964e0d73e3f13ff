/* Finds the upvalues that a call has changed. Lua cannot guard them, so they are compared with
 * saved values after each call.
 *
 * An upvalue changes only if a function that has it runs, or has made the closure that changes it.
 * So where there are many, a hook notes the functions that run, and only theirs are compared. */
#include "packager/project/host.h"

#include <math.h>

/* Comparing this many costs about as much as the hook does in a short call. */
enum { MOST_WITHOUT_HOOK = 64 };

/* Their addresses are keys in the registry, of tables from a function to its saved upvalues. */
static const char all_functions, called_functions;

bool kp_is_same_value(lua_State *state, int first, int second)
{
    if (lua_type(state, first) != LUA_TNUMBER || lua_type(state, second) != LUA_TNUMBER)
        return lua_rawequal(state, first, second);
    if (lua_isinteger(state, first) || lua_isinteger(state, second))
        return lua_isinteger(state, first) && lua_isinteger(state, second) &&
               lua_rawequal(state, first, second);
    double a = lua_tonumber(state, first), b = lua_tonumber(state, second);
    return !signbit(a) == !signbit(b) && (a == b || (isnan(a) && isnan(b)));
}

int kp_refuse_state(lua_State *state)
{
    kp_abandon_work(kp_host_of(state)->limiter.watchdog);
}

/* The only userdata that a script can reach is the position of a gmatch, which is in its bytes. */
static bool push_upvalue(lua_State *state, int function, int number)
{
    if (!lua_getupvalue(state, function, number))
        return false;
    if (lua_type(state, -1) == LUA_TUSERDATA) {
        lua_pushlstring(state, lua_touserdata(state, -1), lua_rawlen(state, -1));
        lua_remove(state, -2);
    }
    return true;
}

static void push_table(lua_State *state, const char *key)
{
    if (lua_rawgetp(state, LUA_REGISTRYINDEX, key) == LUA_TTABLE)
        return;
    lua_pop(state, 1);
    lua_newtable(state);
    lua_pushvalue(state, -1);
    lua_rawsetp(state, LUA_REGISTRYINDEX, key);
}

static int host_watch_upvalues(lua_State *state)
{
    push_table(state, &all_functions);
    lua_pushvalue(state, 1);
    lua_newtable(state);
    for (int number = 1; push_upvalue(state, 1, number); number++) {
        lua_rawseti(state, -2, number);
        kp_host_of(state)->watched_upvalues++;
    }
    lua_rawset(state, -3);
    return 0;
}

static void note_call(lua_State *state, lua_Debug *call)
{
    lua_rawgetp(state, LUA_REGISTRYINDEX, &all_functions);
    lua_getinfo(state, "f", call);
    if (lua_rawget(state, -2) != LUA_TNIL) {
        push_table(state, &called_functions);
        lua_getinfo(state, "f", call);
        lua_pushvalue(state, -3);
        lua_rawset(state, -3);
        lua_pop(state, 1);
    }
    lua_pop(state, 2);
}

void kp_watch_calls(kp_lua *lua)
{
    if (lua->watched_upvalues > MOST_WITHOUT_HOOK)
        lua_sethook(lua->state, note_call, LUA_MASKCALL, 0);
}

void kp_check_upvalues(kp_lua *lua)
{
    if (!lua->watched_upvalues)
        return;
    lua_State *state = lua->state;
    push_table(state, lua_gethook(state) == note_call ? &called_functions : &all_functions);
    int functions = lua_gettop(state), function = functions + 1, saved = functions + 2;
    for (lua_pushnil(state); lua_next(state, functions); lua_pop(state, 1)) {
        for (int number = 1; push_upvalue(state, function, number); number++) {
            lua_rawgeti(state, saved, number);
            if (!kp_is_same_value(state, -1, -2))
                kp_refuse_state(state);
            lua_pop(state, 2);
        }
    }
    lua_pop(state, 1);
    lua_pushnil(state);
    lua_rawsetp(state, LUA_REGISTRYINDEX, &called_functions);
}

const luaL_Reg kp_host_upvalue_functions[] = {
    {"watch_upvalues", host_watch_upvalues},
    {"refuse_state", kp_refuse_state},
    {0},
};
