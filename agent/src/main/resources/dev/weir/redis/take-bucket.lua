-- The other common checkpoint: one bucket that can hold a token, with no ban. It answers each key
-- as counters.lua would, with nothing to set up. It follows divide.lua.
--
-- KEYS: a counter for each checkpoint. ARGV: window, capacity, limit, and the time or ''.

-- Before Redis 7, a script that reads the clock must be replicated by its effects.
if redis.replicate_commands then redis.replicate_commands() end

local call, tonumber = redis.call, tonumber
local window, capacity, limit = tonumber(ARGV[1]), tonumber(ARGV[2]), tonumber(ARGV[3])
local now, grace = tonumber(ARGV[4]), 60000
if not now then
  local time = call('TIME')
  now, grace = time[1] * 1000 + math.floor(time[2] / 1000), 0
end
local now_text = string.format('%d', now)

local function millis_to_grow(tokens, parts)
  return (divide(window, tokens, limit - 1 - parts, limit))
end

local function take(key)
  local state = redis.pcall('HMGET', key, 'lacking', 'parts', 'at')
  if state.err and not string.find(state.err, 'WRONGTYPE') then error(state.err) end
  local lacking, grown, at = tonumber(state[1]), tonumber(state[2]), tonumber(state[3])
  local used, parts = 0, 0
  if lacking and grown and at then
    local tokens, rest = divide(now > at and now - at or 0, limit, grown, window)
    if tokens > 0 then lacking = math.min(lacking, capacity) end
    if tokens < lacking then used, parts = lacking - tokens, rest end
  elseif call('EXISTS', key) == 1 then
    return {now, -1, 0, 0, 0, 0, 0, 0}
  end

  local passes = used < capacity
  local reset_untaken = used == 0 and now or now + millis_to_grow(math.min(used, capacity), parts)
  local reset = passes and now + millis_to_grow(used + 1, parts) or reset_untaken
  call('HSET', key, 'lacking', passes and used + 1 or used, 'parts', parts, 'at', now_text)
  call('PEXPIRE', key, reset - now + grace)
  if passes then return {now, 0, 0, 1, reset, capacity - used - 1, reset, reset_untaken} end
  return {now, millis_to_grow(1, parts), 0, 0, 0, 0, reset, reset}
end

local replies = {}
for i = 1, #KEYS do replies[i] = take(KEYS[i]) end
return replies
