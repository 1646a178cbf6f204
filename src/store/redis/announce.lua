#!lua flags=allow-oom
-- Lists sales as active, even at maxmemory, when their outboxes must drain.
-- KEYS active sales   ARGV a fresh token, the sales' places...
local active, token = KEYS[1], ARGV[1]

for at = 2, #ARGV do redis.call('HSET', active, ARGV[at], token) end
return 'announced'
