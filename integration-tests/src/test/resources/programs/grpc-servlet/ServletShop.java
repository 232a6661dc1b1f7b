package dev.weir.fixture.grpc.servlet;

import io.grpc.MethodDescriptor;
import io.grpc.ServerServiceDefinition;
import io.grpc.servlet.jakarta.GrpcServlet;
import io.grpc.stub.ServerCalls;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.util.List;
import org.apache.catalina.Context;
import org.apache.catalina.startup.Tomcat;
import org.apache.coyote.http2.Http2Protocol;

/** Serves /shop.Pings/Ping through gRPC's servlet on Tomcat. Its messages are empty. */
public final class ServletShop implements MethodDescriptor.Marshaller<String> {
  public static void main(String[] args) throws Exception {
    Tomcat tomcat = new Tomcat();
    tomcat.setPort(Integer.parseInt(args[0]));
    tomcat.getConnector().setProperty("address", "127.0.0.1");
    tomcat.getConnector().setProperty("bindOnInit", "false");
    Http2Protocol http2 = new Http2Protocol();
    // Tomcat would drop a connection for a tiny message that comes apart from its stream's end.
    http2.setOverheadDataThreshold(0);
    tomcat.getConnector().addUpgradeProtocol(http2);
    Context app = tomcat.addContext("", null);
    Tomcat.addServlet(app, "grpc", new GrpcServlet(List.of(ServletShop::pings)))
        .setAsyncSupported(true);
    app.addServletMappingDecoded("/*", "grpc");
    tomcat.start();
    tomcat.getServer().await();
  }

  private static ServerServiceDefinition pings() {
    return ServerServiceDefinition.builder("shop.Pings")
        .addMethod(
            MethodDescriptor.newBuilder(new ServletShop(), new ServletShop())
                .setType(MethodDescriptor.MethodType.UNARY)
                .setFullMethodName("shop.Pings/Ping")
                .build(),
            ServerCalls.asyncUnaryCall(
                (empty, out) -> {
                  out.onNext(empty);
                  out.onCompleted();
                }))
        .build();
  }

  @Override
  public InputStream stream(String empty) {
    return new ByteArrayInputStream(new byte[0]);
  }

  @Override
  public String parse(InputStream empty) {
    return "";
  }
}
