-- Drives `fsm lsp` through Neovim's own client, set up as the manual says. Its argument is an empty folder.
dofile(vim.fs.dirname(arg[0]) .. "/fsm.lua")

local folder = arg[1] .. "/my 游戏"
vim.fn.mkdir(folder .. "/.git", "p")
vim.fn.writefile({ "/// Someone has struck.", "event hit(damage: i32);" }, folder .. "/shared parts.fsm")
vim.fn.writefile({
  'use "shared parts.fsm";\r',
  "machine 守卫 {\r",
  "    /* 😀 */ state 巡逻 { on hit -> Chace; }\r",
  "    state Chase { after 1s -> 巡逻; }\r",
  "}\r",
  'test "a hit starts a chase" { send hit(1); expect in(巡逻); }\r',
}, folder .. "/guard.fsm")

local function until_true(what, condition)
  assert(vim.wait(20000, condition, 10), "never came: " .. what)
end

local function text(buffer)
  return table.concat(vim.api.nvim_buf_get_lines(buffer, 0, -1, true), "\n")
end

local function go_to(word)
  vim.fn.cursor(1, 1)
  assert(vim.fn.search(word) > 0, word)
end

local function marked(code)
  for _, it in ipairs(vim.diagnostic.get(0)) do
    if it.code == code then
      return vim.api.nvim_buf_get_text(0, it.lnum, it.col, it.end_lnum, it.end_col, {})[1]
    end
  end
end

local function try(encoding)
  vim.lsp.config("fsm", { capabilities = { general = { positionEncodings = { encoding } } } })
  vim.cmd.edit(vim.fn.fnameescape(folder .. "/guard.fsm"))
  local guard = vim.api.nvim_get_current_buf()
  until_true("a diagnostic", function()
    return marked("unknown") == "Chace"
  end)
  local client = vim.lsp.get_clients({ bufnr = guard })[1]
  assert(client.offset_encoding == encoding, client.offset_encoding)
  local function ask(method)
    local params = vim.lsp.util.make_position_params(0, encoding)
    return assert(client:request_sync("textDocument/" .. method, params, 20000, guard)).result
  end

  go_to("Chace")
  vim.lsp.buf.code_action({
    apply = true,
    filter = function(action)
      return action.title == "Change it to Chase"
    end,
  })
  until_true("the fix", function()
    return #vim.diagnostic.get(guard) == 0 and text(guard):find("on hit -> Chase;", 1, true)
  end)

  go_to("hit")
  assert(ask("hover").contents.value:find("Someone has struck."))
  assert(ask("completion")[1].label == "hit(damage)")
  until_true("colours", function()
    local token = (vim.lsp.semantic_tokens.get_at_pos() or {})[1]
    return token and token.type == "event"
  end)

  vim.lsp.buf.rename("受伤")
  until_true("the rename", function()
    return text(guard):find("on 受伤 -> Chase", 1, true) and text(guard):find("send 受伤(1)", 1, true)
  end)
  go_to("受伤")
  vim.lsp.buf.definition()
  until_true("the definition, with the offer of #[was]", function()
    return vim.api.nvim_get_current_buf() ~= guard and marked("renamed") == "受伤"
  end)
  assert(vim.fn.expand("<cword>") == "受伤")
  vim.api.nvim_set_current_buf(guard)

  vim.lsp.buf.format({ timeout_ms = 20000 })
  assert(text(guard):find("    state Chase {\n        after 1s -> 巡逻;\n    }\n", 1, true), text(guard))
  assert(vim.bo.fileformat == "dos" and not text(guard):find("\r"))

  client:exec_cmd(ask("codeLens")[2].command)
  until_true("the test's failure", function()
    return marked("test") == "expect in(巡逻);"
  end)

  client:stop()
  until_true("the end", function()
    return #vim.lsp.get_clients() == 0
  end)
  vim.cmd("silent %bwipeout!")
  print(encoding .. " works")
end

try("utf-16")
try("utf-8")
