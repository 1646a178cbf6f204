#!lua flags=allow-oom
-- Stops a sale for good, unless somebody has won or entered it.
-- KEYS all of the sale's   Returns withdrawn | touched
-- include store/redis/sale_keys.lua

if redis.call('SCARD', holders) + redis.call('XLEN', outbox) + redis.call('HLEN', entries) > 0 then return 'touched' end
redis.call('DEL', sale, stock_key)
return 'withdrawn'
