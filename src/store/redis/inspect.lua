#!lua flags=no-writes
-- Reads a sale's figures in one step. A sale with an odd stock, or with a key lost or of the wrong type, has no stock.
-- KEYS all of the sale's   ARGV Redis's history, fields of the sale's hash...
-- Returns {now in ms, stock, holders, order ids, outbox entries, 1 if the line is due, the withheld stock, that history,
--          those fields...}
-- include store/redis/sale_keys.lua
-- include store/redis/sizes.lua

local keys_are_whole = true
local function count(command, key)
    local size = redis.pcall(command, key)
    if type(size) == 'number' then return size end
    keys_are_whole = false
    return 0
end

local time, fields = redis.call('TIME'), redis.pcall('HMGET', sale, 'rules', 'detailed', 'withheld_stock', 'entry_count', unpack(ARGV, 2))
local figures = {time[1] * 1000 + math.floor(time[2] / 1000), false, count('SCARD', holders), count('HLEN', order_ids),
                 count('XLEN', outbox), 0, false, ARGV[1]}
local withheld
if fields[3] then
    -- A rebuild is making the other keys anew, and keeps only those that may be the last copy of something.
    local known_claims, known_entries = tonumber(fields[2]) or 0, tonumber(fields[4]) or 0
    if count('HLEN', claims) ~= known_claims or count('HLEN', entries) ~= known_entries then keys_are_whole = false end
elseif fields[1] or fields[2] then
    local all_agree, own_agree = sizes_agree()
    -- Without its campaign's record a sale sells nothing, but it has lost none of its wins.
    if keys_are_whole and own_agree and not all_agree then withheld = read_stock() and digits(read_stock()) end
    keys_are_whole = keys_are_whole and all_agree
end
local stock = keys_are_whole and read_stock()
if stock then figures[2] = digits(stock) end
if stock and fields[1] and line_can_take(stock) then figures[6] = 1 end
figures[7] = keys_are_whole and fields[3] or withheld or false
for at = 1, #ARGV - 1 do figures[8 + at] = fields[4 + at] or false end
return figures
