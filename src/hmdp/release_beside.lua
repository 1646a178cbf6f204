#!lua flags=allow-oom
-- Puts units back on sale in a sale that the Java app sells too. There a buyer stays a holder for good, so the set
-- `released` remembers which orders have given their unit back. Safe to repeat.
-- KEYS sale, stock, released   ARGV buyer and order id pairs   Returns done | not_loaded
local sale, stock, released = unpack(KEYS)
local beside_hmdp, rebuilding = unpack(redis.call('HMGET', sale, 'shared', 'rebuild_token'))
if rebuilding or beside_hmdp ~= '1' or not tonumber(redis.call('GET', stock)) then return 'not_loaded' end

for order_id in string.gmatch(ARGV[1], '%S+ (%S+)') do
    if redis.call('SADD', released, order_id) == 1 then
        redis.call('SET', stock, string.format('%d', redis.call('GET', stock) + 1))
    end
end
return 'done'
