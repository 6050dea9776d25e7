vim.filetype.add({ extension = { fsm = "fsm" } })
vim.lsp.config("fsm", { cmd = { "fsm", "lsp" }, filetypes = { "fsm" }, root_markers = { "Cargo.toml", ".git" } })
vim.lsp.enable("fsm")
