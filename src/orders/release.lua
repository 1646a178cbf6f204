#!lua flags=allow-oom
-- Puts the units of ended orders back on sale. Safe to repeat: it acts only while a buyer holds that very order.
-- KEYS sale, stock, holders, order_ids   ARGV buyer and order id pairs, packed
-- Returns released | not_loaded | beside_hmdp, for a sale that hmdp/holders.lua must do this for
local sale, stock, holders, order_ids = unpack(KEYS)
local orders = unpack(ARGV)

local shared, mark = unpack(redis.call('HMGET', sale, 'shared', 'mark'))
local units = tonumber(redis.call('GET', stock))
if not shared or mark or not units then return 'not_loaded' end
if shared == '1' then return 'beside_hmdp' end

local freed = 0
for buyer, order_id in string.gmatch(orders, '(%S+) (%S+)') do
    if redis.call('HGET', order_ids, buyer) == order_id then
        redis.call('SREM', holders, buyer)
        freed = freed + redis.call('HDEL', order_ids, buyer)
    end
end
if freed > 0 then redis.call('SET', stock, string.format('%d', units + freed)) end
return 'released'
