package dev.weir.store.file;

import java.nio.ByteBuffer;
import java.util.zip.CRC32;

/** Records of the counts file, each of which ends in the CRC-32 of the rest of it. */
final class Checksums {
  private Checksums() {}

  static void seal(byte[] bytes) {
    ByteBuffer.wrap(bytes).putInt(bytes.length - Integer.BYTES, of(bytes, 0, bytes.length));
  }

  static boolean holds(byte[] bytes, int from, int length) {
    return ByteBuffer.wrap(bytes).getInt(from + length - Integer.BYTES) == of(bytes, from, length);
  }

  private static int of(byte[] bytes, int from, int length) {
    CRC32 crc = new CRC32();
    crc.update(bytes, from, length - Integer.BYTES);
    return (int) crc.getValue();
  }
}
