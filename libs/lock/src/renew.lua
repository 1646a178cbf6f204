-- Extends many leases, each only if its holder's field is still there, and never shortens one.
-- KEYS lock, marker, lock, marker, ... (a lock without a marker is given twice)   ARGV lease, field, field, ...
-- Returns, for each lock, 1 if renewed | 0 if gone
local lease = ARGV[1]
local length = tonumber(lease)

local renewed = {}
for i = 1, #ARGV - 1 do
    local lock, marker, field = KEYS[2 * i - 1], KEYS[2 * i], ARGV[i + 1]
    -- pcall, because one key that became another type must not fail the others.
    renewed[i] = redis.pcall('HEXISTS', lock, field) == 1 and 1 or 0
    if renewed[i] == 1 then
        if redis.call('PTTL', lock) < length then redis.call('PEXPIRE', lock, lease) end
        if marker ~= lock then renewed[i] = redis.call('PEXPIRE', marker, lease) end
    end
end
return renewed
