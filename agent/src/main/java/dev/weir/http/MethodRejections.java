package dev.weir.http;

import dev.weir.engine.Decision;
import dev.weir.reflect.Causes;
import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import java.lang.ref.WeakReference;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Leads from a rejected method's exception to its decision, on any thread, while it lives. */
final class MethodRejections {
  private final Map<Key, Decision> decisions = new ConcurrentHashMap<>();
  private final ReferenceQueue<Throwable> collected = new ReferenceQueue<>();

  void add(Throwable exception, Decision decision) {
    for (Reference<?> key = collected.poll(); key != null; key = collected.poll()) {
      decisions.remove(key);
    }
    decisions.put(new Key(exception, collected), decision);
  }

  /** The rejection that is the exception or one of its causes, if any. */
  @Nullable Decision behind(Throwable thrown) {
    Throwable cause = Causes.first(thrown, each -> decisions.containsKey(new Key(each, null)));
    return cause == null ? null : decisions.get(new Key(cause, null));
  }

  /** By identity, because an application's exception may have any {@code hashCode}. */
  private static final class Key extends WeakReference<Throwable> {
    private final int hash;

    Key(Throwable exception, @Nullable ReferenceQueue<Throwable> queue) {
      super(exception, queue);
      this.hash = System.identityHashCode(exception);
    }

    @SuppressWarnings("ReferenceEquality")
    @Override
    public boolean equals(@Nullable Object other) {
      Throwable exception = get();
      return this == other
          || (exception != null && other instanceof Key && ((Key) other).get() == exception);
    }

    @Override
    public int hashCode() {
      return hash;
    }
  }
}
