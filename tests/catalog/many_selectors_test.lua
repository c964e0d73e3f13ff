-- Long lists of selectors go through indexes. They must pick what trying each one picks.
local check = require "support.check"
local game = require "support.game"

math.randomseed(18)
local WORDS = { "a", "Ab", "abc", "caf\u{e9}", "b1", "long_folder_name", "x.y" }
local function word() return WORDS[math.random(#WORDS)] end

local files, names = {}, {}
for n = 1, 300 do
  local name = ("%s%s%d.%s"):format((word():lower() .. "/"):rep(n % 2)
    .. (word():lower() .. "/"):rep(n % 3), word(), n, word())
  files[name], names[n] = "", name
end

local SHAPES = { "**/%s/**", "**/%s*", "**%s", "%s/**", "**/%s/*.%s", "**/*%s*1*", "**2.%s",
  "*/%s/%s*", "**/%s3*" }
local function glob() return SHAPES[math.random(#SHAPES)]:format(word():upper(), word()) end

local function matches(pattern, name)
  local lua = pattern:lower():gsub("%.", "%%."):gsub("%*%*", "\1"):gsub("%*", "[^/]*")
    :gsub("\1", ".*")
  return ("/" .. name):lower():find((lua:find "^%.%*" and "^/?" or "^/") .. lua .. "$") ~= nil
end

local globs, list, picked = {}, {}, {}
for n = 1, 120 do
  globs[n] = n % 10 == 0 and names[n] or glob()
  local takes_back = n % 3 == 0
  list[n] = ('optional "%s%s"'):format(takes_back and "!" or "", globs[n])
  for _, name in ipairs(names) do
    if matches(globs[n], name) then picked[name] = not takes_back end
  end
end
local LIST = "{" .. table.concat(list, ",\n") .. "}"

local function expect(lua, is_wanted)
  local folder, expected = game.new(files, lua), {}
  for _, name in ipairs(names) do
    if is_wanted(name) then expected[#expected + 1] = name end
  end
  assert(#expected > 10 and #expected < #names - 10)
  folder:ok("pack", "s")
  local shipped = game.shipped(folder, "s")
  table.sort(shipped)
  table.sort(expected)
  check.equal(shipped, expected)
end

check.test("a long `keep` and a long `omit`", function()
  expect('sku "s" { code = false, keep = ' .. LIST .. " }", function(name) return picked[name] end)
  expect('sku "s" { code = false, keep = "**", omit = ' .. LIST .. " }",
    function(name) return not picked[name] end)
end)

check.test("many rules by glob, then many by the tags that those gave", function()
  local lines, wanted = {}, {}
  for n, pattern in ipairs(globs) do
    lines[n] = ('import(optional "%s") { tags = { last = "%d" } }'):format(pattern, n)
    lines[#globs + n] = ('import(optional { last = "%d" }) { tags = { copy = "%d" } }'):format(n, n)
    lines[2 * #globs + n] = ('import(optional { copy = "%d" }) { tags = { odd = "%d" } }')
      :format(n, n % 2)
    for _, name in ipairs(names) do
      if matches(pattern, name) then wanted[name] = n % 2 == 1 end
    end
  end
  expect(table.concat(lines, "\n") .. [[
    local keep = {}
    for n = 1, 39, 2 do keep[#keep + 1] = optional { odd = tostring(n) } end
    sku "s" { code = false, keep = keep }]], function(name) return wanted[name] end)
end)

check.test("many scanners", function()
  local lines = {}
  for n, pattern in ipairs(globs) do
    lines[n] = ('scanner(optional "%s", function(_, asset) asset:weak "/by/%d" end)')
      :format(pattern, n)
  end
  local folder = game.new(files, table.concat(lines, "\n") .. '\nsku "s" { code = false }')
  for _, name in ipairs { names[10], names[33], names[47], names[200] } do
    local said = folder:ok("deps", name)
    for n, pattern in ipairs(globs) do
      check.equal(said:find("by/" .. n .. "%f[%D]") ~= nil, matches(pattern, name), pattern)
    end
  end
end)
