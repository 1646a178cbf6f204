#!lua flags=allow-oom
-- Changes the holders of a sale that the Java app sells too. There a buyer stays a holder for good, so the set
-- `released` remembers which orders have given their unit back. Safe to repeat.
-- KEYS sale, stock, holders, order_ids, released   ARGV step, a rebuild's mark or '', buyer and order id pairs
-- Returns done | not_loaded
local sale, stock, holders, order_ids, released = unpack(KEYS)
local step, expected_mark, orders = unpack(ARGV)

local shared, mark = unpack(redis.call('HMGET', sale, 'shared', 'rebuild_token'))
if (mark or '') ~= expected_mark then return 'not_loaded' end
if step == 'release' and (shared ~= '1' or not tonumber(redis.call('GET', stock))) then return 'not_loaded' end

for buyer, order_id in string.gmatch(orders, '(%S+) (%S+)') do
    if step == 'forget' then
        redis.call('SREM', holders, buyer)
    elseif step == 'keep' then
        redis.call('SADD', holders, buyer)
        redis.call('HSETNX', order_ids, buyer, order_id)
        redis.call('SADD', released, order_id)
    elseif redis.call('SADD', released, order_id) == 1 then
        redis.call('SET', stock, string.format('%d', redis.call('GET', stock) + 1))
    end
end
return 'done'
