#!lua flags=allow-oom
-- Gives what an erased buyer has in one sale to their alias. What they have won or entered since stays. Safe to repeat.
-- KEYS all of the sale's   ARGV the sale's id, Redis's history, the buyer, the alias, their order ids and tickets...
-- Returns renamed | not_loaded
-- include store/redis/sizes.lua
-- include store/redis/campaign.lua
local sale_id, history, buyer, alias = unpack(ARGV, 1, 4)
local is_erased = {}
for at = 5, #ARGV do is_erased[ARGV[at]] = true end

local stamp, rebuilding, campaign = unpack(redis.call('HMGET', sale, 'history', 'rebuild_token', 'campaign'))
if stamp ~= history or rebuilding or not read_stock() or not sizes_agree() then return 'not_loaded' end

local function rename_member(key)
    if redis.call('SREM', key, buyer) == 1 then redis.call('SADD', key, alias) end
end

local function rename_field(key, value)
    redis.call('HSET', key, alias, value)
    redis.call('HDEL', key, buyer)
end

-- A holder who won through the Java app has no order id here.
local order_id = redis.call('HGET', order_ids, buyer)
if not order_id or is_erased[order_id] then rename_member(holders) end
if order_id and is_erased[order_id] then
    rename_field(order_ids, order_id)
    local details = redis.call('HGET', claims, order_id)
    if details then redis.call('HSET', claims, order_id, (details:gsub('%w+$', 's'))) end
end
rename_member(forfeited)

local entry = read_entry(redis.call('HGET', entries, buyer))
if entry and is_erased[entry.ticket] then
    rename_field(entries, entry.state .. ' ' .. alias .. entry.words:match('^%a %d+(.* )%w+$') .. 's')
    for _, key in ipairs{line, line_by_size} do
        local turn = redis.call('ZSCORE', key, buyer)
        if turn then
            redis.call('ZADD', key, turn, alias)
            redis.call('ZREM', key, buyer)
        end
    end
end
if campaign then correct_records(sale_id, {buyer, alias}) end
return 'renamed'
