-- BMFont: text, XML, binary, and the JSON that converters write.
local common = require "scanners.common"

---@type Format
local bmfont = {
  name = "a bitmap font",
  shares = { ".fnt", ".xml", ".json" },
  favours = { ".fnt" },
  starts = { "BMF\1", "BMF\2", "BMF\3", "info face=" },
  roots = { font = { "lineHeight%s*=", "<page%s[^<>]*file%s*=" } },
  markers = common.has_keys("pages", "lineHeight", "xadvance"),
}

local AGAIN = "export the font again"

local function expect_pages(asset, count)
  if count == 0 then asset:fail("the font names no page, so it may be cut off", nil, AGAIN) end
  return true
end

function bmfont.xml(root, asset)
  local count = 0
  for page in root:each "page" do
    if not page.attributes.file then asset:fail("a page has no file", page.line, AGAIN) end
    common.needs(asset, page.attributes.file, page.line)
    count = count + 1
  end
  expect_pages(asset, count)
end

function bmfont.json(root, asset)
  if not (root.pages and root.chars and root.common) then return false end
  local pages = common.table_at(asset, root, "pages")
  for _, page in ipairs(pages) do
    common.needs(asset, type(page) == "table" and page.file or page)
  end
  return expect_pages(asset, #pages)
end

local PAGES_BLOCK = 3

local function scan_binary(bytes, asset)
  local version, at, count = bytes:byte(4), 5, 0
  while at <= #bytes do
    local kind, size = string.unpack("<BI4", bytes:sub(at, at + 4) .. "\255\255\255\255")
    if version < 3 then size = size - 4 end -- it counted itself then
    if size < 0 or at + 4 + size > #bytes then
      asset:fail(("the font's block at byte %d is cut off"):format(at - 1), nil, AGAIN)
    end
    for name in (kind == PAGES_BLOCK and bytes:sub(at + 5, at + 4 + size) or ""):gmatch "[^\0]+" do
      common.needs(asset, name)
      count = count + 1
    end
    at = at + 5 + size
  end
  return expect_pages(asset, count)
end

local function scan_text(text, asset)
  local line_of, count = common.line_counter(text), 0
  for at, fields in text:gmatch "\n[ \t]*()page[ \t]([^\n]*)" do
    local name = fields:match 'file%s*=%s*"([^"]+)"' or fields:match 'file%s*=%s*([^%s"]+)'
    if not name then asset:fail("a page has no file", line_of(at), AGAIN) end
    common.needs(asset, name, line_of(at))
    count = count + 1
  end
  local promised = tonumber(text:match "[ \t]pages=(%d+)") or 0
  if count < promised then
    asset:fail(("the font has %d pages but names %d"):format(promised, count), nil, AGAIN)
  end
  return expect_pages(asset, count)
end

function bmfont.text(text, asset)
  if asset.bytes:find "^BMF[\1-\3]" then return scan_binary(asset.bytes, asset) end
  local is_font = text:find "^%s*info[ \t]+%a+=" or text:find "^%s*common[ \t]+lineHeight="
    or common.extension(asset.name) == ".fnt" and text:find "\n[ \t]*page[ \t]+id="
  return is_font and scan_text(text, asset)
end

return bmfont
