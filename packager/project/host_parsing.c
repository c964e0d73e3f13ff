/* The functions of the module "host" that parse: JSON, XML and regular expressions. */
#include "packager/formats/json.h"
#include "packager/project/host.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

/* nil, the cause and the line. */
static int push_problem(lua_State *state, const kp_diag *diag)
{
    const kp_message *message = &diag->messages.items[0];
    lua_pushnil(state);
    lua_pushstring(state, message->cause);
    lua_pushinteger(state, message->place.line);
    return 3;
}

static void push_number(lua_State *state, double number)
{
    lua_Integer whole;
    if (lua_numbertointeger(number, &whole) && (double)whole == number)
        lua_pushinteger(state, whole);
    else
        lua_pushnumber(state, number);
}

/* jansson refuses nesting deeper than 2,048, which bounds the recursion. */
static void push_json(lua_State *state, json_t *value) /* NOLINT(misc-no-recursion) */
{
    luaL_checkstack(state, 3, NULL);
    const char *key;
    size_t index;
    json_t *inner;
    if (json_is_object(value)) {
        lua_newtable(state);
        json_object_foreach (value, key, inner) {
            if (json_is_null(inner))
                continue;
            push_json(state, inner);
            lua_setfield(state, -2, key);
        }
    } else if (json_is_array(value)) {
        lua_createtable(state, (int)json_array_size(value), 0);
        json_array_foreach (value, index, inner) {
            push_json(state, inner);
            lua_rawseti(state, -2, (lua_Integer)index + 1);
        }
    } else if (json_is_string(value)) {
        lua_pushlstring(state, json_string_value(value), json_string_length(value));
    } else if (json_is_number(value)) {
        push_number(state, json_number_value(value));
    } else {
        lua_pushboolean(state, json_is_true(value));
    }
}

static int host_parse_json(lua_State *state)
{
    size_t size;
    const char *bytes = luaL_checklstring(state, 1, &size);
    kp_lua *lua = kp_host_of(state);
    kp_forget_documents(lua);
    lua->json = kp_parse_json_with_nuls(NULL, bytes, size, &lua->scratch);
    if (!lua->json)
        return push_problem(state, &lua->scratch);
    push_json(state, lua->json);
    kp_forget_documents(lua);
    return 1;
}

static void push_element(lua_State *state, const kp_element *element)
{
    lua_createtable(state, 0, 5);
    lua_pushstring(state, element->name);
    lua_setfield(state, -2, "tag");
    lua_pushstring(state, element->text);
    lua_setfield(state, -2, "text");
    lua_pushinteger(state, element->line);
    lua_setfield(state, -2, "line");
    lua_newtable(state);
    for (const char *const *pair = element->attributes; *pair; pair += 2) {
        lua_pushstring(state, pair[1]);
        lua_setfield(state, -2, pair[0]);
    }
    lua_setfield(state, -2, "attributes");
}

static int host_parse_xml(lua_State *state)
{
    enum { BYTES = 1, METATABLE, ELEMENTS, ELEMENT, PARENT };
    size_t size;
    const char *bytes = luaL_checklstring(state, BYTES, &size);
    kp_lua *lua = kp_host_of(state);
    kp_forget_documents(lua);
    if (!kp_parse_xml(NULL, bytes, size, &lua->xml, &lua->scratch))
        return push_problem(state, &lua->scratch);
    lua_settop(state, METATABLE);
    kp_thaw_metatable(state, METATABLE);
    lua_newtable(state);
    for (size_t i = 0; i < lua->xml.elements.count; i++) {
        const kp_element *element = lua->xml.elements.items[i];
        push_element(state, element);
        if (element->parent) {
            lua_rawgeti(state, ELEMENTS, (lua_Integer)element->parent->index + 1);
            lua_pushvalue(state, ELEMENT);
            lua_rawseti(state, PARENT, (lua_Integer)lua_rawlen(state, PARENT) + 1);
            lua_setfield(state, ELEMENT, "parent");
        }
        lua_pushvalue(state, METATABLE);
        lua_setmetatable(state, ELEMENT);
        lua_rawseti(state, ELEMENTS, (lua_Integer)i + 1);
    }
    kp_forget_documents(lua);
    lua_rawgeti(state, ELEMENTS, 1);
    return 1;
}

static void *allocate(size_t size, void *limiter)
{
    return kp_resize_block(limiter, NULL, size);
}

static void release(void *block, void *limiter)
{
    kp_resize_block(limiter, block, 0);
}

/* Sets a byte of `matches` for each string of the list at `names`. Returns 0 or PCRE2's error. */
static int match_all(lua_State *state, const char *regex, pcre2_compile_context *context, int names,
                     char *matches, size_t count)
{
    int problem;
    PCRE2_SIZE offset;
    pcre2_code *code = pcre2_compile((PCRE2_SPTR)regex, PCRE2_ZERO_TERMINATED, PCRE2_UTF, &problem,
                                     &offset, context);
    if (!code)
        return problem;
    pcre2_match_data *data = pcre2_match_data_create_from_pattern(code, NULL);
    problem = data ? 0 : PCRE2_ERROR_NOMEMORY;
    for (size_t i = 0; !problem && i < count; i++) {
        bool is_text = lua_rawgeti(state, names, (lua_Integer)i + 1) == LUA_TSTRING;
        int result = pcre2_match(code, (PCRE2_SPTR)(is_text ? lua_tostring(state, -1) : ""),
                                 PCRE2_ZERO_TERMINATED, 0, 0, data, NULL);
        lua_pop(state, 1);
        matches[i] = (char)(result > 0);
        problem = result > 0 || result == PCRE2_ERROR_NOMATCH ? 0 : result;
    }
    pcre2_match_data_free(data);
    pcre2_code_free(code);
    return problem;
}

/* A match may run away. PCRE2 takes its memory from the limiter, so that it can be interrupted. */
static int host_filter_by_regex(lua_State *state)
{
    const char *regex = luaL_checkstring(state, 1);
    luaL_checktype(state, 2, LUA_TTABLE);
    size_t count = lua_rawlen(state, 2);
    char *matches = lua_newuserdatauv(state, count, 0);
    kp_limiter *limiter = &kp_host_of(state)->limiter;
    kp_set_interruptible(limiter->watchdog, true);
    pcre2_general_context *memory = pcre2_general_context_create(allocate, release, limiter);
    pcre2_compile_context *context = memory ? pcre2_compile_context_create(memory) : NULL;
    int problem =
        context ? match_all(state, regex, context, 2, matches, count) : PCRE2_ERROR_NOMEMORY;
    pcre2_compile_context_free(context);
    pcre2_general_context_free(memory);
    if (problem) {
        PCRE2_UCHAR cause[256];
        pcre2_get_error_message(problem, cause, sizeof cause);
        lua_pushnil(state);
        lua_pushstring(state, (const char *)cause);
        return 2;
    }
    lua_newtable(state);
    for (size_t i = 0, kept = 0; i < count; i++) {
        if (matches[i]) {
            lua_rawgeti(state, 2, (lua_Integer)i + 1);
            lua_rawseti(state, -2, (lua_Integer)++kept);
        }
    }
    return 1;
}

void kp_forget_documents(kp_lua *lua)
{
    json_decref(lua->json);
    lua->json = NULL;
    kp_free_xml(&lua->xml);
    lua->xml = (kp_xml){0};
    kp_diag_free(&lua->scratch);
}

const luaL_Reg kp_host_parsing_functions[] = {
    {"parse_json", host_parse_json},
    {"parse_xml", host_parse_xml},
    {"filter_by_regex", host_filter_by_regex},
    {0},
};
