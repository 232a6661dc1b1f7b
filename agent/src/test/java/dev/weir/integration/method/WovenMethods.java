package dev.weir.integration.method;

import dev.weir.base.TestBed;
import dev.weir.integration.servlet.Guarded;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

/** Does what woven code does, around bodies that a test gives. The methods are those of a.B. */
final class WovenMethods {
  /** The clock by which open calls age. */
  final TestBed bed = new TestBed();

  final MethodCheckpoint checkpoint;

  /** How many calls a {@link PlainGuard} has admitted. */
  int plainCalls;

  private final Map<String, Class<?>> types = new ConcurrentHashMap<>();

  WovenMethods(Guarded app) {
    checkpoint = new MethodCheckpoint(app.engine, app.requests, app.health, bed, () -> false);
  }

  /** The body's result, or what a rejection gives in its place, be it an exception. */
  Object call(String method, Supplier<?> body, Object... arguments) {
    return call("a.B", Object.class, method, body, arguments);
  }

  /** The same in a.B or a subclass of it, for a method that is declared with this type. */
  Object call(String owner, Class<?> type, String name, Supplier<?> body, Object... arguments) {
    String method = owner + "." + name;
    var own = new MethodName(owner, name, List.of());
    var names = List.of(new MethodName("a.B", name, List.of()));
    if (types.put(method, type) != type) {
      checkpoint.register(method, new MethodSite(own, names, type.getName()));
    }
    Object answer = checkpoint.query(method);
    if (answer instanceof Boolean wantsArguments) {
      answer = checkpoint.enter(method, getClass(), wantsArguments ? arguments : null);
    }
    if (answer instanceof Optional<?> rejection) {
      return rejection.orElse(null);
    }
    Object returned = body.get();
    if (answer instanceof String[] plain) {
      plainCalls++;
      plain[0] = null;
    } else if (answer instanceof Object[] token) {
      ((MethodCall) token[0]).accept(returned, null);
      token[0] = null;
    }
    return returned;
  }

  boolean passes(String method, Object... arguments) {
    return "ran".equals(call(method, () -> "ran", arguments));
  }
}
