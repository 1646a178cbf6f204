#!lua flags=allow-oom
-- Puts the units of ended orders back on sale. Safe to repeat.
-- Beside the Java app the buyer stays a holder, so a marker for each order does that job.
-- KEYS sale, stock, holders, order_ids, released   ARGV buyer and order id pairs, packed
-- Returns released | not_loaded
local sale, stock, holders, order_ids, released = unpack(KEYS)
local orders = unpack(ARGV)

local shared, mark = unpack(redis.call('HMGET', sale, 'shared', 'mark'))
if not shared or mark or not tonumber(redis.call('GET', stock)) then return 'not_loaded' end

local freed = 0
for buyer, order_id in string.gmatch(orders, '(%S+) (%S+)') do
    if shared == '1' then
        freed = freed + redis.call('SADD', released, order_id)
    elseif redis.call('HGET', order_ids, buyer) == order_id then
        redis.call('SREM', holders, buyer)
        freed = freed + redis.call('HDEL', order_ids, buyer)
    end
end
if freed > 0 then redis.call('INCRBY', stock, freed) end
return 'released'
