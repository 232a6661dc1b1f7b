package dev.weir.config;

import com.google.gson.JsonArray;
import com.google.gson.JsonObject;
import dev.weir.base.Durations;
import dev.weir.base.Words;
import dev.weir.rule.Config;
import dev.weir.rule.settings.BlockLogSettings;
import dev.weir.rule.settings.ConsoleSettings;
import dev.weir.rule.settings.RedisSettings;
import dev.weir.rule.settings.StoreSettings;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Every setting but the rules, with its value and its default, and with secrets masked. */
public final class SettingsJson {
  public static final String MASK = "****";

  private SettingsJson() {}

  /** Those that are read at start only are shown as they were then, since that is what holds. */
  public static JsonArray of(Config now, Config atStart) {
    Map<String, String> defaults = flatten(Config.EMPTY, Config.EMPTY);
    JsonArray settings = new JsonArray();
    flatten(now, atStart)
        .forEach(
            (key, value) -> {
              JsonObject setting = new JsonObject();
              setting.addProperty("key", key);
              setting.addProperty("value", value);
              setting.addProperty("default", defaults.get(key));
              settings.add(setting);
            });
    return settings;
  }

  static List<String> masked(Collection<?> names) {
    return names.stream().map(name -> name + ": " + MASK).collect(Collectors.toList());
  }

  private static Map<String, String> flatten(Config now, Config atStart) {
    Map<String, String> all = new LinkedHashMap<>();
    Settings put = (key, value) -> all.put(key, text(value));
    put.as("app", atStart.app());
    put.as("enabled", now.enabled());
    put.as("timezone", now.timezoneName());
    put.as("data-dir", atStart.dataDir());
    put.as("modules", now.modules().entrySet());
    put.as("identity.user", now.identity().user());
    put.as("identity.trusted-proxies", now.identity().trustedProxies().all());
    put.as("identity.ip-header", now.identity().ipHeader());
    put.as("identity.ipv6-prefix", now.identity().ipv6Prefix());
    put.as("identity.form-charset", now.identity().formCharset());
    put.as("exempt.ips", now.exempt().ips().all());
    put.as("exempt.uris", now.exempt().uris());
    put.as("exempt.users", now.exempt().users());
    put.as("exempt.headers", masked(now.exempt().headers().keySet()));
    RuleJson.response(now.response()).forEach((key, value) -> put.as("response." + key, value));
    store(atStart.store(), put);
    operations(atStart, put);
    return all;
  }

  private static void store(StoreSettings store, Settings put) {
    RedisSettings given = store.redis();
    RedisSettings redis = given != null ? given : new RedisSettings.Builder().build();
    put.as("store.type", Words.of(store.type()));
    put.as("store.url", given);
    put.as("store.username", redis.username());
    put.as("store.password", mask(redis.password()));
    put.as("store.sentinel.username", redis.sentinelUsername());
    put.as("store.sentinel.password", mask(redis.sentinelPassword()));
    put.as("store.tls", redis.tls());
    put.as("store.ca-file", redis.caFile());
    put.as("store.cert-file", redis.certFile());
    put.as("store.key-file", redis.keyFile());
    put.as("store.prefix", redis.prefix());
    put.as("store.timeout", Durations.format(redis.timeoutMillis()));
    put.as("store.on-failure", store.onFailure());
    put.as("store.refresh", Durations.format(store.refreshMillis()));
    put.as("store.max-memory", size(store.maxMemoryBytes()));
    put.as("store.cleanup-interval", Durations.format(store.cleanupMillis()));
  }

  private static void operations(Config config, Settings put) {
    BlockLogSettings log = config.blockLog();
    put.as("block-log.enabled", log.enabled());
    put.as("block-log.retention", Durations.format(log.retentionMillis()));
    put.as("block-log.max-size", size(log.maxBytes(config.store())));
    put.as("block-log.jdbc", mask(log.jdbc()));
    ConsoleSettings console = config.console();
    put.as(
        "console.listen",
        console == null
            ? ConsoleSettings.DEFAULT_HOST + ":" + ConsoleSettings.DEFAULT_PORT
            : console.host() + ":" + console.port());
    put.as("console.token", console == null || console.token() == null ? "generated" : MASK);
    put.as("console.viewer-token", console == null ? null : mask(console.viewerToken()));
  }

  private static @Nullable String mask(@Nullable Object secret) {
    return secret == null ? null : MASK;
  }

  private static String size(long bytes) {
    return bytes % (1 << 20) == 0 ? (bytes >> 20) + "MB" : (bytes >> 10) + "KB";
  }

  private static String text(@Nullable Object value) {
    return value instanceof Collection
        ? ((Collection<?>) value).stream().map(Object::toString).collect(Collectors.joining(", "))
        : Objects.toString(value, "");
  }

  private interface Settings {
    void as(String key, @Nullable Object value);
  }
}
