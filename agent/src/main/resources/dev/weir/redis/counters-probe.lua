-- KEYS: one that never exists. Leaves nothing, but fails where an ACL would fail a count.
if redis.replicate_commands then redis.replicate_commands() end

local call, key = redis.call, KEYS[1]
call('TIME')
call('TYPE', key)
call('EXISTS', key)
call('PEXPIRE', key, 1)
call('GET', key)
call('SET', key, '', 'XX')
call('ZADD', key, 'XX', 0, '')
call('ZCARD', key)
call('ZCOUNT', key, 0, 0)
call('ZRANGE', key, 0, 0)
call('ZREM', key, '')
call('ZREMRANGEBYSCORE', key, 0, 0)
call('HMGET', key, '')
-- HSET has no form that writes nothing, so first make sure that it can be undone.
call('DEL', key)
call('HSET', key, '', '')
return call('DEL', key)
