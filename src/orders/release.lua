#!lua flags=allow-oom
-- Takes units from their orders, and puts them back on sale or writes them off. Safe to repeat: it acts only while a
-- buyer holds that very order, with more units than it is to keep.
-- Units that would satisfy an entry of the line are never sold to anyone else; see line/admit_by_rules.lua.
-- KEYS all of the sale's
-- ARGV buyer and order id pairs, the sale's id, 1 if the buyers let the orders go, the units that each order keeps,
--      1 if the others go back on sale, the units that each order kept before (0: this is its first release)
-- Returns released | released_to_line, if entries wait | not_loaded | too_early |
--         beside_hmdp, for a sale that hmdp/release_beside.lua must do this for
-- include store/redis/campaign.lua
-- include store/redis/sizes.lua
local orders, sale_id, let_go, kept, restocks = ARGV[1], ARGV[2], ARGV[3] == '1', tonumber(ARGV[4]), ARGV[5] == '1'

local shared, rebuilding, ruled, detailed, may_rebuy, campaign, waiting =
    unpack(redis.call('HMGET', sale, 'shared', 'rebuild_token', 'rules', 'detailed', 'may_rebuy', 'campaign', 'waiting'))
local stock = read_stock()
if not shared or not stock or rebuilding then return 'not_loaded' end
if shared == '1' then return 'beside_hmdp' end
if (ruled or detailed) and not sizes_agree() then return 'not_loaded' end

local function units_of(details) return details and tonumber(details:match('^%d+')) or 1 end

-- A release that overtook an earlier one would also free that one's units, which may be meant to be written off.
local kept_before = tonumber(ARGV[6])
if kept_before > 0 then
    for order_id in string.gmatch(orders, '%S+ (%S+)') do
        if units_of(redis.call('HGET', claims, order_id)) > kept_before then return 'too_early' end
    end
end

local function remove_holder(buyer, order_id, details)
    redis.call('SREM', holders, buyer)
    redis.call('HDEL', order_ids, buyer)
    if details then redis.call('HDEL', claims, order_id) end
    if may_rebuy == '0' and let_go then redis.call('SADD', forfeited, buyer) end
end

local buyers, removed_holders, units = {}, 0, 0
for buyer, order_id in string.gmatch(orders, '(%S+) (%S+)') do
    if redis.call('HGET', order_ids, buyer) == order_id then
        local details = detailed and redis.call('HGET', claims, order_id)
        local held = units_of(details)
        if kept == 0 then
            remove_holder(buyer, order_id, details)
            removed_holders = removed_holders + 1
        elseif held > kept then
            redis.call('HSET', claims, order_id, digits(kept) .. details:match(' .*'))
        end
        buyers[#buyers + 1], units = buyer, units + math.max(held - kept, 0)
    end
end
local released = (tonumber(waiting) or 0) > 0 and 'released_to_line' or 'released'
if units == 0 then return released end

-- The stock, the holders and `extra` always add up to the total.
local restocked = restocks and units or 0
if restocks then redis.call('INCRBY', stock_key, digits(units)) else redis.call('HINCRBY', sale, 'written_off', digits(units)) end
if restocked ~= removed_holders then redis.call('HINCRBY', sale, 'extra', digits(removed_holders - restocked)) end
if ruled or detailed then record_sizes() end
if campaign then
    correct_records(sale_id, buyers)
    count_taken(sale_id, -restocked)
    publish_demand(sale_id)
end
return released
