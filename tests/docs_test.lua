-- Runs the examples of README.md and docs/*.md. Each page starts in an empty folder.
--
--   <!-- in: examples/lantern -->   goes on in a fresh copy of that folder ("empty" for none)
--   ```lua file=keapack.lua         writes the block to that file (any language)
--   ```lua                          must at least parse
--   ```console                      runs each "$ " line, with keapack on the PATH. The lines below
--                                   it must be its output, where "..." stands for any text. It must
--                                   fail if they show "error:", and succeed otherwise.
-- Other blocks (sh, text, c) are not run.
local check = require "support.check"
local Folder = require "support.folder"
local shell = require "support.shell"

local environment = { PATH = shell.keapack:match "^(.*)/" .. ":" .. os.getenv "PATH" }

local function run_console(folder, block)
  local marked = block:gsub("\n%$ ", "\n\0"):gsub("^%$ ", "\0")
  for command, shown in marked:gmatch "%z(.-)\n([^%z]*)" do
    -- Each line gets a new shell here, but a reader types them all into one.
    assert(not command:gsub("%b()", ""):find "%f[%w]cd ", "put cd in parentheses: " .. command)
    local result = shell.run("exec 2>&1; " .. command, { dir = folder.path, env = environment })
    local pattern = shown:gsub("%p", "%%%0"):gsub("%%%.%%%.%%%.\n", ".-"):gsub("%%%.%%%.%%%.", ".-")
    if not result.out:find("^" .. pattern .. "$") then check.equal(result.out, shown, command) end
    check.equal(result.status ~= 0, shown:find "error:" ~= nil, "whether it fails: " .. command)
  end
end

local function run_page(text)
  local folder, info, block = Folder.new(), nil, nil
  for line in text:gmatch "(.-)\n" do
    if info and line == "```" then
      local file = info:match "file=(%S+)"
      if file then
        folder:write { [file] = block }
      elseif info == "console" then
        run_console(folder, block)
      elseif info == "lua" then
        assert(load(block, block))
      end
      info = nil
    elseif info then
      block = block .. line .. "\n"
    elseif line:find "^```" then
      info, block = line:sub(4), ""
    elseif line:find "^<!%-%- in: " then
      local place = line:match "in: (%S+)"
      folder = place == "empty" and Folder.new() or Folder.copy(place)
    end
  end
end

-- A heading's anchor is its text in lower case, without punctuation and with dashes for spaces.
local function has_heading(path, anchor)
  for heading in ("\n" .. shell.read(path)):gsub("```.-```", ""):gmatch "\n#+ ([^\n]*)" do
    if heading:lower():gsub("[^%w _-]", ""):gsub(" ", "-") == anchor then return true end
  end
  return false
end

for _, page in ipairs(shell.lines(shell.must("ls README.md docs/*.md", { dir = shell.root }))) do
  check.test(page, function()
    local text = shell.read(shell.root .. "/" .. page)
    for target, anchor in text:gsub("```.-```", ""):gmatch "%]%(([^#:)]*)#?([^:)]*)%)" do
      local file = target == "" and page or page:gsub("[^/]*$", "") .. target
      local path = shell.root .. "/" .. file
      assert(shell.exists(path), "a link leads nowhere: " .. target)
      assert(anchor == "" or has_heading(path, anchor), file .. " has no heading #" .. anchor)
    end
    run_page(text)
  end)
end
