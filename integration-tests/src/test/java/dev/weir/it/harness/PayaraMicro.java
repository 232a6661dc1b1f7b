package dev.weir.it.harness;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Payara Micro as it is downloaded, hosting a war. It joins no cluster and calls nobody. */
public record PayaraMicro(String version, Jdk jdk, War war) implements Program {
  @Override
  public List<String> install(Path folder, int port) throws IOException {
    Path jar = Artifacts.resolve(List.of("fish.payara.extras:payara-micro:" + version)).get(0);
    Path commands =
        Files.writeString(
            folder.resolve("preboot"),
            "set configs.config.server-config.network-config.network-listeners.network-listener"
                + ".http-listener.address="
                + Loopback.HOST
                + "\n");
    return List.of(
        "-jar",
        jar.toString(),
        "--disablephonehome",
        "--nohazelcast",
        "--rootdir",
        folder.resolve("payara").toString(),
        "--prebootcommandfile",
        commands.toString(),
        "--port",
        Integer.toString(port),
        "--deploy",
        war.unpack(folder.resolve("ROOT"), ServletApi.JAKARTA).toString());
  }

  /** Payara listens before it deploys. */
  @Override
  public void awaitDeployed(Child server) {
    server.stderr().await("Payara Micro", "ready in");
  }
}
