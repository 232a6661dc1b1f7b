package dev.weir.redis.client;

import dev.weir.redis.link.Link;
import dev.weir.redis.link.LinkPool;
import dev.weir.rule.settings.RedisSettings;
import dev.weir.store.StoreException;
import java.util.List;
import java.util.function.Consumer;
import redis.clients.jedis.CommandObject;
import redis.clients.jedis.CommandObjects;
import redis.clients.jedis.Protocol.Command;
import redis.clients.jedis.RedisProtocol;
import redis.clients.jedis.UnifiedJedis;
import redis.clients.jedis.exceptions.JedisAskDataException;
import redis.clients.jedis.exceptions.JedisException;
import redis.clients.jedis.exceptions.JedisRedirectionException;
import redis.clients.jedis.executors.CommandExecutor;
import redis.clients.jedis.params.ScanParams;
import redis.clients.jedis.resps.ScanResult;

/** Runs background commands on connections of their own, so no request waits for them. */
public final class BackgroundCommands implements CommandExecutor {
  private static final int MAX_REDIRECTIONS = 3;
  private static final int SCAN_PAGE = 1_000;

  private final SlotMap slots;
  private final LinkPool links;
  final UnifiedJedis client;

  BackgroundCommands(RedisSettings settings, SlotMap slots) {
    this.slots = slots;
    links = new LinkPool(address -> Link.open(address, settings));
    client = new UnifiedJedis(this, null, RedisProtocol.RESP2, null) {};
  }

  @Override
  public <T> T executeCommand(CommandObject<T> command) {
    int slot =
        slots.isCluster()
            ? command.getArguments().getKeyHashSlots().stream().findFirst().orElse(0)
            : 0;
    return run(slots.owner(slot).address, command, false, MAX_REDIRECTIONS);
  }

  /** Reads the scan's next page, and tells whether there is another. */
  boolean scanPage(Scan scan, Consumer<String> keys) {
    List<Master> masters = slots.masters();
    if (masters.isEmpty()) {
      throw new StoreException(String.valueOf(slots.fault()));
    }
    if (scan.master < masters.size()) {
      CommandObjects commands = new CommandObjects(RedisProtocol.RESP2);
      ScanParams matching = new ScanParams().match(scan.pattern).count(SCAN_PAGE);
      ScanResult<String> page =
          run(masters.get(scan.master).address, commands.scan(scan.cursor, matching), false, 0);
      page.getResult().forEach(keys);
      scan.cursor = page.getCursor();
      scan.master += page.isCompleteIteration() ? 1 : 0;
    }
    return scan.master < masters.size();
  }

  /** How far a walk through the keys of every master has come. */
  public static final class Scan {
    final String pattern;
    int master;
    String cursor = "0";

    public Scan(String pattern) {
      this.pattern = pattern;
    }
  }

  @Override
  public void close() {
    links.close();
  }

  private <T> T run(String address, CommandObject<T> command, boolean asking, int redirections) {
    try {
      return links.use(
          address,
          link -> {
            if (asking) {
              link.executeCommand(Command.ASKING);
            }
            return link.executeCommand(command);
          });
    } catch (JedisException e) {
      if (e instanceof JedisRedirectionException && slots.isCluster() && redirections > 0) {
        Master target = slots.follow(address, (JedisRedirectionException) e);
        return run(target.address, command, e instanceof JedisAskDataException, redirections - 1);
      }
      throw new StoreException(Failures.describe(address, e));
    }
  }
}
