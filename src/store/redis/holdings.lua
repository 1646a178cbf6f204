#!lua flags=no-writes
-- Reads what is known of some buyers in one step.
-- KEYS holders, order_ids   ARGV buyers...   Returns {{1 if a holder...}, {order id...}}
local holders, order_ids = unpack(KEYS)

return {redis.call('SMISMEMBER', holders, unpack(ARGV)), redis.call('HMGET', order_ids, unpack(ARGV))}
