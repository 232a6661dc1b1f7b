package dev.weir.bench;

import dev.weir.engine.Call;
import dev.weir.engine.Decision;
import dev.weir.engine.Engine;
import dev.weir.rule.snapshot.Stage;
import dev.weir.rule.source.ValueSource;
import java.util.Arrays;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A GET from some address. */
public final class Request extends Call {
  private static final int PATH_COPIES = 31;

  private final String path;
  private final String address;

  Request(String path, String address) {
    this.path = path;
    this.address = address;
  }

  /** One thread's way to ask whether a client may pass. It makes a call for each request. */
  static Predicate<String> caller(Engine engine, String path) {
    // The agent keeps each call on its thread, which stops the JIT from optimising it away.
    Request[] current = new Request[1];
    // A server reads each path anew, so Weir can never tell two apart by their identity.
    String[] copies = new String[PATH_COPIES];
    Arrays.setAll(copies, i -> new String(path.toCharArray()));
    int[] copy = {0};
    return client -> {
      copy[0] = copy[0] == 0 ? PATH_COPIES - 1 : copy[0] - 1;
      current[0] = new Request(copies[copy[0]], client);
      return current[0].passes(engine);
    };
  }

  /** Whether the engine lets it through. A call that failed open spoils the measurement. */
  private boolean passes(Engine engine) {
    Decision decision = engine.check(this, Stage.ENTRY);
    if (!decision.limited()) {
      throw new IllegalStateException("the call was not counted");
    }
    return !decision.rejected();
  }

  @Override
  public String verb() {
    return "GET";
  }

  @Override
  public String path() {
    return path;
  }

  @Override
  public @Nullable String endpoint() {
    return null;
  }

  @Override
  public String address() {
    return address;
  }

  @Override
  public @Nullable String value(ValueSource part) {
    return null;
  }
}
