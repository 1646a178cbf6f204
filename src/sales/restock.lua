#!lua flags=allow-oom
-- Moves a sale to a new total, once for each restock, unless that is below what is taken.
-- KEYS all of the sale's   ARGV the sale's id, generation, restock number, target total
-- Returns the total afterwards, or nil if that generation of the sale is not loaded.
-- include store/redis/campaign.lua
local sale_id, expected_generation, number, target = unpack(ARGV)

local generation, applied, total, rebuilding =
    unpack(redis.call('HMGET', sale, 'generation', 'version', 'total', 'rebuild_token'))
local stock = tonumber(redis.call('GET', stock_key))
if generation ~= expected_generation or not stock or rebuilding then return nil end
if tonumber(applied) >= tonumber(number) then return total end

if stock + target - total >= 0 then
    redis.call('SET', stock_key, digits(stock + target - total))
    total = target
    publish_demand(sale_id)
end
redis.call('HSET', sale, 'version', number, 'total', total)
return total
