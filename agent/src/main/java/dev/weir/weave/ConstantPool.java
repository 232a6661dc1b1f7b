package dev.weir.weave;

/** Searches a class file's constant pool in place. Every class that the JVM loads passes here. */
public final class ConstantPool {
  private static final int COUNT_OFFSET = 8;
  private static final int UTF8 = 1;
  private static final int LONG = 5;
  private static final int DOUBLE = 6;

  /** An entry's size in bytes by its tag (JVMS 4.4), or 0 where that is not fixed or known. */
  private static final int[] SIZES = {
    0, 0, 0, 5, 5, 9, 9, 3, 3, 5, 5, 5, 5, 0, 0, 4, 3, 5, 5, 3, 3
  };

  private ConstantPool() {}

  /** Whether any text in the pool ends with one of the suffixes. False for a malformed file. */
  public static boolean hasTextEndingWith(byte[] classFile, byte[][] suffixes) {
    if (classFile.length < COUNT_OFFSET + 2) {
      return false;
    }
    int count = unsignedShort(classFile, COUNT_OFFSET);
    int at = COUNT_OFFSET + 2;
    for (int index = 1; index < count && at + 3 <= classFile.length; index++) {
      int tag = classFile[at] & 0xFF;
      if (tag == UTF8) {
        int start = at + 3;
        at = start + unsignedShort(classFile, at + 1);
        if (at <= classFile.length && endsWithAny(classFile, start, at, suffixes)) {
          return true;
        }
      } else if (tag < SIZES.length && SIZES[tag] > 0) {
        at += SIZES[tag];
        if (tag == LONG || tag == DOUBLE) {
          index++; // These take two slots.
        }
      } else {
        return false;
      }
    }
    return false;
  }

  private static boolean endsWithAny(byte[] bytes, int start, int end, byte[][] suffixes) {
    for (byte[] suffix : suffixes) {
      if (end - start >= suffix.length && startsAt(bytes, end - suffix.length, suffix)) {
        return true;
      }
    }
    return false;
  }

  private static boolean startsAt(byte[] bytes, int offset, byte[] text) {
    for (int i = 0; i < text.length; i++) {
      if (bytes[offset + i] != text[i]) {
        return false;
      }
    }
    return true;
  }

  private static int unsignedShort(byte[] bytes, int offset) {
    return ((bytes[offset] & 0xFF) << 8) | (bytes[offset + 1] & 0xFF);
  }
}
