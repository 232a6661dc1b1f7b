package dev.weir.reflect;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The operators of an application's Mono or Flux, from Reactor 3.1 on. Only Reactor's own operators
 * are used, so demand, cancellation and the Context pass through as they always do.
 */
public final class Reactor {
  public static final String MONO = "reactor.core.publisher.Mono";
  public static final String FLUX = "reactor.core.publisher.Flux";

  /** Under this key a subscriber's Context has the request that it serves. */
  public static final String REQUEST = "dev.weir.request";

  private static final String CONTEXT = "reactor.util.context.Context";
  private static final String SCHEDULERS = "reactor.core.scheduler.Schedulers";
  private static final String SCHEDULER = "reactor.core.scheduler.Scheduler";

  // It holds JDK types only, so Reactor's classes never keep a detached Weir alive.
  private static final ClassValue<Map<String, Object>> FOUND =
      new ClassValue<Map<String, Object>>() {
        @Override
        protected Map<String, Object> computeValue(Class<?> type) {
          return new ConcurrentHashMap<>();
        }
      };

  /** Hears a subscription's signals, each before the subscriber does. */
  public interface Listener {
    void subscribed();

    void next(Object item);

    /** A Mono completes with its item, if it has one. */
    void completed();

    void failed(Throwable error);

    void cancelled();
  }

  /** Mono or Flux. Every publisher that this takes or makes is one. */
  private final Class<?> type;

  private Reactor(Class<?> type) {
    this.type = type;
  }

  /** For publishers of this one's kind, and from its copy of Reactor. */
  public static Reactor of(Object publisher) {
    for (Class<?> each = publisher.getClass(); each != null; each = each.getSuperclass()) {
      if (each.getName().equals(MONO) || each.getName().equals(FLUX)) {
        return new Reactor(each);
      }
    }
    throw new IllegalArgumentException(publisher.getClass() + " is neither a Mono nor a Flux");
  }

  /** For the Monos of the Reactor that this class of a framework uses. */
  public static Reactor monosOf(Class<?> framework) {
    return new Reactor(new Reactor(framework).sibling(MONO));
  }

  public Reactor fluxes() {
    return new Reactor(sibling(FLUX));
  }

  /** Whether a publisher is of this kind. */
  public boolean includes(Object publisher) {
    return type.isInstance(publisher);
  }

  /** Calls one of the static methods that make a publisher, such as {@code just}. */
  public Object make(String factory, Object... arguments) {
    return call(type, null, factory, arguments);
  }

  /** Calls one of a publisher's methods, such as {@code doOnCancel}. */
  public Object apply(Object publisher, String operator, Object... arguments) {
    return call(type, publisher, operator, arguments);
  }

  /** A Mono that goes on with the publisher that {@code next} gives for this one's item. */
  public Object flatMap(Object mono, Function<Object, Object> next) {
    return apply(mono, "flatMap", next);
  }

  /** At each subscription, it asks for the publisher that is to serve a subscriber's Context. */
  public Object defer(Function<Object, Object> byContext) {
    if (has(type, "deferContextual")) {
      return call(type, null, "deferContextual", byContext);
    }
    Class<?> mono = sibling(MONO);
    Object context = call(mono, null, "subscriberContext");
    return call(mono, context, isMono() ? "flatMap" : "flatMapMany", byContext);
  }

  public Object error(Throwable error) {
    return call(type, null, "error", error);
  }

  /** It subscribes to the publisher on the thread that completes the gate. */
  public Object after(CompletableFuture<?> gate, Object publisher) {
    Object signal = call(sibling(MONO), null, "fromFuture", gate);
    return call(type, publisher, "delaySubscription", signal);
  }

  public Object listen(Object publisher, Listener listener) {
    Consumer<Object> subscribed = subscription -> listener.subscribed();
    Object heard = call(type, publisher, "doOnSubscribe", subscribed);
    heard = call(type, heard, "doOnNext", (Consumer<Object>) listener::next);
    heard =
        isMono()
            ? call(type, heard, "doOnSuccess", (Consumer<Object>) item -> listener.completed())
            : call(type, heard, "doOnComplete", (Runnable) listener::completed);
    heard = call(type, heard, "doOnError", (Consumer<Throwable>) listener::failed);
    return call(type, heard, "doOnCancel", (Runnable) listener::cancelled);
  }

  /** The publisher with this entry in its Context, where all that it subscribes to sees it too. */
  public Object withEntry(Object publisher, Object key, Object value) {
    Function<Object, Object> put = context -> call(sibling(CONTEXT), context, "put", key, value);
    return call(
        type, publisher, has(type, "contextWrite") ? "contextWrite" : "subscriberContext", put);
  }

  public Object entry(Object context, Object key, Object fallback) {
    return call(sibling(CONTEXT), context, "getOrDefault", key, fallback);
  }

  /**
   * Reactor's threads of the same kind as this one: those that must not block, or those that may.
   * Any thread may hand it a task.
   */
  public Executor threadsLikeThis() {
    Class<?> schedulers = sibling(SCHEDULERS);
    String blocking = has(schedulers, "boundedElastic") ? "boundedElastic" : "elastic";
    boolean mustNotBlock =
        has(schedulers, "isInNonBlockingThread")
            && (Boolean) call(schedulers, null, "isInNonBlockingThread");
    String kind = mustNotBlock ? "parallel" : blocking;
    ClassLoader application = Thread.currentThread().getContextClassLoader();
    return task -> {
      // A thread that Reactor starts for this task inherits the loader, and may keep it for good.
      Thread thread = Thread.currentThread();
      ClassLoader own = thread.getContextClassLoader();
      thread.setContextClassLoader(application);
      try {
        call(sibling(SCHEDULER), call(schedulers, null, kind), "schedule", task);
      } finally {
        thread.setContextClassLoader(own);
      }
    };
  }

  private boolean isMono() {
    return type.getName().equals(MONO);
  }

  private Class<?> sibling(String name) {
    Map<String, Object> found = FOUND.get(type);
    Object known = found.get(name);
    return (Class<?>) (known != null ? known : found.computeIfAbsent(name, this::load));
  }

  private Class<?> load(String name) {
    try {
      return Class.forName(name, false, type.getClassLoader());
    } catch (ClassNotFoundException e) {
      throw new IllegalStateException("this Reactor has no " + name, e);
    }
  }

  private static boolean has(Class<?> owner, String name) {
    return (Boolean)
        FOUND
            .get(owner)
            .computeIfAbsent(
                name,
                unused ->
                    Arrays.stream(owner.getMethods()).anyMatch(m -> m.getName().equals(name)));
  }

  /** A method is chosen once for each name and number of arguments. None here returns null. */
  private static Object call(
      Class<?> owner, @Nullable Object target, String name, Object... arguments) {
    Object method =
        FOUND
            .get(owner)
            .computeIfAbsent(name + arguments.length, unused -> find(owner, name, arguments));
    try {
      return ((Method) method).invoke(target, arguments);
    } catch (InvocationTargetException e) {
      throw Types.unchecked(e.getTargetException());
    } catch (IllegalAccessException e) {
      throw Types.unchecked(e);
    }
  }

  private static Method find(Class<?> owner, String name, Object[] arguments) {
    for (Method method : owner.getMethods()) {
      Class<?>[] types = method.getParameterTypes();
      if (method.getName().equals(name)
          && types.length == arguments.length
          && IntStream.range(0, types.length).allMatch(i -> types[i].isInstance(arguments[i]))) {
        return method;
      }
    }
    throw new IllegalStateException("this Reactor has no " + owner.getName() + "." + name);
  }
}
