-- The part that every script which sells begins with. It returns {} if the sale is not loaded, and otherwise offers
-- `grant`, which decides, and `record_wins`, which writes. The including script says whether it KNOWS_RULES.
-- ARGV the sale's place, channel, most outbox entries, microseconds between wins (0: any), fresh order ids
-- include store/redis/sale_keys.lua
local place, channel, max_backlog, pace, fresh_ids = unpack(ARGV, 1, 5)
local DELISTED, PAUSED, NOT_STARTED, ENDED = 'L', 'P', 'N', 'E'

local begins, ends, paused, total, generation, shared, mark, paced_until, price, first_price, status, extra, detailed =
    unpack(redis.pcall('HMGET', sale, 'begin', 'end', 'paused', 'total', 'generation', 'shared', 'mark', 'paced_until',
                       'price', 'first_price', 'status', 'extra', 'detailed'))
local ruled = mark == RULES
if ruled then
    -- The caller must have used the campaign's keys and checked the group. If it did not, it learns of them.
    local campaign, group = unpack(redis.call('HMGET', sale, 'campaign', 'required_group'))
    if not KNOWS_RULES or campaign ~= (place:match('@(.*)') or false) or (CHECKED_GROUP or group) ~= group then
        return {RULES, campaign or '0', group or ''}
    end
end
local stock = read_stock()
begins, ends, total = tonumber(begins), tonumber(ends), tonumber(total)
if (mark and not ruled) or not (stock and begins and ends and total and generation) then return {} end

-- With one key lost or of the wrong type, the others would give wrong answers, or a write would fail half way.
local holder_count, id_count = redis.pcall('SCARD', holders), redis.pcall('HLEN', order_ids)
if type(holder_count) ~= 'number' or type(id_count) ~= 'number' then return {} end
if shared == '0' and (holder_count + (tonumber(extra) or 0) ~= total - stock or id_count ~= holder_count) then return {} end

local time = redis.call('TIME')
local now = time[1] * 1e6 + time[2]
local has_ended = now >= ends * 1e3
local closed = (status or '1') ~= '1' and DELISTED or paused == '1' and PAUSED or now < begins * 1e3 and NOT_STARTED or
    has_ended and ENDED
pace = tonumber(pace)
paced_until = math.max(tonumber(paced_until) or 0, now - math.max(pace, 1e6))

local backlog
local function outbox_has_room()
    backlog = backlog or redis.pcall('XLEN', outbox)
    return type(backlog) == 'number' and backlog < tonumber(max_backlog)
end

local next_id = string.gmatch(fresh_ids, '%d+')
local winners, wins, details, claim_words, units_won = {}, {}, {}, {}, 0

-- Returns the order's id, or nothing if the buyer must hear `busy`. The details are those of model/claim.hpp.
local function grant(buyer, quantity, ticket, subject)
    local order_id = outbox_has_room() and (pace == 0 or paced_until + pace <= now) and next_id()
    if not order_id then return nil end
    stock, units_won, paced_until = stock - quantity, units_won + quantity, paced_until + pace
    winners[#winners + 1] = buyer
    wins[2 * #winners - 1], wins[2 * #winners] = buyer, order_id

    local usual = quantity == 1 and price == first_price and ticket == '0' and subject == 's'
    local words = (KNOWS_RULES or not usual) and table.concat({quantity, price or '-1', ticket, subject}, ' ')
    if KNOWS_RULES then claim_words[#winners] = buyer .. ' ' .. order_id .. ' ' .. words end
    if not usual then details[#details + 1], details[#details + 2] = order_id, words end
    return order_id
end

-- Whether the order is that of another subject with the same user id. Only ids of 19 digits come from a hash.
local function is_a_namesakes(order_id, buyer, subject)
    if #buyer < 19 or not order_id then return false end
    local words = redis.call('HGET', claims, order_id)
    for i = 1, #details, 2 do
        if details[i] == order_id then words = details[i + 1] end
    end
    return (words and words:match('%w+$') or 's') ~= subject
end

-- The wins and any changes of the line go to the outbox in the same step that makes them.
local function record_wins(line_changes)
    if #winners == 0 and not line_changes then return end
    if KNOWS_RULES then
        redis.call('XADD', outbox, '*', 'format', RULES, 'generation', generation, 'claims', table.concat(claim_words, ' '),
                   'line', line_changes or '')
    else
        redis.call('XADD', outbox, '*', 'generation', generation, 'wins', table.concat(wins, ' '),
                   unpack(price and {'price', price} or {}))
    end
    -- A relay stays with an outbox until it is empty. The hint may fail: relays also sweep.
    if backlog == 0 then redis.pcall('PUBLISH', channel, place) end
    if #winners == 0 then return end

    redis.call('DECRBY', stock_key, digits(units_won))
    redis.call('SADD', holders, unpack(winners))
    redis.call('HSET', order_ids, unpack(wins))
    if #details > 0 then redis.call('HINCRBY', sale, 'detailed', redis.call('HSET', claims, unpack(details))) end
    if units_won > #winners then redis.call('HINCRBY', sale, 'extra', digits(units_won - #winners)) end
    if pace > 0 then redis.call('HSET', sale, 'paced_until', digits(paced_until)) end
end
