-- Makes many simple locks last for at least `lease`, each only if its holder still has it.
-- KEYS lock, lock, ...   ARGV lease, owner, owner, ...   Returns, for each lock, 1 if it is held | 0 if gone
local lease = ARGV[1]

local held = {}
for i, lock in ipairs(KEYS) do
    -- pcall, because one key that became another type must not fail the others.
    held[i] = redis.pcall('GET', lock) == ARGV[i + 1] and 1 or 0
    if held[i] == 1 then redis.call('PEXPIRE', lock, lease, 'GT') end
end
return held
