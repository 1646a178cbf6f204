#!lua flags=allow-oom
-- Runs the commands of a purchase and of the journal on one key of no sale, and leaves that key to expire.
-- KEYS key   Returns done, or an error that names the command
local key = KEYS[1]
local commands = {
    {'DEL', key}, {'TIME'},
    {'XADD', key, '*', 'wins', ''}, {'XLEN', key}, {'DEL', key},
    {'SADD', key, '1'}, {'SMISMEMBER', key, '1'}, {'SCARD', key}, {'DEL', key},
    {'HSET', key, '1', '1'}, {'HGET', key, '1'}, {'HMGET', key, '1'}, {'HLEN', key}, {'DEL', key},
    {'ZADD', key, '1', '1'}, {'ZCOUNT', key, '1', '1'}, {'ZRANGEBYSCORE', key, '1', '1'}, {'ZPOPMIN', key},
    {'DECRBY', key, '1'}, {'GET', key}, {'PEXPIRE', key, '600000'}, {'PTTL', key},
}

for _, command in ipairs(commands) do
    local reply = redis.pcall(unpack(command))
    if type(reply) == 'table' and reply.err then
        redis.pcall('DEL', key)
        return redis.error_reply('ERR ' .. command[1] .. ' in a script: ' .. reply.err)
    end
end
return 'done'
