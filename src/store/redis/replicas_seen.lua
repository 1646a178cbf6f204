#!lua flags=allow-oom
-- Keeps the highest number of replicas that anybody has seen. A master forgets them when it restarts.
-- KEYS replicas seen   ARGV how many are online now   Returns that highest number
local most, online = tonumber(redis.call('GET', KEYS[1])) or 0, tonumber(ARGV[1])

if online > most then redis.call('SET', KEYS[1], ARGV[1]) end
return math.max(most, online)
