-- Uses every member of `asset`.
local formats = {}

function formats.list(text, asset)
  if text ~= "first\n" or asset.bytes ~= "first\r\n" then
    asset:fail(asset.name .. " was changed", 1, "put it back")
  end
  local json_text, json = asset:open "index.json"
  local xml_text, xml = asset:open "index.xml"
  asset:needs({ "absent.txt", json:json().first }, 1)
  asset:needs(parse_json(json_text).second)
  for item in xml:xml():each "item" do asset:needs(item.attributes.src, item.line) end
  local root = parse_xml(xml_text)
  assert(root.tag == "items" and root[1].parent == root)
  asset:weak(root[1].text)
  asset:needs_all { suit = "cups" }
  asset:needs "lost.txt"
  asset:url "https://example.com/news"
  assert(asset:find "/menu.txt" == "menu.txt" and not asset:find "absent.txt")
  assert(table.concat(asset:neighbors(), " "):find "index.xml")
end

return formats
