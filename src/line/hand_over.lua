#!lua flags=allow-oom
-- Gives the stock to the first entries that it satisfies. After the sale's end, it ends the entries as lost.
-- KEYS all of the sale's   ARGV those of `open_sale`, the most entries to deal with
-- Returns {entries served, entries dealt with}, or the reply of `open_sale`. Those served take the fresh ids in order.
-- include line/entries.lua
local most_entries = tonumber(ARGV[7])

local selling, reply = open_sale(ARGV, true)
if not selling then return reply end
local rules = read_rules(selling)
if not rules then return {} end
local lineup, has_ended = open_line(selling), selling.has_ended
local must_wait = lineup.before_draw or (selling.closed and not has_ended) or not outbox_has_room(selling)
if not selling.has_rules or must_wait then return {0, 0} end

local function first_in_line()
    local buyer = redis.call('ZRANGE', line, 0, 0)[1]
    return buyer and read_entry(redis.call('HGET', entries, buyer))
end

-- An entry that asks for more than there is keeps its place.
local function first_satisfied(stock)
    local first = stock > 0 and first_in_line()
    if not first or first.quantity <= stock then return first end
    local buyer, turn
    for quantity = 1, stock do
        local found = redis.call('ZRANGEBYSCORE', line_by_size, digits(quantity * SIZE), digits((quantity + 1) * SIZE - 1),
                                 'WITHSCORES', 'LIMIT', 0, 1)
        if found[1] and (not turn or found[2] % SIZE < turn) then buyer, turn = found[1], found[2] % SIZE end
    end
    return buyer and read_entry(redis.call('HGET', entries, buyer))
end

-- A rebuild or an edit can leave an entry whose buyer may no longer win.
local function may_win(entry)
    if entry.quantity > rules.max_quantity or redis.call('SMISMEMBER', holders, entry.buyer)[1] == 1 then return false end
    local in_campaign = rules.in_campaign and redis.call('HGET', campaign_key, entry.buyer)
    if in_campaign and in_campaign ~= campaign_record(rules, NO_ORDER) then return false end
    return not (rules.bars_buyers and redis.call('SMISMEMBER', forfeited, entry.buyer)[1] == 1)
end

local served, dealt_with = 0, 0
while dealt_with < most_entries do
    local entry = has_ended and first_in_line() or not has_ended and first_satisfied(selling.stock)
    if not entry then break end
    if has_ended or not may_win(entry) then
        end_entry(lineup, rules, entry, LOST)
    else
        local details = pack_details(entry.quantity, selling.price, entry.ticket, entry.subject)
        local order_id = grant_by_rules(selling, rules, entry.buyer, entry.quantity, details)
        if not order_id then break end
        end_entry(lineup, rules, entry, HAS_WON, order_id)
        served = served + 1
    end
    dealt_with = dealt_with + 1
end

record_all(selling, rules, lineup)
return {served, dealt_with}
