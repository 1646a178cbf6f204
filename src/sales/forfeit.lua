#!lua flags=allow-oom
-- Notes buyers who have let an order go. Safe to repeat.
-- KEYS all of the sale's   ARGV the sale's id, 1 in a campaign, buyers...
-- include store/redis/campaign.lua
local mark, in_campaign, buyers = forfeit_mark(ARGV[1]), ARGV[2] == '1', {unpack(ARGV, 3)}

if redis.call('EXISTS', sale) == 0 then return 0 end
for at, record in ipairs(in_campaign and redis.call('HMGET', campaign_key, unpack(buyers)) or {}) do
    if not (record and record:find(mark)) then redis.call('HSET', campaign_key, buyers[at], (record or '') .. mark) end
end
return redis.call('HINCRBY', sale, 'forfeits', redis.call('SADD', forfeited, unpack(buyers)))
