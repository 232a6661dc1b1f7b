package com.acme.shop;

import java.io.IOException;
import java.nio.file.Files;
import java.util.logging.Level;
import java.util.logging.Logger;
import javax.servlet.Servlet;
import org.apache.catalina.Context;
import org.apache.catalina.LifecycleException;
import org.apache.catalina.connector.Connector;
import org.apache.catalina.startup.Tomcat;

/** Serves the shop on loopback. {@code -Dport=N} sets the port, and 0 takes a free one. */
public final class ShopApp {
  private static final String HOST = "127.0.0.1";

  private ShopApp() {}

  public static void main(String[] args) throws IOException, LifecycleException {
    Logger.getLogger("").setLevel(Level.WARNING);

    Connector connector = new Connector();
    connector.setProperty("address", HOST);
    connector.setPort(Integer.parseInt(System.getProperty("port", "8080")));
    connector.setThrowOnFailure(true);

    Tomcat tomcat = new Tomcat();
    tomcat.setBaseDir(Files.createTempDirectory("shop").toString());
    tomcat.setConnector(connector);
    Context shop = tomcat.addContext("", null);
    serve(shop, "", new HomeServlet());
    serve(shop, "/login", new LoginServlet());
    Database database = new Database();
    serve(shop, "/product", new ProductServlet(database));
    serve(shop, "/report", new ReportServlet(database));

    tomcat.start();
    System.out.println("Listening on http://" + HOST + ":" + connector.getLocalPort());
    tomcat.getServer().await();
  }

  private static void serve(Context context, String path, Servlet servlet) {
    String name = servlet.getClass().getSimpleName();
    Tomcat.addServlet(context, name, servlet);
    context.addServletMappingDecoded(path, name);
  }
}
