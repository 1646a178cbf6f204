#!lua flags=allow-oom
-- Closes a sale that is being deleted, unless somebody has won or entered it. If the deletion is never committed, the
-- keeper finds what looks like a rebuild that was left unfinished.
-- KEYS all of the sale's   Returns withdrawn | touched
-- include store/redis/sale_keys.lua

if redis.call('SCARD', holders) + redis.call('XLEN', outbox) + redis.call('HLEN', entries) > 0 then return 'touched' end
local stock = read_stock()
if stock then redis.call('HSET', sale, 'rebuild_token', 'deletion', 'rebuild_alive_at', 1, 'withheld_stock', digits(stock)) end
redis.call('DEL', stock_key)
return 'withdrawn'
