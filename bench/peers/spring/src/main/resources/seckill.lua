-- Takes one unit for one buyer.
-- ARGV voucher, buyer   Returns 0 accepted | 1 sold out | 2 duplicate
local voucher, buyer = unpack(ARGV)
local stock, buyers = 'seckill:stock:' .. voucher, 'seckill:order:' .. voucher

if tonumber(redis.call('GET', stock)) <= 0 then return 1 end
if redis.call('SISMEMBER', buyers, buyer) == 1 then return 2 end
redis.call('INCRBY', stock, -1)
redis.call('SADD', buyers, buyer)
return 0
