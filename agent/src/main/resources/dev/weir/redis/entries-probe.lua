-- KEYS: the hash. Leaves it as it was, but fails where a real write would.
local value = redis.call('HGET', KEYS[1], 'enabled')
redis.call('HSET', KEYS[1], 'enabled', value or 'true')
if not value then redis.call('HDEL', KEYS[1], 'enabled') end
return 1
