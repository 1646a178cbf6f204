-- Decides a batch of plain purchases of one sale, in order: one unit each, for buyers named by a number. Everything
-- else is left to admit_by_rules.lua. A batch without a winner writes nothing.
-- It has no shebang, so that at maxmemory it can still refuse: only its first write fails.
-- KEYS sale, stock, holders, order_ids, outbox, claims   ARGV those of selling.lua, buyers...
-- Returns {one letter a buyer, stock left, the order id of each duplicate...}. Winners take the fresh ids in order.
-- To save a round trip, the caller may give the buyers' sessions as further keys and, in place of the buyers, the
-- milliseconds that a session must have left. A session that is missing, odd or due to be extended gets the letter
-- UNREAD, and is left to the caller. The reply then ends with the id of the last buyer who won.
local KNOWS_RULES, CHECKED_GROUP = false, nil
-- include purchase/selling.lua
local WON, DUPLICATE, SOLD_OUT, BUSY, UNREAD = 'W', 'D', 'S', 'B', 'U'

-- The user id in a session's field `id`, if it is a plain number or a test buyer's. The caller reads any other; see
-- `buyer_in_session`.
local function number_in_session(id)
    if type(id) ~= 'string' then return nil end
    if #id == 21 then return id:match('^test:(8%d+)$') end
    local like_a_test_buyer = #id == 16 and id:sub(1, 1) == '8'
    return #id <= 18 and not like_a_test_buyer and id:find('^[1-9]%d*$') and id
end

local buyers, sessions = {unpack(ARGV, 6)}, #KEYS - 6
for i = 1, sessions do
    local id, time_left = redis.pcall('HGET', KEYS[6 + i], 'id'), redis.call('PTTL', KEYS[6 + i])
    buyers[i] = (time_left < 0 or time_left >= tonumber(ARGV[6])) and number_in_session(id) or UNREAD
end

local held = redis.call('SMISMEMBER', holders, unpack(buyers))
local letters, duplicates, details = {}, {}, details_of('1', '0', 's')
for i = 1, #buyers do
    local buyer = buyers[i]
    if buyer == UNREAD then
        letters[i] = UNREAD
    elseif (rehearsal or #buyer == 16) and is_hidden_from(buyer) then
        letters[i] = DELISTED
    elseif held[i] == 1 and #buyer >= 19 and is_a_namesakes(redis.call('HGET', order_ids, buyer), buyer, 's') then
        letters[i] = BUSY
    elseif held[i] == 1 or order_of[buyer] then
        letters[i], duplicates[#duplicates + 1] = DUPLICATE, buyer
    elseif closed then
        letters[i] = closed
    elseif stock <= 0 then
        letters[i] = SOLD_OUT
    else
        letters[i] = grant(buyer, 1, details) and WON or BUSY
    end
end

record_wins()
if #duplicates > 0 then duplicates = redis.call('HMGET', order_ids, unpack(duplicates)) end
if sessions > 0 then duplicates[#duplicates + 1] = winners[won] end
return {table.concat(letters), stock, unpack(duplicates)}
