/* The functions of the module "host" through which a scanner sees assets. */
#include "packager/project/host.h"

#include <string.h>

void kp_push_input(lua_State *state, const kp_script_input *input)
{
    const char *bytes = input->size ? input->bytes : "";
    kp_allow_for_file(&kp_host_of(state)->limiter, input->size);
    lua_createtable(state, 0, 7);
    lua_pushstring(state, input->name);
    lua_setfield(state, -2, "name");
    lua_pushstring(state, input->path ? input->path : input->name);
    lua_setfield(state, -2, "path");
    lua_pushlstring(state, bytes, input->size);
    lua_setfield(state, -2, "bytes");
    kp_push_decoded(state, bytes, input->size);
    lua_setfield(state, -2, "text");
    lua_pushboolean(state, input->is_scanned);
    lua_setfield(state, -2, "is_scanned");
    lua_pushboolean(state, input->is_cooked);
    lua_setfield(state, -2, "is_cooked");
    lua_newtable(state);
    for (size_t i = 0; i < input->rules.count; i++) {
        lua_pushinteger(state, (lua_Integer)input->rules.items[i] + 1);
        lua_rawseti(state, -2, (lua_Integer)i + 1);
    }
    lua_setfield(state, -2, "rules");
}

static int host_find_asset(lua_State *state)
{
    const kp_script_files *files = kp_host_of(state)->files;
    const char *from = luaL_checkstring(state, 1), *written = luaL_checkstring(state, 2);
    kp_charge(&kp_host_of(state)->limiter, strlen(from) + strlen(written)); /* the cache notes it */
    lua_pushstring(state, files->find(files->context, from, written));
    return 1;
}

static int host_open_asset(lua_State *state)
{
    kp_lua *lua = kp_host_of(state);
    kp_script_input input;
    if (!lua->files->open(lua->files->context, luaL_checkstring(state, 1), &input, &lua->messages))
        return 0;
    kp_push_input(state, &input);
    return 1;
}

static int host_announce_asset(lua_State *state)
{
    const kp_script_files *files = kp_host_of(state)->files;
    const char *name = luaL_checkstring(state, 1);
    kp_digest version = files->announce
                            ? files->announce(files->context, name, lua_toboolean(state, 2))
                            : (kp_digest){0};
    if (!version.low && !version.high)
        return 0;
    lua_pushlstring(state, (const char *)&version, sizeof version);
    return 1;
}

static int host_is_self_contained(lua_State *state)
{
    const kp_script_files *files = kp_host_of(state)->files;
    const char *name = luaL_checkstring(state, 1), *folders = luaL_checkstring(state, 2);
    lua_pushboolean(state, files->is_self_contained &&
                               files->is_self_contained(files->context, name, folders));
    return 1;
}

static int host_has_includer_beside(lua_State *state)
{
    const kp_script_files *files = kp_host_of(state)->files;
    const char *header = luaL_checkstring(state, 1), *sought = luaL_checkstring(state, 2);
    lua_pushboolean(state, files->has_includer_beside &&
                               files->has_includer_beside(files->context, header, sought));
    return 1;
}

static int host_begin_sharing(lua_State *state)
{
    kp_lua *lua = kp_host_of(state);
    lua->has_shared = lua->is_frozen && !lua->must_not_share;
    lua_pushboolean(state, lua->has_shared);
    return 1;
}

static int host_list_neighbours(lua_State *state)
{
    const kp_script_files *files = kp_host_of(state)->files;
    kp_strings leaves = files->neighbours(files->context, luaL_checkstring(state, 1));
    lua_newtable(state);
    for (size_t i = 0; i < leaves.count; i++) {
        lua_pushstring(state, leaves.items[i]);
        lua_rawseti(state, -2, (lua_Integer)i + 1);
    }
    return 1;
}

const luaL_Reg kp_host_asset_functions[] = {
    {"find_asset", host_find_asset},
    {"open_asset", host_open_asset},
    {"list_neighbours", host_list_neighbours},
    {"announce_asset", host_announce_asset},
    {"is_self_contained", host_is_self_contained},
    {"has_includer_beside", host_has_includer_beside},
    {"begin_sharing", host_begin_sharing},
    {0},
};
