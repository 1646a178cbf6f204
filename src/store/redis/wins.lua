#!lua flags=no-writes
-- Reads what some buyers hold in one sale, in one step.
-- KEYS sale, holders, order_ids, claims   ARGV 1 to look for holders without an order id too, buyers...
-- Returns {first price, and for each holder: buyer, order id, details}. The order id is missing for a win through the
-- Java app, and where the details may have been lost.
local sale, holders, order_ids, claims = unpack(KEYS)
local buyers = {unpack(ARGV, 2)}

local ids = redis.call('HMGET', order_ids, unpack(buyers))
local held = ARGV[1] == '1' and redis.call('SMISMEMBER', holders, unpack(buyers)) or {}
local found, detail_count, none_lost = {false}, nil, nil
for i, buyer in ipairs(buyers) do
    if ids[i] and not detail_count then
        local first_price, detailed = unpack(redis.call('HMGET', sale, 'first_price', 'detailed'))
        detail_count = redis.call('HLEN', claims)
        found[1], none_lost = first_price, detail_count >= (tonumber(detailed) or 0)
    end
    if ids[i] or held[i] == 1 then
        local details = ids[i] and detail_count > 0 and redis.call('HGET', claims, ids[i])
        local size = #found
        found[size + 1], found[size + 2], found[size + 3] = buyer, (details or none_lost) and ids[i] or false, details
    end
end
return found
