-- Decides a batch of plain purchases of one sale, in order: one unit each, for buyers named by a number. Everything
-- else is left to line/admit_by_rules.lua. A batch without a winner writes nothing.
-- It has no shebang, so that at maxmemory it can still refuse: only its first write fails.
-- KEYS sale, stock, holders, order_ids, outbox, claims   ARGV those of `open_sale`, the ids of all requests, buyers...
-- Returns {one letter a buyer, stock left, the generation, the order id of each duplicate...}. Winners take the fresh ids in
-- order.
-- To save a round trip, the caller may give the buyers' sessions as further keys and, in place of the buyers, the
-- milliseconds that a session should have left, the history whose sessions it trusts, and `bans` if the last key is the
-- copy of the bans. A session that is missing, odd, banned or of another history gets the letter SESSION_UNREAD, and is
-- left to the caller. The reply then ends with two texts. The first lists the sessions that have less time left, each as
-- its place from 0 and that time. The second has a word for each buyer: their id, or that letter.
-- include purchase/selling.lua
local KEYS_OF_SALE = 6
local bans = ARGV[10] == 'bans' and KEYS[#KEYS]
local buyers, sessions = {unpack(ARGV, 8)}, #KEYS - KEYS_OF_SALE - (bans and 1 or 0)
local least_time_left = sessions > 0 and tonumber(ARGV[8])
local trusts_sessions = ARGV[9] == ARGV[6]

local selling, reply = open_sale(ARGV, false)
if not selling then return reply end

-- Returns the user id in a session's field `id`, if it is a plain number or a test buyer's. The caller reads any other;
-- see `buyer_in_session`.
local function number_in_session(id)
    if type(id) ~= 'string' then return nil end
    if #id == #'test:' + TEST_BUYER_DIGITS then return id:match('^test:(8%d+)$') end
    return #id < HASH_DIGITS and not is_test_buyer(id) and id:find('^[1-9]%d*$') and id
end

-- This runs for every buyer, so it keeps what it needs in locals, which Lua reads fastest.
local keys, call, try, ageing = KEYS, redis.call, redis.pcall, {}
if sessions > 0 then buyers = {} end
for i = 1, sessions do
    local session = keys[KEYS_OF_SALE + i]
    local buyer = trusts_sessions and number_in_session(try('HGET', session, 'id'))
    buyers[i] = buyer or SESSION_UNREAD
    -- A test buyer's session is never extended.
    local time_left = buyer and not is_test_buyer(buyer) and call('PTTL', session)
    if time_left and time_left >= 0 and time_left < least_time_left then append_pair(ageing, digits(i - 1), digits(time_left)) end
end
if bans then
    -- A copy that is lost or of another history lacks the first of these; see login/bans.lua.
    local found = redis.pcall('ZMSCORE', bans, '#' .. ARGV[6], unpack(buyers))
    for i = 1, sessions do
        if not found[1] or found[i + 1] then buyers[i] = SESSION_UNREAD end
    end
end

local is_holder = redis.call('SMISMEMBER', holders, unpack(buyers))
local rehearsal, closed, order_of, wins = selling.rehearsal, selling.closed, selling.order_of, selling.wins
local letters, duplicates = {}, {}
for i = 1, #buyers do
    local buyer = buyers[i]
    if buyer == SESSION_UNREAD then
        letters[i] = SESSION_UNREAD
    elseif (rehearsal or #buyer == TEST_BUYER_DIGITS) and is_hidden_from(selling, buyer) then
        letters[i] = NO_SUCH_SALE
    elseif is_holder[i] == 1 and #buyer >= HASH_DIGITS and
        order_belongs_to_other_subject(selling, redis.call('HGET', order_ids, buyer), buyer, NO_SUBJECT) then
        letters[i] = BUSY
    elseif is_holder[i] == 1 or order_of[buyer] then
        letters[i], duplicates[#duplicates + 1] = DUPLICATE, buyer
    elseif closed then
        letters[i] = closed
    elseif selling.stock <= 0 then
        letters[i] = SOLD_OUT
    else
        letters[i] = wins.grant(buyer, 1, wins.plain_details) and WON or BUSY
    end
end

keep_requests_of_winners(selling, letters, ARGV[7])
record_wins(selling)
if #duplicates > 0 then duplicates = redis.call('HMGET', order_ids, unpack(duplicates)) end
if sessions > 0 then append_pair(duplicates, table.concat(ageing, ' '), table.concat(buyers, ' ')) end
return {table.concat(letters), selling.stock, selling.generation, unpack(duplicates)}
