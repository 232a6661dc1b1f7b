package dev.weir.store.file;

import dev.weir.store.StoreException;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.UUID;

/** The first page of a counts file: what it is, how large, and the secret that salts its hashes. */
final class FileHeader {
  /** The size of the header, and of each bucket after it. */
  static final int PAGE = 4096;

  /** "WEIRCNTS" in ASCII. */
  private static final long MAGIC = 0x57454952434e5453L;

  private static final int VERSION = 1;
  private static final int BYTES = 40;
  private static final int FILL_BYTES = 64 * PAGE;

  final int buckets;
  final UUID salt;

  private FileHeader(int buckets, UUID salt) {
    this.buckets = buckets;
    this.salt = salt;
  }

  /** Reads a locked file's header. If the file is empty or half made, this makes it. */
  static FileHeader readOrCreate(RandomAccessFile file, Path path, long maxBytes)
      throws IOException {
    if (file.length() == 0) {
      return create(file, path, maxBytes);
    }
    byte[] bytes = new byte[BYTES];
    file.seek(0);
    file.readFully(bytes);
    ByteBuffer in = ByteBuffer.wrap(bytes);
    if (in.getLong() != MAGIC) {
      throw damaged(path, "it does not begin as a Weir counts file does");
    }
    int version = in.getInt();
    if (version > VERSION) {
      throw new StoreException(
          path
              + " has format "
              + version
              + ", from a newer Weir, and this one reads format "
              + VERSION
              + "; upgrade Weir, or give this JVM another data-dir");
    }
    if (!Checksums.holds(bytes, 0, BYTES)) {
      throw damaged(path, "its header fails its checksum");
    }
    FileHeader header = new FileHeader(in.getInt(), new UUID(in.getLong(), in.getLong()));
    if (in.getInt() == 0) {
      return create(file, path, maxBytes);
    }
    if (file.length() != header.fileBytes()) {
      throw damaged(path, "it has " + file.length() + " bytes, not " + header.fileBytes());
    }
    return header;
  }

  static StoreException damaged(Path path, String how) {
    return new StoreException(
        path + " is damaged: " + how + "; delete it or move it away, and counting starts afresh");
  }

  static int bucketsIn(long maxBytes) {
    return (int) Math.max(1, Math.min(Integer.MAX_VALUE, maxBytes / PAGE - 1));
  }

  /** Writes every byte now, so that a disk that fills up later has room for each count. */
  private static FileHeader create(RandomAccessFile file, Path path, long maxBytes)
      throws IOException {
    FileHeader header = new FileHeader(bucketsIn(maxBytes), UUID.randomUUID());
    long size = header.fileBytes();
    file.setLength(0);
    if (path.toFile().getUsableSpace() < size) {
      throw new StoreException(
          "the disk has no room for the " + size + " bytes of " + path + "; free some space");
    }
    header.write(file, false);
    byte[] zeros = new byte[FILL_BYTES];
    for (long at = BYTES; at < size; at += FILL_BYTES) {
      file.write(zeros, 0, (int) Math.min(FILL_BYTES, size - at));
    }
    file.getFD().sync();
    header.write(file, true);
    return header;
  }

  private void write(RandomAccessFile file, boolean complete) throws IOException {
    ByteBuffer out = ByteBuffer.allocate(BYTES).putLong(MAGIC).putInt(VERSION).putInt(buckets);
    out.putLong(salt.getMostSignificantBits()).putLong(salt.getLeastSignificantBits());
    out.putInt(complete ? 1 : 0);
    Checksums.seal(out.array());
    file.seek(0);
    file.write(out.array());
  }

  long fileBytes() {
    return (buckets + 1L) * PAGE;
  }
}
