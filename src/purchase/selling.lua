-- The part that every script which sells begins with. It returns {} if the sale is not loaded, and otherwise offers
-- `grant`, which decides, and `record_wins`, which writes. The including script says whether it KNOWS_RULES.
-- ARGV the sale's place, channel, most outbox entries, microseconds between wins (0: any), fresh order ids
-- include store/redis/sale_keys.lua
local place, channel, max_backlog, pace, fresh_ids = unpack(ARGV, 1, 5)
local DELISTED, PAUSED, NOT_STARTED, ENDED = 'L', 'P', 'N', 'E'

local RULES = 'rules'
local begins, ends, paused, total, generation, shared, rebuilding, price, first_price, status, extra, sku_number, rehearsal,
    rules, campaign = unpack(redis.pcall('HMGET', sale, 'begin', 'end', 'paused', 'total', 'generation', 'shared',
                                         'rebuild_token', 'price', 'first_price', 'status', 'extra', 'sku_number',
                                         'rehearsal', 'rules', 'campaign'))
-- Under its plain name, a sale of a campaign has only a pointer to that campaign.
local ruled = rules or campaign
if ruled then
    -- The caller must have used the campaign's keys and checked the group. If it did not, it learns of them.
    local group = redis.call('HGET', sale, 'required_group')
    if not KNOWS_RULES or campaign ~= (place:match('@(.*)') or false) or (CHECKED_GROUP or group) ~= group then
        return {RULES, campaign or '0', group or ''}
    end
end
local stock = read_stock()
begins, ends, total = tonumber(begins), tonumber(ends), tonumber(total)
if rebuilding or not (stock and begins and ends and total and generation) then return {} end

-- With one key lost or of the wrong type, the others would give wrong answers, or a write would fail half way.
local holder_count, id_count = redis.pcall('SCARD', holders), redis.pcall('HLEN', order_ids)
if type(holder_count) ~= 'number' or type(id_count) ~= 'number' then return {} end
if shared == '0' and (holder_count + (extra and tonumber(extra) or 0) ~= total - stock or id_count ~= holder_count) then return {} end

local time = redis.call('TIME')
local now = time[1] * 1e6 + time[2]
local has_ended = now >= ends * 1e3
local closed = (status or '1') ~= '1' and DELISTED or paused == '1' and PAUSED or now < begins * 1e3 and NOT_STARTED or
    has_ended and ENDED
pace = pace ~= '0' and tonumber(pace)
local paced_until = pace and math.max(tonumber(redis.call('HGET', sale, 'paced_until')) or 0, now - math.max(pace, 1e6))

local backlog, has_room
local function outbox_has_room()
    if not backlog then
        backlog = redis.pcall('XLEN', outbox)
        has_room = type(backlog) == 'number' and backlog < tonumber(max_backlog)
    end
    return has_room
end

-- A rehearsal is only for test buyers, and its own buyers are for no other sale. Their ids are in model/ids.hpp.
local DEMO = '2'
local function is_hidden_from(buyer)
    local is_test_buyer = #buyer == 16 and buyer:sub(1, 1) == '8'
    if rehearsal == DEMO then return not is_test_buyer end
    local rehearses = is_test_buyer and buyer:sub(1, 4) == '8999'
    return rehearses ~= (rehearsal ~= false)
end

-- As in model/claim.hpp. The usual details are not kept.
if sku_number and sku_number ~= '0' then price = (price or '-1') .. '#' .. sku_number end
local function details_of(quantity, ticket, subject)
    return quantity .. ' ' .. (price or '-1') .. ' ' .. ticket .. ' ' .. subject
end
local usual_details = '1 ' .. (first_price or '-1') .. ' 0 s'

-- Lua's # searches its table, so the lists that grow with each win have counters.
local next_id = string.gmatch(fresh_ids, '%d+')
local won, units_won, winners, order_of, wins, claim_words = 0, 0, {}, {}, {}, {}
local unusual, kept_details = 0, {}

-- Returns the order's id, or nothing if the buyer must hear `busy`.
local function grant(buyer, quantity, details)
    local order_id = outbox_has_room() and (not pace or paced_until + pace <= now) and next_id()
    if not order_id then return nil end
    if pace then paced_until = paced_until + pace end
    won, units_won, stock = won + 1, units_won + quantity, stock - quantity
    winners[won], order_of[buyer] = buyer, order_id
    wins[2 * won - 1], wins[2 * won] = buyer, order_id
    if KNOWS_RULES then
        claim_words[3 * won - 2], claim_words[3 * won - 1], claim_words[3 * won] = buyer, order_id, details
    end
    if details ~= usual_details then
        unusual = unusual + 1
        kept_details[2 * unusual - 1], kept_details[2 * unusual] = order_id, details
    end
    return order_id
end

-- Whether the order is that of another subject with the same user id. Only ids of 19 digits come from a hash.
local function is_a_namesakes(order_id, buyer, subject)
    if #buyer < 19 or not order_id then return false end
    local details = redis.call('HGET', claims, order_id)
    for i = 1, 2 * unusual, 2 do
        if kept_details[i] == order_id then details = kept_details[i + 1] end
    end
    return (details and details:match('%w+$') or 's') ~= subject
end

-- The wins and any changes of the line go to the outbox in the same step that makes them.
local function record_wins(line_changes)
    if won == 0 and not line_changes then return end
    if KNOWS_RULES then
        redis.call('XADD', outbox, '*', 'format', RULES, 'generation', generation, 'claims', table.concat(claim_words, ' '),
                   'line', line_changes or '')
    else
        redis.call('XADD', outbox, '*', 'generation', generation, 'wins', table.concat(wins, ' '),
                   unpack(price and {'price', price} or {}))
    end
    -- A relay stays with an outbox until it is empty. The hint may fail: relays also sweep.
    if backlog == 0 then redis.pcall('PUBLISH', channel, place) end
    if won == 0 then return end

    redis.call('DECRBY', stock_key, digits(units_won))
    redis.call('SADD', holders, unpack(winners))
    redis.call('HSET', order_ids, unpack(wins))
    if unusual > 0 then redis.call('HINCRBY', sale, 'detailed', redis.call('HSET', claims, unpack(kept_details))) end
    if units_won > won then redis.call('HINCRBY', sale, 'extra', digits(units_won - won)) end
    if pace then redis.call('HSET', sale, 'paced_until', digits(paced_until)) end
end
