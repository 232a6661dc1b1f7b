-- The other common checkpoint: one token of a bucket that can hold one, with no ban. It counts as
-- counters.lua would, with nothing to set up. It follows clock.lua and bucket.lua.
--
-- KEYS: a counter for each checkpoint. ARGV: the time, window, capacity and limit.
-- Reply: the time, then for each key: the tokens that it lacked before this call, when it is full,
--   when more will remain, and when it would be full had nothing been taken. A count of -1 says that
--   the key holds something else, which is left alone.
local window, capacity, limit = tonumber(ARGV[2]), tonumber(ARGV[3]), tonumber(ARGV[4])
local try, now_text = redis.pcall, format('%d', now)

local function take(key)
  local state = try('HMGET', key, 'lacking', 'parts', 'at', 'debt')
  if state.err and not string.find(state.err, 'WRONGTYPE') then error(state.err) end
  local used, parts, owes = refill(state, window, limit, capacity)
  if not used then
    if call('EXISTS', key) == 1 then return -1, 0, 0, 0 end
    used, parts = 0, 0
  end

  local round_up = limit - 1 - parts
  local passes = used < capacity
  local missing = (passes or owes) and used or capacity
  local reset_untaken = used == 0 and now or now + divide(window, missing, round_up, limit)
  local reset = passes and now + divide(window, used + 1, round_up, limit) or reset_untaken
  local more = now + divide(window, owes and used - capacity + 1 or 1, round_up, limit)
  local lacking = format('%d', passes and used + 1 or used)
  call('HSET', key, 'lacking', lacking, 'parts', format('%d', parts), 'at', now_text)
  if state[4] then save_debt(key, state, owes, limit, capacity) end
  call('PEXPIRE', key, format('%d', reset - now + grace))
  return used, reset, more, reset_untaken
end

local reply = {now}
for i = 1, #KEYS do
  local at = 4 * i - 2
  reply[at], reply[at + 1], reply[at + 2], reply[at + 3] = take(KEYS[i])
end
return reply
