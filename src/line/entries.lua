-- The functions that read and change a sale's line. `open_line` reads it into a table, the lineup, in which the others
-- collect their changes until `record_all` writes them together with the wins.
-- include purchase/rules.lua

-- An entry's states, and the first position that is in order of arrival, as in model/line.hpp.
local WAITING, HAS_WON, LEFT_BEFORE_DRAW, LEFT, LOST = 'w', 'o', 'e', 'l', 'x'
local FIRST_LATE_POSITION = 2 ^ 32

local function open_line(selling)
    local wait_list, draw_time, drawn, waiting, changes, entry_count, in_line, sized = unpack(
        redis.call('HMGET', sale, 'wait_list', 'draw_time', 'drawn', 'waiting', 'line_changes', 'entry_count', 'in_line', 'sized'))
    draw_time = tonumber(draw_time)
    local before_draw = draw_time and drawn ~= '1'
    return {exists = selling.has_rules and wait_list == '1', before_draw = before_draw,
            takes_draw_entries = before_draw and selling.now < draw_time * 1e3,
            waiting = tonumber(waiting) or 0, changes = tonumber(changes) or 0, in_line = tonumber(in_line) or 0,
            has_entries = (tonumber(entry_count) or 0) > 0, has_sized_entries = (tonumber(sized) or 0) > 0,
            to_save = {}, to_send = {}, leaving = {}, joining = {}, joining_by_size = {}}
end

local function pack_entry(entry)
    local position = entry.time and entry.position .. '@' .. entry.time or entry.position
    return table.concat({entry.state, entry.buyer, entry.ticket, entry.quantity, position, entry.rank, entry.order, entry.subject}, ' ')
end

-- Every change but a win also travels to MySQL through the outbox. A win need not, because its claim has the ticket.
local function save_entry(lineup, entry)
    entry.words = pack_entry(entry)
    append_pair(lineup.to_save, entry.buyer, entry.words)
    if entry.state == HAS_WON then return end
    lineup.to_send[#lineup.to_send + 1], lineup.changes = entry.words, lineup.changes + 1
end

-- While an entry waits, the rank that a draw gave it is only its score in `line`.
local function rank_of(entry)
    local turn = tonumber(redis.call('ZSCORE', line, entry.buyer))
    return turn and turn < FIRST_LATE_POSITION and digits(turn) or entry.rank
end

local function end_entry(lineup, entry, state, order_id)
    entry.rank = rank_of(entry)
    redis.call('ZREM', line, entry.buyer)
    redis.call('ZREM', line_by_size, entry.buyer)
    if state ~= HAS_WON then lineup.leaving[#lineup.leaving + 1] = entry.buyer end
    entry.state, entry.order, lineup.waiting = state, order_id or NO_ORDER, lineup.waiting - 1
    save_entry(lineup, entry)
end

local function record_line(selling, lineup)
    redis.call('HSET', entries, unpack(lineup.to_save))
    if lineup.joining[1] then redis.call('ZADD', line, unpack(lineup.joining)) end
    if lineup.joining_by_size[1] then redis.call('ZADD', line_by_size, unpack(lineup.joining_by_size)) end
    redis.call('HSET', sale, 'waiting', digits(lineup.waiting), 'line_changes', digits(lineup.changes), 'line_changed',
               digits(selling.now / 1e3))
    record_sizes()
end

local function record_all(selling, rules, lineup)
    record_wins(selling, lineup.to_send[1] and table.concat(lineup.to_send, ' '), lineup.changes)
    record_campaign(selling, rules)
    if lineup.to_save[1] then record_line(selling, lineup) end
    if rules.in_campaign then correct_records(rules.sale_id, lineup.leaving) end
    if rules.hall and (lineup.to_save[1] or (rules.new_records[1] and lineup.in_line > 0)) then publish_demand(rules.sale_id) end
end
