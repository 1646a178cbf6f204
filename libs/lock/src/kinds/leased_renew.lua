-- Extends many claims, each only if all its permits are still leased.
-- KEYS pool, leases, label, pool, leases, label, ...   ARGV lease, claim, claim, ...
-- Returns, for each claim, 1 if renewed | 0 if gone
local lease, now = ARGV[1], clock()

local function renew(pool, leases, label, claim)
    local members = members_of(claim)
    for _, ends in ipairs(redis.call('ZMSCORE', leases, unpack(members))) do
        if not ends or tonumber(ends) <= now then return false end
    end
    for _, member in ipairs(members) do redis.call('ZADD', leases, now + lease, member) end
    if current_label(pool, label) then expire_with_last_lease(pool, leases, label) end
    return true
end

local renewed = {}
for i = 1, #ARGV - 1 do
    local leases = KEYS[3 * i - 1]
    -- One key that became another type must not fail the others.
    local intact = redis.call('TYPE', leases).ok == 'zset'
    renewed[i] = intact and renew(KEYS[3 * i - 2], leases, KEYS[3 * i], ARGV[i + 1]) and 1 or 0
end
return renewed
