-- The functions that every script which sells has in common. `open_sale` reads the sale into a table, `grant` decides
-- one win in that table, and `record_wins` writes all the wins to Redis.
-- include store/redis/sale_keys.lua
-- include purchase/letters.lua

-- A claim's details are `quantity price ticket subject`, as in model/claim.hpp.
local NO_PRICE, NO_TICKET, NO_SUBJECT = '-1', '0', 's'
local function pack_details(quantity, price, ticket, subject)
    return quantity .. ' ' .. (price or NO_PRICE) .. ' ' .. ticket .. ' ' .. subject
end

-- The reply to a caller that assumed another campaign or group than the sale has.
local function tell_rules(campaign)
    return {RULES_DIFFER, campaign or '0', redis.call('HGET', sale, 'required_group') or ''}
end

-- With one key lost or of the wrong type, the others would give wrong answers, or a write would fail half way. This
-- returns the number of holders only if the keys agree. The Java app keeps no order ids, so beside it they need not.
local function count_holders(units_sold, extra_units, beside_hmdp)
    local holder_count, id_count = redis.pcall('SCARD', holders), redis.pcall('HLEN', order_ids)
    if type(holder_count) ~= 'number' or type(id_count) ~= 'number' then return nil end
    return (beside_hmdp or (holder_count + extra_units == units_sold and id_count == holder_count)) and holder_count
end

-- Returns the table that the other functions take. If nothing can be sold, it returns nil and the script's reply,
-- which is empty for a sale that is not loaded. The first five `arguments` are the sale's name (`10`, or `10@3` in
-- campaign 3), the relays' channel, the most outbox entries, the microseconds between wins (0: any), and fresh order ids.
local function open_sale(arguments, script_applies_rules)
    local name, channel, max_backlog, pace, fresh_ids = unpack(arguments, 1, 5)
    local begins, ends, paused, total, generation, beside_hmdp, rebuilding, price, first_price, status, extra_units,
        sku_number, rehearsal, rules, campaign =
        unpack(redis.pcall('HMGET', sale, 'begin', 'end', 'paused', 'total', 'generation', 'shared', 'rebuild_token', 'price',
                           'first_price', 'status', 'extra', 'sku_number', 'rehearsal', 'rules', 'campaign'))
    -- Under its plain name, a sale of a campaign has only a pointer to that campaign.
    local has_rules = rules or campaign
    if has_rules then
        local assumed_campaign = name:match('@(.*)') or false
        local caller_is_out_of_date = not script_applies_rules or assumed_campaign ~= campaign
        if caller_is_out_of_date then return nil, tell_rules(campaign) end
    end

    local stock = read_stock()
    begins, ends, total = tonumber(begins), tonumber(ends), tonumber(total)
    if rebuilding or not (stock and begins and ends and total and generation) then return nil, {} end
    local holder_count = count_holders(total - stock, extra_units and tonumber(extra_units) or 0, beside_hmdp ~= '0')
    if not holder_count then return nil, {} end

    local time = redis.call('TIME')
    local now = time[1] * 1e6 + time[2]
    local has_ended, is_listed = now >= ends * 1e3, (status or '1') == '1'
    if sku_number and sku_number ~= '0' then price = (price or NO_PRICE) .. '#' .. sku_number end
    local selling = {
        name = name, channel = channel, max_backlog = max_backlog, generation = generation, has_rules = has_rules,
        campaign = campaign, rehearsal = rehearsal, price = price, stock = stock, holder_count = holder_count,
        now = now, has_ended = has_ended,
        -- The letter that everyone gets who is not a holder, or false while the sale is open.
        closed = not is_listed and NO_SUCH_SALE or paused == '1' and PAUSED or now < begins * 1e3 and NOT_STARTED or
            has_ended and ENDED,
        -- The outbox leaves out details that equal the first of these, and the key `claims` those that equal the second.
        plain_details = pack_details('1', price, NO_TICKET, NO_SUBJECT),
        details_at_first_price = pack_details('1', first_price, NO_TICKET, NO_SUBJECT),
        next_id = string.gmatch(fresh_ids, '%d+'),
        won = 0, units_won = 0, winners = {}, wins = {}, order_of = {}, details_to_send = {}, details_to_keep = {},
        pace = pace ~= '0' and tonumber(pace),
    }
    if selling.pace then
        local paced_until = tonumber(redis.call('HGET', sale, 'paced_until')) or 0
        selling.paced_until = math.max(paced_until, now - math.max(selling.pace, 1e6))
    end
    return selling
end

local function outbox_has_room(selling)
    if not selling.backlog then
        selling.backlog = redis.pcall('XLEN', outbox)
        selling.has_room = type(selling.backlog) == 'number' and selling.backlog < tonumber(selling.max_backlog)
    end
    return selling.has_room
end

-- A rehearsal is only for test buyers, and its own buyers are for no other sale. Their ids are in model/ids.hpp.
local TEST_BUYER_DIGITS, DEMO = 16, '2'
local function is_hidden_from(selling, buyer)
    local is_test_buyer = #buyer == TEST_BUYER_DIGITS and buyer:sub(1, 1) == '8'
    if selling.rehearsal == DEMO then return not is_test_buyer end
    local rehearses = is_test_buyer and buyer:sub(1, 4) == '8999'
    return rehearses ~= (selling.rehearsal ~= false)
end

local function append_pair(list, first, second)
    local size = #list
    list[size + 1], list[size + 2] = first, second
end

-- Returns the order's id, or nothing if the buyer must hear `busy`.
local function grant(selling, buyer, quantity, details)
    local pace = selling.pace
    local is_due = not pace or selling.paced_until + pace <= selling.now
    local order_id = (selling.has_room or outbox_has_room(selling)) and is_due and selling.next_id()
    if not order_id then return nil end
    if pace then selling.paced_until = selling.paced_until + pace end
    -- Lua's # searches its table, so the lists that every win adds to go by a counter.
    local won, wins = selling.won + 1, selling.wins
    selling.won, selling.units_won, selling.stock = won, selling.units_won + quantity, selling.stock - quantity
    selling.winners[won], selling.order_of[buyer] = buyer, order_id
    wins[2 * won - 1], wins[2 * won] = buyer, order_id
    if details ~= selling.plain_details then append_pair(selling.details_to_send, order_id, details) end
    if details ~= selling.details_at_first_price then append_pair(selling.details_to_keep, order_id, details) end
    return order_id
end

-- Two subjects can hash to the same user id, and one must not be told of the other's order. Shorter ids are no hashes.
local HASH_DIGITS = 19
local function order_belongs_to_other_subject(selling, order_id, buyer, subject)
    if #buyer < HASH_DIGITS or not order_id then return false end
    local details, unwritten = redis.call('HGET', claims, order_id), selling.details_to_keep
    for i = 1, #unwritten, 2 do
        if unwritten[i] == order_id then details = unwritten[i + 1] end
    end
    return (details and details:match('%w+$') or NO_SUBJECT) ~= subject
end

-- The wins and any changes of the line go to the outbox in the same step that makes them. model/claim.hpp describes
-- the outbox entry.
local function record_wins(selling, line_changes)
    local won, units_won = selling.won, selling.units_won
    if won == 0 and not line_changes then return end
    assert(won == 0 or selling.stock >= 0, 'more units were granted than there are')
    local optional = selling.price and {'price', selling.price} or {}
    if selling.details_to_send[1] then append_pair(optional, 'details', table.concat(selling.details_to_send, ' ')) end
    if line_changes then append_pair(optional, 'line', line_changes) end
    redis.call('XADD', outbox, '*', 'generation', selling.generation, 'wins', table.concat(selling.wins, ' '), unpack(optional))
    -- A relay stays with an outbox until it is empty. The hint may fail, because relays also sweep.
    if selling.backlog == 0 then redis.pcall('PUBLISH', selling.channel, selling.name) end
    if won == 0 then return end

    redis.call('DECRBY', stock_key, digits(units_won))
    redis.call('SADD', holders, unpack(selling.winners))
    redis.call('HSET', order_ids, unpack(selling.wins))
    if selling.details_to_keep[1] then
        redis.call('HINCRBY', sale, 'detailed', redis.call('HSET', claims, unpack(selling.details_to_keep)))
    end
    if units_won > won then redis.call('HINCRBY', sale, 'extra', digits(units_won - won)) end
    if selling.pace then redis.call('HSET', sale, 'paced_until', digits(selling.paced_until)) end
end
