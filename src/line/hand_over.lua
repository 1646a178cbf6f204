#!lua flags=allow-oom
-- Gives the stock to the first entries that it satisfies, until under a capacity it is another line's turn.
-- After the sale's end, it ends the entries as lost.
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

-- A rebuild, a ban or an edit can leave an entry whose buyer may no longer win, and so can a forfeit in another sale.
local function may_win(entry, record)
    if entry.quantity > rules.max_quantity or redis.call('SMISMEMBER', holders, entry.buyer)[1] == 1 then return false end
    if rules.bars_buyers and redis.call('SMISMEMBER', forfeited, entry.buyer)[1] == 1 then return false end
    if redis.call('HGET', sale, 'banned:' .. entry.ticket) then return false end
    local held = held_elsewhere(rules, record)
    return held <= (rules.max_units and rules.max_units - entry.quantity or 0) and not has_forfeited_elsewhere(rules, record)
end

local hall, served, dealt_with = rules.hall, 0, 0
while dealt_with < most_entries do
    local units = hall and math.min(selling.stock, hall.room) or selling.stock
    local entry = has_ended and first_in_line() or not has_ended and first_satisfied(units)
    if not entry then break end
    local record = rules.in_campaign and redis.call('HGET', campaign_key, entry.buyer) or ''
    if has_ended or not may_win(entry, record) then
        end_entry(lineup, entry, LOST)
    else
        if hall and room_after_other_lines(hall, tonumber(entry.time) or 0) < entry.quantity then break end
        local details = pack_details(entry.quantity, selling.price, entry.ticket, entry.subject)
        local order_id = grant_by_rules(selling, rules, entry.buyer, record, entry.quantity, details)
        if not order_id then break end
        end_entry(lineup, entry, HAS_WON, order_id)
        served = served + 1
    end
    dealt_with = dealt_with + 1
end

record_all(selling, rules, lineup)
return {served, dealt_with}
