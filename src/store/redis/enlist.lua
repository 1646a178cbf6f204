#!lua flags=allow-oom
-- Lists sales for the relays, even at maxmemory, when their outboxes must drain.
-- KEYS sales   ARGV sale ids...
return redis.call('SADD', KEYS[1], unpack(ARGV))
