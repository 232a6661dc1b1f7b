-- The common checkpoint: one fixed window, not of whole days, with no ban. It counts as counters.lua
-- would, in two commands for each key and with nothing to set up. It follows clock.lua.
--
-- KEYS: a counter for each checkpoint. ARGV: the time, window, capacity and most permits wanted.
-- Reply: the time, then for each key: the permits used before this call, and when its window ends.
--   A count of -1 says that the key holds something else, which is left alone.
local window, capacity, wanted = tonumber(ARGV[2]), tonumber(ARGV[3]), tonumber(ARGV[4])
local try, match = redis.pcall, string.match

-- Reading and printing numbers is slow here, so the end that nearly all keys share is printed once.
local usual_end = now - now % window + window
local usual_text, usual_ttl = format('%d', usual_end), format('%d', usual_end - now + grace)

local function take(key)
  local used, ends, ends_text, ttl = 0, usual_end, usual_text, usual_ttl
  local value = try('GET', key)
  if value then
    local problem = value.err
    if problem and not string.find(problem, 'WRONGTYPE') then error(problem) end
    local count, last = match(problem or value, '^(%d+) (%d+)$')
    if not count then return -1, 0 end
    if last == usual_text then
      used = tonumber(count)
    elseif now < tonumber(last) then
      used = tonumber(count)
      -- A small step back is waited out, as the earlier window would refill the key twice.
      if last - now <= window + 1000 then
        ends, ends_text, ttl = tonumber(last), last, format('%d', last - now + grace)
      end
    end
  end

  local after = used + wanted
  if after > capacity then after = max(used, capacity) end
  call('SET', key, format('%d %s', after, ends_text), 'PX', ttl)
  return used, ends
end

local reply = {now}
for i = 1, #KEYS do reply[2 * i], reply[2 * i + 1] = take(KEYS[i]) end
return reply
