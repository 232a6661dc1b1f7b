package dev.weir.weave;

/** How advice says where it is. Constants, because woven code cannot see Weir's classes. */
public final class Sites {
  public static final int FILTER = 1;
  public static final int SERVLET = 2;
  public static final int SPRING_HANDLER = 3;
  public static final int JERSEY = 4;
  public static final int RESTEASY = 5;
  public static final int STRUTS = 6;
  public static final int MULTI_ACTION = 7;
  public static final int JERSEY_1 = 8;
  public static final int SPRING_EXCEPTION = 9;
  public static final int ERROR_PAGE = 10;
  public static final int TOMCAT_LOGIN = 11;
  public static final int JETTY_LOGIN = 12;
  public static final int JETTY_CORE_LOGIN = 13;
  public static final int UNDERTOW_LOGIN = 14;
  public static final int METHOD_QUERY = 20;
  public static final int METHOD = 21;
  public static final int APP_RUNNING = 30;
  public static final int APP_STOPPING = 31;

  /** Every released weir-api jar holds this number, so it never changes. */
  static final int API = 100;

  private Sites() {}
}
