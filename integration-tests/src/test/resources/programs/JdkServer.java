import com.sun.net.httpserver.HttpServer;
import java.net.InetSocketAddress;

/** Serves through the JDK's own server. */
public class JdkServer {
  public static void main(String[] args) throws Exception {
    HttpServer.create(new InetSocketAddress("127.0.0.1", Integer.parseInt(args[0])), 0).start();
  }
}
