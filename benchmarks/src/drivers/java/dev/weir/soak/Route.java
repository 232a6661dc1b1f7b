package dev.weir.soak;

import java.util.Locale;

/** A path of the partner's that WebFlux calls, and the rule with places that lies on the way. */
enum Route {
  /** Its rule is on the request that WebFlux serves, and a call waits for a place. */
  BUSY,

  /** The same with places in Redis, and no waiting. */
  BUSY_FLEET,

  /** Its rule is on the outbound call. */
  PARTNER;

  static final int PLACES = 2;
  static final int PARTNER_CALLS_A_SECOND = 10;

  String id() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  String rule(String partnerUrl) {
    return switch (this) {
      case BUSY -> "{id: busy, uri: /async/busy, concurrency: %d, wait: 100ms}".formatted(PLACES);
      case BUSY_FLEET ->
          "{id: busy-fleet, uri: /async/busy-fleet, concurrency: {limit: %d, scope: fleet}}"
              .formatted(PLACES);
      case PARTNER ->
          "{id: partner, outbound: '%s/partner', limit: %d/s, concurrency: %d, wait: 700ms, %s}"
              .formatted(partnerUrl, PARTNER_CALLS_A_SECOND, PLACES, "obey-retry-after: true");
    };
  }

  /** Whether the manual lets its calls through unlimited while Redis is down. */
  boolean needsRedis() {
    return this != BUSY;
  }
}
