-- Headless Chromium, through a WebDriver server of the test's own on a loopback port.
local check = require "support.check"
local json = require "dkjson"
local shell = require "support.shell"

local Browser = {}
Browser.__index = Browser

Browser.keys = { enter = "\u{E007}", escape = "\u{E00C}", down = "\u{E015}", last = "\u{E010}" }

local function object(fields)
  return setmetatable(fields or {}, { __jsontype = "object" })
end

function Browser:request(method, path, body)
  local command = { "curl", "-sS", "--noproxy", "*", "--max-time", "60", "-X", method,
                    self.url .. path }
  if body then
    command[#command + 1] = "--data-binary"
    command[#command + 1] = json.encode(object(body))
  end
  local value = json.decode(shell.must(command)).value
  if type(value) == "table" and value.error then error(path .. ": " .. value.message, 2) end
  return value
end

-- Hold it in a <close> variable.
function Browser.start()
  if shell.run("command -v chromedriver").status ~= 0 then
    check.skip "chromium-driver is not installed"
  end
  local driver = assert(io.popen "echo $$; exec chromedriver --port=0 2>/dev/null")
  local self = setmetatable({ driver = driver, process = driver:read "l" }, Browser)
  for line in driver:lines() do
    self.url = line:match "started successfully on port (%d+)"
    if self.url then break end
  end
  self.url = "http://127.0.0.1:" .. assert(self.url, "chromedriver did not start")
  -- Chromium has no sandbox for root, as which containers run. No name resolves.
  -- The pipe spares the driver from looking up "localhost", which a bare system cannot.
  local arguments = { "--headless", "--no-sandbox", "--disable-gpu", "--disable-dev-shm-usage",
                      "--window-size=1280,900", "--host-resolver-rules=MAP * ~NOTFOUND",
                      "--remote-debugging-pipe" }
  local started, session = pcall(self.request, self, "POST", "/session", { capabilities = {
    alwaysMatch = { ["goog:chromeOptions"] = { args = arguments },
                    timeouts = { implicit = 20000 } },
  } })
  if not started then
    self:__close()
    error(session)
  end
  self.url = self.url .. "/session/" .. session.sessionId
  return self
end

function Browser:__close()
  pcall(self.request, self, "DELETE", "")
  shell.run { "kill", self.process }
  self.driver:close()
end

function Browser:open(path)
  self:request("POST", "/url", { url = "file://" .. path })
  self:find "main .card"
end

-- "back" or "refresh".
function Browser:navigate(how)
  self:request("POST", "/" .. how, {})
  self:find "main .card"
end

function Browser:find(selector, using)
  self:evaluate "null" -- or it may find what is about to be redrawn
  local found = self:request("POST", "/element",
    { using = using or "css selector", value = selector })
  return "/element/" .. select(2, next(found))
end

function Browser:click(selector, using)
  self:request("POST", self:find(selector, using) .. "/click", {})
end

function Browser:follow(text)
  self:click(text, "link text")
end

-- Presses each key in turn, wherever the focus is.
function Browser:press(text)
  local actions = {}
  for key in text:gmatch(utf8.charpattern) do
    actions[#actions + 1] = { type = "keyDown", value = key }
    actions[#actions + 1] = { type = "keyUp", value = key }
  end
  self:request("POST", "/actions",
    { actions = { { type = "key", id = "keys", actions = actions } } })
end

-- The value of a JavaScript expression, once the page has drawn what is pending.
function Browser:evaluate(expression, ...)
  local script = [[const done = arguments[arguments.length - 1];
    const soon = (next) => requestAnimationFrame(() => setTimeout(next));
    soon(() => soon(() => done(%s)));]]
  return self:request("POST", "/execute/async",
    { script = script:format(expression), args = { ... } })
end

function Browser:texts(selector)
  return self:evaluate("[...document.querySelectorAll(arguments[0])].map((e) => e.textContent)",
    selector)
end

-- Errors in the console, of which a breach of the Content-Security-Policy is one.
function Browser:errors()
  return self:request("POST", "/se/log", { type = "browser" })
end

return Browser
