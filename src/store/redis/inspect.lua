#!lua flags=no-writes
-- Reads a sale's figures in one step. A sale with an odd stock, or with a key lost or of the wrong type, has no stock.
-- KEYS all of the sale's   ARGV Redis's history, the sale's id, fields of the sale's hash...
-- Returns {now in ms, stock, holders, order ids, outbox entries, 1 if the line is due, the withheld stock, that history,
--          the units that its campaign has no room for, those that its campaign counts for it, those fields...}
-- include store/redis/campaign.lua
-- include store/redis/sizes.lua

local keys_are_whole = true
local function count(command, key)
    local size = redis.pcall(command, key)
    if type(size) == 'number' then return size end
    keys_are_whole = false
    return 0
end

local time, sale_id = redis.call('TIME'), ARGV[2]
local fields = redis.pcall('HMGET', sale, 'rules', 'detailed', 'withheld_stock', 'entry_count', 'campaign', 'capacity', unpack(ARGV, 3))
local figures = {time[1] * 1000 + math.floor(time[2] / 1000), false, count('SCARD', holders), count('HLEN', order_ids),
                 count('XLEN', outbox), 0, false, ARGV[1], 0, false}
local stock, withheld = read_stock(), nil
if fields[3] then
    -- A rebuild is making the other keys anew, and keeps only those that may be the last copy of something.
    local known_claims, known_entries = tonumber(fields[2]) or 0, tonumber(fields[4]) or 0
    if count('HLEN', claims) ~= known_claims or count('HLEN', entries) ~= known_entries then keys_are_whole = false end
elseif fields[1] or fields[2] then
    local all_agree, own_agree = sizes_agree()
    -- Without its campaign's record a sale sells nothing, but it has lost none of its wins.
    if keys_are_whole and own_agree and not all_agree then withheld = stock and digits(stock) end
    keys_are_whole = keys_are_whole and all_agree
end
if stock and keys_are_whole then
    local in_campaign = fields[1] and fields[5] and not fields[3]
    local hall = in_campaign and read_hall(sale_id, fields[6])
    figures[2] = digits(stock)
    if fields[1] and line_can_take(hall and math.min(stock, hall.room) or stock) then figures[6] = 1 end
    if hall then figures[9] = math.max(stock - room_after_other_lines(hall), 0) end
    if in_campaign then figures[10] = redis.call('HGET', campaign_key, 'taken:' .. sale_id) or '0' end
end
figures[7] = keys_are_whole and fields[3] or withheld or false
for at = 1, #ARGV - 2 do figures[10 + at] = fields[6 + at] or false end
return figures
