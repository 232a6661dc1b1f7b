-- The permits of a charge that await their outcome. It mirrors dev.weir.limit.PendingPermits.
--
-- The ban's value holds their number, c.awaited, as Weir 1.0 reads it. A sorted set beside it holds
-- when each stops waiting, as the members time:0, time:1 and so on, with no gaps. Permits that 1.0
-- took have no member of their own, and share one with the score 0.
local pending = {}

-- A key that holds something else is left alone, and the permits are then only counted.
local function is_usable(c)
  if c.pending_usable == nil then
    local kind = redis.call('TYPE', c.pending_key).ok
    c.pending_usable = kind == 'zset' or kind == 'none'
  end
  return c.pending_usable
end

local function pending_until(c, receipt, taken_at)
  if c.kind == 'fw' then return receipt end
  return c.kind == 'sw' and taken_at + c.window or math.min(receipt, taken_at + c.window)
end

local function remove(c, due)
  local last = redis.call('ZCOUNT', c.pending_key, due, due) - 1
  return redis.call('ZREM', c.pending_key, string.format('%d:%d', due, last)) == 1
end

-- Gives how many permits have a member, and ends the wait of those whose time has come.
local function expire_own(c, now)
  c.awaited = math.max(0, c.awaited - redis.call('ZREMRANGEBYSCORE', c.pending_key, 1, now))
  local own = redis.call('ZCOUNT', c.pending_key, 1, '+inf')
  -- 1.0 has cleared the key since. The latest go, so that none waits longer than it should.
  for _ = c.awaited + 1, own do
    remove(c, redis.call('ZRANGE', c.pending_key, -1, -1, 'WITHSCORES')[2])
  end
  return math.min(own, c.awaited)
end

function pending.load(c, now)
  if c.awaited == 0 or not is_usable(c) then return end
  local own = expire_own(c, now)
  c.unnamed = math.min(c.awaited - own, c.used)
  if c.unnamed > 0 then
    local shared = redis.call('ZRANGE', c.pending_key, 0, 0)[1] or ''
    local due, reset = string.match(shared, '^unnamed (%d+) (%d+)$')
    -- If the count is not as this script left it, 1.0 may have taken a permit only just now.
    c.unnamed_until = tonumber(reset) == c.reset_at() and tonumber(due)
      or math.min(c.reset_at(), pending_until(c, c.reset_at(), now))
    if c.unnamed_until <= now then c.unnamed = 0 end
  end
  c.awaited = own + c.unnamed
end

function pending.add(c, receipt, now)
  if is_usable(c) then
    if c.awaited == 0 then redis.call('DEL', c.pending_key) end
    local due = pending_until(c, receipt, now)
    local next = redis.call('ZCOUNT', c.pending_key, due, due)
    redis.call('ZADD', c.pending_key, due, string.format('%d:%d', due, next))
  end
  c.awaited = c.awaited + 1
end

function pending.settle(c, now)
  local due = pending_until(c, c.receipt, c.taken_at)
  if c.awaited == 0 or due <= now then return end
  if is_usable(c) and not remove(c, due) then
    if c.unnamed == 0 then return end
    c.unnamed = c.unnamed - 1
  end
  c.awaited = c.awaited - 1
end

function pending.clear(c)
  is_usable(c)
  c.awaited = 0
end

function pending.save(c, ttl)
  if not c.pending_usable then return end
  if c.awaited == 0 then
    redis.call('DEL', c.pending_key)
    return
  end
  if c.unnamed > 0 then
    redis.call('ZREMRANGEBYSCORE', c.pending_key, 0, 0)
    redis.call('ZADD', c.pending_key, 0, string.format('unnamed %d %d', c.unnamed_until, c.reset_at()))
  end
  redis.call('PEXPIRE', c.pending_key, ttl)
end
