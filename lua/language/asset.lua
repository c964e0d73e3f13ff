-- The `asset` that scanners and tag functions are given.
local check = require "language.check"
local documents = require "language.documents"
local host = require "host"
local report = require "report"
local selectors = require "language.selectors"
local state = require "sandbox.state"

---A file as packager/project hands it over.
---@class Input
---@field name string
---@field path string for messages
---@field bytes string
---@field text string? nil if the file is not text
---@field rules integer[] the imports that may give it options
---@field is_scanned boolean by the stock scanners
---@field is_cooked boolean the bytes are a cooker's output
---@field version string? of a file that was opened
---@field parsers integer? how many calls have parsed it
---@field last_parser table? stands for the last of them
---@field documents table<function, table>? frozen, by the function that parsed each

---@class Asset
---@field name string
---@field bytes string
local Asset = {}

local assets = {}

local MEMBERS = {
  "name", "bytes", "needs", "needs_all", "weak", "url", "find", "open", "neighbors", "json", "xml",
  "fail",
}
local LAST_LINE = 0xffffffff

local inputs ---@type table<Asset, Input> the asset being read, and those opened from it
local first ---@type Input
local found ---@type Reference[]? nil in a tag function
local this_call ---@type table

-- Files that earlier calls opened, by name. The collector takes those that fall out of use.
local opened = setmetatable({}, { __mode = "v" }) ---@type table<string, Input>

---@return Input
local function input_of(asset, method)
  return inputs[asset] or report.fatal(("%s must be called on the asset being read"):format(method),
    ("write asset:%s(...), with a colon"):format(method))
end

---@return Input
local function scanned_input(asset, method)
  local input = input_of(asset, method)
  if not found then
    report.fatal(("a tag function cannot call asset:%s"):format(method), "use a scanner")
  end
  return input
end

local function is_line(line)
  return line == nil or math.type(line) == "integer" and line >= 0 and line <= LAST_LINE
end

---@return Reference
local function add(asset, method, line, extra)
  local input = scanned_input(asset, method)
  if extra ~= nil or not is_line(line) then
    report.fatal(("asset:%s takes one name or list, then at most a line number"):format(method),
      "put several names in braces")
  end
  found[#found + 1] = { place = line and { line = line }, within = input ~= first and input.name }
  return found[#found]
end

local function is_clean(name)
  return type(name) == "string" and name ~= "" and not name:find "[\0\\\128-\255]"
end

local function clean_copy(list)
  if type(list) ~= "table" or getmetatable(list) then return nil end
  local names = {}
  for _ in next, list do
    if not is_clean(list[#names + 1]) then return nil end
    names[#names + 1] = list[#names + 1]
  end
  return names[1] and names
end

local check_names = check.list_of(check.path)

-- Finding the running line is slow, so names that need no cleaning go without.
local function candidates(value, method)
  local clean = is_clean(value) and { value } or clean_copy(value)
  if clean then return clean end
  local place, what = report.here(), "the name given to asset:" .. method
  local names = check_names(value, place, what)
  if #names > 0 then return names end
  if type(value) == "table" and next(value) == nil then
    report.error(place, what .. " is an empty list")
  end
  report.stop()
end

---@param names string|string[] the first that exists and that the SKU allows is meant
---@param line integer? in the asset
function Asset:needs(names, line, extra)
  add(self, "needs", line, extra).names = candidates(names, "needs")
end

---@param names string|string[]
---@param line integer?
function Asset:weak(names, line, extra)
  local reference = add(self, "weak", line, extra)
  reference.weak, reference.names = true, candidates(names, "weak")
end

---@param selection string|table
---@param line integer?
function Asset:needs_all(selection, line, extra)
  add(self, "needs_all", line, extra).selection =
    selectors.whole(selection, report.here(), "what asset:needs_all is given")
end

---Notes something that no pack can hold.
---@param address string
---@param line integer?
function Asset:url(address, line, extra)
  local reference = add(self, "url", line, extra)
  reference.url, reference.names = true, candidates(address, "url")
end

local function find(asset, method, names)
  local from = scanned_input(asset, method).name
  for _, written in ipairs(candidates(names, method)) do
    local name = host.find_asset(from, written)
    if name then return name end
  end
  return nil
end

---@param names string|string[]
---@return string? name of the asset that `needs` would take them for
function Asset:find(names)
  return find(self, "find", names)
end

---@return string[] leaves the file names of the assets in this one's folder
function Asset:neighbors()
  return host.list_neighbours(scanned_input(self, "neighbors").name)
end

---Fails the build, blaming the asset rather than the script.
---@param cause string
---@param line integer?
---@param cure string?
function Asset:fail(cause, line, cure)
  local path = input_of(self, "fail").path
  if type(cause) ~= "string" or not is_line(line) or cure ~= nil and type(cure) ~= "string" then
    report.fatal "asset:fail takes a cause, then a line number or nil, then at most a cure"
  end
  report.fatal_in({ file = path, line = line }, cause, cure)
end

-- Freezing costs about as much as parsing twice.
local PARSERS_BEFORE_SHARING = 3

---A call that parses a file twice must get two tables, so only the first may be the shared one.
local function may_share(input)
  if not input.version or input.last_parser == this_call then return false end
  input.last_parser, input.parsers = this_call, (input.parsers or 0) + 1
  return input.parsers > PARSERS_BEFORE_SHARING and host.begin_sharing()
end

local function parsed(asset, method, parse)
  local input = input_of(asset, method)
  local shared = may_share(input) and (input.documents or {})
  if shared and shared[parse] then return shared[parse] end
  local value, cause, line = parse(input.bytes)
  if value == nil then asset:fail(cause, line, "mend the file, or export it again") end
  if shared and type(value) == "table" then
    state.freeze_document(value)
    input.documents, shared[parse] = shared, value
  end
  return value
end

---@return any value
function Asset:json()
  return parsed(self, "json", documents.parse_json)
end

---@return Element root
function Asset:xml()
  return parsed(self, "xml", documents.parse_xml)
end

local META = {
  __index = Asset,
  __newindex = function(_, key)
    report.fatal(("asset.%s cannot be set"):format(key),
      "a scanner calls asset:needs(name), and a tag function returns its tags")
  end,
  __metatable = false,
}

---@param input Input
---@return Asset
local function admit(input)
  local asset = setmetatable({ name = input.name, bytes = input.bytes }, META)
  inputs[asset] = input
  return asset
end

---Whether bytes that cannot be decoded start as Unicode text does.
local function starts_as_text(bytes)
  local start = bytes:sub(1, 16)
  if start:find "^\239\187\191" then return true end
  local has_mark = start:find "^\255\254" or start:find "^\254\255"
  if has_mark and host.decode(start:sub(1, 4)) then return true end
  local letters = start:gsub("^\255\254\0\0", ""):gsub("^\0\0\254\255", "")
  local is_marked_utf32 = #letters < #start and letters:find "[%g%s]"
  return is_marked_utf32 or start:find("^\0?" .. ("[%g%s]\0"):rep(7))
end

---What a script is given to read. It would miss names in the bytes of undecoded text.
---@param input Input
---@return string
function assets.text(input)
  if not input.text and starts_as_text(input.bytes) then
    report.fatal_in({ file = input.path },
      "the file is not whole UTF-8, UTF-16 or Windows-1252 text", "save it again as UTF-8")
  end
  return input.text or input.bytes
end

---@param name string as `find` gave it
---@param is_candidate boolean? its references count only for a SKU that takes it
---@return string text, Asset opened
function assets.open(name, is_candidate)
  local version, input = host.announce_asset(name, is_candidate), opened[name]
  if not (version and input and input.version == version) then
    input = host.open_asset(name) or report.stop()
    opened[name], input.version = input, version
  end
  return assets.text(input), admit(input)
end

---Reads another asset. References made through the result are sought from its folder, and join the
---footer of the asset being scanned.
---@param names string|string[]
---@return string? text, Asset? opened
function Asset:open(names)
  local name = find(self, "open", names)
  if not name then return nil end
  return assets.open(name)
end

setmetatable(Asset, {
  __index = function(_, key)
    report.fatal(("an asset has no '%s'"):format(key), report.choices(key, MEMBERS))
  end,
})

---Starts on a file. Assets given out earlier stop working.
---@param input Input
---@param references Reference[]? to append to; nil for a tag function
---@return Asset
function assets.begin(input, references)
  inputs, first, found, this_call = {}, input, references, {}
  return admit(input)
end

---@param asset Asset
---@return Input
function assets.input(asset)
  return inputs[asset]
end

return assets
