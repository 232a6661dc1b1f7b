package dev.weir.redis.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.math.BigInteger;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.Collectors;

/** A Lua script. */
public final class Script {
  final String source;
  final boolean answersEachKey;

  public Script(String source) {
    this(source, false);
  }

  private Script(String source, boolean answersEachKey) {
    this.source = source;
    this.answersEachKey = answersEachKey;
  }

  /** Joins these {@code .lua} resources, each named without its suffix. */
  public static Script load(String... names) {
    StringBuilder source = new StringBuilder();
    for (String name : names) {
      InputStream in =
          Objects.requireNonNull(
              Script.class.getResourceAsStream("/dev/weir/redis/" + name + ".lua"), name);
      try (BufferedReader reader = new BufferedReader(new InputStreamReader(in, UTF_8))) {
        source.append(reader.lines().collect(Collectors.joining("\n", "", "\n")));
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
    return new Script(source.toString());
  }

  /**
   * Marks a script that does the same to each of its keys, and replies with one value for all of
   * them and then equally many for each. Calls that each name one key can then share a {@link
   * ScriptCommand}.
   */
  public Script forEachKey() {
    return new Script(source, true);
  }

  /** The name that Redis knows it by. */
  String sha1() {
    try {
      byte[] digest = MessageDigest.getInstance("SHA-1").digest(source.getBytes(UTF_8));
      return String.format(Locale.ROOT, "%040x", new BigInteger(1, digest));
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException(e);
    }
  }
}
