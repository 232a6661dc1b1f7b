-- KEYS: the hash. ARGV: the field, the value it must have, its new value, where reading cuts a value.
-- Each value has '=' before it, and is empty for none. Answers 1, or 0 if the field has another.
-- The value it must have is '-' where the field must not be there.
if ARGV[2] ~= '' then
  local value = redis.call('HGET', KEYS[1], ARGV[1])
  if (value and '=' .. string.sub(value, 1, tonumber(ARGV[4])) or '-') ~= ARGV[2] then
    return 0
  end
end
if ARGV[3] == '' then
  redis.call('HDEL', KEYS[1], ARGV[1])
else
  redis.call('HSET', KEYS[1], ARGV[1], string.sub(ARGV[3], 2))
end
return 1
