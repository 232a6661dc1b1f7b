-- KEYS: the hash. ARGV: the digest last seen, the most fields, the most bytes, where to cut a value.
-- Answers {'same', now}, {'type', name}, {'large'} or {'new', digest, {field, value, ...}, now}.
local kind = redis.call('TYPE', KEYS[1]).ok
if kind ~= 'hash' and kind ~= 'none' then
  return {'type', kind}
end
if redis.call('HLEN', KEYS[1]) > tonumber(ARGV[2]) then
  return {'large'}
end
local entries = redis.call('HGETALL', KEYS[1])
local bytes, cut = 0, tonumber(ARGV[4])
for i = 1, #entries do
  entries[i] = string.sub(entries[i], 1, cut)
  bytes = bytes + #entries[i]
end
if bytes > tonumber(ARGV[3]) then
  return {'large'}
end
local digest = redis.sha1hex(cjson.encode(entries))
local time = redis.call('TIME')
local now = time[1] * 1000 + math.floor(time[2] / 1000)
if digest == ARGV[1] then
  return {'same', now}
end
return {'new', digest, entries, now}
