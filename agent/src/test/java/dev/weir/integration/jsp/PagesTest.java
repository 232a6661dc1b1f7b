package dev.weir.integration.jsp;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PagesTest {
  @ParameterizedTest
  @CsvSource({
    "admin.list_jsp, /admin/list.jsp",
    "WEB_002dINF.view_jsp, /WEB-INF/view.jsp",
    "new_._404_jsp, /new/404.jsp",
    "_005fheader_jsp, /_header.jsp",
    "__002ddraft_jsp, /-draft.jsp",
    "_0021_jsp, /0021.jsp",
    "_3001.list_jsp, /3001/list.jsp"
  })
  void aCompiledPageTellsItsPath(String className, String path) {
    assertThat(Pages.pathOf("org.apache.jsp." + className)).isEqualTo(path);
  }
}
