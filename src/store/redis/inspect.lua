#!lua flags=no-writes
-- Reads a sale's figures in one step. A key of the wrong type, or a stock that is no plain integer, reads as no stock.
-- KEYS sale, stock, holders, order_ids, outbox   ARGV fields of the sale's hash...
-- Returns {now in ms, stock, holders, order ids, outbox entries, those fields...}
local sale, stock_key, holders, order_ids, outbox = unpack(KEYS)

local stock = redis.pcall('GET', stock_key)
local plain = type(stock) == 'string' and #stock <= 11 and (stock == '0' or stock:find('^-?[1-9]%d*$'))
local function count(command, key)
    local size = redis.pcall(command, key)
    if type(size) == 'number' then return size end
    plain = false
    return 0
end

local time, fields = redis.call('TIME'), redis.pcall('HMGET', sale, unpack(ARGV))
local figures = {time[1] * 1000 + math.floor(time[2] / 1000), false, count('SCARD', holders), count('HLEN', order_ids),
                 count('XLEN', outbox)}
figures[2] = plain and stock or false
for at = 1, #ARGV do figures[5 + at] = fields[at] or false end
return figures
