#!lua flags=no-writes
-- Reads a sale's figures in one step. A sale with an odd stock, or with a key lost or of the wrong type, has no stock.
-- KEYS all of the sale's   ARGV fields of the sale's hash...
-- Returns {now in ms, stock, holders, order ids, outbox entries, 1 if the line is due, those fields...}
-- include store/redis/sale_keys.lua
-- include store/redis/sizes.lua

local stock = read_stock()
local function count(command, key)
    local size = redis.pcall(command, key)
    if type(size) == 'number' then return size end
    stock = false
    return 0
end

local time, fields = redis.call('TIME'), redis.pcall('HMGET', sale, 'rules', 'detailed', unpack(ARGV))
local figures = {time[1] * 1000 + math.floor(time[2] / 1000), false, count('SCARD', holders), count('HLEN', order_ids),
                 count('XLEN', outbox), 0}
if (fields[1] or fields[2]) and not sizes_agree() then stock = false end
if stock then figures[2] = digits(stock) end
if stock and fields[1] and line_can_take(stock) then figures[6] = 1 end
for at = 1, #ARGV do figures[6 + at] = fields[2 + at] or false end
return figures
