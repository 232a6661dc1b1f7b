package dev.weir.blocklog;

import java.io.IOException;
import java.util.List;

/** The rows of one report, newest first. They come a few at a time, to spare the app's heap. */
public interface BlockRows {
  int MOST_AT_ONCE = 200;

  /** The next few rows, or none at the end. */
  List<BlockRow> next() throws IOException;
}
