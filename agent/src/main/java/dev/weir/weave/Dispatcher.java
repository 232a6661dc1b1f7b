package dev.weir.weave;

import dev.weir.base.Layer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Hands each of the bridge's calls to the callback of its site. A site that has none passes. */
final class Dispatcher extends WeirBridge {
  private volatile @Nullable Site[] sites = new Site[0];

  synchronized void handle(int number, Layer health, String meanwhile, Hook.Callback callback) {
    @Nullable Site[] more = Arrays.copyOf(sites, Math.max(sites.length, number + 1));
    more[number] = new Site(health, meanwhile, callback);
    sites = more;
  }

  @Override
  @SuppressWarnings("NullAway") // Which operands are set depends on the site.
  protected @Nullable Object onEnter(
      int number, Object target, Object first, Object second, Object last) {
    @Nullable Site[] known = sites;
    Site site = number < known.length ? known[number] : null;
    if (site == null) {
      return null;
    }
    try {
      return site.callback.enter(target, first, second, last);
    } catch (Throwable failure) {
      try {
        site.health.callFailed(site.meanwhile, failure);
      } catch (Throwable outOfStack) {
        site.health.failedUnheard = true;
      }
      return null;
    }
  }

  private static final class Site {
    final Layer health;
    final String meanwhile;
    final Hook.Callback callback;

    Site(Layer health, String meanwhile, Hook.Callback callback) {
      this.health = health;
      this.meanwhile = meanwhile;
      this.callback = callback;
    }
  }
}
