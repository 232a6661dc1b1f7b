package dev.weir.redis.client;

import static redis.clients.jedis.Protocol.Command.EVAL;
import static redis.clients.jedis.Protocol.Command.EVALSHA;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.CommandArguments;

/**
 * One command that runs a script, for one call or for several that differ only in their key.
 *
 * <p>Starting a script and reading its arguments and the clock is a good part of what a count costs
 * Redis. So calls that are waiting side by side share them.
 */
final class ScriptCommand {
  /** Redis does nothing else while a script runs. */
  private static final int MAX_CALLS = 256;

  final QueuedCall first;
  final List<QueuedCall> calls = new ArrayList<>();

  ScriptCommand(QueuedCall first) {
    this.first = first;
    calls.add(first);
  }

  /** Takes the call along, if it can. */
  boolean join(QueuedCall call) {
    return call.script == first.script
        && call.script.answersEachKey
        && calls.size() < MAX_CALLS
        && call.args.equals(first.args)
        && calls.add(call);
  }

  CommandArguments command(byte[] digest) {
    CommandArguments command =
        first.needsSource
            ? new CommandArguments(EVAL).add(first.script.source)
            : new CommandArguments(EVALSHA).add(digest);
    command.add(calls.size() * first.keys.size());
    for (QueuedCall call : calls) {
      call.keys.forEach(command::add);
    }
    first.args.forEach(command::add);
    return command;
  }

  void succeed(@Nullable Object reply) {
    Object answer = reply == null ? Collections.emptyList() : reply;
    if (calls.size() == 1) {
      first.succeed(answer);
      return;
    }
    // Each call gets the reply that it would have got alone.
    List<?> values = (List<?>) answer;
    int each = (values.size() - 1) / calls.size();
    for (int i = 0; i < calls.size(); i++) {
      List<Object> own = new ArrayList<>(1 + each);
      own.add(values.get(0));
      own.addAll(values.subList(1 + i * each, 1 + (i + 1) * each));
      calls.get(i).succeed(own);
    }
  }
}
