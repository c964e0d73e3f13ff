/* A numbered worker refuses every call that keeps state, and runs all others as plain Lua does. */
#include "tests/project/calls.h"

typedef struct example {
    const char *before, *body;
} example;

/* More upvalues than are compared after every call. */
#define MANY_CLOSURES "many = {} for i = 1, 99 do many[i] = function() return i end end "

static const example stateful[] = {
    {"local n = 0", "n = n + 1"},
    {"local n = 1", "n = 1.0"},
    {"local n = 0.0", "n = -n"},
    {"local n", "n = {}"},
    {"local n = 0", "(function() n = 1 end)()"},
    {"local n = 0", "n = 1 print 'x' error 'late'"},
    {"local n = 0 local function bump() n = 1 end", "return bump()"},
    {"local n = 0 local function bump() n = 1 end", "coroutine.wrap(bump)()"},
    {"local n = 0 local t = setmetatable({}, { __index = function() n = 1 end })", "return t.x"},
    {"n = 0", "n = 1"},
    {"", "rawset(_G, 'n', 1)"},
    {"n = 0", "load 'n = 1' ()"},
    {"", "_ENV = { tostring = tostring }"},
    {"local t = { 1 }", "t[1] = 2"},
    {"local t = { 1 }", "t[1] = nil"},
    {"local t = { { {} } }", "pcall(function() t[1][1].x = 1 end)"},
    {"local t = {}", "rawset(t, 1, 1)"},
    {"local t = {}", "table.insert(t, 1)"},
    {"local t = { 1 }", "table.remove(t)"},
    {"local t = { 2, 1 }", "table.sort(t)"},
    {"local t = {}", "table.move({ 1 }, 1, 1, 1, t)"},
    {"local t = {}", "setmetatable(t, {})"},
    {"local t = setmetatable({}, {})", "getmetatable(t).x = 1"},
    {"local meta = {}", "getmetatable(setmetatable({}, meta)).x = 1"},
    {"local t = {}", "setmetatable({}, { __newindex = t }).x = 1"},
    {"local t = setmetatable({}, { __newindex = {} })", "t.x = 1"},
    {"local t = setmetatable({}, { __index = { {} }, __metatable = 1 })", "t[1].x = 1"},
    {"local t = { {} }", "select(2, next(t)).x = 1"},
    {"", "math.pi = 3"},
    {"", "string.x = 1"},
    {"", "getmetatable('').x = 1"},
    {"require 'module'", "require('module').x = 1"},
    {"local root = parse_xml '<a/>'", "root.attributes.x = 1"},
    {"local step = parse_xml '<a/>':each()", "step()"},
    {"local step = pairs { 1 }", "step()"},
    {"local step = ('ab'):gmatch '.'", "step()"},
    {"local step = coroutine.wrap(function() end)", "step()"},
    {"local co = coroutine.create(function() end)", "coroutine.resume(co)"},
    {"local co = coroutine.create(function() end)", "coroutine.close(co)"},
};

static const example pure[] = {
    {"local n = 0", "n = n + 1 n = n - 1 return n"},
    {"local nan = 0 / 0", "return nan ~= nan"},
    {"local t = { 1, 2 }", "table.sort(t) t[1] = 1 return table.concat(t, ',')"},
    {"local t = { 1, 2, nil, 4, x = 5 }", "return #t .. rawlen(t) .. rawget(t, 'x') .. t[4]"},
    {"local t = {} for i = 1, 8 do t[i] = i end t[3], t[5] = nil", "return #t .. rawlen(t)"},
    {"local t = { 3, b = 1, a = 2 }", "local s = '' for k, v in pairs(t) do s = s .. k .. v end "
                                      "for k, v in next, t do s = s .. k .. v end "
                                      "for k, v in ipairs(t) do s = s .. k .. v end return s"},
    {"local t = { 1, 2 }", "return select('#', table.unpack(t)) .. tostring(getmetatable(t))"},
    {"local t = { a = 'b' }", "return ('a'):gsub('.', t)"},
    {"local t = { 'x', 'y' }", "asset:needs(t)"},
    {"local t = { k = { 'x' } }", "asset:needs 'a' asset:needs_all(t)"},
    {"local C = {} C.__index = C function C:get() return self.n end",
     "local o = setmetatable({ n = 1 }, C) o.n = 2 return o:get() .. tostring(getmetatable(o) == "
     "C)"},
    {"local A = { a = 1 } A.__index = A local B = setmetatable({}, A) B.__index = B",
     "return setmetatable({}, B).a .. tostring(getmetatable(B) == A) .. tostring(rawget(B, 'a'))"},
    {"local t t = setmetatable({}, { __index = function(self) return self == t end })",
     "return t.x"},
    {"local t = setmetatable({}, { __len = function() return 7 end, __call = function() return 8 "
     "end, __add = function() return 9 end, __tostring = function() return 't' end })",
     "return #t .. rawlen(t) .. t() .. t + 1 .. tostring(t)"},
    {"local t = setmetatable({}, { __pairs = function() return ipairs { 5 } end })",
     "for _, v in pairs(t) do return v end"},
    {"local t = setmetatable({}, { __newindex = function() error 'fixed' end })", "t.x = 1"},
    {"local t = setmetatable({}, { __metatable = 'own' })",
     "return getmetatable(t) .. select(2, pcall(setmetatable, t, {}))"},
    {"function string.twice(s) return s .. s end",
     "return text:twice() .. '1' + 1 .. tostring(getmetatable('').__index == string)"},
    {"local root = parse_xml '<a><b/></a>'",
     "return root:each 'b' ().tag .. parse_xml '<c/>':each()().tag"},
    {"local co = coroutine.create(print)", "return coroutine.status(co)"},
    {"local step = ('ab'):gmatch '.'", "return text:gmatch '.' ()"},
    {"require 'module'", "return require('module').name"},
    {"", "fresh = 1"},
    {"", "return prnt"},
    {"", "return rawget(5)"},
    {"", "return setmetatable({}, 5)"},
    {"local t = {}", "return t.x.y"},
};

static kp_project *load_example(const example *given, const char *more)
{
    kp_arena arena = {0};
    save("module.lua", "return { name = 'm' }");
    kp_project *project = load_scanner(
        "", kp_arena_format(&arena, "%s %s", more, given->before),
        kp_arena_format(&arena, "if text == 'idle' then return text end; %s", given->body));
    kp_arena_free(&arena);
    return project;
}

static void expect_refusals(const char *more)
{
    for (const example *e = stateful; e < stateful + KP_COUNT(stateful); e++) {
        kp_project *project = load_example(e, more);
        expect_done(call(project, 0, "idle"), "idle");
        call_result result = call(project, 0, "go");
        if (result.outcome != KP_SCRIPT_KEEPS_STATE || result.references || result.messages)
            fail_msg("'%s' gives %d: %s", e->body, result.outcome, result.text);
        kp_free_project(project);
    }
}

static void refuses_each_kind_of_state(void **unused)
{
    expect_refusals("");
}

static void refuses_the_same_among_many_closures(void **unused)
{
    expect_refusals(MANY_CLOSURES);
}

static void runs_the_rest_as_an_unfrozen_interpreter_does(void **unused)
{
    for (const example *e = pure; e < pure + KP_COUNT(pure); e++) {
        kp_project *project = load_example(e, (e - pure) % 2 ? MANY_CLOSURES : "");
        call_result plain = call(project, KP_IN_ORDER, "go"), frozen = call(project, 0, "go");
        if (plain.outcome != frozen.outcome || !kp_equal(plain.text, frozen.text))
            fail_msg("'%s' gives %d '%s', not '%s'", e->body, frozen.outcome, frozen.text,
                     plain.text);
        kp_free_project(project);
    }
}

static void keeps_state_only_in_order(void **unused)
{
    kp_project *project =
        load_scanner("", "local n = 0", "if text == 'add' then n = n + 1 end return n");
    expect_done(call(project, KP_IN_ORDER, "add"), "1");
    assert_int_equal(call(project, 3, "add").outcome, KP_SCRIPT_KEEPS_STATE);
    expect_done(call(project, 3, "read"), "0");
    expect_done(call(project, KP_IN_ORDER, "add"), "2");
    kp_reset_script_state(project);
    expect_done(call(project, KP_IN_ORDER, "add"), "1");
    kp_free_project(project);
}

static void stock_scanners_keep_none(void **unused)
{
    kp_project *project = load_scanner("", "step = coroutine.wrap(print)", "step()");
    const char *map = "<map tiledversion='1'><tileset source='t.tsx'/></map>";
    kp_script_input input = {"a.tmx", "assets/a.tmx", map, strlen(map), .is_scanned = true};
    for (int i = 0; i < 2; i++)
        expect_done(call_with(project, (kp_script_runner){0}, KP_STOCK_SCANNERS, &input), "t.tsx");
    kp_free_project(project);
}

static void freezing_takes_none_of_the_memory_limit(void **unused)
{
    kp_project *project = load_scanner(
        "lua_memory = '4 MB'", "local t = {} for i = 1, 15000 do t[i] = { i } end", "return #t");
    expect_done(call(project, 0, "go"), "15000");
    kp_free_project(project);
}

RUN_TESTS(IN_FOLDER(refuses_each_kind_of_state), IN_FOLDER(refuses_the_same_among_many_closures),
          IN_FOLDER(runs_the_rest_as_an_unfrozen_interpreter_does),
          IN_FOLDER(keeps_state_only_in_order), IN_FOLDER(stock_scanners_keep_none),
          IN_FOLDER(freezing_takes_none_of_the_memory_limit))
