#!lua flags=allow-oom
-- Gives the stock to the first entries that it satisfies, or after the sale's end marks them as lost.
-- KEYS all of the sale's   ARGV those of selling.lua, the most entries to deal with
-- Returns {entries served, entries dealt with}. Those served take the fresh ids in order.
local KNOWS_RULES, CHECKED_GROUP = true, nil
-- include purchase/selling.lua
-- include purchase/entries.lua
if not ruled or before_draw or (closed and not has_ended) or not outbox_has_room() then return {0, 0} end

local function first_in_line()
    local buyer = redis.call('ZRANGE', line, 0, 0)[1]
    return buyer and read_entry(redis.call('HGET', entries, buyer))
end

-- An entry that asks for more than there is keeps its place.
local function first_satisfied()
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

local dealt_with = 0
while dealt_with < tonumber(ARGV[6]) do
    local entry = has_ended and first_in_line() or not has_ended and first_satisfied()
    if not entry then break end
    -- A rebuild or an edit can leave an entry whose buyer may no longer win.
    local elsewhere = in_campaign and redis.call('HGET', campaign_key, entry.buyer)
    if has_ended or entry.quantity > max_quantity or redis.call('SMISMEMBER', holders, entry.buyer)[1] == 1 or
        (elsewhere and elsewhere ~= sale_id .. ' 0') or
        (bars_buyers and redis.call('SMISMEMBER', forfeited, entry.buyer)[1] == 1) then
        end_entry(entry, LOST)
    else
        local order_id = grant(entry.buyer, entry.quantity, details_of(entry.quantity, entry.ticket, entry.subject))
        if not order_id then break end
        hold_in_campaign(entry.buyer, order_id)
        end_entry(entry, WON_ENTRY, order_id)
    end
    dealt_with = dealt_with + 1
end

record_all({}, {})
return {won, dealt_with}
