#!lua flags=allow-oom
-- Applies an edit, unless a later one came first, or an entry waits that the new rules might not have admitted.
-- KEYS all of the sale's
-- ARGV the sale's id, edit number, 1 if it requires another group, the lowered max_quantity or 0, fields and values...
-- Returns applied | ignored | entries_wait
-- include store/redis/campaign.lua
-- include store/redis/keep_pause.lua
local sale_id, edit_number, requires_group, max_quantity = ARGV[1], ARGV[2], ARGV[3] == '1', tonumber(ARGV[4])
local fields = {unpack(ARGV, 5)}

local current, waiting = unpack(redis.call('HMGET', sale, 'revision', 'waiting'))
current, waiting = tonumber(current), tonumber(waiting) or 0
if not current or current > tonumber(edit_number) then return 'ignored' end

local function may_ask_for_more()
    -- The entries of a draw are not in the line before they have their ranks.
    if redis.call('ZCARD', line) < waiting then return true end
    return redis.call('ZCOUNT', line_by_size, digits((max_quantity + 1) * SIZE), '+inf') > 0
end
if waiting > 0 and (requires_group or (max_quantity > 0 and may_ask_for_more())) then return 'entries_wait' end

redis.call('HSET', sale, 'revision', edit_number, unpack(fields))
local price = redis.call('HGET', sale, 'price')
if price then redis.call('HSETNX', sale, 'first_price', price) end
keep_pause_unless_resumed(redis.call('HGET', sale, 'unsaved_pause'))
publish_terms(sale_id)
return 'applied'
