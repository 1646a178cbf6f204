#!lua flags=allow-oom
-- Takes sales off the active list, unless they were announced again since the caller read their tokens.
-- KEYS active sales   ARGV place and token pairs...
local active = KEYS[1]

for at = 1, #ARGV, 2 do
    if redis.call('HGET', active, ARGV[at]) == ARGV[at + 1] then redis.call('HDEL', active, ARGV[at]) end
end
return 'done'
