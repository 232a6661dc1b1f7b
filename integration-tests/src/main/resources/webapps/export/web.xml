<?xml version="1.0" encoding="UTF-8"?>
<web-app xmlns="http://java.sun.com/xml/ns/javaee" version="3.0" metadata-complete="true">
  <absolute-ordering/>
  <filter>
    <filter-name>gzip</filter-name>
    <filter-class>dev.weir.fixture.export.GzipFilter</filter-class>
  </filter>
  <filter-mapping>
    <filter-name>gzip</filter-name>
    <url-pattern>/*</url-pattern>
    <dispatcher>REQUEST</dispatcher>
  </filter-mapping>
  <servlet>
    <servlet-name>export</servlet-name>
    <servlet-class>dev.weir.fixture.export.ExportServlet</servlet-class>
  </servlet>
  <servlet-mapping>
    <servlet-name>export</servlet-name>
    <url-pattern>/rows/*</url-pattern>
  </servlet-mapping>
</web-app>
