import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;

/** Serves through Spring WebFlux on Netty. */
@EnableAutoConfiguration
public class FluxServer {
  public static void main(String[] args) {
    SpringApplication.run(
        FluxServer.class, "--server.address=127.0.0.1", "--server.port=" + args[0]);
  }
}
