#!lua flags=allow-oom
-- Puts the units of ended orders back on sale. Safe to repeat: it acts only while a buyer holds that very order.
-- Units that would satisfy an entry of the line are never sold to anyone else; see line/admit_by_rules.lua.
-- KEYS all of the sale's   ARGV buyer and order id pairs, the sale's id, 1 if the buyers let the orders go
-- Returns released | not_loaded | beside_hmdp, for a sale that hmdp/release_beside.lua must do this for
-- include store/redis/sale_keys.lua
-- include store/redis/sizes.lua
local orders, sale_id, let_go = unpack(ARGV)

local shared, rebuilding, ruled, detailed, may_rebuy, campaign =
    unpack(redis.call('HMGET', sale, 'shared', 'rebuild_token', 'rules', 'detailed', 'may_rebuy', 'campaign'))
local stock = read_stock()
if not shared or not stock or rebuilding then return 'not_loaded' end
if shared == '1' then return 'beside_hmdp' end
if (ruled or detailed) and not sizes_agree() then return 'not_loaded' end

local freed, units = 0, 0
for buyer, order_id in string.gmatch(orders, '(%S+) (%S+)') do
    if redis.call('HGET', order_ids, buyer) == order_id then
        local details = detailed and redis.call('HGET', claims, order_id)
        freed, units = freed + 1, units + (details and details:match('^%d+') or 1)
        redis.call('SREM', holders, buyer)
        redis.call('HDEL', order_ids, buyer)
        if details then redis.call('HDEL', claims, order_id) end
        if may_rebuy == '0' and let_go == '1' then redis.call('SADD', forfeited, buyer) end
        if campaign and redis.call('HGET', campaign_key, buyer) == sale_id .. ' ' .. order_id then
            redis.call('HDEL', campaign_key, buyer)
        end
    end
end
if freed == 0 then return 'released' end
redis.call('INCRBY', stock_key, digits(units))
if units > freed then redis.call('HINCRBY', sale, 'extra', digits(freed - units)) end
if ruled or detailed then record_sizes() end
return 'released'
