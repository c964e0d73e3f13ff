/* The functions of the module "host" that read the project's Lua files. The first interpreter
 * reads the disk. The others ask for the same files in the same order, and get the same bytes. */
#include "base/files.h"
#include "base/path.h"
#include "base/text.h"
#include "packager/project/host.h"

/* The path in the first argument, joined to the root. It lasts until the next call. */
static const char *located(lua_State *state)
{
    kp_lua *lua = kp_host_of(state);
    kp_forget_documents(lua);
    return kp_path_join(&lua->scratch.arena, lua->root, luaL_checkstring(state, 1));
}

static int host_locate(lua_State *state)
{
    lua_pushstring(state, located(state));
    return 1;
}

static bool is_next_source(const kp_lua *lua, const char *path)
{
    return lua->sources_read < lua->sources->count &&
           kp_equal(lua->sources->items[lua->sources_read].path, path);
}

/* Windows would also find "Levels.lua" as "levels.lua", and the project would then fail elsewhere.
 */
static bool exists_as_spelt(const char *path, const char *from_root)
{
    kp_arena arena = {0};
    bool exists = kp_look(path, NULL) != KP_ABSENT;
    for (const char *rest = from_root; exists && rest; rest = strchr(rest + 1, '/')) {
        exists = kp_equal(kp_path_as_listed(&arena, path), path);
        path = kp_path_folder(&arena, path);
    }
    kp_arena_free(&arena);
    return exists;
}

static int host_exists(lua_State *state)
{
    const kp_lua *lua = kp_host_of(state);
    const char *path = located(state);
    /* After loading, the answer only chooses between two errors. */
    bool exists = lua->filling || lua->is_loaded ? exists_as_spelt(path, lua_tostring(state, 1))
                                                 : is_next_source(lua, path);
    if (lua->filling && !exists)
        KP_PUSH(&lua->filling->lua_sought, kp_arena_string(&lua->filling->arena, path));
    lua_pushboolean(state, exists);
    return 1;
}

/* The digest has the path from the root, so that it is the same wherever the project lies. */
static bool record_source(kp_lua *lua, const char *path, const char *from_root)
{
    kp_project *project = lua->filling;
    lua->bytes.size = 0;
    if (!kp_read_file(path, NULL, &lua->bytes, &lua->messages))
        return false;
    kp_lua_source source = {
        kp_arena_string(&project->arena, path),
        kp_arena_slice(&project->arena, kp_buffer_text(&lua->bytes), lua->bytes.size),
        lua->bytes.size};
    KP_PUSH(lua->sources, source);
    KP_PUSH(&project->lua_files, source.path);
    kp_digest_add_string(&project->digest, from_root);
    kp_digest_add(&project->digest, source.bytes, source.size);
    return true;
}

static int host_read_source(lua_State *state)
{
    kp_lua *lua = kp_host_of(state);
    const char *path = located(state);
    if (lua->filling && !record_source(lua, path, lua_tostring(state, 1)))
        return 0;
    if (!is_next_source(lua, path))
        return luaL_error(state, "%s was not required when the project first ran", path);
    const kp_lua_source *source = &lua->sources->items[lua->sources_read++];
    kp_allow_for_file(&lua->limiter, source->size);
    lua_pushlstring(state, source->bytes, source->size);
    return 1;
}

static int host_add_to_digest(lua_State *state)
{
    kp_project *project = kp_host_of(state)->filling;
    if (project)
        kp_digest_add_string(&project->digest, luaL_checkstring(state, 1));
    return 0;
}

const luaL_Reg kp_host_source_functions[] = {
    {"locate", host_locate},
    {"exists", host_exists},
    {"read_source", host_read_source},
    {"add_to_digest", host_add_to_digest},
    {0},
};
