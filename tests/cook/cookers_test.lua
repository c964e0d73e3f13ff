-- What a cooker is given, and what becomes of its output.
local check = require "support.check"
local game = require "support.game"
local media = require "types.media"
local tools = require "cook.tools"

local ALL = 'sku "all" { code = false, keep = "a.src" }\n'
local NEW = "it is new to the cache"

local function levels(lua)
  return tools.project({
    ["a.src"] = "say one\ninclude b.inc\nuse c.src\n", ["b.inc"] = "include d.inc\n",
    ["d.inc"] = "use x.txt\n", ["c.src"] = "say two\n", ["far.src"] = "say far\n", ["x.txt"] = "x",
  }, tools.LUA .. (lua or ALL))
end

check.test("what the output names is cooked and ships; ingredients do not", function()
  local folder = levels()
  check.equal(tools.cooked(folder), { ["a.src"] = NEW, ["c.src"] = NEW, ["x.txt"] = NEW })
  check.equal(game.shipped(folder, "all"), { "a.src", "c.src", "x.txt" })
  check.equal(folder:ok("cat", tools.pack, "a.src"), "ONE\nuse x.txt\nuse c.src\n")
  folder:ok("verify", tools.pack)
end)

check.test("a cooker runs once for all SKUs, and again for a change that it names", function()
  local folder = levels(ALL .. 'sku "twin" { inherits = "all", compression = "zstd" }')
  folder:ok("pack", "all")
  check.equal(tools.cooked(folder, "twin"), { ["x.txt"] = "it is new to this compression" })
  folder:write { ["assets/d.inc"] = "say deep\n" }
  check.equal(tools.cooked(folder), { ["a.src"] = "its ingredient d.inc has changed" })
  folder:sh "touch -r tools/compile time && sed -i s/U/L/ tools/compile"
  folder:sh "touch -r time tools/compile"
  check.equal(tools.cooked(folder)["c.src"], "the program of the cooker compile has changed")
  check.equal(folder:ok("cat", tools.pack, "c.src"), "two\n")
  folder:sh "echo >> keapack.lua && touch assets/* tools/*"
  check.equal(tools.cooked(folder), {})
end)

check.test("a script that `run` names is in the key, or else the error names `tools`", function()
  local folder = tools.project({ a = "a" }, [[
    cooker "c" { run = { "sh", var "SCRIPT", "{in}", "{out}" } }
    import "a" { cook = "c" } sku "all" { code = false, keep = "a" }]])
  for _, word in ipairs { "one", "two" } do
    folder:write { ["tools/compile"] = ("echo %s > $2"):format(word) }
    folder:ok("pack", "all", "-D", "SCRIPT=" .. folder.path .. "/tools/compile")
    check.equal(folder:ok("cat", tools.pack, "a"), word .. "\n")
  end
  check.contains(folder:fails("pack", "all", "-D", "SCRIPT=tools/compile"),
    "add 'tools/compile' to its `tools`")
end)

check.test("what `version` prints, `tools`, `env` and `reads` are all in the key", function()
  local folder = tools.project({ a = "a", ["m/1"] = "1" }, [[
    cooker "c" { run = { "sh", "tools/compile", "{in}", "{out}" }, tools = "tools/compile",
      version = { "cat", var "V" }, env = { WORD = var "W" }, reads = "m/*" }
    import "a" { cook = "c" } sku "all" { code = false, keep = "a" }]],
    'echo $(cat $1 m/*) $WORD $LEAK $TZ > $2')
  local function pack(word)
    folder:sh(('LEAK=1 "$KEAPACK" pack all -D V=$PWD/version -D W=%s'):format(word))
    return folder:ok("cat", tools.pack, "a")
  end
  folder:write { version = "1" }
  check.equal(pack "x", "a1 x UTC\n")
  check.equal(pack "y", "a1 y UTC\n")
  folder:write { ["assets/m/2"] = "2" }
  check.equal(pack "y", "a12 y UTC\n")
  folder:sh "echo 'echo more >> $2' | sed '1i\\\\' >> tools/compile"
  check.equal(pack "y", "a12 y UTC\nmore\n")
  folder:write { version = "2" }
  check.contains(folder:sh '"$KEAPACK" pack all -D V=$PWD/version -D W=y --explain 2>&1',
    "cooked a: the program of the cooker c has changed")
end)

check.test("a project's tool sees only its `tools`, in a copy that is kept right", function()
  local folder = tools.project({ a = "a" }, [[
    cooker "c" { run = { "tools/compile", "{in}", "{out}" }, version = { "tools/compile" },
      tools = "tools/lib" }
    import "a" { cook = "c" } sku "all" { code = false, keep = "a" }]], [[#!/bin/sh
    here=${0%/*}
    [ -n "$1" ] || { echo 1; cat "$here/unlisted"; exit; }
    cat "$here/unlisted" "$here"/lib/*/* "$1" > "$2"
    ! grep -q fail "$1"]])
  local function built()
    folder:ok("build", "all")
    return folder:ok("cat", tools.pack, "a")
  end
  folder:write { ["tools/unlisted"] = "U", ["tools/lib/deep/1"] = "1" }
  check.equal(built(), "1a")
  folder:write { ["tools/unlisted"] = "V" }
  check.equal(tools.cooked(folder), {})
  folder:write { ["tools/lib/deep/2"] = "2" }
  check.equal(built(), "12a")
  check.equal(folder:sh "ls build/.cooking/tools | wc -l", "1\n")
  folder:sh 'echo spoilt > "$(find build/.cooking/tools -name 2)" && printf b > assets/a'
  check.equal(built(), "12b")
  folder:write { ["assets/a"] = "fail" }
  check.contains(folder:fails("pack", "all"), "it runs from a copy", "must be in `tools`")
end)

check.test("a missing or excluded ingredient fails; an omitted one may be built from", function()
  local folder = levels(ALL .. [[
    sku "excluded" { inherits = "all", exclude = "d.inc" }
    sku "omitted" { inherits = "all", omit = "d.inc" }]])
  check.contains(folder:fails("pack", "excluded"),
    "'a.src' is cooked from 'd.inc', which is barred")
  check.equal(game.shipped(folder, "omitted"), { "a.src", "c.src", "x.txt" })
  folder:write { ["assets/b.inc"] = "include e.inc" }
  check.contains(folder:fails("pack", "all"), "assets/b.inc:1",
    "needs 'e.inc', which does not exist")
end)

check.test("with `rename`, either name finds the asset, and bars it", function()
  local folder = tools.project({ ["a.src"] = "use b.src\nuse c.bin\n", ["b.src"] = "say b\n",
    ["c.src"] = "say c\n" }, tools.LUA:gsub('ext = ".bin"', "%0, rename = true") .. [[
    sku "all" { code = false, keep = "a.bin" }
    sku "old" { inherits = "all", exclude = "c.src" }
    sku "new" { inherits = "all", exclude = "b.b*" }]])
  check.equal(game.shipped(folder, "all", "--strict"), { "a.bin", "b.bin", "c.bin" })
  folder:ok("verify", tools.pack)
  check.contains(folder:fails("pack", "old"), "barred by exclude 'c.src'")
  check.contains(folder:fails("pack", "new"), "barred by exclude 'b.b*'")
  folder:ok("ids", "-o", "ids")
  check.contains(folder:read "ids/assets.h", "FILE_A_BIN")
  folder:write { ["assets/b.bin"] = "" }
  check.contains(folder:fails("pack", "all"), "'b.src' would be renamed 'b.bin', which is taken")
end)

check.test("cookers run in turn, a SKU may replace one, and `type` is the result's", function()
  local folder = tools.project({ ["a.txt"] = "abc", ["i.txt"] = "",
    ["i.tga"] = media.sheet(3, 2) }, [[
    local function filter(name, line)
      cooker(name) { run = { "sh", "-c", line, "-", "{in}", "{out}" } }
    end
    filter("up", "tr a-z A-Z < $1 > $2") filter("cut", "head -c 2 $1 > $2")
    filter("x", "tr b x < $1 > $2")
    cooker "image" { run = { "cp", "i.tga", "{out}" }, ext = ".tga", reads = "i.tga" }
    import "a.txt" { cook = { "first", "cut" } }
    import "i.txt" { cook = "image", type = "bitmap" }
    sku "none" { code = false, keep = "*.txt" }
    sku "up" { inherits = "none", cookers = { first = "up" } }
    sku "x" { inherits = "up", cookers = { first = "x", cut = false } }]])
  check.contains(folder:fails("pack", "none"), "SKU 'none' has no cooker for 'first'")
  for sku, expected in pairs { up = "AB", x = "axc" } do
    folder:ok("pack", sku)
    check.equal(folder:ok("cat", "build/" .. sku .. "/game.kea", "a.txt"), expected)
    check.equal(#folder:ok("cat", "build/" .. sku .. "/game.kea", "i.txt"), 3 * 2 * 4)
  end
end)

check.test("`same_references` ships what the source names", function()
  local folder = tools.project({ ["a.src"] = "include b.inc\n", ["b.inc"] = "" },
    tools.LUA:gsub('"tools/compile",', '"cp",'):gsub('ext = ".bin"', "%0, same_references = true")
    .. ALL)
  check.equal(game.shipped(folder, "all"), { "a.src", "b.inc" })
end)

check.test("names stay words, and a cooker cannot damage a source", function()
  local names = { "-o é.txt", "$(touch x);{out}.txt", "@a.txt", "d 1/'.txt" }
  local assets = {}
  for _, name in ipairs(names) do assets[name] = name end
  local folder = tools.project(assets, [[
    cooker "c" { run = { "tools/compile", "{in}", "{out}" } }
    import "**" { cook = "c" } sku "all" { code = false, keep = "**" }]],
    '#!/bin/sh\ncp "$1" "$2" && echo spoilt > "$1"')
  folder:ok("pack", "all")
  for _, name in ipairs(names) do
    check.equal({ folder:ok("cat", tools.pack, "--", name), folder:read("assets/" .. name) },
      { name, name })
  end
end)

check.test("a damaged output in the cache is cooked again", function()
  local folder = levels(ALL .. 'sku "twin" { inherits = "all", compression = "zstd" }')
  folder:ok("pack", "all")
  folder:sh "sed -i s/TWO/tWO/ build/.cache/*.keacache"
  folder:ok("pack", "twin")
  check.equal(folder:ok("cat", "build/twin/game.kea", "c.src"), "TWO\n")
end)

check.test("slips in a declaration are named, and a project may have its own `cooker`", function()
  for lua, expected in pairs {
    ['cooker "c" { run = "cp {in} {out}" }'] = "a list of words",
    ['cooker "c" { run = { "cp" }, ext = "x" }'] = "with its dot",
    ['cooker "c" { run = { "cp" }, rename = true }'] = "no 'ext'",
    ['cooker "cat" { run = { "cp" } } import "a" { cook = "cta" }'] = "did you mean 'cat'",
    ['import "a" { cook = "spirv" }'] = "keapack.cookers",
    ['cooker "c" { run = { "cp" } } sku "s" { cookers = { d = "c" } }'] = "there is no cooker 'd'",
    ['cooker "c" { run = { "cp" } } import "a" { cook = "c", type = "sswm" }'] =
      "cannot have a cooker",
  } do
    check.contains(game.new({ a = "" }, lua):fails "find", expected)
  end
  game.new({ a = "" }, 'cooker = nil assert(not cooker) function cooker() return 1 end'):ok "find"
end)
