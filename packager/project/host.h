/* The Lua state that runs lua/, and the C functions that it finds in the module "host".
 *
 * A Lua error jumps out of any C function that uses the state. So those functions own nothing:
 * what they allocate belongs to an arena or to the kp_lua. The watchdog interrupts only Lua's own
 * code, never a function of "host". */
#pragma once

#include "base/buffer.h"
#include "packager/formats/xml.h"
#include "packager/project/limiter.h"
#include "packager/project/scripts.h"

#include <jansson.h>
#include <lauxlib.h>
#include <lua.h>

/* The project's Lua files as they were first read, in that order. */
typedef struct kp_lua_source {
    const char *path, *bytes;
    size_t size;
} kp_lua_source;
typedef KP_ARRAY(kp_lua_source) kp_lua_sources;

typedef struct kp_lua {
    lua_State *state; /* NULL until the first work */
    kp_limiter limiter;
    const char *root;
    kp_lua_sources *sources;
    size_t sources_read;
    kp_project *filling; /* set only while the project runs for the first time */
    bool is_loaded, is_frozen;
    bool has_shared, must_not_share; /* parsed documents, between calls */
    size_t watched_upvalues;
    kp_diag messages;             /* of the call in progress */
    const kp_script_files *files; /* of the scanner that is running */
    kp_buffer bytes, text;
    json_t *json; /* these two while they are being copied into Lua */
    kp_xml xml;
    kp_diag scratch;
} kp_lua;

/* `root` and `sources` must outlive it. */
kp_lua *kp_open_lua(const char *root, kp_lua_sources *sources, kp_lua_limits limits);
void kp_close_lua(kp_lua *lua);

/* Runs `work` in protected mode, within the limits. After KP_SCRIPT_STOPPED or
 * KP_SCRIPT_KEEPS_STATE, `lua` can only be closed. */
typedef void kp_lua_work(kp_lua *lua, void *context);
kp_script_outcome kp_with_lua(kp_lua *lua, const kp_script *script, kp_lua_work *work,
                              void *context, kp_diag *diag);

/* The rest may be called only from such work. */

/* Pushes a function of lua/main.lua. */
void kp_push_entry(kp_lua *lua, const char *name);

/* Calls that function, and leaves one result. */
void kp_call_entry(kp_lua *lua, int arguments);

/* Pushes the bytes as clean UTF-8, or nil if they are not text. */
void kp_push_decoded(lua_State *state, const char *bytes, size_t size);

/* Pushes an Input, as lua/language/asset.lua describes it. */
void kp_push_input(lua_State *state, const kp_script_input *input);

static inline kp_lua *kp_host_of(lua_State *state)
{
    return *(kp_lua **)lua_getextraspace(state);
}

/* Frees `json`, `xml` and `scratch`. */
void kp_forget_documents(kp_lua *lua);

/* Adds what frozen tables need to the module on top of the stack, and to Lua's library. */
void kp_open_frozen_tables(lua_State *state);

/* If the table at the positive `index` is frozen, replaces it by one that works as a metatable. */
void kp_thaw_metatable(lua_State *state, int index);

/* Whether no script could tell the two apart, as it can 1 and 1.0. */
bool kp_is_same_value(lua_State *state, int first, int second);

/* Ends the work with KP_SCRIPT_KEEPS_STATE. Does not return. */
int kp_refuse_state(lua_State *state);

/* The first follows freezing. The second follows each call, and refuses a change. */
void kp_watch_calls(kp_lua *lua);
void kp_check_upvalues(kp_lua *lua);

/* The parts of the module that have files of their own. */
extern const luaL_Reg kp_host_asset_functions[], kp_host_parsing_functions[],
    kp_host_source_functions[], kp_host_upvalue_functions[];
