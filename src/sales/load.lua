-- Opens a sale for the first time, unless someone did. What the Java app made of it is kept as it is.
-- KEYS sale, stock, holders   ARGV total, MySQL's stock, the sale's fields and values...
-- Returns loaded | needs_rebuild
local sale, stock_key, holders = unpack(KEYS)
local total, stock = tonumber(ARGV[1]), tonumber(ARGV[2])
local fields = {unpack(ARGV, 3)}

if redis.call('EXISTS', sale) == 1 then return 'loaded' end
local found = tonumber(redis.call('GET', stock_key))
local untouched = (found or stock) == total and redis.call('SCARD', holders) == 0
if not found and not untouched then return 'needs_rebuild' end

redis.call('HSET', sale, unpack(fields))
if not found then redis.call('SET', stock_key, stock) end
if not untouched then redis.call('HSET', sale, 'shared', 1) end
return 'loaded'
