#!lua flags=no-writes
-- Reads the details of some orders. An order without any is one unit at the sale's first price.
-- KEYS sale, claims   ARGV order ids...   Returns {first price, 1 if no details can have been lost, {details...}}
local sale, claims = unpack(KEYS)

local first_price, detailed = unpack(redis.pcall('HMGET', sale, 'first_price', 'detailed'))
local size = redis.pcall('HLEN', claims)
if type(size) ~= 'number' then return {false, 0, {}} end
return {first_price or false, size >= (tonumber(detailed) or 0) and 1 or 0, redis.call('HMGET', claims, unpack(ARGV))}
