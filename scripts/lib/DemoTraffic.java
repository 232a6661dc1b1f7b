import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/**
 * The demo's customers and its script, who keep their pace however slow the shop is. It prints what
 * came of each second's calls. Arguments: the shop's port on 127.0.0.1, the second at which the
 * script arrives, and the seconds in all.
 */
public final class DemoTraffic {
  private static final int CUSTOMER_CALLS_A_SECOND = 40;
  private static final int CUSTOMERS = 200;

  /** That makes 80 reports a second, of which the shop can make 33. */
  private static final int SCRIPT_CALLS_FOR_EACH = 2;

  private static final String SCRIPT_ADDRESS = "203.0.113.66";
  private static final Duration PATIENCE = Duration.ofSeconds(1);
  private static final int GAVE_UP = 0;

  private record Answer(int status, long millis) {}

  private final HttpClient client =
      HttpClient.newBuilder()
          .version(HttpClient.Version.HTTP_1_1)
          .proxy(HttpClient.Builder.NO_PROXY)
          .build();
  private final String shop;

  private DemoTraffic(int port) {
    shop = "http://127.0.0.1:" + port;
  }

  public static void main(String[] args) throws InterruptedException {
    new DemoTraffic(Integer.parseInt(args[0]))
        .run(Integer.parseInt(args[1]), Integer.parseInt(args[2]));
  }

  private void run(int scriptArrives, int seconds) throws InterruptedException {
    // The first call loads classes at both ends, which would look like a slow shop.
    ask("/product", customer(0)).join();
    CompletableFuture<Void> printed = CompletableFuture.completedFuture(null);
    long due = System.nanoTime();
    for (int second = 1; second <= seconds; second++) {
      List<CompletableFuture<Answer>> customers = new ArrayList<>();
      List<CompletableFuture<Answer>> script = new ArrayList<>();
      for (int call = 0; call < CUSTOMER_CALLS_A_SECOND; call++) {
        due += TimeUnit.SECONDS.toNanos(1) / CUSTOMER_CALLS_A_SECOND;
        TimeUnit.NANOSECONDS.sleep(due - System.nanoTime());
        String address = customer(second * CUSTOMER_CALLS_A_SECOND + call);
        customers.add(ask(call % 20 == 0 ? "/report" : "/product", address));
        for (int i = 0; second >= scriptArrives && i < SCRIPT_CALLS_FOR_EACH; i++) {
          script.add(ask("/report", SCRIPT_ADDRESS));
        }
      }
      int number = second;
      printed = printed.thenRunAsync(() -> print(number, await(customers), await(script)));
    }
    printed.join();
  }

  private static String customer(int number) {
    return "198.51.100." + (1 + number % CUSTOMERS);
  }

  private CompletableFuture<Answer> ask(String path, String address) {
    HttpRequest request =
        HttpRequest.newBuilder(URI.create(shop + path))
            .header("X-Forwarded-For", address)
            .timeout(PATIENCE)
            .build();
    long start = System.nanoTime();
    return client
        .sendAsync(request, HttpResponse.BodyHandlers.discarding())
        .handle((response, failure) -> failure == null ? response.statusCode() : GAVE_UP)
        .thenApply(status -> new Answer(status, (System.nanoTime() - start) / 1_000_000));
  }

  private static List<Answer> await(List<CompletableFuture<Answer>> answers) {
    return answers.stream().map(CompletableFuture::join).toList();
  }

  private static void print(int second, List<Answer> customers, List<Answer> script) {
    int served = count(customers, 200);
    long median =
        customers.stream().map(Answer::millis).sorted().toList().get(customers.size() / 2);
    String line =
        "%3d s  customers %-20s %3d%% served, %4d ms"
            .formatted(
                second,
                "#".repeat(20 * served / customers.size()),
                100 * served / customers.size(),
                median);
    if (!script.isEmpty()) {
      int scriptServed = count(script, 200);
      int refused = script.size() - scriptServed - count(script, GAVE_UP);
      line += "   script %3d served, %3d refused".formatted(scriptServed, refused);
    }
    System.out.println(line);
  }

  private static int count(List<Answer> answers, int status) {
    return (int) answers.stream().filter(answer -> answer.status() == status).count();
  }
}
