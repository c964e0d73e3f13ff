---@meta host
-- For editors only: the functions are in packager/project/host*.c.

---@class Host
---@field report fun(is_error: boolean, file: string?, line: integer?, cause: string, cure: string?)
---@field nearest fun(word: string, candidates: string[]): string? the likeliest intended spelling
---@field decode fun(bytes: string): string? clean UTF-8, or nil if they are not text
---@field compose fun(text: string): string? NFC, or nil if it is not UTF-8
---@field check_glob fun(glob: string): (only_match: string?, problem: string?, cure: string?)
---@field parse_size fun(text: string): (bytes: integer?, problem: string?)
---@field locate fun(path: string): string joins it to the project's root
---@field exists fun(path: string): boolean
---@field read_source fun(path: string): string? adds it to the digest; reports its own failure
---@field add_to_digest fun(text: string)
---@field set_limits fun(seconds: number?, bytes: integer?) unless the environment has set them
---@field parse_json fun(bytes: string): (value: any, cause: string?, line: integer?)
---@field parse_xml fun(bytes: string, metatable: table): (Element?, cause: string?, line: integer?)
---@field filter_by_regex fun(regex: string, names: string[]): (string[]?, cause: string?)
---@field find_asset fun(from: string, written: string): string?
---@field open_asset fun(name: string): Input? reports its own failure
---@field announce_asset fun(name: string, is_candidate: boolean?): string? its version
---@field is_self_contained fun(header: string, folders: string): boolean see scan/headers.h
---@field has_includer_beside fun(header: string, sought: string): boolean the same
---@field begin_sharing fun(): boolean whether this call may be given a frozen document
---@field list_neighbours fun(name: string): string[]
---@field watch_upvalues fun(value: function) a call that changes one is refused from now on
---@field refuse_state fun() ends the call, as one that keeps state
---@field contents table<table|thread, table|true> of each frozen table; true for a coroutine
---@field stands_for table<table, table|false> the metatable that scripts see in place of each
---@field types table<string, integer> each KEA_TYPE_ by name
---@field importable_types string[] the names that `import` may give
local host = {}

return host
