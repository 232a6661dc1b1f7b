package dev.weir.engine;

import dev.weir.base.Digests;
import dev.weir.net.IpAddress;
import dev.weir.rule.settings.Exempt;
import dev.weir.rule.snapshot.Snapshot;
import dev.weir.rule.snapshot.Stage;
import dev.weir.rule.source.KeyPart;
import java.util.Map;

/** Tells whether a call is one that no rule limits. */
final class Exemptions {
  private Exemptions() {}

  static boolean cover(Call call, Stage stage, Snapshot snapshot) {
    Exempt exempt = snapshot.config().exempt();
    return !exempt.isEmpty()
        && (snapshot.exemptsPath(call, call.matches)
            || byAddress(call, exempt)
            || byHeader(call, exempt)
            || (stage != Stage.ENTRY && byUser(call, exempt)));
  }

  private static boolean byAddress(Call call, Exempt exempt) {
    String address = exempt.ips().isEmpty() ? null : call.address();
    return address != null && exempt.ips().contains(IpAddress.parse(address));
  }

  private static boolean byHeader(Call call, Exempt exempt) {
    for (Map.Entry<KeyPart, String> header : exempt.headers().entrySet()) {
      String offered = call.value(header.getKey());
      if (offered != null && Digests.sameSecret(offered, header.getValue())) {
        return true;
      }
    }
    return false;
  }

  private static boolean byUser(Call call, Exempt exempt) {
    return !exempt.users().isEmpty() && exempt.users().contains(call.value(KeyPart.USER));
  }
}
