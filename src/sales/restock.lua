#!lua flags=allow-oom
-- Moves a sale to a new total, once for each restock, unless that is below what is taken.
-- KEYS sale, stock   ARGV generation, restock number, target total
-- Returns the total afterwards, or nil if that generation of the sale is not loaded.
local sale, stock_key = unpack(KEYS)
local expected_generation, number, target = unpack(ARGV)

local generation, applied, total, rebuilding =
    unpack(redis.call('HMGET', sale, 'generation', 'version', 'total', 'rebuild_token'))
local stock = tonumber(redis.call('GET', stock_key))
if generation ~= expected_generation or not stock or rebuilding then return nil end
if tonumber(applied) >= tonumber(number) then return total end

if stock + target - total >= 0 then
    redis.call('SET', stock_key, string.format('%d', stock + target - total))
    total = target
end
redis.call('HSET', sale, 'version', number, 'total', total)
return total
