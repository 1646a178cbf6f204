-- Comes before the scripts that count a pool's permits. It refuses a name that is neither unused nor a pool of
-- `size` permits, and writes nothing. `free` leaves out expired permits, which are among the `leased`.
-- KEYS pool, leases, label, ...   ARGV size, channel, sharded, ...
local pool, leases, label = KEYS[1], KEYS[2], KEYS[3]
local size, channel, sharded = tonumber(ARGV[1]), ARGV[2], ARGV[3]

local stored, leased = redis.call('GET', pool), redis.call('ZCARD', leases)
local free = tonumber(stored or size - leased)
local expiry = stored and redis.call('PEXPIRETIME', pool) or -1
local kind = expiry > 0 and current_label(pool, label)
if not free then return redis.error_reply('WRONGTYPE it is not a count of permits') end
if kind and kind ~= 'pool' then return redis.error_reply('WRONGTYPE it is a latch') end
if free + leased ~= size then
    return redis.error_reply('BADARGUMENT its pool has ' .. (free + leased) .. ' permits, not ' .. size)
end
