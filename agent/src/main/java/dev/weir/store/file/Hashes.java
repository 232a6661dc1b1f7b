package dev.weir.store.file;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.base.Digests;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.util.HashMap;
import java.util.Map;
import java.util.UUID;

/**
 * The salted hashes that stand for texts in one counts file. Nobody who lacks the file can tell
 * which texts share a hash, or a bucket. No hash is 0. One thread at a time may use it.
 */
final class Hashes {
  private final byte[] salt;
  private final MessageDigest sha256 = Digests.newSha256();

  /** It cannot grow for long, as {@link CountsFile} starts afresh each second. */
  private final Map<String, Long> byName = new HashMap<>();

  Hashes(UUID salt) {
    this.salt = salt.toString().getBytes(UTF_8);
  }

  long ofKey(String key) {
    // An Error may have left the last text half digested.
    sha256.reset();
    sha256.update(salt);
    return ByteBuffer.wrap(sha256.digest(key.getBytes(UTF_8))).getLong() | Long.MIN_VALUE;
  }

  /** The hash of a rule's id or a counter's identity. These are few, so it is remembered. */
  long ofName(String name) {
    Long hash = byName.get(name);
    if (hash == null) {
      hash = ofKey(name);
      byName.put(name, hash);
    }
    return hash;
  }
}
