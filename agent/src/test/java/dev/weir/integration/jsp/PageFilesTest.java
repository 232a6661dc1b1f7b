package dev.weir.integration.jsp;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PageFilesTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          <%@ include file="top.jsp" %>                     | /admin/top.jsp
          <%@include file = '../top bar.jsp'%>              | /top bar.jsp
          <jsp:include flush="true" page="/a/top.jsp?n=1"/> | /a/top.jsp
          <jsp:directive.include file="./größe.jsp"/>       | /admin/größe.jsp
          <c:import url="/WEB-INF/top.jsp"/>                | /WEB-INF/top.jsp
          """)
  void eachWayToIncludeNamesItsFile(String source, String path) {
    assertThat(includedBy(source.getBytes(UTF_8))).containsExactly(path);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "<%@ page import=\"java.util.*\" errorPage=\"/sorry.jsp\" %>",
        "<jsp:forward page=\"/next.jsp\"/>",
        "<c:import url=\"http://localhost/top.jsp\"/>",
        "<jsp:include page=\":\"/>"
      })
  void nothingElseIsAnInclude(String source) {
    assertThat(includedBy(source.getBytes(UTF_8))).isEmpty();
  }

  @Test
  void aFileInAnotherEncodingTellsThemAll() {
    String source = "Größe\r\n<jsp:include\r\n page=\"a.jsp\"/>é<jsp:include page=\"b.jsp\"/>";
    assertThat(includedBy(source.getBytes(ISO_8859_1)))
        .containsExactly("/admin/a.jsp", "/admin/b.jsp");
  }

  private static List<String> includedBy(byte[] source) {
    return PageFiles.includedBy("/admin/list.jsp", new ByteArrayInputStream(source));
  }
}
