-- The part that scripts with rules add to selling.lua: the rules, the line's entries, and `record_all`.
-- include store/redis/sizes.lua
local max_quantity, may_rebuy, wait_list, draw_time, drawn, waiting, line_changes, entry_count, in_line, sized, detailed,
    forfeits = unpack(redis.call('HMGET', sale, 'max_quantity', 'may_rebuy', 'wait_list', 'draw_time', 'drawn', 'waiting',
                                 'line_changes', 'entry_count', 'in_line', 'sized', 'detailed', 'forfeits'))
if (ruled or detailed) and not sizes_agree() then return {} end
max_quantity, draw_time = ruled and tonumber(max_quantity) or 1, tonumber(draw_time)
waiting, line_changes = tonumber(waiting) or 0, tonumber(line_changes) or 0
local bars_buyers = may_rebuy == '0' and (tonumber(forfeits) or 0) > 0
local sale_id, in_campaign = place:match('^%d+'), place:find('@')
local before_draw = draw_time and drawn ~= '1'
local takes_draw_entries = before_draw and now < draw_time * 1e3

-- As in model/line.hpp.
local WAITING, WON_ENTRY, LEFT_BEFORE_DRAW, LEFT, LOST, LATE = 'w', 'o', 'e', 'l', 'x', 2 ^ 32

local function read_entry(words)
    if not words then return nil end
    local state, buyer, ticket, quantity, position, rank, order, subject =
        words:match('^(%a) (%d+) (%d+) (%d+) (%d+) (%d+) (%d+) (%w+)$')
    return state and {state = state, buyer = buyer, ticket = ticket, quantity = tonumber(quantity), position = position,
                      rank = rank, order = order, subject = subject, words = words}
end

local function pack_entry(entry)
    return table.concat({entry.state, entry.buyer, entry.ticket, entry.quantity, entry.position, entry.rank, entry.order,
                         entry.subject}, ' ')
end

local saved, travelling, line_was_changed = {}, {}, false

-- A win needs no change of its own to travel: its claim has the ticket.
local function save_entry(entry, travels)
    entry.words, line_was_changed = pack_entry(entry), true
    saved[#saved + 1], saved[#saved + 2] = entry.buyer, entry.words
    if travels then travelling[#travelling + 1], line_changes = entry.words, line_changes + 1 end
end

local joined_campaign, campaign_holders = 0, {}

local function hold_in_campaign(buyer, order_id)
    if not in_campaign then return end
    joined_campaign = joined_campaign + 1
    campaign_holders[2 * joined_campaign - 1], campaign_holders[2 * joined_campaign] = buyer, sale_id .. ' ' .. order_id
end

local function end_entry(entry, state, order_id)
    local turn = tonumber(redis.call('ZSCORE', line, entry.buyer))
    if turn and turn < LATE then entry.rank = digits(turn) end
    redis.call('ZREM', line, entry.buyer)
    redis.call('ZREM', line_by_size, entry.buyer)
    if in_campaign and redis.call('HGET', campaign_key, entry.buyer) == sale_id .. ' 0' then
        redis.call('HDEL', campaign_key, entry.buyer)
    end
    entry.state, entry.order, waiting = state, order_id or '0', waiting - 1
    save_entry(entry, state ~= WON_ENTRY)
end

-- `joining` is the scores and buyers for `line`, and `joining_by_size` those for `line_by_size`.
local function record_all(joining, joining_by_size)
    record_wins(#travelling > 0 and table.concat(travelling, ' '))
    if joined_campaign > 0 then redis.call('HSET', campaign_key, unpack(campaign_holders)) end
    if not line_was_changed then return end
    redis.call('HSET', entries, unpack(saved))
    if #joining > 0 then redis.call('ZADD', line, unpack(joining)) end
    if #joining_by_size > 0 then redis.call('ZADD', line_by_size, unpack(joining_by_size)) end
    redis.call('HSET', sale, 'waiting', digits(waiting), 'line_changes', digits(line_changes), 'line_changed', digits(now / 1e3))
    record_sizes()
end
