#!lua flags=allow-oom
-- Applies an edit, unless a later one came first.
-- KEYS sale   ARGV edit number, fields and values...  Returns applied | ignored
local sale = unpack(KEYS)
local edit_number, fields = ARGV[1], {unpack(ARGV, 2)}

local current = tonumber(redis.call('HGET', sale, 'revision'))
if not current or current > tonumber(edit_number) then return 'ignored' end
redis.call('HSET', sale, 'revision', edit_number, unpack(fields))
local rules, price = unpack(redis.call('HMGET', sale, 'rules', 'price'))
if rules then redis.call('HSETNX', sale, 'mark', 'rules') end
if price then redis.call('HSETNX', sale, 'first_price', price) end
if redis.call('HGET', sale, 'unsaved_pause') == '1' then redis.call('HSET', sale, 'paused', 1) end
return 'applied'
