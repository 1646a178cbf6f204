-- The functions that scripts add to selling.lua to apply a sale's rules. They need all of the sale's keys.
-- include purchase/selling.lua
-- include store/redis/sizes.lua
-- include store/redis/campaign.lua

-- Returns the table that the other functions take, or nil if one of the keys that rules add was lost.
local function read_rules(selling)
    local max_quantity, required_group, group_until, may_rebuy, forfeits, detailed, capacity, max_units = unpack(redis.call(
        'HMGET', sale, 'max_quantity', 'required_group', 'group_until', 'may_rebuy', 'forfeits', 'detailed', 'capacity', 'max_units'))
    if (selling.has_rules or detailed) and not sizes_agree() then return nil end
    local sale_id = selling.name:match('^%d+')
    return {max_quantity = selling.has_rules and tonumber(max_quantity) or 1, required_group = required_group or '',
            is_open_to_all = tonumber(group_until) and selling.now >= group_until * 1e3,
            bars_buyers = may_rebuy == '0' and (tonumber(forfeits) or 0) > 0,
            sale_id = sale_id, in_campaign = selling.name:find('@'), max_units = tonumber(max_units),
            hall = read_hall(sale_id, capacity), new_records = {}}
end

-- Returns the units that the buyer with this record holds or waits for in the campaign's other sales, and the sale and order
-- of the first of them.
local function held_elsewhere(rules, record)
    local held, first = 0, nil
    for sale_id, order_id, units in record:gmatch(',(%d+) (%d+) (%d+)') do
        if sale_id ~= rules.sale_id then held, first = held + units, first or sale_id .. ' ' .. order_id end
    end
    return held, first
end

local function has_forfeited_elsewhere(rules, record)
    for sale_id in record:gmatch(',(%d+) forfeited') do
        if sale_id ~= rules.sale_id and not redis.call('HGET', campaign_key, 'forgives:' .. sale_id) then return true end
    end
    return false
end

-- `record` is what the campaign had of the buyer so far.
local function join_campaign(rules, buyer, record, order_id, units)
    if not rules.in_campaign then return end
    append_pair(rules.new_records, buyer, without_portion(record, rules.sale_id) .. portion(rules.sale_id, order_id, units))
end

local function record_campaign(selling, rules)
    if not rules.new_records[1] then return end
    redis.call('HSET', campaign_key, unpack(rules.new_records))
    count_taken(rules.sale_id, selling.wins and selling.wins.stock_before - selling.stock or 0)
end

-- As `wins.grant`, and the campaign then counts the win too.
local function grant_by_rules(selling, rules, buyer, record, quantity, details)
    local order_id = selling.wins.grant(buyer, quantity, details)
    if not order_id then return nil end
    join_campaign(rules, buyer, record, order_id, quantity)
    if rules.hall then rules.hall.room = rules.hall.room - quantity end
    return order_id
end
