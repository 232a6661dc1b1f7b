package dev.weir.redis.client;

import dev.weir.redis.link.Link;
import dev.weir.redis.link.LinkPool;
import dev.weir.rule.settings.RedisSettings;
import dev.weir.store.StoreException;
import java.io.Closeable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.CommandArguments;
import redis.clients.jedis.Protocol;
import redis.clients.jedis.Protocol.Command;
import redis.clients.jedis.exceptions.JedisDataException;
import redis.clients.jedis.util.SafeEncoder;

/** Asks the sentinels or the cluster where the masters are. */
final class MasterFinder implements Closeable {
  private final RedisSettings settings;
  private final boolean sentinel;
  private final LinkPool links;
  private final List<String> sources;
  private int clusterSize;

  MasterFinder(RedisSettings settings) {
    this.settings = settings;
    sentinel = settings.mode == RedisSettings.Mode.SENTINEL;
    links = new LinkPool(at -> sentinel ? openSentinel(at, settings) : Link.open(at, settings));
    sources = new ArrayList<>(settings.nodes);
  }

  private static Link openSentinel(String address, RedisSettings settings) {
    return Link.dial(address, settings)
        .greet(settings.sentinelUsername, settings.sentinelPassword, 0);
  }

  /** Joins a host and port. If {@code source} gave no host, it means its own. */
  static String address(@Nullable Object host, Object port, String source) {
    boolean own = host == null || host.toString().isEmpty();
    return (own ? source.substring(0, source.lastIndexOf(':')) : host) + ":" + port;
  }

  /** The address of each slot's owner, from the first source that answers. */
  @Nullable String[] owners() {
    if (settings.mode == RedisSettings.Mode.SINGLE) {
      return new String[] {sources.get(0)};
    }
    String cause = "";
    for (int left = sources.size(); left > 0; left--) {
      String source = sources.get(0);
      try {
        return links.use(source, link -> sentinel ? master(link, source) : slots(link, source));
      } catch (RuntimeException e) {
        cause = Failures.describe(source, e);
        askAnother();
      }
    }
    throw new StoreException(
        (sentinel ? "no sentinel" : "no cluster node") + " names a master: " + cause);
  }

  /** Moves on to the next node to ask, as one that is cut off from the rest names a dead master. */
  void askAnother() {
    Collections.rotate(sources, -1);
  }

  /** Whether the cluster has named a second node to ask, should the first one die. */
  boolean hasSpare() {
    return clusterSize > 1;
  }

  @Override
  public void close() {
    links.close();
  }

  private @Nullable String[] master(Link link, String source) {
    CommandArguments question =
        new CommandArguments(Command.SENTINEL).add("get-master-addr-by-name").add(settings.master);
    List<?> master;
    try {
      master = ask(link, question);
    } catch (JedisDataException refused) {
      if (settings.sentinelPassword != null) {
        throw refused;
      }
      signInAsAtTheMaster(link, refused);
      master = ask(link, question);
    }
    if (master.isEmpty()) {
      throw new StoreException("it knows no master called " + settings.master);
    }
    return new String[] {address(master.get(0), master.get(1), source)};
  }

  /**
   * Tries the master's password at a sentinel that refused a command. It is not sent at first,
   * since a sentinel that has no password refuses AUTH.
   */
  private void signInAsAtTheMaster(Link link, JedisDataException refused) {
    String advice = "; for the sentinels' own, set store.sentinel.password";
    if (settings.password == null) {
      throw Failures.needsPassword(refused)
          ? new StoreException("a password is needed" + advice)
          : refused;
    }
    try {
      link.greet(settings.username, settings.password, 0);
    } catch (JedisDataException e) {
      throw Failures.needsPassword(refused)
          ? new StoreException("it refuses the master's password" + advice)
          : refused;
    }
  }

  private @Nullable String[] slots(Link link, String source) {
    List<?> ranges = ask(link, new CommandArguments(Command.CLUSTER).add("SLOTS"));
    if (ranges.isEmpty()) {
      throw new StoreException("no slots are assigned");
    }
    @Nullable String[] owners = new String[Protocol.CLUSTER_HASHSLOTS];
    Set<String> members = new LinkedHashSet<>();
    for (Object each : ranges) {
      List<?> range = (List<?>) each;
      List<?> master = (List<?>) range.get(2);
      String owner = address(master.get(0), master.get(1), source);
      Arrays.fill(
          owners, ((Long) range.get(0)).intValue(), ((Long) range.get(1)).intValue() + 1, owner);
      // Replicas too: once a lone master is dead, only they can name its successor.
      for (Object node : range.subList(2, range.size())) {
        members.add(address(((List<?>) node).get(0), ((List<?>) node).get(1), source));
      }
    }
    clusterSize = members.size();
    members.addAll(settings.nodes);
    sources.retainAll(members);
    members.stream().filter(member -> !sources.contains(member)).forEach(sources::add);
    return owners;
  }

  private static List<?> ask(Link link, CommandArguments question) {
    Object answer = SafeEncoder.encodeObject(link.executeCommand(question));
    return answer == null ? Collections.emptyList() : (List<?>) answer;
  }
}
