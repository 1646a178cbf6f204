-- Opens a sale for the first time, unless someone did. What the Java app made of it is kept as it is.
-- KEYS sale, stock, holders, and in a campaign its record
-- ARGV total, MySQL's stock, 1 for the first sale of a campaign, Redis's history, the sale's fields and values...
-- Returns loaded | needs_rebuild
local sale, stock_key, holders, campaign = unpack(KEYS)
local total, stock, begins_campaign, history = tonumber(ARGV[1]), ARGV[2], ARGV[3] == '1', ARGV[4]
local fields = {'history', unpack(ARGV, 4)}

if redis.call('EXISTS', sale) == 1 then return 'loaded' end
local found, holder_count = redis.pcall('GET', stock_key), redis.pcall('SCARD', holders)
if type(found) == 'table' or type(holder_count) == 'table' then return 'needs_rebuild' end
local untouched = tonumber(found or stock) == total and holder_count == 0
if not found and not untouched then return 'needs_rebuild' end

redis.call('HSET', sale, unpack(fields))
-- A sale is no newer than its campaign's record, and waits for that one's rebuild.
local history_of_campaign = campaign and not begins_campaign and redis.pcall('HGET', campaign, '#')
if type(history_of_campaign) == 'string' then redis.call('HSET', sale, 'history', history_of_campaign) end
if not found then redis.call('SET', stock_key, stock) end
if not untouched then redis.call('HSET', sale, 'shared', 1) end
if begins_campaign then redis.call('HSET', campaign, '#', history) end
return 'loaded'
