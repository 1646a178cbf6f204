-- Decides a batch of purchases of one sale, in order. A batch without a winner writes nothing.
-- It has no shebang, so that at maxmemory it can still refuse: only its first write fails.
-- KEYS sale, stock, holders, order_ids, outbox
-- ARGV sale id, channel, most outbox entries, microseconds between wins (0: any), fresh order ids, buyers...
-- Returns {one letter a buyer, stock left, the order id of each duplicate...}, or {} if the sale is not loaded.
-- Winners take the fresh ids in order.
-- To save a round trip, the caller may give the buyers' sessions as further keys and, in place of the buyers, the
-- milliseconds that a session must have left. A session that is missing, odd or due to be extended gets the letter
-- UNREAD, and is left to the caller. The reply then ends with the id of the last buyer who won.
local sale, stock_key, holders, order_ids, outbox = unpack(KEYS, 1, 5)
local sale_id, channel, max_backlog, pace, fresh_ids, least_time_left = unpack(ARGV, 1, 6)
local WON, DUPLICATE, PAUSED, NOT_STARTED, ENDED, SOLD_OUT, BUSY, UNREAD = 'W', 'D', 'P', 'N', 'E', 'S', 'B', 'U'

local function buyer_in(session)
    local id, time_left = redis.pcall('HGET', session, 'id'), redis.call('PTTL', session)
    local plain = type(id) == 'string' and #id <= 18 and id:find('^[1-9]%d*$')
    return plain and (time_left < 0 or time_left >= tonumber(least_time_left)) and id or UNREAD
end

local buyers, sessions = {unpack(ARGV, 6)}, #KEYS - 5
for i = 1, sessions do buyers[i] = buyer_in(KEYS[5 + i]) end

local begins, ends, paused, total, generation, shared, mark, paced_until = unpack(redis.pcall(
    'HMGET', sale, 'begin', 'end', 'paused', 'total', 'generation', 'shared', 'mark', 'paced_until'))
local stock = redis.pcall('GET', stock_key)
local plain = type(stock) == 'string' and #stock <= 11 and (stock == '0' or stock:find('^-?[1-9]%d*$'))
begins, ends, total = tonumber(begins), tonumber(ends), tonumber(total)
if mark or not (plain and begins and ends and total and generation) then return {} end
stock = tonumber(stock)

-- With one key lost or of the wrong type, the others would give wrong answers, or a write would fail half way.
local holder_count, id_count = redis.pcall('SCARD', holders), redis.pcall('HLEN', order_ids)
if type(holder_count) ~= 'number' or type(id_count) ~= 'number' then return {} end
if shared == '0' and (holder_count ~= total - stock or id_count ~= holder_count) then return {} end

local time = redis.call('TIME')
local now = time[1] * 1e6 + time[2]
local closed = paused == '1' and PAUSED or now < begins * 1e3 and NOT_STARTED or now >= ends * 1e3 and ENDED
local backlog = not closed and stock > 0 and redis.pcall('XLEN', outbox)
if type(backlog) == 'table' then return {} end
local full = backlog and backlog >= tonumber(max_backlog)
pace = tonumber(pace)
paced_until = math.max(tonumber(paced_until) or 0, now - math.max(pace, 1e6))

local held = redis.call('SMISMEMBER', holders, unpack(buyers))
local next_id = string.gmatch(fresh_ids, '%d+')
local letters, winners, wins, has_won, duplicates = {}, {}, {}, {}, {}
for i = 1, #buyers do
    local buyer = buyers[i]
    if buyer == UNREAD then
        letters[i] = UNREAD
    elseif held[i] == 1 or has_won[buyer] then
        letters[i], duplicates[#duplicates + 1] = DUPLICATE, buyer
    elseif closed then
        letters[i] = closed
    elseif stock <= 0 then
        letters[i] = SOLD_OUT
    else
        local order_id = not full and (pace == 0 or paced_until + pace <= now) and next_id()
        letters[i] = order_id and WON or BUSY
        if order_id then
            stock, paced_until, has_won[buyer] = stock - 1, paced_until + pace, true
            winners[#winners + 1] = buyer
            wins[2 * #winners - 1], wins[2 * #winners] = buyer, order_id
        end
    end
end

if #winners > 0 then
    redis.call('XADD', outbox, '*', 'generation', generation, 'wins', table.concat(wins, ' '))
    redis.call('DECRBY', stock_key, #winners)
    redis.call('SADD', holders, unpack(winners))
    redis.call('HSET', order_ids, unpack(wins))
    if pace > 0 then redis.call('HSET', sale, 'paced_until', string.format('%.0f', paced_until)) end
    -- A relay stays with an outbox until it is empty. The hint may fail: relays also sweep.
    if backlog == 0 then redis.pcall('PUBLISH', channel, sale_id) end
end
if #duplicates > 0 then duplicates = redis.call('HMGET', order_ids, unpack(duplicates)) end
if sessions > 0 then duplicates[#duplicates + 1] = winners[#winners] end
return {table.concat(letters), stock, unpack(duplicates)}
