-- The functions that every script which sells has in common. `open_sale` reads the sale into a table, in which
-- `wins.grant` decides one win, and `record_wins` then writes all the wins to Redis.
-- include store/redis/sale_keys.lua
-- include purchase/letters.lua

-- A claim's details are `quantity price ticket subject`, as in model/claim.hpp.
local NO_PRICE, NO_TICKET, NO_SUBJECT = '-1', '0', 's'
local function pack_details(quantity, price, ticket, subject)
    return quantity .. ' ' .. (price or NO_PRICE) .. ' ' .. ticket .. ' ' .. subject
end

-- Returns the reply to a caller that assumed another campaign or group than the sale has.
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

local function outbox_has_room(selling)
    selling.backlog = selling.backlog or redis.pcall('XLEN', outbox)
    return type(selling.backlog) == 'number' and selling.backlog < selling.max_backlog
end

-- Returns an empty table of wins. Its `grant(buyer, quantity, details)` adds one and returns the order's id, or nothing
-- if the buyer must hear `busy`. It runs for every winner, so it keeps what it needs in locals, which Lua reads fastest.
local function start_wins(selling, first_price, pace, fresh_ids)
    local winners, orders, to_send, to_keep, order_of = {}, {}, {}, {}, selling.order_of
    local wins = {winners = winners, orders = orders, details_to_send = to_send, details_to_keep = to_keep,
                  stock_before = selling.stock}
    -- The outbox leaves out details that are plain, and the key `claims` those that are plain and at the first price.
    local plain = pack_details('1', selling.price, NO_TICKET, NO_SUBJECT)
    local plain_at_first_price = first_price == selling.price and plain or pack_details('1', first_price, NO_TICKET, NO_SUBJECT)
    if pace then
        local paced_until = tonumber(redis.call('HGET', sale, 'paced_until')) or 0
        wins.paced_until = math.max(paced_until, selling.now - math.max(pace, 1e6))
    end
    -- Lua's # searches its table, so the lists go by counters.
    local next_id, won, sent, kept = string.gmatch(fresh_ids, '%d+'), 0, 0, 0

    wins.plain_details = plain
    function wins.grant(buyer, quantity, details)
        local is_due = not pace or wins.paced_until + pace <= selling.now
        local order_id = (won > 0 or outbox_has_room(selling)) and is_due and next_id()
        if not order_id then return nil end
        if pace then wins.paced_until = wins.paced_until + pace end
        won, selling.stock = won + 1, selling.stock - quantity
        winners[won], order_of[buyer] = buyer, order_id
        orders[2 * won - 1], orders[2 * won] = buyer, order_id
        if details ~= plain then to_send[sent + 1], to_send[sent + 2], sent = order_id, details, sent + 2 end
        if details ~= plain_at_first_price then to_keep[kept + 1], to_keep[kept + 2], kept = order_id, details, kept + 2 end
        return order_id
    end
    return wins
end

-- Returns the table that the other functions take. If nothing can be sold, it returns nil and the script's reply,
-- which is empty for a sale that is not loaded. The first six `arguments` are the sale's name (`10`, or `10@3` in
-- campaign 3), the relays' channel, the most outbox entries, the microseconds between wins (0: any), fresh order ids, and
-- Redis's history.
local function open_sale(arguments, script_applies_rules)
    local name, channel, max_backlog, pace, fresh_ids, history = unpack(arguments, 1, 6)
    local begins, ends, paused, total, generation, beside_hmdp, rebuilding, price, first_price, status, extra_units,
        sku_number, rehearsal, rules, campaign, stamp, called_off =
        unpack(redis.pcall('HMGET', sale, 'begin', 'end', 'paused', 'total', 'generation', 'shared', 'rebuild_token', 'price',
                           'first_price', 'status', 'extra', 'sku_number', 'rehearsal', 'rules', 'campaign', 'history',
                           'called_off'))
    -- Under its plain name, a sale of a campaign has only a pointer to that campaign.
    local has_rules = rules or campaign
    if has_rules then
        local assumed_campaign = name:match('@(.*)') or false
        local caller_is_out_of_date = not script_applies_rules or assumed_campaign ~= campaign
        if caller_is_out_of_date then return nil, tell_rules(campaign) end
    end

    local stock = read_stock()
    begins, ends, total = tonumber(begins), tonumber(ends), tonumber(total)
    -- Keys that were made in another history may be those of any earlier moment.
    if rebuilding or stamp ~= history or not (stock and begins and ends and total and generation) then return nil, {} end
    local holder_count = count_holders(total - stock, extra_units and tonumber(extra_units) or 0, beside_hmdp ~= '0')
    if not holder_count then return nil, {} end

    local time = redis.call('TIME')
    local now = time[1] * 1e6 + time[2]
    local has_ended, is_listed = called_off == '1' or now >= ends * 1e3, (status or '1') == '1'
    if sku_number and sku_number ~= '0' then price = (price or NO_PRICE) .. '#' .. sku_number end
    local selling = {
        name = name, channel = channel, max_backlog = tonumber(max_backlog), generation = generation, has_rules = has_rules,
        campaign = campaign, rehearsal = rehearsal, price = price, stock = stock, holder_count = holder_count,
        now = now, has_ended = has_ended, order_of = {},
        -- The letter that everyone gets who is not a holder, or false while the sale is open.
        closed = not is_listed and NO_SUCH_SALE or called_off == '1' and ENDED or paused == '1' and PAUSED or
            now < begins * 1e3 and NOT_STARTED or has_ended and ENDED,
    }
    -- Only an open sale with stock has `wins`. Most calls in a rush only refuse, and are spared that work.
    if stock > 0 and not selling.closed then
        selling.wins = start_wins(selling, first_price, pace ~= '0' and tonumber(pace), fresh_ids)
    end
    return selling
end

-- A rehearsal is only for test buyers, and its own buyers are for no other sale. Their ids are in model/ids.hpp.
local TEST_BUYER_DIGITS, DEMO = 16, '2'
local function is_test_buyer(buyer)
    return #buyer == TEST_BUYER_DIGITS and buyer:sub(1, 1) == '8'
end

local function is_hidden_from(selling, buyer)
    if selling.rehearsal == DEMO then return not is_test_buyer(buyer) end
    local rehearses = is_test_buyer(buyer) and buyer:sub(1, 4) == '8999'
    return rehearses ~= (selling.rehearsal ~= false)
end

local function append_pair(list, first, second)
    local size = #list
    list[size + 1], list[size + 2] = first, second
end

-- Two subjects can hash to the same user id, and one must not be told of the other's order. Shorter ids are no hashes.
local HASH_DIGITS = 19
local function order_belongs_to_other_subject(selling, order_id, buyer, subject)
    if #buyer < HASH_DIGITS or not order_id then return false end
    local details, unwritten = redis.call('HGET', claims, order_id), selling.wins and selling.wins.details_to_keep or {}
    for i = 1, #unwritten, 2 do
        if unwritten[i] == order_id then details = unwritten[i + 1] end
    end
    return (details and details:match('%w+$') or NO_SUBJECT) ~= subject
end

-- `requests` has a word for each of the `letters`, as in base/request_ids.hpp. Those of the winners travel with their wins.
local function keep_requests_of_winners(selling, letters, requests)
    local wins = selling.wins
    if not wins or not wins.winners[1] then return end
    wins.requests = requests
    if #wins.winners == #letters then return end
    local kept, next_word = {}, requests:gmatch('%S+')
    for _, letter in ipairs(letters) do
        local word = next_word()
        if letter == WON or letter == ENTERED_AND_WON then kept[#kept + 1] = word end
    end
    wins.requests = table.concat(kept, ' ')
end

-- The wins and any changes of the line go to the outbox in the same step that makes them. model/claim.hpp describes
-- the outbox entry.
local function record_wins(selling, line_changes, last_change)
    local wins = selling.wins
    local won = wins and #wins.winners or 0
    if won == 0 and not line_changes then return end
    assert(won == 0 or selling.stock >= 0, 'more units were granted than there are')
    local optional = selling.price and {'price', selling.price} or {}
    if won > 0 and wins.details_to_send[1] then append_pair(optional, 'details', table.concat(wins.details_to_send, ' ')) end
    if won > 0 and wins.requests then append_pair(optional, 'requests', wins.requests) end
    if line_changes then
        append_pair(optional, 'line', line_changes)
        append_pair(optional, 'last_change', digits(last_change))
    end
    redis.call('XADD', outbox, '*', 'generation', selling.generation, 'wins', won > 0 and table.concat(wins.orders, ' ') or '',
               unpack(optional))
    -- A relay stays with an outbox until it is empty. The hint may fail, because relays also sweep.
    if selling.backlog == 0 then redis.pcall('PUBLISH', selling.channel, selling.name) end
    if won == 0 then return end

    local units = wins.stock_before - selling.stock
    redis.call('DECRBY', stock_key, digits(units))
    redis.call('SADD', holders, unpack(wins.winners))
    redis.call('HSET', order_ids, unpack(wins.orders))
    if wins.details_to_keep[1] then
        redis.call('HINCRBY', sale, 'detailed', redis.call('HSET', claims, unpack(wins.details_to_keep)))
    end
    if units > won then redis.call('HINCRBY', sale, 'extra', digits(units - won)) end
    if wins.paced_until then redis.call('HSET', sale, 'paced_until', digits(wins.paced_until)) end
end
