-- The functions that scripts add to selling.lua to apply a sale's rules. They need all of the sale's keys.
-- include purchase/selling.lua
-- include store/redis/sizes.lua

-- Returns the table that the other functions take, or nil if one of the keys that rules add was lost.
local function read_rules(selling)
    local max_quantity, required_group, may_rebuy, forfeits, detailed =
        unpack(redis.call('HMGET', sale, 'max_quantity', 'required_group', 'may_rebuy', 'forfeits', 'detailed'))
    if (selling.has_rules or detailed) and not sizes_agree() then return nil end
    return {max_quantity = selling.has_rules and tonumber(max_quantity) or 1, required_group = required_group or '',
            bars_buyers = may_rebuy == '0' and (tonumber(forfeits) or 0) > 0,
            sale_id = selling.name:match('^%d+'), in_campaign = selling.name:find('@'), joined_campaign = {}}
end

-- A campaign's record gives each buyer's sale and order. A buyer who still waits in the sale's line has NO_ORDER.
local NO_ORDER = '0'
local function campaign_record(rules, order_id) return rules.sale_id .. ' ' .. order_id end

local function join_campaign(rules, buyer, order_id)
    if rules.in_campaign then append_pair(rules.joined_campaign, buyer, campaign_record(rules, order_id)) end
end

local function record_campaign(rules)
    if rules.joined_campaign[1] then redis.call('HSET', campaign_key, unpack(rules.joined_campaign)) end
end

-- As `wins.grant`, and the winner can then win in no other sale of the campaign.
local function grant_by_rules(selling, rules, buyer, quantity, details)
    local order_id = selling.wins.grant(buyer, quantity, details)
    if order_id then join_campaign(rules, buyer, order_id) end
    return order_id
end
