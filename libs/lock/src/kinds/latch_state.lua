-- Comes before the latch's scripts. In Redisson's format `latch` holds the count, and is absent at zero.
-- The label of a latch that we set names its round: the time from one setting to the next.
-- KEYS latch, label, leases, [receipt]   ARGV idle_limit, channel, sharded, ...
local latch, label, leases, receipt = unpack(KEYS)
local idle_limit, channel, sharded = ARGV[1], ARGV[2], ARGV[3]

local text = redis.call('GET', latch)
local count, round = tonumber(text or 0), current_label(latch, label)
if not count then return redis.error_reply('WRONGTYPE it is not a latch') end
if redis.call('EXISTS', leases) == 1 then return redis.error_reply('WRONGTYPE it is a leased semaphore') end

local function postpone_expiry()
    local expiry = math.max(clock() + idle_limit, redis.call('PEXPIRETIME', latch))
    redis.call('PEXPIREAT', latch, expiry)
    redis.call('PEXPIREAT', label, expiry)
end
