-- Everything that is done to counters. It mirrors dev.weir.limit and dev.weir.store.Meters step
-- for step, and a property test holds it to their answers. It follows divide.lua and pending.lua.
--
-- ARGV: the operation, the time or '' for Redis's, then for each charge: kind, window, limit,
--   capacity, ban, pending, group, shadow, amount, extra permits for a lease, receipt, when that
--   was given, the ends of nearby day windows. To settle, the amount is the change in the cost.
-- KEYS: for each charge its counter, then its ban and its pending permits if it has a ban or is to
--   be cleared.
-- Reply: the time, then for each charge: wait, banned, permits taken, receipt, remaining, reset,
--   and the reset had nothing been taken. A wait of -1 or -2 says that its first or second key
--   holds something else, which is left alone.

-- Before Redis 7, a script that reads the clock must be replicated by its effects.
if redis.replicate_commands then redis.replicate_commands() end

local call, format, floor, max, min = redis.call, string.format, math.floor, math.max, math.min
local operation = ARGV[1]
local for_real = operation == 'take'

-- A clock that is passed in need not keep pace with the one that expires keys.
local now, grace = tonumber(ARGV[2]), 60000
if not now then
  local time = call('TIME')
  now, grace = time[1] * 1000 + floor(time[2] / 1000), 0
end

-- Gives nil for a key of the wrong type.
local function read(...)
  local reply = redis.pcall(...)
  if type(reply) ~= 'table' or not reply.err then return reply end
  if not string.find(reply.err, 'WRONGTYPE') then error(reply) end
  return nil
end

-- Each algorithm has: load (lets time pass; false for a foreign key), until_free, take,
-- correct, reset_at, free_all and save. Saving always sets the TTL, and so repairs a lost one.
local algorithms = {}

function algorithms.fw(c)
  local ends, saved_end
  local function window_end()
    local previous
    for text in string.gmatch(c.day_ends, '%d+') do
      local day_end = tonumber(text)
      if previous and previous <= now and now < day_end then return day_end end
      previous = day_end
    end
    return now - (now - (previous or 0)) % c.window + c.window
  end
  function c.load()
    local value = read('GET', c.key)
    c.used, ends = 0, window_end()
    if not value then return value == false end
    local count, last = string.match(value, '^(%d+) (%d+)$')
    if not count then return false end
    saved_end = tonumber(last)
    if now < saved_end then
      c.used = tonumber(count)
      -- A small step back is waited out, as the earlier window would refill the key twice.
      if saved_end - now <= c.window + 1000 then ends = saved_end end
    end
    return true
  end
  function c.until_free() return ends - now end
  function c.reset_at() return ends end
  function c.take()
    c.used = c.used + min(c.amount + c.extra, c.capacity - c.used)
    return ends
  end
  function c.correct()
    if c.receipt == ends then c.used = max(0, c.used + c.amount) end
  end
  function c.free_all() c.used, ends = 0, saved_end or ends end
  function c.save(ttl)
    if saved_end or for_real then call('SET', c.key, format('%d %d', c.used, ends), 'PX', ttl) end
  end
end

-- The permits of one millisecond are the members time:0, time:1 and so on, with no gaps.
function algorithms.sw(c)
  local newest
  local function time_at(rank)
    return tonumber(call('ZRANGE', c.key, rank, rank, 'WITHSCORES')[2])
  end
  local function add(count, time)
    local first = call('ZCOUNT', c.key, time, time)
    for n = first, first + count - 1 do call('ZADD', c.key, time, format('%d:%d', time, n)) end
    newest = time
  end
  function c.load()
    c.used = read('ZCARD', c.key)
    if c.used and c.used > 0 then
      newest = time_at(-1)
      -- After the clock steps back, calls from its future count as made now.
      if newest > now then add(call('ZREMRANGEBYSCORE', c.key, now + 1, '+inf'), now) end
      c.used = c.used - call('ZREMRANGEBYSCORE', c.key, '-inf', now - c.window)
    end
    return c.used
  end
  function c.until_free() return time_at(c.used + c.amount - 1 - c.capacity) + c.window - now end
  function c.reset_at() return c.used == 0 and now or newest + c.window end
  function c.take()
    add(c.amount, now)
    c.used = c.used + c.amount
    return now
  end
  function c.correct()
    local more = now - c.receipt < c.window and min(c.amount, c.capacity - c.used) or 0
    if more > 0 then
      add(more, min(c.receipt, now))
      c.used = c.used + more
    elseif c.amount < 0 then
      local count = call('ZCOUNT', c.key, c.receipt, c.receipt)
      for n = max(0, count + c.amount), count - 1 do
        c.used = c.used - call('ZREM', c.key, format('%d:%d', c.receipt, n))
      end
    end
    newest = time_at(-1)
  end
  function c.free_all()
    call('DEL', c.key)
    c.used = 0
  end
  function c.save(ttl)
    if c.used > 0 then call('PEXPIRE', c.key, ttl) end
  end
end

function algorithms.tb(c)
  local parts, known = 0, false
  local function millis_to_grow(tokens)
    return (divide(c.window, tokens, c.limit - 1 - parts, c.limit))
  end
  function c.load()
    local state = read('HMGET', c.key, 'lacking', 'parts', 'at')
    if not state then return false end
    local lacking, grown, at = tonumber(state[1]), tonumber(state[2]), tonumber(state[3])
    c.used, known = 0, lacking and grown and at
    if not known then return call('EXISTS', c.key) == 0 end
    local tokens, rest = divide(max(0, now - at), c.limit, grown, c.window)
    -- A bucket that lacks more than a lowered capacity is just empty.
    if tokens > 0 then lacking = min(lacking, c.capacity) end
    if tokens < lacking then c.used, parts = lacking - tokens, rest end
    return true
  end
  function c.until_free() return millis_to_grow(min(c.used, c.capacity) + c.amount - c.capacity) end
  function c.reset_at()
    local missing = min(c.used, c.capacity)
    return missing == 0 and now or now + millis_to_grow(missing)
  end
  function c.take()
    c.used = c.used + c.amount
    return c.reset_at()
  end
  function c.correct()
    if c.amount > 0 or now < c.receipt then
      c.used = max(0, min(c.used + c.amount, max(c.used, c.capacity)))
    end
  end
  function c.free_all() c.used = 0 end
  function c.save(ttl)
    if c.used > 0 then
      call('HSET', c.key, 'lacking', c.used, 'parts', parts, 'at', now)
      call('PEXPIRE', c.key, ttl)
    elseif known then
      call('DEL', c.key)
    end
  end
end

local function load_ban(c)
  local value = read('GET', c.ban_key)
  if not value then return value == false end
  local start, length, awaited = string.match(value, '^(%d+) (%d+) (%d+)$')
  if not start then return false end
  c.ban_known, c.ban_start, c.awaited = true, min(tonumber(start), now), tonumber(awaited)
  c.ban_left = max(0, c.ban_start + length - now)
  pending.load(c, now)
  return true
end

local function save_ban(c, counter_ttl)
  if c.ban_left > 0 or c.awaited > 0 then
    local length = c.ban_left > 0 and now + c.ban_left - c.ban_start or 0
    local value = format('%d %d %d', c.ban_start, length, c.awaited)
    call('SET', c.ban_key, value, 'PX', max(c.ban_left + grace, c.awaited > 0 and counter_ttl or 0))
  elseif c.ban_known then
    call('DEL', c.ban_key)
  end
  pending.save(c, counter_ttl)
end

local function ask(c)
  if c.used + c.amount > c.capacity then
    c.wait = c.amount > c.capacity and c.window or c.until_free()
  end
  local over = c.wait > 0 and c.used - min(c.awaited, c.used) >= c.capacity
  if for_real and over and c.ban > 0 and c.ban_left == 0 then
    c.ban_start, c.ban_left = now, c.ban
  end
  c.wait = max(c.wait, c.ban_left)
end

local charges, refused_groups, passes = {}, {}, operation == 'take'
for at = 3, #ARGV, 13 do
  local c = {
    key = table.remove(KEYS, 1), kind = ARGV[at],
    window = tonumber(ARGV[at + 1]), limit = tonumber(ARGV[at + 2]),
    capacity = tonumber(ARGV[at + 3]), ban = tonumber(ARGV[at + 4]),
    pending = ARGV[at + 5] == '1', group = ARGV[at + 6], shadow = ARGV[at + 7] == '1',
    amount = tonumber(ARGV[at + 8]), extra = tonumber(ARGV[at + 9]),
    receipt = tonumber(ARGV[at + 10]), taken_at = tonumber(ARGV[at + 11]), day_ends = ARGV[at + 12],
    wait = 0, ban_start = now, ban_left = 0, awaited = 0, unnamed = 0,
  }
  charges[#charges + 1] = c
  c.ban_key = (c.ban > 0 or operation == 'clear') and table.remove(KEYS, 1)
  c.pending_key = c.ban_key and table.remove(KEYS, 1)
  algorithms[c.kind](c)
  if not c.load() then
    c.wait = -1
  elseif c.ban_key and not load_ban(c) then
    c.wait = -2
  elseif for_real or operation == 'peek' then
    ask(c)
    if c.wait > 0 then
      refused_groups[c.group] = true
      passes = passes and c.shadow
    end
  end
end

local function carry_out(c)
  local used, receipt = c.used, 0
  local reset_untaken = max(c.reset_at(), now + c.wait)
  if passes and not refused_groups[c.group] then
    receipt = c.take()
    if c.pending then pending.add(c, receipt, now) end
  elseif operation == 'settle' then
    if c.pending then pending.settle(c, now) end
    c.correct()
  elseif operation == 'clear' then
    c.free_all()
    c.ban_left = 0
    pending.clear(c)
  end
  local reset = c.reset_at()
  local ttl = (reset > now and reset - now or c.window) + grace
  c.save(ttl)
  save_ban(c, ttl)
  return {
    c.wait, min(1, c.ban_left), max(0, c.used - used), receipt,
    c.wait > 0 and 0 or c.capacity - c.used, max(reset, now + c.wait), reset_untaken,
  }
end

local reply = {now}
for _, c in ipairs(charges) do
  for _, field in ipairs(c.wait < 0 and {c.wait, 0, 0, 0, 0, 0, 0} or carry_out(c)) do
    reply[#reply + 1] = field
  end
end
return reply
