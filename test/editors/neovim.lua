-- Run by neovim.test.ts, after the lines of docs/editors.md. It prints what Neovim got from the server, as JSON.
local function wait_for(what, is_done)
  assert(vim.wait(30000, is_done, 10), 'Neovim got no ' .. what)
end
local function messages()
  return vim.tbl_map(function(each) return each.message end, vim.diagnostic.get(0))
end
local result = {}

vim.cmd.edit('graph.yaml')
wait_for('diagnostics', function() return #messages() > 0 end)
local slip = vim.diagnostic.get(0)[1]
result.message = slip.message
result.underlined = vim.api.nvim_buf_get_text(0, slip.lnum, slip.col, slip.end_lnum, slip.end_col, {})[1]

vim.api.nvim_win_set_cursor(0, { slip.lnum + 1, slip.col })
vim.lsp.buf.code_action({ apply = true })
wait_for('quick fix', function() return #messages() == 0 end)

vim.fn.search('status\\.\\zsid')
local params = vim.lsp.util.make_position_params(0, 'utf-16')
local _, answer = next(vim.lsp.buf_request_sync(0, 'textDocument/completion', params, 30000))
result.completions = vim.tbl_map(function(item) return item.label end, answer.result)

vim.api.nvim_win_set_cursor(0, { slip.lnum + 1, slip.col })
vim.lsp.buf.rename('network')
wait_for('rename', function() return vim.fn.search('network', 'nw') > 0 end)
vim.cmd('silent write')

io.stdout:write(vim.json.encode(result))
