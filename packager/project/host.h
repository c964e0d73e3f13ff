/* The Lua state that runs lua/, and the C functions that it finds in the module "host".
 *
 * A Lua error jumps out of any C function that uses the state. So those functions own nothing:
 * what they allocate belongs to an arena or to the kp_lua. */
#pragma once

#include "base/buffer.h"
#include "packager/formats/xml.h"
#include "packager/project/limiter.h"
#include "packager/project/project.h"

#include <jansson.h>
#include <lauxlib.h>
#include <lua.h>

typedef struct kp_lua {
    lua_State *state;
    kp_project *project;
    kp_limiter limiter;
    kp_diag *diag;                /* of the call in progress */
    const kp_script_files *files; /* of the scanner that is running */
    kp_buffer bytes, text;
    json_t *json; /* these two while they are being copied into Lua */
    kp_xml xml;
    kp_diag scratch;
} kp_lua;

/* NULL, with an error, if it cannot start. */
kp_lua *kp_open_lua(kp_project *project, kp_diag *diag);
void kp_close_lua(kp_lua *lua);

/* Runs `work` in protected mode, within the limits. Returns whether it finished without adding an
 * error to `diag`. */
bool kp_with_lua(kp_lua *lua, kp_script script, void (*work)(kp_lua *, void *), void *context,
                 kp_diag *diag);

/* The rest may be called only from such work. */

/* Pushes a function of lua/main.lua. */
void kp_push_entry(kp_lua *lua, const char *name);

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

/* The parts of the module that have files of their own. */
extern const luaL_Reg kp_host_asset_functions[], kp_host_parsing_functions[];
